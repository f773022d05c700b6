"""`check` and `sync`, which look at a repository as a whole."""
