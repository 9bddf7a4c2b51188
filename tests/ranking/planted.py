"""A study of planted topics, in which everyone's true number of descendants is known."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.stats import spearmanr

from tagspread.cli.run import update_study
from tagspread.papers.wang2020.evaluation import ndcg
from tagspread.simulation.activity_driven import spread
from tagspread.simulation.calibration import published_calibration
from tagspread.simulation.cascade import NEVER
from tagspread.simulation.network import clustered_network
from tagspread.simulation.timelines import Timelines
from tagspread.terms import DAY
from tagspread.warehouse.creation import create_study
from tagspread.warehouse.reading import open_study

COMPLEX_SHARES = {"simple": 0, "mixed": 0.5, "complex": 1}


def true_descendants(cascade):
    """A user's parent is the author of the post that convinced them."""
    counts = np.zeros(len(cascade.aware_post))
    for user in np.argsort(-cascade.adoption_post)[: len(cascade.adopters)]:
        if cascade.aware_post[user] != NEVER:
            counts[cascade.timelines.authors[cascade.aware_post[user]]] += 1 + counts[user]
    return counts


def planted_study(folder, users, seed):
    """The study, built as far as `cascade_influence`, and each topic's true descendants."""
    rng = np.random.default_rng(seed)
    network, calibration = clustered_network(users, rng), published_calibration()
    activity = calibration.draw_traits(network.followee_counts, rng).activity
    timelines = Timelines.draw(activity, 20 * users, rng, start=18_000 * DAY)
    texts, truth = np.full(len(timelines), "post", object), {}
    for topic, share in COMPLEX_SHARES.items():
        traits = calibration.draw_traits(network.followee_counts, rng, share)
        cascade = spread(network, traits, timelines, rng, outside_rate=0.002)
        texts[cascade.tagged] += f" #{topic}"
        truth[topic] = true_descendants(cascade)
    posts, follows = str(folder / "posts.parquet"), str(folder / "follows.parquet")
    pq.write_table(timelines.posts().append_column("text", pa.array(texts)), posts)
    pq.write_table(network.follows(), follows)
    create_study(folder / "study")
    update_study(folder / "study", posts=[posts], follows=[follows], until="cascade_influence")
    return open_study(folder / "study"), truth


def compared(study, topic, descendants):
    """Spearman's ρ, then NDCG@20, of `adoptions_lost`, followers and early adoption."""
    rows = study.sql(
        "select user_id::int, adoptions_lost, followers, -adoption_order"
        " from cascade_influence where topic = $topic",
        topic=topic,
    )
    users, *measures = (column.to_numpy() for column in rows.columns)
    return [
        [spearmanr(measure, descendants[users]).statistic for measure in measures],
        [ndcg(measure, descendants[users], 20) for measure in measures],
    ]
