"""Docker and Podman."""

from __future__ import annotations

from .declaration import HELP, Call, Hazard, Parsed, Program, changing, dangerous, group, lookup, query

_LIST = "-q|--quiet -f|--filter= --format= --no-trunc"
_LOGS = "-f|--follow -n|--tail= --since= --until= -t|--timestamps"
_START = """-e|--env= --env-file= -u|--user= -w|--workdir= -v|--volume= -p|--publish= --name= --network|--net= --mount=
    --entrypoint= --platform= -l|--label= -h|--hostname= -m|--memory= --cpus= --add-host= --pull= --index= --link=
    --privileged"""
_SAFE_FIELD = r"\{\{ ?(?:json )?\.(?:State|NetworkSettings|Id|Name|Image|Created|RepoTags|Size|Mounts)\b[\w.]* ?\}\}"


def _runs_inside(call: Call, parsed: Parsed) -> None:
    if parsed.has("--privileged") or any(volume.startswith("/:") for volume in parsed.values("-v")):
        call.hazard(Hazard.PRIVILEGE)
    call.runs_elsewhere(parsed.operands[1:])


def _on_all(call: Call, parsed: Parsed) -> None:
    """As in `docker rm -f $(docker ps -aq)`."""
    if any(word.spreads for word in parsed.operands) or parsed.has("-a"):
        call.hazard(Hazard.TEARDOWN)


def _is_started_by_ssh(call: Call) -> bool:
    run = call.run.parent
    while run and run.program != "ssh":
        run = run.parent
    return run is not None


def _on_another_host(call: Call, parsed: Parsed) -> None:
    hosts = [*parsed.values("-H"), call.variable("DOCKER_HOST") or ""]
    is_remote = any(host.startswith(("ssh:", "tcp:")) and "localhost" not in host for host in hosts)
    is_remote = is_remote or _is_started_by_ssh(call)
    if (is_remote or any("prod" in name for name in parsed.values("--context", "-c"))) and not parsed.has("--dry-run"):
        call.hazard(Hazard.DEPLOY)


def _inspect(call: Call, parsed: Parsed) -> None:
    import re

    templates = parsed.values("-f")
    if any(".Env" in each for each in templates):
        call.hazard(Hazard.PRINT_SECRET)
    if not templates or not all(each.exact and "{{" in each for each in templates):
        call.unknown(f"`{call.name} inspect` prints a container's environment")
    elif any("{{" in re.sub(_SAFE_FIELD, "", each) for each in templates):
        call.unknown(f"`{call.name} inspect` with this format may print a container's environment")


_EXEC = changing("exec run", _START, _runs_inside, order="first")
_INSPECT = query("inspect", "-f|--format=", then=_inspect, note="With a format that names only state and addresses.")
_CONTAINERS = f"{_LIST} -a|--all -s|--size -l|--latest -n|--last="
_IMAGES = f"{_LIST} -a|--all --digests"
_PRUNE = dangerous("prune", Hazard.TEARDOWN)
_HISTORY = query("history", "-q|--quiet -H|--human --format=")
_REMOVE = changing(
    "rm rmi kill stop", "-a|--all -f|--force", _on_all, note="Doing so to all of them falls under `teardown`."
)
_ON_A_CONTAINER = (
    _REMOVE,
    query("logs", _LOGS),
    query("top diff", operands="text"),
    query("port"),
    query("stats", "-a|--all --no-stream --no-trunc --format="),
    _INSPECT,
    _EXEC,
)


def _other_registry(call: Call, parsed: Parsed) -> None:
    for term in parsed.operands:
        if "/" in term or not term.exact:  # what comes first may be a host
            call.fetches(f"https://{term}")


def _local_files(call: Call, parsed: Parsed) -> None:
    call.withhold_if(parsed.with_role("read"), ":", "github.com/", why="may name a repository or registry to fetch")


def _names_only(call: Call, parsed: Parsed) -> None:
    _local_files(call, parsed)
    if not any(map(parsed.surely_has, ("--services", "--volumes", "--profiles", "--images", "-q"))):
        call.unknown("`compose config` prints the values from `.env`")


