"""The syntax that the client acts on in a skill or a slash command."""

import re

# What the client acts on anywhere in a skill or a command, even inside a code block, and a spelling that it leaves be.
_ACTIVE_SYNTAX = [
    (r"\$\{(CLAUDE_\w+)\}", r"$\1"),
    (r"\$\{(?=user_config\.)", "${ "),
    (r"(?<=\\)\$(?=\d|ARGUMENTS)", "$ "),
    (r"\$(?=\d|ARGUMENTS)", r"\\$"),  # The client removes this backslash again.
    (r"(?<![^\s\ufeff])!`", "! `"),
    (r"```!", "``` !"),
    (r"(?<![^\s\ufeff\u3002\u3001\uff1f\uff01])@(?=\S)", r"\\@"),
]


def inert(text: str) -> str:
    """`text` with nothing left that the client would run, substitute or attach."""
    for pattern, replacement in _ACTIVE_SYNTAX:
        text = re.sub(pattern, replacement, text)
    return text
