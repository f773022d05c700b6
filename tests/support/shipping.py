"""A tiny stand-in for what the package ships, which a test can change as a new release would."""

from support.repos import SPEC, Repo

HOOKLIB = """\
import json, sys, types


def traces(reqs):
    return lambda function: function


def deny(rule, found, instead):
    return f"[guard/{rule}] {found}"


@traces(reqs=["REQ-018-001"])
def run(decide):
    if refusal := decide(types.SimpleNamespace(**json.load(sys.stdin)["tool_input"]), {}):
        print(refusal, file=sys.stderr)
        sys.exit(2)
"""


def ship(folder, monkeypatch):
    monkeypatch.setattr("hookbook.shipped.__file__", str(folder / "shipped.py"))
    repo = Repo(folder / "_shipped", "hookbook").guard().ruling("RUL-002").write("hooks/policy.toml", "# Ours.\n")
    repo.write("docs/specs/001-guards.md", SPEC + "- **REQ-001-002**: The tool MUST do something else.\n")
    return repo.write("hooks/hooklib/__init__.py", HOOKLIB)
