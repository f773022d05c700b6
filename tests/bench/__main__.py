import argparse
import json
import os
import tempfile
from pathlib import Path

from bench import calls, growth, large_policy, limits, replay, repositories, serving
from support.repos import PROJECT_ROOT

PARTS = {
    "calls": calls.measure,
    "policy": large_policy.measure,
    "limits": limits.measure,
    "check": repositories.measure_check,
    "build": repositories.measure_build,
    "serve": serving.measure,
    "growth": growth.measure,
    "replay": replay.measure,
}


def main():
    parser = argparse.ArgumentParser(prog="make bench BENCH=...", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="one part; may be repeated")
    parser.add_argument("--commands", type=Path, help="JSON Lines with a `command` per row; by default the case files")
    options = parser.parse_args()
    files = [options.commands] if options.commands else sorted((PROJECT_ROOT / "tests/hooks/cases").glob("*.jsonl"))
    rows = (line for file in files for line in file.read_text("utf-8").split("\n") if line)
    commands = [json.loads(row)["command"] for row in rows]
    for name in options.only or PARTS:
        with tempfile.TemporaryDirectory(prefix="hookbook-bench-") as folder:
            os.environ.update(HOME=folder, CLAUDE_CONFIG_DIR=f"{folder}/.claude")
            print(f"\n{name} (load {os.getloadavg()[0]:.1f})", flush=True)
            for line in PARTS[name](Path(folder), commands):
                print(f"  {line}", flush=True)


main()
