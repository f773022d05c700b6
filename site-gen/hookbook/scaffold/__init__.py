"""Starting a repository or a hook, adopting existing hooks, and refreshing the copied files."""
