"""The blind test, which turns a study's reposts into ground truth.

A repost of a followee is a transmission that can be seen. The test hides every mark of a repost,
fits the study's topics again, and asks whether the model finds those transmissions by itself.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow.compute as pc
from scipy.stats import mannwhitneyu

from tagspread.errors import InputError
from tagspread.posterior.topics import fit_topics
from tagspread.warehouse.database import Database

if TYPE_CHECKING:
    from tagspread.settings import Settings
    from tagspread.warehouse.reading import Study
    from tagspread.warehouse.workers import Mapper

_NO_AUTHOR = "null::varchar as reposted_author_id"
_HIDDEN = {
    "posts": _NO_AUTHOR,
    "topic_posts": f"{_NO_AUTHOR}, false as is_repost, null::varchar as reposted_post_id",
    "adoptions": f"{_NO_AUTHOR}, false as is_repost",
}


class BlindScores(NamedTuple):
    transmissions: int  # adoptions that repost an account that is among their stimuli
    originals: int  # adoptions in own words that had a stimulus
    auc: float  # the chance that one of the first is found more social than one of the second
    source_probability: float  # the mean given to the reposted account, if the adoption is social
    topics: int
    topics_below_floor: int  # whose whole interval lies below their share of transmissions


def blind_test(study: Study, settings: Settings, mapper: Mapper) -> BlindScores:
    """Fit the study with its reposts unmarked, and score the fit by them."""
    study.require("topic_screening", "stimuli")
    with Database(study.connect()) as db:
        [(reposts,)] = db.connection.sql(
            "select count(reposted_author_id) from adoptions"
        ).fetchall()
        if not reposts:
            raise InputError(
                f"{study.path} has no repost whose author is known, so nothing to hide."
            )
        for table, hidden in _HIDDEN.items():
            db.define(table, f"select * replace ({hidden}) from memory.main.{table}")
        fitted = fit_topics(db, settings.model_copy(update={"groups": []}), mapper)
        for table in _HIDDEN:
            db.forget(table)
        for name, rows in fitted.items():
            db.register(f"blind_{name}", rows)
        scores = db.fetch("posterior/blind_scores")
    seen, originals = (
        scores.filter(scores[name]) for name in ("was_passed_on", "is_exposed_original")
    )
    if not len(seen) or not len(originals):
        raise InputError(
            f"The fitted topics of {study.path} need adoptions both by reposting a followee and in"
            " people's own words, to tell one from the other."
        )
    wins = mannwhitneyu(seen["p_social"].to_numpy(), originals["p_social"].to_numpy()).statistic
    return BlindScores(
        transmissions=len(seen),
        originals=len(originals),
        auc=float(wins / len(seen) / len(originals)),
        source_probability=float(np.mean(seen["source_probability"].to_numpy())),
        topics=len(scores["topic"].unique()),
        topics_below_floor=len(scores.filter(pc.field("is_topic_below_floor"))["topic"].unique()),
    )
