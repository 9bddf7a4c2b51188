"""Undoing what scripts and spreadsheets do to a post's text on its way into a table."""

import ast
import re
import warnings
from contextlib import suppress

import ftfy

BYTES_LITERAL = re.compile(r"""b(['"]).*\1""")
# R writes a character that its locale lacks as <U+00FC>.
R_ESCAPE = re.compile(r"<U\+((?:000[0-9A-F]|0010)?[0-9A-F]{4})>")
JSON_ESCAPE = re.compile(r'\\(?:u([0-9a-fA-F]{4})|([n"\\]))')


def ungarbled(text: str) -> str:
    """The text as it was before it was printed as bytes, escaped, or read in the wrong encoding."""
    if BYTES_LITERAL.fullmatch(text):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            if isinstance(content := ast.literal_eval(text), bytes):
                return content.decode(errors="replace")
    text = R_ESCAPE.sub(_character, JSON_ESCAPE.sub(_character, text))
    return ftfy.fixes.fix_surrogates(ftfy.fix_encoding(text))


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else escape[2].replace("n", "\n")
