#!/usr/bin/env python3
# --- hook
# summary = "Tells the model, once, when the exit status that it is about to see is not the test run's."
# type = "context"
# status = "active"
# owners = ["@platform"]
# on = [{ event = "PreToolUse", matcher = "Bash", timeout = 10 }]
# rulings = ["RUL-038"]
#
# [settings.test_commands]
# summary = "What counts as a test run: a program and its leading operands, as in a team rule's `match`."
# default = [
#   "pytest", "py.test", "unittest", "tox", "nox", "hatch test", "go test", "gotestsum", "cargo test",
#   "cargo nextest", "npm test", "npm t", "npm run test", "pnpm test", "pnpm run test", "yarn test", "yarn run test",
#   "bun test", "bun run test", "deno test", "node --test", "jest", "vitest", "mocha", "playwright test",
#   "dotnet test", "make test", "make check", "just test", "ctest", "mvn test", "mvn verify", "mvnw test",
#   "gradle test", "gradlew test", "rspec", "rake test", "rails test", "phpunit", "mix test", "swift test", "bats",
#   "npm run test:unit", "npm run test:e2e", "python manage.py test",
# ]
#
# [[rule]]
# id = "hidden-status"
# summary = "When another command's exit status replaces a test run's, the model is told whose it will see."
# traces = ["REQ-050-011", "REQ-050-012"]
# notes = [
#   { command = "pytest 2>&1 | tail -5", expect = "`tail`" },
#   { command = "go test ./... || true", expect = "`true`" },
#   { command = "uv run pytest -q; echo done", expect = "`echo`" },
#   "bash -c 'npm test | grep FAIL'",
# ]
# passes = [
#   "pytest -q",
#   "set -o pipefail; pytest | tail -5",
#   'pytest; echo "status $?"',
#   "pytest && echo passed",
#   "cargo test || exit 1",
#   "grep pytest pyproject.toml | head",
# ]
# instead = ["set -o pipefail; pytest 2>&1 | tail -5"]
# misses = [
#   { command = "./run-tests.sh | tail", why = "A project's own script is not known to run tests." },
#   { command = "docker compose exec web pytest | tail", why = "A run in a container is not followed." },
#   { command = "for d in a b; do pytest $d; done", why = "A loop's earlier turns are not counted as hidden." },
#   { command = 'echo "$(pytest)"', why = "A status lost in a substitution is not followed." },
# ]
# ---
"""In `pytest | tail`, the shell reports the exit status of `tail`, so a failing run looks like a success.
This hook says so and decides nothing.

The note comes at most once in a conversation. That is recorded under the client's configuration folder;
where it cannot be recorded, the hook stays silent.
"""

from __future__ import annotations

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from hooklib import Decision, Event, Settings, note, run
from hooklib.rules.command_patterns import may_match

RUNS_NO_TEST = frozenset(("--version", "--help", "-h", "--collect-only", "--co", "--list", "--no-run"))
ADVICE = {
    "|": "Start the command with `set -o pipefail;` to keep it.",
    "||": "Leave out the `||` part to keep it.",
    ";": 'Put `echo "status $?"` right after the run to see its own.',
}


def decide(event: Event, settings: Settings) -> Decision | None:
    """Name the first test run whose result would be hidden, and the command that hides it."""
    patterns = [command.split() for command in settings["test_commands"] if command.strip()]
    tests = [each for each in event.effects.runs if any(may_match(pattern, each) for pattern in patterns)]
    tests = [each for each in tests if RUNS_NO_TEST.isdisjoint(each.args)]
    if not tests or event.effects.too_large:
        return None
    from hooklib.rules.exit_status import hidden_statuses

    for hidden in hidden_statuses(event.effects, tests):
        found = f"The exit status you will see is that of `{hidden.by}`, not of the test run `{hidden.run}`."
        return note("hidden-status", found, instead=ADVICE[hidden.how], once=True)
    return None


if __name__ == "__main__":
    run(decide)
