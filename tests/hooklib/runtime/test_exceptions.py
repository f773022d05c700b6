"""The policy's `[[override]]` and `secrets`."""

import pytest

from support.policies import Team, rule

SCRATCH = '[[override]]\nprojects = ["~/scratch/*"]\n'
OFF = SCRATCH + 'hook.intercept_bash.status = "off"\n'


@pytest.mark.traces("REQ-055-342")
@pytest.mark.parametrize(
    ("change", "command", "elsewhere", "there"),
    [
        ('hook.intercept_bash.status = "off"', "rm x", "deny", "passthrough"),
        ('hook.intercept_bash.status = "trial"', "rm x", "deny", "passthrough"),
        ('hook.intercept_bash.verdicts.delete = "ask"', "rm x", "deny", "ask"),
        ('hook.bash_authorize.verdicts.git-push = "deny"', "git push", "ask", "deny"),
        ('hook.bash_authorize.verdicts.ours = "off"', "deployer release", "deny", "passthrough"),
        ('hook.bash_authorize.verdicts.lint = "off"', "make test && make lint", "allow", "passthrough"),
        ('hook.intercept_bash.settings.guarded.add = ["*.txt"]', "echo > a.txt", "passthrough", "deny"),
        ('hook.intercept_bash.settings.guarded.add = ["*.txt"]', "echo > a.csv", "deny", "deny"),
        ('hook.intercept_bash.settings.guarded.remove = ["*.csv"]', "echo > a.csv", "deny", "passthrough"),
    ],
)
def test_an_override_holds_only_in_its_projects(home, change, command, elsewhere, there):
    rules = rule("deny", 'match = ["deployer release"]') + rule("allow", 'match = ["make test"]', "test")
    rules += rule("allow", 'match = ["make lint"]', "lint")
    team = Team(home, f'[hook.intercept_bash]\nsettings.guarded.add = ["*.csv"]\n{rules}{SCRATCH}{change}')
    assert team.verdict(command) == elsewhere
    assert team.verdict(command, project=home / "scratch/a") == there


@pytest.mark.traces("REQ-055-342")
def test_a_later_override_wins(home):
    team = Team(home, OFF + '[[override]]\nprojects = ["~/scratch/real"]\nhook.intercept_bash.status = "active"')
    assert team.verdict("rm x", project=home / "scratch/real") == "deny"
    assert team.verdict("rm x", project=home / "scratch/other") == "passthrough"


@pytest.mark.traces("REQ-055-334")
def test_the_agent_cannot_move_into_an_override(home):
    team = Team(home, OFF)
    assert team.verdict("cd ~/scratch/a && rm x") == "deny"
    assert team.verdict("rm x", cwd=home / "scratch/a") == "deny"
    assert team.verdict("rm x", HOOKBOOK_OVERRIDES="0") == "deny"


@pytest.mark.traces("REQ-055-334")
def test_a_project_cannot_claim_an_override_with_a_home_of_its_own(home):
    team = Team(home, OFF)
    (team.project / "fake").mkdir()
    (team.project / "fake/scratch").symlink_to(home)
    assert team.verdict("rm x", HOME=str(team.project / "fake")) == "deny"
    assert team.verdict("rm x", project=home / "scratch/a", HOME="/*") == "deny"


@pytest.mark.traces("REQ-055-347")
@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("cat config/master.yml", "ask"),
        ("git show HEAD:config/master.yml", "ask"),
        ("grep -r x vault", "ask"),
        ("cat ~/.deployrc", "ask"),
        ("grep -r --include=*.sops x .", "ask"),
        ("cat .env", "ask"),
        ("ruff check config/master.yml", "passthrough"),
        ("cat config/app.yml master.yml", "allow"),
    ],
)
def test_the_team_s_secrets_join_the_built_in_ones(home, command, verdict):
    policy = 'secrets = ["config/master.*", "vault/", "~/.deployrc", "*.sops"]\n' + rule(
        "allow", 'match = ["ruff check"]'
    )
    assert Team(home, policy).verdict(command) == verdict
