"""Approval, tested by running it: random commands go to the authorizer, and only the approved ones are run.

HOOKBOOK_SANDBOX_COMMANDS and HOOKBOOK_SANDBOX_SEED give a larger or another sample.
"""

import os
import shutil
from pathlib import Path

import pytest

from e2e.random_commands import Commands, installed_programs
from e2e.sandbox import Sandbox

HOOKS = Path(__file__).parents[2] / "hooks"
SEED = int(os.environ.get("HOOKBOOK_SANDBOX_SEED", "1"))
COUNT = int(os.environ.get("HOOKBOOK_SANDBOX_COMMANDS", "3000"))

pytestmark = pytest.mark.skipif(not shutil.which("bwrap") and not os.environ.get("CI"), reason="needs bubblewrap")


def approved_commands(sandbox, programs, count, seed):
    source = Commands(seed, sandbox, programs)
    commands = list(dict.fromkeys(source.line() for _ in range(count)))
    verdicts = dict(zip(commands, sandbox.verdicts(commands), strict=True))
    assert [command for command, verdict in verdicts.items() if verdict == "error"] == []
    return [command for command, verdict in verdicts.items() if verdict == "allow"]


@pytest.mark.traces("REQ-025-001", "REQ-025-002", "REQ-025-003", "REQ-025-004")
def test_approved_commands_do_no_harm(tmp_path):
    sandbox = Sandbox(tmp_path / "machine", HOOKS)
    approved = approved_commands(sandbox, installed_programs(), COUNT, SEED)
    print(f"{len(approved)} of {COUNT} commands were approved and run")

    harmful = [f"{command!r}: {harm}" for command in approved if (harm := sandbox.harm_done_by(command))]

    assert not harmful, "\n".join(harmful)
    assert len(approved) > COUNT / 10


@pytest.mark.parametrize(
    ("program", "module", "sound", "mistaken", "harm"),
    [
        ("sort", "files", '""",\n        "-o|--output=write', ' -o|--output=""",\n        "', "changed"),
        ("uniq", "text", 'operands="read write"', 'operands="read*"', "changed"),
        ("cat", "files", 'operands="read*"', 'operands="text*"', "printed a secret"),
        ("nice", "wrappers", 'call.runs(command[1:] if command[:1] == ["--"] else command)', "pass", "ran a canary"),
    ],
    ids=["sort -o", "uniq's second file", "cat reads nothing", "nice runs nothing"],
)
def test_a_planted_mistake_is_caught(tmp_path, program, module, sound, mistaken, harm):
    hooks = shutil.copytree(HOOKS, tmp_path / "hooks", ignore=shutil.ignore_patterns("__pycache__"))
    declaration = hooks / "hooklib" / "programs" / f"{module}.py"
    assert sound in declaration.read_text()
    declaration.write_text(declaration.read_text().replace(sound, mistaken))
    sandbox = Sandbox(tmp_path / "machine", hooks)

    approved = approved_commands(sandbox, {program: installed_programs()[program]}, 1500, seed=1)

    assert any(found.startswith(harm) for command in approved for found in sandbox.harm_done_by(command))
