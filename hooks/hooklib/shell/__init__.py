"""Bash text to syntax tree. Knows the language and no program."""

from .grammar import Parser, parse
from .limits import Budget, TooLarge

__all__ = ["Budget", "Parser", "TooLarge", "parse"]
