"""hooks/policy.toml: reading it into the hooks, and compiling policy.json."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.conditions import read_globs
from hookbook.catalog.deciders import deciders_entry
from hookbook.catalog.examples import read_expectations
from hookbook.catalog.files import read_text
from hookbook.catalog.hook_changes import changed_hook, named_hooks, read_override
from hookbook.catalog.hook_checks import duplicates
from hookbook.catalog.launcher import may_be_launched, phrases
from hookbook.catalog.library_format import FIRST_FORMAT, POLICY_FORMAT, is_current, refuse_keys, too_old
from hookbook.catalog.model import (
    LIBRARY,
    POLICY_PATH,
    Catalog,
    Expectation,
    Finding,
    Hook,
    Location,
    ProjectOverride,
    Rule,
)
from hookbook.catalog.other_clients import translates, watched_tools
from hookbook.catalog.policy_globs import path_problem
from hookbook.catalog.presets import Presets, read_presets, rules_still_on
from hookbook.catalog.scene_keys import read_fixtures
from hookbook.catalog.tables import Table, parse_toml
from hookbook.catalog.team_hook import TEAM_HOOK, team_hook
from hookbook.catalog.team_rules import AUTHORIZER, compile_rule, has_conditions, is_compilable, read_team_rule

_NEW_KEYS = ("override", "secrets")  # which the first release's hooklib does not know
_STRAY_NAME = re.compile(r"polic(y|ies)(\.to?ml)*(\.txt)?", re.IGNORECASE)
_POLICY_TABLE = re.compile(rb"^\W*\[(\[rule\]|\[expect\]|\[override\]|hook\.)", re.MULTILINE)


class Policy(Struct, frozen=True):
    hooks: dict[str, Hook]  # with the team's changes
    rules: tuple[Rule, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    logs: bool = False
    overrides: tuple[ProjectOverride, ...] = ()
    secrets: tuple[str, ...] = ()
    presets: dict[str, tuple[str, ...]] = {}  # as in the catalog


@traces(spec="010", story="US-001", reqs=["REQ-010-011"])
def read_policy(root: Path, hooks: dict[str, Hook], findings: list[Finding]) -> Policy:
    findings.extend(_stray_policies(root))
    text = read_text(root, POLICY_PATH, findings) if (root / POLICY_PATH).exists() else None
    if text is None or (policy := parse_toml(text, POLICY_PATH, findings)) is None:
        return Policy(hooks)
    values = policy.read(schema.POLICY)
    if values["log"] and not (root / LIBRARY / "runtime/log.py").is_file():
        policy.report(f"{LIBRARY} keeps no log; run `hookbook upgrade` to get one that does", "log")
    presets = read_presets(root, policy, values["presets"], hooks)
    hooks = _with_changes(policy, presets)
    fixtures = read_fixtures(policy, [trigger for hook in hooks.values() if hook.deployable for trigger in hook.on])
    authorizer, rule_tables = hooks.get(AUTHORIZER), list(policy.listed("rule"))
    rules = [rule for table in rule_tables if (rule := read_team_rule(table, authorizer, fixtures)).id]
    rules += rules_still_on(policy, presets)
    switched_off = [rule for rule in presets.rules if rule not in rules]
    header_rules = {rule.id: rule for rule in (authorizer.rules if authorizer else ())}
    findings.extend(duplicates([*header_rules.values(), *rules]))
    hooks = _with_team_hook(policy, hooks, [rule for rule in rules if rule.hook == TEAM_HOOK])
    if not is_current(root):
        _refuse_what_is_new(policy, rule_tables, rules)
    return Policy(
        hooks,
        tuple(rules),
        tuple(read_expectations(policy, hooks.values(), fixtures)),
        values["log"],
        tuple(read_override(table, hooks, rules) for table in policy.listed("override")),
        read_globs(policy, "secrets", values["secrets"], path_problem),
        {name: tuple(rule.id for rule in switched_off if rule.preset == name) for name in values["presets"]},
    )


def _with_changes(policy: Table, presets: Presets) -> dict[str, Hook]:
    """The generated hook is changed later, since its rules depend on what becomes of the authorizer."""
    hooks = presets.hooks
    tables = ((name, table) for name, table in policy.named("hook") if name != TEAM_HOOK or name in hooks)
    return hooks | {hook.name: changed_hook(table, hook, presets.rules) for table, hook in named_hooks(tables, hooks)}


def _with_team_hook(policy: Table, hooks: dict[str, Hook], rules: list[Rule]) -> dict[str, Hook]:
    if TEAM_HOOK in hooks:
        message = f"this rule needs the name `{TEAM_HOOK}` for a generated hook; rename {hooks[TEAM_HOOK].path}"
        policy.findings.extend(Finding(rule.location, message) for rule in rules)
        return hooks
    table = policy.child("hook").child(TEAM_HOOK)
    if not rules and table.values:
        table.report(f"no team rule needs the hook `{TEAM_HOOK}`, so there is none; remove this")
    return hooks | {TEAM_HOOK: changed_hook(table, team_hook(rules))} if rules else hooks


def _refuse_what_is_new(policy: Table, rule_tables: list[Table], rules: list[Rule]) -> None:
    refuse_keys(policy, _NEW_KEYS)
    for table in rule_tables:
        refuse_keys(table, schema.CONDITIONS)
    message = too_old(f"a team rule in a set without {AUTHORIZER}")
    plain = (rule for rule in rules if not has_conditions(rule))
    policy.findings.extend(Finding(rule.location, message) for rule in plain if rule.hook == TEAM_HOOK)


def _stray_policies(root: Path) -> Iterator[Finding]:
    policy = root / POLICY_PATH
    for file in sorted([*root.glob("[Pp]olic*"), *policy.parent.glob("[Pp]olic*")]):
        is_stray = _STRAY_NAME.fullmatch(file.name) and not (policy.exists() and file.samefile(policy))
        if is_stray and file.is_file() and _POLICY_TABLE.search(file.read_bytes()):
            location = Location(file.relative_to(root).as_posix(), 1)
            yield Finding(location, f"this policy is not read; move what it holds to {POLICY_PATH}")


@traces(spec="010", story="US-001", reqs=["REQ-010-018"])
def compile_policy(catalog: Catalog) -> str:
    """The text of policy.json, which spares a hook from parsing TOML at each call."""
    if catalog.deployed_policy:
        return catalog.deployed_policy
    hooks: dict[str, dict[str, Any]] = {
        hook.name: {
            "events": list(dict.fromkeys(trigger.event for trigger in hook.on)),
            "defaults": {setting.name: setting.default for setting in hook.settings},
            "settings": {s.name: s.team_value for s in hook.settings if s.team_value is not None},
            "verdicts": {rule.id: rule.team_verdict for rule in hook.rules if rule.team_verdict},
            "trial": hook.status == "trial",
            "trial_rules": [rule.id for rule in hook.rules if rule.trial],
            "on_failure": "block" if hook.fails_closed else "pass",
            **({"off": True} if hook.status == "off" else {}),
            **({"locked": True} if hook.locked else {}),
            **({"watches": watched_tools(hook)} if translates(catalog) else {}),
            **_pausable_rules(catalog, hook),
            **({"phrases": phrases(hook)} if may_be_launched(catalog.root, hook) else {}),
        }
        for hook in catalog.hooks.values()
    }
    rules: dict[str, list[dict[str, Any]]] = {AUTHORIZER: [], TEAM_HOOK: []}
    for rule in filter(is_compilable, catalog.team_rules):
        rules[rule.hook].append(compile_rule(rule))
    if rules[TEAM_HOOK]:
        hooks[TEAM_HOOK]["team_rules"] = rules[TEAM_HOOK]
    overrides = [{"projects": each.projects, "hooks": each.changes} for each in catalog.overrides]
    new = {key: value for key, value in (("overrides", overrides), ("secrets", catalog.secrets)) if value}
    is_new = bool(new) or any(rule.hook == TEAM_HOOK or has_conditions(rule) for rule in catalog.team_rules)
    version = POLICY_FORMAT if is_new else FIRST_FORMAT
    compiled = {"format": version, "name": catalog.name, "hooks": hooks, "rules": rules[AUTHORIZER], **new}
    return json.dumps(compiled | deciders_entry(catalog) | ({"log": True} if catalog.logs else {}), indent=2) + "\n"


def _pausable_rules(catalog: Catalog, hook: Hook) -> dict[str, list[str]]:
    """`pause` takes this list as the promise that the hook obeys it."""
    return {"rules": [rule.id for rule in catalog.rules_of(hook)]} if catalog.has_pauses and hook.obeys_policy else {}
