"""What a set of hooks needs in order to run under a client other than Claude Code."""

from hookbook import traces
from hookbook.catalog.model import LIBRARY, Catalog, Hook
from hookbook.clients.claude_code.matchers import matches

_PATCH_EVENTS = ("PreToolUse", "PostToolUse")
_PATCH_TOOLS = ("Bash", "Write", "Edit")


def translates(catalog: Catalog) -> bool:
    """Whether the repository's hooklib knows other clients. That of the first release does not."""
    return (catalog.root / LIBRARY / "runtime/translation.py").is_file()


@traces(spec="080", story="US-490", reqs=["REQ-080-496"])
def watched_tools(hook: Hook) -> dict[str, list[str]]:
    """For policy.json: which parts of a patch each trigger is to get. The key is the event and the trigger's `args`."""
    watched: dict[str, list[str]] = {}
    for on in hook.on:
        if on.event in (*_PATCH_EVENTS, "PermissionRequest", "PostToolUseFailure"):
            tools = watched.setdefault(" ".join([on.event, *on.args]), [])
            tools += [tool for tool in _PATCH_TOOLS if matches(on.matcher, tool) and tool not in tools]
    return watched
