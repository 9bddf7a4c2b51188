"""The graph and the calibration on which runs are simulated, and what the runs give."""

from tagspread.warehouse.declaration import Check, Column, Table
from tagspread.windows.tables import FEATURES, TOPIC, USER_ID

WHOLE_STUDY = "*"

SCOPE = Column(
    "scope", "varchar", "The topic that it serves, or `*` for every topic with none of its own."
)
SOURCE = Column(
    "source",
    "varchar",
    "The calibration: `own` if fitted to this study, `published` if the paper's (#GiletsJaunes).",
)

GRAPH_SAMPLE = Table(
    "graph_sample",
    "One row per edge of a snowball sample of the mutual-follow graph, on which training runs are "
    "simulated.",
    key=("user_id", "neighbour_id"),
    columns=(
        Column("user_id", "varchar", "The end whose id sorts first.", holds="user"),
        Column("neighbour_id", "varchar", "The other end.", holds="user"),
        Column(
            "mutual_only",
            "boolean",
            "False if mutual follows were too few, so that every follow counts as an edge.",
        ),
    ),
    checks=(Check("edges_once", "Each edge is listed once.", "user_id >= neighbour_id"),),
)

CALIBRATION_WINDOWS = Table(
    "calibration_windows",
    "One row per scope and real adoption that its own calibration is fitted to. These are the"
    " earliest adoptions, and later ones are taken in each time that their number grows by half.",
    key=("scope", "topic", "user_id"),
    columns=(
        SCOPE,
        TOPIC,
        USER_ID,
        *FEATURES,
        Column("weekly_posts", "double", "The adopter's posts per week, up to the last of these."),
        Column("beta", "double", "The estimate of β: one over the number of stimuli."),
        Column(
            "phi",
            "double",
            "The estimate of φ: the infected share, if the last stimulus came from a newly infected"
            " followee.",
        ),
    ),
)

CALIBRATION = Table(
    "calibration",
    "One row per scope and degree class: how active and how easily convinced simulated users are. "
    "Values between classes are interpolated in log degree.",
    key=("scope", "degree"),
    columns=(
        SCOPE,
        SOURCE,
        Column("degree", "double", "The geometric mean degree of the class."),
        Column("activity_mean", "double", "Mean posts per week."),
        Column("activity_std", "double", "Standard deviation of posts per week."),
        Column("log_beta_mean", "double", "Mean of ln β, before the cut."),
        Column("log_beta_std", "double", "Standard deviation of ln β, before the cut."),
        Column("beta_max", "double", "The cut on β, the same for every class."),
        Column(
            "phi_percentiles",
            "double[]",
            "Percentiles 0 to 100 of φ after its cut, the same for every class.",
        ),
    ),
    checks=(
        Check(
            "drawable",
            "Activity is positive, and β is a chance.",
            "activity_mean <= 0 or beta_max <= 0 or beta_max > 1",
        ),
    ),
)

TRAINING_ADOPTIONS = Table(
    "training_adoptions",
    "One row per simulated adoption: its ego window, made by the same SQL as the real ones, beside "
    "its true mechanism.",
    key=("scope", "run", "node"),
    columns=(
        SCOPE,
        Column("run", "integer", "The simulated run."),
        Column("node", "integer", "The simulated user, by number."),
        Column("held_out", "boolean", "Whether the run is kept out of training, for scoring."),
        Column("mechanism", "varchar", "What convinced the user: simple, complex or spontaneous."),
        *FEATURES,
        Column("beta", "double", "The user's true β. NULL for a complex user."),
        Column("phi", "double", "The user's true φ. NULL for a simple user."),
        Column(
            "waiting_time",
            "integer",
            "Event time of the post that convinced the user. NULL if none in the window did.",
        ),
        Column(
            "waiting_days",
            "double",
            "Days from convinced to first tagged post. NULL if spontaneous.",
        ),
    ),
    checks=(
        Check(
            "convincing_post_is_a_stimulus",
            "A post that convinced the user is no older than the window's earliest stimulus.",
            "waiting_time > since_first",
        ),
    ),
)
