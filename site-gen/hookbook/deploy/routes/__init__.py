"""The two ways to register a deployed copy with the client: in a settings file, or as a plugin."""
