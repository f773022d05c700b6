import pytest

from hookbook.catalog.python_source import read_functions
from hookbook.catalog.registration import hooks_table, registrations
from hookbook.catalog.toml_lines import value_lines
from support.repos import HEADER, Repo, fenced

GUARD = "hooks/guard.py"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path).guard()


@pytest.mark.traces("REQ-010-002", "REQ-010-006")
def test_a_hook_is_read_with_its_lines(repo):
    catalog = repo.catalog()
    hook = catalog.hooks["guard"]
    [rule] = hook.rules
    assert catalog.findings == ()
    assert hook.type == "block"
    assert hook.status == "active"
    assert hook.docstring == "Keeps files safe."
    assert hook.uses_hooklib is True
    assert [str(place) for place in rule.implemented_at] == [repo.place(GUARD, "return deny(")]
    assert [(example.id, str(example.location)) for example in rule.examples] == [
        ("guard/delete/blocks[rm x]", repo.place(GUARD, "blocks")),
        ("guard/delete/passes[ls]", repo.place(GUARD, "passes")),
    ]
    [function] = read_functions(hook.source, hook.path)
    assert function.signature == "decide(event, settings)"
    assert function.docstring == "Look for rm."


@pytest.mark.traces("REQ-010-002")
@pytest.mark.parametrize(
    ("filename", "marker", "comment", "runner"),
    [
        ("other.sh", "#", "# Stops rm.\n# Always.", ("bash",)),
        ("other.js", "//", "/**\n * Stops rm.\n * Always.\n */", ("node",)),
        ("other.py", "#", "# /// script\n# dependencies = []\n# ///\n# Stops rm.\n# Always.", ()),
    ],
)
def test_other_scripts_are_described_by_their_opening_comment(repo, filename, marker, comment, runner):
    path = f"hooks/{filename}"
    repo.write(path, f"#!/usr/bin/env x\n{fenced(HEADER, marker)}{comment}\nsay('[other/delete] no')\n")
    hook = repo.catalog().hooks["other"]
    assert hook.docstring == "Stops rm.\nAlways."
    assert hook.runner == runner
    assert repo.findings() == []
    assert str(hook.rules[0].implemented_at[0]) == repo.place(path, "say(")


@pytest.mark.traces("REQ-010-002")
def test_a_script_needs_a_header_unless_it_is_a_support_file(repo):
    repo.write("hooks/util.py", "X = 1\n")
    assert repo.findings()[0].startswith("hooks/util.py:1: this script has no header")
    assert repo.edit(GUARD, "# rulings", '# files = ["util.py"]\n# rulings').findings() == []


@pytest.mark.traces("REQ-010-180")
def test_a_hook_in_a_subfolder_is_reported_unless_it_is_retired_or_a_support_file(repo):
    repo.hook("more/lost.py").hook("old/gone.py", HEADER.replace("active", "retired")).write("hooks/more/util.py", "")
    [finding] = repo.findings()
    assert finding.startswith("hooks/more/lost.py:1: a hook in a subfolder is never deployed")
    assert repo.edit(GUARD, "# rulings", '# files = ["more"]\n# rulings').findings() == []


@pytest.mark.traces("REQ-010-004", "REQ-010-006", "REQ-010-007", "REQ-010-008", "REQ-010-017")
@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ('type = "block"', "type = block", "type =", "not valid TOML"),
        ("type =", "type\xa0=", "type", "no-break space"),
        ('"block"', "\u201cblock\u201d", "type", "curly quotes"),
        ('"block"', "block", "type", "needs quotes"),
        ("[[rule]]", "[rule]", "[rule]", "write [[rule]]"),
        ("# ---\n", "", "--- hook", "does not end"),
        ("rulings =", "rulngs =", "rulngs", "unknown key `rulngs`; did you mean `rulings`?"),
        ('# status = "active"\n', "", "--- hook", "`status` is missing"),
        ('"PreToolUse"', '"PreTooluse"', "on =", "did you mean `PreToolUse`?"),
        ("timeout = 10", 'timeout = "10"', "on =", "`timeout` must be a number"),
        ("timeout = 10", "timeout = 0", "on =", "positive number"),
        ('"Bash"', '"bash"', "on =", "can never match; did you mean `Bash`?"),
        ("timeout = 10", "async = true", "on =", "ignores the verdict of an async hook"),
        ('"PreToolUse"', '"PostToolUse"', "on =", "cannot block on PostToolUse"),
        ('["rm x"]', '[{ tool = "Write" }]', "blocks", "no registration of guard fires"),
        ('["rm x"]', '"rm x"', "blocks", "`blocks` must be a list"),
        ('["rm x"]', "[5]", "blocks", "a command in quotes, or a table"),
        ('["rm x"]', "[{ tool = 'Bash', input = { a = 2026-01-01 } }]", "blocks", "holds a date"),
        ('passes = ["ls"]', 'misses = ["sh x"]', "misses", "needs its reason"),
        ('# blocks = ["rm x"]\n# passes = ["ls"]\n', "", "id =", "has no example"),
        ('# blocks = ["rm x"]\n', "", "id =", "no example shows the rule `delete` at work"),
        ('deny("delete"', 'deny("delte"', "return deny", "names the rule `delte`, which the header lacks"),
        ('deny("delete"', 'deny("other"', "id =", "never names the rule `delete`"),
        ('deny("delete"', "deny(name", "return deny", "write it as a plain string"),
        ("# ---\n", '# [[rule]]\n# id = "delete" # again\n# ---\n', "again", "duplicate id `delete`"),
        ("REQ-001-001", "REQ-001-002", "traces", "no requirement `REQ-001-002`"),
        ("RUL-001", "RUL-002", "rulings", "no ruling `RUL-002`"),
        ("# rulings", '# related = ["gard"]\n# rulings', "related", "no hook `gard`; did you mean `guard`?"),
        ("# rulings", '# files = ["../x"]\n# rulings', "files =", "not inside hooks/"),
        ("return None", "return (", "return (", "not valid Python"),
    ],
)
def test_a_mistake_is_reported_at_its_line(repo, old, new, line, message):
    findings = repo.edit(GUARD, old, new).findings()
    assert any(f.startswith(repo.place(GUARD, line) + ": ") and message in f for f in findings), findings


