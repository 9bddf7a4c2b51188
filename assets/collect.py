"""From Bluesky to the study's raw files. The schedule runs this, and `tagspread run` never does."""

from collections import Counter
from collections.abc import Callable

from tagspread.settings import Settings
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.store import Store


def collect(store: Store, settings: Settings, say: Callable[[str], None]) -> dict[str, int | str]:
    """The posts, reposts and follows of the sampled Bluesky accounts, fetched as they are new."""
    # Every run imports this module, and most have no use for the collector's libraries.
    from tagspread.collect.study import require_extra

    require_extra()
    from tagspread.collect.collection import update_collection

    summary = update_collection(store, settings, Progress(), say)
    say(str(summary))
    return {
        "accounts": summary.accounts,
        "egos": summary.egos,
        **{f"new {name}": count for name, count in summary.added.items()},
        **Counter(f"missing: {entry.reason}" for entry in summary.missing),
    }
