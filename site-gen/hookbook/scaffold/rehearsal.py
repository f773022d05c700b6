"""Finding what an upgrade would break, by trying the hooks in an upgraded copy of the repository."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from hookbook import traces
from hookbook.catalog.model import Catalog, Finding, Location
from hookbook.catalog.python_source import parse_python
from hookbook.evidence.runner import Progress, run_examples
from hookbook.staging.copy import staged_files


@traces(spec="065", story="US-014", reqs=["REQ-065-051"])
def breakages(catalog: Catalog, progress: Progress | None) -> list[Finding]:
    """The imports that fail or else, since those explain more, the first example of each file that does."""
    files = (f"hooks/{path}" for path in staged_files(catalog, catalog.deployable_hooks) if path.endswith(".py"))
    if lost := [finding for path in files for finding in _lost_imports(catalog.root, path)]:
        return lost
    failed = (result for result in run_examples(catalog, progress=progress) if result.outcome == "failed")
    findings = [Finding(each.example.location, f"{each.example.id}: {each.problem}") for each in failed]
    return sorted({finding.location.path: finding for finding in reversed(findings)}.values())


def _lost_imports(root: Path, path: str) -> Iterator[Finding]:
    """An example need not reach an import that stands inside a function, so the imports are read as well."""
    tree = parse_python((root / path).read_text("utf-8-sig", "replace"), path, [])
    for node in _imports(tree) if tree else ():
        package = list(Path(path).parts[1 : -node.level]) if isinstance(node, ast.ImportFrom) and node.level else []
        module = node.module.split(".") if isinstance(node, ast.ImportFrom) and node.module else []
        for alias in node.names:
            *parents, name = parts = [*package, *module, *alias.name.split(".")]
            if parts[0] == "hooklib" and not _offers(root.joinpath("hooks", *parents), name):
                yield Finding(Location(path, node.lineno), f"hooklib no longer has `{'.'.join(parts)}`")


def _imports(parent: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    """Leaving out those that may fail: in a `try`, and for the type checker alone."""
    for node in ast.iter_child_nodes(parent):
        is_for_types = isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node
        elif not (is_for_types or isinstance(node, ast.Try)):
            yield from _imports(node)


def _offers(module: Path, name: str) -> bool:
    if (module / name / "__init__.py").is_file() or (module / f"{name}.py").is_file():
        return True
    sources = (file for file in (module.with_suffix(".py"), module / "__init__.py") if file.is_file())
    return any(name == "*" or re.search(rf"\b{name}\b", file.read_text("utf-8", "replace")) for file in sources)
