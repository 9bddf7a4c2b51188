"""The results of the evaluation in the ranking paper."""

from tagspread.warehouse.declaration import Column, Table

HISTORY = Column("history", "varchar", "The kind of history, with its source and target.")
REPEAT = Column("repeat", "integer", "Which regeneration of it, from 1.")
K = Column("k", "integer", "How many of the top edges are scored.")
NDCG = Column("ndcg", "double", "NDCG@k with DCE as gain, averaged over orders of tied edges.")

EVALUATION_HISTORIES = Table(
    "evaluation_histories",
    "One row per history that the ranking paper's evaluation regenerates.",
    key=("history", "repeat"),
    columns=(
        HISTORY,
        REPEAT,
        Column("graph", "varchar", "The edge list's file name, or `generated`."),
        Column("edges", "integer", "Edges in the history."),
        Column("traces", "integer", "Traces in it."),
        Column("dce_method", "varchar", "Whether the gains are `exact` or `sampled`."),
        Column("appresp_optimal", "double", "Share of edges for which no set beat Appresp's."),
    ),
)

RANKING_EVALUATION = Table(
    "ranking_evaluation",
    "One row per regenerated history, strategy and k: how well the strategy finds the edges with"
    " the highest DCE.",
    key=("history", "repeat", "strategy", "k"),
    columns=(
        HISTORY,
        REPEAT,
        Column(
            "strategy",
            "varchar",
            "The paper's `capability`, `nresp`, `appresp`, `nresp_cap`, `appresp_cap` and `random`;"
            " then the best `responsibility` found, its `resp_cap`, and `dce` from a shorter run.",
        ),
        K,
        NDCG,
        Column("published", "double", "The paper's figure, for its histories on ego-Facebook."),
    ),
)

ALPHA_SWEEP = Table(
    "alpha_sweep",
    "One row per regenerated history, α and k: how Appresp-cap fares as its weight changes.",
    key=("history", "repeat", "alpha", "k"),
    columns=(
        HISTORY,
        REPEAT,
        Column("alpha", "double", "Weight of responsibility; capability has the rest."),
        K,
        NDCG,
    ),
)

CONTINGENCY_SIZES = Table(
    "contingency_sizes",
    "One row per regenerated history, strategy and size: a histogram of contingency sets.",
    key=("history", "repeat", "strategy", "size"),
    columns=(
        HISTORY,
        REPEAT,
        Column("strategy", "varchar", "`nresp`, `appresp`, or the best `responsibility` found."),
        Column("size", "integer", "Edges in the contingency set."),
        Column("edges", "integer", "Edges whose set has that size."),
    ),
)
