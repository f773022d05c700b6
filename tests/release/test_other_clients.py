"""What the first release wrote, as the other clients would read it."""

import pytest

from support.cli import hookbook


@pytest.mark.traces("REQ-080-515")
def test_check_remarks_on_the_plugin_until_an_upgrade(team):
    is_upgraded = (team.root / "hooks/hooklib/runtime").exists()
    assert ("would misread hooks/hooks.json" in hookbook("check").stdout) != is_upgraded


def test_its_hooklib_is_not_deployed_to_a_client_that_it_does_not_know(released):
    assert "run `hookbook upgrade` first" in hookbook("deploy", "--client", "codex").stderr
