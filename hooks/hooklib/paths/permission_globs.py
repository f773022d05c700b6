"""The paths that a `Read(...)` or `Edit(...)` rule of the client covers. Its syntax is that of a `.gitignore`.

Where the two could differ, this covers more than the client does. Like the client, it ignores case.
"""

from __future__ import annotations

import os

from ..model.places import Places, is_within
from ..model.wildcards import has_wildcard, matches, widen_brackets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

MAX_SEARCHED = 50_000


class TooManyFiles(Exception):
    pass


class PathGlob:
    """One rule's pattern, as `parts` below one `anchor`. It covers what it matches, and all that lies below that."""

    def __init__(self, rule: str, anchor: str, parts: list[str], exceptions: list[PathGlob]) -> None:
        self.rule = rule
        self.anchor = anchor.lower()
        self.parts = [part.lower() for part in parts]
        self.exceptions = exceptions

    def covers(self, path: str) -> bool:
        path = path.lower()
        while is_within(path, self.anchor):
            if self.names(path):
                return True
            path = os.path.dirname(path) if path != "/" else ""
        return False

    def names(self, path: str) -> bool:
        """Whether it matches this very path, which is in lower case."""
        return len(self.parts) in self._progress(path) and not any(each.names(path) for each in self.exceptions)

    def reaches_below(self, folder: str) -> bool:
        return is_within(self.anchor, folder) or bool(self._progress(folder))

    def _progress(self, path: str) -> set[int]:
        """Each number of `parts` that can account for the whole path."""
        if not is_within(path, self.anchor):
            return set()
        reached = self._past_stars({0})
        for name in filter(None, path[len(self.anchor) :].split("/")):
            waiting = [(index, self.parts[index]) for index in reached if index < len(self.parts)]
            reached = self._past_stars({index + (part != "**") for index, part in waiting if _fits(part, name)})
        return reached

    def _past_stars(self, reached: set[int]) -> set[int]:
        for index, part in enumerate(self.parts):
            if part == "**" and index in reached:
                reached.add(index + 1)
        return reached


def _fits(part: str, name: str) -> bool:
    if "\\" not in part and "[" not in part:
        return matches(part, name)
    import re

    unescaped = re.sub(r"\\(.)", lambda found: "?" if found[1] in "*[]" else found[1], part)
    return part == name or matches(widen_brackets(unescaped), name)


def path_globs(rule: str, pattern: str, negated: Iterable[str], root: str, places: Places) -> Iterator[PathGlob]:
    """`negated` are the patterns of the `!` rules that follow it. `root` is where a single leading `/` starts."""
    if pattern.startswith("//"):
        anchors, pattern = ["/"], pattern[1:]
    elif pattern == "~" or pattern.startswith("~/"):
        anchors, pattern = [places.home], pattern[1:] or "/"
    elif pattern.startswith("/"):
        anchors = [root]
    else:
        anchors = [places.project, places.cwd]  # The client's current folder follows a `cd`, and both count.
    # A `!` rule takes nothing from an anchored rule, nor from a folder that is covered as a whole.
    can_be_reopened = not pattern.startswith("/") and not pattern.endswith("**")
    exact = [each for each in negated if can_be_reopened and not each.endswith(("/", "**")) and "[" not in each]
    for anchor in dict.fromkeys(filter(None, anchors)):
        parts = _parts(pattern)
        fixed = next((index for index, part in enumerate(parts) if has_wildcard(part) or "\\" in part), len(parts))
        start = os.path.normpath(os.path.join(anchor, *parts[:fixed]))
        exceptions = [
            PathGlob(rule, each, _parts(text), []) for text in exact for each in {anchor, places.real(anchor)}
        ]
        for spelling in dict.fromkeys((start, places.real(start))):
            yield PathGlob(rule, spelling, parts[fixed:], exceptions)
        # A pattern for any depth also has a first level, where a symlink may lead elsewhere.
        if len(parts) == 2 and parts[0] == "**" and os.path.islink(link := f"{anchor}/{parts[1]}"):
            yield PathGlob(rule, places.real(link), [], exceptions)


def _parts(pattern: str) -> list[str]:
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    while parts[-1:] == ["**"]:
        parts.pop()
    is_for_any_depth = len(parts) == 1 and not pattern.startswith("/") and parts != [".."]
    return ["**", *parts] if is_for_any_depth else parts


def covered_below(top: str, globs: list[PathGlob], opens_links: bool) -> Iterator[tuple[str, PathGlob]]:
    """What exists below a folder that is not itself covered, and is covered. A covered folder is not entered."""
    folders, count = [top], 0
    for folder in folders:
        reaching = [glob for glob in globs if glob.reaches_below(folder.lower())]
        entries = _entries(folder) if reaching or opens_links else {}
        count += len(entries)
        if count > MAX_SEARCHED:
            raise TooManyFiles
        found = {path: glob for glob in reaching for path in _candidates(glob, entries) if glob.names(path.lower())}
        yield from found.items()
        for entry in entries.values():
            if entry.is_dir(follow_symlinks=False) and entry.name != ".git" and entry.path not in found:
                folders.append(entry.path)
            elif opens_links and entry.is_symlink():
                target = os.path.realpath(entry.path)
                yield from ((entry.path, glob) for glob in globs if glob.covers(target))


def _entries(folder: str) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except (OSError, ValueError):  # The command cannot look there either.
        return {}


def _candidates(glob: PathGlob, entries: dict[str, os.DirEntry[str]]) -> list[str]:
    """The paths whose last name fits. A search of the whole listing spares most folders a test of each name."""
    last = glob.parts[-1] if glob.parts else os.path.basename(glob.anchor)
    if "[" not in last and "\\" not in last:
        longest = max(last.replace("?", "*").split("*"), key=len)
        if longest not in "/".join(entries).lower():
            return []
    return [entry.path for name, entry in entries.items() if _fits(last, name.lower())]
