import pytest

from hookbook.catalog.load import load_catalog
from hookbook.trace.matrix import build_matrix
from hookbook.trace.results import TestResults
from support.repos import PROJECT_ROOT

pytestmark = pytest.mark.traces("REQ-045-050")


@pytest.fixture(scope="module")
def matrix():
    return build_matrix(load_catalog(PROJECT_ROOT), {}, TestResults())


@pytest.mark.parametrize(
    ("requirement", "name", "module", "condition"),
    [
        ("REQ-025-007", "send-pack", "git_changes", "Hazard.GIT_PUSH"),
        ("REQ-025-007", "_restore()", "git_changes", "Hazard.DISCARD_WORK"),
        ("REQ-025-008", "docker volume rm", "containers", '"rm remove prune"'),
    ],
)
def test_the_matrix_leads_to_the_line_that_raises_a_rule(matrix, requirement, name, module, condition):
    [part] = [part for part in matrix[requirement].implementations if part.name == name]
    assert part.location.path == f"hooks/hooklib/programs/{module}.py"
    assert condition in (PROJECT_ROOT / part.location.path).read_text("utf-8").split("\n")[part.location.line - 1]


def test_a_rule_with_its_condition_in_the_script_has_no_declaration(matrix):
    assert [part.kind for part in matrix["REQ-025-010"].implementations] == ["rule"]
