"""The answers: why each ego adopted, each topic's shares and verdict, and what they rest on."""

from tagspread.posterior.group_tables import (
    GROUP_CONTRASTS,
    GROUP_DRAWS,
    GROUP_SHARES,
    USER_COMMUNITIES,
)
from tagspread.posterior.share_tables import (
    DRAW,
    MEANINGS,
    MECHANISM_SHARES,
    SEEN_SHARE,
    SHARE_CHECKS,
    SOCIAL_SHARE,
    estimate,
)
from tagspread.warehouse.declaration import Check, Column, Table
from tagspread.windows.tables import TOPIC, USER_ID

_SIZE = (
    Column("adopters", "bigint", "Users whose first use of the topic is a fresh adoption."),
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
    Column("reason", "varchar", "How much contagion there is, and why the verdict is what it is."),
    *MECHANISM_SHARES,
)
_CHECKS = (
    *SHARE_CHECKS,
    Check(
        "reposts_are_social",
        "No interval of the social share reaches below the share seen to be passed on.",
        violation="social_low < reposted_from_followee",
    ),
)

TOPICS = Table(
    "topics",
    "One row per topic, and the table to read first. Shares are null where there is no fit."
    " They are shares of the explained adoptions: those by egos, in their own words or by reposting"
    " an observed followee. Missing timelines hide contagion, and missing follow times can add it.",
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
            for name in MEANINGS
        ),
        Column("fitted", "boolean", "Whether the model was fitted. If not, `reason` says why."),
        *SOCIAL_SHARE,
        SEEN_SHARE,
        Column("category", "varchar", "Its category in the settings, if it has one."),
    ),
    checks=_CHECKS,
    preview="posterior/largest_topics",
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
        Column("censored", "bigint", "Reposts that came by a route that is not observed."),
        *_ANSWER,
        *estimate("q", "The chance that an aware ego's post has the tag. Idle with no contagion."),
        Column(
            "chain_gap",
            "double",
            "The largest difference in a share between two of the four chains.",
        ),
        *SOCIAL_SHARE,
        SEEN_SHARE,
        Column("rhat", "double", "The shares' largest split R-hat. A verdict needs under 1.05."),
        Column("ess", "double", "Their smallest effective sample size. A verdict needs 100."),
    ),
    checks=_CHECKS,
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
            "The likeliest of `simple`, `complex` and `spontaneous`. A repost that no observed"
            " followee posted or reposted is `undetermined`, and has no probabilities.",
        ),
        *(
            Column(f"p_{name}", "double", f"Probability that it is due to {meaning}.")
            for name, meaning in MEANINGS.items()
        ),
        Column("outside_chance", "double", "Chance that outside influence alone tags such a post."),
        Column("reposted_from_followee", "boolean", "Whether it was seen to be passed on."),
    ),
    checks=(
        Check(
            "probabilities_add_up",
            "The three probabilities add up to 1.",
            violation="abs(p_simple + p_complex + p_spontaneous - 1) > 1e-9",
        ),
        Check(
            "reposts_are_social",
            "No adoption that was seen to be passed on is spontaneous.",
            violation="reposted_from_followee and p_spontaneous > 0",
        ),
    ),
)

ADOPTION_SOURCES = Table(
    "adoption_sources",
    "One row per explained adoption and followee that it may have come from. An adoption's"
    " probabilities add up to its chance of being social. A reposted followee has all of it.",
    key=("topic", "user_id", "source_id"),
    columns=(
        USER_ID,
        TOPIC,
        Column("source_id", "varchar", "The followee.", holds="user"),
        Column("probability", "double", "The chance that a post of theirs brought the adoption."),
    ),
)

SHARE_DRAWS = Table(
    "share_draws",
    "One row per fitted topic and posterior draw. Combine the topics' draws of one number to put an"
    " interval on any figure that you compute from their shares.",
    key=("topic", "draw"),
    columns=(TOPIC, *DRAW),
)

FADING_CURVES = Table(
    "fading_curves",
    "One row per fitted topic and step of a stimulus's age: how much of its influence is left. With"
    " no contagion the data say nothing of this, and the intervals show it.",
    key=("topic", "age_from_minutes"),
    columns=(
        TOPIC,
        Column("age_from_minutes", "double", "The age at which the step begins."),
        Column("age_to_minutes", "double", "The age at which it ends."),
        *estimate("weight", "The weight of a stimulus of that age, where the first step's is 1."),
    ),
)

REINFORCEMENT_CURVES = Table(
    "reinforcement_curves",
    "One row per fitted topic and number of a source: how convincing that source's first post is"
    " to an ego of the adopters' median degree. The curve rises under complex contagion.",
    key=("topic", "source_number"),
    columns=(
        TOPIC,
        Column("source_number", "integer", "1 for the first followee to use the topic, and so on."),
        *estimate("factor", "`chance` over the first source's, up to 100: the posterior median."),
        *estimate("chance", "The chance that the post, read at once, convinces."),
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
    " adopted gets the tag from outside. Periods hold like numbers of adoptions.",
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
        Column("type_number", "integer", "The type's place: by form, then by ease of convincing."),
        Column("type", "varchar", "`simple`, `complex`, or `immune` to what followees post."),
        Column("form", "varchar", "The rule by which stimuli convince the type."),
        Column(
            "beta", "double", "The chance that a fresh stimulus convinces, before reinforcement."
        ),
        Column("phi_low", "double", "A threshold on the share of followees is above this."),
        Column("phi_high", "double", "It is at most this."),
        Column("sources_low", "double", "A threshold on the number of sources is above this."),
        Column("sources_high", "double", "It is at most this."),
        *estimate("weight", "The type's share of egos."),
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
        *estimate("chance", "`adopters` / `egos`, with Wilson's interval."),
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

FITTED_TABLES = (
    *(TOPIC_FITS, CLASSIFICATIONS, ADOPTION_SOURCES, SHARE_DRAWS),
    *(FADING_CURVES, REINFORCEMENT_CURVES, OUTSIDE_RATES, TYPE_WEIGHTS),
    *(USER_COMMUNITIES, GROUP_SHARES, GROUP_CONTRASTS, GROUP_DRAWS),
    *(THRESHOLD_INTERVALS, EXPOSURE_CURVES, SHUFFLE_TESTS),
)
