"""Tables about the warehouse itself, written each time that results are published."""

from tagspread.terms import MECHANISMS
from tagspread.warehouse.declaration import Column, Table

RUN_ID = Column("run_id", "varchar", "The run, under the id that the Dagster UI shows.")
PUBLISHED_AT = Column("published_at", "timestamptz", "When the run's results became visible.")

TABLE_STATUS = Table(
    "table_status",
    "One row per table: when it was built, and whether it is current.",
    key=("table_name",),
    columns=(
        Column("table_name", "varchar", "The table."),
        Column("built_at", "timestamptz", "When its rows were computed."),
        Column(
            "is_current",
            "boolean",
            "Whether today's input files, settings and code would give these rows. tagspread checks"
            " at each reading, and plain DuckDB shows what the last run found.",
        ),
        Column("row_count", "bigint", "Its rows."),
        RUN_ID,
        Column("fingerprint", "varchar", "Digest of the inputs, settings and code that made it."),
        Column("outdated_because", "varchar", "What has changed, if anything has.", holds="text"),
    ),
)

RUNS = Table(
    "runs",
    "One row per run that published new results, with all that is needed to repeat it.",
    key=("published_at", "run_id"),
    columns=(
        RUN_ID,
        PUBLISHED_AT,
        Column("steps", "varchar[]", "The steps whose results it changed."),
        Column("seed", "bigint", "The study's random seed."),
        Column("settings", "varchar", "Every setting, defaults included, as JSON.", holds="text"),
        Column("versions", "varchar", "Versions of tagspread, Python and the libraries, as JSON."),
    ),
)

RUN_INPUTS = Table(
    "run_inputs",
    "One row per run and input file behind its results.",
    key=("path", "run_id"),
    columns=(
        RUN_ID,
        Column("path", "varchar", "The file.", holds="text"),
        Column("sha256", "varchar", "SHA-256 of the file as it was read."),
    ),
)

TOPIC_HISTORY = Table(
    "topic_history",
    "One row per fitted topic and run that changed `topics`: its shares and verdict at the time."
    " The social share is null in rows from before it was reported.",
    key=("topic", "published_at"),
    columns=(
        RUN_ID,
        PUBLISHED_AT,
        Column("topic", "varchar", "The topic."),
        Column("adopters", "bigint", "Its adopters, as `topics` counted them."),
        Column("verdict", "varchar", "Its verdict."),
        *(
            Column(f"{mechanism}{suffix}", "double", f"{what} of {mechanism} adoptions.")
            for mechanism in (*MECHANISMS, "social")
            for suffix, what in (
                ("", "Share"),
                ("_low", "Lower 95% bound on the share"),
                ("_high", "Upper 95% bound on the share"),
            )
        ),
    ),
)

# These only ever grow, so they alone cannot be computed again from the input files.
HISTORY_TABLES = (RUNS, RUN_INPUTS, TOPIC_HISTORY)
PROVENANCE_TABLES = (TABLE_STATUS, *HISTORY_TABLES)
