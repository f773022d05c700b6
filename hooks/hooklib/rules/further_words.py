"""The words of an allowed command that its pattern does not name, and whether they make it do something else."""

from __future__ import annotations

import os

from ..model.arguments import is_known
from ..model.effects import Run, absolute
from ..model.places import Places, is_within, real
from ..model.tags import traces
from ..model.wildcards import has_wildcard, matches, widen_brackets
from ..paths.protected import LOCK_FILES, client_path, protection
from ..paths.secret import aims_at_secret, in_secret_folder, is_secret
from ..programs.options import Given, OptionReader, Parsed
from .spellings import TASK_RUNNERS, value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Limits = dict[str, Any]  # a team rule, which may have the keys `options` and `operands`

# An option whose name ends like this usually names a program to start: `go test -exec`, `git fetch --upload-pack`.
_STARTS_A_PROGRAM = tuple("exec command cmd shell -pack tool editor pager wrapper rsh rsync-path".split())
# One whose name ends like this, without its dashes, usually names a file to overwrite or a folder to empty.
_NAMES_OUTPUT = tuple(
    """output outputfile outputpath outfile outdir outputdir outputdirectory outputfolder dest destdir destination
    basetemp tempdir tmpdir cachedir cachedirectory targetdir builddir distdir coveragedirectory resultsdirectory
    reportdir reportsdirectory alluredir junitxml junitfile logfile resultlog reportfile reportlog report html
    coverprofile cpuprofile memprofile blockprofile mutexprofile cachelocation cachefile datafile buildinfofile
    declarationdir resultjson junit clover cobertura""".split()
)
# Only in these programs does such an option name output.
_OWN_OUTPUT = {"pytest": "debug", "go": "trace", "tox": "workdir"}
_BUILD_FOLDERS = frozenset("out output build dist target bin coverage htmlcov reports test-results tmp .cache".split())
_BY_PRODUCTS = (".out", ".log", ".prof", ".lcov", ".tfplan")
_REPORTS = (".xml", ".json", ".html", ".csv", ".txt")  # A project has sources with these endings too.
_FORMATS = frozenset("- json yaml xml html text tsv csv table wide name lcov term term-missing".split())
# These programs and subcommands hand their words to a shell, often on another host.
_JOINS_WORDS = frozenset("ssh autossh mosh rsh scp rsync shell heroku watch parallel".split())
_PLAIN_FOR_A_SHELL = frozenset(" _-./:,=@%+*")


