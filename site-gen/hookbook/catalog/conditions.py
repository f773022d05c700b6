"""Reading the conditions of a team rule, and reporting those under which it could never apply."""

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from hookbook import traces
from hookbook.catalog import policy_globs as globs
from hookbook.catalog.model import Conditions
from hookbook.catalog.patterns import brace_alternatives
from hookbook.catalog.tables import Table
from hookbook.clients.claude_code.events import FILE_TOOLS, FORMER_TOOL_NAMES, SHELL_TOOLS, TOOLS
from hookbook.text import visible

_VARIABLE = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# Of the client's own tools, those whose calls have what a key is about. An MCP tool's input may hold a path or a URL.
_TOOLS_WITH = {"paths": (*SHELL_TOOLS, *FILE_TOOLS), "hosts": (*SHELL_TOOLS, "WebFetch")}


def read_globs(table: Table, key: str, entries: tuple[str, ...], problem_of: Callable[[str], str]) -> tuple[str, ...]:
    if table.values.get(key) == []:
        table.report(f"`{key}` is empty; fill it in, or remove it", key)
    for index, entry in enumerate(entries):
        if problem := globs.glob_problem(entry) or problem_of(entry):
            table.report(f"`{visible(entry)}` cannot stand in `{key}`: {problem}", key, index)
    return entries


@traces(spec="055", story="US-012", reqs=["REQ-055-340"])
def read_conditions(table: Table, values: dict[str, Any]) -> Conditions:
    """`values` are those of a `[[rule]]`."""

    def read(key: str, problem_of: Callable[[str], str]) -> tuple[str, ...]:
        return read_globs(table, key, values[key], problem_of)

    def spell_out(globs: Iterable[str]) -> tuple[str, ...]:
        return tuple(each for glob in globs for each in (brace_alternatives(glob) if values["wildcards"] else [glob]))

    current_names = {former: current for current, former in FORMER_TOOL_NAMES.items()}
    conditions = Conditions(
        tools=tuple(current_names.get(tool, tool) for tool in read("tools", globs.tool_problem)) or _implied(values),
        paths=read("paths", globs.path_problem),
        hosts=tuple(host.lower().rstrip(".") for host in read("hosts", globs.host_problem)),
        env=_read_env(table, values["env"]),
        branches=read("branches", globs.branch_problem),
        projects=read("projects", partial(globs.project_problem, loosens=values["verdict"] == "allow")),
        exceptions=values["except"],
        wildcards=values["wildcards"],
        options=spell_out(" ".join(values["options"]).split()) if "options" in table.values else None,
        operands=spell_out(values["operands"]) if "operands" in table.values else None,
    )
    _check_together(table, conditions, loosens=values["verdict"] == "allow")
    _check_further_words(table, conditions, loosens=values["verdict"] == "allow")
    return conditions


def _check_further_words(table: Table, conditions: Conditions, *, loosens: bool) -> None:
    for key in {"options", "operands"} & table.values.keys():
        if not loosens or "match" not in table.values:
            table.report(f"`{key}` narrows the `match` of an `allow` rule, so it does nothing here; remove it", key)
    for option in conditions.options or ():
        if not option.startswith("-") or option.endswith("="):
            advice = "give a name, as in `--quiet`, or a name and a glob of its values, as in `--extra=*`"
            table.report(f"`{visible(option)}` cannot stand in `options`: {advice}", "options")


def _implied(values: dict[str, Any]) -> tuple[str, ...]:
    """The tools of a rule that names none."""
    if values["match"] or (values["paths"] and values["hosts"]):
        return ("Bash",)
    if not (values["paths"] or values["hosts"]):
        return ()
    return ("Bash", *FILE_TOOLS) if values["paths"] else ("Bash", "WebFetch")


def _read_env(table: Table, env: dict[str, Any] | None) -> dict[str, str]:
    if env == {}:
        table.report("`env` is empty; fill it in, or remove it", "env")
    for name, glob in (env or {}).items():
        if not _VARIABLE.fullmatch(name):
            table.report(f"`{visible(name)}` is not the name of a variable", "env", name)
        elif not isinstance(glob, str):
            table.report(f'the value of `{name}` must be a string; for several, write "{{a,b}}"', "env", name)
        elif problem := globs.glob_problem(glob):
            table.report(f"`{visible(glob)}` cannot be the value of `{name}`: {problem}", "env", name)
    return {name: glob for name, glob in (env or {}).items() if isinstance(glob, str)}


def covers_shell(tools: tuple[str, ...]) -> bool:
    return any(fnmatchcase(shell, tool) for shell in SHELL_TOOLS for tool in tools)


def _check_together(table: Table, conditions: Conditions, *, loosens: bool) -> None:
    given, tools = table.values.keys(), conditions.tools
    others = [tool for tool in tools if tool not in SHELL_TOOLS]
    if given.isdisjoint(("match", "tools", "paths", "hosts")):
        table.report("this rule names no call; add `match`, or one of `tools`, `paths` and `hosts`")
    elif "match" in given and others:
        table.report(f"`match` is about shell commands, so it never holds for {others[0]}; make two rules", "tools")
    elif "match" not in given and loosens and covers_shell(tools):
        fix = "add `match`, or name only other tools in `tools`"
        table.report(f"this rule would approve shell commands whatever they run; {fix}", "verdict")
    elif "except" in given and not covers_shell(tools):
        table.report("`except` lists shell commands, and this rule is about other tools; remove it", "except")
    for key, able in _TOOLS_WITH.items():
        # Which of an MCP tool's texts is a path can only be guessed, and a guess must not approve.
        is_strict = loosens and key == "paths"
        unable = [tool for tool in tools if tool not in able and (tool in TOOLS or is_strict)]
        if unable and getattr(conditions, key):
            table.report(f"no `{key}` are known for a call of {unable[0]}; remove either, or make two rules", key)
