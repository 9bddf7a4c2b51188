"""The whole ingest step beside its peers, on generated files. Each side runs in its own process.

python -m benchmarks.ingest v1 [--posts N]      beside an orjson loop, and split into 10,000 files
python -m benchmarks.ingest v2 [--posts N]      beside twarc-csv, which needs pandas before 3
python -m benchmarks.ingest tables [--posts N]  a CSV file, and the same rows in Parquet
python -m benchmarks.ingest --tiny              each of these once, to check that it works
"""

import argparse
import hashlib
import html
import json
import multiprocessing
import os
import random
import resource
import tempfile
import time
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path

import duckdb
import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.measuring import Timing, timed
from tests.ingest.studies import run_ingest

FIRST_ID = 10**18
START = 1_546_300_800
ACCOUNTS = 100_000
# The tweets are also split into so many files, or into as many as there are tweets.
SMALL_FILES = 10_000
TINY_POSTS = 200
WORDS = [
    "the",
    "of",
    "people",
    "today",
    "vote",
    "café",
    "new",
    "&amp;",
    "great",
    "news",
    "😀",
    "now",
    "time",
    "see",
    "world",
]

# The fields that the API sends and no study needs. They make up most of a tweet's 3 kB.
PROFILE = {
    **dict.fromkeys(["name", "location", "time_zone", "translator_type"], "Lorem ipsum"),
    "description": "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor",
    "created_at": "Mon Mar 02 10:00:00 +0000 2009",
    **{
        f"{name}_count": 1234
        for name in ["followers", "friends", "listed", "favourites", "statuses"]
    },
    **dict.fromkeys(["protected", "verified", "geo_enabled", "contributors_enabled"], False),
    **dict.fromkeys(["is_translator", "default_profile", "default_profile_image"], False),
    **dict.fromkeys(["url", "utc_offset", "following", "follow_request_sent", "notifications"]),
    **{
        f"profile_{name}_color": "C0DEED"
        for name in ["background", "link", "sidebar_border", "sidebar_fill", "text"]
    },
    **{
        f"profile_{name}": "https://images.example/profile_images/123456789012345678/abcdefgh.jpg"
        for name in ["image_url", "image_url_https", "background_image_url", "banner_url"]
    },
}
TWEET = {
    "source": '<a href="https://app.example/download/android" rel="nofollow">For Android</a>',
    **dict.fromkeys(["truncated", "is_quote_status", "favorited", "retweeted"], False),
    **dict.fromkeys(["geo", "coordinates", "place", "contributors", "in_reply_to_screen_name"]),
    **{
        f"in_reply_to_{name}": None
        for name in ["status_id", "status_id_str", "user_id", "user_id_str"]
    },
    **{f"{name}_count": 0 for name in ["quote", "reply", "retweet", "favorite"]},
    "filter_level": "low",
    "lang": "en",
}
LINK = {
    "url": "https://t.example/abcdefghij",
    "expanded_url": "https://news.example/2019/01/a-long-headline-about-something",
    "display_url": "news.example/2019/01/a-lo…",
}
ANNOTATION = {
    "domain": {"id": "10", "name": "Person", "description": "Lorem ipsum dolor sit amet"},
    "entity": {"id": "123456789012345678", "name": "Lorem Ipsum", "description": "Dolor sit amet"},
}


def content(number: int) -> tuple[int, str, list[str]]:
    """The author, text and hashtags of a post."""
    spread = number * 2_654_435_761
    tags = [f"Tag{spread % (7919 * place + 13)}" for place in range(max(0, (spread >> 9) % 5 - 2))]
    words = [WORDS[(spread >> shift) % len(WORDS)] for shift in range(20)]
    return spread % ACCOUNTS + 1, " ".join(words + [f"#{tag}" for tag in tags]), tags


def v1_tweet(number: int, original: int | None = None) -> dict[str, object]:
    author, text, tags = content(number)
    mention = {
        "screen_name": "someone",
        "name": "Some One",
        "id": 1,
        "id_str": "1",
        "indices": [3, 9],
    }
    return {
        "created_at": time.strftime("%a %b %d %H:%M:%S +0000 %Y", time.gmtime(START + number)),
        "id": FIRST_ID + number,
        "id_str": str(FIRST_ID + number),
        "text": text,
        "user": {"id": author, "id_str": str(author), "screen_name": f"user{author}", **PROFILE},
        **TWEET,
        "entities": {
            "hashtags": [{"text": tag, "indices": [0, 9]} for tag in tags],
            "urls": [{**LINK, "indices": [10, 33]}],
            "user_mentions": [mention],
            "symbols": [],
        },
        **({} if original is None else {"retweeted_status": v1_tweet(original)}),
    }


