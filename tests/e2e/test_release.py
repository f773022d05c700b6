"""What is too slow for the release test in `make test`: a rehearsed upgrade, and a whole site."""

import pytest

from release.conftest import released  # noqa: F401
from support.cli import hookbook


@pytest.mark.traces("REQ-045-050", "REQ-065-050")
@pytest.mark.parametrize("is_upgraded", [False, True])
def test_the_site_builds(released, is_upgraded):  # noqa: F811
    if is_upgraded:
        upgrade = hookbook("upgrade")
        assert upgrade.status == 0, upgrade.stdout + upgrade.stderr
    built = hookbook("build")
    assert built.status == 0, built.stderr
    page = released.read("site/hooks/intercept_bash/index.html")
    assert "@security" in page
    page = released.read("site/hooks/bash_authorize/index.html")
    assert "kubectl get" in page
    page = released.read("site/hooks/bash_authorize/git-push/index.html")
    assert ("source/hooks/hooklib/programs/git_changes.py/#L" in page) == is_upgraded
