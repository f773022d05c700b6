"""Transcripts, and a small repository to replay them in."""

import json

from support.repos import HEADER, Repo

APPROVER_HEADER = """\
summary = "Approves listings."
type = "approve"
status = "active"
on = [{ event = "PreToolUse", matcher = "Bash" }]

[settings.safe]
default = ["ls"]
summary = "Programs to approve."

[[rule]]
id = "safe"
summary = "Listings are approved."
allows = ["ls"]

[[rule]]
id = "push"
summary = "Pushes need consent."
asks = ["git push"]
"""

APPROVER = """\
import sys

sys.path.insert(0, __file__.rpartition("/")[0] or ".")

from hooklib import allow, ask, passthrough, run


def decide(event, settings):
    program = event.command.partition(" ")[0]
    if event.command.startswith("git push"):
        return ask("push", "this publishes commits.")
    if program == "where":
        return ask("push", f"{event.cwd} in {event.places.project}")
    if program == "crash":
        raise ValueError("no luck")
    return allow("safe", "it only lists.") if program in settings["safe"] else passthrough(f"{program} is unknown")


if __name__ == "__main__":
    run(decide)
"""

SHELL_GUARD = HEADER.replace('blocks = ["rm x"]', 'blocks = [{ command = "shred x", expect = "no shredding" }]')


def deciding_repo(root):
    """`guard` denies rm; `approver` allows ls and asks about git push."""
    return Repo(root).guard().hooklib().hook("approver.py", APPROVER_HEADER, APPROVER)


def tool_use(command, id=None, *, tool="Bash", cwd="/home/dev/project", time="2026-01-01T00:00:00.000Z"):
    """An assistant's row with one call. For another tool than Bash, `command` is its input."""
    input = {"command": command} if isinstance(command, str) else command
    block = {"type": "tool_use", "id": id or f"toolu_{command}", "name": tool, "input": input}
    return {"type": "assistant", "message": {"content": [block]}, "cwd": cwd, "timestamp": time, "sessionId": "s"}


def write_rows(file, *rows):
    """A row that is a string is written as it is."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows), "utf-8")
    return file


def write_commands(file, *commands):
    return write_rows(file, *({"command": command} for command in commands))


def snapshot(folder):
    """Every file below a folder, with its content."""
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
