"""One call of a hook: read the event, apply the team's policy to the hook's decisions, and print one answer."""
