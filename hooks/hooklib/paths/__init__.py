"""The one set of path rules, shared by the shell guards and the guards on Write and Edit."""
