"""Where and when a team rule applies: `branches`, `projects`, `env`, `except` and `wildcards`."""

import os

import pytest

from support.git import commit, git
from support.policies import Team, checkout, rule

ON_MAIN = 'match = ["git commit"]\nbranches = ["main", "release/*"]'


@pytest.mark.traces("REQ-055-330")
@pytest.mark.parametrize(
    ("branch", "command", "applies"),
    [
        ("main", "git commit -m x", True),
        ("release/1.2", "cd src && git commit -m x", True),
        ("main-fix", "git commit -m x", False),
        ("fix", "git -C ../on-main commit -m x", True),
        ("fix", "cd ../on-main && git commit -m x", True),
        ("fix", "cd ..; bash -c 'git -C on-main commit'", True),
        ("main", "git -C ../on-fix commit -m x", False),
        ("main", "cd ../plain && git commit -m x", False),
        ("fix", "git commit -m x && git switch main", False),
        ("fix", "git checkout -- a.py && git branch && git commit -m switch", False),
    ],
)
def test_the_branch_is_that_of_the_command_s_folder(home, branch, command, applies):
    checkout(home / "project", branch), checkout(home / "on-main"), checkout(home / "on-fix", "fix")
    assert Team(home, rule("deny", ON_MAIN)).applies(command) == applies


@pytest.mark.traces("REQ-055-333")
@pytest.mark.parametrize(
    "command",
    [
        "git switch main && git commit -m x",
        "git -C . checkout main; git commit",
        "git branch -M main && git commit",
        "gh pr checkout 7 && git commit",
        'cd "$APP_DIR" && git commit',
        "git --git-dir=../on-main/.git commit",
        "GIT_DIR=../on-main/.git git commit",
        "git clone https://example.com/a && cd a && git commit",
        "git submodule foreach git commit",
        r"find .. -name setup.py -execdir git commit \;",
    ],
)
def test_an_unknown_branch_counts_for_a_denial(home, command):
    checkout(home / "project", "fix")
    assert "which cannot be told" in Team(home, rule("deny", ON_MAIN)).decision(command).found


@pytest.mark.traces("REQ-055-333", "REQ-055-334")
@pytest.mark.parametrize(
    ("branch", "command", "applies"),
    [
        ("fix/a", "git commit -m x", True),
        ("main", "git commit -m x", False),
        ("fix/a", "git switch main && git commit -m x", False),
        ("main", "cd nested && git commit -m x", False),
    ],
)
def test_an_approval_needs_a_known_branch_in_the_start_folder(home, branch, command, applies):
    checkout(home / "project", branch), checkout(home / "project/nested", "fix/b")
    policy = rule("allow", 'match = ["git switch"]', "switch") + rule(
        "allow", 'match = ["git commit"]\nbranches = ["fix/*"]'
    )
    assert (Team(home, policy).verdict(command) == "allow") == applies


@pytest.mark.traces("REQ-055-330", "REQ-055-331")
def test_a_real_worktree_has_its_own_branch_and_shares_the_remote(home):
    team = Team(home, rule("deny", f'{ON_MAIN}\nprojects = ["github.com/acme/*"]'))
    (team.project / "a").write_text("")
    commit(team.project)
    git(team.project, "remote", "add", "origin", "git@github.com:acme/shop.git")
    git(team.project, "worktree", "add", "-b", "release/1", "../release")
    git(team.project, "checkout", "--detach")
    assert team.applies("git commit", project=home / "release")
    assert not team.applies("git commit")


@pytest.mark.traces("REQ-055-333")
def test_a_head_that_cannot_be_read_is_unknown(home):
    team, head = Team(home, rule("deny", ON_MAIN)), checkout(home / "project", ".invalid") / ".git/HEAD"
    assert team.applies("git commit")
    head.unlink()
    os.mkfifo(head)
    assert team.applies("git commit")


@pytest.mark.traces("REQ-055-320")
@pytest.mark.parametrize(
    ("branch", "command", "applies"),
    [
        ("main", "git push", True),
        ("main", "git push -u origin HEAD", True),
        ("fix", "git push", False),
        ("main", "git push origin fix", False),
        ("main", "git push --tags", False),
        ("main", "git checkout -b fix && git push -u origin HEAD", False),
    ],
)
def test_a_push_that_names_no_branch_sends_the_current_one(home, branch, command, applies):
    checkout(home / "project", branch)
    assert Team(home, rule("deny", 'match = ["git push origin main"]')).applies(command) == applies


