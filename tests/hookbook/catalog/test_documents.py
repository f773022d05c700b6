"""Specs, rulings and tags."""

import pytest

from support.repos import Repo

SPEC = "docs/specs/001-guards.md"
RULING = "rulings/RUL-001-keep-files.md"
LINE = "- **REQ-001-001**: The guard MUST refuse a deletion."


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path).guard()


@pytest.mark.traces("REQ-010-009")
@pytest.mark.parametrize(
    "saved",
    [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, lambda text: text.replace("\n", "  \n")],
    ids=["crlf", "bom", "trailing-spaces"],
)
def test_files_read_the_same_however_they_were_saved(repo, saved):
    def read():
        catalog = repo.catalog()
        hook = catalog.hooks["guard"]
        return catalog.findings, catalog.specs, catalog.rulings, hook.rules, hook.on, hook.docstring

    clean = read()
    for path in (SPEC, RULING, "hooks/guard.py", "pyproject.toml"):
        (repo.root / path).write_bytes(saved(repo.read(path)).encode())
    assert read() == clean


@pytest.mark.traces("REQ-010-009")
def test_a_file_in_another_encoding_is_named(repo):
    (repo.root / RULING).write_bytes("---\ncafé".encode("latin-1"))
    assert f"{RULING}:2: this file is not UTF-8; save it as UTF-8" in repo.findings()


@pytest.mark.traces("REQ-010-009")
@pytest.mark.parametrize(
    "written",
    [
        "* **REQ-001-001**: Le café MUST be hot.",
        "- **REQ-001-001:** Le café MUST be hot.",
        "1. __REQ-001-001__ : Le café MUST be hot.",
        "- **REQ-001-001**: Le café\n  MUST be\nhot.\n\nOther prose.",
        "- **REQ-001-001**:\n    Le café MUST be hot.\n- Another item.",
        "**REQ-001-001**: Le café MUST be hot.\n## Notes",
    ],
)
def test_requirements_as_people_write_them(repo, written):
    catalog = repo.edit(SPEC, LINE, written).catalog()
    [requirement] = catalog.requirements.values()
    assert requirement.text == "Le café MUST be hot."
    assert requirement.story == "US-001"
    assert requirement.planned is False
    assert catalog.findings == ()


@pytest.mark.traces("REQ-010-009")
@pytest.mark.parametrize("start", ["**REQ-001-001** (planned):", "**REQ-001-001**: (Planned)"])
def test_a_planned_requirement(repo, start):
    [requirement] = repo.edit(SPEC, "**REQ-001-001**:", start).catalog().requirements.values()
    assert requirement.planned is True
    assert requirement.text == "The guard MUST refuse a deletion."


@pytest.mark.traces("REQ-010-014")
@pytest.mark.parametrize(
    "line",
    [
        "- **REQ-001-002** no colon.",
        "- SEC\u201112: The hyphen MUST be plain.",
        "- **req-001-002**: Lower case.",
        "- **REQ-001-002**:",
        "- FR-2 says that it MUST be so.",
        "- The id MUST come first (FR-2).",
        "> **FR-2**: A quotation MUST not count.",
        "<li>FR-2: HTML MUST not count.</li>",
        "| ABC-1 | XYZ-2 | One of them MUST be the id. |",
    ],
)
def test_an_unreadable_requirement_is_reported(repo, line):
    [finding] = repo.edit(SPEC, LINE, f"{LINE}\n{line}").findings()
    assert finding.startswith(f"{SPEC}:6: this looks like a requirement")


@pytest.mark.traces("REQ-010-019")
@pytest.mark.parametrize("block", ["```md\n{}\n```", "````\n```\n{}\n````", "~~~\n{}\n~~~", "    {}", "<!--\n{}\n-->"])
def test_an_id_in_a_code_block_defines_nothing(repo, block):
    catalog = repo.edit(SPEC, "## US", block.format("- **REQ-001-002**: Sample.") + "\n\n## US").catalog()
    assert list(catalog.requirements) == ["REQ-001-001"]
    assert catalog.findings == ()


