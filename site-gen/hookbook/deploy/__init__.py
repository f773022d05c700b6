"""Installs a set of hooks into Claude Code, and shows that it works there. `install` and `removal` are the commands."""
