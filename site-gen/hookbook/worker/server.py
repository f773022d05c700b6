"""The worker process: a line of JSON in, a line out. It runs as a script, with the standard library only."""

import gc
import importlib.util
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

LONGEST_CALL = 30  # seconds


def serve(folder: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a hook reads or prints must not mix with the conversation.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    signal.signal(signal.SIGALRM, _give_up)
    sys.path.insert(0, folder)
    gc.set_threshold(50_000)  # a batch makes many short-lived objects
    for line in requests:
        reply: dict[str, Any]
        name, calls = json.loads(line)
        try:
            function = introspection(name)
            reply = {"results": [_call(function, project, arguments) for project, arguments in calls]}
        except (Exception, SystemExit) as error:
            reply = {"failure": _describe(error, folder)}
        replies.write(json.dumps(reply, default=str).encode() + b"\n")
        replies.flush()


def introspection(name: str) -> Any:
    # A script that calls `run` with no `__main__` guard would wait for an event, and exit, as it is loaded.
    vars(importlib.import_module("hooklib"))["run"] = lambda decide: None
    # A team's copy may still be that of the first release, which had no `runtime` package.
    package = "hooklib.runtime" if importlib.util.find_spec("hooklib.runtime") else "hooklib"
    return getattr(importlib.import_module(f"{package}.introspect"), name)


def _call(function: Callable[..., Any], project: str, arguments: list[Any]) -> Any:
    if os.environ.get("CLAUDE_PROJECT_DIR") != project:
        os.environ["CLAUDE_PROJECT_DIR"] = project
    signal.alarm(LONGEST_CALL)
    try:
        return function(*arguments)
    finally:
        signal.alarm(0)


def _give_up(number: int, frame: object) -> NoReturn:
    raise SystemExit(f"no answer within {LONGEST_CALL} s")


def _describe(error: BaseException, folder: str) -> str:
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [f"hooks{path.removeprefix(folder)}:{line}: " for path, line in places if path.startswith(folder)]
    return f"{own[-1] if own else ''}{type(error).__name__}: {error}".replace(folder, "hooks")


if __name__ == "__main__":
    serve(sys.argv[1])
