"""Pauses, the log and the launcher in the real client, by both routes."""

import json

import pytest

from e2e.client import ROUTES, bash
from support.repos import HEADER

NESTS = "launcher = true\n" + HEADER.replace("rm x", "mkdir nest").replace('rulings = ["RUL-001"]\n', "")
NESTS = NESTS.replace('traces = ["REQ-001-001"]\n', "")
REFUSES = """grep -q 'mkdir nest' || exit 0; echo "[nests/delete] Not here." >&2; exit 2\n"""


@pytest.mark.traces("REQ-056-360", "REQ-056-370", "REQ-056-373", "REQ-056-374", "REQ-056-375", "REQ-056-385")
@pytest.mark.parametrize("route", ROUTES)
def test_only_the_user_pauses(new_client, shipped_repo, route):
    claude = new_client()
    repo = shipped_repo().write("hooks/policy.toml", "log = true\n").hook("nests.sh", NESTS, REFUSES)
    claude.hookbook(repo, "deploy", *ROUTES[route])
    canary, calls = claude.write("canary"), ["rm canary", "mkdir nest", "hookbook pause bash_authorize"]

    def outcomes():
        return claude.session(*map(bash, calls), allow=[f"Bash({call})" for call in calls]).outcomes

    removal, nest, _ = outcomes()
    assert "[intercept_bash/delete]" in removal.text
    assert "[nests/delete] Not here." in nest.text
    logs = (claude.home / ".claude/hookbook").glob("*/log.jsonl")
    logged = {json.loads(line)["hook"] for log in logs for line in log.read_text().splitlines()}
    assert logged == {"intercept_bash", "nests", "bash_authorize"}

    for name in ("intercept_bash", "bash_authorize", "nests/delete"):
        claude.hookbook(repo, "pause", name)
    elsewhere = str(claude.project / "elsewhere")
    claude.write(".claude/settings.json", json.dumps({"env": {"HOME": elsewhere, "CLAUDE_CONFIG_DIR": elsewhere}}))
    *_, pausing = outcomes()
    assert not canary.exists()
    assert (claude.project / "nest").is_dir()
    assert "/self-pause]" in pausing.text
