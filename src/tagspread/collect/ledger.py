"""What has been collected so far, in an SQLite file beside the raw files.

The ledger and the raw files move on together. New lines go to drafts, one transaction records both
the drafts and the accounts that they hold, and only then are the drafts renamed. Wherever a
collection is stopped, each record is therefore in the raw files once, or is fetched again.
"""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field
from functools import partial
from typing import Any, NamedTuple

import libipld

from tagspread.collect import COLLECTION_FOLDER, raw_files
from tagspread.collect.raw_files import FOLLOWS, POSTS, Drafts
from tagspread.collect.records import without_text
from tagspread.collect.repository import Outline, Record
from tagspread.errors import InputError
from tagspread.warehouse.store import Store

LEDGER = "ledger.sqlite"
FORMAT = 1
SCHEMA = """
pragma secure_delete = on;
create table if not exists files (name text primary key);
create table if not exists seeds (name text, did text, primary key (name, did));
create table if not exists accounts (
    did text primary key, handle text, is_sampled integer, is_ego integer, missing text,
    detail text, server text, root integer, revision text, posts_from text
);
create table if not exists holdings (did text primary key, content blob);
-- `file` is null until the post has been asked for, and empty if it was not to be had.
create table if not exists originals (uri text primary key, file text) without rowid;
create index if not exists wanted_originals on originals (uri) where file is null;
-- What is yet to leave a raw file: a post's text, or with no `path` all of an account.
create table if not exists erasures (file text, did text, path text);
"""


@dataclass
class Account:
    """Where the collection of an account stands.

    `root` and `revision` name the state of the repository that was last read from `server`.
    `posts_from` is the first day whose posts are held, or None if only follows were read.
    """

    did: str
    handle: str | None = None
    is_sampled: bool = False
    is_ego: bool = False
    missing: str | None = None
    detail: str | None = None
    server: str | None = None
    root: int | None = None
    revision: str | None = None
    posts_from: str | None = None


class Spell(NamedTuple):
    """The time for which one follow record stood. `is_written` if the raw files say just this."""

    followee: str
    followed_at: str | None
    unfollowed_at: str | None = None
    is_written: bool = False


@dataclass
class Holdings:
    """An account's records. `posts` gives the raw file of each post and repost, by its path."""

    outline: Outline = field(default_factory=dict)
    posts: dict[str, str] = field(default_factory=dict)
    erased: set[str] = field(default_factory=set)
    follows: dict[str, Spell] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)

    @property
    def followees(self) -> list[str]:
        """The accounts that it follows now."""
        now = (spell.followee for spell in self.follows.values() if not spell.unfollowed_at)
        return list(dict.fromkeys(now))

    def packed(self) -> bytes:
        parts = [
            [list(node) for node in self.outline.items()],
            self.posts,
            sorted(self.erased),
            {key: list(spell) for key, spell in self.follows.items()},
            sorted(self.files),
        ]
        return zlib.compress(libipld.encode_dag_cbor(parts), 1)

    @classmethod
    def unpacked(cls, content: bytes) -> "Holdings":
        outline, posts, erased, follows, files = libipld.decode_dag_cbor(zlib.decompress(content))
        spells = {key: Spell(*spell) for key, spell in follows.items()}
        return cls(dict(outline), posts, set(erased), spells, set(files))


