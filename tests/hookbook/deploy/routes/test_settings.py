import json
import stat

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hookbook.deploy.routes.json_text import rewrite
from support.deployments import THEIRS, snapshot

TEXT = st.text('a "\\é{,\u2028', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers(2, 9) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.dictionaries(TEXT, VALUES, max_size=3)
EVENTS = st.dictionaries(st.sampled_from(["Stop", "PreToolUse"]), st.lists(st.just(THEIRS), max_size=2))


@st.composite
def written(draw, values):
    """A JSON object as some editor or program would save it."""
    indent, separators = (
        draw(st.sampled_from([None, 0, 2, 4, "\t"])),
        draw(st.sampled_from([None, (",", ":"), (" ,", " : ")])),
    )
    text = json.dumps(draw(values), indent=indent, separators=separators, ensure_ascii=draw(st.booleans()))
    return (text + draw(st.sampled_from(["", "\n", "\n\n"]))).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@pytest.mark.traces("REQ-030-004")
@given(written(OBJECTS), OBJECTS)
def test_a_rewritten_document_holds_the_new_value(text, value):
    assert json.loads(rewrite(text, value)) == value


@pytest.mark.traces("REQ-030-004", "REQ-030-024")
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    text=written(
        st.builds(lambda a, b, c: a | b | c, OBJECTS, st.fixed_dictionaries({}, optional={"hooks": EVENTS}), OBJECTS)
    ),
    bom=st.sampled_from(["", "\ufeff"]),
)
def test_generated_settings_come_back_byte_for_byte(team, unproven, text, bom):
    before = team.write_settings((bom + text).encode())
    team.ok("deploy")
    deployed = iter(team.settings.read_bytes())
    assert all(byte in deployed for byte in before), "a deploy only inserts"
    assert team.names() == ["guard"]
    team.ok("undeploy")
    assert team.settings.read_bytes() == before


@pytest.mark.traces("REQ-030-004")
def test_what_the_user_writes_after_a_deploy_survives_undeploy(team, unproven):
    lines = [
        "{",
        '\t"z": 1.50, "z": 1e3,',
        '\t"hooks": {',
        '\t\t"PreToolUse": [',
        '\t\t\t{"hooks": [ ]}',
        "\t\t]}",
        "}",
    ]
    text = "\r\n".join(lines)
    team.write_settings(text.encode())
    team.ok("deploy")
    deployed = team.settings.read_bytes()
    assert b'{"hooks": [ ]},\r\n\t\t\t{\r\n\t\t\t\t"matcher": "Bash",\r\n' in deployed
    team.write_settings(deployed.replace(b"1e3", b'"caf\\u00e9"'))
    team.ok("undeploy")
    assert team.settings.read_bytes() == text.replace("1e3", '"caf\\u00e9"').encode()


@pytest.mark.traces("REQ-030-004")
@pytest.mark.parametrize("content", [None, b"", b" \n", b"\xef\xbb\xbf", b"{\n}\n"])
def test_an_empty_or_missing_file(team, unproven, content):
    if content is not None:
        team.write_settings(content)
    team.ok("deploy")
    assert team.names() == ["guard"]
    team.ok("undeploy")
    assert (team.settings.read_bytes() if team.settings.exists() else None) == content


@pytest.mark.traces("REQ-030-021")
def test_a_symlink_and_the_mode_stay(team, unproven, home):
    real = home / "dotfiles/claude.json"
    team.write_settings({"model": "opus"}, real)
    real.chmod(0o640)
    team.config.mkdir()
    team.settings.symlink_to("../dotfiles/claude.json")
    team.ok("deploy")
    assert team.settings.is_symlink()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert team.names(real) == ["guard"]
    assert list(real.parent.iterdir()) == [real]


@pytest.mark.traces("REQ-030-022")
def test_a_backup_is_kept_that_only_its_owner_can_read(team, unproven):
    before = team.write_settings({"env": {"TOKEN": "secret"}})
    team.ok("deploy")
    backup = team.config / "hookbook/team/settings.json.bak"
    assert backup.read_bytes() == before
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


@pytest.mark.traces("REQ-030-004", "REQ-030-007")
def test_our_entries_keep_their_place_and_may_be_reordered_by_the_client(team, unproven):
    team.ok("deploy")
    team.change_settings(lambda settings: settings["hooks"]["PreToolUse"].append(THEIRS))
    reordered = team.write_settings(json.dumps(json.loads(team.settings.read_text()), sort_keys=True).encode())
    team.ok("deploy")
    assert team.settings.read_bytes() == reordered
    team.add("other").ok("deploy")
    assert json.loads(team.settings.read_text())["hooks"]["PreToolUse"][2] == THEIRS


@pytest.mark.traces("REQ-030-005")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n  // mine\n  "a": 1}', ":2:3: not valid JSON at line 2, column 3 (the client allows no comments)"),
        (b'{"a": [1,]}', "(the client allows no comma before a closing bracket)"),
        (b'{"a": "NaN",\n "b": NaN}', ":2:7: not valid JSON"),
        ("{“a”: 1}".encode(), "use plain double quotes"),
        (b'{"a": 1', ":1:8: not valid JSON at line 1, column 8 (the file ends"),
        (b'{\n"a": "caf\xe9"}', ":2:10: this file is not UTF-8"),
        (b"```json\n{}\n```", "remove the Markdown fence"),
        (b"[]", "must be a JSON object"),
        (b'{"hooks": []}', "`hooks` must be an object"),
        (b'{"hooks": {"PreToolUse": {}}}', "`hooks.PreToolUse` must be a list"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_invalid_settings_are_refused_and_left_alone(team, unproven, content, message):
    team.write_settings(content)
    before = snapshot(team.config)
    run = team.run("deploy")
    assert run.status == 1
    assert snapshot(team.config) == before
    assert message in run.stderr
