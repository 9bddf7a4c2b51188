"""`python -m tagspread`, the same as the `tagspread` command."""

from tagspread.cli import main

main()
