"""The manual's rules with conditions, an override and secrets, as a team uses them in a set with no shipped hook."""

import json
import re
import shutil

import pytest

from hookbook.catalog.load import load_hooks
from hookbook.repository.generated import stale_files, sync
from support.cli import hookbook
from support.git import require_git
from support.repos import PROJECT_ROOT, Repo

SAMPLES = re.findall(r"(?ms)^```toml\n(.*?)^```$", (PROJECT_ROOT / "docs/rule-conditions.md").read_text("utf-8"))
EXCEPTIONS = """\
secrets = ["config/master.*"]

[[override]]
projects = ["~/scratch/*"]
hook.team_rules.status = "off"

[[rule]]
id = "lint"
summary = "Linting needs no prompt at work."
match = ["make lint"]
projects = ["~/work/*"]
verdict = "allow"
allows = ["make lint"]
passes = ["make lint", "make lint install"]
"""
APPLIES = "The override for ~/scratch/* applies here: team_rules is off."


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    require_git()
    root = tmp_path_factory.mktemp("policy") / "team"
    assert hookbook("init", root, "--empty").status == 0
    return Repo(root).write("hooks/policy.toml", "\n".join([EXCEPTIONS, *SAMPLES])).sync()


@pytest.mark.traces("REQ-055-345")
def test_explain_says_whether_an_override_applies(team, home):
    there, elsewhere = (
        hookbook("explain", "--root", team.root, "--cwd", folder, "python a.py").stdout
        for folder in (home / "scratch/a", home)
    )
    assert APPLIES in there
    assert re.search(r"team_rules: not run\s+because +an override switches it off here", there)
    assert "Verdict: passthrough" in there
    assert "does not apply here" in elsewhere
    assert "Verdict: deny, by team_rules/uv-run" in elsewhere
    assert "These files count as secret too: config/master.*." in elsewhere


@pytest.mark.traces("REQ-055-341", "REQ-055-345")
def test_the_rules_pass_their_examples_and_status_shows_where_they_are_off(team, home, monkeypatch):
    deployed = hookbook("deploy", "--root", team.root)
    assert deployed.status == 0, deployed.stderr
    (home / "scratch/a").mkdir(parents=True)
    monkeypatch.chdir(home / "scratch/a")
    status = hookbook("status", "--root", team.root).stdout
    assert re.search(r"team_rules +yes +yes +off here", status)
    assert APPLIES in status


@pytest.mark.traces("REQ-055-640")
def test_status_tries_the_generated_hook_without_its_repository(tmp_path, home, monkeypatch):
    repo = Repo(tmp_path / "team").hooklib().write("hooks/policy.toml", SAMPLES[1])
    assert hookbook("deploy", "--root", repo.root).status == 0
    shutil.rmtree(repo.root)
    monkeypatch.chdir(home)
    assert re.search(r"team_rules +yes +- +yes", hookbook("status").stdout)
    next(home.glob(".claude/hooks/*/team_rules.py")).write_text("")
    assert re.search(r"team_rules +yes +NO +NO", hookbook("status").stdout)


@pytest.mark.traces("REQ-055-348")
def test_the_site_shows_conditions_overrides_and_secrets(team):
    built = hookbook("build", "--root", team.root)
    assert built.status == 0, built.stderr
    page = team.read("site/reference/team-policy/index.html")
    assert "on the branch <code>main</code> or <code>release/*</code>" in page
    assert "team_rules is off" in page
    assert "<code>config/master.*</code>" in page
    assert "<code>~/scratch/*</code>" in team.read("site/hooks/team_rules/migrations/index.html")


def test_the_model_s_guide_names_the_conditions(team):
    assert "Conditions: on the branch `main` or `release/*`; in" in team.read("hooks/skills/shell-guards/SKILL.md")


@pytest.mark.traces("REQ-055-343", "REQ-055-641")
def test_removing_the_last_rule_removes_the_registration_and_the_script(tmp_path):
    repo = Repo(tmp_path).hooklib().write("hooks/policy.toml", SAMPLES[1])
    sync(load_hooks(repo.root))
    assert "team_rules.py" in repo.read("hooks/hooks.json")
    catalog = load_hooks(repo.write("hooks/policy.toml", "").root)
    assert "hooks/team_rules.py" in [finding.location.path for finding in stale_files(catalog)]
    sync(catalog)
    assert not (repo.root / "hooks/team_rules.py").exists()
    assert "team_rules.py" not in repo.read("hooks/hooks.json")
    assert json.loads(repo.read("hooks/policy.json"))["hooks"] == {}


def test_a_deploy_names_the_rules_whose_hook_it_leaves_out(tmp_path):
    repo = Repo(tmp_path).guard().hooklib().write("hooks/policy.toml", SAMPLES[1])
    deployed = hookbook("deploy", "--root", repo.root, "--without", "team_rules")
    assert "these team rules do nothing without team_rules: uv-run." in deployed.stderr
