"""Reads headers, tags, specs, rulings and the policy into one typed model. It runs and imports no hook."""

from hookbook.catalog.load import load_catalog, load_hooks, require_sound
from hookbook.catalog.model import (
    Catalog,
    Citation,
    Config,
    Example,
    ExampleFile,
    Finding,
    Function,
    Hook,
    Location,
    Requirement,
    Rule,
    Ruling,
    Setting,
    Spec,
    Story,
    Tag,
    Trigger,
)
from hookbook.catalog.policy import compile_policy
from hookbook.catalog.python_source import read_functions
from hookbook.catalog.registration import Registration, hooks_setting, registrations
from hookbook.catalog.root import find_root

__all__ = [
    "Catalog",
    "Citation",
    "Config",
    "Example",
    "ExampleFile",
    "Finding",
    "Function",
    "Hook",
    "Location",
    "Registration",
    "Requirement",
    "Rule",
    "Ruling",
    "Setting",
    "Spec",
    "Story",
    "Tag",
    "Trigger",
    "compile_policy",
    "find_root",
    "hooks_setting",
    "load_catalog",
    "load_hooks",
    "read_functions",
    "registrations",
    "require_sound",
]
