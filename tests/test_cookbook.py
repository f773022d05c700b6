"""Each recipe of the cookbook works as printed, and its examples notice when it does not."""

import pytest

from support.cookbook import PAGE, RECIPES, open_kitchen

# A slip that leaves the hook running. tests/e2e/test_recipes.py breaks every condition.
SLIPS = {
    "no_commit_on_main.py": ("git.stdout.strip()", "git.stdout"),
    "tests_first.py": ('event.state["last"] = "edit"', "pass"),
    "use_pnpm.py": ('"p" + event.command', '"pnpm i"'),
    "branch_ticket.py": (r"-\d+", r"-\d"),
    "no_tokens.py": ("re.search", "re.match"),
    "github_tools.py": ('event.input.get("owner")', 'event.payload.get("owner")'),
    "approve_checks.py": ('event.only_runs("make lint", "make test")', "True"),
    "notify_done.sh": ("##*/", ""),
    "production_context.js": ("input.command", "input.cmd"),
}


@pytest.fixture(scope="module")
def kitchen(tmp_path_factory):
    with open_kitchen(tmp_path_factory.mktemp("recipes")) as kitchen:
        yield kitchen


def test_each_section_is_a_sound_hook(kitchen):
    assert kitchen.catalog.findings == ()
    assert len(kitchen.catalog.deployable_hooks) == PAGE.count("\n## ")


@pytest.mark.parametrize("filename", RECIPES)
def test_a_recipe_passes_its_examples(kitchen, filename):
    assert [str(result) for result in kitchen.failures(filename)] == []


@pytest.mark.parametrize("filename", RECIPES)
def test_a_recipe_fails_its_examples_once_it_is_broken(kitchen, filename):
    failure = next(kitchen.failures(filename, RECIPES[filename].replace(*SLIPS[filename])))
    assert failure.answer.verdict != "error"
