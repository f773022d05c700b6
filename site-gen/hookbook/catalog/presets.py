"""Presets: pieces of policy in hooks/presets/, which a team takes in by name and may change in part."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.files import read_text
from hookbook.catalog.hook_changes import with_settings
from hookbook.catalog.library_format import is_current, too_old
from hookbook.catalog.model import PRESETS, Hook, Rule
from hookbook.catalog.scene_keys import read_fixtures
from hookbook.catalog.tables import Table, parse_toml
from hookbook.catalog.team_rules import AUTHORIZER, read_team_rule
from hookbook.errors import suggest


class Presets(NamedTuple):
    hooks: dict[str, Hook]  # with the presets' settings
    rules: list[Rule]


def preset_files(root: Path) -> list[str]:
    return sorted(file.relative_to(root).as_posix() for file in (root / PRESETS).glob("*.toml"))


@traces(spec="057", story="US-550", reqs=["REQ-057-550", "REQ-057-551", "REQ-057-552"])
def read_presets(root: Path, policy: Table, names: Sequence[str], hooks: dict[str, Hook]) -> Presets:
    rules: list[Rule] = []
    for preset in _tables(root, policy, names, hooks):
        preset.read(schema.PRESET)
        for name, table in preset.named("hook"):
            table.read(schema.PRESET_HOOK)
            if name in hooks:  # A team may have deleted a shipped hook.
                hooks = hooks | {name: with_settings(table.child("settings"), hooks[name])}
        fixtures = read_fixtures(preset, hooks[AUTHORIZER].on)
        rules += [read_team_rule(table, hooks[AUTHORIZER], fixtures) for table in preset.listed("rule")]
    return Presets(hooks, [rule for rule in rules if rule.id])


def rules_still_on(policy: Table, presets: Presets) -> list[Rule]:
    """The presets' rules, less those that the team has switched off."""
    verdicts = policy.child("hook").child(AUTHORIZER).child("verdicts")
    for rule in presets.rules:
        if verdicts.values.get(rule.id) in ("deny", "ask") and rule.verdict != "allow":
            verdicts.report(f'`{rule.id}` belongs to a preset, so it can only be "off"', rule.id)
    return [rule for rule in presets.rules if rule.id not in verdicts.values]


def _tables(root: Path, policy: Table, names: Sequence[str], hooks: dict[str, Hook]) -> Iterator[Table]:
    paths = {Path(path).stem: path for path in preset_files(root)}
    is_off = policy.child("hook").child(AUTHORIZER).values.get("status") == "off"
    for index, name in enumerate(names):
        if AUTHORIZER not in hooks or not hooks[AUTHORIZER].deployable or is_off:
            policy.report(f"a preset needs the shipped hook {AUTHORIZER} to be active", "presets", index)
        elif not is_current(root):
            policy.report(too_old("a preset"), "presets", index)
        elif name not in paths:
            fix = suggest(name, paths) if paths else "`hookbook upgrade` brings those that hookbook ships"
            policy.report(f"there is no preset `{name}` in {PRESETS}; {fix}", "presets", index)
        elif name not in names[:index]:
            text = read_text(root, paths[name], policy.findings)
            if text is not None and (table := parse_toml(text, paths[name], policy.findings)):
                yield table
