"""Through whom a topic travelled: to chosen targets, and over its whole cascade."""

from tagspread.warehouse.declaration import Check, Column, Table
from tagspread.windows.tables import TOPIC

TARGET_ID = Column("target_id", "varchar", "The adopter at whom the history ends.", holds="user")
SENDER = Column("sender", "varchar", "Who may have passed the topic on.", holds="user")
RECEIVER = Column("receiver", "varchar", "Who adopted it after them.", holds="user")

MEASURES = (
    Column(
        "responsibility",
        "double",
        "1 / (1 + the size of `contingency_set`); 0 if it lies in redundant traces only.",
    ),
    Column("capability", "double", "1 / the size of the smallest trace through it."),
    Column(
        "resp_cap",
        "double",
        "The paper's stand-in for DCE: responsibility and capability, blended as standard scores.",
    ),
    Column(
        "dce",
        "double",
        "Difference of causal effects: how much likelier the target is reached with it up than"
        " with it down, the others being up by chance. Rank by this.",
    ),
    Column("dce_error", "double", "Standard error of `dce`; 0 where that is exact."),
    Column("ps", "double", "Probability of sufficiency: `dce` / P(failure with it down)."),
    Column("pn", "double", "Probability of necessity: `dce` / P(success with it up)."),
    Column("appresp", "double", "The paper's greedy responsibility, never above the true one."),
    Column("nresp", "double", "The paper's baseline, which can overstate responsibility."),
    Column(
        "responsibility_method",
        "varchar",
        "`exact` if the set is proved smallest; `greedy` if the value is a lower bound.",
    ),
    Column("dce_method", "varchar", "`exact` or `sampled`."),
)

MEASURE_CHECKS = (
    Check(
        "measures_in_range",
        "Responsibility lies between Appresp's and 1, and no DCE is negative.",
        violation="responsibility not between appresp and 1 or dce < 0",
    ),
)


def _contingency_set(members: str) -> Column:
    return Column(
        "contingency_set",
        f"struct({members})[]",
        "The smallest set found of others whose loss leaves the target reached only through it.",
        holds="text",
    )


HISTORIES = Table(
    "histories",
    "One row per ranked target: how much of the cascade that leads to them its history keeps.",
    key=("topic", "target_id"),
    columns=(
        TOPIC,
        TARGET_ID,
        Column(
            "ancestors",
            "integer",
            "Users from whom a path leads to the target, when each adopter keeps only their"
            " likeliest parents.",
        ),
        Column(
            "paths",
            "double",
            "How many such paths start at an origin, who is an adopter with no parent. Infinite"
            " above 1e308.",
        ),
        Column("paths_kept", "integer", "How many of the likeliest paths are kept as traces."),
        Column("likelihood_kept", "double", "The kept paths' share of the likelihood of all."),
    ),
    checks=(
        Check(
            "kept_among_all", "No more paths are kept than exist.", violation="paths_kept > paths"
        ),
    ),
)

TRACES = Table(
    "traces",
    "One row per edge of a path by which a topic may have gone from an origin to a target.",
    key=("topic", "target_id", "trace_id", "step"),
    columns=(
        TOPIC,
        TARGET_ID,
        Column("trace_id", "integer", "The path's number in its history, from 1, likeliest first."),
        Column("step", "integer", "The edge's place in the path, from 1."),
        SENDER,
        RECEIVER,
    ),
    checks=(
        Check(
            "unbroken",
            "Each edge leads to the next, and the last to the target.",
            query="ranking/broken_traces",
        ),
    ),
)

EDGE_RANKINGS = Table(
    "edge_rankings",
    "One row per edge of a history: how much it mattered to the topic reaching that target.",
    key=("topic", "target_id", "sender", "receiver"),
    columns=(
        TOPIC,
        TARGET_ID,
        SENDER,
        RECEIVER,
        *MEASURES,
        _contingency_set("sender varchar, receiver varchar"),
    ),
    checks=MEASURE_CHECKS,
)

NODE_RANKINGS = Table(
    "node_rankings",
    "One row per user in a history, origins included: how much they mattered to the topic"
    " reaching that target.",
    key=("topic", "target_id", "user_id"),
    columns=(
        TOPIC,
        TARGET_ID,
        Column("user_id", "varchar", "A user on a path to the target.", holds="user"),
        *MEASURES,
        _contingency_set("user_id varchar"),
    ),
    checks=MEASURE_CHECKS,
)

CASCADE_INFLUENCE = Table(
    "cascade_influence",
    "One row per topic and user who adopted it or was reposted by an adopter: how many of the"
    " adoptions seen descend from them. A topic that nobody passed on has only zeros.",
    key=("topic", "user_id"),
    columns=(
        TOPIC,
        Column("user_id", "varchar", "An adopter, or a reposted account.", holds="user"),
        Column(
            "adoptions_lost",
            "double",
            "Expected number of adopters who got the topic from the user, directly or not. An"
            " adoption that the model calls spontaneous is credited to nobody.",
        ),
        Column("reposted_by", "integer", "Adopters whose adopting post reposts the user."),
        Column("followers", "integer", "The user's followers among the study's follows."),
        Column(
            "adoption_order",
            "integer",
            "1 for the first adopter. NULL for an account that is known only from reposts.",
        ),
        Column(
            "basis",
            "varchar",
            "`posterior` if the topic was fitted, so that `adoption_sources` counts. Otherwise"
            " `reposts`: only they count, and `adoptions_lost` is a lower bound.",
        ),
    ),
    checks=(
        Check(
            "descendants_in_cascade",
            "Nobody has more descendants than the topic has other users, nor fewer than none.",
            query="ranking/impossible_influence",
        ),
    ),
)
