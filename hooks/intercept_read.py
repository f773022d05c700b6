#!/usr/bin/env python3
# --- hook
# summary = "Asks before Read or Grep opens a secret file."
# type = "block"
# status = "active"
# owners = ["@platform"]
# on = [{ event = "PreToolUse", matcher = "Read|Grep", timeout = 10 }]
# rulings = ["RUL-035"]
# related = ["bash_authorize", "intercept_write"]
#
# [[rule]]
# id = "secret-file"
# summary = "Reading or searching a secret file is put to the user."
# traces = ["REQ-050-243"]
# asks = [
#   { tool = "Read", input = { file_path = ".env" } },
#   { tool = "Read", input = { file_path = "~/.aws/credentials" } },
#   { tool = "Read", input = { file_path = "notes" }, files = { ".env" = "", "notes" = { link = ".env" } } },
#   { tool = "Grep", input = { pattern = "KEY", path = ".env.local" } },
#   { tool = "Grep", input = { pattern = "BEGIN", path = "~/.ssh" }, files = ["~/.ssh/id_ed25519"] },
#   { tool = "Grep", input = { pattern = ".", glob = "*.{crt,pem}" } },
#   { tool = "Grep", input = { pattern = "KEY", glob = "**/.env*" } },
#   { tool = "Grep", input = { pattern = "KEY", path = "~", glob = "**/.aws/*" }, files = ["~/.aws/credentials"] },
# ]
# passes = [
#   { tool = "Read", input = { file_path = ".env.example" } },
#   { tool = "Read", input = { file_path = "~/.ssh/id_ed25519.pub" } },
#   { tool = "Grep", input = { pattern = ".env", glob = "*.py" } },
#   { tool = "Grep", input = { pattern = "KEY", glob = "!*.pem" } },
#   { tool = "Grep", input = { pattern = "version", path = ".env" }, files = [".env/pyvenv.cfg"] },
# ]
#
# [[rule.misses]]
# tool = "Grep"
# input = { pattern = "KEY", output_mode = "content" }
# files = [".env"]
# why = "A search of an ordinary folder passes even if a secret file lies in it."
#
# [[rule.misses]]
# tool = "Read"
# input = { file_path = "config/production.yaml" }
# why = "A secret file is known by its name, and not by what it holds."
# ---
"""What the model reads is sent to its provider and kept in the transcript. `bash_authorize` asks before
`cat .env`, and this hook asks before the file tools open the same file.

It uses only hooklib's public names, so it is a good hook to copy for a guard of your own.
"""

from __future__ import annotations

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from hooklib import Decision, Event, Settings, ask, is_secret, run


def decide(event: Event, settings: Settings) -> Decision | None:
    """Ask if the call names a secret file, a folder of secrets, or a glob for secret files."""
    for file in event.paths:
        if file.how == "read" and is_secret(file):
            what = "files in " if os.path.isdir(file.path) else ""
            return ask("secret-file", f"This reads {what}`{file.path}`, which may hold secrets.")
    return None


if __name__ == "__main__":
    run(decide)
