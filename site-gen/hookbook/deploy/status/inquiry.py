"""Deciding whether to ask the client, and what its reply means for each deployed set (RUL-068)."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hookbook import traces
from hookbook.clients.claude_code import asking
from hookbook.clients.claude_code.all_hooks import HookSource, runs_at_startup
from hookbook.clients.claude_code.loading import MEND_THE_FILE
from hookbook.clients.claude_code.roll_call import expected_mark, mark_of
from hookbook.deploy.status.deployed import DeployedSet
from hookbook.deploy.status.model import Inquiry, Problem
from hookbook.deploy.status.survey import Installation
from hookbook.text import first_few

Answers = dict[Installation, bool]  # whether the client loads each installation that it spoke about

_FROM_THE_FILES = "Whether the hooks load was read from the settings files."
# In its simple mode the client skips the roll call, and still runs the managed hooks on a tool call.
UNANSWERABLE = Inquiry("not asked", f"The client was not asked, since it runs no Setup hook here. {_FROM_THE_FILES}")


@traces(spec="030", story="US-006", reqs=["REQ-030-162", "REQ-030-165", "REQ-030-166", "REQ-030-167"])
def inquire(
    sets: list[DeployedSet], sources: list[HookSource], start: Path, *, confirm: bool
) -> tuple[Inquiry, Answers]:
    registered = [each.installation for each in sets if each.installation.registrations]
    marks = {each: mark for each in registered if (mark := expected_mark(each.entries))}
    unmarked = [_without_roll_call(each) for each in registered if each not in marks]
    if not registered:
        return Inquiry("not asked", "The client was not asked, since no hook is registered here."), {}
    if not marks:
        return Inquiry("not asked", " ".join([*unmarked, _FROM_THE_FILES])), {}
    if not asking.is_installed():
        detail = f"The client was not asked, since `claude` is not on the PATH. {_FROM_THE_FILES}"
        return Inquiry("not installed", detail), {}
    if not confirm and (others := list(dict.fromkeys(_side_effects(sets, sources)))):
        detail = f"The client was not asked, since starting it would also run {first_few(others)}."
        return Inquiry("not asked", f"{detail} {_FROM_THE_FILES} To ask it anyway, pass --confirm."), {}
    reply = asking.call_roll(start)
    answers = _answers(marks, reply)
    if reply.outcome != "answered":
        return Inquiry(reply.outcome, f"The client gave no full answer: {reply.trouble}. {_FROM_THE_FILES}"), answers
    return Inquiry("answered", " ".join([f"The client was asked in {start}{_gist(answers)}.", *unmarked])), answers


def _gist(answers: Answers) -> str:
    sets = [
        f"{'loads' if loads else 'does not load'} {each.layout.name} ({each.layout.scope} scope)"
        for each, loads in answers.items()
    ]
    return f", and it {' and '.join(sets)}" if sets else ""


def _without_roll_call(installation: Installation) -> str:
    until = "the next deploy" if installation.is_deployed else "its repository has had `hookbook upgrade`"
    return f"The client cannot be asked about {installation.layout.name} in {installation.place} until {until}."


def _answers(marks: dict[Installation, str], reply: asking.Reply) -> Answers:
    owners = Counter(marks.values())
    answers = {}
    for installation, mark in marks.items():
        if mark not in reply.marks and reply.outcome == "answered":
            answers[installation] = False
        elif mark in reply.marks and owners[mark] == 1:  # A mark that two share may come from either.
            answers[installation] = True
    return answers


def _side_effects(sets: list[DeployedSet], sources: list[HookSource]) -> Iterator[str]:
    """What else would run. A deployed hook of the type `context` only informs the model, so it may."""
    harmless = {
        (each.installation.plugin_root, registration.key)
        for each in sets
        for hook in each.headers.values()
        if hook.type == "context" and not hook.untestable
        for registration in each.installation.registrations_of(hook.filename, hook)
    }
    for source in sources:
        yield from (f"{code} in {source.place}" for code in source.other_code)
        for each in filter(runs_at_startup, source.registrations):
            if not mark_of(each.handler) and (source.root, each.key) not in harmless:
                yield f"a hook on {each.event} in {source.place}"


@traces(spec="030", story="US-006", reqs=["REQ-030-168"])
def unexplained(installations: list[Installation], start: Path) -> Iterator[Problem]:
    """The client does not load these, and the files show no reason. It may know one itself."""
    invalid = asking.invalid_settings(start) if installations else []
    for each in installations:
        file = each.plugin.decided_in.path if each.plugin else each.layout.settings
        cause = f"The client does not load {each.layout.name} from {each.place}"
        if found := [line for line in invalid if line.startswith(str(file))]:
            yield Problem(f"{cause}. It finds invalid settings: {'; '.join(found)}.", MEND_THE_FILE)
        else:
            fix = "Run `claude --init-only --debug-file FILE` here and read FILE. Your organisation may forbid hooks."
            yield Problem(f"{cause}, and neither the settings files nor `claude doctor` show why.", fix)
