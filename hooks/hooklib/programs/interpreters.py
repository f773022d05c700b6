"""Language interpreters. Only their version is approved; code given inline is searched for file changes."""

from __future__ import annotations

from .declaration import ANYTHING, Arg, Call, Handler, Hazard, Parsed, Program, changing, dangerous

# Importing `ast` costs more than the rest of a call, so code without any of these words is not parsed.
_PYTHON_TELLTALES = tuple(
    """open write read_ unlink remove rmdir rmtree truncate rename replace shutil system subprocess inplace exec
    File""".split()
)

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
    _framework_script(call, parsed.operands, "artisan", "console")
    _inline_code(call, parsed, "-r")


def _python(call: Call, parsed: Parsed) -> None:
    if parsed.has("-m") and parsed.options[0][0].name != "-c":
        start = next(index for index, word in enumerate(call.args) if word.startswith("-") and "m" in word)
        module = parsed.values("-m")[0]
        module_is_next_word = call.args[start].endswith("m")
        call.runs([module, *call.args[start + (2 if module_is_next_word else 1) :]])
        return
    _framework_script(call, parsed.operands, "manage.py")
    code = _inline_code(call, parsed, "-c")
    if any(word in code for word in _PYTHON_TELLTALES):
        from .python_tree import search_python

        search_python(call, code)


def javascript(call: Call, parsed: Parsed) -> None:
    from .inline_code import JAVASCRIPT, search_code

    # `node -p CODE`, and `deno eval CODE`, take their code as an operand.
    if parsed.has("-p") and not parsed.has("-e") and parsed.operands:
        search_code(call, parsed.operands[0], JAVASCRIPT)
    else:
        search_code(call, _inline_code(call, parsed, "-e"), JAVASCRIPT)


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
    _interpreter("python pypy ipython", "-c= -m= -W= -X= --check-hash-based-pycs=", "--version -V", _python),
    _interpreter(
        "node nodejs tsx ts-node",
        "-e|--eval= -p|--print -r|--require= --import= --loader= --input-type= --env-file= -C|--conditions=",
        "--version -v",
        javascript,
    ),
    Program(
        "deno",
        read_only=False,
        queries="--version",
        commands=[
            changing("eval", then=_deno_eval),
            changing("run", then=javascript, order="first"),
            dangerous("publish", Hazard.PUBLISH, unless="--dry-run"),
        ],
    ),
    _interpreter("perl", "-e|-E= -n|-p -i=? -I= -M|-m=? -F=? -x=? -d=? -D=? -V=?", "--version -v", _perl_or_ruby),
    _interpreter("ruby", "-e= -n|-p -i=? -I= -r= -C=cwd -E= -F=? -x=? -W=?", "--version -v", _perl_or_ruby),
    _interpreter("php", "-r= -d= -c=", "--version -v", _php),
]
