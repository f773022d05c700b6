"""Parses bash text into a syntax tree. It knows the shell's language, and nothing about any program."""

from .grammar import Parser, parse
from .limits import Budget, TooLarge

__all__ = ["Budget", "Parser", "TooLarge", "parse"]
