"""Small studies, built as far as the forest's labels without Dagster."""

import uuid
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.csv
import tomlkit

from tagspread import open_study
from tagspread.assets import all_steps
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.step import leading_to
from tagspread.warehouse.store import Store
from tagspread.warehouse.writer import open_writer


class Log(Progress):
    def __init__(self):
        self.rebuilt, self.notes = set(), ""

    def finished(self, record, reused):
        if not reused:
            self.rebuilt.add(record["step"])
            self.notes += "\n".join(record["notes"])


def posts_of(*posts):
    """Posts given as (author, text) or (author, text, kind), a little over a minute apart."""
    start = datetime(2024, 5, 1, tzinfo=UTC)
    return pa.Table.from_pylist(
        [
            {
                "post_id": number + 1,
                "author_id": author,
                "posted_at": start + timedelta(seconds=61 * number),
                "text": text,
                "kind": kind[0] if kind else "post",
            }
            for number, (author, text, *kind) in enumerate(posts)
        ]
    )


def follows_of(pairs):
    return pa.Table.from_pylist([{"follower_id": a, "followee_id": b} for a, b in pairs])


def run_study(folder, posts, follows, until="forest_scores", threads=1, **simulation):
    folder.mkdir(exist_ok=True)
    pyarrow.csv.write_csv(posts, folder / "posts.csv")
    pyarrow.csv.write_csv(follows, folder / "follows.csv")
    settings = {
        "inputs": {"posts": "posts.csv", "follows": "follows.csv"},
        "compute": {"threads": threads},
        "simulation": {"training_rows": 300, "trees": 5, **simulation},
    }
    (folder / "study.toml").write_text(tomlkit.dumps(settings))
    log, run_id = Log(), uuid.uuid4().hex
    with open_writer(Store.at(folder), all_steps(), log) as writer:
        writer.build(leading_to(until, all_steps())[-1], run_id)
        writer.publish(run_id)
    return open_study(folder), log
