"""The snowball sample: which accounts are collected, and which of them are egos."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from datetime import date

from tagspread.collect import missing
from tagspread.collect.accounts import Accounts
from tagspread.collect.bluesky import Bluesky, Profile
from tagspread.collect.ledger import Ledger
from tagspread.collect.missing import MissingError
from tagspread.collect.summary import Counts, counted, forecast
from tagspread.collect.tasks import Tasks, batches
from tagspread.settings import Settings

# Under a limit, would-be egos are looked at so many at a time, until a round has none that fits.
# Going on would download the rest only to favour those who follow few accounts.
ROUND_SIZE = 50


class Snowball:
    """The seeds are wave 0, and each wave is the followees of the egos in the one before.

    An account stays in the sample once it is in, and an ego stays one, so that later calls see
    their deletions and ended follows.
    """

    def __init__(
        self, bluesky: Bluesky, ledger: Ledger, tasks: Tasks, counts: Counts, settings: Settings
    ) -> None:
        self._bluesky, self._ledger, self._tasks, self._counts = bluesky, ledger, tasks, counts
        self._accounts = Accounts(bluesky, ledger, counts)
        self._waves, self._seed = settings.collect.waves, settings.seed
        self._since = settings.collect.since or date.min
        self._limit = settings.collect.max_accounts or math.inf
        self._sample = {account.did for account in ledger.accounts() if account.is_sampled}
        self._egos = {account.did for account in ledger.accounts() if account.is_ego}
        self._updated: set[str] = set()
        self._profiles: dict[str, Profile | MissingError | None] = {}
        self.smallest_refused = math.inf

    async def roll(self, seeds: Sequence[str]) -> None:
        """Bring the whole sample up to date."""
        self._ledger.forget_outsiders_faults()
        candidates, considered = list(seeds), set(seeds)
        for wave in range(1, self._waves + 1):
            followees = await self._add_wave(f"Wave {wave}", await self._choose_egos(candidates))
            # A limit cuts the wave short, so its order must favour nobody.
            candidates = sorted(followees - considered, key=self._lot)
            considered |= followees
        earlier = sorted(self._egos - considered.difference(candidates))
        await self._add_wave("Earlier egos", await self._choose_egos(earlier))
        await self._update("Earlier accounts", sorted(self._sample), self._since)

    async def _choose_egos(self, candidates: list[str]) -> list[str]:
        """Those of the accounts whose whole neighbourhoods fit, all of which join the sample."""
        if self._limit == math.inf:
            self._join(candidates)
        earlier = [did for did in candidates if did in self._egos]
        new = [did for did in candidates if did not in self._egos]
        held = [did for did in candidates if did in self._sample]
        await self._update("Seeds and egos", held, self._since)
        egos = [did for did in earlier if self._keep_ego(did)]
        for start in range(0, len(new), ROUND_SIZE):
            looked_at, refused = new[start : start + ROUND_SIZE], self._counts["no room"]
            await self._update("Seeds' follows", looked_at, since=None)
            admitted = [did for did in looked_at if self._admit_ego(did)]
            egos += admitted
            if not admitted and self._counts["no room"] > refused:
                self._counts["no room"] += len(new[start + ROUND_SIZE :])
                break
        return egos

    def _admit_ego(self, did: str) -> bool:
        account, followees = self._ledger.account(did), self._ledger.holdings(did).followees
        if account.missing or not followees:
            return False
        needed = len(self._sample) + len({did, *followees} - self._sample)
        if needed > max(self._limit, len(self._sample)):
            self._counts["no room"] += 1
            self.smallest_refused = min(self.smallest_refused, needed)
            return False
        account.is_ego = True
        self._ledger.save(account)
        self._egos.add(did)
        self._join([did, *followees])
        return True

    def _keep_ego(self, did: str) -> bool:
        """An ego's new followees join the sample while there is room."""
        for followee in self._ledger.holdings(did).followees:
            if len(self._sample) < self._limit:
                self._join([followee])
            elif followee not in self._sample:
                self._accounts.note_missing(followee, MissingError(missing.NO_ROOM))
        return bool(self._ledger.account(did).is_ego)

    async def _add_wave(self, label: str, egos: list[str]) -> set[str]:
        """Follows are written last, so that no run finds an ego whose followees are yet to come."""
        followees: set[str] = set()
        for ego in egos:
            followees.update(self._sample.intersection(self._ledger.holdings(ego).followees))
        if egos:
            followed = counted(len(followees), "account")
            self._tasks.say(f"{label}: {followed}, followed by {counted(len(egos), 'ego')}.")
        await self._update(label, [*egos, *sorted(followees)], self._since)
        for ego in egos:
            self._accounts.write_follows(ego)
        self._ledger.checkpoint()
        return followees

    async def _update(self, label: str, dids: Iterable[str], since: date | None) -> None:
        """Fetch those of the accounts that this call has not fetched yet."""
        due = [did for did in dict.fromkeys(dids) if did not in self._updated]
        unseen = [did for did in due if did not in self._profiles]
        await self._tasks.each(f"{label}, batches of profiles", self._look_up, batches(unseen))
        if since:
            self._updated.update(due)
            if post_counts := self._post_counts_of_new(due):
                self._tasks.say(forecast(post_counts))
        await self._tasks.each(
            label, lambda did: self._accounts.update(did, self._profiles[did], since), due
        )

    async def _look_up(self, dids: Sequence[str]) -> None:
        profiles = await self._bluesky.profiles(dids)
        self._profiles.update((did, profiles.get(did)) for did in dids)

    def _post_counts_of_new(self, dids: list[str]) -> list[int]:
        return [
            profile.posts
            for did in dids
            if isinstance(profile := self._profiles[did], Profile)
            and not profile.opts_out
            and not self._ledger.account(did).posts_from
        ]

    def _join(self, dids: Iterable[str]) -> None:
        for did in dids:
            if did not in self._sample:
                self._sample.add(did)
                account = self._ledger.account(did)
                account.is_sampled = True
                self._ledger.save(account)

    def _lot(self, did: str) -> bytes:
        """A random place in line, which does not change as other accounts come and go."""
        return hashlib.sha256(f"{self._seed} {did}".encode()).digest()
