"""The worker's part in a browser: it runs under Pyodide, on the page that tries a command. Standard library only."""

import json
import os
import socket
import subprocess
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from .combining import Heard, combine
from .server import introspection


class Session:
    """`folder` holds a staged copy of the hooks in `hooks/`, and `scene.json`, which describes the call."""

    def __init__(self, folder: str) -> None:
        self._hooks = f"{folder}/hooks"
        self._scene = json.loads(Path(folder, "scene.json").read_text("utf-8"))
        self._lacked = ""  # what the present hook asked for, and a browser does not have
        os.environ.clear()
        os.environ.update(self._scene["environment"])
        sys.path.insert(0, self._hooks)
        self._judge, self._describe = introspection("judge"), introspection("describe")
        # A hook may catch the error and answer anyway, with a verdict that it would not give on a real machine.
        subprocess.Popen.__init__ = os.system = self._lacking("starts another program")  # type: ignore[method-assign]
        socket.socket.__init__ = socket.getaddrinfo = self._lacking("uses the network")  # type: ignore[method-assign]

    def answer(self, command: str, project: str) -> str:
        """What the hooks say about a Bash command, as JSON. Each is the first call of a new conversation."""
        os.environ["CLAUDE_PROJECT_DIR"] = project
        call = {"tool_input": {"command": command}, "cwd": project, "session_id": str(uuid.uuid4())}
        payload = self._scene["payload"] | call
        opinions = [self._opinion(script, payload) for script in self._scene["scripts"]]
        verdict, decisive = combine([Heard(opinion["verdict"], opinion["reason"]) for opinion in opinions])
        answer = {"verdict": verdict, "decisive": decisive, "hooks": opinions, "reading": self._describe(payload)}
        return json.dumps(answer, default=str)

    def _opinion(self, script: str, payload: dict[str, Any]) -> dict[str, Any]:
        self._lacked = ""
        [opinion] = self._judge([f"{self._hooks}/{script}"], payload)
        if self._lacked:
            why = f"it {self._lacked}, which a browser cannot do"
        elif opinion["verdict"] == "error":  # The browser may be the cause, so it is not counted as a crash.
            why = f"it failed in the browser, with {opinion['reason']}"
        else:
            return dict(opinion)
        return {"hook": opinion["hook"], "verdict": "not run", "reason": why}

    def _lacking(self, what: str) -> Callable[..., NoReturn]:
        def refuse(*arguments: object, **options: object) -> NoReturn:
            self._lacked = what
            raise OSError(f"a hook that {what} cannot run in a browser")

        return refuse
