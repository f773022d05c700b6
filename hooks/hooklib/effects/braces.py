"""Brace expansion: `a{b,c}` and `{1..3}`."""

from __future__ import annotations

import re

from ..shell import Budget
from ..shell.nodes import Parameter, Part, Text, Unreadable


def expand_braces(parts: list[Part], budget: Budget) -> list[list[Part]]:
    atoms: list[Part] = []
    for part in parts:
        if isinstance(part, Text) and not part.quoted:
            atoms += [Text(piece, quoted=False) for piece in re.split(r"([{,}])", part.value) if piece]
        else:
            atoms.append(part)
    budget.spend(len(atoms))
    groups = _find_groups(atoms)
    if not groups:
        return [parts]
    return [_join(word) for word in _expand(atoms, 0, len(atoms), groups, budget)]


def _bare(atom: Part) -> str:
    return atom.value if isinstance(atom, Text) and not atom.quoted else ""


def _find_groups(atoms: list[Part]) -> dict[int, list[int]]:
    """For each `{` that expands, the positions of itself, its commas and its `}`."""
    groups = {}
    unclosed: list[list[int]] = []
    for index, atom in enumerate(atoms):
        mark = _bare(atom)
        if mark == "{":
            unclosed.append([index])
        elif mark == "," and unclosed:
            unclosed[-1].append(index)
        elif mark == "}" and unclosed:
            group = [*unclosed.pop(), index]
            if len(group) > 2 or (index == group[0] + 2 and ".." in _bare(atoms[index - 1])):
                groups[group[0]] = group
        elif mark == "}" and any("," in _bare(earlier) for earlier in atoms[max(index - 50, 0) : index]):
            # Bash reads `{a},b}` as the alternatives `a}` and `b`; zsh does not.
            atoms[index] = Unreadable("unbalanced braces")
            groups[-1] = []
    return groups


def _expand(atoms: list[Part], start: int, end: int, groups: dict[int, list[int]], budget: Budget) -> list[list[Part]]:
    words: list[list[Part]] = [[]]
    while start < end:
        group = groups.get(start)
        if not group:
            budget.spend(len(words))
            for word in words:
                word.append(atoms[start])
            start += 1
            continue
        with budget:
            if len(group) == 2:
                choices = _sequence(_bare(atoms[start + 1]), budget)
            else:
                spans = zip(group, group[1:])
                choices = [word for left, right in spans for word in _expand(atoms, left + 1, right, groups, budget)]
        budget.spend(len(words) * len(choices) * (1 + len(words[0]) // 4))
        words = [word + choice for word in words for choice in choices]
        start = group[-1] + 1
    return words


def _sequence(text: str, budget: Budget) -> list[list[Part]]:
    match = re.fullmatch(r"(?a)(?:([-+]?\d{1,18})\.\.([-+]?\d{1,18})|([A-z])\.\.([A-z]))(?:\.\.[-+]?(\d{1,18}))?", text)
    if not match:
        return [[Text(f"{{{text}}}", quoted=False)]]
    low, high, first_letter, last_letter, stride = match.groups()
    first, last = (int(low), int(high)) if low else (ord(first_letter), ord(last_letter))
    direction = 1 if first <= last else -1
    numbers = range(first, last + direction, direction * (int(stride or 1) or 1))
    budget.spend(len(numbers))
    if low:
        padded = any(re.match(r"-?0\d", end) for end in (low, high))
        width = max(len(low), len(high)) if padded else 0
        return [[Text(str(number).zfill(width), quoted=False)] for number in numbers]
    letters = map(chr, numbers)
    return [[Text(letter, False) if letter.isalpha() else Unreadable("a range across cases")] for letter in letters]


def _join(atoms: list[Part]) -> list[Part]:
    """Put neighbouring text back together. Bash reads `$a{b,c}` as `$ab $ac`, and zsh does not."""
    parts: list[Part] = []
    for atom in atoms:
        text, last = _bare(atom), parts[-1] if parts else None
        extends_name = (
            isinstance(last, Parameter) and not (last.braced or last.quoted) and f"a{text[:1]}".isidentifier()
        )
        if last and ((text and extends_name) or _bare(last).endswith("$")):
            parts += [Unreadable("a variable's name built with braces"), atom]
        elif text and last and _bare(last):
            parts[-1] = Text(_bare(last) + text, quoted=False)
        else:
            parts.append(atom)
    return parts
