"""Where an export goes. It appears whole or not at all, and replaces nothing."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path

from tagspread.errors import InputError
from tagspread.warehouse.store import commit


class Format(StrEnum):
    DUCKDB = "duckdb"
    PARQUET = "parquet"
    CSV = "csv"
    GEXF = "gexf"

    @classmethod
    def of(cls, out: Path) -> "Format":
        """The format that a name asks for. One with no suffix is a folder of Parquet files."""
        try:
            return cls(out.suffix.lower().lstrip(".") or cls.PARQUET)
        except ValueError:
            raise InputError(
                f"{out}: {out.suffix} is no format of an export."
                f" Give --format, or one of the suffixes .{', .'.join(cls)}."
            ) from None


@contextmanager
def drafted(out: Path, *, folder: bool) -> Iterator[Path]:
    """Give a temporary path to write to, and move it to `out` if the writing succeeds."""
    out = out.absolute()
    _require_free(out, folder)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".unfinished-export-") as workshop:
        draft = Path(workshop) / "draft"
        if folder:
            draft.mkdir()
        yield draft
        _require_free(out, folder)
        commit(draft, out)


def _require_free(out: Path, folder: bool) -> None:
    is_empty_folder = folder and out.is_dir() and not any(out.iterdir())
    if out.is_symlink() or (out.exists() and not is_empty_folder):
        raise InputError(f"{out} exists, and an export replaces nothing. Move it, or name another.")
