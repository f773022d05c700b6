"""Requirements as teams bring them from other tools, and the ids that are none."""

import pytest

from support.cli import hookbook
from support.repos import SPEC, Repo
from support.sites import Page, simple_repo

PATH, OWN = "docs/specs/001-guards.md", "REQ-001-001"
TEXT = "Logs MUST be kept."


def read(tmp_path, written):
    catalog = Repo(tmp_path).write(PATH, f"{SPEC}\n{written}\n").catalog()
    texts = {id: requirement.text for id, requirement in catalog.requirements.items() if id != OWN}
    return texts, [finding.message for finding in catalog.findings]


@pytest.mark.traces("REQ-010-143")
@pytest.mark.parametrize("id", ["FR-001", "SEC-12", "REQ-001-002", "NFR-PERF-1.2a", "R1"])
@pytest.mark.parametrize(
    "form",
    [
        "- **{id}**: {text}",
        "- {id}: {text}",
        "1. `{id}` — {text}",
        "- [x] **{id}.** {text}",
        "- [{id}] {text}",
        "- ✅ ({id}) {text}",
        "**ID:** {id}\n{text}",
        "- [{id}](https://example.com/{id}): {text}",
        "- **[{id}](other.md)**: {text}",
        '- <a id="x"></a>**{id}** {text}',
        "**{id}**\n{text}",
        "{id}: {text}",
        "### {id}\n\n{text}\n\n---\n\n### Other\n\nProse.",
        "### 2.1 Requirement {id}: {text}",
        "### Requirement: {id}\n\n{text}",
        "!!! note\n\n    - **{id}**: {text}",
        "{id}\n---\n\n{text}",
        "| Id | Text |\n|---|---|\n| {id} | {text} |",
        "No. | Key | Text | Ticket\n--|--|--|--\n1 | **{id}** | {text} | OPS-7",
        "| Text | Id |\n|---|---|\n| {text} | [{id}](x.md) |",
    ],
)
def test_the_ordinary_forms(tmp_path, form, id):
    assert read(tmp_path, form.format(id=id, text=TEXT)) == ({id: TEXT}, [])


@pytest.mark.traces("REQ-010-143")
@pytest.mark.parametrize(
    "written",
    [
        "- SEC-2: Logs MUST be kept.\n- SEC-1: They are masked.",
        "## Requirements\n\n- **SEC-1**: They are masked.",
        "| Id | Requirement |\n|---|---|\n| SEC-1 | They are masked. |",
    ],
)
def test_its_company_shows_a_requirement_without_a_keyword(tmp_path, written):
    texts, findings = read(tmp_path, written)
    assert texts["SEC-1"] == "They are masked."
    assert findings == []


@pytest.mark.traces("REQ-010-144")
@pytest.mark.parametrize(
    "written",
    [
        "UTF-8 MUST be used, as RFC-2119 and PROJ-42 say.",
        "- **UTF-8**: Files MUST be in it.\n- SHA-256: for digests\n- **RFC-2119**: defines MUST",
        "- **US-001**: As a user I MUST be safe.\n- RUL-037: Files MUST change through Edit.",
        "- PROJ-42: the login is slow\n- PROJ-43 showed that guards MUST be quick.",
        "- **[PROJ-42](https://example.com/PROJ-42)**: The incident.",
        "## References\n\n- **PROJ-42**: The incident.\n- FR-9: In the other repository.",
        "The format MUST follow\nPROJ-42. It MAY change.",
        "FR-9 was dropped.",
        "- IPv4: It MUST work.\n- IPv6: It MUST work.\n- python3: It MUST be there.",
        "- US-1: I MUST be safe.\n- US-2: I MUST be quick.",
        f"### Notes ({OWN})",
        f"- {OWN} MUST be read with care.\n- [{OWN}](#x): The guard MUST refuse.",
        f"| Test | Requirement | State |\n|---|---|---|\n| test_rm | {OWN} | done |",
        "| Ticket | Summary |\n|---|---|\n| PROJ-42 | It MUST be mended. |",
    ],
)
def test_a_mention_is_neither_a_requirement_nor_a_problem(tmp_path, written):
    assert read(tmp_path, written) == ({}, [])


