"""Matches a run against a pattern such as `git push --force`: a program, its leading operands, and options.

Where a command can be read in several ways, `may_match` asks whether one reading fits, and the others whether all do.
"""

from __future__ import annotations

from ..model.arguments import Arg, is_known
from ..model.effects import Run, absolute
from ..model.places import Places
from ..model.tags import traces
from ..programs import find_program
from ..programs.call import SYSTEM_BIN
from ..programs.options import Given, OptionReader, Parsed
from .spellings import STAR, TASK_RUNNERS, fits, fits_task, is_push, read_command, value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .further_words import Limits

_SHELLS = frozenset(("sh", "bash", "dash", "zsh", "ksh"))
_INTERPRETERS = frozenset(("source", ".", "python", "node", "ruby", "perl", "php"))
# By convention these take no word as their value, in whichever program.
_FLAGS = frozenset("verbose quiet silent info stacktrace offline dry-run".split())
_ALL_BRANCHES = ("--all", "--mirror")


@traces(spec="055", story="US-012", reqs=["REQ-055-320"])
def may_match(pattern: list[str], run: Run) -> bool:
    """For a denial: some reading of the command matches."""
    if (inner := _started_by(run)) and may_match(pattern, Run(inner[:100], run.cwd, run)):
        return True
    name = pattern[0].rpartition("/")[2]
    if not (fits(name, run.program) or fits(name, run.program.rstrip("0123456789."))):
        return False
    name = run.program if STAR in name else name
    wanted, line = read_command(name, [*map(Arg, pattern[1:])]), read_command(run.program, run.args)
    if not all(_may_have(line, option, value_of(option)) for option in wanted.given):
        return False
    # In `deployer --env prod`, where nothing is known about `--env`, the word `prod` may be its value.
    values = {each.position for each in wanted.given if each.maybe_value and _may_have(line, each, each.maybe_value)}
    operands = [operand for index, operand in enumerate(wanted.operands) if index not in values]
    if name in TASK_RUNNERS:
        return all(any(fits_task(operand, task, name) for task in line.operands) for operand in operands)
    if is_push(name, wanted) and is_push(name, line) and _may_push(line, operands[1:], run):
        return True
    return _may_start_with(line, operands)


def _may_have(line: Parsed, wanted: Given, value: str) -> bool:
    """Go programs take `-name` and `--name` alike. For an undeclared program, `-xy` is one option or two."""
    name = wanted.name
    spellings = {name, name[1:] if name.startswith("--") else f"-{name}"} if len(name) > 2 else {name}
    for each in line.given:
        # A pattern that names no subcommand cannot know a subcommand's other spellings.
        names = [each.name, *(each.option.spellings if each.option and not wanted.option else [])]
        is_abbreviated = wanted.option and not each.option and len(each.name) > 3 and name.startswith(each.name)
        is_named = is_abbreviated or any(fits(spelling, other) for spelling in spellings for other in names)
        if is_named and (not value or fits(value, value_of(each)) or fits(value, each.maybe_value or "")):
            return True
    letters = "".join(each.name for each in line.given if _is_short(each.name))
    return not value and _is_short(name) and set(name) <= set(letters)


def _is_short(option: str) -> bool:
    return len(option) <= 5 and option[1:].isalpha()


def _may_start_with(line: Parsed, operands: list[Arg]) -> bool:
    waiting = operands[::-1]
    maybe_values = {each.position for each in line.given if each.maybe_value is not None}
    for index, operand in enumerate(line.operands):
        if waiting and fits(waiting[-1], operand):
            waiting.pop()
        elif index not in maybe_values:
            break
    return not waiting


def _may_push(line: Parsed, wanted: list[Arg], run: Run) -> bool:
    """`wanted` are a remote and its branches. A push that names neither sends the current branch to `origin`."""
    remote, *branches = line.operands[1:] or line.values("--repo") or [Arg("origin")]
    if not wanted or not fits(wanted[0], remote):
        return not wanted
    if line.has(*_ALL_BRANCHES) or "*" in branches or ":" in branches:
        return True
    pushed: list[str] = [*branches]
    if "HEAD" in branches or "@" in branches or not (branches or line.has("--tags")):
        from .checkouts import branch_for

        pushed += filter(None, [branch_for(run)])
    return all(any(fits(branch, each) for each in pushed if is_known(each)) for branch in wanted[1:])


def _started_by(run: Run) -> list[Arg]:
    """A command that the analysis does not list: `bash deploy.sh`, or `aws-vault exec prod -- terraform apply`."""
    names = (run.program, run.program.rstrip("0123456789."))
    program = find_program(run.program)
    if not _SHELLS.isdisjoint(names):
        from ..programs.shells import shell_options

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


