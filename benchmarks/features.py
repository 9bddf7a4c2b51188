"""Groups, links and phrases, event logs and `check`, through each interface and at two sizes.

python -m benchmarks.features [--egos 400 4000] [--tiny]

Each study has the sparse shape and fits its five largest topics. Every time is that of a whole
process, from its imports to the table `topic_fits`, or to the page of a check.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import tomlkit

from benchmarks.measuring import time_python
from benchmarks.pipeline import aside, time_command
from benchmarks.shapes import SHAPES, follows_of, posts_of

FEATURES = {
    "groups": {"inputs": {"users": ["users.parquet"]}},
    "links and phrases": {"topic_kinds": {"domains": True}, "topics": {"about tag1": []}},
    "event log": {},
}
TOPICS, CHECKED = 5, "tag3"
DAGSTER = """
import os, sys
os.environ["TAGSPREAD_STUDY"], *topic = sys.argv[1:]
import dagster as dg
from tagspread.dagster_project.definitions import defs
if topic:
    config = {"ops": {"check": {"config": {"topic": topic[0]}}}}
    defs().resolve_job_def("check_topic").execute_in_process(config)
else:
    job = defs().resolve_job_def("update_study")
    job.execute_in_process(asset_selection=[dg.AssetKey("topic_fits")])
"""
CLASSIFY = """
import sys, tomllib, pathlib, pyarrow.parquet as pq, tagspread
study = pathlib.Path(sys.argv[1])
settings = tomllib.loads((study / "study.toml").read_text())
tables = {role: pq.read_table(study / file) for role, [file] in settings.pop("inputs").items()}
if not len(tagspread.classify(settings=settings, **tables)["topic_fits"]):
    sys.exit("No topic was fitted.")
"""
CHECK = "import sys, tagspread; tagspread.open_study(sys.argv[1]).check(sys.argv[2])"


def write_study(feature: str, egos: int, topics: int, study: Path) -> None:
    """Write the inputs and the settings of a study that uses one feature."""
    sparse, rng = SHAPES["sparse"], np.random.default_rng(0)
    shape = replace(sparse.scaled(egos / sparse.egos), hashtags=1000)
    follows, posts = follows_of(shape, rng), pa.concat_tables(posts_of(shape, rng))
    topic, users = posts["topic"], pc.unique(follows["follower_id"])
    if feature == "event log":
        posts = pa.table({"user_id": posts["author_id"], "item": topic, "time": posts["posted_at"]})
    else:
        words = (
            ["#", topic] if feature == "groups" else ["about ", topic, " https://", topic, ".org"]
        )
        text = pc.binary_join_element_wise(*words, "").fill_null("Nothing new.")
        posts = posts.drop_columns("topic").append_column("text", text)
    sides = pa.table({"user_id": users, "side": rng.choice(["left", "right"], len(users))})
    study.mkdir()
    for name, table in (("posts", posts), ("follows", follows), ("users", sides)):
        pq.write_table(table, study / f"{name}.parquet")
    inputs = {"posts": ["posts.parquet"], "follows": ["follows.parquet"]}
    settings = FEATURES[feature] | {
        "inputs": inputs | FEATURES[feature].get("inputs", {}),
        "posterior": {"max_topics": topics},
    }
    (study / "study.toml").write_text(tomlkit.dumps(settings))


def time_feature(feature: str, egos: int, folder: Path, topics: int = TOPICS) -> Path:
    """Fit through each interface, and return one of the finished studies."""
    print(f"{feature}, {egos:,} egos", flush=True)
    first, second = (folder / f"{feature} {egos} {copy}" for copy in "ab")
    for study in (first, second):
        aside(write_study, feature, egos, topics, study)
    time_command("command line", "run", first, "--until", "topic_fits")
    time_python("Dagster", "-c", DAGSTER, second)
    time_python("Python", "-c", CLASSIFY, first)
    return first


def time_check(study: Path, egos: int) -> None:
    print(f"check, {egos:,} egos", flush=True)
    time_command("command line", "check", study, CHECKED)
    time_python("Dagster", "-c", DAGSTER, study, CHECKED)
    time_python("Python", "-c", CHECK, study, CHECKED)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--egos", type=int, nargs="+", default=[400, 4000])
    parser.add_argument("--tiny", action="store_true", help="only show that it runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.tiny:
            time_feature("event log", 100, Path(scratch), topics=1)
            return
        for egos in options.egos:
            studies = {feature: time_feature(feature, egos, Path(scratch)) for feature in FEATURES}
            time_check(studies["event log"], egos)


if __name__ == "__main__":
    main()
