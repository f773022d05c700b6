"""What a deploy has to tell the user about clients other than Claude Code."""

from collections.abc import Iterator
from pathlib import Path

from hookbook import traces
from hookbook.catalog.other_clients import gaps, is_translated, translates
from hookbook.clients.claude_code.hooks_table import read_table
from hookbook.clients.claude_code.settings import table
from hookbook.clients.client import Client
from hookbook.clients.known import OTHER_CLIENTS
from hookbook.deploy.layout import Layout
from hookbook.deploy.status.survey import is_dropped, shared_with
from hookbook.deploy.store.bundle import Bundle, chosen_hooks
from hookbook.text import first_few


@traces(spec="080", story="US-493", reqs=["REQ-080-522"])
def client_warnings(client: Client, layout: Layout, bundle: Bundle) -> Iterator[str]:
    for hook in chosen_hooks(bundle.catalog, bundle.record.choice):
        yield from gaps(client, hook)
    for other in shared_with(layout):
        if other.layout.name == layout.name and not is_dropped(client, other.layout):
            yield f"{client.title} also reads {other.place}, so in this project it runs each hook twice."


@traces(spec="080", story="US-493", reqs=["REQ-080-523"])
def next_steps(client: Client, layout: Layout, *, changed: bool = True) -> Iterator[str]:
    """hookbook never trusts anything in the user's name."""
    if changed:
        yield restart_note(client)
    if step := client.trust_step(layout.scope):
        yield step
    yield f"`hookbook status --client {client.name}` shows whether the hooks are live in {Path.cwd()}."


def restart_note(client: Client) -> str:
    return f"Restart any running {client.title}: it keeps the old entries, and a missing script blocks its calls."


@traces(spec="080", story="US-492", reqs=["REQ-080-513"])
def sharing_warnings(layout: Layout, bundle: Bundle) -> Iterator[str]:
    """For a deploy to Claude Code's settings of a project, where another client finds the hooks too."""
    raw = [hook.name for hook in bundle.hooks if hook.can_decide and not is_translated(bundle.catalog, hook)]
    fix = "give each a script" if translates(bundle.catalog) else "run `hookbook upgrade`"
    for client in OTHER_CLIENTS.values():
        is_used = client.home().is_dir() or (layout.project / client.project_folder).is_dir()
        if not (layout.is_shared and client.reads_claude_settings and is_used):
            continue
        entries = [*read_table(table(layout.read_settings(), "hooks")), *read_table(bundle.record.events)]
        if rejection := next(client.rejections(layout.settings, entries), None):
            yield f"{rejection.cause} {rejection.fix}"
        elif raw:
            yield (
                f"{client.title} reads {layout.settings} too, and nothing translates for {first_few(raw)} there. "
                f"A change to a file can go unseen, and an approval overrides the user's deny rules; {fix}."
            )
