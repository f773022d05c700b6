"""Reading a `[[rule]]` of the policy, and compiling it for hooklib."""

import shlex
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from hookbook.catalog import schema
from hookbook.catalog.conditions import read_conditions
from hookbook.catalog.examples import read_rule
from hookbook.catalog.hook_checks import check_examples
from hookbook.catalog.model import VERDICT_OF_KIND, Conditions, Example, Hook, Rule
from hookbook.catalog.patterns import pattern_problem
from hookbook.catalog.policy_globs import is_folder, remote_glob
from hookbook.catalog.scene_keys import Fixtures
from hookbook.catalog.tables import Table
from hookbook.catalog.team_hook import TEAM_HOOK, triggers_for
from hookbook.text import visible

AUTHORIZER = "bash_authorize"


def read_team_rule(table: Table, authorizer: Hook | None, fixtures: Fixtures) -> Rule:
    """A rule on shell commands alone goes to the `authorizer` if that is deployed, and any other to the team's hook."""
    values = table.read(schema.POLICY_RULE)
    conditions = read_conditions(table, values)
    if authorizer and authorizer.deployable and set(conditions.tools) <= {"Bash"}:
        hook, on = authorizer.name, authorizer.on
    else:
        hook, on = TEAM_HOOK, triggers_for(conditions.tools, table.location())
    rule = read_rule(table, values, hook, on, fixtures)
    named_first = next((key for key in ("match", "tools", "paths", "hosts") if key in table.values), "id")
    rule = replace(
        rule,
        conditions=conditions,
        implemented_at=(table.location(named_first),),
        message=rule.message or rule.summary,
    )
    _check_patterns(table, rule)
    for kind, verdict in {**VERDICT_OF_KIND, "overapproves": "allow"}.items():
        if rule.verdict and rule.verdict != verdict and rule.examples_of(kind):
            table.report(f"the verdict is {rule.verdict}, so no example can be one of `{kind}`; change either", kind)
    # A call of a tool that the rule does not name is a fair example of what passes.
    without_passes = tuple(example for example in rule.examples if example.kind != "passes")
    table.findings.extend(check_examples(replace(rule, examples=without_passes or rule.examples), on))
    return replace(rule, examples=tuple(_placed(rule)))


def _check_patterns(table: Table, rule: Rule) -> None:
    for key, patterns in (("match", rule.match), ("except", rule.conditions.exceptions)):
        if table.values.get(key) == []:
            table.report(f"`{key}` is empty; fill it in, or remove it", key)
        for index, pattern in enumerate(patterns):
            problems = ((each, _problem(rule, each, key)) for each in rule.conditions.alternatives(pattern))
            if found := next((f"`{visible(each)}` can never match: {why}" for each, why in problems if why), None):
                table.report(found, key, index)
            elif key == "match" and _is_exempt(rule.conditions, pattern):
                table.report(f"`{visible(pattern)}` can never match: `except` exempts all of it", key, index)


def _is_exempt(conditions: Conditions, pattern: str) -> bool:
    """Further words match anyway, so an exception covers each pattern that starts with its words."""
    starts = tuple(f"{each} " for exception in conditions.exceptions for each in conditions.alternatives(exception))
    return bool(starts) and all(f"{each} ".startswith(starts) for each in conditions.alternatives(pattern))


def _problem(rule: Rule, pattern: str, key: str) -> str | None:
    # The `except` of an approval is matched as generously as a denial. That of a denial knows a program by its name.
    verdict = rule.verdict if key == "match" else "deny"
    examples = rule.examples_of(*VERDICT_OF_KIND) if key == "match" else rule.examples
    return pattern_problem(pattern, verdict, [each.text for each in examples], wildcards=rule.conditions.wildcards)


def _placed(rule: Rule) -> Iterator[Example]:
    """An example runs in a temporary folder, which no `projects` can name. So it is taken to run in such a project."""
    at_work = [(each.call, each.scene) for each in rule.examples_of(*VERDICT_OF_KIND)]
    for example in rule.examples:
        shows_elsewhere = example.kind == "passes" and (example.call, example.scene) in at_work
        has_remote = example.scene.git is not None and bool(example.scene.git.remote)
        is_about_remotes = not all(map(is_folder, rule.conditions.projects))
        is_placed = any(map(is_folder, rule.conditions.projects)) and not (has_remote and is_about_remotes)
        yield replace(example, in_rule_s_project=True) if is_placed and not shows_elsewhere else example


def has_conditions(rule: Rule) -> bool:
    """Whether it is more than a `match`, which is all that the first release's hooklib knows."""
    return not rule.match or rule.conditions != Conditions(tools=("Bash",))


def is_compilable(rule: Rule) -> bool:
    """A rule that is reported for its `match` would otherwise become one that covers every command."""
    return bool(rule.conditions.tools) and not any(_problem(rule, pattern, "match") for pattern in rule.patterns)


def compile_rule(rule: Rule) -> dict[str, Any]:
    conditions = rule.conditions

    def patterns(key: str, texts: tuple[str, ...]) -> list[list[str]]:
        spelt_out = (each for pattern in texts for each in conditions.alternatives(pattern))
        return [shlex.split(pattern) for pattern in spelt_out if not _problem(rule, pattern, key)]

    optional = {
        "tools": conditions.tools if rule.hook == TEAM_HOOK else (),
        "except": patterns("except", conditions.exceptions),
        "wildcards": conditions.wildcards,
        "paths": conditions.paths,
        "hosts": conditions.hosts,
        "env": conditions.env,
        "branches": conditions.branches,
        "projects": [each for each in conditions.projects if is_folder(each)],
        "remotes": [remote_glob(each) for each in conditions.projects if not is_folder(each)],
    }
    return {
        "id": rule.id,
        "match": patterns("match", rule.match),
        "verdict": rule.verdict,
        "message": rule.message,
        "trial": rule.trial,
        **{key: value for key, value in optional.items() if value},
        **{key: value for key in ("options", "operands") if (value := getattr(conditions, key)) is not None},
    }
