"""Running examples in another client's dialect, and comparing each answer with the one that Claude Code got."""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal, NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from hookbook import HookbookError, traces
from hookbook.catalog.model import DEFECTS, VERDICT_OF_KIND, Catalog, Example, Hook, Rule
from hookbook.catalog.other_clients import for_client, own_registrations
from hookbook.catalog.scene import Call
from hookbook.clients.claude_code.answers import Answer, Verdict
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.payloads import make_payload
from hookbook.clients.claude_code.places import PROJECT_DIR
from hookbook.clients.claude_code.settings import Json
from hookbook.clients.client import Client
from hookbook.clients.process import Exit
from hookbook.evidence.calls import (
    LONGEST_WAIT,
    Played,
    Probe,
    answer_in,
    in_own_copy,
    may_write,
    payload_of,
    play_scene,
    scene_of,
    start,
)
from hookbook.evidence.expectations import changed_fields
from hookbook.evidence.results import Result
from hookbook.evidence.runner import Progress, run_examples
from hookbook.staging.copy import compile_bytecode, copy_with_settings, temporary_copy
from hookbook.staging.scenery import environment_of
from hookbook.staging.workspace import SHOWN_HOME, Workspace
from hookbook.worker.batches import Batch, Start
from hookbook.worker.repeatable import is_repeatable, own_modules

_GETS = {"passthrough": "no answer", "note": "a note", "rewrite": "a rewrite"}


class Comparison(Struct, frozen=True):
    example: Example
    outcome: Literal["same", "differs", "absent", "failed"]  # absent: the client has no such call
    answer: Answer | None = None
    remark: str = ""  # how it differs, as a sentence, or why it failed


class _Question(NamedTuple):
    """One registration that fires on a call, with the call in both dialects."""

    registration: Registration
    claude: Json
    text: str


def is_comparable(result: Result) -> bool:
    """Whether it is one hook's answer to one of its own examples, and the right one."""
    return result.outcome == "passed" and bool(result.answer) and result.example.kind not in ("instead", "expect")


@traces(spec="080", story="US-494", reqs=["REQ-080-530"])
def compare_all(
    client: Client, catalog: Catalog, folder: Path, results: Iterable[Result], python: str = sys.executable
) -> list[Comparison]:
    """For each result that `is_comparable`. `catalog` is `for_client`, and `folder` holds its copy."""
    by_hook = defaultdict(list)
    for result in filter(is_comparable, results):
        by_hook[result.example.hook].append(result)
    team_rules = {rule.name for rule in catalog.team_rules}

    def of_hook(hook: Hook) -> list[Comparison]:
        examples = [result.example for result in by_hook[hook.name]]
        probes: list[Probe] = ["policy" if f"{e.hook}/{e.rule}" in team_rules else "defaults" for e in examples]
        cases = list(zip(examples, probes, strict=True))
        runs = [list(_play_all(dialect, hook, folder, python, cases)) for dialect in client.dialects()]
        return [
            compare(client, result.example, result.answer, played)
            for result, *played in zip(by_hook[hook.name], *runs, strict=True)
        ]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [each for found in pool.map(of_hook, (catalog.hooks[name] for name in by_hook)) for each in found]


def results_in(client: Client, results: Sequence[Result], compared: Iterable[Comparison]) -> list[Result]:
    """The results of a test in the client's dialect. A difference is a warning."""
    by_example = {each.example.id: each for each in compared}

    def in_dialect(result: Result) -> Result:
        if result.outcome != "passed":
            return result
        if (found := by_example.get(result.example.id)) is None:
            return Result(result.example, "skipped", problem="the whole set is asked only in Claude Code's dialect")
        if found.outcome == "absent":
            return Result(result.example, "skipped", problem=f"{client.title} does not run the hook on such a call")
        if found.outcome == "failed":
            return Result(result.example, "failed", found.answer, found.remark)
        return replace(result, answer=found.answer, warning=found.remark or result.warning)

    return list(map(in_dialect, results))


def run_examples_in(
    client: Client, catalog: Catalog, hook: str | None, python: str, progress: Progress | None
) -> list[Result]:
    catalog = for_client(catalog, client)
    results = run_examples(catalog, hook, python, progress)
    with temporary_copy(catalog) as folder:
        compile_bytecode(folder, python)
        return results_in(client, results, compare_all(client, catalog, folder, results, python))


def documented(rule: Rule, example: Example, *, is_named: bool) -> Answer:
    """The answer that the example describes, for where Claude Code's own is not at hand."""
    verdict = cast(Verdict, VERDICT_OF_KIND.get(example.kind, "passthrough"))
    answer = Answer(verdict, f"[{rule.name}]" if is_named else "")
    if example.kind != "rewrites":
        return answer
    sent = make_payload(
        example.event, example.tool, example.rewritten.input, cwd=f"{SHOWN_HOME}/project", home=SHOWN_HOME
    )
    return replace(answer, new_input=sent["tool_input"])


def compare(client: Client, example: Example, claude: Answer | None, runs: Sequence[Played | None]) -> Comparison:
    """`runs` has one entry for each of the client's dialects. The one that is furthest from Claude Code's counts."""
    found = [_compare_one(client, example, claude, played) for played in runs if claude and played]
    order = ("failed", "differs", "same")
    return min(found, key=lambda each: order.index(each.outcome), default=Comparison(example, "absent"))


