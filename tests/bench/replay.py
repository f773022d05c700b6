"""`replay` on a gigabyte of generated transcripts."""

import itertools
import json
import subprocess
import time
from pathlib import Path

from bench.timing import HOOKBOOK, timed
from support.repos import PROJECT_ROOT
from support.shell import PROJECT

FILES, CALLS_PER_FILE, RESULT_BYTES = 200, 500, 10_000


def measure(home, commands):
    # A number in a comment makes each command distinct, so that no cache could help.
    distinct = (f"# {number}\n{command}" for number, command in enumerate(itertools.cycle(commands)))
    count = 30_000
    rows = home / "commands.jsonl"
    rows.write_text("".join(json.dumps({"command": command}) + "\n" for command in itertools.islice(distinct, count)))
    replay = [HOOKBOOK, "replay", "--root", PROJECT_ROOT]
    yield f"{count:,} commands: {count / timed([*replay, '--cwd', home, rows])[0]:,.0f} a second"

    folder = home / "projects"
    folder.mkdir()
    for number in range(FILES):
        calls = enumerate(itertools.islice(distinct, CALLS_PER_FILE))
        (folder / f"{number}.jsonl").write_text("".join(_call(f"toolu_{number}_{i}", command) for i, command in calls))
    size = sum(file.stat().st_size for file in folder.iterdir())
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*replay, folder], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _resident_kilobytes(process.pid))
            time.sleep(0.2)
    if process.returncode:
        raise SystemExit("replay failed")
    rate = FILES * CALLS_PER_FILE / (time.perf_counter() - start)
    yield f"{size / 1e9:.2f} GB of transcripts: {rate:,.0f} commands a second, {peak / 1024:.0f} MB for all processes"


def _call(id, command):
    use = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": id, "content": "output\n" * (RESULT_BYTES // 8)}
    rows = [("assistant", use), ("user", result)]
    return "".join(json.dumps({"type": kind, "cwd": PROJECT, "message": {"content": [b]}}) + "\n" for kind, b in rows)


def _resident_kilobytes(pid):
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")).split()
    except OSError:  # it has just ended
        return 0
    own = next((int(line.split()[1]) for line in status.splitlines() if line.startswith("VmRSS")), 0)
    return own + sum(map(_resident_kilobytes, children))
