"""Combining two changes that were made to the same JSON value."""

import json
from difflib import SequenceMatcher
from typing import Any

from hookbook import traces

_ABSENT = object()


@traces(spec="030", story="US-006", reqs=["REQ-030-180"])
def merged(base: Any, ours: Any, theirs: Any) -> Any:
    """`ours` with the changes that lead from `base` to `theirs`. Where both change one value, theirs holds."""
    if theirs == base:
        return ours
    if ours in (base, theirs):
        return theirs
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return _merged_members(base if isinstance(base, dict) else {}, ours, theirs)
    if isinstance(ours, list) and isinstance(theirs, list):
        return _merged_elements(base if isinstance(base, list) else [], ours, theirs)
    if ours is _ABSENT and isinstance(theirs, dict | list):
        return merged(base, type(theirs)(), theirs)  # They added to what we removed, and only that stays.
    return theirs


def _merged_members(base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    members = {key: merged(*(side.get(key, _ABSENT) for side in (base, ours, theirs))) for key in ours | theirs}
    return {key: value for key, value in members.items() if value is not _ABSENT}


def _merged_elements(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    our_sources, their_sources = _sources(base, ours), _sources(base, theirs)
    our_versions = {source: ours[index] for index, source in our_sources.items()}
    result = []
    for index, element in enumerate(theirs):
        source = their_sources.get(index)
        if source is not None and source in our_versions:
            result.append(merged(base[source], our_versions[source], element))
        elif source is None or element != base[source]:
            result.append(element)
    for index, element in enumerate(ours):
        if index not in our_sources and element not in result:
            result.insert(index, element)
    return result


def _sources(old: list[Any], new: list[Any]) -> dict[int, int]:
    """For each place in `new` whose element was kept or edited, its place in `old`."""
    old_texts, new_texts = ([json.dumps(element, sort_keys=True) for element in side] for side in (old, new))
    sources = {}
    for kind, old_start, old_end, start, end in SequenceMatcher(None, old_texts, new_texts, False).get_opcodes():
        for source, index in zip(range(old_start, old_end), range(start, end), strict=False):
            if kind == "equal" or (isinstance(old[source], dict) and isinstance(new[index], dict)):
                sources[index] = source
    return sources
