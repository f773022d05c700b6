"""Finds the calls in inline Python that write or delete files, or start commands."""

from __future__ import annotations

from ..arguments import DOWNLOADED, SOME_NAME, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.call import Call

# Importing `ast` costs more than the rest of a call, so code without any of these words is not parsed.
_TELLTALES = tuple(
    """open write read_ unlink remove rmdir rmtree truncate rename replace shutil system subprocess inplace exec
    File""".split()
)
_MAX_PARSED = 200_000  # a syntax tree takes hundreds of bytes for each character
PLACEHOLDER = "__unknown__"


def search_python(call: Call, code: str) -> None:
    if not any(word in code for word in _TELLTALES):
        return
    from .python_tree import search_tree

    source = code.replace(DOWNLOADED, "").replace(SOME_NAME, PLACEHOLDER).replace(UNKNOWN, PLACEHOLDER)
    if len(source) > _MAX_PARSED or not search_tree(call, source):
        # Besides size: the command's Python may be newer than ours, or the shell may fill in a piece.
        from .inline_code import PYTHON, search_code

        search_code(call, code, PYTHON)
