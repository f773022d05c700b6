"""The globs of the policy's conditions: why one can never match, and the form in which hooklib compares it."""

import re
from fnmatch import fnmatchcase

from hookbook.clients.claude_code.events import TOOLS
from hookbook.clients.claude_code.matchers import matcher_problem
from hookbook.errors import suggest

_TRANSPORT = re.compile(
    r"(?:[a-z+]+://(?:[^/@]*@)?(?P<host>[^/:]+)(?::\d+)?/|(?:[^/@]*@)?(?P<short>[^/:]+):)(?P<path>.*)"
)


def glob_problem(glob: str) -> str:
    if not glob.strip():
        return "it is empty"
    if glob != glob.strip() or not glob.isprintable():
        return "it holds a space at one end, or an invisible character; retype it"
    if glob.startswith("!"):
        return "a `!` excludes nothing here; list what is meant"
    if "\\" in glob or glob.startswith("^") or glob.endswith("$"):
        return "write a glob with `*` and `/`, not a regular expression or a Windows path"
    if re.match(r"\$[{\w]", glob):
        return "a variable is not replaced here; the home folder is written `~`"
    return "close its braces" if glob.count("{") != glob.count("}") else ""


def path_problem(glob: str) -> str:
    if glob.startswith("~") and not glob.startswith("~/"):
        return "start a path in the home folder with `~/`"
    if ".." in glob.split("/") or glob.rstrip("/") == ".":
        return "it is compared with a path that has no `.` or `..` for a folder; `*` stands for every file"
    return ""


def branch_problem(glob: str) -> str:
    if glob.startswith(("refs/heads/", "origin/")):
        return "give the name of the local branch, as in `main`"
    return "give each branch an entry of its own" if re.search(r"[ :~]", glob) else ""


def host_problem(glob: str) -> str:
    if "/" in glob or "@" in glob or glob.count(":") == 1:
        return "give the host's name alone, with no scheme, port or path"
    if glob.startswith("."):
        return f"for its subdomains, write `*{glob}`"
    return "" if glob.isascii() and " " not in glob else "write each host in ASCII, and in an entry of its own"


def tool_problem(glob: str) -> str:
    if not re.fullmatch(r"[\w*-]+", glob, re.ASCII):
        return "give each tool an entry that holds only its name, in which `*` stands for any text"
    if "*" in glob:
        may_be_known = glob.startswith(("*", "mcp")) or any(fnmatchcase(tool, glob) for tool in TOOLS)
        return "" if may_be_known or glob[0].isupper() else f"a tool's name is case-sensitive; {suggest(glob, TOOLS)}"
    if glob.startswith("mcp__") and glob.count("__") < 2:
        return f"for every tool of that server, write `{glob}__*`"
    return (matcher_problem("PreToolUse", glob) or "").partition("; ")[2]


def is_folder(project: str) -> bool:
    """Whether an entry of `projects` names a folder, and not a remote."""
    return project.startswith(("/", "~"))


def project_problem(glob: str, *, loosens: bool) -> str:
    if is_folder(glob):
        return "" if glob == "~" else path_problem(glob)
    if loosens:
        why = "the agent can change a remote, so what loosens the guards is matched only against a folder"
        return f"{why}; start with `~/` or `/`"
    host, slash, _ = remote_glob(glob).partition("/")
    is_host = ":" in glob or host == "*" or ("." in host and not host.startswith("."))
    return "" if slash and is_host else "start a folder with `~/` or `/`, and write a remote like `github.com/acme/*`"


def remote_glob(glob: str) -> str:
    """`git@github.com:acme/*.git` and `https://github.com/acme/*` are both `github.com/acme/*`."""
    glob = glob.lower()
    if found := _TRANSPORT.fullmatch(glob):
        glob = f"{found['host'] or found['short']}/{found['path'].lstrip('/')}"
    return glob.rstrip("/").removesuffix(".git")
