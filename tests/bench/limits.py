"""The shell guards on commands that grow until they pass a limit, under a cap on memory."""

import json
import resource
import sys

from bench.calls import GUARDS
from bench.timing import timed
from support.large_commands import SHAPES
from support.shell import HOOKS, payload

SIZES = (50, 500, 5000, 20_000, 200_000)
MEMORY = 512 * 2**20


def measure(home, commands):
    below, past = [], []
    for name, shape in SHAPES.items():
        for size in SIZES:
            event = json.dumps(payload(shape(size))).encode()
            for guard in GUARDS:
                seconds, output = timed([sys.executable, "-I", "-S", HOOKS / f"{guard}.py"], event, preexec_fn=_cap)
                (past if b"too large to check" in output else below).append((seconds, f"{name} x {size:,}, {guard}"))
    for label, times in (("below the limits", below), ("past the limits", past)):
        seconds, case = max(times)
        yield f"{len(times)} calls {label}, under 512 MB: the slowest took {seconds:.2f} s ({case})"


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
