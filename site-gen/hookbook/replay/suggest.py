"""The `allow` rules that would have approved the most past commands. Each is tried before it is suggested."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec import Struct, to_builtins

from hookbook import HookbookError, UsageError, traces
from hookbook.catalog.load import load_hooks
from hookbook.catalog.model import LIBRARY, Catalog
from hookbook.replay.calls import Call, tool_payload
from hookbook.replay.panel import Panel, open_panel
from hookbook.replay.run import Replay
from hookbook.replay.tally import Judged
from hookbook.staging.workspace import temporary_folder
from hookbook.text import JSON_FORMAT, code_block, count, toml

MOST_RULES = 10
MOST_COMMANDS = 50_000  # distinct ones that are kept for the trial
_TRIED_RULES = 50
_EXAMPLES = 3
_LONGEST_COMMAND = 10_000
_SHOWABLE = re.compile(r"(?!.*(\s|=)['\"]?[/~])[^\n]{1,100}")  # short, and with no path of one machine


class Suggestion(Struct, frozen=True):
    id: str
    match: str
    calls: int  # that it approves, beyond those of the suggestions before it
    examples: list[str]


class _Command(Struct, frozen=True):
    text: str
    cwd: str
    project: str

    @property
    def call(self) -> Call:
        return Call(tool_payload("Bash", {"command": self.text}, self.cwd), self.project)


def unapproved(past: Iterable[Judged]) -> Counter[_Command]:
    """The commands that got no verdict, each with the number of its calls."""
    calls: Counter[_Command] = Counter()
    for judged in past:
        call = judged.call
        if call.is_command and judged.row.now.verdict == "passthrough" and len(call.subject) <= _LONGEST_COMMAND:
            command = _Command(call.subject, str(call.payload["cwd"]), call.project)
            if command in calls or len(calls) < MOST_COMMANDS:
                calls[command] += 1
    return calls


@traces(spec="060", story="US-013", reqs=["REQ-060-550", "REQ-060-552"])
def suggest(replay: Replay, calls: Mapping[_Command, int], named: Collection[str]) -> list[Suggestion]:
    catalog = replay.panel.catalog
    if (catalog.root / LIBRARY).is_dir() and not (catalog.root / LIBRARY / "rules/suggestions.py").exists():
        raise UsageError("this repository's hooklib is too old to suggest rules; run `hookbook upgrade`")
    questions = [(command.project, [command.call.payload]) for command in calls]
    answers = replay.panel.worker().ask_each("missing_rules", questions)
    needs = {command: frozenset(patterns) for command, patterns in zip(calls, answers, strict=True) if patterns}
    wanted = Counter(pattern for command, patterns in needs.items() for pattern in sorted(patterns) * calls[command])
    ids = _ids((pattern for pattern, _ in wanted.most_common(_TRIED_RULES)), catalog)
    with _panel_with(catalog, ids, named) as panel, temporary_folder() as empty:
        covered = _approved(panel, [command for command, patterns in needs.items() if patterns <= ids.keys()])
        saved: Counter[frozenset[str]] = Counter()
        for command in covered:
            saved[needs[command]] += calls[command]
        suggestions = []
        for pattern, number in _best_first(saved):
            texts = {command.text for command in covered if needs[command] == {pattern}}
            if examples := _examples(panel, pattern, texts, str(empty)):
                suggestions.append(Suggestion(ids[pattern], pattern, number, examples))
    return suggestions


def _ids(patterns: Iterable[str], catalog: Catalog) -> dict[str, str]:
    taken = {rule.id for rule in catalog.rules}
    ids = {}
    for pattern in patterns:
        name = "-".join(["allow", *re.findall("[a-z0-9]+", pattern.lower())])
        while name in taken:
            name += "-too"
        taken.add(name)
        ids[pattern] = name
    return ids


@contextmanager
def _panel_with(catalog: Catalog, ids: Mapping[str, str], named: Collection[str]) -> Iterator[Panel]:
    """The hooks as they would be after these rules were pasted into the policy."""
    with temporary_folder() as root:
        shutil.copytree(catalog.root / "hooks", root / "hooks")
        with open(root / "hooks/policy.toml", "a", encoding="utf-8") as policy:
            policy.write("\n" + as_policy([Suggestion(id, pattern, 0, [pattern]) for pattern, id in ids.items()]))
        trial = load_hooks(root, catalog.config)
        if trial.findings:
            raise HookbookError(f"this policy cannot take more rules: {trial.findings[0].message}")
        with open_panel(trial, named) as panel:
            yield panel


def _approved(panel: Panel, commands: Sequence[_Command]) -> list[_Command]:
    judgements = panel.judge([command.call for command in commands], panel.worker())
    return [command for command, judgement in zip(commands, judgements, strict=True) if judgement.verdict == "allow"]


def _best_first(saved: Mapping[frozenset[str], int]) -> Iterator[tuple[str, int]]:
    """`git add . && git commit` needs two rules, so rules are taken in the groups that the commands need."""
    chosen: frozenset[str] = frozenset()

    def gain(patterns: Iterable[str]) -> int:
        together = chosen.union(patterns)
        return sum(number for needed, number in saved.items() if needed <= together and not needed <= chosen)

    while groups := [needed - chosen for needed in saved if len(chosen) < len(chosen | needed) <= MOST_RULES]:
        for pattern in sorted(max(groups, key=lambda group: gain(group) / len(group))):
            yield pattern, gain([pattern])
            chosen |= {pattern}


def _examples(panel: Panel, pattern: str, texts: Iterable[str], empty: str) -> list[str]:
    """An example runs in an empty project and is committed, so it must pass there and hold no token."""
    showable = sorted(filter(_SHOWABLE.fullmatch, texts), key=lambda text: (len(text), text))[: 5 * _EXAMPLES]
    masked = panel.worker().ask_each("mask", [("", [text]) for text in showable])
    plain = [text for text, shown in zip(showable, masked, strict=True) if text == shown] or [pattern]
    return [command.text for command in _approved(panel, [_Command(text, empty, empty) for text in plain])[:_EXAMPLES]]


def report(replay: Replay, suggestions: Sequence[Suggestion], format: str) -> str:
    if format == "json":
        return json.dumps({"format": JSON_FORMAT, "suggestions": to_builtins(suggestions)}, indent=2)
    calls = count(replay.tally.verdicts["passthrough"], "call")
    saved = sum(each.calls for each in suggestions)
    outcome = f"These rules would have approved {saved}." if suggestions else "There is no rule to suggest."
    text = f"\n# {calls} got no verdict. {outcome}\n{as_policy(suggestions)}".rstrip()
    return code_block(text.strip(), "toml") if format == "markdown" else text


def as_policy(suggestions: Sequence[Suggestion]) -> str:
    """TOML that can be appended to a policy."""
    return "".join(
        f"\n# With the rules above it, this approves {count(each.calls, 'more call')}.\n"
        "[[rule]]\n"
        f"id = {toml(each.id)}\n"
        f"summary = {toml(f'`{each.match}` is part of our routine.')}\n"
        f"match = {toml([each.match])}\n"
        'verdict = "allow"\n'
        f"message = {toml(f'The team has approved `{each.match}`.')}\n"
        f"allows = {toml(each.examples)}\n"
        for each in suggestions
    )
