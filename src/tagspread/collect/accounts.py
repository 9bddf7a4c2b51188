"""Bringing one account up to date: from its repository to the raw files and the ledger."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import partial
from itertools import islice

import httpx

from tagspread.collect import missing, records
from tagspread.collect.bluesky import ABSENCES, Bluesky, Profile
from tagspread.collect.ledger import Account, Holdings, Ledger, Spell
from tagspread.collect.missing import MissingError
from tagspread.collect.raw_files import FOLLOWS, POSTS
from tagspread.collect.records import DID, PATH, POST_URI, as_json, field, matching
from tagspread.collect.repository import (
    FOLLOW,
    POST,
    PROFILE,
    REPOST,
    DamagedRepositoryError,
    Repository,
    paths_in,
)
from tagspread.collect.summary import Counts

LINES_AT_ONCE = 1_000


class Accounts:
    """Updates accounts. Each change is made whole, with no await inside it, so that a checkpoint
    never finds half of one."""

    def __init__(self, bluesky: Bluesky, ledger: Ledger, counts: Counts) -> None:
        self._bluesky, self._ledger, self._counts = bluesky, ledger, counts

    async def update(
        self, did: str, profile: Profile | MissingError | None, since: date | None
    ) -> None:
        """Add what is new, or note why the account is missing. With no `since`, only follows are
        read, which tells whether the account's neighbourhood would fit."""
        if profile is None:
            self.note_missing(did, await self._bluesky.why_not_shown(did))
        elif isinstance(profile, MissingError):
            self.note_missing(did, profile)
        elif profile.opts_out:
            self.note_missing(did, MissingError(missing.OPTED_OUT))
        else:
            try:
                await self._follow_to_server(did, profile, since)
            except MissingError as error:
                self.note_missing(did, error)

    def note_missing(self, did: str, error: MissingError) -> None:
        """An account that opts out leaves the raw files, and a deleted one loses its texts."""
        account, holdings = self._ledger.account(did), None
        if error.reason == missing.OPTED_OUT:
            self._ledger.erase_account(did)
            account = Account(did, is_sampled=account.is_sampled)
        elif error.reason == missing.DELETED:
            holdings = self._ledger.holdings(did)
            self._erase_deleted(did, holdings, present=set())
        account.missing, account.detail = error.reason, error.detail
        self._ledger.save(account, holdings)

    def write_follows(self, did: str) -> None:
        """Add an ego's new and ended follows to the raw files, by which ingest knows an ego."""
        holdings = self._ledger.holdings(did)
        news = {key: spell for key, spell in holdings.follows.items() if not spell.is_written}
        if not news:
            return
        rows = (
            {"follower_id": did, "followee_id": whom, "followed_at": start, "unfollowed_at": end}
            for whom, start, end, _ in news.values()
        )
        self._ledger.drafts.write(FOLLOWS, map(as_json, rows))
        holdings.files.add(self._ledger.drafts.name(FOLLOWS))
        for key, spell in news.items():
            holdings.follows[key] = spell._replace(is_written=True)
            self._counts["ended follows" if spell.unfollowed_at else "follows"] += 1
        self._ledger.save(self._ledger.account(did), holdings)

    async def _follow_to_server(self, did: str, profile: Profile, since: date | None) -> None:
        server = await self._bluesky.server_of(did)
        try:
            await self._download(did, server, profile, since)
        except MissingError as error:
            if error.name not in ABSENCES:
                raise
            # A server says the same of an account that has just moved to another.
            if (moved_to := await self._bluesky.server_of(did)) == server:
                # The AppView still shows the account, so its texts are not erased as deleted.
                reason = ABSENCES[error.name]
                raise error if reason == missing.DELETED else MissingError(reason) from None
            await self._download(did, moved_to, profile, since)

    async def _download(
        self, did: str, server: httpx.URL, profile: Profile, since: date | None
    ) -> None:
        account = self._ledger.account(did)
        if account.posts_from:
            since = min(since or date.max, date.fromisoformat(account.posts_from))
        posts_from = since.isoformat() if since else None
        read = partial(self._take, did, str(server), profile, posts_from)
        if account.revision and (account.server, account.posts_from) == (str(server), posts_from):
            # If the new blocks do not fit the earlier tree, the whole repository is fetched.
            with suppress(DamagedRepositoryError):
                await self._bluesky.read_repository(server, did, account.revision, read)
                return
        await self._bluesky.read_repository(server, did, None, read)

    def _take(
        self, did: str, server: str, profile: Profile, posts_from: str | None, file: Repository
    ) -> None:
        account, now = self._ledger.account(did), datetime.now(UTC)
        is_renamed = bool(posts_from) and profile.handle not in (None, account.handle)
        is_changed = (account.root, account.posts_from) != (file.root, posts_from)
        holdings = self._ledger.holdings(did) if is_renamed or is_changed else None
        if holdings and is_changed:
            self._take_records(account, holdings, file, posts_from, profile, now)
        if holdings and is_renamed and profile.handle:
            self._write(holdings, [as_json(records.handle_event(did, profile.handle, now))])
            account.handle = profile.handle
        account.server, account.missing, account.detail = server, None, None
        self._ledger.save(account, holdings)

    def _take_records(
        self,
        account: Account,
        holdings: Holdings,
        file: Repository,
        posts_from: str | None,
        profile: Profile,
        now: datetime,
    ) -> None:
        commit = file.commit()
        if commit.did != account.did:
            raise DamagedRepositoryError("it is another account's")
        if commit.revision < (account.revision or ""):
            raise MissingError(missing.OLDER_COPY)
        # Posts that were passed over before must come again, so the outline cannot vouch for them.
        outline, blocks = file.walk(holdings.outline if account.posts_from == posts_from else None)
        # The AppView can lag behind the account's own record of its wish.
        if PROFILE in blocks and records.opts_out(
            field(file.record(blocks[PROFILE]), "labels", "values")
        ):
            raise MissingError(missing.OPTED_OUT)
        present = paths_in(outline)
        _update_follows(account.did, holdings, file, blocks, present, now)
        self._erase_deleted(account.did, holdings, present)
        if posts_from:
            start = datetime.fromisoformat(posts_from).replace(tzinfo=UTC)
            lines = self._new_posts(account.did, holdings, file, blocks, start, profile, now)
            while batch := list(islice(lines, LINES_AT_ONCE)):
                self._write(holdings, batch)
        holdings.outline = outline
        account.root, account.revision, account.posts_from = file.root, commit.revision, posts_from

    def _new_posts(
        self,
        did: str,
        holdings: Holdings,
        file: Repository,
        blocks: dict[str, int],
        start: datetime,
        profile: Profile,
        now: datetime,
    ) -> Iterator[str]:
        raw_file, originals = self._ledger.drafts.name(POSTS), []
        for path, block in blocks.items():
            if path in holdings.posts or not path.startswith((POST, REPOST)):
                continue
            record = file.record(block)
            time, is_repost = records.created_at(record), path.startswith(REPOST)
            original = matching(POST_URI, field(record, "subject", "uri"))
            if time and time < start:
                continue
            line = None
            # Faulty records are left out, or one account could make ingest refuse a whole file.
            if time and PATH.fullmatch(path) and is_repost == bool(original):
                record["createdAt"] = records.plain_time(record["createdAt"], time, now)
                with suppress(RecursionError):
                    line = as_json(records.record_event("commit", did, path, record, now))
            if not line or not time:
                self._counts["unreadable"] += 1
                continue
            holdings.posts[path] = raw_file
            originals += [original] if original else []
            self._counts["reposts" if is_repost else "posts"] += 1
            self._counts["backdated"] += bool(profile.created_at and time < profile.created_at)
            yield line
        self._ledger.want_originals(originals)

    def _erase_deleted(self, did: str, holdings: Holdings, present: set[str]) -> None:
        gone = holdings.posts.keys() - present - holdings.erased
        deleted = {path: holdings.posts[path] for path in gone if path.startswith(POST)}
        self._ledger.erase_texts(did, deleted)
        holdings.erased.update(deleted)
        self._counts["deleted posts"] += len(deleted)

    def _write(self, holdings: Holdings, lines: list[str]) -> None:
        self._ledger.drafts.write(POSTS, lines)
        holdings.files.add(self._ledger.drafts.name(POSTS))


def _update_follows(
    did: str,
    holdings: Holdings,
    file: Repository,
    blocks: dict[str, int],
    present: set[str],
    now: datetime,
) -> None:
    """A standing follow is kept under its path, and an ended one under its path and its end."""
    follows, found = holdings.follows, {}
    for path in (path for path in blocks if path.startswith(FOLLOW)):
        record = file.record(blocks[path])
        followee, time = matching(DID, record.get("subject")), records.created_at(record)
        if followee and followee != did:
            found[path] = Spell(followee, min(time, now).isoformat() if time else None)
    for path, spell in list(follows.items()):
        is_replaced = path in found and found[path].followee != spell.followee
        if not spell.unfollowed_at and (path not in present or is_replaced):
            ended = Spell(spell.followee, spell.followed_at, now.isoformat())
            follows[f"{path} {ended.unfollowed_at}"] = ended
            del follows[path]
    holdings.follows = found | follows
