"""What the client's own `deny` and `ask` rules cover on a command line (RUL-076).

The client applies them only to what it can read off the line, and prompts for the rest. An approval would take that
prompt away, so whatever they cover is not approved.
"""

from __future__ import annotations

import os
import time

from ..model.arguments import SOME_NAME, UNKNOWN, is_known
from ..model.effects import Access, Effects, Run
from ..model.places import checkout_of
from ..model.tags import traces
from ..model.text import shorten
from ..model.wildcards import has_wildcard, matches, widen_brackets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..paths.permission_globs import PathGlob
    from .permission_sources import RuleList

MAX_SECONDS = 2.0  # A hook that times out would lose its denials too.
_TOO_SLOW = "it takes too long to check against the permission rules"


class _Rule:
    """`Tool` or `Tool(specifier)`. The tool's name may hold a `*`."""

    def __init__(self, text: str, source: str) -> None:
        self._tool, _, rest = text.strip().partition("(")
        self.specifier = rest.removesuffix(")").replace("\\(", "(").replace("\\)", ")").strip()
        self.name = f"the permission rule `{shorten(text)}` in {source}"

    def is_for(self, tool: str) -> bool:
        return _fits(self._tool.strip(), tool)


@traces(spec="026", story="US-232", reqs=["REQ-026-244", "REQ-026-245", "REQ-026-248"])
def covered(effects: Effects, lists: list[RuleList], trusted: list[Run]) -> Iterator[str]:
    """Each rule that covers a part of the line, in words. `trusted` are the runs whose effects are not all known."""
    rules = [_Rule(text, each.source) for each in lists for text in each.rules]
    deadline = time.monotonic() + MAX_SECONDS
    for rule in rules:
        if time.monotonic() > deadline:
            yield _TOO_SLOW
            return
        if rule.is_for("Bash"):
            runs = (run for run in effects.runs if _covers_run(rule.specifier, run, effects.places.home))
            yield from (f"{rule.name} covers `{run}`" for run in runs)
        if rule.is_for("WebFetch"):
            yield from (
                f"{rule.name} covers `{run}`" for url, run in effects.fetches if _covers_url(rule.specifier, url)
            )
    changes = [*effects.writes, *effects.deletions, *(path for run in trusted for path in _named_by(run, effects))]
    if reads := [*_reads(effects), *effects.listings]:
        yield from _covered_paths(reads, _globs(lists, ("Read",), effects), deadline)
    if changes:  # The client lets nothing be edited that may not be read.
        yield from _covered_paths(changes, _globs(lists, ("Read", "Edit"), effects), deadline)


def _fits(pattern: str, text: str) -> bool:
    """Only `*` is special in these patterns."""
    plain = {ord("?"): "\4", ord("["): "\5"}
    return matches(pattern.translate(plain), text.translate(plain))


def _covers_run(specifier: str, run: Run, home: str) -> bool:
    pattern = f"{specifier[:-2]} *" if specifier.endswith(":*") else specifier or "*"
    # The rule is about the text as it is typed, and the run holds the words that the shell makes of that.
    expanded = f" {pattern}".replace('"', "").replace("'", "").replace("${HOME}", home).replace("$HOME", home)
    patterns = {pattern, " ".join(expanded.replace(" ~/", f" {home}/").split())}
    patterns |= {each[:-2] for each in patterns if each.endswith(" *")}
    globs = list(dict.fromkeys(word.pattern or index for index, word in enumerate(run.args)))
    as_typed = [each if isinstance(each, str) else run.args[each] for each in globs]
    texts = {" ".join([name, *words]) for name in (run.typed, run.program) for words in (run.args, as_typed)}
    if any(_may_fit(each, text) for each in patterns for text in texts):
        return True
    words = expanded.split()
    if len(words) < 2 or words.pop() != "*" or "*" in "".join(words) or words[0].rpartition("/")[2] != run.program:
        return False
    from .command_patterns import may_match

    return may_match(words, run)  # `git -C sub log`, for `git log *`


def _may_fit(pattern: str, text: str) -> bool:
    if is_known(text):
        return _fits(pattern, text)
    text = text.replace(SOME_NAME, UNKNOWN)
    if "*" not in pattern:
        return _fits(text.replace(UNKNOWN, "*"), pattern)
    # With a gap in each, only their fixed starts and ends can disagree.
    starts = sorted((pattern.partition("*")[0], text.partition(UNKNOWN)[0]), key=len)
    ends = sorted((pattern.rpartition("*")[2], text.rpartition(UNKNOWN)[2]), key=len)
    return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])


