"""A replay's report, as lines of text, Markdown or JSON."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import Any

from msgspec import to_builtins

from hookbook import traces
from hookbook.replay.run import Replay
from hookbook.replay.tally import Change, Row, Tally
from hookbook.replay.transcripts import SKIPS, History
from hookbook.text import JSON_FORMAT, code_block, code_span, hanging, one_line, plural, visible

_MARKDOWN_ROOM = 50_000  # characters for the changed calls; a comment on GitHub holds 65,536
_BECAME = {"allow": "Newly approved", "deny": "Newly denied", "ask": "Newly asked about"}
_WAS = {"allow": "No longer approved", "deny": "No longer denied", "ask": "No longer asked about"}


@traces(spec="060", story="US-013", reqs=["REQ-060-006"])
def text_report(replay: Replay) -> Iterator[str]:
    tally = replay.tally
    yield _headline(replay)
    if replay.revision is not None:
        yield _changes_headline(replay, replay.revision)
        for title, changes in groupby(tally.changes(), _title):
            yield f"\n{title}"
            yield from (hanging(f"{change.calls:>9,}  ", change.call) for change in changes)
    sections = {
        "Verdicts": [(f"{verdict:<12}{_share(calls, tally):>6}", calls) for verdict, calls in tally.verdicts.items()],
        "Rules": [(f"{name}  {verdict}", calls) for name, verdict, calls in _rules(replay)],
        **_candidates(replay),
    }
    for title, counted in sections.items():
        if counted and tally.calls:
            yield f"\n{title}"
            yield from (f"{calls:>9,}  {text}" for text, calls in counted)
    for title, lines in {"Rules that never fired": _never_fired(replay), **_notices(replay)}.items():
        if lines:
            yield f"\n{title}"
            yield from (hanging("  ", line) for line in lines)


@traces(spec="060", story="US-013", reqs=["REQ-060-012"])
def markdown_report(replay: Replay) -> Iterator[str]:
    tally = replay.tally
    yield f"## Replay\n\n{_headline(replay)}"
    if replay.revision is not None:
        yield _changes_headline(replay, code_span(replay.revision))
        yield from _markdown_changes(tally)
    yield "\n### Verdicts\n\n| Verdict | Calls | Share |\n|---|--:|--:|"
    yield from (f"| {verdict} | {calls:,} | {_share(calls, tally)} |" for verdict, calls in tally.verdicts.items())
    if rules := _rules(replay):
        yield "\n### Rules\n\n| Rule | Verdict | Calls |\n|---|---|--:|"
        yield from (f"| `{name}` | {verdict} | {calls:,} |" for name, verdict, calls in rules)
    candidates = _candidates(replay)
    lists = {
        **{title: [f"{n:,}: {code_span(text)}" for text, n in counted] for title, counted in candidates.items()},
        "Rules that never fired": [code_span(name) for name in _never_fired(replay)],
        **_notices(replay),
        "Hooks that failed": [f"`{hook}` on {calls:,} of the calls" for hook, calls in tally.failures.items()],
    }
    for title, items in lists.items():
        if items:
            yield f"\n### {title}\n"
            yield from (f"- {item}" for item in items)


def _markdown_changes(tally: Tally) -> Iterator[str]:
    """Whole commands, since a reviewer must see all of what is newly approved."""
    room, left_out = _MARKDOWN_ROOM, 0
    for title, changes in groupby(tally.changes(), lambda change: _title(change, "`")):
        shown, total = [], 0
        for change in changes:
            total += change.calls
            entry = hanging(f"{change.calls:>4}x  ", change.call)
            if len(entry) < room:
                shown.append(entry)
                room -= len(entry) + 1
            else:
                left_out += change.calls
        yield f"\n### {title}: {total:,}"
        if shown:
            yield "\n" + code_block("\n".join(shown))
    if left_out:
        yield f"\n**{left_out:,} of these calls did not fit here.** The text and JSON formats list every one."


@traces(spec="060", story="US-013", reqs=["REQ-060-015"])
def json_report(replay: Replay, rows: Iterable[Row]) -> Iterator[str]:
    """One document, written as the rows arrive. Each element of its long lists has a line of its own."""
    calls = _elements(map(_json_row, rows))
    first = list(islice(calls, 1))  # Input that cannot be read then leaves no half document.
    yield from chain([f'{{"format": {JSON_FORMAT},\n"calls": ['], first, calls)
    tally = replay.tally
    if replay.revision is not None:
        yield f'],\n"against": {json.dumps(replay.revision)},\n"changes": ['
        yield from _elements(map(to_builtins, tally.changes()))
    summary = {
        "verdicts": tally.verdicts,
        "rules": [
            {"rule": name, "verdict": verdict, "trial": trial, "calls": calls}
            for (name, verdict, trial), calls in tally.rules.most_common()
        ],
        "never_fired": tally.never_fired(),
        "candidates": [{"command": text, "calls": calls} for text, calls in tally.most_frequent("command")],
        "withheld": [{"reason": text, "calls": calls} for text, calls in tally.most_frequent("reason")],
        "failures": [
            {"hook": hook, "calls": n, "first": tally.first_failure[hook]} for hook, n in tally.failures.items()
        ],
        "input": "examples" if replay.is_of_examples else "transcripts",
        "sets": replay.sets,
        "not_run": list(replay.not_run),
        "skipped": {key: replay.history.skipped[key] for key in SKIPS},
    }
    yield "],\n" + ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in summary.items()) + "}"


def _json_row(row: Row) -> dict[str, Any]:
    """The decision of today stands among the call's own fields."""
    fields = to_builtins(row)
    now, before = fields.pop("now"), fields.pop("before")
    return {**fields, **now, "before": before} if before else {**fields, **now}