class FurtherWords:
    """`line` is the run as it was read, and it matches `wanted`, which is the pattern."""

    def __init__(self, pattern: list[str], wanted: Parsed, line: Parsed, run: Run, limits: Limits) -> None:
        self.pattern, self.run, self.matched_operands, self.limits = pattern, run, len(wanted.operands), limits
        named = {each.name for each in wanted.given}
        self.options = [each for each in line.given if each.name not in named and not _stays_put(each, run)]
        self.operands = [word for word in line.operands if word not in wanted.operands]
        self._added_operands = line.operands[self.matched_operands :]
        if line.after_dashes is not None:
            # As in `npm test -- --watch`, what follows is often the options of a program that this one starts.
            handed_on = line.operands[max(line.after_dashes, self.matched_operands) :]
            for each in OptionReader({}, "anywhere", clusters=False, inert=False).read(handed_on).given:
                each.position = self.matched_operands
                self.options.append(each)
        literal = set(map(value_of, wanted.given))
        self.values = [value_of(each) for each in line.given if not _is_message(each) and value_of(each) not in literal]

    @traces(spec="057", story="US-550", reqs=["REQ-057-561"])
    def are_within_limits(self) -> bool:
        if "options" in self.limits and not all(_is_listed(each, self.limits) for each in self.options):
            return False
        globs = self.limits.get("operands", ["*"])
        excluded = [glob[1:] for glob in globs if glob.startswith("!")]
        if any(matches(glob, word) for glob in excluded for word in (*self._added_operands, *self.values) if word):
            return False
        return all(any(matches(glob, word) for glob in globs if glob[:1] != "!") for word in self._added_operands)

    def are_harmless(self, places: Places, set_name: str) -> bool:
        if any(self._steers(each) or self._overwrites(each) for each in self.options) or self._reaches_a_shell():
            return False
        if self.run.program in TASK_RUNNERS and self._assigns():
            return False
        attached = [each.name[2:] for each in self.options if each.name[1] != "-"]  # `-oFILE`, if `-o` is undeclared
        words = {".", *self.operands, *self.values, *attached}
        paths = {path for word in words if "\n" not in word for path in (word, word.rpartition("=")[2])}
        cwd, project = self.run.cwd, places.project
        is_inside = all(_stays_inside(path, cwd, project) for path in words | paths)
        if self.pattern[:2] == ["git", "add"]:  # Staging changes no file, so only a secret is at stake.
            return is_inside and not any(_may_be_secret(absolute(path, cwd)) for path in paths)
        return is_inside and not any(_is_guarded(path, cwd, places, set_name) for path in paths - {"."})

    def _assigns(self) -> bool:
        """As in `-Dkey=value`, or in a task that a wildcard has matched."""
        listed = [f"{each.name}={each.value}" for each in self.options if _listed_with_value(each, self.limits)]
        return any("=" in word and word[:2] != "--" and word not in listed for word in self._unnamed_words())

    def _steers(self, given: Given) -> bool:
        value, is_early = value_of(given), given.position < self.matched_operands
        if any(name.endswith(_STARTS_A_PROGRAM) for name in (given.option.spellings if given.option else [given.name])):
            return True
        if given.name.endswith(("config", "override-ini")) and "=" in (value or given.maybe_value or ""):
            return True  # It sets a key of the program's configuration, which can name a program.
        if value in ("", "-") or value.isdigit() or _is_message(given):
            return False
        # Before the operands, a letter may be a wrapper's own: `-p` is one thing to npx, and another to tsc.
        is_meant = not is_early or self.run.program in TASK_RUNNERS
        if value[0] != "-" and any(is_meant or name[:2] == "--" for name in _listed_with_value(given, self.limits)):
            return False
        if given.option and given.option.safe:
            return given.option.takes == "cwd" or (is_early and "=" in value)
        return is_early or self.run.program in TASK_RUNNERS or (value.startswith("-") and "\n" not in value)

    def _overwrites(self, given: Given) -> bool:
        """Whether it sends output to something that may be a part of the project."""
        name, path = given.name.lower().replace("-", "").replace("_", ""), value_of(given) or given.maybe_value
        if not given.option and given.name.startswith("-o") and "." in given.name:
            name, path = "o", given.name[2:]
        if given.option and (given.option.safe or given.option.takes == "write"):
            names_output = given.option.takes == "write"
        else:
            is_flag = given.name.startswith(("--no-", "--show-"))
            own = [_OWN_OUTPUT[word] for word in (self.run.program, *self.run.args) if word in _OWN_OUTPUT]
            names_output = (name in ("o", "out", *own) or name.endswith(_NAMES_OUTPUT)) and not is_flag
        if not names_output or not path:
            return False
        path = os.path.normpath(path.rpartition(":")[2])  # as in `--cov-report=html:src`
        is_format = path in _FORMATS and not name.endswith(("dir", "directory", "folder", "temp"))
        is_built = path.partition("/")[0] in _BUILD_FOLDERS and path != "bin"  # Many projects keep scripts in bin/.
        if is_format or is_built or path.endswith(_BY_PRODUCTS):
            return False
        return "=" in path or not path.endswith(_REPORTS) or os.path.lexists(absolute(path, self.run.cwd))

    def _reaches_a_shell(self) -> bool:
        words: list[str] = []
        if not _JOINS_WORDS.isdisjoint([self.run.program, *self.pattern[1:]]):
            words = self._unnamed_words()
        elif self.run.program in TASK_RUNNERS:
            words += self.operands  # A pattern rule such as `test-%` pastes the task's name into its recipe.
        return not all(each.isalnum() or each in _PLAIN_FOR_A_SHELL for each in "".join(words))

    def _unnamed_words(self) -> list[str]:
        words: list[str] = [*self.run.args]
        for word in self.pattern[1:]:
            if word in words:
                words.remove(word)
        return words


