"""Files and the members of archives, as streams of bytes or blocks of UTF-8 text."""

import codecs
import hashlib
import io
import json
import lzma
import os
import re
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ingest.discovery import is_hidden
from tagspread.text import text_of

MB = 2**20
# Text is parsed in blocks that stay in the processor's cache.
BLOCK_BYTES = MB
# Enough for the first records of nearly any file, and for the whole of a small one.
HEAD_BYTES = 2**17
# Several times the largest page that an API gives.
MAX_RECORD_BYTES = 32 * MB
# Text that has expanded more than this is held back until it is clear that it is within the limit.
USUAL_EXPANSION = 20
# The limit applies once a file has expanded to the size of the largest record.
MAX_EXPANSION = 500

CODECS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"BZh": "bz2", b"\xfd7zX": "xz"}
CODEC_SUFFIXES = (".gz", ".gzip", ".zst", ".zstd", ".bz2", ".xz")
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz")
# In Windows-1252 these would be four accented letters in a row, so the text is in another script.
OTHER_CODE_PAGE = re.compile("[À-ÿ]{4}")
DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    zipfile.BadZipFile,
    tarfile.TarError,
    lzma.LZMAError,
    pa.ArrowInvalid,
)


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or a member of an archive. Bytes that are appended beyond `size` are not read."""

    path: Path
    label: str
    size: int
    member: str | None = None

    @classmethod
    def at(cls, path: Path | str) -> "Source":
        """The file at this path, or the only member of the archive that it is."""
        path = Path(path)
        if not path.is_file():
            raise InputError(f"{path}: no such file. Check the path.")
        members = cls(path, str(path), path.stat().st_size).members()
        if len(members) != 1:
            raise InputError(f"{path} holds {len(members)} files. Unpack the one that you mean.")
        return members[0]

    @cached_property
    def suffix(self) -> str:
        """The suffix under that of any compression."""
        stem, suffix = os.path.splitext((self.member or self.label).lower())  # noqa: PTH122
        return os.path.splitext(stem)[1] if suffix in CODEC_SUFFIXES else suffix  # noqa: PTH122

    @property
    def is_plain_file(self) -> bool:
        """Whether the content is a file as it stands, neither compressed nor in an archive."""
        return self.member is None and self.path.suffix.lower() not in CODEC_SUFFIXES

    def members(self) -> list["Source"]:
        """The files in a zip or tar archive. Any other file is its own only member."""
        if self.suffix not in ARCHIVE_SUFFIXES or not self.size:
            return [self]
        with self.blamed():
            sizes = self._archive().sizes
        self.limit_expansion(sum(sizes.values()), self.size)
        return [
            Source(self.path, f"{self.label}/{name.removeprefix('./')}", sizes[name], name)
            for name in sorted(sizes)
            if not any(map(is_hidden, PurePosixPath(name).parts))
        ]

    @property
    def head(self) -> bytes:
        """The first whole lines of text."""
        return _head(self)

    def blocks(self, size: int = BLOCK_BYTES) -> Generator[bytes]:
        """UTF-8 text with Unix line ends, in blocks of whole lines unless one is past the limit."""
        if text := self._small_text(size):
            yield text
            return
        with self._open() as (stream, stored):
            expanded, held = 0, []
            for block in _utf8_blocks(stream, size):
                expanded += len(block)
                self.limit_expansion(expanded, stored.position)
                held.append(_with_unix_line_ends(block.removeprefix(codecs.BOM_UTF8)))
                # What may be about to pass the limit is not worth parsing yet.
                if expanded < USUAL_EXPANSION * stored.position or expanded > 3 * MAX_RECORD_BYTES:
                    yield from held
                    held = []
            yield from held

    def _small_text(self, size: int) -> bytes | None:
        """A small file's text, if it is plain UTF-8. Streams cost more than such a file's bytes."""
        if self.size > size or not self.is_plain_file:
            return None
        content = self._small_content()
        if content.startswith(tuple(CODECS)) or json.detect_encoding(content[:4]) != "utf-8":
            return None
        return _with_unix_line_ends(_as_utf8(content))

    def _small_content(self) -> bytes:
        with self.blamed(), self.path.open("rb", buffering=0) as file:
            return file.read(self.size)

    def lines_must_end(self, block: bytes, line: int) -> None:
        """Refuse a block, starting at that line, in which a line goes on past the limit."""
        if len(block) >= MAX_RECORD_BYTES and not block.endswith(b"\n"):
            line += block.count(b"\n")
            raise InputError(
                f"{self.label}, line {line}: a record is larger than the limit of"
                f" {MAX_RECORD_BYTES // MB} MB. Save one post or one page to a line."
            )

    def seekable(self) -> pa.NativeFile:
        """The content for readers that jump about in it: in place, unless it is compressed."""
        if self.is_plain_file:
            return pa.OSFile(bytes(self.path))
        content = pa.BufferOutputStream()
        self.unpack_into(content)
        return pa.BufferReader(content.getvalue())

    def unpack_into(self, target: IO[bytes]) -> None:
        """Write the content, without its compression."""
        with self._open() as (stream, stored):
            while block := stream.read(BLOCK_BYTES):
                target.write(block)
                self.limit_expansion(target.tell(), stored.position)

    def limit_expansion(self, expanded: int, stored: int) -> None:
        """Refuse content that has grown from its stored size as no real data do."""
        if expanded > max(MAX_RECORD_BYTES, MAX_EXPANSION * stored):
            raise InputError(
                f"{self.label} expands to more than {MAX_EXPANSION} times its size, which is the"
                " limit. If it holds real data, unpack it first."
            )

    @contextmanager
    def blamed(self, *errors: type[Exception]) -> Iterator[None]:
        """Turn a library's failure to read this source into an error that names it."""
        try:
            yield
        except (PermissionError, FileNotFoundError) as error:
            raise InputError(f"{self.label}: {error}. Make it readable, and run again.") from None
        except (*DAMAGE, UnicodeError, *errors) as error:
            cause = " ".join(str(error).split())[:120]
            raise InputError(
                f"{self.label} is cut off or corrupt ({cause}). Fetch it again, or remove it."
            ) from None

    def sha256(self) -> str:
        """The digest of the bytes as they are stored."""
        if self.member is None and self.size <= BLOCK_BYTES:
            return hashlib.sha256(self._small_content()).hexdigest()
        with self.blamed(), self._stored() as stored:
            return hashlib.file_digest(stored, "sha256").hexdigest()

    def _stored(self) -> "_Prefix":
        file = self.path.open("rb") if self.member is None else self._archive().open(self.member)
        return _Prefix(cast(io.BufferedIOBase, file), self.size)

    @contextmanager
    def _open(self) -> Iterator[tuple[io.BufferedReader, "_Prefix"]]:
        with self.blamed(), self._stored() as stored:
            stream: io.BufferedReader = io.BufferedReader(stored)
            start = stream.peek(4)
            if codec := next((CODECS[magic] for magic in CODECS if start.startswith(magic)), None):
                stream = io.BufferedReader(_decompressed(stream, codec))
            yield stream, stored

    def _archive(self) -> "_Archive":
        stat = self.path.stat()
        return _open_archive(self.path, stat.st_size, stat.st_ctime_ns)


