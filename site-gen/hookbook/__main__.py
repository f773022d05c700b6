"""Lets `python -m hookbook` start the command line."""

from hookbook.cli import main

main()