@pytest.mark.traces("REQ-010-008", "REQ-010-014")
@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (SPEC, LINE, f"{LINE}\n{LINE}", f"6: duplicate id `REQ-001-001`, already used at {SPEC}:5"),
        (SPEC, LINE, f"{LINE}\n- **REQ-002-001**: Astray.", "6: REQ-002-001 stands in spec 001"),
        (SPEC, LINE, f"{LINE}\n```", "6: this code block or comment is never closed"),
        (SPEC, "deletion.", "deletion (RUL-007).", "5: there is no ruling `RUL-007`"),
        (RULING, "accepted", "acepted", "2: unknown status `acepted`; did you mean `accepted`?"),
        (RULING, "2026-01-02", "2026-13-02", "3: `date` must be a day"),
        (RULING, "date:", "supersedes: RUL-009\ndate:", "3: there is no ruling `RUL-009`"),
        (RULING, "date:", "date: :", "3: the front matter is not valid YAML"),
        (RULING, "---\n", "", "1: a ruling starts with `status:`"),
    ],
)
def test_a_mistake_in_a_spec_or_ruling(repo, path, old, new, expected):
    [finding] = repo.edit(path, old, new).findings()
    assert finding.startswith(f"{path}:{expected}")


@pytest.mark.traces("REQ-010-008")
def test_a_ruling_is_superseded_once_its_successor_is_accepted(repo):
    assert repo.ruling("RUL-002", "status: proposed\nsupersedes: [RUL-001]").findings() == []
    repo.ruling("RUL-002", "status: accepted\nsupersedes: [RUL-001]")
    assert repo.findings() == [repo.place("hooks/guard.py", "rulings") + ": RUL-001 is superseded; cite RUL-002"]


@pytest.mark.traces("REQ-010-010")
def test_tags_on_code_and_on_tests(repo):
    repo.write("lib/code.py", 'class A:\n    @traces(spec="001", reqs=["REQ-001-001"])\n    def b(self): ...')
    tests = """
        pytestmark = [pytest.mark.slow, pytest.mark.traces("M")]
        TEXT = '@traces(reqs=["only text"])'
        def helper(): ...
        @pytest.mark.traces("C")
        class TestGroup:
            @traces(reqs=["F"])
            def test_one(self): ...
    """
    repo.write("tests/test_it.py", tests).write(".venv/test_other.py", tests)
    assert [(tag.kind, tag.name, str(tag.location), tag.reqs[0].id) for tag in repo.catalog().tags] == [
        ("code", "A.b", "lib/code.py:3", "REQ-001-001"),
        *(("test", "TestGroup.test_one", "tests/test_it.py:8", id) for id in "MCF"),
    ]


@pytest.mark.traces("REQ-010-008", "REQ-010-010")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ('spec="002", reqs=["REQ-001-001"]', "the tag says spec 002, but REQ-001-001 belongs to spec 001"),
        ('story="US-002", reqs=["REQ-001-001"]', "the tag says story US-002, but REQ-001-001 belongs to story US-001"),
        ('reqs=["REQ-001-002"]', "there is no requirement `REQ-001-002`"),
        ("reqs=IDS", "this tag cannot be read"),
    ],
)
def test_a_wrong_tag(repo, arguments, message):
    [finding] = repo.write("code.py", f"@traces({arguments})\ndef f(): ...").findings()
    assert finding.startswith(f"code.py:1: {message}")


@pytest.mark.traces("REQ-010-008", "REQ-065-012")
def test_the_tags_of_copied_files_never_dangle(repo):
    repo.write("hooks/hooklib/a.py", '@traces(reqs=["REQ-900-001"])\ndef f(): ...')
    assert len(repo.findings()) == 1
    assert repo.edit("pyproject.toml", "name", 'copied = ["hooks/hooklib"]\nname').findings() == []


@pytest.mark.traces("REQ-010-008")
def test_the_tags_of_a_draft_bind_once_it_is_active(repo):
    repo.write("hooks/lib/a.py", '@traces(reqs=["REQ-900-001"])\ndef f(): ...')
    assert len(repo.edit("hooks/guard.py", "# type", '# files = ["lib"]\n# type').findings()) == 1
    assert repo.edit("hooks/guard.py", '"active"', '"draft"').findings() == []


@pytest.mark.traces("REQ-010-009")
def test_a_nested_list_reads_the_same_with_any_bullet(repo):
    [requirement] = repo.edit(SPEC, "a deletion.", "these:\n  * one\n  - two").catalog().requirements.values()
    assert requirement.text == "The guard MUST refuse these: - one - two"


@pytest.mark.traces("REQ-010-009")
def test_no_break_spaces_in_a_spec_or_ruling(repo):
    clean = repo.catalog()
    for path in (SPEC, RULING):
        repo.write(path, repo.read(path).replace(" ", "\N{NO-BREAK SPACE}"))
    assert repo.catalog() == clean
