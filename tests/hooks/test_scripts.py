"""What a reader may expect of a shipped hook's script."""

import re
import runpy

import pytest

from hooklib.model.effects import Effects, Hazard
from hooklib.model.places import Places
from support.shell import HAZARDS, HOOKS, PROJECT


@pytest.mark.parametrize("kind", HAZARDS)
def test_every_kind_of_hazard_has_a_rule(kind):
    effects = Effects(Places(PROJECT))
    effects.hazards.append(Hazard(kind, "`example`"))
    decisions = runpy.run_path(str(HOOKS / "bash_authorize.py"))["judge_effects"](effects, {"also_approve": []})
    assert [decision.rule for decision in decisions] == [kind]


def test_a_hazard_is_never_named_by_a_string_that_could_be_misspelt():
    files = (HOOKS / "hooklib").rglob("*.py")
    by_string = r'(?:hazard=|\.hazard\(|Hazard\(|dangerous\(\s*"[^"]*",\s*)"'
    assert [file.name for file in files if re.search(by_string, file.read_text("utf-8"))] == []


@pytest.mark.parametrize("script", sorted(HOOKS.glob("*.py")), ids=lambda script: script.stem)
def test_the_code_has_the_rules_in_the_order_of_the_header(script):
    source = script.read_text("utf-8")
    in_code = re.findall(r'\b(?:deny|ask|allow|note)\("([\w-]+)"', source)
    assert list(dict.fromkeys(in_code)) == re.findall(r'(?m)^# id = "(.*)"', source)
