"""What a deploy changes: the diff that `--dry-run` prints, and the hooks that come and go."""

from collections.abc import Iterator

from hookbook import traces
from hookbook.clients.claude_code.places import Scope
from hookbook.clients.claude_code.settings import Json
from hookbook.deploy.layout import Route
from hookbook.deploy.routes import links, plugin_route
from hookbook.deploy.routes.editor import Change, Editor
from hookbook.deploy.store.bundle import Bundle
from hookbook.deploy.store.record import Record, files_in
from hookbook.deploy.target import Target
from hookbook.text import diff


@traces(spec="030", story="US-006", reqs=["REQ-030-007"])
def preview(target: Target, route: Route, bundle: Bundle) -> list[str]:
    layout = target.layout
    lines = list(_files(target, route, bundle))
    if route is Route.settings:
        lines += [f"link {link} -> {to}" for link, to in links.missing_links(layout).items()]
        if target.has_plugin:
            lines.append(f"uninstall the plugin {layout.plugin_id}")
        return [*lines, *_settings(target.editor, target.registering(bundle.record, layout.folder))]
    if target.is_registered:
        lines.append(f"remove {layout.folder}")
    if not target.has_plugin:
        lines.append(f"install the plugin {layout.plugin_id}")
    enable, declare = plugin_route.switching(layout, True), plugin_route.declaring(layout, True)

    def change(settings: Json) -> Json:
        return enable(target.unregister(declare(settings) if layout.scope is Scope.user else settings))

    if layout.scope is not Scope.user:
        lines += _settings(Editor(layout.in_scope(Scope.user)), declare)
    return [*lines, *_settings(target.editor, change)]


@traces(spec="030", story="US-006", reqs=["REQ-030-189"])
def hook_changes(old: Record | None, new: Record, *, is_done: bool = True) -> list[str]:
    before = old.hooks if old else {}
    changes = {
        "added" if is_done else "to add": [hook for hook in new.hooks if hook not in before],
        "removed" if is_done else "to remove": [hook for hook in before if hook not in new.hooks],
    }
    return [f"Hooks {what}: {', '.join(hooks)}." for what, hooks in changes.items() if hooks]


def _files(target: Target, route: Route, bundle: Bundle) -> Iterator[str]:
    copy = target.copies[route]
    present = set(files_in(copy.folder)) - {*copy.strangers, *copy.stand_ins}
    for path in sorted(present | bundle.contents.keys()):
        file = copy.folder / path
        if path not in present or path not in bundle.contents:
            yield f"{'remove' if path in present else 'add'} {file}"
        else:
            old, new = (content.decode(errors="replace") for content in (file.read_bytes(), bundle.contents[path]))
            yield from diff(old, new, str(file), str(file))


def _settings(editor: Editor, change: Change) -> Iterator[str]:
    current, wanted = editor.preview(change)
    return diff(current.text or "", wanted.text or "", str(editor.path), str(editor.path))
