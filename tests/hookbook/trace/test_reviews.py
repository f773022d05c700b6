import hashlib
import unicodedata

import pytest

from hookbook.trace.reviews import REVIEWS_PATH
from support.cli import hookbook
from support.git import commit, git
from support.sites import simple_repo

ID, SPEC = "REQ-001-001", "docs/specs/001-guards.md"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return simple_repo(tmp_path).edit(SPEC, "a deletion", "a déletion").sync()


def add(repo, line):
    return repo.write(SPEC, f"{repo.read(SPEC)}{line}\n")


@pytest.mark.traces("REQ-045-005", "REQ-045-006", "REQ-045-008")
def test_a_reworded_requirement_is_suspect_until_it_is_reviewed(repo):
    repo.edit(SPEC, "MUST", "MAY").sync()
    assert hookbook("check").stdout.startswith(f"{SPEC}:5: {ID} is suspect")
    assert hookbook("trace", ID).stdout.startswith(f"{ID}: suspect")
    assert hookbook("review", ID, "REQ-001-009").status == 2
    assert hookbook("check").status == 1
    assert hookbook("review", ID).stdout == f"Recorded {ID} in {REVIEWS_PATH}\n"
    assert hookbook("check").status == 0
    assert hookbook("review", ID).stdout == f"{ID} has not changed.\n"


@pytest.mark.traces("REQ-045-015")
def test_rewrapping_is_not_rewording(repo):
    repo.edit(SPEC, f"- **{ID}**: The guard ", f"* **{ID}:**  The guard  \n  ")
    repo.write(SPEC, unicodedata.normalize("NFD", repo.read(SPEC)))
    (repo.root / REVIEWS_PATH).write_text(repo.read(REVIEWS_PATH), "utf-8-sig", newline="\r\n")
    assert hookbook("check").status == 0


@pytest.mark.traces("REQ-045-006", "REQ-045-016")
def test_check_asks_for_a_first_fingerprint_and_writes_nothing(repo):
    (repo.root / REVIEWS_PATH).unlink()
    run = hookbook("check")
    assert run.status == 1
    assert f"{ID} has no fingerprint yet" in run.stdout
    assert not (repo.root / REVIEWS_PATH).exists()
    assert hookbook("sync").stdout == f"Wrote {REVIEWS_PATH}\n"
    assert hookbook("check").status == 0


@pytest.mark.traces("REQ-045-008", "REQ-045-017")
def test_an_uncovered_requirement_fails_unless_it_was_copied(repo):
    add(repo, "- **REQ-001-002**: Later.").sync()
    assert hookbook("check").stdout.startswith(f"{SPEC}:6: REQ-001-002 is uncovered")
    repo.edit("pyproject.toml", "name", f'copied = ["{SPEC}"]\nname')
    assert hookbook("check").status == 0
    repo.edit(SPEC, "MUST", "MAY")
    assert hookbook("check").stdout.startswith(f"{SPEC}:5: {ID} is suspect")


@pytest.mark.traces("REQ-045-018")
def test_a_planned_requirement_needs_neither_code_nor_a_fingerprint(repo):
    add(repo, "- **REQ-001-002** (planned): Later.")
    assert hookbook("check").status == 0


def test_an_unreadable_header_is_not_also_reported_as_a_gap(repo):
    repo.edit("hooks/guard.sh", "type =", "type")
    assert hookbook("check").stdout.endswith("\n1 problem.\n")


@pytest.mark.traces("REQ-045-007")
def test_reviews_of_neighbours_merge(repo):
    commit(add(repo, "- **REQ-001-002**: Second.").sync().root, "Start")
    reworded = repo.read(SPEC).replace("MUST", "MAY").replace("Second", "Next")
    commit(repo.write(SPEC, reworded).root, "Reword both")
    for branch, id in (("one", ID), ("two", "REQ-001-002")):
        git(repo.root, "switch", "-q", "-c", branch, "main")
        hookbook("review", id)
        git(repo.root, "commit", "-qam", "Review")
    git(repo.root, "merge", "-q", "--no-edit", "one")
    assert "suspect" not in hookbook("check").stdout