def v1_lines(posts: int) -> Iterator[bytes]:
    """Four in ten are retweets."""
    rng = random.Random(0)
    for number in range(posts):
        is_repost = number % 5 > 2
        original = rng.randrange(number) // 5 * 5 if is_repost else None
        yield orjson.dumps(v1_tweet(number, original)) + b"\n"


def v2_page(first: int) -> dict[str, object]:
    """A hundred tweets as twarc2 saves them, with all fields, their authors and originals."""

    def tweet(number: int, original: int | None = None) -> dict[str, object]:
        author, text, tags = content(number)
        links = [{"type": "retweeted", "id": str(FIRST_ID + original)}] if original else []
        return {
            "id": str(FIRST_ID + number),
            "conversation_id": str(FIRST_ID + number),
            "author_id": str(author),
            "created_at": datetime.fromtimestamp(START + number, UTC).isoformat(),
            "text": text,
            "entities": {
                "hashtags": [{"start": 0, "end": 9, "tag": t} for t in tags],
                "urls": [LINK],
                "mentions": [
                    {"start": 3, "end": 9, "username": f"user{author}", "id": str(author)}
                ],
            },
            "context_annotations": [ANNOTATION, ANNOTATION],
            "possibly_sensitive": False,
            "reply_settings": "everyone",
            "public_metrics": {
                f"{name}_count": 1 for name in ["retweet", "reply", "like", "quote"]
            },
            "lang": "en",
            "source": "Twitter for Android",
            **({"referenced_tweets": links} if links else {}),
        }

    def user(number: int) -> dict[str, object]:
        author, _, _ = content(number)
        names = ("name", "location", "description", "profile_image_url", "verified", "protected")
        counts = {f"{name}_count": 1 for name in ["followers", "following", "tweet", "listed"]}
        profile = {name: PROFILE[name] for name in names}
        profile |= {"created_at": "2009-03-02T10:00:00.000Z", "entities": {"url": {"urls": [LINK]}}}
        return {"id": str(author), "username": f"user{author}", "public_metrics": counts, **profile}

    numbers = range(first, first + 100)
    originals = {number: number + 10**8 for number in numbers if number % 5 > 2}
    return {
        "data": [tweet(number, originals.get(number)) for number in numbers],
        "includes": {
            "users": [user(number) for number in (*numbers, *originals.values())],
            "tweets": [tweet(number) for number in originals.values()],
        },
        "meta": {"result_count": 100},
    }


def orjson_loop(path: Path, folder: Path) -> None:
    """What a researcher would write for the same tables."""
    posts, pairs, users, rejected = {}, [], {}, []
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            digest.update(line)
            try:
                tweet = orjson.loads(line)
                post_id, author = tweet["id_str"], tweet["user"]["id_str"]
                at = datetime.strptime(tweet["created_at"], "%a %b %d %H:%M:%S %z %Y")
            except (ValueError, KeyError) as error:
                rejected.append((number, str(error)))
                continue
            if post_id in posts:
                continue
            original = tweet.get("retweeted_status")
            kind = (
                "quote"
                if tweet["is_quote_status"]
                else "reply"
                if tweet["in_reply_to_status_id"]
                else "post"
            )
            text = html.unescape(tweet.get("extended_tweet", {}).get("full_text", tweet["text"]))
            reposted = (
                (original["id_str"], original["user"]["id_str"]) if original else (None, None)
            )
            posts[post_id] = (post_id, author, at, "repost" if original else kind, text, *reposted)
            tagged = original or tweet
            hashtags = tagged.get("extended_tweet", tagged)["entities"]["hashtags"]
            tags = {unicodedata.normalize("NFC", tag["text"]).lower() for tag in hashtags}
            pairs.extend((post_id, tag) for tag in tags)
            _, _, count, first, last = users.get(author, (None, None, 0, at, at))
            users[author] = (
                author,
                tweet["user"]["screen_name"],
                count + 1,
                min(first, at),
                max(last, at),
            )
    files = [(str(path), digest.hexdigest(), len(posts), len(rejected))]
    tables = {"posts": posts.values(), "post_tags": pairs, "users": users.values(), "files": files}
    for name, rows in tables.items():
        columns = {
            str(place): list(cells) for place, cells in enumerate(zip(*sorted(rows), strict=True))
        }
        pq.write_table(pa.table(columns), folder / f"{name}.parquet", compression="zstd")


def ingest(path: Path, study: Path) -> None:
    run_ingest(study, posts=path, threads=None)


