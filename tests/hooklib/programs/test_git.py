import pytest

from support.shell import answer, effects, verdict


def lines(text):
    return [f"git {line.strip()}" for line in text.strip().splitlines()]


APPROVED = lines("""
    --version
    status -sb --porcelain=v2
    -C sub --no-pager -c color.ui=never log --oneline -n5 --format='%h %s' main..HEAD -- src
    log -p -S name --since yesterday --author Ana
    log -- .env
    show HEAD~1:src/a.py
    show --stat HEAD
    diff --cached -U0 -- . ':!.env'
    blame -L 1,5 a.py
    grep -n -e a --and -e b -- '*.py'
    ls-files '*.py' | xargs wc -l
    branch -avv
    branch --contains HEAD
    branch --list 'fix/*'
    tag -l 'v*' --sort=-v:refname
    tag -n5 v1
    remote -v
    remote show origin
    ls-remote --tags origin v1.2
    stash list
    stash show -p 'stash@{0}'
    worktree list
    submodule status
    reflog -5 main
    config user.name
    config --get remote.origin.url
    symbolic-ref --short HEAD
    rev-parse --abbrev-ref HEAD
    rev-list --count HEAD
    check-ignore -v .env
""")
WITHHELD = lines("""
    -c core.pager=./x log
    -c alias.x=y status
    -p log
    --git-dir=/tmp/x log
    --exec-path=. status
    -C .. log
    -C "$repository" log
    log --output out
    log --outp=out
    log --format --output=out
    log --help
    log --show-signature
    diff --ext-diff
    diff /home/dev/notes a
    diff --no-index a b
    show 'HEAD:.en*'
    blame --contents ~/notes a
    grep -O./x a
    grep -f ~/notes
    hash-object -w a
    branch -v topic
    branch -m a b
    branch -d merged
    tag v1
    remote add a b
    remote -v update
    ls-remote ext::sh
    ls-remote --upload-pack=./x origin
    stash
    stash pop
    worktree remove a
    submodule update
    config user.name Dev
    config --unset user.name
    config edit
    config user.name --get
    config github.token
    symbolic-ref HEAD refs/heads/a
    fsck --lost-found
    fetch
    lg
    commit -m -n
    commit -mn
    checkout main
    checkout release/v1.2
    checkout -b a origin/a
    restore --staged a
    reset --soft HEAD~1
    clean -fn
    push -n
    merge -n topic
""")
ASKED = {
    "git-push": "push | -C a push -u origin main | --unknown value push | subtree push --prefix a b c",
    "discard-work": """reset --har | checkout . | checkout HEAD a | checkout app.py | checkout -f main | restore -SW a
        | switch -f main | clean -xdf | branch -df a | stash drop | worktree remove --force a | reflog expire --all
        | submodule foreach git reset --hard | rebase -x 'git clean -f' main""",
    "skip-commit-hooks": "commit -an | commit --no-verif | merge --no-verify a | config core.hooksPath /dev/null",
    "read-secret": "diff .env | log -p -- .env | log -L1,2:.env | cat-file -p HEAD:.env | grep a .env | show :0:.env",
}


@pytest.mark.traces("REQ-025-001")
@pytest.mark.parametrize("command", APPROVED)
def test_queries_are_approved(command):
    assert verdict(command) == "allow"


@pytest.mark.traces("REQ-025-002", "REQ-025-004")
@pytest.mark.parametrize("command", WITHHELD)
def test_the_rest_is_left_to_the_client(command):
    assert verdict(command) == "passthrough"


@pytest.mark.traces("REQ-025-007")
@pytest.mark.parametrize(
    ("command", "rule"), [(f"git {each.strip()}", rule) for rule, text in ASKED.items() for each in text.split("|")]
)
def test_dangers_are_asked_about(command, rule):
    assert answer(command)["rule"] == rule


@pytest.mark.parametrize("prefix", ["export HUSKY=0;", "env LEFTHOOK=0", "SKIP=ruff"])
def test_hook_managers_switches_count(prefix):
    assert answer(f"{prefix} git commit -m a")["rule"] == "skip-commit-hooks"


def test_git_rm_is_no_deletion():
    assert effects("git rm -r a").deletions == []
