"""The hook `team_rules`, which hookbook generates for the team rules that `bash_authorize` does not apply."""

import re
from collections.abc import Iterable, Sequence

from hookbook import traces
from hookbook.catalog.conditions import covers_shell
from hookbook.catalog.model import Hook, Location, Rule, Trigger

TEAM_HOOK = "team_rules"
TEAM_HOOK_PATH = f"hooks/{TEAM_HOOK}.py"
POLICY_COPY = ".policy.toml"  # in a deployed copy, for the examples of this hook's rules; no hook reads it
_TIMEOUT = 10  # seconds
_MARK = "# Written by `hookbook sync` for the team rules in policy.toml. Do not edit it."
_DOCSTRING = """hookbook generates this hook from the policy, and registers it only for the tools that its rules name.
It applies the rules on tools other than the shell. In a set without `bash_authorize`, it applies all of them.
"""
_SOURCE = f'''\
#!/usr/bin/env python3
{_MARK}
"""{_DOCSTRING}"""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from hooklib import run
from hooklib.runtime.team_hook import decide

if __name__ == "__main__":
    run(decide)
'''


def is_generated(source: str) -> bool:
    return _MARK in source.splitlines()[:3]


def team_hook_files(hooks: Iterable[Hook]) -> dict[str, str]:
    """Its script by the path from hooks/, if it is among the hooks."""
    return {hook.filename: hook.source for hook in hooks if hook.is_generated}


@traces(spec="055", story="US-012", reqs=["REQ-055-343"])
def triggers_for(tools: Sequence[str], location: Location) -> tuple[Trigger, ...]:
    """One registration for all of them, since the client runs identical commands only once."""
    matcher = "|".join(dict.fromkeys(tools))
    if "*" in matcher:
        matcher = f"^(?:{re.sub(r'[*]+', '.*', matcher)})$"
    on = {"PreToolUse": matcher, **({"PreSkillShellCommand": ""} if covers_shell(tuple(tools)) else {})}
    return tuple(Trigger(event, matcher, _TIMEOUT, (), False, location) for event, matcher in on.items())


def team_hook(rules: Sequence[Rule]) -> Hook:
    return Hook(
        name=TEAM_HOOK,
        location=Location(TEAM_HOOK_PATH, 1),
        language="python",
        source=_SOURCE,
        docstring=_DOCSTRING.strip(),
        summary="Applies team rules from the policy.",
        type="approve" if any(rule.verdict == "allow" for rule in rules) else "block",
        status="active",
        owners=(),
        on=triggers_for([tool for rule in rules for tool in rule.conditions.tools], rules[0].location),
        rulings=(),
        related=(),
        runner=(),
        files=(),
        lists_programs=False,
        uses_hooklib=True,
        settings=(),
        rules=(),
        is_generated=True,
    )
