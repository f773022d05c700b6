"""The tag that ties code to the requirements it implements."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Tagged = TypeVar("Tagged")


def traces(*, spec: str = "", story: str = "", reqs: Sequence[str]) -> Callable[[Tagged], Tagged]:
    """Does nothing at run time: the catalog reads it from the syntax tree."""
    return lambda tagged: tagged
