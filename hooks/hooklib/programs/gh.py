"""GitHub's command line. Its options are declared per subcommand, since `-w` and `-t` change their meaning."""

from __future__ import annotations

from ..model.arguments import tokens
from .declaration import A_DOWNLOAD, HELP, Call, Hazard, Parsed, Program, changing, dangerous, group, lookup, query

_REPOSITORY = "-R|--repo="
_FORMAT = "--jq|-q= --template|-t="
_LIMIT = "-L|--limit="
_ACCESS = "collaborators members memberships teams invitations keys protection rulesets permissions transfer"
_SETTINGS = "secrets variables hooks deployments dispatches environments pages"
_FILTERS = f"{_LIMIT} -s|--state= -a|--assignee= -A|--author= -l|--label= -S|--search= --app="


def _check_format(call: Call, parsed: Parsed) -> None:
    call.withhold_if(parsed.values("--template"), "env", why="may read the environment")
    for text in parsed.values("--jq"):
        from .jq import check_filter

        check_filter(call, text)


def _check_query(call: Call, parsed: Parsed) -> None:
    _check_format(call, parsed)
    # gh sends the token for GitHub Enterprise to any other host that it is pointed at.
    places = parsed.values("-R") + ([] if "search" in call.args[:1] else parsed.operands[:1])
    hosts = [*map(_host, places), *(parsed.values("-h"))]
    if any(host not in ("", "github.com", "gist.github.com") for host in hosts):
        call.unknown("`gh` may be pointed at a host other than github.com")
    call.withhold_if(parsed.values("-R"), "\\", why="may name another host")
    for name in parsed.values("-f", "--filename"):
        call.reads(name)


def _host(place: str) -> str:
    """Of a URL, `git@HOST:OWNER/REPO` or `HOST/OWNER/REPO`."""
    if "://" in place or place.startswith("git@"):
        return place.removeprefix("git@").split("://", 1)[-1].replace(":", "/").partition("/")[0].lower()
    first, *rest = place.split("/")
    return first.lower() if len(rest) > 1 and ("." in first or ":" in first) else ""


def _api(call: Call, parsed: Parsed) -> None:
    from .web import check_request

    _check_format(call, parsed)
    check_request(call, parsed.values("-X"), parsed.values("-H"))
    call.withhold_if(parsed.operands, "://", "graphql", why="is not plainly a path of the REST API")
    if parsed.has("-f", "-F") and not parsed.has("-X"):
        call.unknown("`gh api` with a field sends a POST request")
    call.withhold_if(parsed.values("-F"), "=@", why="may send a file")
    for field in parsed.values("-F"):
        if "=@" in field:
            call.reads(field.partition("=@")[2])
    call.looks_up()
    path = "".join(parsed.operands[:1]).partition("?")[0].strip("/").split("/")
    if "tarball" in path or "zipball" in path:
        call.unknown("`gh api` prints every file of the repository")
    if "contents" in path:
        file = "/".join(path[path.index("contents") + 1 :])
        call.withhold_if([file], "%", why="may name a secret file")
        call.reads(file or ".")
    method = ["POST" if parsed.has("-f", "-F", "--input") else "GET", *parsed.values("-X")][-1].upper()
    if method not in ("GET", "HEAD") and (kind := _hazard_of_request(method, path)):
        call.hazard(kind)
    if path == ["graphql"] and any("mutation" in field and "{delete" in "".join(field.split()) for field in call.args):
        call.hazard(Hazard.TEARDOWN)
    call.output = A_DOWNLOAD


def _hazard_of_request(method: str, path: list[str]) -> str:
    topics = set(path[3:] if path[0] == "repos" else path[1:])
    if topics & {"comments", "reactions", "labels", "reviews", "assignees", "requested_reviewers", "sub_issues"}:
        return ""
    if topics & set(_ACCESS.split()):
        return Hazard.GRANT_ACCESS
    if "refs" in topics and method != "POST":
        return Hazard.REWRITE_HISTORY
    if topics & {"merge", "merges", "contents"}:
        return Hazard.GIT_PUSH
    if method == "DELETE":
        return Hazard.TEARDOWN
    if "releases" in topics and "generate-notes" not in topics:
        return Hazard.PUBLISH
    changes_settings = topics & set(_SETTINGS.split()) or (path[0] == "repos" and not topics)
    return Hazard.DEPLOY if changes_settings else ""


def _run_workflow(call: Call, parsed: Parsed) -> None:
    words = {token for name in parsed.operands[:1] for token in tokens(name)}
    if (words & {"deploy", "release", "publish", "cd"} or call.names_production()) and not parsed.has("--help"):
        call.hazard(Hazard.DEPLOY)


def _auth_status(call: Call, parsed: Parsed) -> None:
    call.looks_up()
    _check_query(call, parsed)


def _remote(names: str, safe: str = "", operands: str = "text*") -> Program:
    return lookup(names, safe, operands, _check_query)


def _data(names: str, safe: str = "") -> Program:
    """A query that can print JSON."""
    return _remote(names, f"--json= {_FORMAT} {safe}")


def _topic(names: str, *commands: Program) -> Program:
    return group(names, *commands, safe=_REPOSITORY, queries="--help")


_WITH_BODY = changing("create comment edit review", "-F|--body-file=read -b|--body= -t|--title=")

