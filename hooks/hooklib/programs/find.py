"""`find`, whose arguments are an expression rather than options."""

from __future__ import annotations

from .declaration import ANYTHING, UNKNOWN, Arg, Call, Found, Parsed, Program, listing
from .xargs import substitute

_OPERATORS = frozenset("( ) ! -not -a -and -o -or ,".split())
_SETTINGS = frozenset("-depth -d -xdev -mount -noleaf -daystart -nowarn -warn -ignore_readdir_race -true".split())
_SETTINGS_WITH_VALUE = frozenset("-maxdepth -mindepth -regextype -type".split())
_TESTS = frozenset("-empty -readable -writable -executable -nouser -nogroup -false -prune -quit".split())
_TESTS_WITH_VALUE = frozenset(
    """-name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -xtype -size -perm -user -group
    -uid -gid -links -inum -samefile -fstype -used -mtime -mmin -atime -amin -ctime -cmin -Btime -Bmin -newer -anewer
    -cnewer -newermt -newerat -newerct -newerBt -Bnewer -mnewer -flags""".split()
)
_STARTS_COMMAND = ("-exec", "-execdir", "-ok", "-okdir")
_WRITES_FILE = {"-fprint": 1, "-fprint0": 1, "-fls": 1, "-fprintf": 2}


class _Search:
    def __init__(self, call: Call, roots: list[Arg], expression: list[Arg]) -> None:
        self.call = call
        self.roots: list[str] = list(roots)
        self.waiting = expression[::-1]
        self.seen: list[Arg] = []
        self.is_filtered = False
        self.prints: list[Arg] = []

    def read(self) -> None:
        while self.waiting:
            word = self.waiting.pop()
            if word in _STARTS_COMMAND:
                self._start_command(word)
            elif word in _TESTS_WITH_VALUE or word in _SETTINGS_WITH_VALUE or self._is_depth_test(word):
                self.seen += [word, self._value()]
            elif word in _OPERATORS or word in _SETTINGS or word in _TESTS:
                self.seen.append(word)
            else:
                self._act(word)
            self.is_filtered |= self._narrows(word)
            if not word.exact:
                self.call.unknown(f"`find`: `{word}` could be an action")
        outputs = self.prints or [self._paths()]
        self.call.output = outputs[0] if len(outputs) == 1 else ANYTHING

    def _narrows(self, word: Arg) -> bool:
        """Whether this word, just read, spares most files."""
        if word == "-type":
            return set(self.seen[-1]).isdisjoint("fd") and self.seen[-3:-2] not in (["!"], ["-not"])
        if word in ("-name", "-iname", "-path"):
            return self.seen[-1] != "*"
        return word in _TESTS or word in _TESTS_WITH_VALUE

    def _is_depth_test(self, word: Arg) -> bool:
        """BSD's `-depth 2`."""
        return word == "-depth" and bool(self.waiting) and self.waiting[-1].lstrip("+-").isdigit()

    def _value(self) -> Arg:
        value = self.waiting.pop() if self.waiting else ANYTHING
        if value.spreads or value.named_by_a_file or value.found:
            self.call.unknown(f"`find`: `{value.pattern or value}` may be several words")
        return value

    def _act(self, word: Arg) -> None:
        if word in ("-print", "-print0"):
            self.prints.append(self._paths())
        elif word in ("-ls", "-printf"):
            self.prints.append(ANYTHING)
            if word == "-printf":
                self.seen += [word, self._value()]
        elif word == "-delete":
            for target in self._targets():
                self.call.deletes(target, recursive=True, names=self._names())
        elif word in _WRITES_FILE:
            values = [self._value() for _ in range(_WRITES_FILE[word])]
            self.call.writes(values[0])
        else:
            self.call.unknown(f"`find`: `{word}` is not known to be safe")

    def _start_command(self, action: Arg) -> None:
        command: list[Arg] = []
        while self.waiting and self.waiting[-1] != ";" and not (self.waiting[-1] == "+" and command[-1:] == ["{}"]):
            command.append(self.waiting.pop())
        if not self.waiting or action != "-exec" or not all(word.exact for word in command):
            self.call.unknown(f"`find {action}`: it is not clear what runs, or where")
        del self.waiting[-1:]
        for target in self._targets():
            self._run_throughout(substitute(command, "{}", target), target)
        self.prints.append(ANYTHING)

    def _run_throughout(self, command: list[Arg], target: Arg) -> None:
        """To remove everything below a root, or change its mode, is to do so recursively."""
        effects = self.call.recorder.effects
        deletions, writes = len(effects.deletions), len(effects.writes)
        self.call.runs(command, stdin=ANYTHING)
        for access in (*effects.deletions[deletions:], *effects.writes[writes:]):
            spares_files = access.run is not None and access.run.program == "rmdir"
            if access.typed == target and access.how in ("delete", "attributes") and not spares_files:
                access.recursive = True

    def _targets(self) -> list[Arg]:
        """With no test that narrows it, a search yields its roots too."""
        below = Found(self.roots, self._names()).arguments(resplit=False)
        return below if self.is_filtered else [*map(Arg, self.roots), *below]

    def _paths(self) -> Arg:
        return listing(self.roots, self._names())

    def _names(self) -> tuple[str, ...]:
        """Globs of which every file that gets this far matches one; none if the expression is not that plain."""
        seen = self.seen[:200]
        names = []
        for index, word in enumerate(seen):
            before, after = seen[index - 1] if index else "", seen[index + 1 : index + 2]
            is_name = word in ("-name", "-iname") and before not in _TESTS_WITH_VALUE
            if is_name and before not in ("!", "-not"):
                names += after
            elif (
                word == ","
                or (word == "(" and before in ("!", "-not"))
                or (word in ("-o", "-or") and not (_is_name_test(seen, index - 2) and _is_name_test(seen, index + 1)))
            ):
                return ()
        usable = len(self.seen) == len(seen) and not any(UNKNOWN in name or "\\" in name for name in names)
        return tuple(names) if usable else ()


def _is_name_test(words: list[Arg], index: int) -> bool:
    is_negated = index > 0 and words[index - 1] in ("!", "-not")
    return 0 <= index < len(words) and words[index] in ("-name", "-iname") and not is_negated


def _is_leading_option(word: Arg) -> bool:
    """BSD has more of these than GNU, and lets them share a dash."""
    return len(word) > 1 and word[0] == "-" and not word[1:].strip("HLPEXdsx")


def _find(call: Call, parsed: Parsed) -> None:
    words = parsed.operands
    start = next((index for index, word in enumerate(words) if not _is_leading_option(word)), 0)
    follows_links = any("L" in word for word in words[:start])
    end = next((i for i in range(start, len(words)) if words[i][:1] == "-" or words[i] in ("(", "!")), len(words))
    roots = words[start:end] or [Arg(".")]
    for root in roots:
        call.lists(root, recursive=True)
        if root.may_be_option or root.named_by_a_file:
            call.unknown(f"`find`: `{root.pattern or root}` could be an action")
    if follows_links and any(word in _STARTS_COMMAND for word in words):
        call.unknown("`find -L` follows links out of its folders")
    _Search(call, roots, words[end:]).read()
    if follows_links:
        call.output = ANYTHING


PROGRAMS = [
    Program(
        "find gfind",
        order="none",
        queries="--version --help",
        then=_find,
        note="Tests, the printing actions, and `-exec` of an approved command. `-delete` counts as `rm -r`.",
    )
]
