"""What the shell guards do with paths, on a real file system where it matters."""

import pytest

from hooklib.rules.addresses import refuses_url
from hooklib.runtime.policy import load_policy
from support.shell import answer, answer_to, payload, verdict


@pytest.fixture
def project(home):
    folder = home / "project"
    (folder / "src").mkdir(parents=True)
    (folder / "src/a.py").touch()
    (home / "diary").touch()
    return folder


@pytest.mark.traces("REQ-020-141")
@pytest.mark.parametrize(
    ("command", "mentions_scratch"),
    [
        ("echo > a.py", True),
        ("ls | tee a.txt", True),
        ("sed -i 1d a.py", False),
        ("python3 -c \"open('a', 'w')\"", False),
        ("cp /tmp/claude-1/a a.py", False),
        ("echo > .claude/notes", False),
        ("echo > package-lock.json", False),
    ],
)
def test_the_escape_is_mentioned_only_where_it_exists(command, mentions_scratch):
    assert ("/tmp/claude-" in answer(command, "intercept_bash")["instead"]) == mentions_scratch


@pytest.mark.traces("REQ-020-141")
@pytest.mark.parametrize(
    "path", ["a.py", ".env", "package-lock.json", ".git/config", "/home/dev/.claude/hooks/a.py", ".claude/notes"]
)
def test_write_is_advised_only_where_write_is_not_denied(path):
    advice = answer(f"echo > {path}", "intercept_bash")["instead"]
    write = {**payload(""), "tool_name": "Write", "tool_input": {"file_path": path, "content": ""}}
    assert ("Write" in advice) == (answer_to(write, "intercept_write")["verdict"] != "deny")


@pytest.mark.traces("REQ-020-138")
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("touch .claude/x", "claude-folder"),
        ("rm -r .claude", "claude-folder"),
        ("cd ~/.claude && echo > notes", "claude-folder"),
        ("curl -o ~/.claude/x https://example.com", "claude-folder"),
        ("echo > /tmp/claude-1/.claude/x", "claude-folder"),
        ("echo > .claude/worktrees/a/.claude/x", "claude-folder"),
        ("echo > .claude/worktrees/../x", "claude-folder"),
        ("echo > .claude/worktrees/a/a.py", "redirect"),
        ("echo > .claude-notes", None),
    ],
)
def test_the_claude_folder(command, expected):
    assert answer(command, "intercept_bash")["rule"] == expected


@pytest.mark.traces("REQ-020-139")
def test_a_link_out_of_scratch_is_not_scratch(project, tmp_path, monkeypatch):
    (tmp_path / "out").symlink_to(project)
    policy = load_policy()
    policy["hooks"]["intercept_bash"]["defaults"]["scratch"] = [str(tmp_path)]
    monkeypatch.setattr("hooklib.runtime.introspect._policy", lambda: policy)
    assert verdict(f"echo > {tmp_path}/a.py", "intercept_bash") == "passthrough"
    assert verdict(f"echo > {tmp_path}/out/a.py", "intercept_bash") == "deny"


@pytest.mark.traces("REQ-025-010")
@pytest.mark.parametrize(
    ("target", "expected"),
    [
        *[(path, "deny") for path in ["//", "/.", "/usr/..", "/*/*", "/etc/", "/{bin,x}", "/Users/ana", "/home/$USER"]],
        *[(path, "deny") for path in ["~/", "~/.", "~/*", "~/.*", "~dev", "../../dev", "${HOME:?}/", "/System"]],
        *[(path, "ask") for path in ["'~'", "~/*.log", "~/a/*", "/tmp", "/tmp/*", "/usr/local/x", "/home/$x", "."]],
    ],
)
def test_vital_folders_in_any_spelling(target, expected):
    assert verdict(f"rm -rf {target}") == expected


@pytest.mark.traces("REQ-025-010")
def test_a_link_to_home_is_home_only_with_a_slash(project, home):
    (project / "h").symlink_to(home)
    verdicts = [verdict(f"rm -rf {path}", cwd=project, home=home) for path in ("h", "h/", "h/*", "~/*")]
    assert verdicts == ["ask", "deny", "deny", "deny"]


