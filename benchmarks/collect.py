"""Collecting from a local imitation of Bluesky, beside a plain loop over the SDK's feed calls.

python -m benchmarks.collect [--accounts 200 2000] [--no-peer] [--tiny]

Every reply is 100 ms late, and every host allows 3,000 requests in five minutes, as Bluesky's do.
"""

import argparse
import gzip
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from benchmarks.invented_bluesky import LIKE, Network
from tagspread.collect import COLLECTION_FOLDER
from tagspread.settings.file import with_changes

LATENCY_SECONDS = 0.1
RATE_LIMIT = 3000, 300
SERVERS = 6
ACCOUNTS_PER_EGO = 50
MEAN_POSTS = 100
WORDS = [f"word{number}" for number in range(2000)] + [f"#tag{number}" for number in range(30)]

PYTHON = "import sys; from tagspread.collect.study import collect; collect(sys.argv[1])"
DAGSTER = """
import os, sys
os.environ["TAGSPREAD_STUDY"] = sys.argv[1]
import dagster as dg
from tagspread.dagster_project.definitions import defs
job = defs().resolve_job_def("collect_and_update")
job.execute_in_process(asset_selection=[dg.AssetKey("collected_files")])
"""
# It takes the largest pages, asks only for egos' follows, and keeps nothing but addresses.
PLAIN_LOOP = """
import sys
from atproto import Client
output, service, *egos = sys.argv[1:]
client = Client(service)

def pages(call, actor):
    cursor = None
    while True:
        page = call(actor, cursor=cursor, limit=100)
        yield page
        if not (cursor := page.cursor):
            return

accounts = dict.fromkeys(egos)
for ego in egos:
    for page in pages(client.get_follows, ego):
        accounts.update((followee.did, None) for followee in page.follows)
with open(output, "w") as file:
    for account in accounts:
        for page in pages(client.get_author_feed, account):
            for entry in page.feed:
                print((entry.reason or entry.post).uri, file=file)
"""


@dataclass(frozen=True)
class Served:
    """A network that another process serves, so that it adds nothing to what is measured."""

    addresses: dict[str, str]
    egos: list[str]
    pipe: Connection

    def run(self, label: str, *command: object) -> float:
        """Run Python with these arguments, print what that cost, and return the seconds."""
        started = time.perf_counter()
        with tempfile.TemporaryFile("w+") as log:
            process = subprocess.Popen([sys.executable, *map(str, command)], stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            log.seek(0)
            if status:
                sys.exit(log.read())
        self.pipe.send("count")
        statuses = self.pipe.recv()
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(
            f"  {label:<26}{seconds:7.1f} s{usage.ru_utime + usage.ru_stime:7.1f} s of processor"
            f"{peak / 1e9:6.2f} GB{statuses.total():7,} requests, {statuses[429]} over the limit",
            flush=True,
        )
        return seconds


def fill(network: Network, size: int) -> list[str]:
    """Add accounts with three reposts and ten likes to ten posts, and return the egos' DIDs.

    Every account is followed by an ego. Half of the reposts are of accounts outside the sample.
    """
    rng = np.random.default_rng(0)
    sample = [network.add(f"user{number}") for number in range(size)]
    outsiders = [network.add(f"outsider{number}") for number in range(size // 10 + 1)]
    counts = np.ceil(rng.lognormal(np.log(MEAN_POSTS) - 0.5, 1, size + len(outsiders))).astype(int)
    posts = [
        [
            account.post(" ".join(WORDS[word] for word in words), hours)
            for hours, words in enumerate(rng.integers(len(WORDS), size=(count, 15)).tolist())
        ]
        for account, count in zip([*sample, *outsiders], counts, strict=True)
    ]
    for account, count in zip(sample, counts, strict=False):
        for hours in range(count):
            theirs = posts[rng.integers(size) if hours % 2 else rng.integers(size, len(posts))]
            uri = theirs[rng.integers(len(theirs))]
            account.repost(uri, hours, LIKE)
            if rng.random() < 0.3:
                account.repost(uri, hours)
    egos = sample[::ACCOUNTS_PER_EGO]
    for number, account in enumerate(sample):
        for follower in {number // ACCOUNTS_PER_EGO, *rng.integers(len(egos), size=2)}:
            egos[follower].follow(account)
    for account in sample:
        account.car()
    return [ego.did for ego in egos]


def serve(size: int, latency: float, pipe: Connection) -> None:
    network = Network(SERVERS, latency, RATE_LIMIT)
    egos = fill(network, size)
    with network.running():
        pipe.send((network.addresses, egos))
        while pipe.recv() == "count":
            pipe.send(network.statuses)
            network.start_afresh()


@contextmanager
def served(size: int, latency: float) -> Iterator[Served]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=serve, args=(size, latency, theirs))
    process.start()
    theirs.close()
    try:
        yield Served(*ours.recv(), ours)
    finally:
        ours.send("stop")
        process.join()


def new_study(folder: Path, network: Served) -> Path:
    folder.mkdir()
    (file := folder / "study.toml").touch()
    settings = {"seeds": network.egos, **network.addresses}
    file.write_bytes(with_changes(file, {f"collect.{k}": v for k, v in settings.items()}))
    return folder


def collected_uris(study: Path) -> list[str]:
    uris = []
    for path in (study / COLLECTION_FOLDER / "posts").iterdir():
        with gzip.open(path) as lines:
            uris += [
                "at://{did}/{collection}/{rkey}".format(did=event["did"], **event["commit"])
                for event in map(json.loads, lines)
                if event["kind"] == "commit"
            ]
    return sorted(uris)


def compare(size: int, latency: float, with_peer: bool) -> None:
    print(f"{size:,} accounts on {SERVERS} servers", flush=True)
    with served(size, latency) as network, tempfile.TemporaryDirectory() as scratch:
        studies = [new_study(Path(scratch) / name, network) for name in ("a", "b", "c")]
        ours = network.run("command line", "-m", "tagspread", "collect", studies[0])
        network.run("the same, nothing new", "-m", "tagspread", "collect", studies[0])
        network.run("Python", "-c", PYTHON, studies[1])
        network.run("Dagster", "-c", DAGSTER, studies[2])
        if with_peer:
            output = Path(scratch) / "loop.txt"
            arguments = output, network.addresses["service"], *network.egos
            theirs = network.run("plain loop over the SDK", "-c", PLAIN_LOOP, *arguments)
            expected = sorted(output.read_text().split())
            if any(collected_uris(study) != expected for study in studies):
                sys.exit("The collector and the plain loop got different posts.")
            print(
                f"  The same {len(expected):,} posts and reposts, {theirs / ours:.1f} times as fast"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accounts", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--no-peer", action="store_true", help="leave out the slow loop")
    parser.add_argument("--tiny", action="store_true", help="only check that it all works")
    arguments = parser.parse_args()
    for size in [5] if arguments.tiny else arguments.accounts:
        compare(size, 0 if arguments.tiny else LATENCY_SECONDS, not arguments.no_peer)


if __name__ == "__main__":
    main()
