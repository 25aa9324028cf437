"""Lets ``python -m forecue`` run the command line."""

from forecue.cli.app import main

main()
