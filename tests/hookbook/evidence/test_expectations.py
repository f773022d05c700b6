from typing import get_args

import pytest

from hookbook.catalog.model import ExampleKind
from hookbook.evidence.expectations import shows_at_work
from support.repos import NO_EXAMPLES, Repo


@pytest.mark.traces("REQ-015-120")
@pytest.mark.parametrize("kind", get_args(ExampleKind))
def test_an_example_that_silence_satisfies_shows_no_hook_at_work(tmp_path, kind):
    header = NO_EXAMPLES + f'{kind} = [{{ command = "x", why = "y" }}]'
    [rule] = Repo(tmp_path).hook("sh.sh", header, "").catalog().rules
    assert shows_at_work(rule, rule.examples[0]) == (kind in ("blocks", "asks", "allows", "notes", "rewrites"))
