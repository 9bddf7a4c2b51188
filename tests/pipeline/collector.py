"""A small study whose posts arrive a day at a time, and a way to compare two studies."""

import numpy as np

from tagspread import open_study
from tagspread.provenance.tables import PROVENANCE_TABLES

USERS = 80
SETTINGS = """
[inputs]
posts = ["posts"]
follows = ["follows.csv"]
[simulation]
training_rows = 300
trees = 10
[ranking]
largest_topics = 2
"""


def write_day(root, day, version=0, name=None):
    rng = np.random.default_rng([day, version])
    rows = ["post_id,author_id,posted_at,text"]
    for number in range(300):
        second = int(rng.integers(86_400))
        posted_at = np.datetime64("2021-05-01T00:00:00") + day * 86_400 + second
        tag = rng.choice(["", "#rain", "#Tide", "#fog"], p=[0.8, 0.1, 0.08, 0.02])
        rows.append(f"{day + 1}{number:04},u{rng.integers(USERS)},{posted_at},so it goes {tag}")
    (root / "posts" / (name or f"day{day}.csv")).write_text("\n".join(rows) + "\n")


def write_study(root, days=3, settings=""):
    (root / "posts").mkdir(parents=True)
    (root / "study.toml").write_text(SETTINGS + settings)
    pairs = [(a, (a + gap) % USERS) for a in range(USERS) for gap in (-9, -2, -1, 1, 2, 9, 31)]
    follows = "".join(f"u{a},u{b}\n" for a, b in pairs)
    (root / "follows.csv").write_text("follower_id,followee_id\n" + follows)
    for day in range(days):
        write_day(root, day)
    return root


def results(root, but=()):
    """Every row of every table, but for the history of runs. As text, so that NaN equals NaN."""
    study = open_study(root)
    names = set(study.tables) - {table.name for table in PROVENANCE_TABLES} - set(but)
    return {name: repr(study.table(name).to_pylist()) for name in sorted(names)}


def differing_tables(first, second):
    return [name for name in first | second if first.get(name) != second.get(name)]
