"""The command line, run in this process."""

import functools
import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

import typer.main

from hookbook.cli import main

# Typer builds every command anew for each call, which takes longer than most of them run.
_get_command = functools.cache(typer.main.get_command)


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def hookbook(*arguments, stdin=""):
    """Run `hookbook ARGUMENTS`. An exception that would be a traceback for a user is raised here too."""
    stdout, stderr, status = io.StringIO(), io.StringIO(), None
    typed = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
    with (
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        mock.patch("sys.stdin", typed),
        mock.patch("typer.main.get_command", _get_command),
    ):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
    return Run(status, stdout.getvalue(), stderr.getvalue())
