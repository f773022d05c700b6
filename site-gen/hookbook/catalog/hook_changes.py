"""The policy's changes to a hook: everywhere, in `[hook.NAME]`, and in some projects, in `[[override]]`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.conditions import read_globs
from hookbook.catalog.hook_checks import NEEDS_HOOKLIB
from hookbook.catalog.model import PAUSE_GUARD, Hook, ProjectOverride, Rule, Setting
from hookbook.catalog.policy_globs import project_problem
from hookbook.catalog.settings import setting_problem
from hookbook.catalog.tables import Table
from hookbook.clients.claude_code.events import ASK_A_MODEL, FAILS_OPEN
from hookbook.errors import suggest

_VERDICTS = {"deny": "deny", "ask": "ask", "passthrough": "passthrough", "off": "passthrough"}


def named_hooks(tables: Iterable[tuple[str, Table]], hooks: Mapping[str, Hook]) -> Iterator[tuple[Table, Hook]]:
    """A hook whose header cannot be read has its own finding, and is not called missing too."""
    for name, changes in tables:
        if name in hooks:
            yield changes, hooks[name]
        elif not any(each.is_fatal and each.location.path.startswith(f"hooks/{name}.") for each in changes.findings):
            changes.report(f"there is no hook `{name}`; {suggest(name, hooks)}")


@traces(spec="055", story="US-012", reqs=["REQ-055-310"])
def changed_hook(table: Table, hook: Hook, preset_rules: Sequence[Rule] = ()) -> Hook:
    """`verdicts` may name the `preset_rules` too."""
    values = table.read(schema.POLICY_HOOK)
    if values["status"] and not hook.deployable:
        table.report(f"{hook.name} is {hook.status}; change `status` in its header instead", "status")
    if values["status"] == "trial" and not hook.obeys_policy:
        table.report(f"cannot be on trial: {NEEDS_HOOKLIB}", "status")
    if values["locked"] and (values["status"] == "off" or not hook.deployable):
        table.report(f"{hook.name} is not deployed, so it cannot be locked; remove either", "locked")
    if values["on_failure"] == "block" and hook.handler.get("type") in ASK_A_MODEL:
        table.report(FAILS_OPEN, "on_failure")
    if values["verdicts"] and not hook.obeys_policy:
        table.report(f"cannot change a verdict: {NEEDS_HOOKLIB}", "verdicts")
    known = [*hook.rules, *(rule for rule in preset_rules if rule.hook == hook.name)]
    verdicts = dict(_read_verdicts(table.child("verdicts"), hook, known))
    return replace(
        with_settings(table.child("settings"), hook),
        status=(hook.deployable and values["status"]) or hook.status,
        owners=values["owners"] if "owners" in table.values else hook.owners,
        fails_closed=values["on_failure"] == "block",
        locked=values["locked"],
        rules=tuple(replace(rule, team_verdict=verdicts.get(rule.id, "")) for rule in hook.rules),
    )


def with_settings(table: Table, hook: Hook) -> Hook:
    values = _read_settings(table, hook)
    changed = (replace(each, team_value=_team_value(each, values.get(each.name))) for each in hook.settings)
    return replace(hook, settings=tuple(changed))


@traces(spec="055", story="US-012", reqs=["REQ-055-346"])
def read_override(table: Table, hooks: Mapping[str, Hook], team_rules: Sequence[Rule]) -> ProjectOverride:
    """`hooks` already have the changes that hold everywhere."""
    values = table.read(schema.OVERRIDE)
    projects = read_globs(table, "projects", values["projects"], partial(project_problem, loosens=True))
    changes = {}
    for inner, hook in named_hooks(table.named("hook"), hooks):
        if problem := _why_not_overridden(hook):
            inner.report(f"{hook.name} cannot be overridden: {problem}")
        rules = [*hook.rules, *(rule for rule in team_rules if rule.hook == hook.name)]
        changed = {
            "status": inner.read(schema.OVERRIDE_HOOK)["status"],
            "verdicts": dict(_read_verdicts(inner.child("verdicts"), hook, rules)),
            "settings": _read_settings(inner.child("settings"), hook),
        }
        if changed["settings"] and hook.launcher:
            inner.report("only a hook that is built on hooklib reads settings", "settings")
        if not inner.values:
            inner.report("this changes nothing; give `status`, `verdicts` or `settings`")
        changes[hook.name] = {key: value for key, value in changed.items() if value}
    return ProjectOverride(projects, changes, table.location())


def _why_not_overridden(hook: Hook) -> str:
    if hook.locked:
        return "it is locked"
    if hook.status == "off":
        return "it is off, and so is not deployed; leave it on, and switch it off in the other projects"
    if not hook.deployable:
        return f"it is {hook.status}"
    return "" if hook.obeys_policy else NEEDS_HOOKLIB


def _read_settings(table: Table, hook: Hook) -> dict[str, Any]:
    """Each setting's new value or, for a list, a table of what to `add` and to `remove`."""
    known, settings = {setting.name: setting for setting in hook.settings}, {}
    for name, value in table.values.items():
        if name not in known:
            table.report(f"{hook.name} has no setting `{name}`; {suggest(name, known)}", name)
        elif not table.require_json(name):
            continue
        elif isinstance(value, dict) and isinstance(known[name].default, list):
            settings[name] = _read_list_change(table.child(name), known[name])
        elif problem := setting_problem(known[name], value):
            table.report(problem, name)
        else:
            settings[name] = value
    return settings


