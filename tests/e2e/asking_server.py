"""An MCP server whose one tool asks the user a question, and returns what became of it."""

import json
import sys

QUESTION = {"message": "Go on?", "requestedSchema": {"type": "object", "properties": {}}}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def main():
    call = None
    for message in map(json.loads, sys.stdin):
        match message.get("method"):
            case "initialize":
                about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "asking", "version": "1"}}
                send(id=message["id"], result={"protocolVersion": message["params"]["protocolVersion"], **about})
            case "tools/list":
                send(id=message["id"], result={"tools": [{"name": "ask", "inputSchema": {"type": "object"}}]})
            case "tools/call":
                call = message["id"]
                send(id=f"question-{call}", method="elicitation/create", params=QUESTION)
            case None:
                action = message.get("result", {}).get("action")
                send(id=call, result={"content": [{"type": "text", "text": f"the answer was {action}"}]})
            case _ if "id" in message:
                send(id=message["id"], error={"code": -32601, "message": "unknown method"})


if __name__ == "__main__":
    main()
