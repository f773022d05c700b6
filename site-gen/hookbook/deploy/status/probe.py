"""Testing that a registered hook is live, by running its exact command on its own examples."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog.load import load_hooks
from hookbook.catalog.model import POLICY_PATH, Config, Example, Hook, Rule
from hookbook.catalog.policy import read_policy
from hookbook.catalog.team_hook import POLICY_COPY, TEAM_HOOK, team_hook
from hookbook.clients.claude_code.hooks_table import Registration
from hookbook.clients.claude_code.matchers import firing
from hookbook.clients.claude_code.settings import Json, table
from hookbook.clients.claude_code.shell_form import without_patches
from hookbook.deploy.status.survey import Installation
from hookbook.evidence.calls import Asked, Played, Probe, as_documented, play
from hookbook.evidence.doubts import doubt_of_reach
from hookbook.evidence.expectations import shows_at_work, unmet_in_scene
from hookbook.files import write_file
from hookbook.staging.interpreters import past_shim
from hookbook.staging.workspace import temporary_folder

Case = tuple[Rule, Example]


class Probed(NamedTuple):
    problem: str = ""  # why the hook is not live
    seen_at_work: bool = False  # it gave an answer that an empty script would not give
    untried: str = ""  # why the examples that would show it at work prove nothing here
    overridden: tuple[tuple[str, str], ...] = ()  # each rule whose example the policy changes, and the new verdict


def deployed_hooks(folder: Path, name: str) -> dict[str, Hook]:
    """The headers in a deployed copy, which may be older than the repository's, or outlive it."""
    with temporary_folder() as root:
        (root / "hooks").symlink_to(folder)
        return load_hooks(root, Config(name)).hooks


@traces(spec="055", story="US-012", reqs=["REQ-055-640"])
def deployed_team_hook(folder: Path, headers: dict[str, Hook], entry: Json) -> Hook | None:
    """The generated hook has no header, so its examples come from the policy. `entry` is its compiled part of that."""
    # A plugin from a marketplace is the repository's whole hooks/.
    source = next(filter(Path.is_file, (folder / POLICY_COPY, folder / Path(POLICY_PATH).name)), None)
    if source is None:
        return None
    with temporary_folder() as root:
        write_file(root / POLICY_PATH, source.read_bytes())
        policy = read_policy(root, {name: hook for name, hook in headers.items() if not hook.is_generated}, [])
    # If the deploy left `bash_authorize` out, its rules now seem to be the generated hook's.
    rules = [rule for rule in policy.rules if rule.hook == TEAM_HOOK and rule.id in entry.get("rules", ())]
    if not rules:
        return None
    hook = replace(policy.hooks[TEAM_HOOK], on=team_hook(rules).on)
    return replace(hook, rules=tuple(rule for rule in rules if not hook.is_on_trial(rule)))  # The others are silent.


@traces(spec="030", story="US-006", reqs=["REQ-030-014", "REQ-030-169", "REQ-030-172"])
@traces(spec="012", story="US-027", reqs=["REQ-012-283"])
def probe(installation: Installation, hook: Hook, policy: Json) -> Probed:
    """Try the hook under the policy that is deployed. `policy` is the hook's entry in it."""
    registrations = installation.registrations_of(hook.filename, hook)
    registered = {(each.event, without_patches(each.matcher), each.condition) for each in registrations}
    missing = (on for on in hook.on if (on.event, without_patches(on.matcher), on.condition) not in registered)
    if lost := next(missing, None):
        trigger = f"{lost.event} {lost.matcher}".strip()
        return Probed(f"its registration for {trigger} was removed, changed or given an `if`")
    if hook.untestable:
        return Probed(untried=f"{hook.untestable}, which only the client can do")
    every = [(rule, example) for rule in hook.rules for example in rule.examples]
    cases = sorted((case for case in every if not case[1].scene.settings), key=lambda case: bool(unreal(*case)))
    cases = [(rule, example) for rule, example in cases if not doubt_of_reach(hook, example.call)]
    trials = [(each, case) for each in registrations for case in _chosen(each, cases, policy)]
    if not trials and any(shows_at_work(*case) for case in cases):
        return Probed("no registration fires on any of its examples")
    overridden = {}
    for registration, (rule, example) in trials:
        played = _play(installation, hook, registrations, registration, example, "deployed")
        answer, problem = played.answer, unmet_in_scene(rule, example, played)
        if problem and answer.verdict != "error":
            # An example describes the defaults. If it holds there, the hook works, and the team chose the difference.
            played = _play(installation, hook, registrations, registration, example.under(), as_documented(rule))
            problem = unmet_in_scene(rule, example, played)
            if not is_silenced(policy) and shows_at_work(rule, example):
                overridden[rule.id] = answer.verdict
        if problem:
            return Probed(f"on its example `{example.label}`, {problem}")
    is_seen = any(shows_at_work(*case) and not unreal(*case) for _, case in trials)
    untried = "" if is_seen else next((unreal(*case) for case in every if shows_at_work(*case)), "")
    return Probed("", is_seen, untried, tuple(overridden.items()))


def is_silenced(policy: Json) -> bool:
    """Whether the hook as a whole decides nothing. Its row says that, so no single rule need be named."""
    return bool(policy.get("trial") or policy.get("off"))


@traces(spec="015", story="US-002", reqs=["REQ-015-217"])
def unreal(rule: Rule, example: Example) -> str:
    """Why passing the example would not show that the deployed hook works on this machine."""
    if example.scene.settings:
        return "its examples need other settings than the deployed ones"
    # In a team rule, a variable is a condition that the team wrote down. In a script it may be the main switch.
    if not rule.is_team_rule and (unset := [name for name in example.scene.env if name not in os.environ]):
        return f"its examples set the variable `{unset[0]}`, which is not set in this shell"
    missing = [stub.name for stub in example.scene.stubs if not shutil.which(stub.name)]
    return f"its examples have a stub for `{missing[0]}`, which is not installed here" if missing else ""


def _play(
    installation: Installation,
    hook: Hook,
    registrations: list[Registration],
    tried: Registration,
    example: Example,
    probe: Probe,
) -> Played:
    """The example's own call goes to the registration that is tried, and its earlier events to all that fire."""

    def commands(call: Mapping[str, Any]) -> Asked:
        started = [tried] if call == example.call else firing(registrations, call)
        return [(hook, as_started(installation, each)) for each in started]

    return play(commands, example, probe, installation.folder)


def as_started(installation: Installation, registration: Registration) -> Registration:
    if "args" not in registration.handler:  # A line for the shell names no file of ours.
        return registration
    program, *arguments = installation.argv(registration)
    return registration.running([past_shim(program), *arguments])


def _chosen(registration: Registration, cases: list[Case], policy: Json) -> list[Case]:
    """One example that shows the hook at work, and one for each rule that the team's changes may reach."""
    fired = [case for case in cases if firing([registration], case[1].call)]
    first_of_rule: dict[str, Case] = {}
    for rule, example in fired:
        if shows_at_work(rule, example):
            first_of_rule.setdefault(rule.id, (rule, example))
    showing = list(first_of_rule.values())
    passing = [case for case in fired if case[1].kind == "passes"][:1]
    if not showing or policy.get("settings"):
        return showing + passing  # A setting can break any rule, and the path on which none applies.
    return [showing[0], *(case for case in showing[1:] if may_be_changed(case[0], policy))]


def may_be_changed(rule: Rule, policy: Json) -> bool:
    return bool(policy.get("settings")) or rule.id in {*table(policy, "verdicts"), *policy.get("trial_rules", ())}
