"""Reads the expression inside `[[ ]]`, where `<`, `>` and parentheses are not the shell's operators."""

from __future__ import annotations

from .nodes import ARITHMETIC_COMPARISONS, Conditional, Word
from .simple import SimpleCommandReader

_UNARY = frozenset(f"-{letter}" for letter in "abcdefghknoprstuvwxzGLNORS")
_BINARY = ARITHMETIC_COMPARISONS | {"=", "==", "!=", "=~", "-nt", "-ot", "-ef"}


def read_conditional(reader: SimpleCommandReader) -> Conditional:
    conditional = Conditional([])
    _expression(reader, conditional)
    reader.expect_token("]]")
    return conditional


def _expression(reader: SimpleCommandReader, conditional: Conditional) -> None:
    with reader.budget:
        _term(reader, conditional)
        while reader.take_any(("&&", "||")):
            _term(reader, conditional)


def _term(reader: SimpleCommandReader, conditional: Conditional) -> None:
    reader.skip_newlines()
    while reader.take_token("!"):
        reader.budget.spend()
        reader.skip_newlines()
    if reader.take("("):
        _expression(reader, conditional)
        reader.expect(")")
        reader.skip_newlines()
        return
    first = _operand(reader)
    token = reader.peek_token()
    if first.bare in _UNARY:
        conditional.tests.append((first.bare, [_operand(reader)]))
    elif operator := reader.take_any((token,) if token in _BINARY else ("<", ">")):
        conditional.tests.append((operator, [first, _operand(reader, operator)]))
    else:
        conditional.tests.append(("", [first]))
        return
    reader.skip_newlines()


def _operand(reader: SimpleCommandReader, operator: str = "") -> Word:
    regex = operator == "=~"
    if not (reader.at_word() or (regex and reader.sees("(", "|"))) or reader.peek_token() == "]]":
        raise reader.unexpected()
    outer, reader.in_conditional = reader.in_conditional, operator in ("=", "==", "!=", "=~")
    word = reader.word(regex)
    reader.in_conditional = outer
    return word
