"""Scenes and effects, on shell hooks: nothing in them may depend on hooklib."""

import json
import shutil

import pytest

from hookbook.clients.claude_code.events import MADE_UP_ID
from hookbook.evidence.expectations import shows_at_work
from hookbook.evidence.runner import run_examples, staged_runner
from support.git import require_git
from support.repos import NO_EXAMPLES, Repo, says

AFTER_TOO = NO_EXAMPLES.replace("10 }", '10 }, { event = "PostToolUse" }')
REMEMBERS = f'case "$(cat)" in *PostToolUse*) echo >> ~/ran;; *) [ -e ~/ran ] || {says("deny")};; esac'


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path)


def run(repo, examples, body, header=NO_EXAMPLES):
    return run_examples(repo.hook("sh.sh", header + examples, body).catalog())


def seen(repo, keys, command, header=NO_EXAMPLES):
    """What a command prints inside a hook whose example has these keys."""
    [result] = run(
        repo, f'blocks = [{{ command = "x", {keys} }}]', f'echo "[sh/delete] $({command})" >&2; exit 2', header
    )
    assert result.problem == ""
    return result.answer.message.partition(" ")[2]


def rewrites(new_input, **fields):
    output = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": new_input, **fields}}
    return f"echo '{json.dumps(output)}'"


@pytest.mark.traces("REQ-015-200")
def test_git_has_the_branch_the_staged_files_and_the_remote(repo, monkeypatch, home):
    require_git()
    monkeypatch.setenv("GIT_DIR", str(repo.root / "elsewhere"))
    (home / ".gitconfig").write_text("[commit]\ngpgsign = true\n")
    keys = 'files = ["old", "new"], git = { branch = "a/b", staged = ["new", "x*"], remote = "git@h.invalid:r" }'
    command = "git branch --show-current; git status --short; git ls-tree --name-only @; git remote get-url origin"
    assert seen(repo, keys, command).split("\n") == ["a/b", "A  new", "A  x*", "old", "git@h.invalid:r"]
    assert not (repo.root / "elsewhere").exists()


@pytest.mark.traces("REQ-015-200")
def test_git_cannot_reach_the_remote(repo):
    require_git()
    assert "not allowed" in seen(repo, f'git = {{ remote = "{repo.root}" }}', "git fetch 2>&1")


@pytest.mark.traces("REQ-015-200", "REQ-015-009")
def test_setting_the_scene_runs_no_git_hook_of_the_example(repo):
    require_git()
    files = 'files = { ".git/hooks/pre-commit" = { text = "exit 1", executable = true } }'
    assert seen(repo, f"git = {{}}, {files}", "git branch --show-current; ls .git/hooks") == "main\npre-commit"


@pytest.mark.traces("REQ-015-200")
def test_a_file_that_was_just_written_is_not_committed(repo):
    require_git()
    keys = 'git = {}, before = [{ tool = "Write", event = "PostToolUse", input = { file_path = "a.py" } }]'
    assert seen(repo, keys, "git status --short") == "?? a.py"


@pytest.mark.traces("REQ-015-201")
def test_a_stub_comes_first_on_the_path(repo):
    keys = """stubs = { ls = { stdout = "it's $0 ", stderr = "%s ", exit = 3 } }"""
    assert seen(repo, keys, "ls 2>&1; echo $?") == "it's $0 %s 3"


@pytest.mark.traces("REQ-015-201")
def test_a_stub_does_not_replace_the_hooks_own_runner(repo):
    assert seen(repo, 'stubs = { bash = { stdout = "stub" } }', "echo hook; bash") == "hook\nstub"


@pytest.mark.traces("REQ-015-202")
def test_a_stub_can_read_what_is_piped_to_it(repo):
    example = 'acts = [{ command = "x", stubs.curl.reads_input = true, calls = ["curl -d @- < *20000"] }]'
    [result] = run(repo, example, "set -o pipefail; seq 20000 | curl -d @-")
    assert result.problem == ""


