"""Times whole processes."""

import subprocess
import sys
import time
from pathlib import Path

HOOKBOOK = str(Path(sys.executable).with_name("hookbook"))


def timed(argv, stdin=b"", **options):
    """The wall time and the output of a process, which must succeed."""
    start = time.perf_counter()
    done = subprocess.run(argv, input=stdin, capture_output=True, check=False, **options)
    seconds = time.perf_counter() - start
    if done.returncode or b"internal error" in done.stderr:
        raise SystemExit(f"{argv} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return seconds, done.stdout
