"""Starts the real client where loopback is the only network and a scripted model the only API.

    unshare -rn python isolated.py JOB.json ARGUMENT...

The job names the binary, the client's whole environment and the tool calls that the model makes, one per turn.
In place of a call, null ends the turn and a number is an HTTP error. Each request for a turn is appended to the
job's `requests` file. Whoever empties that file and rewrites the calls starts a new script in the running client.

A hook's prompt that holds `<ask NAME>` is noted in a file beside that one. The model agrees, unless NAME is `refuse`.

For another client than Claude Code, each call is the finished text of a reply in that client's API. `{api}` in an
argument or a variable stands for the scripted model's address.
"""

import itertools
import json
import re
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def turn_events(number, call, last_word="Done."):
    """The server-sent events of one turn: a call, or else a last word."""
    if call:
        tool, arguments = call
        opening = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": {}}
        content, reason = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use"
    else:
        opening, content, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": last_word}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": opening},
        {"type": "content_block_delta", "index": 0, "delta": content},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self):
        job = json.loads(self.server.job_file.read_text("utf-8"))
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        tools = [tool.get("name") for tool in request.get("tools") or ()]
        asked = re.findall(r"<ask ([\w-]+)>", json.dumps(request.get("messages")))
        if asked and (not tools or "StructuredOutput" in tools):
            with open(Path(job["requests"]).with_name("asked"), "a", encoding="utf-8") as log:
                print(asked[-1], file=log)
            answer = {"ok": asked[-1] != "refuse", "reason": "The scripted model says so."}
            self.reply(("StructuredOutput", answer) if tools else None, json.dumps(answer))
            return
        if not request.get("tools") or not (request.get("stream") or "alt=sse" in self.path):
            self.send_error(400, "only the main conversation is scripted")
            return
        turn = Path(job["requests"]).read_bytes().count(b"\n")
        with open(job["requests"], "a", encoding="utf-8") as log:
            print(json.dumps(request), file=log)
        call = job["calls"][turn] if turn < len(job["calls"]) else None
        if isinstance(call, int):
            self.send_error(call)
            return
        self.reply(call)

    def reply(self, call, last_word="Done."):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        if isinstance(call, str):
            self.wfile.write(call.encode())
            return
        for event in turn_events(next(self.server.numbers), call, last_word):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def main(job_file, *arguments):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("the client is not started: there is a network besides loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel)
    server.job_file, server.numbers = Path(job_file), itertools.count()
    job = json.loads(server.job_file.read_text("utf-8"))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    environment = {
        **{name: value.replace("{api}", address) for name, value in job["environment"].items()},
        "ANTHROPIC_API_KEY": "made-up-key",
        "ANTHROPIC_BASE_URL": address,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    arguments = [argument.replace("{api}", address) for argument in arguments]
    stdin = None if {"--input-format", "app-server"} & set(arguments) else subprocess.DEVNULL
    client = subprocess.run([job["binary"], *arguments], env=environment, stdin=stdin, timeout=150)
    return client.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
