"""Keeping users' text from running as a formula when a CSV file is opened in a spreadsheet."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would otherwise evaluate it."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