@pytest.mark.traces("REQ-025-004", "REQ-025-009")
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat /usr/include/stdio.h /proc/cpuinfo /proc/self/status ~/.cargo/registry/a /tmp/a", "allow"),
        ("cat .env.example docs/env.md src/key.py id_rsa.pub *.json", "allow"),
        ("ls ~/Documents /root ..", "allow"),
        ("ls ~/.ssh", "passthrough"),
        ("echo ~/.aws/*", "passthrough"),
        ("cat ../other/a", "passthrough"),
        ("cd ~ && cat notes", "passthrough"),
        ("cd /tmp; cat ../a", "passthrough"),
        ("wc -l < ~/notes", "passthrough"),
        ("cat /proc/self/cwd/a", "passthrough"),
        ("cat /proc/self/cwd/../../../tmp/a", "passthrough"),
        ("find a |& xargs cat", "passthrough"),
        ("find 'a /b' | xargs cat", "passthrough"),
        ("grep -ra x /proc/net/..", "passthrough"),
        ("grep -r x /etc/NetworkManager", "passthrough"),
        ('find a | while read f; do read x; false || f="a/$x"; cat "$f"; done', "passthrough"),
        ('f=~/notes; for f in none*; do :; done; cat "$f"', "passthrough"),
        ("cat prod.tfvars", "passthrough"),
        ("cat config/secret.yaml", "passthrough"),
        ("cat /etc/ssl/cert.pem src/token.py secrets.example.yaml", "allow"),
        ("cat /dev/fd/3", "passthrough"),
        ("cat < /dev/tcp/example.com/80", "passthrough"),
        ("grep -r x /etc", "passthrough"),
        ("cat /etc/master.p*", "passthrough"),
        ("cat .[e]nv", "passthrough"),
        ("cat id_*", "passthrough"),
        ("echo ~/notes | xargs cat", "passthrough"),
        ("cat list | xargs cat", "passthrough"),
        ("find ~ -name a -exec cat {} +", "passthrough"),
        ("find . -name .env -exec cat {} +", "ask"),
        ("cat .ENV config/prod.env", "ask"),
        ("cat /proc/1/environ", "ask"),
        ("head *.pem", "ask"),
        ("source .env", "ask"),
    ],
)
def test_where_contents_may_come_from(command, expected):
    assert verdict(command) == expected


@pytest.mark.traces("REQ-025-004")
@pytest.mark.parametrize(
    ("planted", "command", "expected"),
    [
        (None, "cat ~/diary", "passthrough"),
        (None, "grep -r x ~/..", "passthrough"),
        (None, "cat src/* && grep -R x . && find . -type f | xargs cat", "allow"),
        ("link", "cat src/*", "passthrough"),
        ("link", "grep -r x .", "allow"),
        ("link", "grep -R x .", "passthrough"),
        ("link", "find . -exec cat {} +", "passthrough"),
        ("link", "find . -name '*.py' -exec cat {} +", "allow"),
        (".env", "find . -type f -exec cat {} +", "passthrough"),
        ("server.key", "cat src/*", "ask"),
        ("server.key", "grep -r x src", "passthrough"),
        ("server.key", "grep -r --include='*.py' x src", "allow"),
        ("a b", "find . -type f | xargs cat", "passthrough"),
        ("a b", "find . -type f -print0 | xargs -0 cat", "allow"),
        ("-r", "cd src && grep x *", "passthrough"),
    ],
)
def test_what_is_really_on_disk_counts(project, home, planted, command, expected):
    if planted == "link":
        (project / "src/link").symlink_to(home / "diary")
    elif planted:
        (project / "src" / planted).touch()
    assert verdict(command, cwd=project, home=home) == expected


def test_a_project_that_is_the_home_folder_leaves_out_its_dot_files():
    commands = ["grep -r password .", "grep -r token .config", "cat .zshrc", "cat notes/a.md"]
    assert [verdict(command, cwd="/home/dev") for command in commands] == ["passthrough"] * 3 + ["allow"]


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ('rm -rf "${TARGET:-$HOME}"', "delete-vital"),
        ("unset DIR; rm -rf $DIR/*", "delete-vital"),
        ("find . -name '*.o' | xargs rm", "delete-recursive"),
        ("ssh host rm -rf /var/www", "delete-recursive"),
        ("f() { f | f; }; f", "fork-bomb"),
        ('walk() { walk "$1/a" | sort; }; walk .', None),
    ],
)
def test_dangers_that_take_some_reading(command, rule):
    assert answer(command)["rule"] == rule


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("for f in $(find . -name '*.py'); do echo >> \"$f\"; done", "/redirect]"),
        ("cp /dev/null app.py", "/copy-in]"),
        ("sort -o app.py app.py", "/overwrite]"),
        ("cd /tmp/claude-1; echo > a.py", "since a `cd` can fail"),
        ("echo > /tmp/claude-1/$name.py", "written out in full"),
        ("make | tee build.log", "use `>` or `tee -a`"),
        ("xargs rm", "a file that is named at run time"),
    ],
)
def test_a_refusal_says_what_helps(command, said):
    assert said in answer(command, "intercept_bash")["reason"]


def test_leaving_the_client_s_sandbox_is_not_approved():
    event = {**payload(""), "tool_input": {"command": "ls", "dangerouslyDisableSandbox": True}}
    assert answer_to(event, "bash_authorize")["verdict"] == "passthrough"


@pytest.mark.traces("REQ-025-005")
@pytest.mark.parametrize(
    ("url", "approved"),
    [
        *[
            (url, True)
            for url in ["https://example.com/a?b=c", "HTTP://localhost:8080", "http://127.0.0.1/", "http://[::1]:1/"]
        ],
        *[
            (url, False)
            for url in ["example.com", "file:///etc/passwd", "https://user:pw@example.com/", "http://a%2eb/"]
        ],
        *[
            (f"http://{host}/", False)
            for host in ["169.254.0.1", "2851995649", "0xa9.254.0.1", "0251.254.0.1", "[fe80::1]"]
        ],
        *[(f"http://{host}/", False) for host in ["169.254.0.1.", "169-254-0-1.example.com", "metadata.example"]],
    ],
)
def test_which_urls_are_approved(url, approved):
    assert (not refuses_url(url)) == approved