@pytest.mark.traces("REQ-055-331")
@pytest.mark.parametrize("glob", ["github.com/acme/*", "git@github.com:acme/*.git", "https://GitHub.com/acme/shop"])
@pytest.mark.parametrize(
    ("remote", "applies"),
    [
        ("git@github.com:acme/shop.git", True),
        ("https://user:token@github.com/Acme/shop.git/", True),
        ('"ssh://git@github.com:22/acme/shop" ; ours', True),
        ("ssh://git@ssh.github.com:443/acme/shop.git", True),
        ("git@github.com:acme-labs/shop.git", False),
        ("https://example.com/github.com/acme/shop", False),
        ("", False),
    ],
)
def test_a_remote_matches_in_every_spelling(home, glob, remote, applies):
    checkout(home / "project", remote=remote)
    assert Team(home, rule("deny", f'match = ["make"]\nprojects = ["{glob}"]')).applies("make") == applies


@pytest.mark.traces("REQ-055-331")
@pytest.mark.parametrize(
    ("glob", "remote"),
    [
        ("dev.azure.com/acme/web/_git/shop", "git@ssh.dev.azure.com:v3/acme/web/shop"),
        ("gitlab.com/acme/*", "ssh://git@altssh.gitlab.com:443/acme/shop.git"),
        ("ssh.example.com/acme/*", "git@ssh.example.com:acme/shop.git"),
    ],
)
def test_a_forge_may_have_another_host_for_ssh(home, glob, remote):
    checkout(home / "project", remote=remote)
    assert Team(home, rule("deny", f'match = ["make"]\nprojects = ["{glob}"]')).applies("make")


@pytest.mark.traces("REQ-055-331")
@pytest.mark.parametrize(("owner", "applies"), [("acme", True), ("acme-labs", False)])
def test_an_owner_covers_its_repositories(home, owner, applies):
    checkout(home / "project", remote=f"git@github.com:{owner}/shop.git")
    assert Team(home, rule("deny", 'match = ["make"]\nprojects = ["github.com/acme"]')).applies("make") == applies


@pytest.mark.traces("REQ-055-333")
def test_a_remote_that_the_line_changes_is_unknown(home):
    checkout(home / "project", remote="git@example.com:a/b")
    team = Team(home, rule("deny", 'match = ["make"]\nprojects = ["github.com/acme/*"]'))
    assert team.applies("git remote set-url origin x && make")
    assert not team.applies("git remote -v && make")


@pytest.mark.traces("REQ-055-334")
@pytest.mark.parametrize(
    ("start", "command", "denied", "allowed"),
    [
        ("work/shop", "make", True, True),
        ("work/shop/api", "make", True, True),
        ("work", "make", False, False),
        ("workshop/a", "make", False, False),
        (".", "cd work/shop && make", True, False),
        ("work/shop", "cd ../../project && make", True, False),
        ("work/link", "make", True, False),
    ],
)
def test_a_cd_leads_into_a_denial_and_never_into_an_approval(home, start, command, denied, allowed):
    (home / "work/shop").mkdir(parents=True)
    (home / "work/link").symlink_to(home / "project")
    keys = 'match = ["make"]\nprojects = ["~/work/*"]'
    assert Team(home, rule("deny", keys)).applies(command, project=home / start) == denied
    assert Team(home, rule("allow", keys)).applies(command, project=home / start) == allowed


@pytest.mark.traces("REQ-055-332", "REQ-055-333")
@pytest.mark.parametrize(
    ("inherited", "command", "applies"),
    [
        ("", "aws s3 rm x", False),
        ("prod-eu", "aws s3 rm x", True),
        ("dev", "AWS_PROFILE=prod aws s3 rm x", True),
        ("prod", "AWS_PROFILE=dev aws s3 rm x", False),
        ("", "export AWS_PROFILE=prod; bash -c 'aws s3 rm x'", True),
        ("", "env AWS_PROFILE=prod timeout 9 aws s3 rm x", True),
        ("", "AWS_PROFILE=prod true; aws s3 rm x", False),
        ("prod", "unset AWS_PROFILE; aws s3 rm x", False),
        ("dev", 'AWS_PROFILE="$1" aws s3 rm x', True),
        ("dev", "source prod.sh && aws s3 rm x", True),
        ("dev", "export $(xargs < prod.vars) && aws s3 rm x", True),
        ("dev", "export STAMP=$(date) && aws s3 rm x", False),
        ("dev", "wipe() { aws s3 rm x; }; AWS_PROFILE=prod wipe", True),
        ("dev", "source prod.sh && AWS_PROFILE=dev aws s3 rm x", False),
        ("dev", "source .venv/bin/activate && aws s3 rm x", False),
    ],
)
def test_the_line_s_variables_come_before_the_environment(home, inherited, command, applies):
    team = Team(home, rule("deny", 'match = ["aws"]\nenv = { AWS_PROFILE = "prod*" }'))
    assert team.applies(command, AWS_PROFILE=inherited) == applies


