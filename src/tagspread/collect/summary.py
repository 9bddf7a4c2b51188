"""What a collection says before it starts on many accounts, and when it has ended."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tagspread.collect import missing

# What one call has added or met, by the names that `Summary` has for them.
Counts = Counter[str]

# A profile counts only posts, so these rough figures include the reposts and likes that go with
# each. They follow from the mix of records in a sample of Jetstream.
DOWNLOAD_BYTES_PER_POST = 3_500
DISK_BYTES_PER_POST = 600
# Bluesky's servers allow 3,000 requests in five minutes, and the directory gets one per account.
ACCOUNTS_PER_SECOND = 10
# A line of 40 megabits a second.
DOWNLOAD_BYTES_PER_SECOND = 5_000_000
EXAMPLES = 3


class MissingAccount(NamedTuple):
    """An account, or a seed, that could not be collected. `detail` names the server and error."""

    account: str
    reason: str
    detail: str


@dataclass(frozen=True)
class Summary:
    """The state of a collection after a call.

    `accounts` have their timelines in the raw files, and `egos` their follows too. `added` counts
    what this call brought: `posts`, `reposts`, `originals`, `follows`, `ended follows` and
    `deleted posts`. `cautions` are whole sentences about anything else that limits the data.
    """

    accounts: int
    egos: int
    added: Mapping[str, int]
    missing: list[MissingAccount]
    cautions: list[str]

    def __str__(self) -> str:
        news = ", ".join(f"{name} {count:,}" for name, count in self.added.items() if count)
        lines = [
            f"The collection holds {counted(self.accounts, 'account')}, with"
            f" {counted(self.egos, 'ego')}.",
            f"New: {news}." if news else "Nothing is new.",
            "Missing, or not up to date:" if self.missing else "No account is missing.",
        ]
        for reason, count in Counter(entry.reason for entry in self.missing).most_common():
            examples = [entry for entry in self.missing if entry.reason == reason][:EXAMPLES]
            named = ", ".join(f"{who} ({why})" if why else who for who, _, why in examples)
            # Those who asked not to be shown are only counted.
            ending = "" if reason == missing.OPTED_OUT else f": {named}{', …' * (count > EXAMPLES)}"
            lines.append(f"{count:>8,}  {reason}{ending}")
        if any(entry.reason in missing.PASSING for entry in self.missing):
            lines.append("Some of these faults may pass. Collect again to fill the gaps.")
        return "\n".join([*lines, *self.cautions])


def cautions(counts: Counts) -> list[str]:
    """Sentences about whatever the counts show to limit the data."""
    sentences = {
        "no room": "Accounts that are no egos, because their followees would not fit under"
        " max_accounts: {:,}.",
        "gone originals": "Reposted posts that are deleted or not public, so that their reposts"
        " have no hashtags: {:,}.",
        "unfetched originals": "Reposted posts that the AppView failed to give: {:,}. Collect again"
        " to fetch them.",
        "unreadable": "Records left out for want of a valid time or subject: {:,}.",
        "backdated": "Posts dated before their account was made, as imported archives are: {:,}."
        " Set period.start to keep them from being explained.",
    }
    return [sentence.format(counts[name]) for name, sentence in sentences.items() if counts[name]]


def forecast(post_counts: Iterable[int]) -> str:
    """The time and disk that accounts with so many posts will take, if none is collected yet."""
    counts = list(post_counts)
    posts = sum(counts)
    download = posts * DOWNLOAD_BYTES_PER_POST
    seconds = max(len(counts) / ACCOUNTS_PER_SECOND, download / DOWNLOAD_BYTES_PER_SECOND)
    return (
        f"Fetching {counted(len(counts), 'new account')} with {counted(posts, 'post')}: about"
        f" {_duration(seconds)}, {_size(download)} to download and"
        f" {_size(posts * DISK_BYTES_PER_POST)} of disk."
    )


def counted(count: int, noun: str) -> str:
    """Such as "1 ego" or "2,000 egos"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _duration(seconds: float) -> str:
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(max(1, round(seconds)), "second")


def _size(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"
