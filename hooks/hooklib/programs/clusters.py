"""The tools that make Kubernetes clusters, and those that deploy to one."""

from __future__ import annotations

from .declaration import Hazard
from .phrases import service, tool

PROGRAMS = [
    tool("kind", queries="--version version", approves="get clusters|nodes", dangers={Hazard.TEARDOWN: "delete"}),
    tool(
        "minikube colima k3d",
        "-p|--profile=",
        queries="--version version",
        approves="status|ip|list, profile|cluster|addons list",
        dangers={Hazard.TEARDOWN: "delete, cluster delete"},
    ),
    tool(
        "kubeadm",
        queries="version",
        dangers={
            Hazard.TEARDOWN: "reset",
            Hazard.PRINT_SECRET: "token create|list",
            Hazard.DEPLOY: "init|join, upgrade apply|node, certs renew",
        },
    ),
    tool(
        "helmfile skaffold kapp tk devspace okteto",
        queries="--version version",
        dangers={Hazard.TEARDOWN: "destroy|delete|purge|prune", Hazard.DEPLOY: "apply|sync|deploy|run"},
    ),
    service(
        "argocd",
        "-o|--output= --client",
        lookups="version, app|proj|cluster|repo list, app history *",
        dangers={Hazard.PRINT_SECRET: "admin initial-password|export, account generate-token"},
    ),
    service(
        "flux",
        "-A|--all-namespaces -n|--namespace=",
        lookups="get ..., check|events|logs",
        harmless="--export",
        dangers={Hazard.DEPLOY: "bootstrap"},
    ),
    service(
        "eksctl kops istioctl velero kn tkn argo talosctl cilium clusterctl rancher vcluster kubectl-argo-rollouts",
        queries="version",
        harmless="utils write-kubeconfig, export, manifest generate, config, dashboard",
        dangers={Hazard.DEPLOY: "upgrade|upgrade-k8s|update, rolling-update"},
    ),
]
