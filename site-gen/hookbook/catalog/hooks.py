"""Reading each header in hooks/, with its script if it has one, into a `Hook`."""

import ast
import os
import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from hookbook import traces
from hookbook.catalog import schema
from hookbook.catalog.examples import read_rule
from hookbook.catalog.files import read_text
from hookbook.catalog.handlers import read_handler, read_triggers
from hookbook.catalog.header import Header, find_header, opening_comment, without_header
from hookbook.catalog.hook_checks import check_hook, check_named_rules
from hookbook.catalog.launcher import needs_launcher
from hookbook.catalog.model import Citation, Finding, Hook, Location, Setting, Tag
from hookbook.catalog.python_source import named_rules, parse_python
from hookbook.catalog.scene_keys import read_fixtures
from hookbook.catalog.settings import setting_problem
from hookbook.catalog.tables import NAME, NAME_ADVICE, Table, parse_toml
from hookbook.catalog.tags import tags_in
from hookbook.catalog.team_hook import is_generated

LANGUAGES = {
    ".py": "python",
    **dict.fromkeys((".sh", ".bash"), "bash"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
}
HEADER_ALONE = ".hook.toml"  # ends the file of a hook with no script
_DEFAULT_RUNNERS = {"python": (), "toml": (), "bash": ("bash",), "javascript": ("node",)}
_NOT_SCRIPTS = (".md", ".json", ".toml", ".txt", ".bak", ".orig", ".rej", "~")
_NOT_THE_TEAM_S = ("hooklib", "node_modules", "__pycache__")
_RETIRED = re.compile(r"""^\s*status\s*=\s*["']retired["']""", re.MULTILINE)
_HAS_HANDLER = re.compile(r"^[ \t]*(handler\s*[=.]|\[handler\])", re.MULTILINE)
_ANY_TOML = re.compile(r"(?i)(.+?)(\.hooks?)?\.toml(\.txt)?")  # An editor may add `.txt`.
_ADOPTED_FROM = re.compile(r"# Adopted from (.+)\.$", re.MULTILINE)  # as `adopt` writes it in a header


@traces(spec="010", story="US-001", reqs=["REQ-010-002"])
def read_hooks(root: Path, findings: list[Finding]) -> tuple[dict[str, Hook], list[Tag]]:
    """The hooks by name, and the tags in their scripts."""
    hooks: dict[str, Hook] = {}
    tags: list[Tag] = []
    headless = []
    for path in _scripts(root):
        if module := hidden_module(path.removeprefix("hooks/")):
            message = f"this file would hide the module `{module}` from every hook; rename it"
            findings.append(Finding(Location(path, 1), message, is_fatal=True))
        if (source := read_text(root, path, findings)) is None or is_generated(source):
            continue
        if path.endswith(HEADER_ALONE):
            table = parse_toml(source, path, findings)
        elif header := find_header(source):
            table = _header_table(path, header, findings)
        else:
            headless.append(path)
            continue
        hook = table and _read_hook(root, source, table, tags)
        if hook and (first := hooks.setdefault(hook.name, hook)) is not hook:
            findings.append(Finding(hook.location, f"{first.path} has the same name; rename one of them"))
    support = {f"hooks/{file}" for hook in hooks.values() for file in hook.files}
    message = "this script has no header; add one (`hookbook adopt` drafts it), or list the script in a hook's `files`"
    findings.extend(Finding(Location(path, 1), message) for path in headless if path not in support)
    findings.extend(_in_subfolders(root, support))
    findings.extend(_misnamed(root, support))
    return hooks, tags


@traces(spec="010", story="US-001", reqs=["REQ-010-180"])
def _in_subfolders(root: Path, support: set[str]) -> Iterator[Finding]:
    message = "a hook in a subfolder is never deployed; move it into hooks/, retire it, or list it in a hook's `files`"
    for parent, folders, names in os.walk(root / "hooks"):
        folder = Path(parent).relative_to(root)
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_THE_TEAM_S]
        for path in (
            folder / name for name in names if folder != Path("hooks") and _may_be_script(root / folder / name)
        ):
            header = _any_header(root / path)
            if header and not _RETIRED.search(header.toml) and support.isdisjoint(map(str, (path, *path.parents))):
                yield Finding(Location(str(path), header.first_line), message)


@traces(spec="012", story="US-027", reqs=["REQ-012-273"])
def _misnamed(root: Path, support: set[str]) -> Iterator[Finding]:
    for file in sorted(root.glob("hooks/[!.]*")):
        is_unread = not file.name.endswith(HEADER_ALONE) and f"hooks/{file.name}" not in support and file.is_file()
        if (
            is_unread
            and (named := _ANY_TOML.fullmatch(file.name))
            and _HAS_HANDLER.search(file.read_text("utf-8-sig", "replace"))
        ):
            message = f"this file is not read; a hook with no script is named like {named[1]}{HEADER_ALONE}"
            yield Finding(Location(f"hooks/{file.name}", 1), message)


def hook_name(filename: str) -> str:
    return filename.removesuffix(HEADER_ALONE) if filename.endswith(HEADER_ALONE) else PurePosixPath(filename).stem


def hidden_module(filename: str) -> str:
    """The module that a file in hooks/ would hide, since hooks put that folder first on their path."""
    name = filename.removesuffix(".py")
    return name if name != filename and (name in sys.stdlib_module_names or name == "hooklib") else ""


