"""The site of a repository that the first release made. A whole site is too slow for `make test`."""

import pytest

from release.conftest import released, team, upgraded, upgraded_once  # noqa: F401
from support.cli import hookbook


@pytest.mark.traces("REQ-045-050", "REQ-065-050")
def test_the_site_builds(team):  # noqa: F811
    built = hookbook("build")
    assert built.status == 0, built.stderr
    page = team.read("site/hooks/intercept_bash/index.html")
    assert "@security" in page
    page = team.read("site/hooks/bash_authorize/index.html")
    assert "kubectl get" in page
    is_upgraded = (team.root / "hooks/hooklib/runtime").exists()
    page = team.read("site/hooks/bash_authorize/git-push/index.html")
    assert ("source/hooks/hooklib/programs/git_changes.py/#L" in page) == is_upgraded
