"""Failures that the user can mend. The command line prints their message and no traceback."""

from collections.abc import Iterable


class HookbookError(Exception):
    """The work could not be done. The message names the cause and the fix."""

    exit_status = 1


class UsageError(HookbookError):
    """The command was called wrongly."""

    exit_status = 2


def did_you_mean(word: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name that is near a valid one; else empty."""
    import difflib

    by_lower_case = {name.lower(): name for name in valid}
    nearest = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    return f"did you mean `{by_lower_case[nearest[0]]}`?" if nearest else ""


def suggest(word: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or else some of them."""
    names = list({name.lower(): name for name in valid}.values())
    if not names:
        return "there are none"
    return did_you_mean(word, names) or f"use one of {', '.join(names[:12])}{', …' if len(names) > 12 else ''}"
