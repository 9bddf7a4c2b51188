"""A study that collects from a local network, and what its raw files hold."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

import duckdb

from benchmarks.invented_bluesky import POST, REPOST, Network
from tagspread.collect import COLLECTION_FOLDER
from tagspread.collect.study import collect
from tagspread.settings.file import with_changes


@dataclass
class Study:
    path: Path
    network: Network | None = None

    def collect(self, *seeds, say=lambda text: None, **options):
        """Collect, with the network's log holding this call's requests alone."""
        self.network.log.clear()
        return collect(self.path, seeds, say=say, **self.network.addresses, **options)

    def set(self, **settings):
        file = self.path / "study.toml"
        self.path.mkdir(exist_ok=True)
        file.touch()
        file.write_bytes(with_changes(file, {f"collect.{k}": v for k, v in settings.items()}))

    def files(self, kind="*"):
        return sorted((self.path / COLLECTION_FOLDER).glob(f"{kind}/*.jsonl.gz"))

    def lines(self, kind):
        contents = (gzip.decompress(path.read_bytes()) for path in self.files(kind))
        return [json.loads(line) for content in contents for line in content.splitlines()]

    def records(self, kind="commit"):
        """Each post's and repost's address and record, as often as they are in the files."""
        commits = [(e["did"], e["commit"]) for e in self.lines("posts") if e["kind"] == kind]
        found = [(f"at://{did}/{c['collection']}/{c['rkey']}", c["record"]) for did, c in commits]
        return sorted(found, key=lambda pair: pair[0])

    def follows(self):
        return sorted((row["follower_id"], row["followee_id"]) for row in self.lines("follows"))

    def files_with(self, text):
        """The study's files that hold the text, compressed or not."""
        files = (path for path in self.path.rglob("*") if path.is_file())
        return [path for path in files if text.encode() in _content(path)]


def records_of(*accounts):
    """What `Study.records` gives if these accounts' records have all arrived exactly once."""
    pairs = [pair for account in accounts for pair in account.uris(POST, REPOST).items()]
    return sorted(pairs, key=lambda pair: pair[0])


def reasons(summary):
    return {entry.account: entry.reason for entry in summary.missing}


def _content(path):
    if path.suffix == ".parquet":
        query = "select parquet::varchar from read_parquet(?) as parquet"
        return repr(duckdb.execute(query, [str(path)]).fetchall()).encode()
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
