"""Studies whose tables hold given rows, published without running the science."""

from dataclasses import replace

import pyarrow as pa

from tagspread.assets.provenance import Provenance
from tagspread.cli.run import create_study
from tagspread.dictionary import declared_tables
from tagspread.provenance.tables import RUN_INPUTS, RUNS, TABLE_STATUS, TOPIC_HISTORY
from tagspread.warehouse.progress import Progress
from tagspread.warehouse.step import Step
from tagspread.warehouse.store import Store
from tagspread.warehouse.writer import open_writer

TABLES = [
    replace(table, key=(), checks=())
    for table in declared_tables().values()
    if table not in (RUN_INPUTS, RUNS, TABLE_STATUS, TOPIC_HISTORY)
]


def stub_study(root, rows, *, tables=TABLES, then=(), settings=""):
    """`rows` has a list of dicts for some tables. Other tables are empty, other columns NULL."""

    def write(build):
        for table in tables:
            given = rows.get(table.name, [])
            build.write(
                table, pa.table({c.name: [row.get(c.name) for row in given] for c in table.columns})
            )

    create_study(root)
    (root / "study.toml").write_text(settings, encoding="utf-8")
    steps = [Step(write, "stub", "stub", tuple(tables)), *then]
    with open_writer(Store.at(root), steps, Progress(), Provenance()) as writer:
        for step in writer.outdated(steps):
            writer.build(step, "run")
        writer.publish("run")
    return root
