"""The lines in hooklib that raise a rule. A script tests for `Hazard.GIT_PUSH`, and `git push` declares it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from hookbook import traces
from hookbook.catalog.model import LIBRARY, Catalog, Citation, Location
from hookbook.catalog.python_source import dotted_name, parse_python


@traces(spec="045", story="US-008", reqs=["REQ-045-050"])
def declarations(catalog: Catalog) -> dict[str, list[Citation]]:
    """By `hook/rule`: each line that names the rule's hazard, with the command or function that it belongs to."""
    by_hazard = defaultdict(list)
    for file in sorted((catalog.root / LIBRARY).rglob("*.py")):
        path, source = file.relative_to(catalog.root).as_posix(), file.read_text("utf-8-sig", "replace")
        for hazard, name, line in _hazards_in_file(source):
            by_hazard[hazard].append(Citation(name, Location(path, line)))
    return {
        rule.name: by_hazard[hazard]
        for hook in catalog.hooks.values()
        for rule in hook.rules
        if (hazard := f"Hazard.{rule.id.upper().replace('-', '_')}") in re.findall(r"Hazard\.\w+", hook.source)
    }


@lru_cache(maxsize=4096)  # `serve` reads every file again after each edit.
def _hazards_in_file(source: str) -> tuple[tuple[str, str, int], ...]:
    tree = parse_python(source, "", []) if "Hazard." in source else None
    return tuple(_hazards(tree, ())) if tree else ()


def _hazards(node: ast.AST, names: tuple[str, ...]) -> Iterator[tuple[str, str, int]]:
    match node:
        case ast.Attribute(value=ast.Name(id="Hazard")):
            yield dotted_name(node), " ".join(names), node.lineno
        case ast.Call(args=[ast.Constant(value=str(declared)), *_]):
            names = (*names, *declared.split()[:1])
        case ast.FunctionDef():
            names = (f"{node.name}()",)
    for child in ast.iter_child_nodes(node):
        yield from _hazards(child, names)