def _scripts(root: Path) -> Iterator[str]:
    for file in sorted(root.glob("hooks/*")):
        if _may_be_script(file) and (file.suffix in LANGUAGES or _any_header(file)):
            yield f"hooks/{file.name}"


def _may_be_script(file: Path) -> bool:
    is_data = file.name.endswith(_NOT_SCRIPTS) and not file.name.endswith(HEADER_ALONE)
    return not file.name.startswith(".") and not is_data and file.is_file()


def _any_header(file: Path) -> Header | None:
    text = file.read_text("utf-8-sig", "replace")
    return Header(text, 1, text.count("\n"), closed=True) if file.name.endswith(HEADER_ALONE) else find_header(text)


def _header_table(path: str, header: Header, findings: list[Finding]) -> Table | None:
    if not header.closed:
        message = "the header does not end; close it with a comment line that holds only `---`"
        findings.append(Finding(Location(path, header.first_line), message, is_fatal=True))
        return None
    # The blank line stands for the fence, which is where a missing key is reported.
    return parse_toml("\n" + header.toml, path, findings, header.first_line)


def _read_hook(root: Path, source: str, table: Table, tags: list[Tag]) -> Hook:
    path, findings = table.path, table.findings
    name, has_script = hook_name(PurePosixPath(path).name), not path.endswith(HEADER_ALONE)
    language = LANGUAGES.get(PurePosixPath(path).suffix, "text") if has_script else "toml"
    values = table.read(schema.HEADER)
    handler = {} if has_script else read_handler(table)
    if has_script and "handler" in table.values:
        table.report(f"this hook is its script; move `handler` to a file of its own, NAME{HEADER_ALONE}", "handler")
    if not NAME.fullmatch(name):
        table.report(f"`{name}` cannot be a hook's name; rename the file, and {NAME_ADVICE}")
    if not values["runner"] and language not in _DEFAULT_RUNNERS:
        table.report('it is not known what runs this script; say so, as in runner = ["ruby"]')

    tree = parse_python(source, path, findings) if language == "python" else None
    # An adopted draft may hold tags of another form, or a matcher that never worked. Activating it reports them.
    is_draft = values["status"] == "draft"
    named = named_rules(tree, path, [] if is_draft else findings) if tree else None
    tags.extend(tags_in(tree, path, [] if is_draft else findings) if tree else ())
    mentions = _mentions(name, _code(source, table, handler)) if named is None else named
    on = tuple(read_triggers(table, handler, is_draft=is_draft))
    fixtures = read_fixtures(table, on)
    rules = [read_rule(rule, rule.read(schema.RULE), name, on, fixtures) for rule in table.listed("rule")]
    hook = Hook(
        name=name,
        location=table.location(),
        language=language,
        source=source,
        docstring=_docstring(tree, source),
        summary=values["summary"],
        type=values["type"] or "observe",
        status=values["status"] or "draft",
        owners=values["owners"],
        on=on,
        rulings=table.citations("rulings", values["rulings"]),
        related=table.citations("related", values["related"]),
        runner=values["runner"] or _DEFAULT_RUNNERS.get(language, ()),
        files=tuple(_read_support_files(root, table, values["files"])),
        lists_programs=values["lists_programs"],
        uses_hooklib=named is not None,
        launcher=values["launcher"] or (has_script and named is None and needs_launcher(root, rules)),
        adopted_from=found[1] if (found := _ADOPTED_FROM.search(source)) else "",
        handler=handler,
        settings=tuple(_read_settings(table)),
        rules=tuple(
            replace(rule, implemented_at=tuple(each.location for each in mentions if each.id == rule.id))
            for rule in rules
            if rule.id
        ),
    )
    findings.extend(check_hook(hook))
    findings.extend(check_named_rules(hook, mentions))
    return hook


def _docstring(tree: ast.Module | None, source: str) -> str:
    text = (tree and ast.get_docstring(tree)) or opening_comment(source)
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()


def _code(source: str, header: Table, handler: dict[str, Any]) -> dict[Location, str]:
    """The lines of the script, or else the handler."""
    if handler:
        return {header.location("handler"): str(handler)}
    return {Location(header.path, number): line for number, line in enumerate(without_header(source).split("\n"), 1)}


def _mentions(name: str, code: dict[Location, str]) -> list[Citation]:
    """Where a hook that does not use hooklib writes `[hook/rule]` itself."""
    pattern = re.compile(rf"\[{re.escape(name)}/({NAME.pattern})\]")
    return [Citation(rule, location) for location, line in code.items() for rule in pattern.findall(line)]


def _read_settings(header: Table) -> Iterator[Setting]:
    for name, table in header.named("settings"):
        values = table.read(schema.SETTING)
        if table.require_json("default"):
            setting = Setting(name, values["summary"], values["default"], values["choices"], table.location())
            if setting.choices and (problem := setting_problem(setting, setting.default)):
                table.report(problem, "default")
            yield setting


def _read_support_files(root: Path, header: Table, files: tuple[str, ...]) -> Iterator[str]:
    for index, file in enumerate(map(posixpath.normpath, files)):
        if file.split("/")[0] in ("", ".", ".."):
            header.report(f"`{file}` is not inside hooks/; move it there and give its relative path", "files", index)
        elif not (root / "hooks" / file).exists():
            header.report(f"hooks/{file} does not exist; add it, or remove it from `files`", "files", index)
        else:
            yield file
