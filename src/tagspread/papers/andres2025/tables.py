"""The published experiments: each trial as it was run, and the tables that sum the trials up."""

from tagspread.warehouse.declaration import Check, Column, Table
from tagspread.windows.tables import FEATURES

EXPERIMENT = Column(
    "experiment",
    "integer",
    "1: stars, parameters known. 2: networks, parameters known. 3: networks, parameters unknown."
    " 4: activity-driven.",
)
VARIANT = (
    EXPERIMENT,
    Column(
        "network",
        "varchar",
        "`star`, `erdos_renyi`, `barabasi_albert`, `watts_strogatz`, `block_model`, `real` (the"
        " graph in the settings) or `clustered` (experiment 4).",
    ),
    Column(
        "method",
        "varchar",
        "`likelihood`, `analytic`, `forest`, `bayes_optimal` (the ceiling), or another family of"
        " classifier.",
    ),
    Column("stop_share", "double", "Experiments 2 and 3: the infected share that ended a run."),
    Column("cut", "integer", "Experiment 4: the percentile at which β and φ were truncated."),
)
PARAMETERS = (
    Column("beta", "double", "The simple nodes' β. In experiment 4, the midpoint of a quintile."),
    Column("phi", "double", "The complex nodes' φ. In experiment 4, the midpoint of a quintile."),
)
CELL = (*VARIANT, *PARAMETERS)
MECHANISM = Column("mechanism", "varchar", "The true mechanism.")
FOUND = Column("found", "varchar", "The classifier's label.")
CONFUSION = (
    MECHANISM,
    FOUND,
    Column("share", "double", "Share of that mechanism's adoptions that got the label."),
    Column("adoptions", "bigint", "Their number. NULL for the analytic formula."),
)
ACCURACY = Column(
    "accuracy",
    "double",
    "Share labelled rightly, on classes of equal size and runs not fitted to. Experiments 1 and 4"
    " score the simple and complex adoptions, as the paper does, and 2 and 3 all three kinds.",
)
REPEATS = Column("repeats", "integer", "Independent repeats that were averaged.")
IS_A_SHARE = Check(
    "accuracy_is_a_share", "Accuracy is from 0 to 1.", "not accuracy between 0 and 1"
)


def _names(*columns: Column) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def _trials(name: str, subject: str) -> Table:
    repeat = Column("repeat", "integer", "The repeat, from 0.")
    return Table(
        f"replication_trials_{name}",
        f"One row per cell, repeat and entry of its confusion matrix, in {subject}",
        key=_names(*CELL, repeat, MECHANISM, FOUND),
        columns=(*CELL, repeat, *CONFUSION),
    )


STAR_TRIALS = _trials("stars", "experiment 1.")
ERDOS_RENYI_TRIALS = _trials("erdos_renyi", "experiments 2 and 3 on Erdős–Rényi graphs.")
MODEL_TRIALS = _trials(
    "other_models", "experiments 2 and 3 on the other graph models. Empty unless `full`."
)
REAL_GRAPH_TRIALS = _trials(
    "real_graph", "experiments 2 and 3 on the graph in the settings. Empty if there is none."
)
FAMILY_TRIALS = _trials(
    "families", "experiment 2 with the other families of classifier. Empty unless `full`."
)
ACTIVITY_TRIALS = _trials("activity", "experiment 4.")

REPLICATION = Table(
    "replication",
    "One row per experiment, network, method and cell (β, φ). Mean `accuracy` by the first three"
    " is the figure to set beside the paper's: only one stopping rule and the 80% cut are here,"
    " and the others are in `replication_variants`.",
    key=("experiment", "network", "method", "beta", "phi"),
    columns=(*VARIANT[:3], *PARAMETERS, ACCURACY, REPEATS, *VARIANT[3:]),
    checks=(IS_A_SHARE,),
)

REPLICATION_VARIANTS = Table(
    "replication_variants",
    "As `replication`, under every stopping rule and cut. Group by `stop_share` and `cut` too.",
    key=_names(*CELL),
    columns=(
        *CELL,
        ACCURACY,
        REPEATS,
        Column("is_headline", "boolean", "Whether the row is in `replication`."),
    ),
    checks=(IS_A_SHARE,),
)

REPLICATION_CONFUSIONS = Table(
    "replication_confusions",
    "One row per row of `replication_variants` and entry of its confusion matrix, over repeats.",
    key=_names(*CELL, MECHANISM, FOUND),
    columns=(*CELL, *CONFUSION),
)

REPLICATION_SUMMARY = Table(
    "replication_summary",
    "One row per experiment, network, method, stopping rule and cut: means over its 25 cells,"
    " beside the published figures.",
    key=_names(*VARIANT),
    columns=(
        *VARIANT,
        ACCURACY,
        Column("published_accuracy", "double", "The paper's figure, if it gives one."),
        Column("least_accuracy", "double", "Accuracy in the worst cell."),
        Column("recall_simple", "double", "Share of the simple adoptions labelled so."),
        Column("recall_complex", "double", "Share of the complex adoptions labelled so."),
        Column("recall_spontaneous", "double", "Share of the spontaneous adoptions labelled so."),
        Column("published_recall_spontaneous", "double", "The paper's figure, if it gives one."),
        REPEATS,
    ),
)

REPLICATION_ADOPTIONS = Table(
    "replication_adoptions",
    "One row per simulated adoption of experiment 4, under the 80% cut.",
    key=("held_out", "run", "node"),
    columns=(
        Column("held_out", "boolean", "Whether it scored the forest, rather than trained it."),
        Column("run", "integer", "The simulated run. Held-out runs are numbered apart."),
        Column("node", "integer", "The simulated user, by number."),
        MECHANISM,
        *FEATURES,
        Column("beta_midpoint", "double", "Middle of the user's quintile of β. NULL if complex."),
        Column("phi_midpoint", "double", "Middle of the user's quintile of φ. NULL if simple."),
        Column("waiting_time", "bigint", "Event time of the post that convinced the user."),
        Column("found", "varchar", "The forest's label. NULL unless held out."),
        Column("certainty", "double", "Share of the trees that vote for that label."),
    ),
)

REPLICATION_SUBSETS = Table(
    "replication_subsets",
    "One row per cell of experiments 2 and 4 and number of features: the best features of that"
    " number. Only three unless `full`, which tries every number in experiment 2.",
    key=("experiment", "beta", "phi", "size"),
    columns=(
        EXPERIMENT,
        *PARAMETERS,
        Column("size", "integer", "The number of features."),
        Column("features", "varchar[]", "Their names."),
        ACCURACY,
    ),
    checks=(IS_A_SHARE,),
)

REPLICATION_FEATURES = Table(
    "replication_features",
    "One row per feature, mechanism and odd percentile, in experiments 2 and 4.",
    key=("experiment", "feature", "mechanism", "percentile"),
    columns=(
        EXPERIMENT,
        Column("feature", "varchar", "A column of `ego_windows`."),
        MECHANISM,
        Column("percentile", "integer", "From 1 to 99."),
        Column("value", "double", "The feature's value at that percentile."),
    ),
)

REPLICATION_CURVES = Table(
    "replication_curves",
    "One row per pure mechanism, parameter and step: how far it has spread on Erdős–Rényi graphs.",
    key=("mechanism", "parameter", "step"),
    columns=(
        Column("mechanism", "varchar", "Every node's mechanism, beside spontaneous adoption."),
        Column("parameter", "double", "Its β, φ or r."),
        Column("step", "integer", "Steps since the seed."),
        Column("infected_share", "double", "Share of the nodes that have adopted, over 20 runs."),
    ),
)
