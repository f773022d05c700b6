from contextlib import closing

import pytest

from hookbook import HookbookError
from hookbook.staging.copy import temporary_copy
from hookbook.worker import Worker, known_programs
from support.history import deciding_repo
from support.repos import Repo


def judge(repo, command):
    with temporary_copy(repo.catalog(), lend_hooklib=True) as folder, closing(Worker(folder)) as worker:
        [answer] = worker.ask("judge", [f"{folder}/approver.py"], {"tool_input": {"command": command}})
    return answer["verdict"]


def test_the_programs_are_those_of_the_repositorys_own_hooklib(tmp_path):
    repo = Repo(tmp_path).guard()
    assert known_programs(repo.catalog()) == []
    repo.hooklib().write("hooks/hooklib/runtime/introspect.py", "def programs():\n    return [{'name': 'ours'}]\n")
    assert known_programs(repo.catalog()) == [{"name": "ours"}]


@pytest.mark.traces("REQ-060-004")
def test_the_policy_is_compiled_afresh(tmp_path):
    repo = deciding_repo(tmp_path).sync().write("hooks/policy.toml", '[hook.approver]\nsettings.safe = ["make"]\n')
    assert judge(repo, "make") == "allow"


def test_what_a_hook_prints_does_not_disturb_the_answer(tmp_path):
    repo = deciding_repo(tmp_path).edit(
        "hooks/approver.py", "    program =", "    print('{', flush=True)\n    program ="
    )
    assert judge(repo, "ls") == "allow"


@pytest.mark.traces("REQ-010-020")
@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        ("hooks/hooklib/model/places.py", "import os", "import os,", r"hooks/hooklib/model/places.py:\d+: SyntaxError"),
        ("hooks/approver.py", "    program =", "    sys.exit(2)\n    program =", r"hooks/approver.py:\d+: SystemExit"),
        (
            "hooks/approver.py",
            "    program =",
            "    __import__('os')._exit(1)\n    program =",
            "ended without an answer",
        ),
    ],
)
def test_hooks_that_cannot_answer_are_a_message(tmp_path, path, old, new, message):
    with pytest.raises(HookbookError, match=message):
        judge(deciding_repo(tmp_path).edit(path, old, new), "ls")
