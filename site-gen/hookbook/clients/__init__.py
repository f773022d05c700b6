"""All that is known about the agents that run hooks, one sub-package for each."""
