"""Shares over whole categories of topics, and the differences between categories."""

import pyarrow as pa

from tagspread.posterior.estimates import MARGIN
from tagspread.settings import Settings
from tagspread.warehouse.database import Database


def add_categories(db: Database, settings: Settings) -> None:
    """Give `db` the table `topic_categories`, for the topics of `topic_screening`."""
    topics = db.fetch("posterior/topic_names")["topic"].to_pylist() if settings.categories else []
    rows = [{"topic": topic, "category": settings.category_of(topic)} for topic in topics]
    schema = pa.schema({"topic": pa.string(), "category": pa.string()})
    db.register("topic_categories", pa.Table.from_pylist(rows, schema).drop_null())


def category_tables(db: Database) -> dict[str, pa.Table]:
    """`category_shares` and `category_contrasts`, from `topic_categories` and the fitted tables."""
    db.make("posterior/category_draws")
    return {
        name: db.fetch(f"posterior/{name}", margin=MARGIN)
        for name in ("category_shares", "category_contrasts")
    }
