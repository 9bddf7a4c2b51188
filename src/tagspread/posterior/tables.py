"""The answers: why each ego adopted, each topic's shares and verdict, and what they rest on."""

from tagspread.warehouse.declaration import Check, Column, Table
from tagspread.windows.tables import TOPIC, USER_ID

_MEANINGS = {
    "simple": "simple contagion",
    "complex": "complex contagion",
    "spontaneous": "nothing that the observed followees did",
}


def _estimate(name: str, description: str) -> tuple[Column, ...]:
    return (
        Column(name, "double", description),
        Column(f"{name}_low", "double", f"The lower end of the 95% interval of `{name}`."),
        Column(f"{name}_high", "double", f"The upper end of the 95% interval of `{name}`."),
    )


_SIZE = (
    Column("adopters", "bigint", "Users who used the topic."),
    Column("ego_adopters", "bigint", "Those of them who are egos. Only they are explained."),
    Column("followee_coverage", "double", "Share of those egos' follows whose timelines are held."),
    Column("repost_share", "double", "Share of all the adoptions that are reposts."),
)
_ANSWER = (
    Column(
        "verdict",
        "varchar",
        "`simple`, `complex` or `spontaneous` if that share's interval lies above one half; `mixed`"
        " if none does and all are narrow; otherwise `undetermined`.",
    ),
    Column("reason", "varchar", "Why the verdict is what it is, and what limits it."),
    *(
        column
        for name, meaning in _MEANINGS.items()
        for column in _estimate(
            name, f"Share of the explained adoptions that are due to {meaning}."
        )
    ),
)
_SHARE_CHECKS = (
    Check(
        "shares_add_up",
        "The three shares add up to 1.",
        violation="abs(simple + complex + spontaneous - 1) > 1e-9",
    ),
    Check(
        "shares_in_intervals",
        "Each share lies in its interval.",
        violation=" or ".join(
            f"{name} not between {name}_low and {name}_high" for name in _MEANINGS
        ),
    ),
)

TOPICS = Table(
    "topics",
    "One row per topic, and the table to read first. Shares are null where there is no fit."
    " Spontaneous means not explained by the followees whose timelines are held, so where"
    " `followee_coverage` is low the other two shares are lower bounds.",
    key=("topic",),
    columns=(
        TOPIC,
        *_SIZE,
        *_ANSWER,
        *(
            Column(
                f"forest_{name}",
                "double",
                f"Share of adoptions that the published forest labels {name}, for comparison.",
            )
            for name in _MEANINGS
        ),
    ),
    checks=_SHARE_CHECKS,
)

TOPIC_SCREENING = Table(
    "topic_screening",
    "One row per topic: whether the posterior is fitted to it, and if not, why.",
    key=("topic",),
    columns=(
        TOPIC,
        *_SIZE,
        Column("obstacle", "varchar", "Why there is no fit, or null if there is one."),
    ),
)

TOPIC_FITS = Table(
    "topic_fits",
    "One row per fitted topic: its shares and verdict, q, and how well the sampler settled.",
    key=("topic",),
    columns=(
        TOPIC,
        Column("explained", "bigint", "Ego adoptions that the shares are of."),
        Column("censored", "bigint", "Reposts with no stimulus, which came by an unseen route."),
        *_ANSWER,
        *_estimate("q", "The chance that an aware ego's post has the tag. Idle with no contagion."),
        Column(
            "chain_gap",
            "double",
            "The largest difference in a share between the two chains. More `draws` narrow it.",
        ),
    ),
    checks=_SHARE_CHECKS,
)

CLASSIFICATIONS = Table(
    "classifications",
    "One row per adoption by an ego in a fitted topic: the posterior probability of each mechanism."
    " For a share, average the probabilities; counting labels overstates the leading mechanism.",
    key=("topic", "user_id"),
    columns=(
        USER_ID,
        TOPIC,
        Column(
            "mechanism",
            "varchar",
            "The likeliest of `simple`, `complex` and `spontaneous`. A repost with no stimulus is"
            " `undetermined`, and has no probabilities.",
        ),
        *(
            Column(f"p_{name}", "double", f"Probability that it is due to {meaning}.")
            for name, meaning in _MEANINGS.items()
        ),
        Column("outside_chance", "double", "Chance that outside influence alone tags such a post."),
    ),
    checks=(
        Check(
            "probabilities_add_up",
            "The three probabilities add up to 1.",
            violation="abs(p_simple + p_complex + p_spontaneous - 1) > 1e-9",
        ),
    ),
)

