"""The installed package: its version, and where the hooks that come with it are."""

from pathlib import Path

SHIPPED = "hookbook"  # the name of their set


def shipped_root() -> Path:
    """The folder that holds `hooks/`, `docs/specs/` and `rulings/`: in the wheel, or the checkout itself."""
    package = Path(__file__).resolve().parent
    packed = package / "_shipped"
    return packed if packed.is_dir() else package.parents[1]


def installed_version() -> str:
    from importlib.metadata import version  # slow to load, and most commands do not need it

    return version("hookbook")
