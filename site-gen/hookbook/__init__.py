"""Document, test, trace and deploy a team's Claude Code hooks."""

from hookbook.errors import HookbookError, UsageError
from hookbook.tracing import traces

__all__ = ["HookbookError", "UsageError", "traces"]
