"""hooks/policy.toml: reading it into the hooks, and compiling policy.json."""

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.deciders import deciders_entry
from hookbook.catalog.examples import read_expectations, read_rule
from hookbook.catalog.files import read_text
from hookbook.catalog.hook_checks import NEEDS_HOOKLIB, check_examples, duplicates
from hookbook.catalog.launcher import phrases
from hookbook.catalog.model import (
    LIBRARY,
    PAUSE_GUARD,
    POLICY_PATH,
    VERDICT_OF_KIND,
    Catalog,
    Expectation,
    Finding,
    Hook,
    Location,
    Rule,
    Setting,
)
from hookbook.catalog.other_clients import translates, watched_tools
from hookbook.catalog.patterns import pattern_problem
from hookbook.catalog.scene_keys import Fixtures, read_fixtures
from hookbook.catalog.tables import Table, parse_toml
from hookbook.clients.claude_code.events import ASK_A_MODEL, FAILS_OPEN
from hookbook.errors import suggest
from hookbook.text import visible

POLICY_FORMAT = 1
TEAM_RULES_HOOK = "bash_authorize"  # evaluates the team's command rules
_VERDICTS = {"deny": "deny", "ask": "ask", "passthrough": "passthrough", "off": "passthrough"}
_STRAY_NAME = re.compile(r"polic(y|ies)(\.to?ml)*(\.txt)?", re.IGNORECASE)
_POLICY_TABLE = re.compile(rb"^\W*\[(\[rule\]|\[expect\]|hook\.)", re.MULTILINE)
_TYPE_NAMES = {bool: "true or false", int: "a number", float: "a number", str: "a string", list: "a list"}


