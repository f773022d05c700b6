"""pytest collects each documented example as a test, and records its results for the matrix.

Every pytest run loads this module, so it imports little.
"""

from collections.abc import Generator, Sequence
from pathlib import Path

import pytest


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "traces(*ids): the requirements that this test verifies")
    if config.getoption("xmlpath", None):
        from hookbook.evidence.pytest_recorder import Recorder, tested_root

        if root := tested_root(config):
            config.pluginmanager.register(Recorder(config, root))


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, Sequence[pytest.Collector], Sequence[pytest.Collector]]:
    others = yield
    if file_path.parent.name != "hooks":
        return others
    from hookbook.evidence.pytest_items import collector_for

    # It replaces the others, or pytest would import a hook named test_*.py.
    ours = collector_for(file_path, parent)
    return [ours] if ours else others