@traces(spec="055", story="US-012", reqs=["REQ-055-321"])
def surely_matches(pattern: list[str], run: Run, places: Places, set_name: str, limits: Limits | None = None) -> bool:
    """For an approval: every reading does, and nothing points the program away from what the team meant."""
    if "/" in pattern[0]:
        is_meant = "/" in run.typed and fits(absolute(pattern[0], places.project), absolute(run.typed, run.cwd))
    else:
        is_meant = fits(pattern[0], run.program) and run.typed.rpartition("/")[0] in ("", *SYSTEM_BIN)
    if not is_meant or not run.typed.exact or not all(is_known(word) and not word.named_by_a_file for word in run.args):
        return False
    from .further_words import FurtherWords, take_values

    limits = limits or {}
    wanted, line = _read_both(pattern, run)
    take_values(line, limits, after=0 if run.program in TASK_RUNNERS else len(wanted.operands))
    if not _surely_is(line, wanted, run.program, lists_tasks="operands" in limits):
        return False
    further = FurtherWords(pattern, wanted, line, run, limits)
    return further.are_within_limits() and further.are_harmless(places, set_name)


@traces(spec="055", story="US-012", reqs=["REQ-055-337"])
def is_exempt(pattern: list[str], run: Run | None) -> bool:
    """For the `except` of a denial: every reading matches, of this run or of one that starts it."""
    if run and (inner := _started_by(run)):
        run = Run(inner[:100], run.cwd, run)
    while run:
        name = pattern[0].rpartition("/")[2]
        if fits(name, run.program) or fits(name, run.program.rstrip("0123456789.")):
            wanted, line = _read_both(pattern, run)
            may_be_undone = wanted.given and any(word.may_be_option for word in run.args)
            if not may_be_undone and _surely_is(line, wanted, run.program):
                return True
        run = run.parent
    return False


def _read_both(pattern: list[str], run: Run) -> tuple[Parsed, Parsed]:
    wanted, line = read_command(run.program, [*map(Arg, pattern[1:])]), read_command(run.program, run.args)
    # The line's `--env=test` shows that `test` is no operand in the pattern's `--env test`.
    for option in reversed(wanted.given):
        if option.maybe_value and any(each.value is not None for each in line.occurrences(option.name)):
            option.value = wanted.operands.pop(option.position)
    return wanted, line


def _surely_is(line: Parsed, wanted: Parsed, program: str, lists_tasks: bool = False) -> bool:
    count = len(wanted.operands)
    own, own_wanted = _own_options(line, program), _own_options(wanted, program)
    if len(line.operands) < count or _code_option(own, program) != _code_option(own_wanted, program):
        return False
    if not all(_surely_has(own if each in own_wanted.given else line, wanted, each) for each in wanted.given):
        return False
    # An undeclared option may take the next word, and the pattern's operand is then no operand.
    as_in_pattern = [(each.name, each.maybe_value) for each in wanted.given]
    early = (each for each in line.given if each.position < count)
    if any(_may_take_a_word(each) and (each.name, each.maybe_value) not in as_in_pattern for each in early):
        return False
    if not all(fits_task(each, word, program) and is_known(word) for each, word in zip(wanted.operands, line.operands)):
        return False
    further = line.operands[count:]
    if program in TASK_RUNNERS and not lists_tasks:
        return all(is_known(task) and any(fits_task(w, task, program) for w in wanted.operands) for task in further)
    if is_push(program, wanted) and count > 2:
        is_named = all(is_known(each) and any(fits(branch, each) for branch in wanted.operands[2:]) for each in further)
        return is_named and not line.has("--tags", *_ALL_BRANCHES)
    return True


@traces(spec="057", story="US-550", reqs=["REQ-057-622"])
def _own_options(line: Parsed, program: str) -> Parsed:
    """An interpreter hands on what follows its script or its code, so `python tool.py -m pytest` runs no pytest."""
    own = Parsed()
    for each in line.given if program.rstrip("0123456789.") in _SHELLS | _INTERPRETERS else ():
        if each.position or _code_option(own, program):
            break
        own.given.append(each)
    return own


def _code_option(own: Parsed, program: str) -> str:
    """The option that gives an interpreter something to run in place of a script, if its options end in one."""
    name = own.given[-1].name if own.given else ""
    return name if name == "-c" or (name in ("-e", "-m", "-p") and program not in _SHELLS) else ""


def _may_take_a_word(given: Given) -> bool:
    is_flag = given.name.lstrip("-") in _FLAGS or given.name.startswith("--no-")
    return not given.option and given.value is None and not is_flag


def _surely_has(line: Parsed, pattern: Parsed, wanted: Given) -> bool:
    """Whether the line has this option of the pattern, and nothing on the line takes it back."""
    found = line.occurrences(wanted.name)
    # In `--title --dry-run`, the second word may be the title.
    for before, each in zip(line.given, line.given[1:]):
        is_next = each in found and each.position == before.position
        if is_next and _may_take_a_word(before) and not pattern.occurrences(before.name):
            return False
    values = [value_of(each) or each.maybe_value for each in pattern.occurrences(wanted.name)]
    if not any(values):
        return line.surely_has(wanted.name)
    given = [value_of(each) or each.maybe_value for each in found]
    agrees = [[bool(word and fits(value or "", word)) for value in values] for word in given]
    return bool(given) and all(map(any, [*agrees, *zip(*agrees)])) and not line.negates(wanted.name)
