import shutil

import pytest

from support.adopting import Project
from support.history import snapshot

SCRIPT = '#!/bin/sh\n# Greets the user by name.\n. "$(dirname "$0")/lib.sh"\necho "$WORD one"\n'


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path).files({"a.sh": SCRIPT, "lib.sh": "WORD=old\n"}).register(".claude/hooks/a.sh").adopt()
    project.repo.edit("hooks/a.sh", "Greets the user by name.", "Ours.")
    return project


def change(project, name, old, new):
    file = project.folder / ".claude/hooks" / name
    file.write_text(file.read_text().replace(old, new))
    return project


def update(project):
    return project.adopt(".", "--update").adopted["a.sh"]


@pytest.mark.traces("REQ-065-002", "REQ-065-275")
def test_newer_code_comes_in_under_the_teams_header(project):
    before = project.repo.read("hooks/a.sh")
    change(change(project, "a.sh", "one", "two"), "lib.sh", "old", "new")
    assert project.adopt().adopted["a.sh"]["update"] == "available"
    assert project.output_of("a") == "old one"
    assert update(project)["update"] == "taken"
    assert project.repo.read("hooks/a.sh") == before.replace(" one", " two")
    assert project.output_of("a") == "new two"
    assert update(project)["update"] == ""


def test_a_file_that_has_become_executable_is_named(project):
    (project.folder / ".claude/hooks/lib.sh").chmod(0o755)
    assert update(project)["notes"] == ["the original's lib.sh is executable, and the copy is not"]


@pytest.mark.traces("REQ-065-275")
def test_a_new_module_is_listed(project):
    change(project, "a.sh", "echo", '. "$(dirname "$0")/more.sh"; echo').files({"more.sh": "WORD=more"})
    update(project)
    assert project.output_of("a") == "more one"


@pytest.mark.traces("REQ-065-276")
@pytest.mark.parametrize(("file", "ours"), [("a.sh", "one"), ("lib.sh", "old")])
def test_an_edit_of_the_teams_holds_back_the_whole_hook(project, file, ours):
    project.repo.edit(f"hooks/{file}", ours, "ours")
    before = snapshot(project.repo.root / "hooks")
    kept = update(change(change(project, "a.sh", "one", "two"), "lib.sh", "old", "new"))
    assert snapshot(project.repo.root / "hooks") == before
    assert kept["update"] == "kept"
    assert '+echo "$WORD two"' in kept["diff"]


@pytest.mark.traces("REQ-065-276")
def test_an_edit_stays_when_the_original_changes_another_file(project):
    project.repo.edit("hooks/a.sh", "one", "ours")
    update(change(project, "lib.sh", "old", "new"))
    assert project.output_of("a") == "new ours"


@pytest.mark.traces("REQ-065-276")
def test_a_file_that_a_kept_hook_shares_stays(project):
    project.files({"b.sh": SCRIPT + "# b\n"}).register(".claude/hooks/b.sh").adopt().repo.edit(
        "hooks/b.sh", "one", "ours"
    )
    assert update(change(change(project, "b.sh", "one", "two"), "lib.sh", "old", "new"))["update"] == "kept"
    assert project.output_of("b") == "old ours"


@pytest.mark.traces("REQ-065-276")
def test_without_a_record_nothing_is_replaced(project):
    (project.repo.root / ".hookbook-adopted.json").unlink()
    assert update(change(project, "a.sh", "one", "two"))["update"] == "kept"
    assert list(project.hooks) == ["a"]


@pytest.mark.traces("REQ-065-275")
def test_a_renamed_hook_is_updated_from_a_moved_folder(project):
    (project.repo.root / "hooks/a.sh").rename(project.repo.root / "hooks/greet.sh")
    project.folder = shutil.move(project.folder, project.folder.with_name("v2"))
    change(project, "a.sh", "one", "two").adopt(".", "--update")
    assert project.output_of("greet") == "old two"


@pytest.mark.traces("REQ-065-276")
def test_another_script_of_the_same_name_replaces_nothing(project):
    project.folder = project.folder.with_name("other")
    project.files({"a.sh": "exit 0"}).register(".claude/hooks/a.sh").adopt(".", "--update")
    assert list(project.adopted) == ["a-2.sh"]


@pytest.mark.traces("REQ-065-275")
def test_a_layout_follows_the_files_of_its_original(tmp_path):
    project = Project(tmp_path).files({"hooks/a.sh": 'cat "$CLAUDE_PLUGIN_ROOT"/data/*', "data/1": "one"}, ".")
    project.register("${CLAUDE_PLUGIN_ROOT}/hooks/a.sh", file="hooks/hooks.json").adopt()
    (project.folder / "data/1").unlink()
    update(project.files({"data/2": "two"}, "."))
    assert project.output_of("a") == "two"


@pytest.mark.traces("REQ-065-277")
def test_a_new_registration_is_pointed_out(project):
    [note] = update(project.register(".claude/hooks/a.sh", matcher="Write"))["notes"]
    assert 'matcher = "Write" }, which the header\'s `on` lacks' in note


@pytest.mark.traces("REQ-065-275")
def test_a_module_that_came_with_another_hook_is_listed_too(project):
    project.files({"b.sh": '. "$(dirname "$0")/more.sh"', "more.sh": "WORD=more"}).register(
        ".claude/hooks/b.sh"
    ).adopt()
    update(change(project, "a.sh", "echo", '. "$(dirname "$0")/more.sh"; echo'))
    assert project.output_of("a") == "more one"


@pytest.mark.traces("REQ-065-276")
def test_one_script_is_not_updated_under_another_that_shares_its_module(project):
    project.files({"b.sh": SCRIPT + "# b\n"}).register(".claude/hooks/b.sh").adopt()
    change(project, "lib.sh", "old", "new").adopt(".claude/hooks/a.sh", "--update")
    assert "update both at once" in project.notes
    assert project.output_of("b") == "old one"