@pytest.mark.traces("REQ-045-007")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("format = 1", "format = 2", "upgrade hookbook"), ("\nREQ", "\n<<<<<<< HEAD\nREQ", ":5: this is not valid TOML")],
)
def test_a_file_that_cannot_be_read_is_reported_and_kept(repo, old, new, message):
    before = repo.edit(REVIEWS_PATH, old, new).read(REVIEWS_PATH)
    assert message in hookbook("check").stdout
    assert hookbook("review", ID).status == 1
    assert hookbook("trace").status == 1
    assert repo.read(REVIEWS_PATH) == before


def with_a_block(repo, block="\n  ```sh\n  rm old\n  ```"):
    (repo.root / REVIEWS_PATH).unlink()
    return add(repo.edit(SPEC, "déletion.", "déletion:"), block).sync()


def as_first_released(repo):
    """The file as it was before fingerprints covered blocks."""
    text = repo.catalog().requirements[ID].text
    return repo.write(REVIEWS_PATH, f'format = 1\n{ID} = "{hashlib.sha256(text.encode()).hexdigest()[:16]}"\n')


@pytest.mark.traces("REQ-045-140")
@pytest.mark.parametrize(
    "block",
    [
        "\n  ```sh\n  rm old\n  ```",
        "```\nx\n\nrm old\n```",
        "\n~~~\nrm old\n~~~",
        "  - ```\n    rm old\n    ```",
        "\n| a |\n|---|\n| rm old |",
        "> rm old",
        "  - **REQ-001-002** (planned): Nested.\n  - rm old",
    ],
)
def test_a_change_in_any_part_makes_it_suspect(repo, block):
    assert hookbook("check", "--root", with_a_block(repo, block).root).status == 0
    repo.edit(SPEC, "old", "new")
    assert f"{ID} is suspect" in hookbook("check").stdout


@pytest.mark.traces("REQ-045-140")
def test_a_block_that_is_added_makes_it_suspect(repo):
    add(repo, "\n  ```\n  rm old\n  ```")
    assert f"{ID} is suspect" in hookbook("check").stdout


@pytest.mark.traces("REQ-045-015")
def test_what_stands_beside_a_requirement_is_not_part_of_it(repo):
    with_a_block(repo).write(SPEC, repo.read(SPEC).replace("\n  ", "\n    "))
    add(repo, "  <!-- A comment. -->\n\nOther prose.\n\n```\nother code\n```")
    assert hookbook("check").status == 0


@pytest.mark.traces("REQ-045-141", "REQ-045-142")
def test_only_a_review_makes_an_old_fingerprint_cover_a_block(repo):
    add(as_first_released(with_a_block(repo)), "- **REQ-001-002**: New.")
    repo.edit("hooks/guard.sh", f'"{ID}"', f'"{ID}", "REQ-001-002"').edit(SPEC, "old", "older").sync()
    run = hookbook("check")
    assert run.status == 0
    assert f"a change to a code block of {ID} would go unnoticed" in run.stdout
    assert hookbook("review", ID).stdout.startswith(f"Recorded {ID}")
    assert "unnoticed" not in hookbook("check").stdout
    repo.edit(SPEC, "older", "new")
    assert f"{ID} is suspect" in hookbook("check").stdout


@pytest.mark.traces("REQ-045-141")
def test_another_id_that_is_nested_stays_in_the_text_that_was_fingerprinted(repo):
    requirements = add(repo, "  - FR-1: It MUST be so.").catalog().requirements
    assert requirements[ID].text == "The guard MUST refuse a déletion. - FR-1: It MUST be so."
    assert requirements["FR-1"].text == "It MUST be so."
