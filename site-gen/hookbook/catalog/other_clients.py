"""What a set of hooks needs in order to run under a client other than Claude Code."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from hookbook import HookbookError, traces
from hookbook.catalog.launcher import LAUNCHER, may_be_launched
from hookbook.catalog.model import LIBRARY, Catalog, Hook
from hookbook.catalog.registration import PORTABLE_PYTHON, PYTHON_OPTIONS, registrations
from hookbook.clients.claude_code.hooks_table import HooksTable, Registration, write_table
from hookbook.clients.claude_code.matchers import matches
from hookbook.clients.claude_code.places import PLUGIN_ROOT
from hookbook.clients.claude_code.shell_form import with_detour, with_patches
from hookbook.clients.client import Client

_PATCH_EVENTS = ("PreToolUse", "PostToolUse")
_PATCH_TOOLS = ("Bash", "Write", "Edit")


def translates(catalog: Catalog) -> bool:
    """Whether the repository's hooklib knows other clients. That of the first release does not."""
    return (catalog.root / LIBRARY / "runtime/translation.py").is_file()


def knows(catalog: Catalog, client: Client) -> bool:
    return (catalog.root / LIBRARY / f"clients/{client.name}.py").is_file()


def is_translated(catalog: Catalog, hook: Hook) -> bool:
    """Whether the hook, as it is registered for Claude Code, understands another client that starts it."""
    return not hook.handler and translates(catalog)


@traces(spec="080", story="US-492", reqs=["REQ-080-512"])
def for_sharing(catalog: Catalog, hooks: Iterable[Hook]) -> Iterator[Hook]:
    """The hooks as they are registered in a file of Claude Code's that other clients read too."""
    for hook in hooks:
        on = (replace(on, matcher=with_patches(on.matcher)) if on.event in _PATCH_EVENTS else on for on in hook.on)
        yield replace(hook, on=tuple(on)) if is_translated(catalog, hook) else hook


@traces(spec="080", story="US-492", reqs=["REQ-080-660"])
def shared_table(catalog: Catalog, hooks: Iterable[Hook], python: str) -> HooksTable:
    """The value of `hooks` for such a file. Only the other clients start a plain script through the launcher."""

    def of_hook(hook: Hook) -> Iterator[Registration]:
        is_direct = hook.launcher or not may_be_launched(catalog.root, hook)
        for each in registrations(hook, python, PLUGIN_ROOT):
            yield each if is_direct else with_detour(each, [python, *PYTHON_OPTIONS, LAUNCHER, hook.filename])

    return write_table(each for hook in for_sharing(catalog, hooks) for each in of_hook(hook))


@traces(spec="080", story="US-490", reqs=["REQ-080-495"])
def for_client(catalog: Catalog, client: Client) -> Catalog:
    """The catalog with each script that is not built on hooklib behind the launcher, which translates for it."""
    if not knows(catalog, client):
        raise HookbookError(f"{catalog.root / LIBRARY} does not know {client.title}; run `hookbook upgrade` first")
    hooks = {
        name: replace(hook, launcher=not (hook.uses_hooklib or hook.handler)) for name, hook in catalog.hooks.items()
    }
    return replace(catalog, hooks=hooks)


def own_registrations(client: Client, hook: Hook, python: str, folder: str) -> list[Registration]:
    """The hook's registrations in the client's terms. A hook with no script has nothing that could translate."""
    return [] if hook.handler else client.registrations(registrations(hook, python, folder))


def client_table(client: Client, hooks: Iterable[Hook], python: str) -> HooksTable:
    return write_table(each for hook in hooks for each in own_registrations(client, hook, python, PLUGIN_ROOT))


def runs_in(client: Client, hook: Hook) -> bool:
    return bool(client_table(client, [hook], PORTABLE_PYTHON))


@traces(spec="080", story="US-493", reqs=["REQ-080-522"])
def gaps(client: Client, hook: Hook) -> Iterator[str]:
    """A sentence for each of the hook's triggers that the client cannot run, or not in full."""
    for each in registrations(hook, PORTABLE_PYTHON, PLUGIN_ROOT):
        trigger = f"{each.event} {each.matcher}".strip()
        if why := "only Claude Code runs a hook with no script" if hook.handler else client.why_not(each):
            yield f"{hook.name} does not run on {trigger}: {why}."
        else:
            yield from (f"For {hook.name} on {trigger}, {lost}." for lost in client.shortfalls(each))


@traces(spec="080", story="US-490", reqs=["REQ-080-496"])
def watched_tools(hook: Hook) -> dict[str, list[str]]:
    """For policy.json: which parts of a patch each trigger is to get. The key is the event and the trigger's `args`."""
    watched: dict[str, list[str]] = {}
    for on in hook.on:
        if on.event in (*_PATCH_EVENTS, "PermissionRequest", "PostToolUseFailure"):
            tools = watched.setdefault(" ".join([on.event, *on.args]), [])
            tools += [tool for tool in _PATCH_TOOLS if matches(on.matcher, tool) and tool not in tools]
    return watched
