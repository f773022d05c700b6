"""Making hooks runnable: a copy of a set, an interpreter for it, and temporary folders to run it in."""