def _compare_one(client: Client, example: Example, claude: Answer, played: Played) -> Comparison:
    answer = played.answer
    wanted, got = _verdict(example, claude), _verdict(example, answer)
    becomes, sentence = client.differences.get((example.event, wanted), ("", ""))
    problem = played.unmet_effects and f"the hook {played.unmet_effects}"
    if got == "error":
        problem = f"the hook {answer.message}"
    elif got not in (wanted, becomes) and example.kind in DEFECTS:
        sentence = "A known defect does not show there."
    elif got not in (wanted, becomes):
        problem = f"it gets {_GETS.get(got, got)}, and not {_GETS.get(wanted, wanted)} as in Claude Code"
        problem += f" ({answer.message})" if answer.message else ""
    elif got in ("deny", "ask") and claude.rules and claude.rules[0] not in answer.rules:
        problem = f"the rule {claude.rules[0]} does not answer ({answer.message})"
    elif got == wanted and changed_fields(example, answer) != changed_fields(example, claude):
        problem = "it is rewritten in another way than in Claude Code"
    if problem:
        return Comparison(example, "failed", answer, f"in {client.title}, {problem}")
    return Comparison(example, "same", answer) if got == wanted else Comparison(example, "differs", answer, sentence)


def _verdict(example: Example, answer: Answer) -> str:
    return (
        "rewrite" if answer.verdict in ("passthrough", "note") and changed_fields(example, answer) else answer.verdict
    )


def play_in(
    client: Client, own: Sequence[Registration], example: Example, probe: Probe, staged: Path | None = None
) -> Played | None:
    """Hand the example to those of the client's `own` registrations that fire. None if it has no such call.

    With `staged`, the folder that they are registered in, they run on a copy of it.
    """
    is_absent = False

    def answers(call: Call, space: Workspace) -> list[Answer]:
        nonlocal is_absent
        started = [in_own_copy(each, staged, space) if staged else each for each in own]
        if (questions := _questions(client, started, call, probe, space)) is None:
            is_absent = call == example.own_call
            return []
        environment = environment_of(space, example.scene)
        exits = (start(each.registration, each.text, space.project, environment) for each in questions)
        return [_heard(client, space, *pair) for pair in zip(questions, exits, strict=True)]

    played = play_scene(example, answers)
    return None if is_absent else played


def _play_all(
    client: Client, hook: Hook, folder: Path, python: str, cases: Sequence[tuple[Example, Probe]]
) -> Iterator[Played | None]:
    def own(place: Path) -> list[Registration]:
        return own_registrations(client, hook, python, str(place))

    known = _in_one_process(client, hook, folder, own(folder), cases)
    for index, (example, probe) in enumerate(cases):
        if index in known or not own(folder):
            yield known.get(index)
        elif example.scene.settings:
            with copy_with_settings(folder, hook.name, example.scene.settings) as changed:
                yield play_in(client, own(changed), example, probe)
        else:
            yield play_in(client, own(folder), example, probe, folder if may_write(hook) else None)


def _in_one_process(
    client: Client, hook: Hook, folder: Path, own: Sequence[Registration], cases: Sequence[tuple[Example, Probe]]
) -> dict[int, Played | None]:
    """The cases that need no process of their own, by their index."""
    commands, known = {each.argv for each in own}, dict[int, Played | None]()
    if len(commands) != 1 or hook.launcher or PROJECT_DIR in str(commands) or not is_repeatable(hook, folder):
        return known
    with ExitStack() as stack, suppress(HookbookError):
        spaces: dict[str, Workspace] = {}
        asked: list[tuple[int, Workspace, _Question]] = []
        starts = []
        for index, (example, probe) in enumerate(cases):
            scene = example.scene
            if scene.before or scene.settings or scene.stubs or "PATH" in scene.env or example.effects.are_demanded:
                continue
            if (key := repr((scene, example.own_call.written))) not in spaces:
                spaces[key] = stack.enter_context(scene_of(example))
            match _questions(client, own, example.own_call, probe, space := spaces[key]):
                case None:
                    known[index] = None
                case [question]:
                    asked.append((index, space, question))
                    starts.append(Start(question.text.encode(), str(space.project), environment_of(space, scene)))
        batch = Batch(commands.pop(), f"{folder}/{hook.filename}", own_modules(hook, folder), LONGEST_WAIT)
        for position, exit in batch.exits(starts):
            index, space, question = asked[position]
            known[index] = Played([_heard(client, space, question, exit)])
    return known


def _questions(
    client: Client, own: Sequence[Registration], call: Call, probe: Probe, space: Workspace
) -> list[_Question] | None:
    claude = payload_of(call, probe, "*", space)
    if (payload := client.payload(claude)) is None:
        return None
    text = json.dumps(payload, ensure_ascii=False)
    firing = {each.argv: each for each in own if client.fires(each, payload)}.values()
    # What reads an answer knows only Claude Code's events, and counts in seconds.
    handlers = ({**each.handler, "timeout": LONGEST_WAIT} for each in firing)
    return [_Question(Registration(call.event, "", handler), claude, text) for handler in handlers]


def _heard(client: Client, space: Workspace, question: _Question, exit: Exit) -> Answer:
    """What the client makes of a hook's output. Anything but a JSON object is no answer to it."""
    try:
        output = json.loads(exit.stdout)
    except ValueError:
        output = {}
    meant = client.heard(question.claude, output if isinstance(output, dict) else {})
    return answer_in(space, question.registration, replace(exit, stdout=json.dumps(meant)))