def _elements(values: Iterable[Any]) -> Iterator[str]:
    previous = ""
    for value in values:
        if previous:
            yield previous + ","
        previous = json.dumps(value)
    if previous:
        yield previous


def _headline(replay: Replay) -> str:
    calls = f"{replay.tally.calls:,} {plural('call', replay.tally.calls)}"
    hooks = ", ".join(dict.fromkeys(hook.name for hook in replay.panel.hooks)) or "no hook"
    if not isinstance(replay.history, History):
        source = "the examples and expectations of both revisions"
        return f"There are no transcripts, so this replays {calls} from {source} through {hooks}."
    files, sets = len(replay.history.files), "".join(f"\nAnswered by {visible(each)}." for each in replay.sets)
    return f"Replayed {calls} from {files:,} {plural('file', files)} through {hooks}.{sets}"


def _changes_headline(replay: Replay, revision: str) -> str:
    changed = replay.tally.changed
    approved = sum(calls for (_, after), calls in changed.items() if after == "allow")
    rewritten = replay.tally.rewritten_differently
    rewrites = f" Rewritten differently: {rewritten:,}." if rewritten else ""
    if not changed:
        return f"No verdict differs from {revision}.{rewrites}"
    return f"Verdicts that differ from {revision}: {changed.total():,}. Newly approved: {approved:,}.{rewrites}"


def _title(change: Change, quote: str = "") -> str:
    what = _BECAME.get(change.after) or _WAS[change.before]
    return f"{what} by {quote}{change.rule}{quote} ({change.before} -> {change.after})"


def _share(calls: int, tally: Tally) -> str:
    return f"{calls / (tally.calls or 1):.1%}"


def _rules(replay: Replay) -> list[tuple[str, str, int]]:
    counted = [] if replay.is_of_examples else replay.tally.rules.most_common()
    return [(name, f"on trial: would {verdict}" if trial else verdict, n) for (name, verdict, trial), n in counted]


def _never_fired(replay: Replay) -> list[str]:
    return replay.tally.never_fired() if replay.tally.calls and not replay.is_of_examples else []


def _candidates(replay: Replay) -> dict[str, list[tuple[str, int]]]:
    titles = {
        "changed rewrite": "Most frequent changes to a rewrite",
        "rewrite": "Most frequent rewrites",
        "command": "Most frequent commands without a verdict",
        "reason": "What most often withheld approval",
    }
    kinds = ["changed rewrite"] if replay.is_of_examples else titles  # How often an example occurs says nothing.
    return {titles[kind]: [(one_line(text), n) for text, n in replay.tally.most_frequent(kind)] for kind in kinds}


def _notices(replay: Replay) -> dict[str, list[str]]:
    tally, skipped = replay.tally, replay.history.skipped
    return {
        "Hooks that failed": [
            f"{hook} on {calls:,} of the calls, first at {tally.first_failure[hook]}"
            for hook, calls in tally.failures.items()
        ],
        "Hooks that were not run": [f"{hook}: {why}" for hook, why in replay.not_run.items()],
        "Skipped": [f"{words}: {skipped[key]:,}" for key, words in SKIPS.items() if skipped[key]],
    }