PROGRAMS = [
    group(
        "gh",
        _topic(
            "pr",
            _data("list ls", f"{_FILTERS} -B|--base= -H|--head= -d|--draft"),
            _data("view", "-c|--comments"),
            _data("status", "-c|--conflict-status"),
            _data("checks", "--required --watch --fail-fast -i|--interval="),
            _remote("diff", "--name-only --patch --color= -e|--exclude="),
            dangerous(
                "merge",
                Hazard.GIT_PUSH,
                "-b|--body= -t|--subject= -s|--squash -r|--rebase -m|--merge",
                unless="--disable-auto",
            ),
            _WITH_BODY,
        ),
        _topic(
            "issue",
            _data("list ls", f"{_FILTERS} -m|--milestone= --mention= --type="),
            _data("view", "-c|--comments"),
            _data("status"),
            dangerous("delete", Hazard.TEARDOWN),
            _WITH_BODY,
        ),
        _topic(
            "run",
            _data(
                "list ls",
                f"{_LIMIT} -b|--branch= -w|--workflow= -s|--status= -u|--user= -e|--event= -c|--commit= --created= "
                "-a|--all",
            ),
            _data("view", "--log --log-failed -j|--job= -a|--attempt= -v|--verbose --exit-status"),
            _remote("watch", "--exit-status --compact -i|--interval="),
            dangerous("delete", Hazard.TEARDOWN),
        ),
        _topic(
            "workflow",
            _data("list ls", f"{_LIMIT} -a|--all"),
            _remote("view", "-y|--yaml -r|--ref="),
            changing("run", "--help -r|--ref= -f= -F=", _run_workflow, note="A deployment falls under `deploy`."),
            dangerous("disable", Hazard.DEPLOY),
        ),
        _topic(
            "release",
            _data("list ls", f"{_LIMIT} --exclude-drafts --exclude-pre-releases -O|--order="),
            _data("view"),
            dangerous("create", Hazard.PUBLISH, "-t|--title= -n|--notes= -F|--notes-file=read", unless="-d|--draft"),
            dangerous("upload edit delete delete-asset", Hazard.PUBLISH),
        ),
        _topic(
            "repo",
            _data("view", "-b|--branch="),
            _data(
                "list ls", f"{_LIMIT} -l|--language= --topic= --visibility= --source --fork --archived --no-archived"
            ),
            dangerous("delete archive", Hazard.TEARDOWN),
            dangerous("sync", Hazard.REWRITE_HISTORY, when="--force"),
            dangerous("edit", Hazard.GRANT_ACCESS, when="--visibility="),
            dangerous("create", Hazard.GIT_PUSH, when="--push"),
            dangerous("rename", Hazard.DEPLOY),
            group("deploy-key", dangerous("add delete", Hazard.GRANT_ACCESS)),
        ),
        _topic(
            "search",
            _data(
                "repos issues prs commits code",
                f"""{_LIMIT} --owner= --language= --state= --label= --author= --assignee= --sort= --order= --match=
                --created= --updated= --stars= --topic= --filename= --extension= --merged --review-requested=
                --archived --visibility= --license= --closed= --involves= --mentions= --commenter= --milestone=
                --include-prs --draft --base= --head= --review= --reviewed-by= --checks= --merged-at=""",
            ),
        ),
        _topic("label", _data("list ls", f"{_LIMIT} -S|--search= --sort= --order=")),
        _topic("cache", _data("list ls", f"{_LIMIT} -k|--key= -r|--ref= -S|--sort= -O|--order=")),
        _topic(
            "secret variable",
            _data("list ls", "-e|--env= -o|--org= -a|--app="),
            dangerous("set delete remove", Hazard.DEPLOY),
        ),
        _topic("ruleset extension org", _remote("list ls", operands="")),
        _topic("codespace", _remote("list ls", operands=""), dangerous("delete", Hazard.TEARDOWN)),
        _topic("ssh-key gpg-key", _remote("list ls", operands=""), dangerous("add delete", Hazard.GRANT_ACCESS)),
        _topic("alias config", query("list ls", operands="")),
        group("project", _data("list view item-list field-list", f"{_LIMIT} --owner= --format= --closed")),
        _topic(
            "gist",
            _remote("list ls", f"{_LIMIT} --public"),
            _remote("view", "-r|--raw --files -f|--filename="),
            changing(
                "create", "-d|--desc= -f|--filename=", operands="read*", hazard=Hazard.PUBLISH, when="-p|--public"
            ),
        ),
        group(
            "auth",
            Program(
                "status",
                "-h|--hostname= -a|--active",
                queries="--help",
                hazard=Hazard.PRINT_SECRET,
                when="-t|--show-token",
                then=_auth_status,
            ),
            dangerous("token git-credential", Hazard.PRINT_SECRET),
            dangerous("refresh", Hazard.GRANT_ACCESS, when="-s|--scopes="),
        ),
        _remote("status", "-o|--org= -e|--exclude=", operands=""),
        query("version help", operands=""),  # `gh help NAME` runs the extension of that name
        Program(
            "api",
            f"-X|--method= -H|--header= -f|--raw-field= -F|--field= {_FORMAT} -i|--include --paginate --slurp --silent",
            "--input=read --hostname= --cache=",
            operands="text",
            queries="--help",
            then=_api,
            note="GET only. A request that changes access, branches, releases or settings is asked about.",
        ),
        safe=_REPOSITORY,
        queries=HELP,
    )
]