def _compose(names: str) -> Program:
    return Program(
        names,
        "-f|--file=read -p|--project-name= --profile= --project-directory=cwd --ansi=",
        "--env-file= --dry-run",
        read_only=False,
        queries=HELP,
        configured=True,
        commands=[
            query("ps", "-a|--all -q|--quiet --services --status= --filter= --format= --no-trunc", then=_local_files),
            query("ls images", "-a|--all -q|--quiet --format=", then=_local_files),
            query("logs", f"{_LOGS} --no-color --no-log-prefix", then=_local_files),
            query("top port", then=_local_files),
            query("version", "--short"),
            query("config", "--services --volumes --profiles --images -q|--quiet", "", _names_only, "Only names."),
            dangerous(
                "down", Hazard.TEARDOWN, "-t|--timeout= --rmi=", when="-v|--volumes|--volume", unless="--dry-run"
            ),
            dangerous("rm", Hazard.TEARDOWN, when="-v|--volumes", unless="--dry-run"),
            changing("up restart stop", "--dry-run", _on_another_host, note="On another host, falls under `deploy`."),
            dangerous("push publish", Hazard.PUBLISH, unless="--dry-run"),
            _EXEC,
        ],
    )


PROGRAMS = [
    Program(
        "docker podman nerdctl",
        "--context=",
        "-H|--host= -c= --config= -l|--log-level=",
        read_only=False,
        queries=f"{HELP} -v",
        commands=[
            query("ps", _CONTAINERS, operands=""),
            query("images", _IMAGES),
            _HISTORY,
            query("version info", "-f|--format=", operands=""),
            lookup("search", "--limit= -f|--filter= --format= --no-trunc", then=_other_registry),
            *_ON_A_CONTAINER,
            dangerous("push", Hazard.PUBLISH, unless="--dry-run"),
            dangerous("build", Hazard.PUBLISH, when="--push"),
            group("container", query("ls list ps", _CONTAINERS), _PRUNE, *_ON_A_CONTAINER),
            group(
                "image",
                query("ls list", _IMAGES),
                _HISTORY,
                _INSPECT,
                _REMOVE,
                dangerous("push", Hazard.PUBLISH, unless="--dry-run"),
                dangerous("prune", Hazard.TEARDOWN, when="-a|--all"),
            ),
            group(
                "manifest", lookup("inspect", "-v|--verbose", then=_other_registry), dangerous("push", Hazard.PUBLISH)
            ),
            group(
                "swarm",
                dangerous("leave", Hazard.TEARDOWN),
                dangerous("init join update", Hazard.DEPLOY),
                dangerous("join-token unlock-key", Hazard.PRINT_SECRET),
            ),
            group(
                "volume",
                query("ls list", _LIST),
                query("inspect", "-f|--format="),
                dangerous("rm remove prune", Hazard.TEARDOWN),
            ),
            group("network", query("ls list", _LIST), query("inspect", "-f|--format="), _PRUNE),
            group("pod", query("ls list ps", _LIST)),
            query("events", "--since= --until= -f|--filter= --format=", operands=""),
            group("context", query("ls list show", "-q|--quiet --format=")),
            group(
                "buildx",
                query("ls version du"),
                dangerous("build bake", Hazard.PUBLISH, when="--push"),
                group("imagetools", dangerous("create", Hazard.PUBLISH, unless="--dry-run")),
            ),
            group(
                "stack service node secret",
                query("ls list ps", _LIST),
                dangerous("rm remove down", Hazard.TEARDOWN),
                dangerous("deploy up create update scale rollback", Hazard.DEPLOY),
            ),
            group("machine", query("ls list"), dangerous("rm reset", Hazard.TEARDOWN)),
            group(
                "system",
                query("df info", "-v|--verbose --format=", operands=""),
                dangerous("prune", Hazard.TEARDOWN, when="--volumes -a|--all"),
                dangerous("reset", Hazard.TEARDOWN),
            ),
            _compose("compose"),
        ],
    ),
    _compose("docker-compose podman-compose"),
]