@dataclass(frozen=True)
class _Archive:
    """The sizes of an archive's files, by name, and the way to open one."""

    sizes: Mapping[str, int]
    open: Callable[[str], IO[bytes] | None]


class _Prefix(io.RawIOBase):
    """The first bytes of a file, and a count of those that have been read."""

    def __init__(self, file: io.BufferedIOBase, size: int) -> None:
        self.file, self.size, self.position = file, size, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.file.readinto(memoryview(buffer)[: self.size - self.position])
        self.position += count
        return count

    def close(self) -> None:
        self.file.close()
        super().close()


@lru_cache(maxsize=8)
def _open_archive(path: Path, size: int, _changed: int) -> _Archive:
    """Reading the directory anew for each of thousands of members would take quadratic time."""
    source = Source(path, path.name, size)
    if source.suffix == ".zip":
        zipped = zipfile.ZipFile(path)
        files = (entry for entry in zipped.infolist() if not entry.is_dir())
        return _Archive({entry.filename: entry.file_size for entry in files}, zipped.open)
    # A compressed tar can be read only from its start, so it is unpacked once.
    content = tempfile.TemporaryFile()  # noqa: SIM115
    source.unpack_into(content)
    content.seek(0)
    tar = tarfile.TarFile(fileobj=content)
    weakref.finalize(tar, content.close)
    entries = {entry.name: entry for entry in tar if entry.isfile()}
    sizes = {name: entry.size for name, entry in entries.items()}
    return _Archive(sizes, lambda name: tar.extractfile(entries[name]))


@lru_cache(maxsize=4)
def _head(source: Source) -> bytes:
    """Recognition looks at it several times, and thousands of heads must not pile up."""
    with closing(source.blocks(HEAD_BYTES)) as blocks:
        return next(blocks, b"")


def _decompressed(stream: io.BufferedReader, codec: str) -> Any:
    return lzma.LZMAFile(stream) if codec == "xz" else pa.CompressedInputStream(stream, codec)


def _utf8_blocks(stream: io.BufferedReader, size: int) -> Iterator[bytes]:
    # Despite its name, this tells any text's UTF-8 from UTF-16 and UTF-32.
    encoding = json.detect_encoding(stream.peek(4)[:4])
    if not encoding.startswith("utf-8"):
        text = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
        while lines := text.read(size) + text.readline(MAX_RECORD_BYTES):
            yield lines.encode()
        return
    while block := stream.read(size) + stream.readline(MAX_RECORD_BYTES):
        # A line past the limit is divided, but not a character.
        while max(block[-3:]) >= 0xC0 and b"\x80" <= stream.peek(1)[:1] < b"\xc0":
            block += stream.read(1)
        yield _as_utf8(block)


def _with_unix_line_ends(block: bytes) -> bytes:
    """A lone carriage return ends a line only where nothing else does."""
    if b"\r" not in block:
        return block
    block = block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    return block.replace(b"\r", b" " if b"\n" in block[:-1] else b"\n")


def _as_utf8(block: bytes) -> bytes:
    try:
        offsets = pa.array([0, len(block)], pa.int32()).buffers()[1]
        pa.StringArray.from_buffers(1, offsets, pa.py_buffer(block)).validate(full=True)
    except pa.ArrowInvalid:
        # Line by line, so that one corrupt byte cannot garble the rest. Every reader rejects a NUL.
        return b"".join(map(_line_as_utf8, io.BytesIO(block)))
    return block


def _line_as_utf8(line: bytes) -> bytes:
    text = text_of(line)
    if text is None or (OTHER_CODE_PAGE.search(text) and text.encode(errors="replace") != line):
        return b"\0\n" if line.endswith(b"\n") else b"\0"
    return text.encode(errors="replace")
