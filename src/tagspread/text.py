"""Bytes as people save them, turned into text."""

import ftfy


def text_of(content: bytes) -> str | None:
    """The text in UTF-8, UTF-16 or Windows-1252, or None if it is UTF-16 that is cut short."""
    try:
        text, _ = ftfy.guess_bytes(content)
    except UnicodeDecodeError:
        return None
    return text.removeprefix("\ufeff")