@traces(spec="057", story="US-550", reqs=["REQ-057-620"])
def take_values(line: Parsed, limits: Limits, after: int) -> None:
    """A rule that lists `--extra=*` says that the word after `--extra` is no operand, if `after` operands precede."""
    for given in line.given:
        if given.name.startswith("-D") and given.name != "-D":
            continue  # `-Dname` defines a property, and takes its value only after `=`.
        if given.maybe_value is not None and given.position >= after and _listed_with_value(given, limits):
            given.value, given.next_word = line.operands.pop(given.position), None
            for later in line.given:
                later.position -= later.position > given.position
            if line.after_dashes:
                line.after_dashes -= 1


def _listed_with_value(given: Given, limits: Limits) -> list[str]:
    """The spellings under which the rule lists the option together with its value."""
    names, value = given.option.spellings if given.option else [given.name], value_of(given) or given.maybe_value
    entries = (entry.partition("=") for entry in limits.get("options", ()))
    return [name for name, _, glob in entries if name in names and glob and value and matches(glob, value)]


def _is_listed(given: Given, limits: Limits) -> bool:
    options, names = limits["options"], given.option.spellings if given.option else [given.name]
    if any(matches(glob, name) for glob in options for name in names) or _listed_with_value(given, limits):
        return True
    # `-xq` and `-j4` are short options. A longer word is more likely one option, as in `-exec`.
    letters = "" if given.option else given.name[1:].rstrip("0123456789")
    return letters.isalpha() and len(letters) < 4 and all(f"-{each}" in options for each in letters)


def _stays_put(given: Given, run: Run) -> bool:
    """`git -C FOLDER`, where that is the folder that the command is in anyway."""
    names_folder = given.option is not None and given.option.takes == "cwd" and bool(value_of(given))
    return names_folder and ".." not in value_of(given) and absolute(value_of(given), run.cwd) == run.cwd


def _may_be_secret(path: str) -> bool:
    return aims_at_secret(path) or any(is_secret(each) or in_secret_folder(each) for each in (path, real(path)))


def _is_message(given: Given) -> bool:
    return given.option is not None and given.name == "--message"


def _stays_inside(word: str, cwd: str, project: str) -> bool:
    """Whether `word`, should it be a path, names one in the project."""
    if word.startswith(("~", "$")):
        return False  # npm and pytest expand these themselves.
    if "{" in word and any(mark in word for mark in ("..", "{/", ",/")):
        return False  # A formatter expands the braces in `{..,src}/*.js` itself.
    return is_known(cwd) and is_within(real(f"{cwd}/{word}" if word[:1] != "/" else word), project and real(project))


def _is_guarded(word: str, cwd: str, places: Places, set_name: str) -> bool:
    """Whether `word`, should it be a path, names one that the guards would not let Write change."""
    path = absolute(word, cwd)
    return is_guarded((path, real(path)), places, set_name) or (has_wildcard(word) and _may_reach_guarded(word))


def is_guarded(paths: tuple[str, ...], places: Places, set_name: str) -> bool:
    """`paths` are one file's absolute path as given and with its symlinks resolved."""
    if protection(paths, places, set_name):
        return True
    return any(client_path(each, places) is not None or is_secret(each) or in_secret_folder(each) for each in paths)


def _may_reach_guarded(glob: str) -> bool:
    parts = widen_brackets(glob.lower()).split("/")
    is_hidden = any(part.startswith(".") and has_wildcard(part) for part in parts)
    return is_hidden or aims_at_secret(glob) or any(matches(parts[-1], name) for name in LOCK_FILES)