class Policy(NamedTuple):
    hooks: dict[str, Hook]  # with the team's changes
    rules: tuple[Rule, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    logs: bool = False


@traces(spec="010", story="US-001", reqs=["REQ-010-011"])
@traces(spec="055", story="US-012", reqs=["REQ-055-310"])
def read_policy(root: Path, hooks: dict[str, Hook], findings: list[Finding]) -> Policy:
    findings.extend(_stray_policies(root))
    text = read_text(root, POLICY_PATH, findings) if (root / POLICY_PATH).exists() else None
    if text is None or (policy := parse_toml(text, POLICY_PATH, findings)) is None:
        return Policy(hooks)
    logs = policy.read(schema.POLICY)["log"]
    if logs and not (root / LIBRARY / "runtime/log.py").is_file():
        policy.report(f"{LIBRARY} keeps no log; run `hookbook upgrade` to get one that does", "log")
    changed = dict(hooks)
    for name, table in policy.named("hook"):
        if name in hooks:
            changed[name] = _apply(table, hooks[name])
        else:
            table.report(f"there is no hook `{name}`; {suggest(name, hooks)}")
    host = hooks.get(TEAM_RULES_HOOK)
    fixtures = read_fixtures(policy, [trigger for hook in changed.values() if hook.deployable for trigger in hook.on])
    rules = [rule for table in policy.listed("rule") if (rule := _read_team_rule(table, host, fixtures)).id]
    header_rules = {rule.id: rule for rule in (host.rules if host else ())}
    findings.extend(duplicates([*header_rules.values(), *rules]))
    return Policy(changed, tuple(rules), tuple(read_expectations(policy, changed.values(), fixtures)), logs)


def _stray_policies(root: Path) -> Iterator[Finding]:
    policy = root / POLICY_PATH
    for file in sorted([*root.glob("[Pp]olic*"), *policy.parent.glob("[Pp]olic*")]):
        is_stray = _STRAY_NAME.fullmatch(file.name) and not (policy.exists() and file.samefile(policy))
        if is_stray and file.is_file() and _POLICY_TABLE.search(file.read_bytes()):
            location = Location(file.relative_to(root).as_posix(), 1)
            yield Finding(location, f"this policy is not read; move what it holds to {POLICY_PATH}")


def _apply(table: Table, hook: Hook) -> Hook:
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
    settings = dict(_read_settings(table.child("settings"), hook))
    verdicts = dict(_read_verdicts(table.child("verdicts"), hook))
    return replace(
        hook,
        status=(hook.deployable and values["status"]) or hook.status,
        owners=values["owners"] if "owners" in table.values else hook.owners,
        fails_closed=values["on_failure"] == "block",
        locked=values["locked"],
        settings=tuple(replace(setting, team_value=settings.get(setting.name)) for setting in hook.settings),
        rules=tuple(replace(rule, team_verdict=verdicts.get(rule.id, "")) for rule in hook.rules),
    )


def _read_settings(table: Table, hook: Hook) -> Iterator[tuple[str, Any]]:
    known = {setting.name: setting for setting in hook.settings}
    for name, value in table.values.items():
        if name not in known:
            table.report(f"{hook.name} has no setting `{name}`; {suggest(name, known)}", name)
        elif not table.require_json(name):
            continue
        elif isinstance(value, dict) and isinstance(known[name].default, list):
            yield name, _changed_list(table.child(name), known[name])
        elif problem := setting_problem(known[name], value):
            table.report(problem, name)
        else:
            yield name, value


@traces(spec="055", story="US-012", reqs=["REQ-055-312"])
def _changed_list(table: Table, setting: Setting) -> list[Any]:
    values, before = table.read(schema.LIST_CHANGE), setting.default
    if problem := setting_problem(setting, list(values["add"])):
        table.report(problem, "add")
    for index, entry in enumerate(values["remove"]):
        if entry not in before:
            fix = suggest(str(entry), [*map(str, before)])
            table.report(f"`{setting.name}` does not hold `{entry}`; {fix}", "remove", index)
    kept = [entry for entry in before if entry not in values["remove"]]
    return kept + [entry for entry in values["add"] if entry not in kept]


def setting_problem(setting: Setting, value: Any) -> str | None:
    """Why a setting cannot take this value: it must be typed like the default, and be among the choices."""
    if _type_name(value) != _type_name(setting.default):
        return f"`{setting.name}` must be {_type_name(setting.default)}, like its default"
    # Where the default shows no entry, a list holds strings, and a table strings or lists.
    unshown = {"a string", "a list"} if isinstance(value, dict) else {"a string"}
    expected = {_type_name(entry) for entry in _entries(setting.default)} or unshown
    for entry in _entries(value):
        if _type_name(entry) not in expected:
            return f"each entry of `{setting.name}` must be {' or '.join(sorted(expected))}"
        if setting.choices and entry not in setting.choices:
            return f"`{setting.name}` cannot hold `{entry}`; {suggest(str(entry), setting.choices)}"
    return None


def _type_name(value: Any) -> str:
    return "a table" if isinstance(value, dict) else _TYPE_NAMES.get(type(value), "a date")


def _entries(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else [value]


def _read_verdicts(table: Table, hook: Hook) -> Iterator[tuple[str, str]]:
    known = [rule.id for rule in hook.rules]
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
        else:
            yield rule, _VERDICTS[verdict]


def _read_team_rule(table: Table, host: Hook | None, fixtures: Fixtures) -> Rule:
    on = host.on if host else ()
    rule = read_rule(table, table.read(schema.POLICY_RULE), TEAM_RULES_HOOK, on, fixtures)
    rule = replace(rule, implemented_at=(table.location("match"),), message=rule.message or rule.summary)
    if host is None or not host.deployable:
        table.report(f"this rule would do nothing: command rules need the hook {TEAM_RULES_HOOK} to be active", "id")
    for index, pattern in enumerate(rule.match):
        if problem := _match_problem(rule, pattern):
            table.report(f"`{visible(pattern)}` can never match: {problem}", "match", index)
    for kind, verdict in {**VERDICT_OF_KIND, "overapproves": "allow"}.items():
        if rule.verdict and rule.verdict != verdict and rule.examples_of(kind):
            table.report(f"the verdict is {rule.verdict}, so no example can be one of `{kind}`; change either", kind)
    table.findings.extend(check_examples(rule, on))
    return rule


def _match_problem(rule: Rule, pattern: str) -> str | None:
    return pattern_problem(pattern, rule.verdict, [example.text for example in rule.examples_of(*VERDICT_OF_KIND)])


@traces(spec="010", story="US-001", reqs=["REQ-010-018"])
def compile_policy(catalog: Catalog) -> str:
    """The text of policy.json, which spares a hook from parsing TOML at each call."""
    hooks = {
        hook.name: {
            "events": list(dict.fromkeys(trigger.event for trigger in hook.on)),
            "defaults": {setting.name: setting.default for setting in hook.settings},
            "settings": {s.name: s.team_value for s in hook.settings if s.team_value is not None},
            "verdicts": {rule.id: rule.team_verdict for rule in hook.rules if rule.team_verdict},
            "trial": hook.status == "trial",
            "trial_rules": [rule.id for rule in hook.rules if rule.trial],
            "on_failure": "block" if hook.fails_closed else "pass",
            **({"locked": True} if hook.locked else {}),
            **({"watches": watched_tools(hook)} if translates(catalog) else {}),
            **_pausable_rules(catalog, hook),
            **({"phrases": phrases(hook)} if hook.launcher else {}),
        }
        for hook in catalog.hooks.values()
    }
    rules = [
        {
            "id": rule.id,
            "match": [shlex.split(pattern) for pattern in rule.match if not _match_problem(rule, pattern)],
            "verdict": rule.verdict,
            "message": rule.message,
            "trial": rule.trial,
        }
        for rule in catalog.team_rules
    ]
    compiled = {"format": POLICY_FORMAT, "name": catalog.name, "hooks": hooks, "rules": rules}
    return json.dumps(compiled | deciders_entry(catalog) | ({"log": True} if catalog.logs else {}), indent=2) + "\n"


def _pausable_rules(catalog: Catalog, hook: Hook) -> dict[str, list[str]]:
    """`pause` takes this list as the promise that the hook obeys it."""
    return {"rules": [rule.id for rule in catalog.rules_of(hook)]} if catalog.has_pauses and hook.obeys_policy else {}
