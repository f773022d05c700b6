"""Matches a run against a pattern such as `git push --force`: a program, its leading operands, and options."""

from __future__ import annotations

from .arguments import Arg, is_known
from .command_words import CommandWords, OptionValue
from .effects.call import SYSTEM_BIN
from .effects.model import Run, absolute
from .paths.protected import LOCK_FILES, client_path, protection
from .paths.secret import aims_at_secret, in_secret_folder, is_secret
from .places import Places, is_within, real
from .programs import find_program
from .programs.options import OptionReader, Parsed
from .programs.shells import shell_options
from .wildcards import has_wildcard, matches, widen_brackets

# Each operand of these is a task of its own: `make lint deploy` is both `make lint` and `make deploy`.
_TASK_RUNNERS = frozenset(("make", "gmake", "just", "rake", "task", "gradle", "gradlew", "mvn", "mvnw", "invoke"))
_SHELLS = frozenset(("sh", "bash", "dash", "zsh", "ksh"))
_INTERPRETERS = frozenset(("source", ".", "python", "node", "ruby", "perl", "php"))
# An option whose name ends like this usually names a program to start: `go test -exec`, `git fetch --upload-pack`.
_STARTS_A_PROGRAM = ("exec", "command", "cmd", "shell", "-pack", "tool", "editor", "pager", "wrapper")


def may_match(pattern: list[str], run: Run) -> bool:
    """For a denial: some reading of the command matches."""
    name = pattern[0].rpartition("/")[2]
    if (inner := _started_by(run)) and may_match(pattern, Run(inner[:100], run.cwd, run)):
        return True
    if name not in (run.program, run.program.rstrip("0123456789.")):
        return False
    wanted, given = CommandWords(name, pattern[1:]), CommandWords(run.program, run.args)
    if not all(given.may_have(option) for option in wanted.options if "=" not in option or not wanted.doubtful):
        return False
    return (
        set(wanted.operands) <= set(given.operands) if name in _TASK_RUNNERS else given.may_start_with(wanted.operands)
    )


def _started_by(run: Run) -> list[Arg]:
    """A command that the analysis does not list: `bash deploy.sh`, or `aws-vault exec prod -- terraform apply`."""
    names = (run.program, run.program.rstrip("0123456789."))
    program = find_program(run.program)
    if not _SHELLS.isdisjoint(names):
        return _script(run, shell_options(run.args)[1], unless=("-c", "-n"))
    if not _INTERPRETERS.isdisjoint(names):
        parsed = Parsed()
        OptionReader(program.table if program else {}, "first", clusters=True, inert=False).read(run.args, parsed)
        return [] if parsed.has("-c", "-e", "-m") else _script(run, parsed.operands, unless=("-c",))
    if "--" in run.args and not program:
        return run.args[run.args.index(Arg("--")) + 1 :]
    return []


def _script(run: Run, operands: list[Arg], unless: tuple[str, ...]) -> list[Arg]:
    """The script and its arguments, unless an option before them gives code or only checks the syntax."""
    options = run.args[: len(run.args) - len(operands)]
    return [] if any(option in unless for option in options) else operands


def surely_matches(pattern: list[str], run: Run, places: Places, set_name: str) -> bool:
    """For an approval: every reading does, and nothing points the program away from what the team meant."""
    project = places.project
    if "/" in pattern[0]:
        is_meant = "/" in run.typed and absolute(run.typed, run.cwd) == absolute(pattern[0], project)
    else:
        is_meant = run.program == pattern[0] and run.typed.rpartition("/")[0] in ("", *SYSTEM_BIN)
    if not is_meant or not run.typed.exact or not _stays_inside(".", run.cwd, project):
        return False
    if not all(is_known(word) and not word.named_by_a_file for word in run.args):
        return False
    wanted, given = CommandWords(run.program, pattern[1:]), CommandWords(run.program, run.args)
    count = len(wanted.operands)
    if given.operands[:count] != wanted.operands or not wanted.options <= given.options:
        return False
    operands = given.operands[count:]
    if operands and (run.program in _TASK_RUNNERS or any(index < count for index in given.doubtful - wanted.doubtful)):
        return False
    settings = [each for each in given.settings if f"{each.name}={each.value}" not in wanted.options]
    settings = [each for each in settings if each.name not in wanted.options and not each.value.isdigit()]
    if any(_steers(each, count, run.program) for each in settings):
        return False
    options = given.options - wanted.options
    if any(option.endswith(_STARTS_A_PROGRAM) for option in options if "=" not in option):
        return False
    attached = [option[2:] for option in options if option[1] != "-"]  # `-oFILE`, where `-o` is not declared
    values = [*operands, *attached, *(each.value for each in settings)]
    paths = {path for value in values for path in (value, value.rpartition("=")[2])}
    return all(_stays_inside(path, run.cwd, project) and not _is_guarded(path, run, places, set_name) for path in paths)


def _steers(setting: OptionValue, matched_operands: int, program: str) -> bool:
    option = setting.option
    is_early = setting.position < matched_operands
    if option and option.safe:
        return option.takes == "cwd" or (is_early and "=" in setting.value)
    return is_early or program in _TASK_RUNNERS or setting.value.startswith("-")


def _stays_inside(word: str, cwd: str, project: str) -> bool:
    """Whether `word`, should it be a path, names one in the project."""
    return is_known(cwd) and is_within(real(f"{cwd}/{word}" if word[:1] != "/" else word), project and real(project))


def _is_guarded(word: str, run: Run, places: Places, set_name: str) -> bool:
    """Whether `word`, should it be a path, names one that the guards would not let Write change."""
    path = absolute(word, run.cwd)
    paths = (path, real(path))
    if protection(paths, places, set_name) or (has_wildcard(word) and _may_reach_guarded(word)):
        return True
    return any(client_path(each, places) is not None or is_secret(each) or in_secret_folder(each) for each in paths)


def _may_reach_guarded(glob: str) -> bool:
    parts = widen_brackets(glob.lower()).split("/")
    is_hidden = any(part.startswith(".") and has_wildcard(part) for part in parts)
    return is_hidden or aims_at_secret(glob) or any(matches(parts[-1], name) for name in LOCK_FILES)
