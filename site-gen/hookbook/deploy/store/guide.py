"""The guide: a skill that teaches the model the rules, and a slash command that explains a refusal.

Their templates are filled in by `str.format`: `check` compares these files, and loading Jinja would slow it down.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from hookbook import traces
from hookbook.catalog.model import Catalog, Example, Hook, Rule
from hookbook.clients.claude_code.matchers import fires
from hookbook.clients.claude_code.skills import inert
from hookbook.text import code_span

SKILL = "skills/shell-guards/SKILL.md"
COMMAND = "commands/why-refused.md"
_SHOWN_EXAMPLES = 3
_BASH_CALL = {"hook_event_name": "PreToolUse", "tool_name": "Bash"}
_ASKING = """For a shell command without one, ask the
   hooks as shown under "Asking a hook"; they only read the command."""
_PAUSING = """
5. If it cannot wait, tell the user that they can pause the rule in a terminal of their own, unless its hook is locked:
   `python3 {folder}/hooklib/runtime/hookbook_pause.py pause HOOK/RULE --for 30m`. Never run that yourself."""
_EVENT = json.dumps({**_BASH_CALL, "tool_input": {"command": "COMMAND"}, "hookbook_probe": "deployed"})


@traces(spec="030", story="US-006", reqs=["REQ-030-013", "REQ-030-027"])
def guide_files(catalog: Catalog, hooks: Sequence[Hook], folder: str) -> dict[str, str]:
    """The skill and the command, by their paths from the plugin's root. `folder` is that root, an inert shell word."""
    sections = [line for hook in hooks for line in _section(hook, catalog.rules_of(hook))]
    rules = inert("\n".join(sections).strip()) or "No hook here refuses anything."
    calls = [f"python3 -I -S {folder}/{hook.filename} <<'EVENT'\n{_EVENT}\nEVENT" for hook in hooks if _safe(hook)]
    asking = _ASKING if calls else "Without one, compare the call with the rules, and say that this is your reading."
    scripts = "\n" + _template("asking.md").format(calls="\n".join(calls)) if calls else ""
    pausing = _PAUSING.format(folder=folder) if catalog.has_pauses else ""
    parts = {"asking": asking, "pausing": pausing, "scripts": scripts}
    return {
        SKILL: _template("skill.md").format(name=catalog.name, rules=rules),
        COMMAND: _template("command.md").format(name=catalog.name, rules=rules, **parts),
    }


def _template(name: str) -> str:
    return (Path(__file__).parent / "templates" / name).read_text("utf-8")


def _safe(hook: Hook) -> bool:
    """Whether the hook judges shell commands, and is known to do nothing else."""
    sees_commands = any(fires(on.event, on.matcher, _BASH_CALL) and not (on.args or on.condition) for on in hook.on)
    return sees_commands and hook.uses_hooklib and not hook.runner and hook.can_decide


def _section(hook: Hook, rules: Sequence[Rule]) -> Iterator[str]:
    guards = [rule for rule in rules if {"deny", "ask"} & set(rule.verdicts)]
    if not guards:
        return
    owners = f" Owners: {', '.join(map(_code, hook.owners))}." if hook.owners else ""
    yield f"## {hook.name}\n\n{_line(hook.summary)}{owners}\n"
    for setting in hook.settings:
        value = setting.default if setting.team_value is None else setting.team_value
        yield f"- Setting `{setting.name}`: {_line(setting.summary)} {_code(json.dumps(value, ensure_ascii=False))}"
    for rule in guards:
        yield from _rule(rule, on_trial=hook.is_on_trial(rule))
    yield ""


def _rule(rule: Rule, *, on_trial: bool) -> Iterator[str]:
    trial = " It is on trial: it reports this, and does not decide." if on_trial else ""
    message = f" {_line(rule.message)}" if rule.message not in ("", rule.summary) else ""
    yield f"- **[{rule.name}]** {_line(rule.summary)}{message}{trial}"
    if conditions := [f"{each.words} {' or '.join(map(_code, each.quoted))}" for each in rule.conditions.phrases]:
        yield f"  - Conditions: {'; '.join(conditions)}"
    stopped = rule.examples_of("blocks", "asks")
    for label, shown in (
        ("Refused" if "deny" in rule.verdicts else "The user is asked", _commands(stopped)),
        ("Instead", [_advice(example, stopped) for example in rule.examples_of("instead")]),
        ("Outside this rule", _commands(rule.examples_of("passes"))),
    ):
        if shown:
            yield f"  - {label}: {', '.join(shown)}"


def _commands(examples: Sequence[Example]) -> list[str]:
    """A few that can be read alone: an example with a scene is true only in that scene."""
    alone = [example for example in examples if "command" in example.input and example.scene.is_bare]
    return [_code(example.text) for example in alone[:_SHOWN_EXAMPLES]]


def _advice(example: Example, stopped: Sequence[Example]) -> str:
    path, content = example.input.get("file_path"), example.input.get("content") or example.input.get("new_string")
    if not isinstance(path, str):
        return _code(example.text)
    only_content_differs = any((other.tool, other.input.get("file_path")) == (example.tool, path) for other in stopped)
    detail = f" with {_code(str(content))}" if content and only_content_differs else ""
    return f"the {example.tool} tool on {_code(path)}{detail}"


def _line(text: str) -> str:
    return " ".join(text.split())


def _code(text: str) -> str:
    return code_span(text.strip().replace("\n", "⏎"))
