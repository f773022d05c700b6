"""The one place where a header becomes the command that the client runs."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from hookbook import traces
from hookbook.catalog.model import Hook, Trigger
from hookbook.clients.claude_code.events import EVENTS_WITHOUT_ON_FAILURE


class Registration(Struct, frozen=True):
    trigger: Trigger
    argv: tuple[str, ...]
    fails_closed: bool = False

    def handler(self) -> dict[str, Any]:
        """The entry in a settings file. With `args` the client uses no shell, so no path needs quoting."""
        handler: dict[str, Any] = {"type": "command", "command": self.argv[0], "args": list(self.argv[1:])}
        if self.trigger.timeout is not None:
            handler["timeout"] = self.trigger.timeout
        if self.trigger.is_async:
            handler["async"] = True
        if self.fails_closed:
            handler["onFailure"] = "block"
        return handler

    def group(self) -> dict[str, Any]:
        """The element of the event's list in a settings file."""
        matcher = {"matcher": self.trigger.matcher} if self.trigger.matcher else {}
        return {**matcher, "hooks": [self.handler()]}


@traces(spec="010", story="US-001", reqs=["REQ-010-013"])
def registrations(hook: Hook, python: str, folder: str) -> list[Registration]:
    """A registration for each entry of `on`, for a copy of the hook in `folder`.

    `folder` may start with `${CLAUDE_PLUGIN_ROOT}` or `${CLAUDE_PROJECT_DIR}`; the client does not expand `~`.
    `python` runs plain Python hooks, and stands in for a runner named `python3`.
    """
    program, *options = hook.runner or ("python3", "-I", "-S")
    command = (python if program == "python3" else program, *options, f"{folder}/{hook.filename}")
    return [
        Registration(
            trigger,
            (*command, *trigger.args),
            hook.fails_closed and not trigger.is_async and trigger.event not in EVENTS_WITHOUT_ON_FAILURE,
        )
        for trigger in hook.on
    ]


def hooks_setting(hooks: Iterable[Hook], python: str, folder: str) -> dict[str, list[dict[str, Any]]]:
    """The value of `hooks` in a settings file or in a plugin's hooks.json."""
    events: dict[str, list[dict[str, Any]]] = {}
    for hook in hooks:
        for registration in registrations(hook, python, folder):
            events.setdefault(registration.trigger.event, []).append(registration.group())
    return events
