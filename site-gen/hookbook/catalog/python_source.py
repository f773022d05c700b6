"""What is read from Python's syntax tree: functions, and the calls that name a rule."""

import ast
import warnings
from collections.abc import Iterable, Iterator

from hookbook import traces
from hookbook.catalog.model import Citation, Finding, Function, Location

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DECISIONS = ("deny", "ask", "allow", "rewrite", "note")


def parse_python(source: str, path: str, findings: list[Finding]) -> ast.Module | None:
    """The syntax tree, or None and a finding."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError as error:
        line, cause = error.lineno or 1, error.msg
    except (ValueError, RecursionError, MemoryError):
        line, cause = 1, "it holds a NUL or nests too deeply"
    findings.append(Finding(Location(path, line), f"this is not valid Python: {cause}", is_fatal=True))
    return None


def read_functions(source: str, path: str) -> list[Function]:
    """A Python file's top-level functions and methods. Only pages need them, so the catalog does not hold them."""
    tree = parse_python(source, path, [])
    return list(_functions(tree.body, "", path)) if tree else []


def _functions(body: list[ast.stmt], prefix: str, path: str) -> Iterator[Function]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node.body, f"{prefix}{node.name}.", path)
        elif isinstance(node, FUNCTIONS):
            name = prefix + node.name
            returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
            signature = f"{name}({ast.unparse(node.args)}){returns}"
            yield Function(name, signature, ast.get_docstring(node) or "", Location(path, node.lineno))


@traces(spec="010", story="US-001", reqs=["REQ-010-006"])
def named_rules(tree: ast.Module, path: str, findings: list[Finding]) -> list[Citation] | None:
    """The rule ids given to hooklib's `deny` and its kin; None if the script does not use hooklib."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Call | ast.Import | ast.ImportFrom)]
    if (spellings := _decision_spellings(nodes)) is None:
        return None
    named = []
    for call in nodes:
        if isinstance(call, ast.Call) and dotted_name(call.func) in spellings:
            location = Location(path, call.lineno)
            arguments = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "rule")]
            if arguments and (id := literal_string(arguments[0])) is not None:
                named.append(Citation(id, location))
            else:
                findings.append(Finding(location, "the rule's id cannot be read here; write it as a plain string"))
    return sorted(named, key=lambda citation: citation.location)


def _decision_spellings(nodes: Iterable[ast.AST]) -> set[str] | None:
    spellings: set[str] = set()
    uses_hooklib = False
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "hooklib":
            uses_hooklib = True
            spellings.update(alias.asname or alias.name for alias in node.names if alias.name in _DECISIONS)
            spellings.update(_DECISIONS if node.names[0].name == "*" else ())
        elif isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name == "hooklib":
                    uses_hooklib = True
                    spellings.update(f"{alias.asname or alias.name}.{name}" for name in _DECISIONS)
    return spellings if uses_hooklib else None


def dotted_name(node: ast.expr) -> str:
    """`a.b.c` as text. What is not a name counts as empty."""
    if isinstance(node, ast.Attribute):
        return f"{dotted_name(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def literal_string(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
