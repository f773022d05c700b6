"""The plain data that the other packages share: arguments, places, effects, decisions and settings."""
