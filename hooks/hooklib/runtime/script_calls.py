"""A script that speaks only to Claude Code, as a `decide` that can be asked about another client's events."""

from __future__ import annotations

import subprocess
import sys

from ..model import quick_json
from ..model.decision import Decision
from ..model.tags import traces
from .script_output import UNNAMED, ScriptOutput, json_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.settings import Settings
    from .event import Event


@traces(spec="080", story="US-490", reqs=["REQ-080-495"])
def ask_script(hook: str, command: list[str], event: Event, settings: Settings) -> Decision | None:
    done = subprocess.run(command, input=quick_json.dumps(event.payload).encode(), capture_output=True)
    output = json_object(done.stdout.decode("utf-8-sig", "replace").strip())
    if output.get("continue") is False and event.name.endswith("Stop"):
        return None  # It wants the run to end, and a denial would force another turn.
    phrases = event.policy.entry["phrases"]
    heard = ScriptOutput(done.returncode, done.stdout, done.stderr)
    said = heard.decision(hook, event.name, phrases)
    if done.returncode != 2:
        sys.stderr.buffer.write(done.stderr)
    if said is None and done.returncode:
        raise ChildProcessError(f"the script ended with status {done.returncode}")
    new_input = heard.new_input(event.name)
    if not new_input or (said and said.verdict == "deny"):
        return said
    said = said or Decision("rewrite", UNNAMED, "The call was changed.")
    changing = Decision("ask" if said.verdict == "ask" else "rewrite", said.rule, said.found)
    changing.input = new_input
    return changing
