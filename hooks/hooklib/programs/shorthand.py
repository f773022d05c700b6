"""The shapes that most subcommands of a large tool take."""

from __future__ import annotations

from ..model.arguments import Arg, is_known
from .call import Call
from .declaration import Program
from .options import Parsed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from .declaration import Handler


def _looks_like_option(word: str) -> bool:
    return word.startswith("--") or (word.startswith("-") and word[1:2].isalpha())


def query(names: str, safe: str = "", operands: str = "text*", then: Handler | None = None, note: str = "") -> Program:
    """A subcommand that only reads."""

    def check(call: Call, parsed: Parsed) -> None:
        # Several option parsers leave such a word to be an option itself.
        if any(_looks_like_option(value) and value in call.args for _, value in parsed.options):
            call.unknown(f"`{call.name}`: the value of an option looks like another option")
        if not operands and parsed.operands:
            call.unknown(f"`{call.run}` is not known to be read-only")
        if then:
            then(call, parsed)

    return Program(names, safe, operands=operands, queries="--help", then=check, note=note)


def changing(
    names: str, other: str = "", then: Handler | None = None, order: str = "anywhere", note: str = ""
) -> Program:
    """A program or subcommand that is declared only for its effects."""
    return Program(names, other=other, read_only=False, then=then, order=order, note=note)


def dangerous(names: str, hazard: str, other: str = "", *, when: str = "", unless: str = "") -> Program:
    """A hazard, except when it is asked for its help."""
    return Program(names, other=other, read_only=False, hazard=hazard, when=when, unless=f"--help {unless}")


def group(
    names: str,
    *commands: Program,
    safe: str = "",
    other: str = "",
    queries: str = "",
    then: Handler | None = None,
    configured: bool = False,
    rewrite: Callable[[list[Arg]], list[Arg]] | None = None,
) -> Program:
    """Subcommands that share the options `safe` and `other`. `then` sees any call that names none of them."""
    return Program(
        names,
        safe,
        other,
        commands=commands,
        shared=True,
        read_only=False,
        queries=queries,
        then=then,
        configured=configured,
        rewrite=rewrite,
    )


def withhold_if(call: Call, words: Iterable[str], *marks: str, why: str) -> None:
    """Withhold approval for a word that holds one of `marks` in any case, or that could."""
    for word in words:
        if not is_known(word) or any(mark in word.lower() for mark in marks):
            call.unknown(f"`{call.name}`: `{word}` {why}")
