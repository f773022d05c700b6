"""One run of the real client that takes prompt after prompt, so that many cases share its slow start."""

import json
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

_OPTIONS = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]


@dataclass
class Turn:
    events: list[dict]  # the client's stream-json output
    requests: list[str]  # what the model was sent, each time it was asked

    def shows(self, text):
        return text in json.dumps(self.events)


class Conversation:
    def __init__(self, client, process):
        self.client, self._process = client, process

    def say(self, prompt, *calls, meanwhile=lambda: None):
        """Send a prompt, have the model make `calls`, and wait until the client is done with it."""
        requests = self.client.script(calls)
        self._send({"type": "user", "message": {"role": "user", "content": prompt}})
        meanwhile()
        return Turn(self._events(), requests.read_text().splitlines())

    def control(self, subtype, **fields):
        """Do what a program that embeds the client can ask of it. Its answer comes with the next turn's events."""
        self._send({"type": "control_request", "request_id": subtype, "request": {"subtype": subtype, **fields}})

    def _send(self, message):
        print(json.dumps(message), file=self._process.stdin, flush=True)

    def _events(self):
        events = []
        for line in self._process.stdout:
            events.append(json.loads(line) if line.startswith('{"') else {"type": "stderr", "text": line})
            if events[-1]["type"] == "control_request":  # an MCP server's question, which this user accepts
                response = {"subtype": "success", "request_id": events[-1]["request_id"]}
                self._send({"type": "control_response", "response": {**response, "response": {"action": "accept"}}})
            if events[-1]["type"] == "result":
                return events
        raise AssertionError(f"the client ended early: {events[-3:]}")


@contextmanager
def conversation(client, *options):
    argv = [client.program, *_OPTIONS, "--include-hook-events", "--permission-mode", "default", *options]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(argv, cwd=client.project, encoding="utf-8", **pipes) as process:
        yield Conversation(client, process)
        process.communicate()