def _covers_url(specifier: str, url: str) -> bool:
    from urllib.parse import urlsplit

    try:
        host = urlsplit(url if "//" in url else f"//{url}").hostname or ""
    except ValueError:
        return True
    return _fits(specifier.removeprefix("domain:").strip().rstrip(".").lower() or "*", host.rstrip("."))


def _globs(lists: list[RuleList], tools: tuple[str, ...], effects: Effects) -> list[PathGlob]:
    globs: list[PathGlob] = []
    for each in lists:
        for tool in tools:
            rules = [rule for text in each.rules if (rule := _Rule(text, each.source)).is_for(tool)]
            for index, rule in enumerate(rules):
                if not rule.specifier.startswith("!"):
                    from ..paths.permission_globs import path_globs

                    negated = [later.specifier[1:] for later in rules[index:] if later.specifier.startswith("!")]
                    pattern = "//" if rule.specifier in ("", "*") else rule.specifier
                    globs += path_globs(rule.name, pattern, negated, each.root, effects.places)
    return globs


def _reads(effects: Effects) -> Iterator[Access]:
    """Git also shows files that no operand names, and can take a path from the top of the checkout."""
    for read in (*effects.reads, *(each for each in effects.repositories if each.how == "patch")):
        if read.how != "patch":
            yield read
        if read.run and read.run.program == "git" and (top := checkout_of(read.location)):
            is_all = read.how == "patch" or has_wildcard(read.typed) or read.typed.startswith(":")
            if is_all or any(word.endswith(f":{read.typed}") for word in read.run.args):
                yield _tree(top if is_all else read.typed, top, read.run, effects)


def _named_by(run: Run, effects: Effects) -> Iterator[Access]:
    """Any word may be a path that the program reads or changes. The project as a whole is what the team has trusted."""
    words = {each for word in run.args for each in (word, word.rpartition("=")[2], word.partition("::")[0])}
    for word in sorted(word for word in words if word and not word.startswith("-")):
        access = _tree(word, run.folder, run, effects)
        if access.resolved != effects.places.real(effects.places.project):
            yield access


def _tree(path: str, cwd: str, run: Run, effects: Effects) -> Access:
    access = Access(path, cwd, "read", run, effects.places)
    access.recursive = True
    return access


def _covered_paths(accesses: list[Access], globs: list[PathGlob], deadline: float) -> Iterator[str]:
    distinct = {(each.location, each.how, each.recursive, each.names, each.run): each for each in accesses if globs}
    for access in distinct.values():
        if time.monotonic() > deadline:
            yield _TOO_SLOW
            return
        paths = {access.location, access.resolved}
        yield from (f"{glob.rule} covers {access}" for glob in globs if any(map(glob.covers, paths)))
        if access.recursive:
            from ..paths.permission_globs import TooManyFiles, covered_below

            try:
                for top in paths:
                    found = covered_below(top, globs, access.opens_links)
                    yield from (f"{glob.rule} covers {path}" for path, glob in found if _is_touched(path, access))
            except TooManyFiles:
                yield f"{access} holds too many files to check against the permission rules"


def _is_touched(path: str, access: Access) -> bool:
    """Whether a search of a folder gets at this covered path below it."""
    name, run = os.path.basename(path), access.run
    if access.how == "read" and run and run.program == "git" and {"--untracked", "--no-index"}.isdisjoint(run.args):
        return _may_be_tracked(path)
    if os.path.isdir(path):
        return True
    if access.how == "list":
        return False  # A file's name belongs to the folder that holds it.
    names = [widen_brackets(each.lower()) for each in access.names]
    return not names or any("/" in each or "{" in each or matches(each, name.lower()) for each in names)


def _may_be_tracked(path: str) -> bool:
    """The usual versions of git's index hold each path whole."""
    top = checkout_of(os.path.dirname(path))
    try:
        with open(f"{top}/.git/index", "rb") as file:
            index = file.read()
    except OSError:
        return True
    relative = os.fsencode(path[len(top) + 1 :])
    return index[7:8] not in b"\2\3" or b"link\0" in index or any(relative + end in index for end in (b"/", b"\0"))
