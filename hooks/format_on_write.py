#!/usr/bin/env python3
# --- hook
# summary = "Formats a file after Write or Edit, and gives the model what the linter still finds."
# type = "feedback"
# status = "active"
# owners = ["@platform"]
# on = [{ event = "PostToolUse", matcher = "Write|Edit|MultiEdit", timeout = 60 }]
# rulings = ["RUL-037"]
# related = ["intercept_write", "intercept_edit"]
#
# [settings.formatters]
# summary = "Glob = command. The file's path replaces `{file}` or comes last. A match replaces ruff and black."
# default = {}
#
# [settings.time_limit]
# summary = "Seconds for all of one file's commands. The client stops the hook after 60."
# default = 10
#
# [[rule]]
# id = "findings"
# summary = "What a formatter or linter reports about the changed file reaches the model."
# traces = ["REQ-050-008", "REQ-050-009", "REQ-050-014"]
# passes = [{ tool = "Write", input = { file_path = "app.py", content = "x=1" }, files = ["app.py"] }]
#
# [[rule.notes]]
# tool = "Write"
# input = { file_path = "app.py", content = "print(name)" }
# expect = "F821"
# files."app.py" = "print(name)"
# files."ruff.toml" = ""
# files.".venv/bin/ruff".executable = true
# files.".venv/bin/ruff".text = """#!/bin/sh
# [ "$1" = format ] || { echo 'app.py:1:7: F821 Undefined name name'; exit 1; }
# """
#
# [[rule.misses]]
# tool = "Write"
# input = { file_path = "app.py", content = "x=1" }
# files = { "app.py" = "x=1", "setup.cfg" = "[yapf]", "ruff.toml" = "" }
# why = "A formatter other than ruff or black runs only if the setting `formatters` names it."
#
# [[rule.misses]]
# tool = "Write"
# input = { file_path = "~/tool/app.py", content = "print(name)" }
# files = ["~/tool/app.py", "~/tool/ruff.toml"]
# why = "A file outside the project is left alone, since its folder's programs have not been trusted."
# ---
"""For a Python file in a project that configures ruff, this runs `ruff format` and then `ruff check` on that
file. It uses the ruff in the project's `.venv` or `venv`, or else the one on the `PATH`.

Many projects only lint with ruff. So `ruff format` is left out if the project prefers another formatter, such as
black or yapf. The hook looks first at what pre-commit, make and their kind run, then at the configuration, at
what CI runs, and at the dependencies. If the project has a `[tool.black]`, black is run instead, unless that section
excludes some files. For any other formatter, use the setting `formatters`.

No fix is applied, so an import that the next edit will use is reported and not removed. The hook is silent
when there is nothing to say or no ruff.
"""

from __future__ import annotations

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from hooklib import Decision, Event, Settings, note, run
from hooklib.model.places import is_within, real
from hooklib.model.text import shorten
from hooklib.rules.file_changes import changed_path
from hooklib.rules.formatters import FormatterError, commands_for, run_all

# The client shows the model only the start of a longer note.
MAX_REPORT = 4000


def decide(event: Event, settings: Settings) -> Decision | None:
    """Run the changed file's formatters, and pass on what they report."""
    changed = changed_path(event.input, event.places)
    if event.tool not in ("Write", "Edit", "MultiEdit") or not changed:
        return None
    path, project = real(changed), real(event.places.project or os.devnull)
    if not is_within(os.path.dirname(path), project) or not os.path.isfile(path):
        return None
    try:
        report = run_all(commands_for(path, project, settings["formatters"]), project, settings["time_limit"])
    except FormatterError as error:
        report = str(error)
    if not report:
        return None
    return note("findings", f"The checks on {os.path.relpath(path, project)} report:\n{shorten(report, MAX_REPORT)}")


if __name__ == "__main__":
    run(decide)
