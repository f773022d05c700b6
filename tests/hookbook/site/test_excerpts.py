"""What the pages of the shipped rules, and of a preset's, quote and offer."""

import shutil

import pytest

from hookbook.site.excerpts import excerpts, offered_change
from support.repos import PROJECT_ROOT, Repo

PRESET = 'presets = ["everyday"]\n'


@pytest.fixture
def repo(tmp_path):
    shutil.copytree(PROJECT_ROOT / "hooks", tmp_path / "hooks", ignore=shutil.ignore_patterns("__pycache__"))
    return Repo(tmp_path).write("hooks/policy.toml", PRESET)


@pytest.mark.traces("REQ-040-441")
def test_each_excerpt_names_its_rule(repo):
    for rule in repo.catalog().rules:
        quoted = excerpts(rule, repo.read(rule.location.path))
        assert quoted, rule.name
        assert all(f'"{rule.id}"' in excerpt.text for excerpt in quoted), rule.name


@pytest.mark.traces("REQ-040-442")
def test_each_offered_line_is_accepted_and_changes_its_rule(repo):
    before = repo.catalog()
    offered = {rule.name: change for rule in before.rules if (change := offered_change(before.hooks[rule.hook], rule))}
    lines = (change.toml.removeprefix("[").replace("]\n", ".") for change in offered.values())
    after = repo.write("hooks/policy.toml", PRESET + "\n".join(lines)).catalog()
    assert [str(finding) for finding in after.findings if "policy.toml" in finding.location.path] == []
    verdicts = {rule.name: rule.verdicts for rule in after.rules}
    for name, change in offered.items():
        assert verdicts.get(name, []) == ([] if change.verdict == "off" else [change.verdict])
    assert {change.verdict for change in offered.values()} == {"off", "ask", "deny"}
