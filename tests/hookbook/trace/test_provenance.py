import pytest

from hookbook.trace.provenance import earlier_wordings, recordings
from support.cli import hookbook
from support.git import commit, git
from support.sites import Page, simple_repo

ID, SPEC = "REQ-001-001", "docs/specs/001-guards.md"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    repo = simple_repo(tmp_path).sync()
    commit(repo.root)
    return repo


def review_as(author, repo):
    assert hookbook("review", ID).status == 0
    git(repo.root, "commit", "-qam", "Review", f"--author={author} <a@example.com>", "--date=2026-03-04T12:00")


@pytest.mark.traces("REQ-045-443")
def test_the_old_wording_is_the_recorded_one_however_far_back(repo):
    commit(repo.edit(SPEC, "a deletion", "one deletion").root)
    git(repo.root, "mv", SPEC, "docs/specs/001-moved.md")
    commit(repo.edit("docs/specs/001-moved.md", "MUST", "MAY").root)
    assert "it used to say  The guard MUST refuse a deletion." in hookbook("trace", ID).stdout


@pytest.mark.traces("REQ-045-443")
def test_a_wording_that_was_never_committed_is_not_guessed(repo):
    repo.edit(SPEC, "MUST", "MAY")
    hookbook("review", ID)
    repo.edit(SPEC, "MAY", "SHOULD")
    assert earlier_wordings(repo.root, [ID]) == {}


@pytest.mark.traces("REQ-045-444")
def test_a_review_is_told_from_a_first_recording(repo):
    assert not recordings(repo.root)[ID].is_review
    review_as("Zoë", repo.edit(SPEC, "MUST", "MAY"))
    commit(repo.write("docs/specs/002-more.md", "- **REQ-002-001**: More.").sync().root)
    recording = recordings(repo.root)[ID]
    assert recording.is_review
    assert recording.author == "Zoë"
    repo.edit(SPEC, "MAY", "SHOULD")
    hookbook("review", ID)
    assert ID not in recordings(repo.root)


@pytest.mark.traces("REQ-045-443", "REQ-045-444")
def test_the_site_shows_the_change_and_the_last_review(repo):
    review_as("A *b*", repo.edit(SPEC, "MUST", "MAY"))
    repo.edit(SPEC, "MAY refuse", "MAY <never> refuse").edit(SPEC, "a deletion", "two")
    assert hookbook("build").status == 0
    for address in ("reference/matrix", "specs/001-guards"):
        page = Page(repo.root / "site" / address / "index.html")
        assert "Was: The guard MAY refuse a deletion.Now: The guard MAY <never> refuse two." in page.text
        assert "<del>a deletion.</del>" in page.html
        assert "The old wording was reviewed by A *b* on 2026-03-04" in page.text
