"""kubectl and Helm."""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, Program, changing, dangerous, group, lookup, query

_SELECT = "-A|--all-namespaces -l|--selector= --field-selector="
_DRY_RUN = "--dry-run=?client,server,true"
_LOCAL_CLUSTERS = ("kind-", "k3d-", "minikube", "docker-desktop", "rancher-desktop", "orbstack", "colima")


def _no_secrets(call: Call, parsed: Parsed) -> None:
    # A kind is the first operand, stands before a slash, or is part of a list such as `pods, secrets`.
    has_list = any("," in word for word in parsed.operands)
    kinds = parsed.operands[:1] + [word for word in parsed.operands[1:] if has_list or "/" in word or not word.exact]
    call.withhold_if([kind.partition("/")[0] for kind in kinds], "secret", "token", why="may hold secrets")
    names = [name.partition("/")[0].partition(".")[0].lower() for kind in kinds for name in kind.split(",")]
    shows_data = any(form not in ("name", "wide") for form in parsed.values("-o")) or parsed.has("--template")
    if shows_data and ("secret" in names or "secrets" in names):
        call.hazard(Hazard.PRINT_SECRET)
    call.withhold_if(parsed.values("-o"), "file", why="may read a template from a file")


def _by_name(call: Call, parsed: Parsed) -> None:
    call.withhold_if(parsed.operands, ":", why="may name a host to fetch from")


def _asks_the_cluster(call: Call, parsed: Parsed) -> None:
    if not parsed.surely_has("--client"):
        call.looks_up()


def _copy(call: Call, parsed: Parsed) -> None:
    if ":" in "".join(parsed.operands[1:2]) and call.names_production():
        call.hazard(Hazard.DEPLOY)


def _exec(call: Call, parsed: Parsed) -> None:
    place = [*parsed.values("-n", "--context"), *parsed.operands[:1]]
    call.runs_elsewhere(parsed.operands[1 if parsed.after_dashes is None else parsed.after_dashes :], place)


def _change(names: str, hazard: str = Hazard.DEPLOY, other: str = "") -> Program:
    def check(call: Call, parsed: Parsed) -> None:
        contexts = parsed.values("--context", "--kube-context")
        is_local = contexts and all(context.startswith(_LOCAL_CLUSTERS) for context in contexts)
        if not is_local and not any(map(parsed.surely_has, ("--dry-run", "--local", "--help"))):
            kind = "".join(parsed.operands[:1]) if "create" in names else ""
            call.hazard(Hazard.PRINT_SECRET if kind == "token" else Hazard.GRANT_ACCESS if "role" in kind else hazard)

    note = f"Falls under the rule `{hazard}`, unless it is a dry run or names a cluster on this machine."
    return changing(names, f"--help|-h --local {other}", check, note=note)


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
        query("version", "--client --short -o|--output=", operands="", then=_asks_the_cluster),
        lookup("api-resources", "--namespaced --api-group= --verbs= --sort-by= -o|--output= --no-headers", operands=""),
        lookup("api-versions cluster-info", operands=""),
        group(
            "config",
            query("current-context get-contexts get-clusters get-users", "-o|--output= --no-headers"),
            # Even without `--raw`, it prints the variables and arguments of a credential plugin.
            dangerous("view", Hazard.PRINT_SECRET, when="--raw|--flatten"),
        ),
        group(
            "auth",
            lookup("can-i whoami", "--list -A|--all-namespaces -q|--quiet --subresource="),
            _change("reconcile", Hazard.GRANT_ACCESS),
        ),
        changing("cp", "-c|--container=", _copy, note="Copying into production falls under the rule `deploy`."),
        group(
            "rollout",
            lookup("status history", "--revision= --timeout= -w|--watch"),
            _change("restart undo pause resume"),
        ),
        _change("apply create replace patch edit set scale autoscale expose run", other="-f|--filename="),
        group("argo", group("rollouts", _change("promote abort undo restart set"))),
        _change("label annotate taint cordon uncordon debug new-app start-build"),
        group("certificate", _change("approve", Hazard.GRANT_ACCESS)),
        group("adm", _change("policy", Hazard.GRANT_ACCESS), _change("drain cordon upgrade")),
        dangerous("view-secret extract", Hazard.PRINT_SECRET),
        dangerous("whoami", Hazard.PRINT_SECRET, when="-t|--show-token"),
        changing(
            "delete", "-A|--all-namespaces", operands="text*", hazard=Hazard.TEARDOWN, unless=f"--help {_DRY_RUN}"
        ),
        dangerous("drain", Hazard.TEARDOWN, unless=_DRY_RUN),
        changing("exec", "-c|--container=", _exec),
        safe="-n|--namespace= --context= --request-timeout=",
        other=f"--kubeconfig= -s|--server= --token= --as= --cluster= --user= --template= {_DRY_RUN}",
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
        group("get", lookup("notes metadata")),
        group("show inspect", lookup("chart values readme", "--version=", "read", _by_name)),
        group("dependency dep", query("list ls", operands="read")),
        group("search", query("repo", "-l|--versions --version= --devel -r|--regexp -o|--output="), lookup("hub")),
        group("repo plugin", query("list ls", "-o|--output=")),
        dangerous("uninstall delete del un", Hazard.TEARDOWN, unless=_DRY_RUN),
        _change("install upgrade rollback", other="-f|--values= --set= -i|--install"),
        dangerous("push", Hazard.PUBLISH, unless="--dry-run"),
        safe="-n|--namespace= --kube-context=",
        other=f"--kubeconfig= {_DRY_RUN}",
        queries="--help",
    ),
]
