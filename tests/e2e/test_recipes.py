"""The cookbook's recipes beside the shipped hooks, in the real client, and with each of their conditions broken."""

import ast

import pytest

from e2e.client import SYSTEM_PATH, bash
from e2e.conversation import conversation
from hookbook.catalog.load import load_hooks
from hookbook.evidence.runner import run_examples
from support.cookbook import RECIPES, open_kitchen, with_recipes
from support.git import commit, git


@pytest.fixture
def deploy(claude, shipped_repo):
    """Deploys these recipes with the shipped hooks. The client's programs only note that they were started."""
    for program in ("npm", "pnpm", "pytest", "notify-send"):
        text = f'#!/bin/sh\necho {program} "$@" >> ~/started\n[ "$1" != failing ]\n'
        claude.write(f"../bin/{program}", text).chmod(0o755)
    claude.variables["PATH"] = f"{claude.home}/bin:{SYSTEM_PATH}"
    return lambda *filenames: claude.hookbook(with_recipes(shipped_repo(), *filenames), "deploy")


def started(claude):
    log = claude.home / "started"
    return log.read_text().splitlines() if log.exists() else []


def test_all_recipes_pass_together_with_the_shipped_hooks(shipped_repo):
    results = run_examples(load_hooks(with_recipes(shipped_repo()).root))
    assert [str(result) for result in results if result.outcome != "passed" or result.warning] == []


@pytest.mark.traces("REQ-015-209")
def test_npm_runs_as_pnpm_and_only_with_permission(claude, deploy):
    deploy("use_pnpm.py")
    claude.write("pnpm-lock.yaml")
    calls = bash("npm i"), bash("npm run build"), bash("npm ci")
    session = claude.session(*calls, allow=["Bash(pnpm i)", "Bash(npm run build)", "Bash(npm ci)"])
    permitted, unpermitted, other = session.outcomes
    assert started(claude) == ["pnpm i"]
    assert not permitted.refused
    assert unpermitted.refused
    assert "[use_pnpm/other-npm]" in other.text
    assert "[use_pnpm/rewrite]" in session.sent


@pytest.mark.traces("REQ-015-206")
def test_a_push_waits_for_a_passing_test_run_in_its_own_conversation(claude, deploy):
    deploy("tests_first.py")
    git(claude.project, "init")  # With no remote, a push goes nowhere.
    push, allow = bash("git push"), ["Bash(pytest *)"]
    session = claude.session(push, bash("pytest failing"), push, bash("pytest -q"), push, allow=allow)
    assert started(claude) == ["pytest failing", "pytest -q"]
    assert ["[tests_first/push]" in outcome.text for outcome in session.outcomes[::2]] == [True, True, False]
    assert "[tests_first/push]" in claude.session(push).outcomes[0].text


@pytest.mark.traces("REQ-015-206")
def test_a_turn_with_an_untested_edit_is_sent_back_once(claude, deploy):
    deploy("tests_first.py")
    write = "Write", {"file_path": str(claude.project / "a.txt"), "content": "a"}
    with conversation(claude, "--allowedTools", "Write", "Bash(pytest)") as talk:
        turns = talk.say("Read."), talk.say("Edit.", write), talk.say("Test.", bash("pytest"))
    refusals = [sum("[tests_first/stop]" in event.get("stdout", "") for event in turn.events) for turn in turns]
    assert refusals == [0, 1, 0]


def test_the_recipes_for_prompts_and_the_end_of_a_turn(claude, deploy):
    deploy("branch_ticket.py", "no_tokens.py", "notify_done.sh")
    claude.write("a.txt"), commit(claude.project), git(claude.project, "switch", "-c", "SHOP-7-cart")
    assert "ticket SHOP-7" in claude.session().sent
    assert started(claude) == ["notify-send Claude Code Done in project"]
    assert claude.session(prompt="Use AKIAIOSFODNN7EXAMPLE.").sent == ""


def broken_conditions(filename):
    """The script with one condition, or one part of a condition, fixed as true or as false."""
    source = RECIPES[filename]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.If) and "__name__" not in ast.unparse(node.test):
            parts = node.test.values if isinstance(node.test, ast.BoolOp) else [node.test]
            for part in parts:
                lines = source.split("\n")
                line, text = lines[part.lineno - 1], ast.get_source_segment(source, part)
                for fixed in (f"(({text}) or True)", f"(({text}) and False)"):
                    lines[part.lineno - 1] = line[: part.col_offset] + fixed + line[part.end_col_offset :]
                    yield fixed, "\n".join(lines)


@pytest.mark.parametrize("filename", RECIPES)
def test_no_condition_of_a_recipe_is_without_an_example(tmp_path, filename):
    broken = [("an empty script", ""), *(broken_conditions(filename) if filename.endswith(".py") else ())]
    with open_kitchen(tmp_path) as kitchen:
        assert [how for how, source in broken if not any(kitchen.failures(filename, source))] == []
