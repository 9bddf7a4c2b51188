"""One call of the collector, from the seeds to the summary."""

import math
import sqlite3
from collections.abc import Callable
from contextlib import aclosing, closing

from anyio.from_thread import start_blocking_portal

from tagspread.collect import COLLECTION_FOLDER, missing
from tagspread.collect.addresses import local_networks
from tagspread.collect.bluesky import Bluesky
from tagspread.collect.guest import Guest
from tagspread.collect.ledger import LEDGER, Ledger
from tagspread.collect.missing import MissingError
from tagspread.collect.originals import fetch_originals
from tagspread.collect.seeds import look_up, seed_name
from tagspread.collect.snowball import Snowball
from tagspread.collect.summary import Counts, MissingAccount, Summary, cautions
from tagspread.collect.tasks import Tasks
from tagspread.errors import InputError, TagspreadError
from tagspread.settings import Settings
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.store import Store

ADDED = ("posts", "reposts", "originals", "follows", "ended follows", "deleted posts")
UNKNOWN_SEED = "no such handle, list or starter pack"


def update_collection(
    store: Store,
    settings: Settings,
    progress: Progress,
    say: Callable[[str], None],
    on_seeds: Callable[[list[str]], None] = lambda unknown: None,
) -> Summary:
    """Bring the raw files of the study up to date. The caller is its sole writer.

    `on_seeds` is told which seeds do not exist, before the long part of the work begins.
    """
    try:
        # A loop in a thread of its own also works in a notebook, which is running one already.
        with start_blocking_portal() as portal:
            return portal.call(_collect, store, settings, progress, say, on_seeds)
    except sqlite3.DatabaseError as error:
        ledger = store.root / COLLECTION_FOLDER / LEDGER
        raise TagspreadError(
            f"{ledger} cannot be used ({error}). Check that the disk is not full."
        ) from None


async def _collect(
    store: Store,
    settings: Settings,
    progress: Progress,
    say: Callable[[str], None],
    on_seeds: Callable[[list[str]], None],
) -> Summary:
    names = list(dict.fromkeys(map(seed_name, settings.collect.seeds)))
    local, counts = await local_networks(settings.collect), Counts()
    with closing(Ledger(store)) as ledger:
        ledger.carry_out_erasures()  # those of a call that was stopped
        guest = Guest(local, settings.collect.timeout_seconds, ledger.folder, say)
        async with aclosing(guest):
            bluesky, tasks = Bluesky(guest, settings.collect), Tasks(ledger, progress, say)
            failed = await _look_up_seeds(bluesky, ledger, tasks, names)
            seeds = list(dict.fromkeys(did for name in names for did in ledger.seeds_of(name)))
            if not seeds:
                raise _nothing_collected(failed)
            on_seeds([seed.account for seed in failed if seed.reason == UNKNOWN_SEED])
            snowball = Snowball(bluesky, ledger, tasks, counts, settings)
            await snowball.roll(seeds)
            ledger.carry_out_erasures()
            await fetch_originals(bluesky, ledger, tasks, counts)
        ledger.checkpoint()
        summary = _summarise(ledger, counts, failed)
        has_reached_anyone = any(a.is_sampled and not a.missing for a in ledger.accounts())
    if not summary.egos and snowball.smallest_refused < math.inf:
        raise InputError(
            f"No seed's followees fit under max_accounts = {settings.collect.max_accounts}. Raise"
            f" --max-accounts to {snowball.smallest_refused} or more."
        )
    if not summary.egos or not has_reached_anyone:
        raise _nothing_collected(summary.missing)
    return summary


async def _look_up_seeds(
    bluesky: Bluesky, ledger: Ledger, tasks: Tasks, names: list[str]
) -> list[MissingAccount]:
    """Note the DIDs of the seeds that are new, and return the seeds that have none."""
    failed = []

    async def note(name: str) -> None:
        try:
            ledger.note_seed(name, await look_up(bluesky, name))
        except MissingError as error:
            is_unknown = error.status == 400
            reason, detail = (UNKNOWN_SEED, "") if is_unknown else (error.reason, error.detail)
            failed.append(MissingAccount(name, reason, detail))

    await tasks.each("Seeds", note, [name for name in names if not ledger.seeds_of(name)])
    ledger.checkpoint()
    return sorted(failed)


def _summarise(ledger: Ledger, counts: Counts, failed: list[MissingAccount]) -> Summary:
    accounts = list(ledger.accounts())
    absent = [
        MissingAccount(account.handle or account.did, account.missing, account.detail or "")
        for account in accounts
        if account.missing
    ]
    return Summary(
        accounts=sum(bool(account.posts_from) for account in accounts),
        egos=sum(account.is_ego for account in accounts),
        added={name: counts[name] for name in ADDED},
        missing=[*failed, *absent],
        cautions=cautions(counts),
    )


def _nothing_collected(absent: list[MissingAccount]) -> TagspreadError:
    if not absent:
        return InputError(
            "No seed follows anyone, so the study would have no ego. Add other seeds."
        )
    account, reason, detail = absent[0]
    cause = f"No ego could be collected. {account}: {reason}{f' ({detail})' if detail else ''}."
    if reason in (*missing.PASSING, missing.REFUSED):
        return TagspreadError(f"{cause} Check the connection, --service and --directory.")
    return InputError(f"{cause} Check the spelling, or give other seeds.")
