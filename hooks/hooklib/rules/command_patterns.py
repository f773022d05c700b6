"""Matches a run against a pattern such as `git push --force`: a program, its leading operands, and options."""

from __future__ import annotations

from ..model.arguments import Arg, is_known
from ..model.effects import Run, absolute
from ..model.places import Places, is_within, real
from ..model.wildcards import has_wildcard, matches, widen_brackets
from ..paths.protected import LOCK_FILES, client_path, protection
from ..paths.secret import aims_at_secret, in_secret_folder, is_secret
from ..programs import find_program
from ..programs.call import SYSTEM_BIN
from ..programs.declaration import Program
from ..programs.options import Given, OptionReader, Parsed
from ..programs.shells import shell_options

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
    wanted, line = _read(name, [*map(Arg, pattern[1:])]), _read(run.program, run.args)
    if not all(_may_have(line, option, _value(option)) for option in wanted.given):
        return False
    # In `deployer --env prod`, where nothing is known about `--env`, the word `prod` may be its value.
    values = {each.position for each in wanted.given if each.maybe_value and _may_have(line, each, each.maybe_value)}
    operands = [operand for index, operand in enumerate(wanted.operands) if index not in values]
    return set(operands) <= set(line.operands) if name in _TASK_RUNNERS else _may_start_with(line, operands)


def _read(program: str, words: list[Arg]) -> Parsed:
    return (find_program(program) or Program(program, clusters=False)).read_line(words)


def _value(given: Given) -> str:
    """Many programs read `-n=prod` as `-n prod`. The last option of a pattern may lack its value."""
    return given.value.removeprefix("=") if given.value and is_known(given.value) else ""


def _doubtful(line: Parsed) -> set[int]:
    """The positions of the operands that may be the value of an undeclared option."""
    return {each.position for each in line.given if each.maybe_value is not None}


def _may_have(line: Parsed, wanted: Given, value: str) -> bool:
    """Go programs take `-name` and `--name` alike. For an undeclared program, `-xy` is one option or two."""
    name = wanted.name
    spellings = {name, name[1:] if name.startswith("--") else f"-{name}"} if len(name) > 2 else {name}
    for each in line.given:
        # A pattern that names no subcommand cannot know a subcommand's other spellings.
        names = each.option.spellings if each.option and not wanted.option else []
        if not spellings.isdisjoint([each.name, *names]) and value in ("", _value(each), each.maybe_value):
            return True
    letters = "".join(each.name for each in line.given if _is_short(each.name))
    return not value and _is_short(name) and set(name) <= set(letters)


def _is_short(option: str) -> bool:
    return len(option) <= 5 and option[1:].isalpha()


def _may_start_with(line: Parsed, operands: list[Arg]) -> bool:
    waiting, doubtful = operands[::-1], _doubtful(line)
    for index, operand in enumerate(line.operands):
        if waiting and operand == waiting[-1]:
            waiting.pop()
        elif index not in doubtful:
            break
    return not waiting


def _started_by(run: Run) -> list[Arg]:
    """A command that the analysis does not list: `bash deploy.sh`, or `aws-vault exec prod -- terraform apply`."""
    names = (run.program, run.program.rstrip("0123456789."))
    program = find_program(run.program)
    if not _SHELLS.isdisjoint(names):
        return _script(run, shell_options(run.args)[1], unless=("-c", "-n"))
    if not _INTERPRETERS.isdisjoint(names):
        parsed = OptionReader(program.table if program else {}, "first", clusters=True, inert=False).read(run.args)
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
    wanted, line = _read(run.program, [*map(Arg, pattern[1:])]), _read(run.program, run.args)
    count = len(wanted.operands)
    if line.operands[:count] != wanted.operands or not all(_surely_has(line, wanted, each) for each in wanted.given):
        return False
    operands = line.operands[count:]
    is_ambiguous = any(position < count for position in _doubtful(line) - _doubtful(wanted))
    if operands and (run.program in _TASK_RUNNERS or is_ambiguous):
        return False
    named = {each.name for each in wanted.given}
    options = [each for each in line.given if each.name not in named]
    if any(_steers(each, count, run.program) for each in options):
        return False
    attached = [each.name[2:] for each in options if each.name[1] != "-"]  # `-oFILE`, where `-o` is not declared
    values = {*operands, *attached, *(set(map(_value, line.given)) - set(map(_value, wanted.given)))}
    paths = {path for value in values for path in (value, value.rpartition("=")[2])}
    return all(_stays_inside(path, run.cwd, project) and not _is_guarded(path, run, places, set_name) for path in paths)


def _surely_has(line: Parsed, pattern: Parsed, wanted: Given) -> bool:
    """Whether the line has this option of the pattern, and nothing on the line takes it back."""
    values = {_value(each) or each.maybe_value for each in pattern.occurrences(wanted.name)}
    if values == {None}:
        return line.surely_has(wanted.name)
    given = {_value(each) or each.maybe_value for each in line.occurrences(wanted.name)}
    return given == values and not line.negates(wanted.name)


def _steers(given: Given, matched_operands: int, program: str) -> bool:
    """Whether an option that the pattern does not name may make the program do something else."""
    value, is_early = _value(given), given.position < matched_operands
    if given.name.endswith(_STARTS_A_PROGRAM):
        return True
    if not value or value.isdigit():
        return False
    if given.option and given.option.safe:
        return given.option.takes == "cwd" or (is_early and "=" in value)
    return is_early or program in _TASK_RUNNERS or value.startswith("-")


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
