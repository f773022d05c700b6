"""`@traces`, with which a function names the requirements that it implements."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Tagged = TypeVar("Tagged")


def traces(*, reqs: list[str], spec: str = "", story: str = "") -> Callable[[Tagged], Tagged]:
    """Cite the requirements that a function implements. Read from the source; does nothing at run time."""
    return lambda tagged: tagged