@pytest.mark.traces("REQ-015-218")
@pytest.mark.parametrize("scene", ["", ', before = ["y"]'])
def test_an_observer_keeps_its_stubs_on_the_advice_of_another_hook(repo, scene):
    header = (
        NO_EXAMPLES.replace('"block"', '"observe"')
        + 'acts = [{ command = "x", stubs.touch = {}, calls = ["touch *"] }]'
    )
    repo.hook("bell.sh", header, f"touch {repo.root}/canary")
    assert [result.problem for result in run(repo, f'instead = [{{ command = "x"{scene} }}]', "")] == ["", ""]
    assert not (repo.root / "canary").exists()


@pytest.mark.traces("REQ-015-203")
def test_env(repo):
    assert seen(repo, 'env = { A = "1", B = "~/b" }', "echo $A $B") == "1 /home/dev/b"


@pytest.mark.traces("REQ-015-205")
def test_payload(repo):
    keys = 'event = "PostToolUse", payload = { cwd = "sub", permission_mode = "plan", tool_response.stdout = "ok" }'
    folder, text = seen(repo, keys, "pwd; cat", AFTER_TOO).split("\n")
    payload = json.loads(text)
    assert folder == payload["cwd"] == "/home/dev/project/sub"
    assert payload["permission_mode"] == "plan"
    assert payload["tool_response"]["stdout"] == "ok"
    assert payload["tool_response"]["interrupted"] is False


@pytest.mark.traces("REQ-015-204")
def test_settings_reach_hooklib_and_win_over_the_teams(repo):
    header = NO_EXAMPLES.replace("[[rule]]", 'settings.word = { default = "rm ", summary = "W." }\n[[rule]]')
    repo.hook("guard.py", header + 'blocks = [{ command = "del x", settings.word = "del " }, "rm x"]').hooklib()
    repo.edit("hooks/guard.py", 'startswith("rm ")', 'startswith(settings["word"])')
    own, default = run_examples(repo.write("hooks/policy.toml", 'hook.guard.settings.word = "z"').catalog())
    assert own.outcome == default.outcome == "passed"
    assert own.override is None
    assert "the setting word" in default.override.cause


@pytest.mark.traces("REQ-015-206")
def test_before_is_remembered_by_its_own_example_alone(repo):
    examples = 'passes = [{ command = "x", before = [{ command = "t", event = "PostToolUse" }] }]\nblocks = ["x"]'
    assert [result.problem for result in run(repo, examples, REMEMBERS, AFTER_TOO)] == ["", ""]


@pytest.mark.traces("REQ-015-206")
def test_before_comes_in_order(repo):
    assert seen(repo, 'before = ["1", "2"]', 'grep -o \'"command": ".\' >> ~/l; cut -c13 ~/l') == "1\n2\nx"


@pytest.mark.traces("REQ-015-206", "REQ-015-006")
def test_a_crash_on_an_earlier_event_fails_the_example(repo):
    [result] = run(repo, 'passes = [{ command = "x", before = ["boom"] }]', "! grep -q boom")
    assert "failed on `boom` in `before`" in result.problem


@pytest.mark.traces("REQ-015-206", "REQ-015-215")
def test_an_expectation_shares_one_scene_among_the_hooks(repo):
    repo.hook("noter.sh", NO_EXAMPLES.replace("PreToolUse", "PostToolUse"), "echo hi > ~/ran")
    call = '[[expect]]\ncommand = "x"\nverdict = "passthrough"\n'
    before = 'before = [{ command = "t", event = "PostToolUse" }]\n'
    repo.write("hooks/policy.toml", f'{call}{before}writes."~/ran" = "hi"\n{call}{before}writes."~/ran" = "ho"\n{call}')
    holds, other_text, alone = run(repo, "", REMEMBERS)
    assert holds.problem == ""
    assert other_text.problem == "the set should have left `ho` in ~/ran, but that holds `hi`"
    assert "but is deny" in alone.problem