@pytest.mark.traces("REQ-010-003", "REQ-010-016")
def test_one_run_reports_every_problem_and_runs_no_hook(repo):
    repo.edit(GUARD, "passes", "pases").edit(GUARD, "REQ-001-001", "REQ-9").edit(GUARD, "RUL-001", "RUL-9")
    repo.edit(GUARD, "import sys", f"open({str(repo.root / 'canary')!r}, 'w')")
    assert len(repo.findings()) == 3
    assert not (repo.root / "canary").exists()


@pytest.mark.traces("REQ-010-007")
def test_a_draft_may_be_unfinished_but_not_an_active_hook(repo):
    repo.hook("new.sh", HEADER.partition("[[rule]]")[0].replace("active", "draft"), "exit 0")
    assert repo.findings() == []
    assert "no example shows this hook at work" in repo.edit("hooks/new.sh", "draft", "active").findings()[0]


@pytest.mark.traces("REQ-010-007")
def test_a_hook_that_would_ignore_its_trial_is_reported(repo):
    [finding] = repo.hook("old.sh", HEADER.replace("active", "trial"), "exit 2").findings()
    assert "cannot be on trial" in finding


@pytest.mark.traces("REQ-010-013")
def test_registrations_take_the_exec_form(repo):
    second = '{ event = "Stop", args = ["a b"] }, { event = "SessionStart", async = true }'
    repo.edit(GUARD, "timeout = 10 }", f"timeout = 10 }}, {second}")
    hook = repo.write("hooks/policy.toml", '[hook.guard]\non_failure = "block"').catalog().hooks["guard"]
    run = {"type": "command", "command": "/py", "args": ["-I", "-S", "/it's here/guard.py"]}
    assert hooks_table([hook], "/py", "/it's here") == {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{**run, "timeout": 10, "onFailure": "block"}]}],
        "Stop": [{"hooks": [{**run, "args": [*run["args"], "a b"]}]}],
        "SessionStart": [{"hooks": [{**run, "async": True}]}],
    }


@pytest.mark.traces("REQ-010-013")
@pytest.mark.parametrize(("runner", "words"), [('["uv", "run"]', ("uv", "run")), ('["python3"]', ("/py",))])
def test_a_runner_comes_before_the_script(repo, runner, words):
    hook = repo.edit(GUARD, "# rulings", f"# runner = {runner}\n# rulings").catalog().hooks["guard"]
    assert next(registrations(hook, "/py", "/h")).argv == (*words, "/h/guard.py")


@pytest.mark.traces("REQ-010-003")
def test_lines_are_found_past_strings_that_look_like_toml():
    lines = [
        "[[rule]] # ] x = [",
        "a = '''",
        "[[rule]]'''",
        '[[ "rule" ]]',
        'b = [ "x = ]\\"", # ,',
        "  { c.'d.e' = 1.5, f = [[], true] },",
        '  """',
        '"""", 2026-01-01 10:00:00,',
        "]",
        "[rule.g]",
        "h = ''",
    ]
    found = value_lines("\n".join(lines), 1)
    assert found["rule", 0, "a"] == 2
    assert [found["rule", 1, "b", index] for index in range(4)] == [5, 6, 7, 8]
    assert found["rule", 1, "b", 1, "c", "d.e"] == found["rule", 1, "b", 1, "f", 1] == 6
    assert found["rule", 1, "g", "h"] == 11