@pytest.mark.traces("REQ-010-014")
@pytest.mark.parametrize("written", ["- **SEC-1**: Logs are kept.", "- SEC-1: Logs must be kept.", "### SEC-1: Logs"])
def test_what_may_be_either_is_reported(tmp_path, written):
    _, [finding] = read(tmp_path, written)
    assert finding.startswith("it is not clear whether SEC-1 is a requirement")


@pytest.mark.traces("REQ-010-143")
@pytest.mark.parametrize("form", [r"- **FR\-001**: {}", r"- \[FR-001\] {}", r"| FR\-001 | {} |"])
def test_an_id_that_an_export_has_escaped(tmp_path, form):
    assert read(tmp_path, form.format(TEXT)) == ({"FR-001": TEXT}, [])


@pytest.mark.traces("REQ-010-014")
@pytest.mark.parametrize(
    "form", ["- AC{}: {}", "- **sec-{}**: {}", "SEC.{}: {}", "- SEC-A{}: {}", "- HTTP-{}: {}", "### Logs (FR-{})\n{}"]
)
def test_numbered_demands_that_cannot_be_read_are_reported(tmp_path, form):
    _, findings = read(tmp_path, "\n\n".join(form.format(number, TEXT) for number in (1, 2)))
    assert [finding.startswith("this looks like a requirement but cannot be read") for finding in findings] == [
        True
    ] * 2


@pytest.mark.traces("REQ-010-008")
@pytest.mark.parametrize("second", ["- **FR-1**: B MUST be.", "| FR-1 | B MUST be. |", "- FR-1: B MUST be."])
def test_two_demands_under_one_id_are_duplicates(tmp_path, second):
    _, [finding] = read(tmp_path, f"- **FR-1**: A MUST be.\n\n{second}")
    assert finding.startswith("duplicate id `FR-1`")


@pytest.mark.traces("REQ-010-143")
@pytest.mark.parametrize(("name", "spec"), [("002-a.MD", "002"), ("logs.markdown", "logs"), ("a/spec.md", "a/spec")])
def test_any_markdown_file_is_read(tmp_path, name, spec):
    repo = Repo(tmp_path).write(f"docs/specs/{name}", f"- FR-1: {TEXT}")
    assert repo.catalog().requirements["FR-1"].spec == spec


@pytest.mark.traces("REQ-010-014")
def test_a_requirement_in_another_kind_of_file_is_reported(tmp_path):
    [finding] = Repo(tmp_path).write("docs/specs/a.md.txt", f"- FR-1: {TEXT}").findings()
    assert finding.startswith("docs/specs/a.md.txt:1: FR-1 is not read")


@pytest.mark.traces("REQ-010-143", "REQ-040-141")
def test_such_ids_work_from_the_header_to_the_site(tmp_path, monkeypatch):
    spec = """\
        # Security

        | No. | Id | Text | Priority |
        |---|---|---|---|
        | 1 | SEC-1.2a | Deletions MUST be refused. | high |
        | 2 | none | An idea for later. | low |

        ### FR-2: Logs (planned)

        They MUST be kept:

        ```sh
        keep <logs>
        ```

        ## Closing

        See SEC-1.2a.
    """
    monkeypatch.chdir(tmp_path)
    repo = simple_repo(tmp_path).write("docs/specs/security.MD", spec).write("docs/index.md", "[It](specs/security.MD)")
    repo.edit("hooks/guard.sh", f'"{OWN}"', f'"{OWN}", "SEC-1.2a"').sync()
    assert hookbook("check").stdout.startswith("No problems in 1 hook, 3 requirements")
    repo.edit("docs/specs/security.MD", "high", "top")
    assert hookbook("trace", "sec-1.2A").stdout.startswith("SEC-1.2a: suspect")
    assert hookbook("review", "sec-1.2a").stdout.startswith("Recorded SEC-1.2a")
    assert hookbook("build").status == 0
    page = Page(tmp_path / "site/specs/security/index.html")
    assert {"SEC-1.2a", "FR-2"} <= set(page.ids)
    assert "#SEC-1.2a" in page.links
    assert "verified Deletions MUST be refused." in page.text
    assert "Priority: top" in page.text
    assert "<td>An idea for later.</td>" in page.html
    assert page.codes.count("keep <logs>\n") == 1
    assert "../../specs/security/#SEC-1.2a" in Page(tmp_path / "site/hooks/guard/index.html").links
    assert "docs/specs/100-next.md" in hookbook("new", "next", "--root", repo.hooklib().root).stdout