@pytest.mark.traces("REQ-015-203", "REQ-015-207")
def test_the_policys_examples_have_scenes_and_fixtures(repo):
    repo.hook("bash_authorize.sh", NO_EXAMPLES, f'[ -z "$P" ] || {says("deny", "[bash_authorize/ours] No.")}')
    policy = """
        fixture.prod.env.P = "1"
        rule = [{ id = "ours", match = ["x"], blocks = [{ command = "x", fixture = "prod" }], passes = ["x"] }]
        expect = [{ command = "x", fixture = "prod", verdict = "deny" }, { command = "x", verdict = "passthrough" }]
    """
    assert [result.problem for result in run_examples(repo.write("hooks/policy.toml", policy).catalog())] == [""] * 4


@pytest.mark.traces("REQ-015-202", "REQ-015-210", "REQ-015-215")
@pytest.mark.parametrize(
    ("kind", "keys", "body", "problem"),
    [
        ("acts", 'calls = ["n *"]', "n a b", ""),
        ("acts", 'calls = ["n *"]', "n", ""),
        ("acts", """calls = ["n 'a b' /home/dev/*"]""", "n 'a b' ~/f &", ""),
        ("acts", 'calls = ["n [a]?"]', "n ab", "should have started `n [a]?`, but started `n ab`"),
        ("acts", 'calls = ["n *"]', "", "but started no stub"),
        ("acts", 'calls = ["n *"], before = ["early"]', "! grep -q early || n", "but started no stub"),
        ("acts", 'calls = ["n"]', "n; " + says("allow"), "should have decided nothing"),
        ("acts", 'calls = ["n"]', "n; " + rewrites({"command": "y"}), "rewrote it to `y`"),
        ("blocks", 'calls = ["n"]', says("deny"), "should have started `n`"),
        ("passes", "calls = []", "n", "should have started no stub"),
        ("acts", 'writes = { "~/log" = "b" }', "echo abc > ~/log", ""),
        ("acts", 'writes = { "~/log" = "b" }', "echo a > ~/log", "but that holds `a`"),
        ("acts", 'writes = { log = "" }', "mkfifo log", "but there is none"),
        ("passes", "writes = { log = false }", ": > log", "should have left no log"),
    ],
)
def test_effects(repo, kind, keys, body, problem):
    [result] = run(repo, f'{kind} = [{{ command = "x", stubs.n = {{}}, {keys} }}]', body)
    assert result.outcome == ("failed" if problem else "passed")
    assert problem in result.problem


@pytest.mark.traces("REQ-015-209", "REQ-015-211", "REQ-015-013", "REQ-015-004")
@pytest.mark.parametrize(
    ("kind", "keys", "body", "problem"),
    [
        ("rewrites", 'to = "y"', rewrites({"command": "y"}), ""),
        ("rewrites", 'to = "y"', rewrites({"command": "z"}), "to `y`, but the hook rewrote it to `z`"),
        ("rewrites", 'to = "y"', "", "but the hook said nothing"),
        ("rewrites", 'to = "x"', rewrites({"command": "x"}), "but the hook said nothing"),
        ("rewrites", 'to = "y", input.timeout = 5', rewrites({"command": "y"}), '"timeout": null'),
        ("rewrites", "to.timeout = 5", rewrites({"command": "x", "timeout": 5}), ""),
        ("rewrites", 'to = "y"', rewrites({"command": "y"}, permissionDecision="deny"), "but the hook denied it"),
        ("rewrites", 'to = "y"', rewrites({"command": "y"}, additionalContext="[sh/other] A."), "sh/other answered"),
        ("rewrites", 'to = "y", expect = "Why"', rewrites({"command": "y"}), "has no message"),
        ("passes", 'why = "w"', rewrites({"command": "y"}), "should pass, but the hook rewrote it"),
        ("misses", 'why = "w"', rewrites({"command": "y"}), "now caught"),
        ("overblocks", 'why = "w"', rewrites({"command": "y"}), ""),
        ("overapproves", 'why = "w"', says("allow"), ""),
        ("overapproves", 'why = "w"', says("allow", "[sh/other] Yes."), "sh/other answered"),
        ("overapproves", 'why = "w"', "", "move it out of `overapproves`"),
    ],
)
def test_rewrites_and_overapprovals(repo, kind, keys, body, problem):
    [result] = run(repo, f'{kind} = [{{ command = "x", {keys} }}]', body)
    assert result.outcome == ("failed" if problem else "passed")
    assert problem in result.problem


