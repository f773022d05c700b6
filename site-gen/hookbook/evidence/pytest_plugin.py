"""pytest collects each documented example as a test. Every pytest run loads this module, so it imports little."""

from collections.abc import Generator, Sequence
from pathlib import Path

import pytest


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "traces(*ids): the requirements that this test verifies")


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


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Note in the JUnit file which code was tested, so that the matrix does not credit other code with the results."""
    if not config.getoption("xmlpath", None):
        return
    from hookbook.catalog.code import DIGEST_PROPERTY, code_digest
    from hookbook.catalog.root import find_root

    if root := find_root(config.rootpath):
        digest = code_digest(root)
        for item in items:
            item.user_properties.append((DIGEST_PROPERTY, digest))
