"""The clients of smaller clouds, of object stores, and of services that keep a team's data or customers."""

from __future__ import annotations

from .declaration import Arg, Hazard
from .phrases import service, tool


def _dashed(words: list[Arg]) -> list[Arg]:
    """The action `DeleteInstance` as `Delete-Instance`, which shows its verb."""
    return [
        Arg(word[0] + "".join(f"-{each}" if each.isupper() else each for each in word[1:]))
        if word[:1].isupper() and word.isalnum()
        else word
        for word in words
    ]


PROGRAMS = [
    service(
        "doctl",
        "--format= --no-header -o|--output=",
        queries="version",
        lookups="""account get, compute droplet|volume|domain|region|size|image|firewall|load-balancer|ssh-key list,
        kubernetes cluster list, projects|vpcs list, registry repository list""",
        harmless="auth init|switch|list, kubernetes|k8s cluster kubeconfig save, registry login",
        dangers={Hazard.PRINT_SECRET: "databases|db connection, registry docker-config"},
    ),
    service(
        "hcloud",
        "-o|--output=",
        queries="version",
        lookups="server|volume|network|firewall|image|location|server-type|load-balancer|ssh-key list",
    ),
    service(
        """linode-cli scw oci ibmcloud openstack vultr-cli civo exo upctl yc ovhcloud cli53 flarectl
        cloudflared databricks confluent rpk temporal auth0 okta twilio sentry-cli datadog-ci ldcli tailscale""",
        harmless="""config|configure|setup|target|use, auth login, tunnel run|login, tunnel --url=*, bundle validate,
        server start-dev, topic consume, sourcemaps inject""",
        dangers={Hazard.GRANT_ACCESS: "funnel *"},
        not_by_verb="funnel",
    ),
    service("aliyun", harmless="configure", rewrite=_dashed),
    service(
        "airflow ceph rados radosgw-admin rbd",
        harmless="standalone|webserver|scheduler, db init|migrate|upgrade",
    ),
    tool(
        "stripe",
        dangers={
            Hazard.PRINT_SECRET: "config --list",
            Hazard.DEPLOY: "post|delete --live, * create|update|delete|cancel|capture|confirm|pay --live",
        },
    ),
    service(
        "pscale",
        "--org= -f|--format=",
        queries="version --version",
        lookups="org|database list, branch list *",
        harmless="org switch, connect|shell, branch create, deploy-request create",
    ),
    service(
        "neonctl neon turso upstash xata",
        lookups="me, auth whoami, projects|branches|db list",
        harmless="auth login, set-context, branches create",
        dangers={Hazard.PRINT_SECRET: "connection-string|cs"},
    ),
    tool(
        "rclone",
        queries="version --version",
        approves="listremotes",
        harmless="-n",
        dangers={
            Hazard.TEARDOWN: "sync|bisync|delete|deletefile|purge|cleanup|rmdirs|move|moveto",
            Hazard.PRINT_SECRET: "config show|dump, reveal",
            Hazard.GRANT_ACCESS: "link",
            Hazard.DEPLOY: "copy|copyto * *:*",
        },
    ),
    tool(
        "s3cmd s5cmd azcopy mc mcli b2",
        dangers={
            Hazard.TEARDOWN: "rb|rm|del|remove, sync|mirror --delete|--delete-removed|--remove|--delete-destination",
            Hazard.GRANT_ACCESS: "setacl|setpolicy, anonymous|policy set, admin user|policy add|attach|set",
            Hazard.DEPLOY: "put|cp|copy|mv|sync * s3://*|https://*",
        },
    ),
    tool(
        "restic borg kopia",
        harmless="-n",
        dangers={Hazard.TEARDOWN: "forget|prune|delete, snapshot delete, key remove"},
    ),
]
