"""What the hooks share. The names in `__all__` are the public surface; the rest may change."""

from .decision import Decision, allow, ask, deny, note, passthrough
from .event import Event
from .policy import Settings
from .protocol import run
from .tags import traces

__all__ = ["Decision", "Event", "Settings", "allow", "ask", "deny", "note", "passthrough", "run", "traces"]
