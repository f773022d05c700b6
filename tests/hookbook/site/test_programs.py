import pytest

from hookbook.catalog.model import Location, Rule
from hookbook.site.programs import entries

NAMES = ("kubectl, oc", "kubectl get|describe", "kubectl delete", "ls")
PROGRAMS = [{"name": name, "note": "Falls under the rule `teardown`." * ("delete" in name)} for name in NAMES]


def rule(id="ours", **fields):
    return Rule("bash_authorize", id, "", False, (), (), Location("hooks/policy.toml", 1), **fields)


@pytest.mark.traces("REQ-040-452")
@pytest.mark.parametrize(
    ("pattern", "concerned"),
    [
        ("kubectl get secrets", ["kubectl get|describe", "kubectl, oc"]),
        ("kubectl", ["kubectl delete", "kubectl get|describe", "kubectl, oc"]),
        ("kubectl --context prod get", ["kubectl delete", "kubectl get|describe", "kubectl, oc"]),
        ("./deploy.sh prod", ["./deploy.sh"]),
    ],
)
def test_the_entries_that_a_team_rule_concerns(pattern, concerned):
    assert [
        entry.program["name"] for entry in entries(PROGRAMS, [rule(match=(pattern,))]) if entry.patterns
    ] == concerned


@pytest.mark.traces("REQ-040-452")
def test_a_changed_verdict_shows_at_the_programs_that_fall_under_the_rule():
    listed = entries(PROGRAMS, [rule("teardown", team_verdict="deny")])
    assert [entry.program["name"] for entry in listed if entry.changed] == ["kubectl delete"]


def test_a_program_that_only_the_policy_names_comes_last():
    *_, last = entries(PROGRAMS, [rule(match=("./deploy.sh",))])
    assert last.program["name"] == "./deploy.sh"
