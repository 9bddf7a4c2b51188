"""The published classifier, its checks and its labels."""

from tagspread.simulation.tables import SCOPE, SOURCE
from tagspread.warehouse.declaration import Check, Column, Table
from tagspread.windows.tables import TOPIC, USER_ID

# A forest whose accuracy is nearer than this to that of guessing has learned too little to use.
MARGIN_OVER_CHANCE = 0.1
# Below this share, most real windows are unlike any that the forest has seen.
LEAST_IN_RANGE = 0.5

_SCORE_COLUMNS = (
    SCOPE,
    SOURCE,
    Column("in_use", "boolean", "Whether this calibration's forest labels the real adoptions."),
    Column("reason", "varchar", "Why an own calibration is not in use."),
    Column("training_rows", "integer", "Simulated adoptions that the forest was fitted to."),
    Column("test_rows", "integer", "Simulated adoptions, from other runs, that it was scored on."),
    Column("accuracy", "double", "Share of the test rows labelled rightly."),
    Column("chance_accuracy", "double", "Accuracy of always giving the commonest label."),
    Column("recall_simple", "double", "Share of the simple test rows labelled so."),
    Column("recall_complex", "double", "Share of the complex test rows labelled so."),
    Column("recall_spontaneous", "double", "Share of the spontaneous test rows labelled so."),
    Column(
        "real_in_range",
        "double",
        "Share of the real windows with a stimulus whose eight features all lie within the range "
        "of the training rows. The accuracy says nothing about the rest.",
    ),
)

CALIBRATION_TRIALS = Table(
    "calibration_trials",
    "One row per own calibration tried: the scores of a small trial forest, which decide whether "
    "the calibration is used. Its real windows are those in `calibration_windows`. "
    "Scores are NULL where the data were too few to try.",
    key=("scope",),
    columns=_SCORE_COLUMNS,
)

FORESTS = Table(
    "forests",
    "One row per trained random forest. The forests are stored beside this table, in skops files.",
    key=("scope",),
    columns=(
        SCOPE,
        SOURCE,
        Column("file", "varchar", "The name of its file."),
        Column("trees", "integer", "Its number of trees."),
        Column("criterion", "varchar", "`gini` or `entropy`, whichever did better in a search."),
    ),
)

FOREST_SCORES = Table(
    "forest_scores",
    "One row per forest in use, and per own calibration set aside: accuracy on held-out simulated "
    "runs, and how far real windows resemble the simulated ones.",
    key=("scope", "source"),
    columns=_SCORE_COLUMNS,
    checks=(
        Check(
            "better_than_chance",
            f"A forest in use beats always giving the commonest label by {MARGIN_OVER_CHANCE}.",
            f"in_use and accuracy < chance_accuracy + {MARGIN_OVER_CHANCE}",
            blocking=False,
        ),
        Check(
            "trained_on_realistic_windows",
            f"At least {LEAST_IN_RANGE:.0%} of the real windows are like those it was trained on.",
            f"in_use and real_in_range < {LEAST_IN_RANGE}",
            blocking=False,
        ),
    ),
)

FOREST_CLASSIFICATIONS = Table(
    "forest_classifications",
    "One row per adoption by an ego: its mechanism by the published method, a random forest "
    "trained on simulations. Counts of these labels lean toward the even mix of the training runs, "
    "and news can pass for contagion, so take a topic's shares from `topics`.",
    key=("user_id", "topic"),
    columns=(
        USER_ID,
        TOPIC,
        Column(
            "mechanism",
            "varchar",
            "`simple`, `complex` or `spontaneous`. With no stimulus, a repost is `undetermined` "
            "and has no probabilities, and any other post is `spontaneous`. All are "
            "`undetermined` if the data lack untagged posts.",
        ),
        Column("p_simple", "double", "The trees' mean probability of simple contagion."),
        Column("p_complex", "double", "The trees' mean probability of complex contagion."),
        Column("p_spontaneous", "double", "The trees' mean probability of spontaneous adoption."),
        Column("certainty", "double", "The share of trees that vote for the label."),
    ),
    checks=(
        Check(
            "probabilities_add_up",
            "The three probabilities add up to 1.",
            "abs(p_simple + p_complex + p_spontaneous - 1) > 1e-9",
        ),
    ),
)