def _read_list_change(table: Table, setting: Setting) -> dict[str, list[Any]]:
    change = {key: list(entries) for key, entries in table.read(schema.LIST_CHANGE).items()}
    before = _value_so_far(setting)
    if problem := setting_problem(setting, change["add"]):
        table.report(problem, "add")
    for index, entry in enumerate(change["remove"]):
        if entry not in before:
            fix = suggest(str(entry), [*map(str, before)])
            table.report(f"`{setting.name}` does not hold `{entry}`; {fix}", "remove", index)
    return change


def _value_so_far(setting: Setting) -> Any:
    return setting.default if setting.team_value is None else setting.team_value


@traces(spec="055", story="US-012", reqs=["REQ-055-312"])
def _team_value(setting: Setting, value: Any) -> Any:
    if not (isinstance(value, dict) and isinstance(setting.default, list)):
        return setting.team_value if value is None else value
    kept = [entry for entry in _value_so_far(setting) if entry not in value["remove"]]
    return kept + [entry for entry in value["add"] if entry not in kept]


def _read_verdicts(table: Table, hook: Hook, rules: Sequence[Rule]) -> Iterator[tuple[str, str]]:
    known = {rule.id: rule for rule in rules}
    for rule, verdict in table.values.items():
        if rule not in known:
            table.report(f"{hook.name} has no rule `{rule}`; {suggest(rule, known)}", rule)
        elif rule == PAUSE_GUARD:
            table.report(f"`{rule}` keeps the agent from pausing the guards, so it cannot be changed", rule)
        elif verdict == "allow":
            table.report('a rule cannot be turned into an approval; add a [[rule]] with verdict = "allow"', rule)
        elif str(verdict) not in _VERDICTS:
            table.report(f"unknown verdict `{verdict}`; {suggest(str(verdict), _VERDICTS)}", rule)
        elif _VERDICTS[verdict] != "passthrough" and not hook.can_decide:
            table.report(f'the type of {hook.name} is {hook.type}, so its rules can only be "off"', rule)
        elif _VERDICTS[verdict] != "passthrough" and known[rule].verdict == "allow":
            table.report(f'`{rule}` approves, so it can only be "off"; add a [[rule]] with `projects` instead', rule)
        else:
            yield rule, _VERDICTS[verdict]
