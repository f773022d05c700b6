"""`python -m hookbook`."""

from hookbook.cli import main

main()
