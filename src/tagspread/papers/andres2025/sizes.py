"""How large the experiments are, and which of their variants are run."""

from dataclasses import dataclass
from typing import Self

from tagspread.settings.replication import ReplicationSettings

# The authors' own code ends a run once this share of the nodes has adopted.
NOTEBOOK_STOP_SHARE = 0.9
CUTS = (40, 60, 80, 100)  # percentiles at which experiment 4 truncates β and φ
# The cut whose results stand for experiment 4 as a whole.
HEADLINE_CUT = 80
TRAINING_PER_TEST_ROW = 3


@dataclass(frozen=True)
class Sizes:
    repeats: int
    activity_users: int
    activity_rows: int
    stop_shares: tuple[float, ...]
    subset_sizes: tuple[int, ...]

    @classmethod
    def of(cls, settings: ReplicationSettings) -> Self:
        """What the settings give, and otherwise the paper's sizes or the quick ones."""
        full = settings.full
        return cls(
            repeats=settings.repeats or (10 if full else 2),
            activity_users=settings.activity_users or (100_000 if full else 5_000),
            activity_rows=settings.activity_rows or (75_000 if full else 18_000),
            stop_shares=tuple(sorted({1.0, NOTEBOOK_STOP_SHARE, settings.stop_share})),
            subset_sizes=tuple(range(1, 9)) if full else (3,),
        )
