import pytest

from hookbook.clients.claude_code.matchers import fires, matcher_problem


@pytest.mark.traces("REQ-010-005")
@pytest.mark.parametrize(
    ("matcher", "tool", "expected"),
    [
        ("", "Read", True),
        ("*", "Read", True),
        ("Edit|Write", "Write", True),
        ("Bash, Write", "Write", True),
        ("Edit", "NotebookEdit", False),
        ("Edit.*", "NotebookEdit", True),
        ("Bash", "Monitor", True),
        ("Monitor", "Bash", False),
        ("bash", "Bash", False),
        ("Bash Write", "Bash", False),
        ("(", "Bash", False),
    ],
)
def test_which_calls_a_matcher_fires_on(matcher, tool, expected):
    assert fires("PreToolUse", matcher, {"hook_event_name": "PreToolUse", "tool_name": tool}) is expected


@pytest.mark.traces("REQ-010-017")
@pytest.mark.parametrize(
    "matcher",
    ["bash", "Edit|Wirte", "Bash Write", "Bash(touch *)", "(", "^bash$", "mcp__github", "|"],
)
def test_a_tool_matcher_that_cannot_match(matcher):
    assert "can never match" in matcher_problem("PreToolUse", matcher)


@pytest.mark.traces("REQ-010-017")
@pytest.mark.parametrize("matcher", ["Bash|Monitor", "mcp__.*", "mcp__a__b", "TodoWrite", "TaskGet", "(Multi)?Edit"])
def test_a_sound_tool_matcher(matcher):
    assert matcher_problem("PreToolUse", matcher) is None


@pytest.mark.traces("REQ-010-017")
def test_matchers_of_other_events():
    assert matcher_problem("SessionStart", "startup|resume") is None
    assert "did you mean `startup`?" in matcher_problem("SessionStart", "start")
    assert "ignores a matcher" in matcher_problem("Stop", "Bash")


@pytest.mark.traces("REQ-010-140")
@pytest.mark.parametrize("matcher", ["(?<x>Bash)", "(?i:bash)", "^[^]+$", r"^\w{2,4}$", "^[^, ]+$"])
def test_what_javascript_reads_is_a_sound_matcher(matcher):
    assert fires("PreToolUse", matcher, {"hook_event_name": "PreToolUse", "tool_name": "Bash"})
    assert matcher_problem("PreToolUse", matcher) is None


@pytest.mark.traces("REQ-010-140", "REQ-010-017")
@pytest.mark.parametrize(
    "matcher",
    ["(?i)bash", "(?P<x>Bash)", r"\ABash\Z", "Bash++", "Bash{,2}", "[[:alpha:]]+", "Bash, mcp__.*", "Bash | mcp__.*"],
)
def test_what_only_looks_like_a_match_is_reported(matcher):
    assert not fires("PreToolUse", matcher, {"hook_event_name": "PreToolUse", "tool_name": "Bash"})
    assert "can never match" in matcher_problem("PreToolUse", matcher)


@pytest.mark.traces("REQ-010-005")
def test_a_tool_s_former_name_still_matches():
    assert fires("PreToolUse", "Task", {"hook_event_name": "PreToolUse", "tool_name": "Agent"})


@pytest.mark.traces("REQ-010-017")
def test_a_comma_separates_nothing_on_stop_failure():
    assert "only a bare `|`" in matcher_problem("StopFailure", "unknown,rate_limit")
