import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hooklib import Event, deny
from hooklib.runtime import hookbook_pause
from hooklib.runtime.activity import pause_file
from hooklib.runtime.pauses import LONGEST, read_pauses, write_pauses
from hooklib.runtime.policy import HookPolicy
from support.deployed import HookCopy, decision, output
from support.shell import payload

POLICY = {"name": "team", "rules": [], "hooks": {"guard": {"rules": ["delete", "self-pause"]}, "script": {}}}


@pytest.fixture
def file(tmp_path):
    """A file in which `guard` is paused."""
    (tmp_path / "team").mkdir()
    path = pause_file(str(tmp_path / "team"), "team")
    write_pauses(path, {"guard": time.time() + 60})
    assert list(read_pauses(path, POLICY)) == ["guard"]
    return Path(path)


@pytest.mark.traces("REQ-056-370", "REQ-056-375", "REQ-056-376", "REQ-056-378")
def test_a_copy_is_paused_and_resumed_with_python_alone(tmp_path):
    copy = HookCopy(tmp_path)
    script = [sys.executable, "-S", copy.folder / "hooklib/runtime/hookbook_pause.py"]
    elsewhere = {"HOME": str(tmp_path / "a"), "CLAUDE_CONFIG_DIR": str(tmp_path / "b")}
    subprocess.run([*script, "pause", "[intercept_bash/delete]", "--for", "5m"], check=True)
    assert output(copy.call("intercept_bash", payload("rm x"), env=elsewhere)) == {}
    assert decision(copy.call("intercept_bash", payload("rm x; echo > a.py"))) == "deny"
    assert decision(copy.call("intercept_bash", {**payload("rm x"), "hookbook_probe": "deployed"})) == "deny"
    subprocess.run([*script, "resume"], check=True)
    assert decision(copy.call("intercept_bash", payload("rm x"))) == "deny"
    assert os.listdir(tmp_path) == ["hooks"]


@pytest.mark.traces("REQ-056-370")
def test_a_paused_hook_is_not_asked():
    asked = []
    HookPolicy({**POLICY, "paused": ["script"]}, "script").settle(lambda *_: asked.append(1), Event(payload("ls")))
    assert asked == []


@pytest.mark.traces("REQ-056-370")
def test_a_paused_guard_does_not_fail_closed():
    policy = {**POLICY, "hooks": {"guard": {"rules": ["self-pause"], "on_failure": "block"}}}
    assert HookPolicy(policy, "guard").fails_closed
    assert not HookPolicy({**policy, "paused": ["guard"]}, "guard").fails_closed


@pytest.mark.traces("REQ-056-374")
@pytest.mark.parametrize(
    ("paused", "entry"),
    [
        (["guard"], {}),
        (["guard/self-pause", "guard/delete"], {}),
        ([], {"off": True}),
        ([], {"trial": True}),
        ([], {"trial_rules": ["self-pause", "delete"]}),
        ([], {"verdicts": {"self-pause": "passthrough", "delete": "ask"}}),
    ],
)
def test_nothing_lifts_the_rule_against_pausing(paused, entry):
    policy = HookPolicy({**POLICY, "paused": paused, "hooks": {"guard": POLICY["hooks"]["guard"] | entry}}, "guard")
    answer = policy.settle(lambda *_: [deny("delete", ""), deny("self-pause", "")], Event(payload("ls")))
    assert answer.decision.rule == "self-pause"
    assert answer.decision.verdict == "deny"


@pytest.mark.traces("REQ-056-371")
@pytest.mark.parametrize("seconds", [-1, LONGEST + 60, float("1e300")])
def test_an_end_in_the_past_or_beyond_a_day_is_no_pause(file, seconds):
    write_pauses(str(file), {"guard": time.time() + seconds})
    assert read_pauses(str(file), POLICY) == {}


@pytest.mark.traces("REQ-056-372")
def test_a_later_lock_ends_a_pause(file):
    assert read_pauses(str(file), {"hooks": {"guard": {"locked": True}}}) == {}


@pytest.mark.traces("REQ-056-375")
def test_a_copy_that_keeps_the_time_counts_for_nothing(file):
    assert read_pauses(str(shutil.copy2(file, file.with_name("clone.json"))), POLICY) == {}


@pytest.mark.traces("REQ-056-375")
def test_a_checkout_that_gets_the_same_inode_counts_for_nothing(file):
    file.write_bytes(file.read_bytes())
    assert read_pauses(str(file), POLICY) == {}


@pytest.mark.traces("REQ-056-375")
def test_a_link_counts_for_nothing(file, tmp_path):
    file.with_name("link.json").symlink_to(file)
    (tmp_path / "linked").symlink_to(file.parent)
    assert read_pauses(str(file.with_name("link.json")), POLICY) == {}
    assert read_pauses(str(tmp_path / "linked" / file.name), POLICY) == {}


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', "[" * 90_000])
def test_a_damaged_file_holds_no_pause(file, text):
    file.write_text(text)
    assert read_pauses(str(file), POLICY) == {}


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the script in this process on a made-up copy. Returns its status and all that it printed."""
    copy = tmp_path / "team"
    (copy / "hooklib/runtime").mkdir(parents=True)
    for name in ("guard.py", "script.sh", "vault.py", "hooklib/runtime/pauses.py"):
        (copy / name).touch()
    hooks = {**POLICY["hooks"], "vault": {"rules": ["read"], "locked": True}, "absent": {"rules": []}}
    (copy / "policy.json").write_text(json.dumps({**POLICY, "hooks": hooks}))

    def command(*arguments):
        monkeypatch.setattr("sys.argv", ["hookbook_pause.py", f"--copy={copy}", *arguments])
        try:
            status = hookbook_pause.main()
        except SystemExit as exit:
            status = exit.code
        return status, "".join(capsys.readouterr())

    return command


@pytest.mark.traces("REQ-056-371", "REQ-056-372", "REQ-056-377")
@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("vault", 1, "locks this hook"),
        ("vault/read", 1, "locks this hook"),
        ("script", 1, "`launcher = true`"),
        ("guard/self-pause", 1, "cannot be paused"),
        ("absent", 2, "the hooks are guard, script, vault"),
        ("guard/delet", 2, "did you mean guard/delete?"),
        ("delete", 2, "did you mean guard/delete?"),
        ("guard --for 25h", 2, "a day at most"),
        ("guard --for 0m", 2, "a day at most"),
        ("guard --for 30", 2, "with its unit"),
    ],
)
def test_a_pause_that_cannot_hold_is_refused(command, arguments, status, message):
    found, printed = command("pause", *arguments.split())
    assert found == status
    assert message in printed
    assert command("list") == (0, "{}\n")


@pytest.mark.parametrize(("text", "seconds"), [("90s", 90), ("1h30m", 5400), ("2 Hours", 7200), ("1d", 86400)])
def test_a_length_of_time_is_read(text, seconds):
    assert hookbook_pause.duration(text) == seconds


@pytest.mark.traces("REQ-056-371")
def test_a_pause_of_a_whole_day_holds(command):
    assert command("pause", "guard", "--for", "24h")[0] == 0


@pytest.mark.traces("REQ-056-378")
def test_resuming_a_hook_resumes_its_rules(command):
    command("pause", "guard/delete")
    assert "Resumed guard/delete" in command("resume", "guard")[1]
    assert command("resume") == (0, "Nothing is paused.\n")


def test_a_rule_cannot_be_resumed_while_its_hook_is_paused(command):
    command("pause", "guard")
    assert command("resume", "guard/delete")[0] == 1