THRESHOLD_INTERVALS = Table(
    "threshold_intervals",
    "One row per adoption by an ego in a fitted topic: their exposure at their last untagged post"
    " and at the adoption. If they were complex and showed it at once, φ lies between the two."
    " Counts run from the start of the episode: the last time a stimulus met an empty window.",
    key=("topic", "user_id"),
    columns=(
        USER_ID,
        TOPIC,
        Column("last_untagged_at", "timestamptz", "Their last post before it, if there is one."),
        Column("observed_followees", "integer", "Followees whose timelines are held."),
        Column("stimuli_before", "integer", "Stimuli by the last untagged post."),
        Column("stimuli_at_adoption", "integer", "Stimuli by the adoption."),
        Column("infected_before", "integer", "Infected followees by the last untagged post."),
        Column("infected_at_adoption", "integer", "Infected followees by the adoption."),
        Column("threshold_low", "double", "`infected_before` / `observed_followees`."),
        Column("threshold_high", "double", "`infected_at_adoption` / `observed_followees`."),
    ),
    checks=(
        Check("ordered", "No interval is reversed.", violation="threshold_low > threshold_high"),
    ),
)

OUTSIDE_RATES = Table(
    "outside_rates",
    "One row per fitted topic and period: the fitted chance that a post by an ego who has not yet"
    " adopted gets the tag from outside. Periods end at adoptions, so busy ones are short.",
    key=("topic", "ends_at"),
    columns=(
        TOPIC,
        Column("starts_at", "timestamptz", "The start, which only the first period includes."),
        Column("ends_at", "timestamptz", "The end, included."),
        Column("posts_at_risk", "bigint", "Posts by egos who had not adopted before."),
        Column("adoptions", "bigint", "Those of them that are explained adoptions."),
        Column("rate", "double", "The outside chance per post, averaged over those posts."),
    ),
)

TYPE_WEIGHTS = Table(
    "type_weights",
    "One row per fitted topic and hidden type: the share of egos, adopters or not, of that type."
    " Types that would seldom have adopted are hard to tell from the immune.",
    key=("topic", "type_number"),
    columns=(
        TOPIC,
        Column("type_number", "integer", "The type's place: by β, then by φ, then the immune."),
        Column("type", "varchar", "`simple`, `complex` or `immune`."),
        Column("beta", "double", "A simple type's chance of being convinced by each stimulus."),
        Column("phi_low", "double", "A complex type's threshold is above this."),
        Column("phi_high", "double", "A complex type's threshold is at most this."),
        *_estimate("weight", "The type's share of egos."),
    ),
)

EXPOSURE_CURVES = Table(
    "exposure_curves",
    "One row per fitted topic and number of followees who have ever used it: the chance of adopting"
    " before the next one does (Romero, Meeder and Kleinberg, 2011). News bends this curve too.",
    key=("topic", "infected_count"),
    columns=(
        TOPIC,
        Column("infected_count", "integer", "Followees who had used the topic."),
        Column("egos", "bigint", "Egos who reached that count by their adoption or last post."),
        Column("adopters", "bigint", "Those of them who adopted at that count."),
        *_estimate("chance", "`adopters` / `egos`, with Wilson's interval."),
    ),
)

SHUFFLE_TESTS = Table(
    "shuffle_tests",
    "One row per fitted topic: whether the more exposed adopters go first more often than when"
    " adoption times are shuffled among the adopters of each community. It needs no model.",
    key=("topic",),
    columns=(
        TOPIC,
        Column(
            "excess_exposure",
            "double",
            "How much more exposed the mean adopter was than those still to adopt. Exposure is the"
            " followed egos who have adopted, over the square root of the observed followees.",
        ),
        Column("shuffled_excess_exposure", "double", "Its mean over the shuffles."),
        Column("p_value", "double", "Share of the orders, the real one too, with as much or more."),
    ),
)
