"""Where something stands in a repository, and what is said about that place."""

from msgspec import Struct

LIBRARY = "hooks/hooklib"
POLICY_PATH = "hooks/policy.toml"
PRESETS = "hooks/presets"


class Location(Struct, frozen=True, order=True):
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Finding(Struct, frozen=True, order=True):
    location: Location
    message: str  # what is wrong, and the fix
    is_fatal: bool = False  # the whole file is unusable, so what it defines may be missing from the catalog

    def __str__(self) -> str:
        return f"{self.location}: {self.message}"


class Citation(Struct, frozen=True):
    """A mention of a requirement, ruling or hook. What it names may not exist."""

    id: str
    location: Location
