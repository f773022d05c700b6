"""Document, test, trace and deploy a team's Claude Code hooks."""
