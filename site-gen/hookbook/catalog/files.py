"""Reading the text of a source file. One that cannot be read becomes a finding."""

from pathlib import Path

from hookbook import traces
from hookbook.catalog.model import Finding, Location


@traces(spec="010", story="US-001", reqs=["REQ-010-009"])
def read_text(root: Path, path: str, findings: list[Finding]) -> str | None:
    """The file's text without BOM or carriage returns, or None and a finding."""
    try:
        return (root / path).read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        findings.append(Finding(Location(path, line), "this file is not UTF-8; save it as UTF-8", is_fatal=True))
    except OSError as error:
        findings.append(Finding(Location(path, 1), f"this file cannot be read: {error.strerror}", is_fatal=True))
    return None
