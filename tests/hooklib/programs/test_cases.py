"""Each family's table in cases/. The commands are only analysed, never run; `⏎` stands for a new line.

A heading says what holds for the commands under it:

    [approved] [withheld] [asked]     the authorizer's verdict, as is [denied]
    [refused]                         intercept_bash denies it
    [teardown]                        the analysis reports this kind of hazard
    [writes a.txt src/**]             exactly these paths, from the project; `/**` means "and below"
"""

import os
from pathlib import Path

import pytest

from hooklib.programs.index import FAMILIES
from support.shell import HAZARDS, PROJECT, effects, verdict

CASES = Path(__file__).parent / "cases"
VERDICTS = {"approved": "allow", "withheld": "passthrough", "asked": "ask", "denied": "deny"}
ACCESSES = {"reads": "reads", "lists": "listings", "writes": "writes", "deletes": "deletions"}


def rows():
    for table in sorted(CASES.glob("*.txt")):
        for section in table.read_text(encoding="utf-8").split("\n\n"):
            heading, *commands = section.splitlines()
            kind, *paths = heading.strip("[]").split()
            for command in commands:
                yield pytest.param(kind, paths, command.replace("⏎", "\n"), id=f"{table.stem}: {kind}: {command}")


def expected_path(text):
    path = text.removesuffix("/**")
    return os.path.normpath(os.path.join(PROJECT, path)) if path[:9] != "<unknown>" else path, path != text


@pytest.mark.traces("REQ-025-001", "REQ-025-002", "REQ-025-008", "REQ-025-011")
@pytest.mark.traces("REQ-025-402", "REQ-025-403", "REQ-025-404", "REQ-025-405", "REQ-025-406")
@pytest.mark.traces("REQ-025-407", "REQ-025-408")
@pytest.mark.parametrize(("kind", "paths", "command"), list(rows()))
def test_case(kind, paths, command):
    if kind in VERDICTS:
        assert verdict(command) == VERDICTS[kind], [str(unknown) for unknown in effects(command).unknowns]
    elif kind == "refused":
        assert verdict(command, "intercept_bash") == "deny"
    elif kind in HAZARDS:
        assert kind in [hazard.kind for hazard in effects(command).hazards]
    else:
        found = getattr(effects(command), ACCESSES[kind])
        assert {(access.path, access.recursive) for access in found} == set(map(expected_path, paths))


def test_every_family_has_a_table():
    assert {table.stem for table in CASES.glob("*.txt")} == set(FAMILIES) - {"git"}
