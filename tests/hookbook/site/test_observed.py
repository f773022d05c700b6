"""Which examples run again after an edit. No hook is started."""

import os

import pytest

from hookbook.evidence.results import Result
from hookbook.site.observed import observe
from support.repos import GUARD, HEADER, Repo

ADVISING = HEADER + 'instead = ["git rm x"]\n'
OF_A = {"a/delete/blocks[rm x]", "a/delete/passes[ls]"}
OF_B = {"b/delete/blocks[rm x]", "b/delete/passes[ls]"}
OF_GUARD = {"guard/delete/blocks[rm x]", "guard/delete/passes[ls]"}
ADVICE = {"b/delete/instead[git rm x]"}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = Repo(tmp_path).guard().write("hooks/hooklib/__init__.py", "").write("hooks/words.txt", "rm")
    repo.hook("a.sh", 'files = ["words.txt"]\nrunner = ["my-shell"]\n' + HEADER, "exit 0\n")
    repo.hook("b.sh", ADVISING, "exit 0\n").write("bin/my-shell", "1")
    (tmp_path / "bin/my-shell").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}")
    return repo


@pytest.fixture
def run_again(repo, monkeypatch):
    """Gives the ids of the examples that run after an edit."""
    ran, failing = set(), set()

    def run_examples(catalog, progress, only):
        ran.update(only)
        examples = (example for claim in catalog.claims for example in claim.examples if example.id in only)
        return [Result(example, "failed" if example.id in failing else "passed") for example in examples]

    def run_again(edit, fails=()):
        failing.update(fails)
        before = observe(repo.catalog())
        ran.clear()
        edit()
        after = observe(repo.catalog(), earlier=before)
        examples = [example for claim in repo.catalog().claims for example in claim.examples]
        assert [result.example for result in after.results.values()] == examples
        return ran

    monkeypatch.setattr("hookbook.site.observed.run_examples", run_examples)
    return run_again


@pytest.mark.traces("REQ-041-391", "REQ-041-392")
@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("hooks/a.sh", "Refuses deletions", "Keeps files", set()),
        ("hooks/guard.py", "# type =", '# owners = ["@web"]\n# type =', set()),
        ("hooks/a.sh", '"ls"', '"ls", "pwd"', {"a/delete/passes[pwd]"}),
        ("hooks/guard.py", '"rm x"', '{ command = "rm x", expect = "git" }', {"guard/delete/blocks[rm x]"}),
        ("hooks/a.sh", "exit 0", "exit 2", OF_A | ADVICE),
        ("hooks/a.sh", "timeout = 10", "timeout = 1", OF_A | ADVICE),
        ("hooks/words.txt", "rm", "mv", OF_A | ADVICE),
        ("bin/my-shell", "1", "22", OF_A | ADVICE),
        ("hooks/hooklib/__init__.py", "", "x = 1", OF_GUARD | ADVICE),
    ],
)
def test_an_edit_runs_what_it_can_affect(repo, run_again, path, old, new, expected):
    assert run_again(lambda: repo.edit(path, old, new)) == expected


@pytest.mark.traces("REQ-041-391", "REQ-041-392")
def test_a_change_of_the_policy_runs_its_hook_s_examples(repo, run_again):
    assert run_again(lambda: repo.write("hooks/policy.toml", 'hook.guard.status = "trial"')) == OF_GUARD | ADVICE


@pytest.mark.traces("REQ-041-392")
def test_a_hook_depends_on_another_hook_s_file_that_it_names(repo, run_again):
    repo.edit("hooks/b.sh", "exit 0", 'grep -f "${0%/*}/words.txt"')
    assert run_again(lambda: repo.edit("hooks/words.txt", "rm", "mv")) == OF_A | OF_B | ADVICE


@pytest.mark.traces("REQ-041-391", "REQ-041-392")
@pytest.mark.parametrize(("code", "also"), [("asks = rewrite", OF_GUARD), ("rule = 'rewrite-history'", set())])
def test_only_a_hook_that_rewrites_depends_on_the_others(repo, run_again, code, also):
    repo.write("hooks/guard.py", f"{repo.read('hooks/guard.py')}\n{code}\n")
    assert run_again(lambda: repo.edit("hooks/a.sh", "exit 0", "exit 2")) == OF_A | ADVICE | also


@pytest.mark.traces("REQ-041-392")
def test_the_team_s_wrappers_count_for_every_hook_on_hooklib(repo, run_again):
    repo.hook("bash_authorize.py", 'settings.wrappers = { default = [], summary = "Ours." }\n' + HEADER, GUARD)
    policy = 'hook.bash_authorize.settings.wrappers = ["with-env"]'
    assert run_again(lambda: repo.write("hooks/policy.toml", policy)) >= OF_GUARD


@pytest.mark.traces("REQ-041-392")
def test_another_python_runs_everything(run_again, repo, monkeypatch):
    def switch():
        monkeypatch.setattr("sys.executable", str(repo.root / "bin/my-shell"))

    assert run_again(switch) == OF_A | OF_B | OF_GUARD | ADVICE


def test_a_failure_is_tried_again_after_any_edit_of_a_hook(repo, run_again):
    assert run_again(lambda: repo.edit("hooks/a.sh", "Refuses", "Stops"), fails=OF_B) == OF_B
