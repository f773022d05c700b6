import json
import subprocess
import sys
import textwrap

import pytest

from hookbook.authorize import main


@pytest.fixture
def authorize(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(arguments)
        return exit.value.code, "".join(capsys.readouterr())

    return run


@pytest.mark.traces("REQ-030-028")
@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("ls", "allow"),
        ("git push", "ask"),
        ("mkfs.ext4 /dev/sdz", "deny"),
        ("touch ran", "passthrough"),
        ("", "passthrough"),
    ],
)
def test_a_verdict_with_a_reason(authorize, tmp_path, command, verdict):
    status, output = authorize("-c", command)
    first, second = output.splitlines()
    assert status == 0
    assert first == f"Verdict: {verdict}"
    assert list(tmp_path.iterdir()) == []
    assert second.removeprefix("Reason: ") not in ("", second)


@pytest.mark.traces("REQ-030-016", "REQ-030-028")
@pytest.mark.parametrize("arguments", [[], ["--command", "git push"]])
def test_it_answers_without_loading_the_tool(arguments):
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git push"}}
    argv = [sys.executable, "-X", "importtime", "-c", "from hookbook.authorize import main; main()", *arguments]
    done = subprocess.run(argv, input=json.dumps(event), capture_output=True, text=True, check=True)
    assert ("Verdict: ask" if arguments else '"permissionDecision": "ask"') in done.stdout
    assert not [name for name in ("typer", "msgspec", "hookbook.catalog") if name in done.stderr]


def test_the_help_shows_a_registration_that_is_json(authorize):
    status, output = authorize("--help")
    registration = textwrap.dedent(output.partition("full path:\n")[2].partition("\n\n")[0])
    assert (status, list(json.loads(registration)["hooks"])) == (0, ["PreToolUse", "PreSkillShellCommand"])
    assert authorize("-V")[1].startswith("bash-authorize 0.")


@pytest.mark.traces("REQ-010-015")
@pytest.mark.parametrize("arguments", [["-i", "-u"], ["-s", "user"], ["-i", "-s", "global"], ["-c"]])
def test_wrong_usage(authorize, arguments):
    assert authorize(*arguments)[0] == 2


@pytest.mark.traces("REQ-030-025")
@pytest.mark.parametrize("option", ["--install", "--uninstall"])
def test_without_claude_it_names_the_settings_route(authorize, monkeypatch, tmp_path, option):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, output = authorize(option, "--scope", "local")
    assert status == 1
    assert "`hookbook deploy --only bash_authorize --scope local`" in output


@pytest.mark.traces("REQ-010-020")
def test_a_closed_input_is_no_traceback():
    argv = [sys.executable, "-c", "from hookbook.authorize import main; main()"]
    done = subprocess.run(["sh", "-c", '"$@" <&-', "sh", *argv], capture_output=True, text=True)
    assert done.stdout.startswith("usage:")
    assert done.stderr == ""
