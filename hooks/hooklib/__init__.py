"""What the hooks share. The names in `__all__` are the public surface; the rest may change."""

from . import runtime  # noqa: F401  (first, since it makes the other imports faster)
from .model.decision import Decision, allow, ask, deny, note, passthrough, rewrite
from .model.settings import Settings
from .model.tags import traces
from .runtime.event import Event, is_secret
from .runtime.protocol import run

__all__ = [
    "Decision",
    "Event",
    "Settings",
    "allow",
    "ask",
    "deny",
    "is_secret",
    "note",
    "passthrough",
    "rewrite",
    "run",
    "traces",
]
