"""Telling a set's registrations in a settings file from everyone else's."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from hookbook import traces
from hookbook.clients.claude_code.hooks_table import IsOurs, words
from hookbook.clients.claude_code.roll_call import answers_for
from hookbook.deploy.layout import Layout, spare_folder

_SHELL_OPERATOR = re.compile(r"[;&|<>`\n]|\$\(")


@traces(spec="030", story="US-006", reqs=["REQ-030-024"])
def ownership(layout: Layout, strangers: Collection[str] = ()) -> IsOurs:
    """Knows our handlers by their path, since the client strips any marker. `strangers` are others' files there."""
    folder = Path(os.path.realpath(layout.folder))
    # After a project has moved, or with dotfiles from another machine, only the end of the path is still right.
    elsewhere = re.compile(rf"/\.claude/hooks/{re.escape(layout.name)}/[^/]+$")

    def is_our_script(word: str) -> bool:
        if "/" not in word or "\0" in word or Path(word).name in strangers:
            return False
        parent = Path(os.path.realpath(layout.project / Path(word).parent))
        return folder == parent or spare_folder(folder) == parent.parent or bool(elsewhere.search(word))

    def is_ours(handler: Any) -> bool:
        if answers_for(handler) == layout.name:
            return True
        line = words(handler, layout.project)
        if line and "args" not in handler and _SHELL_OPERATOR.search(handler["command"]):
            return False  # Someone's own script, even if it calls one of ours.
        return any(map(is_our_script, line))

    return is_ours
