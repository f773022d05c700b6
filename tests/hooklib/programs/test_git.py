import pytest

from support.shell import PROJECT, answer, effects, verdict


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
    config get --show-origin user.name
    config list --name-only
    config --get-regexp '^user\\.'
    -c core.pager= log
    diff --no-index a b
    clean -nd
    apply --check a.patch
    log -S --force --decorate-refs=refs/tags
    diff -I '^#' -B --src-prefix=a/
    blame -C -w --date short a.py
    describe --tags --exclude 'rc*'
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
    diff --no-index /home/dev/notes b
    config --global -l
    config --get-regexp .
    config --get-regexp '^user|http'
    clean -d
    apply a.patch
    apply --check --apply a.patch
    rm a
    rm -f --cached a
    checkout fix/next.js
    restore --help
    stash drop --help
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
    reflog expire --dry-run --all
    reflog delete -n HEAD@{2}
    filter-repo --dry-run --path a
    gc
    symbolic-ref HEAD refs/heads/a
    config list --file /home/dev/notes
    config --global list --file /home/dev/notes
    stash list -- --output=out
    stash show -p --include-untracked
    rev-list -L --output=out
    range-diff --src-prefix -- --output=out
    blame --since -- --output=out a.py
    diff --stat --check /home/dev/notes a
    log --format=%G?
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
    "force-push": "push -uf a b | push --force-w a | push a +b | push a :b | push -d a b | push --prune a",
    "git-push": "push | -C a push -u origin main | --unknown value push | subtree push --prefix a b c",
    "discard-work": """reset --har | checkout . | checkout HEAD a | checkout app.py | checkout -f main | restore -SW a
        | switch -f main | clean -xdf | branch -df a | stash drop | worktree remove --force a
        | submodule foreach git reset --hard | rebase -x 'git clean -f' main | rm -f a | read-tree --reset -u HEAD
        | checkout-index -fa | submodule deinit -f --all""",
    "rewrite-history": """reflog expire --all | reflog expire -n --no-dry-run --all | filter-repo --path a
        | update-ref -d refs/heads/a | gc --prune=now | prune | lfs migrate import | replace a b""",
    "print-secret": "credential fill | config github.token",
    "skip-commit-hooks": """commit -an | commit --no-verif | merge --no-verify a | config core.hooksPath /dev/null
        | config core.hooksPath '' | config --unset core.hooksPath""",
    "client-config": "rm .claude/settings.json | mv .claude/settings.json a | clone --depth 1 url ~/.claude/skills/a",
    "read-secret": """diff .env | log -p -- .env | log -L1,2:.env | cat-file -p HEAD:.env | grep a .env | show :0:.env
        | config list -f .env | log --diff-merges=1 -- .env | status -v -- .env""",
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


def test_piped_names_are_checked_out_as_files():
    assert answer("git diff --name-only | xargs git checkout")["rule"] == "discard-work"


def test_ls_files_yields_only_what_is_below_its_operands():
    assert [access.path for access in effects("git ls-files src | xargs wc -l").reads] == [f"{PROJECT}/src"]
