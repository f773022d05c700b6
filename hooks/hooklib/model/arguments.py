"""A word after expansion, as a program receives it, with marks where its text cannot be known.

The marks are control characters inside the string, so they survive slicing, joining and being parsed
again as `sh -c` text. One typed by the user only makes a word look less known than it is.

An `Arg`'s attributes do not survive: slicing gives a plain string, and `==` compares only the text.
"""

from __future__ import annotations

UNKNOWN = "\0"  # any text at all
SOME_NAME = "\1"  # part of one file name, such as a process id: no slash, no space, no leading dash
DOWNLOADED = "\2"  # follows an UNKNOWN that came from the network
QUOTED_BRACKET = "\3"  # a `[` that opens no bracket expression, only while a glob is being built


def is_known(text: str) -> bool:
    return UNKNOWN not in text and SOME_NAME not in text


def show(text: str) -> str:
    """`text` for a person to read."""
    if is_known(text):
        return text
    marked = text.replace(SOME_NAME, UNKNOWN).replace(DOWNLOADED, "")
    while UNKNOWN * 2 in marked:
        marked = marked.replace(UNKNOWN * 2, UNKNOWN)
    return marked.replace(UNKNOWN, "<unknown>")


def tokens(text: str) -> list[str]:
    """The runs of letters and digits, in lower case: `Deploy:prod-eu` has `deploy`, `prod` and `eu`."""
    return "".join(each if each.isalnum() else " " for each in text[:2000].lower()).split() or [""]


class Found:
    """The paths that a search prints: `roots` and what lies below them."""

    def __init__(self, roots: list[str], names: tuple[str, ...] = (), bare: bool = False) -> None:
        self.roots = roots
        self.names = names  # every file's name matches one of these globs; empty if any name can occur
        self.bare = bare  # printed without a leading `./`, so a name could look like an option

    def arguments(self, resplit: bool) -> list[Arg]:
        """One argument for each root, standing for all that is found there."""
        suffix = self.names[0].rpartition("*")[2] if len(self.names) == 1 else ""
        arguments = []
        for root in self.roots:
            argument = Arg(f"{root.rstrip('/')}/{UNKNOWN}{suffix}")
            argument.found = Found([root], self.names, self.bare)
            argument.resplit = resplit
            argument.named_by_a_file = self.bare or resplit
            arguments.append(argument)
        return arguments


class Arg(str):
    """An argument, or the text of a stream."""

    spreads = False  # unknown and unquoted: it may become any number of words
    pattern = ""  # the glob that it came from
    named_by_a_file = False  # a file's name starts it, and a file can be called `--delete`
    found: Found | None = None  # it stands for every path that a search finds
    resplit = False  # those paths are cut at white space on the way
    content: Arg | None = None  # what reading it gives, for `<(...)`

    def is_like(self, other: Arg) -> bool:
        """Whether the two stand for the same, in text and in attributes."""
        attributes = {*vars(self), *vars(other)}
        return self == other and all(getattr(self, name) == getattr(other, name) for name in attributes)

    @property
    def exact(self) -> bool:
        """Whether this text is certainly what the program gets."""
        return is_known(self) and not self.pattern

    @property
    def may_be_option(self) -> bool:
        """Whether it could be an option that we cannot see."""
        return self.spreads or self.startswith(UNKNOWN)


ANYTHING = Arg(UNKNOWN)
ANY_WORDS = Arg(UNKNOWN)
ANY_WORDS.spreads = True
A_DOWNLOAD = Arg(UNKNOWN + DOWNLOADED)


def unknown_output(source: str) -> Arg:
    """Some text that was made from `source`. What is made from a download counts as downloaded too."""
    return A_DOWNLOAD if DOWNLOADED in source else ANYTHING


def listing(roots: list[str], names: tuple[str, ...] = (), bare: bool = False) -> Arg:
    """The output of a search that prints paths and nothing else."""
    output = Arg(UNKNOWN)
    output.found = Found(roots, names, bare)
    return output
