"""The old wording of a requirement against the new."""

from difflib import SequenceMatcher

from markupsafe import Markup

from hookbook import traces
from hookbook.catalog.model import Requirement
from hookbook.site.markup import text


@traces(spec="045", story="US-008", reqs=["REQ-045-443"])
def compared(old: Requirement, new: Requirement) -> tuple[Markup, Markup]:
    """Both as they were typed, with the words that differ marked."""
    before, after = (f"{each.text} {each.blocks}".split() for each in (old, new))
    was, now = [], []
    for how, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        was.append(_run(before[old_start:old_end], "" if how == "equal" else "del"))
        now.append(_run(after[new_start:new_end], "" if how == "equal" else "ins"))
    return Markup(" ".join(filter(None, was))), Markup(" ".join(filter(None, now)))


def _run(words: list[str], tag: str) -> str:
    shown = str(text(" ".join(words)))
    return f"<{tag}>{shown}</{tag}>" if tag and words else shown
