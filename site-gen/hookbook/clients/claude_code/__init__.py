"""What is known about Claude Code, as of client 2.1.358. `hookbook --help` loads `places`, so import nothing here."""
