"""The secret key of the pseudonyms. It is always random, since a password could be guessed."""

import os
import re
import secrets
from pathlib import Path

from tagspread.errors import InputError

KEY_BYTES = 32
# Random hex digits take fewer values than this less than once in 10^18 keys.
LEAST_DISTINCT_DIGITS = 8


def new_key() -> bytes:
    return secrets.token_bytes(KEY_BYTES)


def kept_key(path: Path) -> bytes:
    """Read the key in this file. If there is no file, first make one that only its owner reads."""
    if not path.exists():
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            print(new_key().hex(), file=file)
    digits = path.read_bytes().strip()
    if not re.fullmatch(b"[0-9a-f]{64}", digits) or len(set(digits)) < LEAST_DISTINCT_DIGITS:
        raise InputError(
            f"{path} does not hold a key of 64 random hex digits."
            " Name a file that does not exist yet, and a key is made in it."
        )
    return bytes.fromhex(digits.decode())
