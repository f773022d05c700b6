"""`hookbook new`: writes a working hook with a header, a requirement, examples and a harmless rule to replace."""

import re
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.hooks import hidden_module
from hookbook.catalog.model import LIBRARY, Catalog, HookType
from hookbook.catalog.tables import NAME, NAME_ADVICE
from hookbook.clients.claude_code.events import APPROVING_EVENTS, EVENTS, TOOL_EVENTS, TOOLS
from hookbook.clients.claude_code.matchers import matcher_problem, matches
from hookbook.errors import suggest
from hookbook.scaffold.writing import create_files, render, settle
from hookbook.text import Value

FIRST_TEAM_NUMBER = 100  # The shipped specs, stories and rulings stay below it.
_FEEDBACK_EVENTS = tuple(name for name, event in EVENTS.items() if event.refusal == "feedback")
# In the order in which a type is chosen for an event, when none is given.
_EVENTS_OF_TYPE = {
    "block": tuple(name for name, event in EVENTS.items() if event.refusal == "blocks"),
    "feedback": _FEEDBACK_EVENTS,
    "context": ("SessionStart", *(name for name, event in EVENTS.items() if event.takes_context)),
    "approve": tuple(name for name in APPROVING_EVENTS if name != "ElicitationResult"),  # The user has replied by then.
    "observe": tuple(EVENTS),
}


class _Sample(Struct, frozen=True):
    """What the first rule looks for. It is something that does not happen by accident."""

    what: str  # reads after "refuses"
    condition: str  # in Python
    hit: Value
    miss: Value


@traces(spec="065", story="US-014", reqs=["REQ-065-006", "REQ-065-013"])
def new_hook(catalog: Catalog, name: str, event: str | None, type: str | None, matcher: str | None) -> list[str]:
    """Write the hook and its spec, and return their paths."""
    name = name.removesuffix(".py")
    _require_free(catalog, name)
    event, type = _event_and_type(event, type)
    if matcher is None:
        matcher = "Bash" if event in TOOL_EVENTS else ""
    if problem := matcher_problem(event, matcher):
        raise UsageError(problem)
    used = [spec.number for spec in catalog.specs] + [story.id[3:] for spec in catalog.specs for story in spec.stories]
    sample = _sample(name, event, type, matcher)
    values = {
        "name": name,
        "type": type,
        "on": {"event": event, **({"matcher": matcher} if matcher else {}), "timeout": 10},
        "number": max([FIRST_TEAM_NUMBER, *(int(number) + 1 for number in used if number.isdigit())]),
        "sample": _logged(sample, name, event) if type == "observe" else sample,
    }
    files = {
        f"hooks/{name}.py": render("observer.py" if type == "observe" else "hook.py", **values),
        f"docs/specs/{values['number']}-{name.replace('_', '-')}.md": render("spec.md", **values),
    }
    create_files(catalog.root, {path: text.encode() for path, text in files.items()})
    settle(catalog.root)
    return list(files)


def _require_free(catalog: Catalog, name: str) -> None:
    if not NAME.fullmatch(name):
        raise UsageError(f"`{name}` cannot be a hook's name; {NAME_ADVICE}")
    if hidden_module(f"{name}.py"):
        raise UsageError(f"hooks/{name}.py would hide the module `{name}` from every hook; try {name}_hook")
    for hook in catalog.hooks.values():
        if hook.name.lower() == name.lower():
            raise HookbookError(f"{hook.path} exists already; choose another name")
    if not (catalog.root / LIBRARY).is_dir():
        fix = "restore it from git" if catalog.config.is_copied(LIBRARY) else "`hookbook upgrade` copies it in"
        raise HookbookError(f"a new hook is built on {LIBRARY}, which is missing; {fix}")
    catalog.require_sound()


def _event_and_type(event: str | None, type: str | None) -> tuple[str, str]:
    if event is not None and event not in EVENTS:
        raise UsageError(f"there is no event `{event}`; {suggest(event, EVENTS)}")
    if type is not None and type not in _EVENTS_OF_TYPE:
        raise UsageError(f"there is no type `{type}`; {suggest(type, get_args(HookType))}")
    if event and EVENTS[event].plain_output == "path":
        raise UsageError(f"a hook on {event} has to create the worktree itself, so write that one by hand")
    event = event or _EVENTS_OF_TYPE[type or "block"][0]
    fitting = [each for each, events in _EVENTS_OF_TYPE.items() if event in events]
    if type and type not in fitting:
        raise UsageError(f"a hook of type {type} has no effect on {event}; there, use --type {' or '.join(fitting)}")
    return event, type or fitting[0]


def _sample(name: str, event: str, type: str, matcher: str) -> _Sample:
    if event in TOOL_EVENTS:
        return _tool_sample(_tool_for(matcher), exactly=type == "approve")
    if event == "UserPromptSubmit":
        condition = '"EXAMPLE-WORD" in event.payload.get("prompt", "")'
        prompts = ({"input": {"prompt": prompt}} for prompt in ("Say EXAMPLE-WORD.", "Run the tests."))
        return _Sample("a prompt that holds `EXAMPLE-WORD`", condition, *prompts)
    marker = f"{name}.example"
    condition = f'os.path.exists(os.path.join(event.cwd, "{marker}"))'
    if "stop_hook_active" in EVENTS[event].fields:
        condition = f'not event.payload.get("stop_hook_active") and {condition}'  # or the turn could never end
    return _Sample(
        f"{event} beside a file `{marker}`", condition, {"event": event, "files": [marker]}, {"event": event}
    )


def _logged(sample: _Sample, name: str, event: str) -> _Sample:
    """An observer is shown at work by the line that an ordinary call leaves in its log."""
    call = sample.miss if isinstance(sample.miss, dict) else {"command": sample.miss}
    return replace(sample, hit={**call, "writes": {f"~/.claude/{name}.log": event}})


def _tool_sample(tool: str, *, exactly: bool) -> _Sample:
    """An approval is tied to one exact call, so that the sample cannot let anything else through."""

    def call(**input: str) -> Value:
        return input["command"] if tool == "Bash" else {"tool": tool, "input": input}

    if tool in ("Bash", "Monitor") and exactly:
        condition = 'event.command == "echo example"'
        return _Sample("the command `echo example`", condition, call(command="echo example"), call(command="ls"))
    if tool in ("Bash", "Monitor"):
        condition = 'any(started.program == "example-tool" for started in event.effects.runs)'
        hit, miss = call(command="cd src && example-tool --all"), call(command="echo example-tool")
        return _Sample("a command that runs `example-tool`", condition, hit, miss)
    if tool in ("Read", "Write", "Edit", "MultiEdit"):
        condition = 'event.input.get("file_path") == os.path.join(event.cwd, "example.file")'
        return _Sample("a call on `example.file`", condition, call(file_path="example.file"), call(file_path="a.md"))
    condition = 'event.input == {"example": "yes"}'
    return _Sample("a call whose only input is `example`", condition, call(example="yes"), call(example="no"))


def _tool_for(matcher: str) -> str:
    spelt = [alternative.strip("^$() ").replace(".*", "example") for alternative in re.split("[|,]", matcher)]
    for tool in (*TOOLS, *spelt):
        if re.fullmatch(r"[\w-]+", tool) and matches(matcher, tool):
            return tool
    raise UsageError(
        f"no tool can be told from the matcher `{matcher}`; start with one tool's name, and widen it later"
    )
