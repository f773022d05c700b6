"""`tool` and `service`, which declare a program with many subcommands by phrases such as `apps|volumes list`.

Phrases are separated by commas. In a phrase:

    a|b-*       one word, which is `a` or starts with `b-`
    ...         any number of words
    $           no further word
    -f|--force  an option that is given anywhere on the line; `--env=prod*` also asks for its value

A phrase that approves must account for every word. Any other phrase is compared with the start of the command.
"""

from __future__ import annotations

from ..model.wildcards import matches
from .declaration import Arg, Call, Handler, Hazard, Parsed, Program, is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_REHEARSALS = ("--dry-run", "--dryrun", "--dry", "--help", "--what-if", "--validate-only")
# With most services, these work on the tool itself or on the project's folder.
_LOCAL_WORDS = """help init login logout dev build local serve link unlink completion completions docs telemetry
    generate new plugin plugins extension components emulators update upgrade context profile""".split()
_MOST_WORDS = 7


class _Command:
    """The words and options of one call, to compare with phrases."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.words = parsed.operands[: parsed.after_dashes][:20]
        # The positions of the words that may be the value of an undeclared option.
        self.doubtful = {each.position for each in parsed.given if each.maybe_value is not None}

    def first_fitting(self, phrases: str, whole: bool = False) -> list[str] | None:
        """The words of the first phrase that fits."""
        for phrase in filter(None, map(str.split, phrases.split(","))):
            wanted = [part for part in phrase if not part.startswith("-")]
            if self._fits(wanted, 0, whole) and all(self._has(part) for part in phrase if part.startswith("-")):
                return wanted
        return None

    def fits(self, phrases: str) -> bool:
        return self.first_fitting(phrases) is not None

    def _fits(self, wanted: list[str], at: int, whole: bool) -> bool:
        if not wanted:
            return not whole or at == len(self.words)
        if wanted[0] == "...":
            return any(self._fits(wanted[1:], later, whole) for later in range(at, len(self.words) + 1))
        if at == len(self.words):
            return wanted == ["$"]
        if _is_one_of(wanted[0], self.words[at]) and self._fits(wanted[1:], at + 1, whole):
            return True
        return at in self.doubtful and self._fits(wanted, at + 1, whole)

    def _has(self, option: str) -> bool:
        names, _, values = option.partition("=")
        if not values:
            return any(map(self.parsed.surely_has, names.split("|")))
        given = (each for name in names.split("|") for each in self.parsed.occurrences(name))
        return any(_is_one_of(values, each.value or each.maybe_value or "") for each in given)

    def is_rehearsal(self) -> bool:
        """A dry run, or a request for help. With a value, `-h` names a host."""
        wants_help = any(each.value is None and each.next_word is None for each in self.parsed.occurrences("-h"))
        return wants_help or self.words[-1:] == ["help"] or any(map(self.parsed.surely_has, _REHEARSALS))

    def leading_words(self) -> list[str]:
        """Where a verb may stand. `config:set` is two words."""
        words = [word for at, word in enumerate(self.words) if at == 0 or at not in self.doubtful][:_MOST_WORDS]
        parts = [*words[0].split(":"), *words[1:]] if words else []
        return [part for part in parts if part.replace("-", "").replace("_", "").isalnum()]


def _is_one_of(choices: str, word: str) -> bool:
    return any(matches(choice, word) for choice in choices.split("|"))


class _Phrases:
    """The meaning of a program's commands.

    approves:  the commands that only read. `lookups` are those that do so over the network.
    early:     the options that may stand before the last word of such a command.
    wraps:     the commands that start the command after them.
    harmless:  those that are no danger, although `dangers` or their verb would say so.
    dangers:   for each kind of hazard, its commands. The first kind that fits is reported.
    live:      those that change a live system if the line names production.
    by_verb:   whether any other command is judged by its verb, except for those in `not_by_verb`.
    """

    def __init__(
        self,
        *,
        approves: str = "",
        lookups: str = "",
        early: str = "",
        wraps: str = "",
        harmless: str = "",
        dangers: dict[str, str] | None = None,
        live: str = "",
        by_verb: bool = False,
        not_by_verb: str = "",
        then: Handler | None = None,
    ) -> None:
        self.approves, self.lookups, self.early = approves, lookups, early
        self.wraps, self.harmless, self.dangers, self.live = wraps, harmless, dangers or {}, live
        self.by_verb, self.not_by_verb, self.then = by_verb, not_by_verb, then

    def __call__(self, call: Call, parsed: Parsed) -> None:
        command = _Command(parsed)
        call.spend_on(self.approves + self.lookups, 50)
        if not self._approve(call, command):
            call.unknown(f"`{' '.join([call.name, *command.words[:3]])}` is not known to be read-only")
        if wrapper := command.first_fitting(self.wraps):
            from .unknown import start_wrapped

            start_wrapped(call, wrapper)
        elif kind := self._hazard(call, command):
            call.hazard(kind)
        if not wrapper and parsed.after_dashes is not None and parsed.operands[parsed.after_dashes :]:
            # As in `gcloud compute ssh web -- sudo reboot`.
            call.runs_elsewhere(parsed.operands[parsed.after_dashes :], command.words)
        if self.then:
            self.then(call, parsed)

    def _approve(self, call: Call, command: _Command) -> bool:
        parsed = command.parsed
        phrase = command.first_fitting(self.approves, whole=True)
        if phrase is None and (phrase := command.first_fitting(self.lookups, whole=True)) is not None:
            call.looks_up()
        if phrase is None or command.words != parsed.operands or parsed.after_dashes is not None:
            return False
        # An option that a parser does not expect yet is skipped, and its value is taken for the command.
        length = sum(word not in ("*", "...") for word in phrase)
        if any(each.position < length and each.name not in self.early.split() for each in parsed.given):
            return False
        return not any(map(_may_load, [*command.words, *(value for _, value in parsed.options)]))

    def _hazard(self, call: Call, command: _Command) -> str:
        if command.is_rehearsal() or command.fits(self.harmless):
            return ""
        for kind, phrases in self.dangers.items():
            if command.fits(phrases):
                return kind
        if command.fits(self.live) and call.names_production():
            return Hazard.DEPLOY
        words = command.leading_words()
        is_query = command.first_fitting(f"{self.approves}, {self.lookups}", whole=True) is not None
        if not self.by_verb or is_query or not words or words[0] in _LOCAL_WORDS or command.fits(self.not_by_verb):
            return ""
        from .verbs import hazard_of

        return hazard_of(words)

    def note(self) -> str:
        """For the table of programs on the site."""
        notes = [f"{_listed(f'{self.approves}, {self.lookups}')}."] if self.approves or self.lookups else []
        notes += [f"Under the rule `{kind}`: {_listed(phrases)}." for kind, phrases in self.dangers.items()]
        notes += [f"Under `deploy`, if the line names production: {_listed(self.live)}."] if self.live else []
        notes += [f"The command after {_listed(self.wraps)} is examined."] if self.wraps else []
        return " ".join(notes + (["Any other command is asked about by its verb."] if self.by_verb else []))


def _listed(phrases: str) -> str:
    return ", ".join(f"`{' '.join(phrase.split())}`" for phrase in phrases.split(",") if phrase.strip())


def _may_load(value: Arg) -> bool:
    """Whether a program may take this for a file or an address to load, or for an option."""
    is_address = any(mark in value.lower() for mark in ("file://", "fileb://", "http://", "https://", "=@"))
    return is_address or value.startswith(("--", "@")) or not is_known(value) or bool(value.pattern)


def tool(
    names: str,
    safe: str = "",
    other: str = "",
    *,
    queries: str = "--version",
    clusters: bool = False,
    configured: bool = False,
    rewrite: Callable[[list[Arg]], list[Arg]] | None = None,
    **phrases: Any,
) -> Program:
    """A program whose commands are given as `phrases`, which are the arguments of `_Phrases`."""
    meaning = _Phrases(**phrases)
    return Program(
        names,
        safe,
        f"--dry-run=?true,client,server {other}",
        read_only=bool(meaning.approves or meaning.lookups),
        queries=queries,
        clusters=clusters,
        configured=configured,
        rewrite=rewrite,
        then=meaning,
        note=meaning.note,
    )


def service(names: str, safe: str = "", other: str = "", **fields: Any) -> Program:
    """The client of a live service. A command that no phrase describes is judged by its verb."""
    return tool(names, safe, other, by_verb=True, **fields)
