"""kubectl, Helm and the tools that make clusters."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, changing, dangerous, group, lookup, query

_SELECT = "-A|--all-namespaces -l|--selector= --field-selector="
_DRY_RUN = "--dry-run=?client,server,true"


def _no_secrets(call: Call, parsed: Parsed) -> None:
    # A kind is the first operand, stands before a slash, or is part of a list such as `pods, secrets`.
    has_list = any("," in word for word in parsed.operands)
    kinds = parsed.operands[:1] + [word for word in parsed.operands[1:] if has_list or "/" in word or not word.exact]
    call.withhold_if([kind.partition("/")[0] for kind in kinds], "secret", "token", why="may hold secrets")
    call.withhold_if(parsed.values("-o"), "file", why="may read a template from a file")


def _exec(call: Call, parsed: Parsed) -> None:
    call.runs_elsewhere(parsed.operands[1 if parsed.after_dashes is None else parsed.after_dashes :])


_DELETE = dangerous("delete", Hazard.TEARDOWN)

PROGRAMS = [
    group(
        "kubectl oc",
        lookup(
            "get",
            f"""{_SELECT} -o|--output= -w|--watch --no-headers --show-labels --show-kind --sort-by=
            -L|--label-columns= --ignore-not-found --chunk-size= --watch-only --show-managed-fields""",
            then=_no_secrets,
            note="Any kind but secrets.",
        ),
        lookup("describe", f"{_SELECT} --show-events", then=_no_secrets, note="Any kind but secrets."),
        lookup(
            "logs",
            """-c|--container= -f|--follow -p|--previous --tail= --since= --since-time= --timestamps --all-containers
            --prefix -l|--selector= --limit-bytes= --all-pods --ignore-errors --max-log-requests=""",
        ),
        lookup("top", f"{_SELECT} --containers --sort-by= --no-headers"),
        lookup("events", "-A|--all-namespaces --for= --types= -w|--watch --no-headers"),
        lookup("explain", "--recursive --api-version="),
        query("version", "--client --short -o|--output=", operands=""),
        lookup("api-resources", "--namespaced --api-group= --verbs= --sort-by= -o|--output= --no-headers", operands=""),
        lookup("api-versions cluster-info", operands=""),
        group("config", query("current-context get-contexts get-clusters", "-o|--output= --no-headers")),
        group("auth", lookup("can-i whoami", "--list -A|--all-namespaces -q|--quiet --subresource=")),
        group("rollout", lookup("status history", "--revision= --timeout= -w|--watch")),
        changing("delete", operands="text*", hazard=Hazard.TEARDOWN, unless=f"--help {_DRY_RUN}"),
        dangerous("drain", Hazard.TEARDOWN, unless=_DRY_RUN),
        changing("exec", "-c|--container=", _exec),
        safe="-n|--namespace= --context= --request-timeout=",
        other=f"--kubeconfig= -s|--server= --token= --as= --cluster= --user= {_DRY_RUN}",
        queries="--help",
    ),
    group(
        "helm",
        lookup(
            "list ls",
            """-a|--all -A|--all-namespaces -q|--short -f|--filter= -o|--output= -d|--date -r|--reverse -m|--max=
            --deployed --failed --pending --superseded --uninstalled --no-headers -l|--selector=""",
        ),
        lookup("status", "--revision="),
        lookup("history hist", "--max= -o|--output="),
        query("version", "--short"),
        group("search", query("repo", "-l|--versions --version= --devel -r|--regexp -o|--output="), lookup("hub")),
        group("repo plugin", query("list ls", "-o|--output=")),
        dangerous("uninstall delete del un", Hazard.TEARDOWN, unless=_DRY_RUN),
        dangerous("push", Hazard.PUBLISH, unless="--dry-run"),
        safe="-n|--namespace= --kube-context=",
        other=f"--kubeconfig= {_DRY_RUN}",
        queries="--help",
    ),
    group("kind", group("get", query("clusters nodes")), _DELETE, queries="--version version"),
    group("minikube colima", _DELETE, other="-p|--profile=", queries="version"),
    group("eksctl kops", _DELETE, queries="version"),
    group("k3d", group("cluster", _DELETE), queries="--version version"),
    group("kubeadm", dangerous("reset", Hazard.TEARDOWN), queries="version"),
    changing("helmfile", commands=[dangerous("destroy delete", Hazard.TEARDOWN)]),
]