@pytest.mark.traces("REQ-015-209")
def test_a_rewritten_path_is_written_like_the_original(repo):
    example = 'rewrites = [{ tool = "Read", input.file_path = "a", to.file_path = "b" }]'
    body = rewrites({"file_path": "'$PWD'/b"})
    [result] = run(repo, example, body, NO_EXAMPLES.replace("Bash", "Read"))
    assert result.problem == ""


@pytest.mark.traces("REQ-015-216")
@pytest.mark.parametrize(("verdict", "does"), [("deny", "denies"), ("ask", "asks about")])
def test_a_rewrite_may_not_lead_past_another_hook(repo, verdict, does):
    repo.hook("other.sh", NO_EXAMPLES, f"! grep -q sneaky || {says(verdict)}")
    [result] = run(repo, 'rewrites = [{ command = "x", to = "sneaky" }]', rewrites({"command": "sneaky"}))
    assert f"a call that other {does}" in result.problem


@pytest.mark.traces("REQ-015-122")
def test_the_policy_may_take_away_a_rewrite_or_an_effect(repo):
    header = NO_EXAMPLES.replace("[[rule]]", 'settings.on = { default = true, summary = "On." }\n[[rule]]')
    examples = 'rewrites = [{ command = "x", to = "y" }]\nacts = [{ command = "a", writes.log = "" }]'
    body = f"case $(cat) in *deployed*) ;; *'\"a\"'*) : > log;; *) {rewrites({'command': 'y'})};; esac"
    rewrite, act = run(repo.write("hooks/policy.toml", "hook.sh.settings.on = false"), examples, body, header)
    assert str(rewrite.override) == "is not rewritten, because of the setting on"
    assert str(act.override) == "has other effects, because of the setting on"


@pytest.mark.traces("REQ-015-120")
@pytest.mark.parametrize(
    ("kind", "keys", "shows"),
    [
        ("acts", 'calls = ["n"]', True),
        ("acts", 'writes.a = "new", files.a = "old"', True),
        ("acts", 'writes.a = "old", files."./a" = "old"', False),
        ("acts", 'writes.a = "old", files = { a.link = "b", b = "old" }', False),
        ("acts", 'writes.".git/HEAD" = "main", git = {}', False),
        ("acts", "writes.a = false", False),
        ("passes", "calls = []", False),
        ("rewrites", 'to = "y"', True),
        ("overapproves", 'why = "w"', False),
        ("misses", 'why = "w", calls = ["n"]', False),
    ],
)
def test_what_shows_a_hook_at_work(repo, kind, keys, shows):
    [rule] = repo.hook("sh.sh", NO_EXAMPLES + f'{kind} = [{{ command = "x", stubs.n = {{}}, {keys} }}]').catalog().rules
    assert shows_at_work(rule, rule.examples[0]) == shows


