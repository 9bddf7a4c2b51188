"""Studies whose tables hold made-up rows, so that the report can be tested without a fit."""

import base64
import gzip
import json
import random
import re
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import combinations

from tagspread.assets.report import report
from tests.export.stub import stub_study

MEASURES = "posts authors egos_with_posts followee_coverage untagged_share capped_timelines"
FITNESS = [{"measure": name} for name in [*MEASURES.split(), "time_resolution_seconds"]]
START = datetime(2020, 1, 1)
GROUPS = {"party": ["left", "right"], "region": list("abcdefg")}
LONG_NAME = "averyveryverylonghashtagthatnophonecanholdononeline"


def reported(root, settings="", **rows):
    tables = [replace(table, key=(), checks=()) for table in report.needs]
    rows = {"data_fitness": FITNESS, **rows}
    return stub_study(root, rows, tables=tables, then=[report], settings=settings)


def embedded(study):
    """The datasets that the page holds."""
    page = (study / "report.html").read_text(encoding="utf-8")
    packed = re.search(r'id="report-data"[^>]*>(.*?)</script>', page)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))["datasets"]


def topic(name, adopters, **more):
    unfitted = {"fitted": False, "verdict": "undetermined", "reason": "Too few adopters."}
    return {"topic": name, "adopters": adopters, "ego_adopters": adopters, **unfitted, **more}


def estimate(name, value, width=0.1):
    return {name: value, f"{name}_low": value - width * value, f"{name}_high": value + width / 3}


def fitted_topic(name, adopters, social, **more):
    shares = {"social": social, "simple": social / 3, "complex": 2 * social / 3}
    columns = estimate("spontaneous", 1 - social)
    for mechanism, share in shares.items():
        columns |= estimate(mechanism, share)
    answer = {"fitted": True, "verdict": "complex" if social > 0.5 else "spontaneous"}
    seen = {"reposted_from_followee": social / 4, "followee_coverage": 0.07, "reason": "A reason."}
    return topic(name, adopters, **{**columns, **answer, **seen, **more})


def adoptions(name, minutes):
    return [
        {
            "topic": name,
            "user_id": f"u{n}",
            "adopted_at": START + timedelta(minutes=minute),
            "is_repost": False,
            "is_fresh": True,
        }
        for n, minute in enumerate(minutes)
    ]


def chain(name, users):
    """A cascade, and its history, in which each user reposted the one before."""
    history = {"topic": name, "target_id": f"u{users - 1}"}
    edges = [{"sender": f"u{n}", "receiver": f"u{n + 1}", **history} for n in range(users - 1)]
    first, *rest = adoptions(name, range(users))
    reposts = [
        {**row, "is_repost": True, "reposted_author_id": f"u{n}"} for n, row in enumerate(rest)
    ]
    influence = {"topic": name, "reposted_by": 1, "followers": 1}
    return {
        "adoptions": [first, *reposts],
        "histories": [history],
        "traces": [{"trace_id": 1, "step": n + 1, **edge} for n, edge in enumerate(edges)],
        "edge_rankings": [{"dce": 0.25, **edge} for edge in edges],
        "node_rankings": [{"user_id": edge["sender"], "dce": 0.25, **history} for edge in edges],
        "cascade_influence": [
            {**influence, "user_id": f"u{n}", "adoption_order": n + 1, "adoptions_lost": users - n}
            for n in range(users)
        ],
    }


def large_study(root):
    """More topics than the page lists, in categories and with groups. #scotus is the largest."""
    draw = random.Random(0).uniform
    categories = ["campaign", "news"]
    fitted = [
        # Rounded to three places first, this share would be shown as 83%.
        fitted_topic("scotus", 900, 0.82497, category="news"),
        *(
            fitted_topic(f"fit{n}", 800 - n, draw(0.05, 0.9), category=[*categories, None][n % 3])
            for n in range(20)
        ),
        fitted_topic("vague", 40, 0.5, verdict="undetermined"),
    ]
    small = [topic(name, 30) for name in (LONG_NAME, "giletsjaunes", "مرحبا", "a&b+c")]
    small += [topic(f"small{n}", 2) for n in range(200)]
    groups = [{"attribute": name, "value": value} for name in GROUPS for value in GROUPS[name]]
    everyone = {"attribute": "all", "value": "all"}
    return reported(
        root,
        settings="[topics]\ngiletsjaunes = ['gj']\n"
        "[report]\nlisted_topics = 150\ndrawn_topics = 30\nnote = 'Made-up data.'",
        topics=fitted + small,
        adoptions=[row for name in ("scotus", "vague") for row in adoptions(name, range(40))],
        group_shares=[
            {"topic": "scotus", "adopters": 50 - n, **group, **estimate("social", draw(0, 0.9))}
            | {"rhat": 1.3 if group["attribute"] == "party" else 1.01}
            for n, group in enumerate(groups)
        ],
        group_contrasts=[
            {"topic": "scotus", "attribute": name, "first": first, "second": second}
            | estimate("difference", draw(0, 0.5))
            for name, values in GROUPS.items()
            for first, second in combinations(values, 2)
        ],
        category_shares=[
            {"category": name, "topics": 7, "adopters": 99, **group}
            | estimate("social", draw(0, 0.9))
            for name in categories
            for group in (everyone, *groups)
        ],
        category_contrasts=[
            {"first": "campaign", "second": "news", **group, **estimate("difference", draw(0, 0.5))}
            for group in (everyone, *groups)
        ],
    )
