"""The `bash-authorize` program: the shipped authorizer on its own.

The client starts it for every command, so each path imports only what it needs.
"""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from hookbook import HookbookError, traces
from hookbook.shipped import installed_version, shipped_root

if TYPE_CHECKING:
    from argparse import ArgumentParser

_JUDGE = """\
import json, sys
sys.path.insert(0, sys.argv[1].rpartition("/")[0])
from hooklib.runtime.introspect import judge
print(json.dumps(judge(sys.argv[1:], json.load(sys.stdin))[0]))
"""

_DESCRIPTION = """\
Approves shell commands that only read, asks about dangerous ones and denies catastrophic ones.
With no option it is a Claude Code hook, and reads one event on stdin.
It guards against mistakes; it is not a sandbox."""

_EPILOG = """\
verdicts (a command line gets that of its strictest part):
  deny         catastrophic: the command is refused
  ask          dangerous but legitimate: the user is asked
  passthrough  no opinion: the client's own permission rules decide
  allow        every part only reads: it runs without a prompt

scopes:
  user         all your projects (~/.claude/settings.json, or under CLAUDE_CONFIG_DIR)
  project      this project, for everyone (.claude/settings.json)
  local        this project, only you (.claude/settings.local.json)

To register it by hand instead, put this in a settings file, with the program's full path:
  {"hooks": {
    "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "bash-authorize"}]}],
    "PreSkillShellCommand": [{"hooks": [{"type": "command", "command": "bash-authorize"}]}]
  }}

Example: bash-authorize -c 'git push'"""


@traces(spec="030", story="US-006", reqs=["REQ-030-016", "REQ-030-028"])
def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments and sys.stdin and not sys.stdin.isatty():
        os.execv(sys.executable, [sys.executable, "-I", "-S", _script()])
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.scope and not (options.install or options.uninstall):
        parser.error("--scope goes with --install or --uninstall")
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
    try:
        if options.command is not None:
            print("Verdict: {}\nReason: {}".format(*_judge(options.command)))
        elif options.install or options.uninstall:
            _manage_plugin(options.scope or "user", install=options.install)
        elif options.version:
            print(f"bash-authorize {installed_version()}")
        else:
            parser.print_help()
    except (HookbookError, OSError) as error:
        print(f"bash-authorize: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_status", 1))
    sys.exit(0)


def _script() -> str:
    return str(shipped_root() / "hooks/bash_authorize.py")


def _parser() -> "ArgumentParser":
    import argparse

    parser = argparse.ArgumentParser(
        "bash-authorize", description=_DESCRIPTION, epilog=_EPILOG, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    job = parser.add_mutually_exclusive_group()
    job.add_argument("-c", "--command", metavar="CMD", help="print the verdict on CMD, which is not run")
    job.add_argument("-i", "--install", action="store_true", help="install it as a Claude Code plugin")
    job.add_argument("-u", "--uninstall", action="store_true", help="remove that plugin")
    job.add_argument("-V", "--version", action="store_true", help="show the version and exit")
    parser.add_argument("-s", "--scope", choices=("user", "project", "local"), help="where to install (default: user)")
    return parser


def _judge(command: str) -> tuple[str, str]:
    import json
    import subprocess

    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}}
    argv = [sys.executable, "-I", "-S", "-c", _JUDGE, _script()]
    child = subprocess.run(argv, input=json.dumps(event), capture_output=True, encoding="utf-8", errors="replace")
    if child.returncode:
        raise HookbookError(f"the shipped hook does not start; reinstall hookbook\n{child.stderr.strip()}")
    answer = json.loads(child.stdout)
    if answer["verdict"] == "error":
        return "passthrough", f"the hook failed, and so approves nothing ({answer['reason']})"
    return answer["verdict"], answer["reason"] or "No rule applies, so the client's own permission rules decide."


@traces(spec="030", story="US-006", reqs=["REQ-030-011", "REQ-030-025"])
def _manage_plugin(scope: str, *, install: bool) -> None:
    from hookbook.catalog.load import Source
    from hookbook.deploy.install import Options, deploy
    from hookbook.deploy.layout import AUTHORIZER, AUTHORIZER_HOOK, Route, locate
    from hookbook.deploy.removal import undeploy
    from hookbook.deploy.routes.plugin_route import require_claude
    from hookbook.deploy.store.record import Choice

    layout = locate(AUTHORIZER, scope)
    require_claude(layout)
    if not install:
        print(*undeploy(layout), sep="\n")
        return
    # This program has no --force, and what was edited by hand is kept.
    options = Options(Route.plugin, Choice(only=(AUTHORIZER_HOOK,)), force=True)
    outcome = deploy(Source.at(None, AUTHORIZER), layout, options)
    print(*outcome.lines, sep="\n")
    for warning in outcome.warnings:
        print(f"warning: {warning}", file=sys.stderr)
