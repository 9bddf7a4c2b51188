"""Runs the ingest step on a folder, without Dagster, and writes the files that it is given."""

import json
from dataclasses import dataclass

from tagspread.assets.ingest import ingest
from tagspread.settings import Settings
from tagspread.warehouse.database import Engine
from tagspread.warehouse.parts import parts_of
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.step_runs import Recipe, build_result
from tagspread.warehouse.store import Store

PAIRS = "select follower_id, followee_id from follows"


@dataclass
class Result:
    engine: Engine
    record: dict

    def rows(self, select):
        with self.engine.connect() as db:
            return db.connection.execute(select).fetchall()

    def column(self, select):
        return [value for (value,) in self.rows(select)]

    @property
    def notes(self):
        return "\n".join(self.record["notes"])

    @property
    def counts(self):
        """Kept, duplicates, notices and rejected, over all files."""
        totals = "sum(kept), sum(duplicates), sum(notices), sum(rejected)"
        return self.rows(f"select {totals} from input_files")[0]

    def versions(self, *names):
        """Digests of the tables' bytes; by default, of those that do not name files."""
        names = names or ("posts", "post_tags", "follows", "users", "egos")
        return {name: self.record["tables"][name]["version"] for name in names}


def run_ingest(root, posts=(), follows=(), threads=1, memory_gb=4, **inputs):
    def listed(paths):
        return [str(path) for path in (paths if isinstance(paths, list | tuple) else [paths])]

    inputs = {"posts": listed(posts), "follows": listed(follows), **inputs}
    settings = Settings(inputs=inputs, compute={"threads": threads, "memory_gb": memory_gb})
    store = Store.at(root)
    store.root.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(ingest, ingest.outside_versions(settings, store.root), {})
    record = build_result(store, recipe, settings, "test", Progress())
    tables = {name: parts_of(recipe.folder(store), name) for name in record["tables"]}
    return Result(Engine(tables=tables), record)


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def tweet(post_id, author_id=1, text="hello", tags=(), second=0, **more):
    """A Twitter v1.1 tweet."""
    return {
        "created_at": f"Wed May 01 12:00:{second:02} +0000 2024",
        "id": post_id,
        "id_str": str(post_id),
        "text": text,
        "user": {"id": author_id, "id_str": str(author_id), "screen_name": f"user{author_id}"},
        "entities": {"hashtags": [{"text": tag} for tag in tags]},
        **more,
    }


def table(*rows, header="post_id,author_id,posted_at,text"):
    """A CSV table of these lines."""
    return "".join(f"{line}\n" for line in (header, *rows))
