"""Experiment 5 of the contagion paper: the published classifiers on the study's real adoptions."""

from tagspread.warehouse.declaration import Check, Column, Table
from tagspread.windows.tables import TOPIC

_GRID_CELL = (
    Column("beta_decile", "integer", "Decile of β̂ = 1 / `stimuli_total`, from 1 to 10."),
    Column("phi_decile", "integer", "Decile of φ̂ = `infected_share`, from 1 to 10."),
    Column("beta_low", "double", "The least β̂ in its decile."),
    Column("beta_high", "double", "The greatest β̂ in its decile."),
    Column("phi_low", "double", "The least φ̂ in its decile."),
    Column("phi_high", "double", "The greatest φ̂ in its decile."),
    Column("adoptions", "bigint", "Adoptions in the cell."),
    Column("mechanism", "varchar", "The forest's commonest label there, or `mixed` in a tie."),
    Column("share", "double", "Share of the cell's adoptions that have that label."),
    Column("certainty", "double", "Mean share of trees that voted for it, in those adoptions."),
)
_LEADS = Check("label_leads", "The commonest of three labels has a third or more.", "share < 1 / 3")

DECILE_GRID = Table(
    "decile_grid",
    "One row per pair of deciles of β̂ and φ̂, over labelled adoptions with a stimulus: the forest's"
    " leading label. Equal estimates share the lowest decile that they reach, so some are absent.",
    key=("beta_decile", "phi_decile"),
    columns=_GRID_CELL,
    checks=(_LEADS,),
)

TOPIC_DECILE_GRIDS = Table(
    "topic_decile_grids",
    "As `decile_grid`, with a topic's own deciles, for each topic that is named in the settings or"
    " has 100 adoptions with a stimulus.",
    key=("topic", "beta_decile", "phi_decile"),
    columns=(TOPIC, *_GRID_CELL),
    checks=(_LEADS,),
)

WAITING_TIMES = Table(
    "waiting_times",
    "One row per source, mechanism and doubling of the waiting time, in followees' posts. A real"
    " wait runs from the last stimulus, and a simulated one from the post that convinced the user.",
    key=("source", "mechanism", "wait_from"),
    columns=(
        Column("source", "varchar", "`real`, or `simulated` for the forest's training runs."),
        Column("mechanism", "varchar", "The forest's label if real, and the truth if simulated."),
        Column("wait_from", "bigint", "The least event time in the bin, a power of two."),
        Column("wait_to", "bigint", "The greatest."),
        Column("adoptions", "bigint", "Adoptions in the bin."),
        Column("share", "double", "Their share of all with that source and mechanism."),
    ),
)

CLASSIFIER_COUNTS = Table(
    "classifier_counts",
    "One row per topic and published classifier: how many egos' adoptions it gives each label."
    " Experiment 3's classifiers assume synchronous steps, which real timelines do not have, so"
    " these counts show how far the methods disagree. Take a topic's shares from `topics`.",
    key=("topic", "experiment", "method"),
    columns=(
        TOPIC,
        Column("experiment", "integer", "The experiment that the classifier comes from: 3 or 4."),
        Column("method", "varchar", "`forest` or `likelihood`."),
        Column("simple", "bigint", "Adoptions labelled simple."),
        Column("complex", "bigint", "Adoptions labelled complex."),
        Column("spontaneous", "bigint", "Adoptions labelled spontaneous."),
        Column("undetermined", "bigint", "Adoptions that the data allow no classifier to label."),
    ),
    checks=(
        Check(
            "same_adoptions",
            "Every classifier counts the same adoptions.",
            query="papers/andres2025/deciles/unequal_counts",
        ),
    ),
)
