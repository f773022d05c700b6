"""`hookbook adopt`: copies hooks that exist already into the repository, as drafts. Nothing is run."""