@pytest.mark.traces("REQ-055-332", "REQ-055-005")
@pytest.mark.parametrize(
    ("inherited", "command", "applies"),
    [
        ("dev", "deployer release", True),
        ("prod", "deployer release", False),
        ("prod", "STAGE=dev deployer release", True),
        ("dev", "STAGE=prod deployer release", False),
        ("dev", "STAGE=dev OTHER=dev deployer release", False),
        ("dev", "STAGE='dev;x' deployer release", False),
        ("dev", "env -u STAGE deployer release", False),
        ("", "export STAGE=dev; env STAGE=dev timeout 9 deployer release", True),
        ("", "STAGE=dev deployer release && make check | tail", True),
        ("", "STAGE=dev deployer release && STAGE=dev make check", False),
        ("", "export STAGE=dev; deployer release && git status", False),
    ],
)
def test_an_approval_lifts_the_gate_of_the_variable_that_it_names(home, inherited, command, applies):
    policy = rule("allow", 'match = ["deployer release"]\nenv = { STAGE = "dev*" }')
    team = Team(home, policy + rule("allow", 'match = ["make check"]', "other"))
    assert (team.verdict(command, STAGE=inherited) == "allow") == applies


@pytest.mark.traces("REQ-055-337")
@pytest.mark.parametrize(
    ("verdict", "match", "exempt", "command", "applies"),
    [
        ("deny", "python", "uv run python", "uv run python app.py", False),
        ("deny", "python", "uv run python", 'cd /tmp && timeout 9 uv run python "$f"', False),
        ("deny", "python", "uv run python", "python3 app.py", True),
        ("deny", "python", "uv run python", "uv run python a.py && python b.py", True),
        ("deny", "python", "uv run python", "python a.py uv run python", True),
        ("deny", "python", "uv run python", 'uv run python "$(python b.py)"', True),
        ("deny", "kubectl apply", "kubectl apply --dry-run", "kubectl apply --dry-run=client", False),
        ("deny", "kubectl apply", "kubectl apply --dry-run", "kubectl apply --dry-run=none", True),
        ("deny", "kubectl apply", "kubectl apply --dry-run", "kubectl apply --dry-run $1", True),
        ("deny", "make", "make lint", "make lint deploy", True),
        ("deny", "git push", "git push origin fix", "git push origin fix main", True),
        ("deny", "./manage.py", "./manage.py check", "python manage.py check", False),
        ("allow", "npm run", "npm run deploy", "npm run lint", True),
        ("allow", "npm run", "npm run deploy", "npm run --silent deploy", False),
        ("allow", "uv run", "deployer", "uv run deployer", False),
    ],
)
def test_an_exception_covers_only_its_own_part(home, verdict, match, exempt, command, applies):
    assert Team(home, rule(verdict, f'match = ["{match}"]\nexcept = ["{exempt}"]')).applies(command) == applies


@pytest.mark.traces("REQ-055-320", "REQ-055-321")
@pytest.mark.parametrize(
    ("verdict", "match", "command", "applies"),
    [
        ("allow", "npm run test:*", "npm run test:unit", True),
        ("allow", "npm run test:*", "npm run deploy test:unit", False),
        ("allow", "npm run test:?*", "npm run test:unit", False),
        ("allow", "make test*", "make test-a test-b", True),
        ("allow", "make test*", "make test-a deploy", False),
        ("allow", "make *", "make SHELL=./x", False),
        ("allow", "ruff check *", "ruff check ../other", False),
        ("allow", "./scripts/test-*", "scripts/test-api.sh", True),
        ("allow", "./scripts/*", "scripts/../deploy.sh", False),
        ("allow", "deployer --env=test-*", "deployer --env=test-1", True),
        ("allow", "deployer --env=test-*", "deployer --env=test-1 --env=prod", False),
        ("allow", "git push origin fix/*", "git push -n origin fix/a:main", False),
        ("deny", "git push origin release/*", "git push origin HEAD:release/1", True),
        ("deny", "git push * main", "git push fork main", True),
        ("deny", "git push --force*", "git push --force-with-lease", True),
        ("deny", "kubectl --context prod-*", "kubectl get pods --context=prod-eu", True),
        ("deny", "kubectl --context prod-*", "kubectl get pods --context=dev", False),
        ("deny", "deploy-*", "./bin/deploy-web", True),
    ],
)
def test_a_wildcard_stands_for_text_within_a_word(home, verdict, match, command, applies):
    assert Team(home, rule(verdict, f'match = ["{match}"]\nwildcards = true')).applies(command) == applies


def test_a_star_is_plain_text_without_wildcards(home):
    team = Team(home, rule("allow", """match = ["npm run 'test:*'"]"""))
    assert team.applies("npm run 'test:*'")
    assert not team.applies("npm run test:unit")
