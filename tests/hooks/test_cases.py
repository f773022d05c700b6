"""The shell guards on the case files."""

import json
from pathlib import Path

import pytest

from support.shell import answer, verdict


def rows(name):
    lines = (Path(__file__).parent / "cases" / f"{name}.jsonl").read_text("utf-8").split("\n")
    return [pytest.param(json.loads(line), id=f"line-{number}") for number, line in enumerate(lines, 1) if line]


@pytest.mark.traces("REQ-020-140")
@pytest.mark.parametrize("row", rows("intercept_bash"))
def test_shell_guard(row):
    assert verdict(row["command"], "intercept_bash") in row["accept"]


@pytest.mark.traces("REQ-025-001", "REQ-025-002", "REQ-025-003")
@pytest.mark.parametrize("row", rows("bash_authorize"))
def test_authorizer(row):
    assert verdict(row["command"]) in row["accept"]


@pytest.mark.traces("REQ-018-012")
@pytest.mark.parametrize("row", rows("hidden-commands"))
def test_a_deletion_is_found_exactly_where_bash_runs_it(row):
    command = row["command"].replace("MARK", "rm").replace("MA\\\nRK", "r\\\nm")
    assert (answer(command, "intercept_bash")["rule"] == "delete") == row["mark_runs"]
