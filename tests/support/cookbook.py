"""The recipes of the manual's cookbook, taken from its text."""

import re
import shutil
import sys
from contextlib import contextmanager

import pytest

from hookbook.catalog.load import load_hooks
from hookbook.evidence.runner import Runner
from hookbook.staging.copy import temporary_copy
from support.git import require_git
from support.repos import PROJECT_ROOT, Repo

PAGE = (PROJECT_ROOT / "docs/cookbook.md").read_text("utf-8")
RECIPES = dict(re.findall(r'(?ms)^```\w+ title="hooks/(.*?)"\n(.*?)^```$', PAGE))  # by file name


def require_programs(filename):
    if "git = {" in RECIPES[filename]:
        require_git()
    if filename.endswith(".js") and not shutil.which("node"):
        pytest.skip("needs Node.js")


def with_recipes(repo, *filenames):
    for filename in filenames or RECIPES:
        repo.write(f"hooks/{filename}", RECIPES[filename])
    return repo


class Kitchen:
    """One staged copy of the recipes, in which a recipe's code can be exchanged."""

    def __init__(self, catalog, folder):
        self.catalog, self._folder = catalog, folder

    def failures(self, filename, source=None):
        """The recipe's failed examples, one at a time, with `source` in place of its script."""
        require_programs(filename)
        (self._folder / filename).write_text(RECIPES[filename] if source is None else source, "utf-8")
        hook = self.catalog.hooks[filename.partition(".")[0]]
        runner = Runner(self.catalog, self._folder, sys.executable, [hook])
        results = (runner.run(rule, example) for rule in hook.rules for example in rule.examples)
        return (result for result in results if result.outcome != "passed")


@contextmanager
def open_kitchen(root):
    catalog = load_hooks(with_recipes(Repo(root).hooklib()).root)
    with temporary_copy(catalog) as folder:
        yield Kitchen(catalog, folder)
