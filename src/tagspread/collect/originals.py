"""The posts that were reposted. A repost names its original, and has no hashtags of its own."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby

from tagspread.collect.bluesky import Bluesky
from tagspread.collect.ledger import Ledger
from tagspread.collect.missing import MissingError
from tagspread.collect.raw_files import POSTS
from tagspread.collect.records import as_json, record_event, without_text
from tagspread.collect.summary import Counts
from tagspread.collect.tasks import Tasks, batches

# So many addresses are held in memory at a time.
ROUND_SIZE = 200_000


async def fetch_originals(bluesky: Bluesky, ledger: Ledger, tasks: Tasks, counts: Counts) -> None:
    """Fetch the hashtags and links of the originals that no collected timeline holds.

    Their text is not kept, since nothing would tell the collector when they are deleted.
    """

    async def fetch(uris: Sequence[str]) -> None:
        posts, now = await bluesky.posts(uris), datetime.now(UTC)
        for uri in uris:
            post = posts.get(uri)
            if post is None:
                ledger.note_original(uri, "")
                counts["gone originals"] += 1
            elif not isinstance(post, MissingError):
                kept = without_text(post, keep_links=True)
                event = record_event("original", *_author_and_path(uri), kept, now)
                ledger.drafts.write(POSTS, [as_json(event)])
                ledger.note_original(uri, ledger.drafts.name(POSTS))
                counts["originals"] += 1

    last = ""
    while wanted := ledger.wanted_originals(last, ROUND_SIZE):
        last = wanted[-1]
        await tasks.each("Batches of reposted posts", fetch, batches(_not_held(ledger, wanted)))
    counts["unfetched originals"] = ledger.count_wanted_originals()


def _not_held(ledger: Ledger, uris: list[str]) -> list[str]:
    """Those of the posts that no timeline holds. The others are noted as found."""
    rest = []
    for author, theirs in groupby(uris, lambda uri: _author_and_path(uri)[0]):
        held = ledger.holdings(author).posts
        for uri in theirs:
            if file := held.get(_author_and_path(uri)[1]):
                ledger.note_original(uri, file)
            else:
                rest.append(uri)
    return rest


def _author_and_path(uri: str) -> tuple[str, str]:
    author, _, path = uri.removeprefix("at://").partition("/")
    return author, path
