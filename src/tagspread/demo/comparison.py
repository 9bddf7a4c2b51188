"""What the study found, beside what was planted."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from tagspread.demo.world import HASHTAGS, World
from tagspread.terms import MECHANISMS
from tagspread.warehouse.reading import open_study


def found_beside_planted(study: Path, world: World) -> pa.Table:
    """One row per hashtag. Shares are percentages, in the order of `MECHANISMS`."""
    by_name = {row["topic"]: row for row in open_study(study).table("topics").to_pylist()}
    rows = []
    for hashtag in HASHTAGS:
        found = by_name[hashtag.name]
        causes = world.cascades[hashtag.name].labels()["mechanism"].to_pylist()
        rows.append(
            {
                "hashtag": f"#{hashtag.name}",
                "story": hashtag.story,
                "verdict": found["verdict"],
                "planted": _percentages(causes.count(name) / len(causes) for name in MECHANISMS),
                "found": _percentages(found[name] for name in MECHANISMS),
                "forest": _percentages(found[f"forest_{name}"] for name in MECHANISMS),
            }
        )
    return pa.Table.from_pylist(rows)


def _percentages(shares: Iterable[float | None]) -> str:
    return " ".join("  -" if share is None else f"{100 * share:3.0f}" for share in shares)
