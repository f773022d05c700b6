"""What is known about Claude Code, as of client 2.1.358."""