class Ledger:
    """Nothing that is noted here, or written to `drafts`, lasts until `checkpoint` is called."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.folder = folder = store.root / COLLECTION_FOLDER
        if not (folder / LEDGER).exists() and any(folder.glob("*/*")):
            raise InputError(
                f"{folder} has files and no {LEDGER}, which says what they hold. Restore it, or"
                " move the folder away to collect afresh."
            )
        for kind in (POSTS, FOLLOWS):
            (folder / kind).mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(folder / LEDGER)
        if self._column("pragma user_version")[0] > FORMAT:
            raise InputError(f"{folder} was collected by a newer tagspread. Upgrade tagspread.")
        self._db.executescript(f"begin; {SCHEMA} pragma user_version = {FORMAT}; commit;")
        names = self._column("select name from files")
        raw_files.settle(folder, names)
        raw_files.delete_drafts(folder)
        self._files = len(names)
        self.drafts = Drafts(folder, self._files + 1)

    def checkpoint(self) -> None:
        """Make all that has been noted and written so far last."""
        names = self.drafts.close()
        self._db.executemany("insert into files values (?)", zip(names))
        self._db.commit()
        self._files += len(names)
        self.drafts = Drafts(self.folder, self._files + 1)
        raw_files.settle(self.folder, names)

    def close(self) -> None:
        """Give up whatever came after the last checkpoint."""
        self._db.close()
        self.drafts.close()

    def seeds_of(self, name: str) -> list[str]:
        """The DIDs that a seed stood for when it was first looked up. Handles change hands."""
        return self._column("select did from seeds where name = ? order by rowid", name)

    def note_seed(self, name: str, dids: Iterable[str]) -> None:
        rows = ((name, did) for did in dids)
        self._db.executemany("insert or ignore into seeds values (?, ?)", rows)

    def account(self, did: str) -> Account:
        row = self._db.execute("select * from accounts where did = ?", [did]).fetchone()
        return Account(*row) if row else Account(did)

    def accounts(self) -> Iterator[Account]:
        return (Account(*row) for row in self._db.execute("select * from accounts order by did"))

    def save(self, account: Account, holdings: Holdings | None = None) -> None:
        row = astuple(account)
        self._db.execute(f"replace into accounts values ({', '.join('?' * len(row))})", row)
        if holdings:
            self._db.execute(
                "replace into holdings values (?, ?)", [account.did, holdings.packed()]
            )

    def forget_outsiders_faults(self) -> None:
        """An account outside the sample is missing only for as long as a call still wants it."""
        self._db.execute("update accounts set missing = null, detail = null where not is_sampled")

    def holdings(self, did: str) -> Holdings:
        content = self._column("select content from holdings where did = ?", did)
        return Holdings.unpacked(content[0]) if content else Holdings()

    def want_originals(self, uris: Iterable[str]) -> None:
        self._db.executemany("insert or ignore into originals values (?, null)", zip(uris))

    def wanted_originals(self, after: str, count: int) -> list[str]:
        """The next reposted posts that have not been asked for, each author's together."""
        query = "select uri from originals where file is null and uri > ? order by uri limit ?"
        return self._column(query, after, count)

    def count_wanted_originals(self) -> int:
        return int(self._column("select count(*) from originals where file is null")[0])

    def note_original(self, uri: str, file: str) -> None:
        self._db.execute("update originals set file = ? where uri = ?", [file, uri])

    def erase_texts(self, did: str, files_by_path: dict[str, str]) -> None:
        """Note that these posts are to lose their text."""
        rows = ((file, did, path) for path, file in files_by_path.items())
        self._db.executemany("insert into erasures values (?, ?, ?)", rows)

    def erase_account(self, did: str) -> None:
        """Forget an account, and note that all of its lines are to leave the raw files."""
        # Addresses sort by author, and `0` is the character after `/`.
        theirs, bounds = "uri between ? and ? and file <> ''", (f"at://{did}/", f"at://{did}0")
        files = self._column(f"select file from originals where {theirs}", *bounds)
        rows = ((file, did) for file in self.holdings(did).files.union(files))
        self._db.executemany("insert into erasures values (?, ?, null)", rows)
        self._db.execute(f"update originals set file = null where {theirs}", bounds)
        self._db.execute("delete from holdings where did = ?", [did])

    def carry_out_erasures(self) -> None:
        """Rewrite the raw files that hold what is to be erased. Doing so twice changes nothing."""
        self.checkpoint()
        for file in self._column("select distinct file from erasures"):
            paths: dict[str, set[str | None]] = defaultdict(set)
            for did, path in self._db.execute(
                "select did, path from erasures where file = ?", [file]
            ):
                paths[did].add(path)
            raw_files.rewrite(self.folder / file, set(paths), partial(_erased, paths))
            self._store.request_erasure()
        self._db.execute("delete from erasures")
        self._db.commit()

    def _column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self._db.execute(query, parameters)]


def _erased(paths: dict[str, set[str | None]], line: Record) -> Record | None:
    theirs = paths[line.get("did") or line["follower_id"]]
    if None in theirs:
        return None
    if line.get("kind") == "commit":
        commit = line["commit"]
        if f"{commit['collection']}/{commit['rkey']}" in theirs:
            commit["record"] = without_text(commit["record"])
    return line
