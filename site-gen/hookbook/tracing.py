"""The tag that ties code to the requirements it implements."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

Tagged = TypeVar("Tagged")
CITED = "__hookbook_traces__"


def traces(*, spec: str = "", story: str = "", reqs: Sequence[str]) -> Callable[[Tagged], Tagged]:
    """The catalog reads it from the syntax tree. At run time it only leaves the ids where pytest finds them."""

    def cite(tagged: Tagged) -> Tagged:
        with suppress(AttributeError, TypeError):  # such as a property, which takes no attribute
            setattr(tagged, CITED, (*vars(tagged).get(CITED, ()), *reqs))
        return tagged

    return cite
