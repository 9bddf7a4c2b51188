"""What a pseudonymised export does with each column. A column that is not known here stays out."""

from enum import Enum, auto

from tagspread.warehouse.declaration import Column, Table

PLAIN_TYPES = {"boolean", "integer", "bigint", "float", "double", "date", "timestamptz"}
TOPIC_COLUMNS = {"topic", "tag", "scope"}
# The names that a researcher gave to groups of users and to categories of topic.
LABEL_COLUMNS = {"attribute", "value", "first", "second", "category"}
# These hold only numbers or the program's own words: the first in any table, the rest in one.
HARMLESS = {
    *("mechanism", "found", "verdict", "network", "strategy", "run_id"),
    *("method", "dce_method", "responsibility_method"),
    "calibration.phi_percentiles",
    "calibration.source",
    "calibration_trials.reason",
    "calibration_trials.source",
    "cascade_influence.basis",
    "data_fitness.caution",
    "data_fitness.measure",
    "forest_scores.reason",
    "forest_scores.source",
    "forests.criterion",
    "forests.source",
    "input_files.format",
    "posts.kind",
    "replication_features.feature",
    "replication_subsets.features",
    "runs.steps",
    "runs.versions",
    "table_status.table_name",
    "topic_fits.reason",
    "topic_screening.obstacle",
    "topics.reason",
    "type_weights.form",
    "type_weights.type",
    "user_communities.community",
    "waiting_times.source",
}
# Unmarked text that can be traced to the input: digests of it, and names made from it.
REVEALING = {"sha256", "fingerprint", "file", "graph", "history"}


class Treatment(Enum):
    """A user id always gets a pseudonym. A topic or a label gets one if it may name someone."""

    KEEP = auto()
    PSEUDONYM = auto()
    TOPIC = auto()
    LABEL = auto()
    LEAVE_OUT = auto()


def treatment(table: Table, column: Column) -> Treatment | None:
    """What to do with a column, or None if no rule covers it."""
    kind = column.type.lower()
    if column.holds == "user" and kind == "varchar":
        return Treatment.PSEUDONYM
    if column.holds or column.name in REVEALING:
        return Treatment.LEAVE_OUT
    if column.name in TOPIC_COLUMNS and kind == "varchar":
        return Treatment.TOPIC
    if column.name in LABEL_COLUMNS and kind == "varchar":
        # A few attributes together can single out a user, so only those of groups go out.
        is_about_users = any(other.holds == "user" for other in table.columns)
        return Treatment.LEAVE_OUT if is_about_users else Treatment.LABEL
    if kind in PLAIN_TYPES or HARMLESS & {column.name, f"{table.name}.{column.name}"}:
        return Treatment.KEEP
    return None


def disclosed(table: Table) -> dict[str, Treatment]:
    """The columns that are exported. There are none if the rows would lose their meaning."""
    judged = {column.name: treatment(table, column) for column in table.columns}
    kept: dict[str, Treatment] = {
        name: how for name, how in judged.items() if how and how is not Treatment.LEAVE_OUT
    }
    loses_its_subject = any(
        column.name in table.key and column.name not in kept and column.holds != "post"
        for column in table.columns
    )
    return {} if loses_its_subject or len(kept) < 2 else kept
