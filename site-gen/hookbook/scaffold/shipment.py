"""What the installed package copies into a team's repository, and keeps fresh there."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import distribution

from hookbook import traces
from hookbook.catalog.load import Source
from hookbook.catalog.model import Catalog
from hookbook.catalog.presets import preset_files
from hookbook.catalog.specs import RULING_ID
from hookbook.evidence.digest import ignore_patterns
from hookbook.scaffold.writing import render
from hookbook.staging.copy import staged_files
from hookbook.trace.results import RESULTS_FOLDER

ATTRIBUTES_PATH = ".gitattributes"
IGNORE_PATH = ".gitignore"
WORKFLOW_PATH = ".github/workflows/hooks.yml"
_REQUIREMENT = re.compile(r"^- \*\*(REQ-\d+-\d+).*\n(?: +\S.*\n)*", re.MULTILINE)


@traces(spec="065", story="US-014", reqs=["REQ-065-003", "REQ-065-102"])
def install_source() -> str:
    """What pip can install this very hookbook from on another machine; empty unless it came from a git server."""
    origin = json.loads(distribution("hookbook").read_text("direct_url.json") or "{}")
    if origin.get("vcs_info", {}).get("vcs") != "git" or origin["url"].startswith("file:"):
        return ""
    url = re.sub(r"(?<=//)[^/]*@", "", origin["url"]) if origin["url"].startswith("http") else origin["url"]
    folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"git+{url}@{origin['vcs_info']['commit_id']}{folder}"


def with_library_marked(attributes: bytes) -> bytes:
    """A `.gitattributes` that has a forge fold hooklib away in a review, unless the team has decided otherwise."""
    if re.search(rb"hooks/hooklib.*linguist-generated", attributes):
        return attributes
    return _with_line(attributes, b"/hooks/hooklib/** linguist-generated gitlab-generated")


@traces(spec="065", story="US-014", reqs=["REQ-065-103"])
def with_results_ignored(ignored: bytes) -> bytes:
    """A `.gitignore` that keeps the results of pytest out of git, unless the team has decided otherwise."""
    is_decided = ignore_patterns(ignored).check_file(f"{RESULTS_FOLDER}/junit.xml").include is not None
    return ignored if is_decided else _with_line(ignored, f"/{RESULTS_FOLDER}/".encode())


def _with_line(content: bytes, line: bytes) -> bytes:
    ending = b"\r\n" if b"\r\n" in content else b"\n"
    return content + (ending if content and not content.endswith(b"\n") else b"") + line + ending


@traces(spec="065", story="US-014", reqs=["REQ-065-100", "REQ-065-101", "REQ-065-104", "REQ-065-279"])
def shipment(*, with_hooks: bool) -> dict[str, bytes]:
    """The files by path: hooklib, the workflow and, if wanted, the hooks with their presets, specs and rulings."""
    catalog = Source.at(None, with_documents=True).catalog
    code = staged_files(catalog, catalog.hooks.values() if with_hooks else ())
    files = {f"hooks/{path}": (catalog.root / "hooks" / path).read_bytes() for path in code}
    files[WORKFLOW_PATH] = render("workflow.yml", source=install_source()).encode()
    if with_hooks:
        files |= {path: text.encode() for path, text in _documents(catalog)}
        files |= {path: (catalog.root / path).read_bytes() for path in preset_files(catalog.root)}
    return dict(sorted(files.items()))


@traces(spec="065", story="US-014", reqs=["REQ-065-004"])
def _documents(catalog: Catalog) -> Iterator[tuple[str, str]]:
    tagged = (tag.reqs for tag in catalog.tags if tag.location.path.startswith("hooks/"))
    cited = {citation.id for each in (*tagged, *(rule.traces for rule in catalog.rules)) for citation in each}
    wanted = [citation.id for hook in catalog.hooks.values() for citation in hook.rulings]
    for spec in catalog.specs:
        if any(requirement.id in cited for requirement in spec.requirements):
            # What the tool itself implements would stand in the team's matrix as uncovered.
            whole = (catalog.root / spec.location.path).read_text("utf-8")
            text = _REQUIREMENT.sub(lambda found: found[0] if found[1] in cited else "", whole)
            wanted += RULING_ID.findall(text)
            yield spec.location.path, text
    rulings = dict(catalog.rulings)
    while wanted:
        if ruling := rulings.pop(wanted.pop(), None):
            text = (catalog.root / ruling.location.path).read_text("utf-8")
            wanted += RULING_ID.findall(text)
            yield ruling.location.path, text
