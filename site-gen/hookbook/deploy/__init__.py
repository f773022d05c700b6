"""Installs a set of hooks into Claude Code, and shows that it works there.

The commands        install, removal, status
Their steps         bundle (what to deploy), conflicts, preview, target (one scope, locked), switch, probe
What we write       record, manifests, guide, links, sessions
The settings file   settings (read), editor and json_text (change), entries (ours), validity
The client's state  layout (paths), plugins (read), plugin_route (change), survey (all that would run)

The command line and the site import `layout` alone, so nothing is imported here.
"""