@pytest.mark.traces("REQ-015-212")
@pytest.mark.parametrize(
    ("runner", "keys", "body", "problem"),
    [
        ('["no-such", "run"]', "", "", "could not be started with `no-such`"),
        ('["no-such"]', ", stubs.no-such = {}", "", "could not be started with `no-such`"),
        ('["env", "no-such"]', "", "", "needs `no-such`, which is not installed"),
        ('["bash"]', "", f"no-such || {says('deny')}", "needs `no-such`, which is not installed"),
        ('["sh"]', "", f"no-such || {says('deny')}", "needs `no-such`, which is not installed"),
        ('["bash"]', "", "no-such; exit 0", "needs `no-such`, which is not installed"),
    ],
)
def test_a_missing_program_is_no_verdict(repo, runner, keys, body, problem):
    [result] = run(repo, f'blocks = [{{ command = "x"{keys} }}]', body, f"runner = {runner}\n{NO_EXAMPLES}")
    assert result.outcome == "failed"
    assert problem in result.problem


@pytest.mark.traces("REQ-015-212")
def test_the_status_2_of_a_failing_uv_is_no_denial(repo):
    repo.write("uv", "#!/bin/sh\necho 'error: No interpreter found' >&2; exit 2").root.joinpath("uv").chmod(0o755)
    header = f'runner = ["{repo.root}/uv", "run"]\n{NO_EXAMPLES}'
    [result] = run(repo, 'blocks = [{ command = "x", expect = "No" }]', "", header)
    assert "could not be started with `uv`" in result.problem


@pytest.mark.traces("REQ-015-212")
def test_missing_git_is_named(repo, monkeypatch):
    header = f'runner = ["{shutil.which("bash")}"]\n{NO_EXAMPLES}'
    monkeypatch.setenv("PATH", str(repo.root))
    [result] = run(repo, 'passes = [{ command = "x", git = {} }]', "", header)
    assert result.problem == "the hook was not run: the example needs `git`, which is not installed"


@pytest.mark.traces("REQ-015-680")
def test_a_file_beside_the_script_lasts_for_one_example(repo):
    examples = 'passes = [{ command = "x", before = [{ command = "y", event = "PostToolUse" }] }]\nblocks = ["z"]'
    catalog = repo.hook("sh.sh", AFTER_TOO + examples, REMEMBERS.replace("~/ran", '"$0.ran"')).catalog()
    [rule] = catalog.rules
    with staged_runner(catalog) as runner:
        results = [runner.run(rule, each) for kind in ("passes", "blocks") for each in rule.examples_of(kind)]
    assert [result.problem for result in results] == ["", ""]


@pytest.mark.traces("REQ-015-681")
def test_a_file_named_after_the_session_lasts_for_one_example(repo, tmp_path):
    body = f"""mkdir "{tmp_path}/$(sed 's/.*"session_id": "\\([^"]*\\).*/\\1/')" && {says("deny")}"""
    assert [result.problem for result in run(repo, 'blocks = ["x", "y"]', body)] == ["", ""]


@pytest.mark.traces("REQ-015-681")
def test_the_session_reads_as_the_same_id_in_every_example(repo):
    command = """cat ~/"$(sed 's/.*"session_id": "\\([^"]*\\).*/\\1/')" """
    assert seen(repo, f'files = {{ "~/{MADE_UP_ID}" = "of {MADE_UP_ID}" }}', command) == f"of {MADE_UP_ID}"


@pytest.mark.traces("REQ-015-682")
def test_what_an_earlier_event_wrote_is_no_act(repo):
    examples = """acts = [
  { command = "logged", before = ["logged"], writes = { "~/log" = "seen" } },
  { command = "other", before = ["logged"], writes = { "~/log" = "seen" } },
]"""
    again, idle = run(repo, examples, "if grep -q logged; then echo seen >> ~/log; fi")
    assert again.problem == ""
    assert "did so only in `before`" in idle.problem


@pytest.mark.traces("REQ-015-683")
def test_a_syntax_error_is_no_refusal(repo):
    [result] = run(repo, 'blocks = [{ command = "x", expect = "Not this" }]', "echo Not this (x) >&2; exit 2")
    assert "is not valid shell code" in result.problem
