"""Language interpreters. None is approved to run code; code given inline is searched for file changes."""

from __future__ import annotations

import os
import sys

from .declaration import ANYTHING, Arg, Call, Handler, Hazard, Parsed, Program, changing, dangerous

_TRUSTED_MODULES = ("pip", "json.tool")

# Importing `ast` costs more than the rest of a call, so code without any of these words is not parsed.
_PYTHON_TELLTALES = tuple(
    """open write read_ unlink remove rmdir rmtree truncate rename replace shutil system subprocess inplace exec
    File""".split()
)

_NODE_OPTIONS = "-e|--eval= -p|--print -r|--require= --import= --loader= --input-type= --env-file= -C|--conditions="
_PYTHON_OPTIONS = "-c= -W= -X= --check-hash-based-pycs="
_NOTE = (
    "Only to print its version. Inline code is searched for what it deletes and starts, "
    "and downloaded code falls under the rule `run-download`."
)


def _inline_code(call: Call, parsed: Parsed, *options: str) -> str:
    """The code from an option, a heredoc or a pipe; empty when it comes from a file."""
    given = parsed.values(*options)
    code = "\n".join(given) if given else call.contents(parsed.operands[0]) if parsed.operands else call.stdin
    call.runs_downloaded_code(code or "")
    return code or ""


def _framework_script(call: Call, words: list[Arg], *names: str) -> None:
    """A framework's own script is followed, since its commands are known."""
    if words and words[0].rpartition("/")[2] in names:
        call.runs(words)


def _php(call: Call, parsed: Parsed) -> None:
    if parsed.has("-l") and parsed.has_only("-l") and not any(word.startswith("-") for word in parsed.operands):
        for file in parsed.operands:
            call.reads(file)
        return
    call.unknown("`php` is not known to be read-only")
    _framework_script(call, parsed.operands, "artisan", "console")
    _inline_code(call, parsed, "-r")


def _may_be_shadowed(call: Call) -> bool:
    """`python -m` imports from the current folder first, where a `json.py` would take the place of Python's own."""
    call.uses_repository()
    try:
        entries = os.listdir(call.cwd)
    except FileNotFoundError:
        return False
    except (OSError, ValueError):
        return True
    standard = getattr(sys, "stdlib_module_names", None)  # Python 3.9 has no such list
    for entry in entries:
        name, _, suffix = entry.partition(".")
        is_package = not suffix and any(os.path.exists(f"{call.cwd}/{entry}/__init__.{end}") for end in ("py", "pyc"))
        is_module = suffix.endswith(("py", "pyc", "so")) or is_package
        if name == "pip" or (name and is_module and (standard is None or name in standard)):
            return True
    return False


def _python(call: Call, parsed: Parsed) -> None:
    if parsed.has("-m") and parsed.options[0][0].name != "-c":
        start = next(index for index, word in enumerate(call.args) if word.startswith("-") and "m" in word)
        module = parsed.values("-m")[0]
        module_is_next_word = call.args[start].endswith("m")
        if start or module not in _TRUSTED_MODULES or _may_be_shadowed(call):
            call.unknown(f"`{call.name} -m {module}` is not known to be read-only")
        call.runs([module, *call.args[start + (2 if module_is_next_word else 1) :]])
        return
    call.unknown(f"`{call.name}` is not known to be read-only")
    _framework_script(call, parsed.operands, "manage.py")
    call.runs_task([script.rpartition("/")[2] for script in parsed.operands[:1] if not parsed.has("-c")])
    code = _inline_code(call, parsed, "-c")
    if any(word in code for word in _PYTHON_TELLTALES):
        from .python_tree import search_python

        search_python(call, code)


def _checks_syntax(call: Call, parsed: Parsed) -> bool:
    """`-c FILE` parses the file and runs nothing. Any other use withholds approval."""
    is_check = len(call.args) == 2 and parsed.has("-c") and len(parsed.operands) == 1
    if is_check:
        call.reads(parsed.operands[0])
    else:
        call.unknown(f"`{call.name}` is not known to be read-only")
    return is_check


def _checker(names: str, other: str, then: Handler, check: str) -> Program:
    def run(call: Call, parsed: Parsed) -> None:
        if not _checks_syntax(call, parsed):
            then(call, parsed)

    note = f"`-c`, which checks a file's syntax. Otherwise: {_NOTE}"
    return Program(names, check, other, order="first", queries="--version -v", then=run, note=note)


def javascript(call: Call, parsed: Parsed) -> None:
    from .inline_code import JAVASCRIPT, search_code

    # `node -p CODE`, and `deno eval CODE`, take their code as an operand.
    if parsed.has("-p") and not parsed.has("-e") and parsed.operands:
        search_code(call, parsed.operands[0], JAVASCRIPT)
    else:
        search_code(call, _inline_code(call, parsed, "-e"), JAVASCRIPT)


def _end_at_module(words: list[Arg]) -> list[Arg]:
    """The words after `-m NAME` are the module's own."""
    return words[:2] if words[:1] == ["-m"] else words


def _deno_eval(call: Call, parsed: Parsed) -> None:
    from .inline_code import JAVASCRIPT, search_code

    search_code(call, " ".join(parsed.operands), JAVASCRIPT)


def _perl_or_ruby(call: Call, parsed: Parsed) -> None:
    from .inline_code import PERL, RUBY, search_code

    _framework_script(call, parsed.operands, "rails", "rake")
    files = parsed.operands if parsed.has("-e") else parsed.operands[1:]
    if parsed.has("-i"):
        for file in files or [ANYTHING]:
            call.writes(file, "in-place")
    elif parsed.has("-n"):
        for file in files:
            call.reads(file)
    search_code(call, _inline_code(call, parsed, "-e"), PERL if call.name.startswith("perl") else RUBY)


def _interpreter(names: str, other: str, queries: str, then: Handler) -> Program:
    return changing(names, other, then, order="first", queries=queries, note=_NOTE)


PROGRAMS = [
    Program(
        "python pypy",
        "-m=",
        _PYTHON_OPTIONS,
        order="first",
        queries="--version -V",
        rewrite=_end_at_module,
        then=_python,
        note=f"`-m pip` and `-m json.tool`, as those programs. Otherwise: {_NOTE}",
    ),
    _interpreter("ipython", f"-m= {_PYTHON_OPTIONS}", "--version -V", _python),
    Program("json.tool", "--sort-keys --compact --json-lines --no-ensure-ascii --tab --indent=", operands="read write"),
    _checker("node nodejs", _NODE_OPTIONS, javascript, "-c|--check"),
    _interpreter("tsx ts-node", _NODE_OPTIONS, "--version -v", javascript),
    Program(
        "deno",
        read_only=False,
        queries="--version",
        commands=[
            changing("eval", then=_deno_eval),
            changing("run", then=javascript, order="first"),
            dangerous("publish", Hazard.PUBLISH, unless="--dry-run"),
            dangerous("deploy", Hazard.DEPLOY),
        ],
    ),
    _interpreter("perl", "-e|-E= -n|-p -i=? -I= -M|-m=? -F=? -x=? -d=? -D=? -V=?", "--version -v", _perl_or_ruby),
    _checker("ruby", "-e= -n|-p -i=? -I= -r= -C=cwd -E= -F=? -x=? -W=?", _perl_or_ruby, "-c"),
    Program(
        "php",
        "-l|--syntax-check",
        "-r= -d= -c=",
        order="first",
        queries="--version -v -m --modules --ini",
        then=_php,
        note=f"`-l`, and listing its modules. Otherwise: {_NOTE}",
    ),
]
