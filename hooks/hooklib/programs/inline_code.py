"""Finds the calls that change files in inline JavaScript, Ruby, Perl and unparsable Python, from their tokens."""

from __future__ import annotations

import re

from ..model.arguments import UNKNOWN
from .call import Call

_STRING = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`"""
# The words of a pattern are text: `/unlink/`, `s/unlink/x/`.
_PATTERN = r"(?<![\w)\]}])(?<![)\]}] )(?:m|qr)?/(?:\\.|[^/\\\n])+/"
_HOME_ARGUMENTS = ("( os . homedir ( ) ,", "( Dir . home )")  # as tokens
_LOOKAHEAD = 60


def _substitution(delimiter: str) -> str:
    return rf"(?<![\w$@%])(?:s|tr|y)[{delimiter}](?:(?:\\.|[^{delimiter}\\\n])*[{delimiter}]){{2}}"


class Language:
    """The names of a language's functions. `owner.name` must have that owner; a bare name may have any."""

    def __init__(self, skipped: str, writes: str, copies: str, deletes: str, opens: str, starts: str) -> None:
        self.skipped = skipped  # a regular expression for what is not code, strings aside
        by_action = {"write": writes, "copy": copies, "delete": deletes, "open": opens, "start": starts}
        self.actions = {name: action for action, names in by_action.items() for name in names.split()}


JAVASCRIPT = Language(
    skipped=r"//[^\n]*|/\*.*?(?:\*/|$)|(?<=[(,=:] )/(?:\\.|[^/\\\n])+/|(?<=[(,=:])/(?:\\.|[^/\\\n])+/",
    writes="""writeFile writeFileSync appendFile appendFileSync createWriteStream truncateSync fs.truncate
    writeTextFile writeTextFileSync outputFile outputFileSync writeJson writeJsonSync Bun.write""",
    copies="copyFile copyFileSync cpSync renameSync fs.cp fs.rename promises.cp promises.rename",
    deletes="rm rmSync rmdir rmdirSync unlink unlinkSync removeSync Deno.remove fs.remove",
    opens="open openSync readFile readFileSync readTextFile readTextFileSync",
    starts="execSync child_process.exec",
)
RUBY = Language(
    skipped=rf"(?<!\S)#[^\n]*|{_PATTERN}",
    writes="File.write File.binwrite IO.write IO.binwrite File.truncate Pathname.write",
    copies="File.rename FileUtils.cp FileUtils.cp_r FileUtils.copy FileUtils.mv FileUtils.move",
    deletes="""File.delete Dir.delete unlink rmdir rmtree rm rm_f rm_r rm_rf FileUtils.remove remove_dir remove_file
    remove_entry remove_entry_secure""",
    opens="open File.new File.read File.readlines IO.read",
    starts="system",
)
PERL = Language(
    skipped="|".join((r"(?<!\S)#[^\n]*", *map(_substitution, "/|#!"), _PATTERN)),
    writes="truncate write_file write_text spew spew_utf8",
    copies="rename copy move",
    deletes="unlink rmdir rmtree remove_tree",
    opens="open",
    starts="system",
)
PYTHON = Language(
    skipped=r"#[^\n]*|'''.*?'''|\"\"\".*?\"\"\"",
    writes="write_text write_bytes os.truncate",
    copies="os.rename os.replace shutil.move shutil.copy shutil.copy2 shutil.copyfile shutil.copytree",
    deletes="os.remove os.removedirs unlink rmdir rmtree",
    opens="open",
    starts="os.system",
)


def is_writing_mode(mode: str) -> bool:
    letters = mode.partition(":")[0]
    return set(letters) <= set("rwaxsbt+") and not set(letters).isdisjoint("wax+")


def search_code(call: Call, code: str, language: Language) -> None:
    if not any(name.rpartition(".")[2] in code for name in language.actions):
        return
    call.spend_on(code, 8)
    tokens = [token for token in re.findall(rf"(?s){language.skipped}|({_STRING}|[$@%:]?\w+|\S)", code) if token]
    for index, token in enumerate(tokens):
        if token.isidentifier() and (action := _action(tokens, index, language)):
            call.recorder.budget.spend(5)
            following = " ".join(tokens[index + 1 : index + 9])
            if action == "delete" and following.startswith(_HOME_ARGUMENTS):
                call.deletes(call.recorder.places.home, "code", recursive=True)
            else:
                _report(call, action, token, _arguments(tokens[index + 1 : index + _LOOKAHEAD]), language)


def _action(tokens: list[str], index: int, language: Language) -> str:
    before, after = ["", "", "", "", *tokens[max(index - 5, 0) : index]][-5:], tokens[index + 1 : index + 2]
    needs_parentheses = language in (JAVASCRIPT, PYTHON)
    is_passed = after == [")"] and before[-1] == "." and before[-4:-2] in (["forEach", "("], ["map", "("])
    is_call = (
        is_passed
        or after == ["("]
        or not (needs_parentheses or (after in (["="], [":"], ["}"]) and before[-1] in "{,"))
    )
    if not is_call or before[-1] in ("function", "def", "sub"):
        return ""
    # In `require('fs').rm` and `Pathname('a').write`, the owner stands before the parentheses.
    owners = [before[-2], *(before[:3:2] if before[-2] == ")" else [])] if before[-1] == "." else []
    names = [owner.strip("'\"").removeprefix("node:") + f".{tokens[index]}" for owner in owners]
    return next((language.actions[name] for name in (*names, tokens[index]) if name in language.actions), "")


def _arguments(tokens: list[str]) -> list[str]:
    """The text of each argument, with UNKNOWN for what is not a plain string."""
    arguments, depth = [""], 0
    for token in tokens[1:] if tokens[:1] == ["("] else tokens:
        if token in "([{":
            depth += 1
        elif token in ")]}":
            depth -= 1
        if depth < 0 or token in (";", "or", "do", "|"):
            break
        if token == "," and not depth:
            arguments.append("")
        elif token[0] in "'\"`" and len(token) > 1:
            arguments[-1] += re.sub(r"[$#]\{[^}]*\}|\$\w+", UNKNOWN, token[1:-1])
        elif token not in ("+", ".", "mode", "=", ":"):
            arguments[-1] += UNKNOWN
    return arguments


def _report(call: Call, action: str, name: str, arguments: list[str], language: Language) -> None:
    first, second, third, *_ = (*(argument or UNKNOWN for argument in arguments), UNKNOWN, UNKNOWN)
    if action == "write":
        call.writes(UNKNOWN if name.startswith(("spew", "write_text", "write_bytes")) else first, "code")
    elif action == "copy" and len(arguments) > 1:
        call.writes(second, "code")
    elif action == "delete":
        has_options = language is JAVASCRIPT and name.startswith("rm") and len(arguments) > 1
        call.deletes(first, "code", recursive=has_options or name.endswith(("tree", "_r", "_rf", "_dir")))
    elif action == "start" and len(arguments) > 1 and language is not JAVASCRIPT:
        call.runs(arguments)
    elif action == "start":
        call.runs_script(first)
    elif action == "open" and language is PERL:
        mode = second.strip()
        if mode.startswith((">", "+<", "+>")) and "&" not in mode and mode != ">-":
            call.writes(third if len(arguments) > 2 else mode.lstrip("+<> "), "code")
    elif action == "open" and is_writing_mode(second):
        call.writes(first, "code")
    elif action == "open" and UNKNOWN not in first:
        call.reads(first)
