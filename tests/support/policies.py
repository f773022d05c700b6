"""The shipped hooks under a policy that is given as TOML, compiled by the tool and asked in this process."""

import functools
import json
import os
import runpy
from textwrap import dedent
from unittest import mock

from msgspec.structs import replace

from hookbook.catalog.load import load_hooks
from hookbook.catalog.policy import compile_policy, read_policy
from hookbook.clients.claude_code.matchers import fires
from hooklib import Event
from hooklib.model.decision import STRICTEST_FIRST
from hooklib.model.settings import team_secrets
from hooklib.runtime import team_hook
from hooklib.runtime.policy import HookPolicy
from support.repos import PROJECT_ROOT
from support.shell import HOOKS

_shipped = functools.cache(lambda: load_hooks(PROJECT_ROOT))


@functools.cache
def _decide(hook):
    return team_hook.decide if hook == "team_rules" else runpy.run_path(str(HOOKS / f"{hook}.py"))["decide"]


def rule(verdict, keys, id="ours"):
    return f'[[rule]]\nid = "{id}"\nsummary = "Ours."\nverdict = "{verdict}"\n{dedent(keys)}\n'


class Team:
    """With `empty`, the set has no shipped hook. A rule needs no example here."""

    def __init__(self, home, policy, *, empty=False):
        self.home, self.project, root = home, home / "project", home / "team"
        self.project.mkdir(exist_ok=True)
        if not root.exists():
            (root / "hooks").mkdir(parents=True)
            (root / "hooks/hooklib").symlink_to(HOOKS / "hooklib")
        (root / "hooks/policy.toml").write_text(dedent(policy), "utf-8")
        findings = []
        read = read_policy(root, {} if empty else _shipped().hooks, findings)
        self.findings = [str(each) for each in findings if "has no example" not in each.message]
        changed = {"hooks": read.hooks, "team_rules": read.rules, "overrides": read.overrides, "secrets": read.secrets}
        self.catalog = replace(_shipped(), **changed)
        self.compiled = json.loads(compile_policy(self.catalog))

    def decision(self, call, *, project=None, cwd=None, **variables):
        """The strictest answer to a command, or to a pair of a tool and its input. None if no hook decides."""
        assert self.findings == []
        tool, tool_input = ("Bash", {"command": call}) if isinstance(call, str) else call
        project = project or self.project
        payload = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": tool_input}
        payload["cwd"] = str(cwd or project)
        decisions = []
        with mock.patch.dict(os.environ, {"HOME": str(self.home), "CLAUDE_PROJECT_DIR": str(project), **variables}):
            for hook in self.catalog.deployable_hooks:
                if hook.can_decide and any(fires(on.event, on.matcher, payload) for on in hook.on):
                    answer = HookPolicy(self.compiled, hook.name).settle(_decide(hook.name), Event(payload))
                    assert answer.error is None
                    decisions += [answer.decision] if answer.decision and answer.decision.rule else []
        team_secrets.clear()
        return min(decisions, key=lambda each: STRICTEST_FIRST.index(each.verdict), default=None)

    def verdict(self, call, **where):
        decision = self.decision(call, **where)
        return decision.verdict if decision else "passthrough"

    def applies(self, call, **where):
        """Whether the rule `ours` gives the answer."""
        decision = self.decision(call, **where)
        return decision is not None and decision.rule == "ours"


def checkout(folder, branch="main", remote=""):
    """The files of a repository that hooklib reads."""
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    (folder / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
    origin = f'[remote "origin"]\n\turl = {remote}\n' if remote else ""
    (folder / ".git/config").write_text(f'[remote "fork"]\n\turl = git@github.com:acme/fork\n{origin}')
    return folder