def twarc_csv(path: Path) -> None:
    """What `twarc2 csv` runs."""
    from twarc_csv import CSVConverter

    warnings.simplefilter("ignore", FutureWarning)
    with path.open() as pages, path.with_suffix(".csv").open("w") as table:
        CSVConverter(pages, table, hide_progress=True).process()


def with_peak(work: Callable[[], None]) -> tuple[Timing, float]:
    timing = timed(work)
    return timing, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


def measure(name: str, inputs: Path, work: Callable[[], None]) -> Timing:
    """Each side starts with the input in the page cache, or the first would pay for the disk."""
    os.sync()
    for path in inputs.iterdir() if inputs.is_dir() else [inputs]:
        with path.open("rb") as file:
            while file.read(2**24):
                pass
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        timing, peak = process.submit(with_peak, work).result()
    print(f"{name:<24}{timing}, {peak:,.0f} MB", flush=True)
    return timing


def print_ratio(slow: Timing, fast: Timing, words: str) -> None:
    print(f"  {slow.wall / fast.wall:.1f} times {words} ({slow.cpu / fast.cpu:.1f} by processor)")


def differences(study: Path, folder: Path, table: str) -> int:
    [ours] = study.glob(f"store/steps/ingest/*/{table}/*.parquet")
    a, b = duckdb.read_parquet(str(ours)), duckdb.read_parquet(str(folder / f"{table}.parquet"))
    return len(a.except_(b)) + len(b.except_(a))


def compare_v1(folder: Path, posts: int) -> None:
    large, small = folder / "tweets.jsonl", folder / "timelines"
    with large.open("wb") as file:
        file.writelines(v1_lines(posts))
    print(f"{posts:,} tweets, {large.stat().st_size / 1e9:.1f} GB")
    ours = measure("tagspread", large, partial(ingest, large, folder / "one"))
    print_ratio(measure("orjson loop", large, partial(orjson_loop, large, folder)), ours, "as fast")
    differing = sum(differences(folder / "one", folder, t) for t in ("posts", "post_tags", "users"))
    if differing:
        raise SystemExit(f"{differing:,} rows differ from the orjson loop's")
    files = min(SMALL_FILES, posts)
    small.mkdir()
    with large.open("rb") as file:
        for number in range(files):
            (small / f"{number}.jsonl").write_bytes(b"".join(islice(file, posts // files)))
    large.unlink()
    many = measure(f"{files:,} files", small, partial(ingest, small, folder / "many"))
    print_ratio(many, ours, "as long as one file")


def compare_v2(folder: Path, posts: int) -> None:
    path = folder / "pages.jsonl"
    with path.open("w") as file:
        file.writelines(json.dumps(v2_page(first)) + "\n" for first in range(0, posts, 100))
    ours = measure("tagspread", path, partial(ingest, path, folder / "study"))
    print_ratio(measure("twarc-csv", path, partial(twarc_csv, path)), ours, "as fast")


def write_table(path: Path, posts: int) -> None:
    """Posts in no order: three in ten are reposts, a quarter tagged, one in twenty there twice."""
    duckdb.execute(
        """
        copy (select
            $first_id + number as post_id,
            hash(number) % 500000::ubigint as author_id,
            make_timestamp(($start + number // 3) * 1000000) as posted_at,
            'People vote today, and this is news: ' || hash(number, 1) || ' and ' || number
            || if(number % 4 = 0, ' #Tag' || hash(number, 2) % 1000000::ubigint, '') as text,
            if(number % 10 > 6, $first_id + number // 20 * 10, null) as reposted_post_id
        from (select range * 7919 % $posts as number from range($posts + $posts // 20))) to $path
        """,
        {"first_id": FIRST_ID, "start": START, "posts": posts, "path": str(path)},
    )


def compare_tables(folder: Path, posts: int) -> None:
    for suffix in ("csv", "parquet"):
        path = folder / f"posts.{suffix}"
        write_table(path, posts)
        measure(f"{posts:,} in {suffix}", path, partial(ingest, path, folder / suffix))
        path.unlink()


CASES = {
    "v1": (compare_v1, 2_000_000),
    "v2": (compare_v2, 400_000),
    "tables": (compare_tables, 5_000_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("case", choices=CASES, nargs="?")
    parser.add_argument("--tiny", action="store_true")
    parser.add_argument("--posts", type=int)
    arguments = parser.parse_args()
    for case in [arguments.case] if arguments.case else CASES:
        compare, posts = CASES[case]
        with tempfile.TemporaryDirectory() as folder:
            compare(Path(folder), arguments.posts or (TINY_POSTS if arguments.tiny else posts))


if __name__ == "__main__":
    main()
