"""`make bench`: ratios measured in one run. Nothing here asserts a time, and no measured command is executed."""
