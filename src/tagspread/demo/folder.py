"""The demo's input files in a study's folder, which is never someone's real study."""

import hashlib
import json
from pathlib import Path

from tagspread.errors import InputError
from tagspread.settings.file import read_settings
from tagspread.warehouse.store import Store

TWEETS = "demo_inputs/tweets"
FOLLOWS = "demo_inputs/follows.csv"
USERS = "demo_inputs/users.csv"

_CHECKSUMS = "demo_inputs/checksums.json"


def require_free_folder(study: Path) -> None:
    """Accept only a new or empty folder, or a demo whose inputs are still the generated ones."""
    if not study.exists() or (study.is_dir() and (not any(study.iterdir()) or _is_demo(study))):
        return
    raise InputError(
        f"{study} holds files that the demo did not make, and is left as it is. "
        "Give the demo a new folder."
    )


def _is_demo(study: Path) -> bool:
    if not (study / _CHECKSUMS).is_file():
        return False
    settings_file = Store.at(study).settings_file
    if settings_file.exists():
        inputs = read_settings(settings_file).inputs
        if not {*inputs.posts, *inputs.follows, *inputs.users} <= {TWEETS, FOLLOWS, USERS}:
            return False
    generated = (study / _CHECKSUMS).read_text(encoding="utf-8")
    return all(_checksum(path.read_bytes()) in generated for path in _input_files(study))


def _input_files(study: Path) -> list[Path]:
    paths = [*(study / TWEETS).rglob("*"), study / FOLLOWS, study / USERS]
    return [path for path in paths if path.is_file()]


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_inputs(study: Path, files: dict[str, bytes]) -> None:
    """Replace the demo's inputs. Files that are already right keep their dates."""
    for path in _input_files(study):
        if path.read_bytes() != files.get(path.relative_to(study).as_posix()):
            path.unlink()
    (study / TWEETS).mkdir(parents=True, exist_ok=True)
    checksums = {name: _checksum(content) for name, content in files.items()}
    (study / _CHECKSUMS).write_text(json.dumps(checksums, indent=2), encoding="utf-8")
    for name, content in files.items():
        if not (study / name).exists():
            (study / name).write_bytes(content)
