"""Bytes as people save them, turned into text."""

import charset_normalizer


def text_of(content: bytes) -> str | None:
    """The text, or None if it makes no sense in UTF-8, UTF-16 or Windows-1252."""
    try:
        # Left to choose, the library takes about one short post in 200 for Windows-1252.
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        match = charset_normalizer.from_bytes(content, cp_isolation=["utf_16", "cp1252"]).best()
        return None if match is None else str(match)
