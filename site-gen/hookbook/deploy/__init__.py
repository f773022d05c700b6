"""Installs a set of hooks into Claude Code, and shows that it works there.

The command line and the site import `layout` alone, so nothing is imported here.
"""
