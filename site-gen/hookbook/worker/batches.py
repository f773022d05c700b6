"""Putting many calls to a Python hook for the price of one start."""

import marshal
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hookbook import traces
from hookbook.clients.process import Exit, run_process

_REPEATER = str(Path(__file__).with_name("repeater.py"))
_MARSHAL_VERSION = 4  # which every Python that runs hooks can read


class Start(NamedTuple):
    """What a process would be started with."""

    payload: bytes
    folder: str
    environment: dict[str, str]


class Batch(NamedTuple):
    argv: Sequence[str]  # the registered command line
    script: str  # the word of it that names the hook
    own_modules: set[str]
    timeout: float  # of one call. A whole process gets no longer, so no call in it has taken longer.

    @traces(spec="015", story="US-002", reqs=["REQ-015-124", "REQ-015-125"])
    def exits(self, starts: Sequence[Start]) -> Iterator[tuple[int, Exit]]:
        """How the calls end, by their index. One that is left out needs a process of its own."""
        first = 0
        while first < len(starts) and (ended := self._until_one_stops(starts[first:])):
            yield from enumerate(ended, first)
            first += len(ended) + 1

    def _until_one_stops(self, starts: Sequence[Start]) -> list[Exit]:
        marker, place = secrets.token_hex(8), self.argv.index(self.script)
        argv = [*self.argv[:place], _REPEATER, marker, *self.argv[place:]]
        request = marshal.dumps((self.own_modules, [tuple(start) for start in starts]), _MARSHAL_VERSION)
        whole = run_process(argv, request, Path(starts[0].folder), starts[0].environment, self.timeout)
        # What follows the last marker belongs to the call that did not end.
        printed, errors = whole.stdout.split(marker)[:-1], whole.stderr.split(marker)[:-1]
        calls = zip(printed[1::2], printed[::2], errors, strict=False)
        return [Exit(int(status), stdout, stderr) for status, stdout, stderr in calls]
