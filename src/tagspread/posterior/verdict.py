"""From a topic's shares to one word, and the reason for it."""

from typing import NamedTuple

from tagspread.posterior.estimates import SOCIAL, Estimate
from tagspread.terms import COMPLEX, MECHANISMS, SIMPLE, SPONTANEOUS

UNDETERMINED = "undetermined"
# In planted worlds, so many observed followees show about half of the contagion, and 15 a tenth.
_HALF_VISIBLE = 40
# A social share this small may be taken for outside influence altogether, so none can be ruled out.
_LEAST_NOTICED = 0.1
SURELY_SOME = 0.01  # a social share whose interval starts above this shows contagion


class Verdict(NamedTuple):
    verdict: str
    reason: str


class Circumstances(NamedTuple):
    """What, besides its shares, a topic's verdict depends on."""

    seen: float  # the share of the explained adoptions that repost a followee
    censored: float  # the share of the egos' adoptions that are reposts by an unseen route
    visible: float  # see `visible_share`
    mixed_width: float


CENSORED = Verdict(
    UNDETERMINED,
    "Most adoptions are reposts that came by a route that is not observed. The timelines of more"
    " followees would show it.",
)


def visible_share(coverage: float, observed_followees: float) -> float:
    """Roughly how much of the true contagion shows through the observed followees.

    It is at least their share of all followees. Many of them do better than that, since they
    stand in for the unobserved as a sample does.
    """
    return max(coverage, observed_followees**2 / (observed_followees**2 + _HALF_VISIBLE**2))


def judge(shares: Estimate, given: Circumstances) -> Verdict:
    """A verdict that stands even if the contagion that cannot be seen is added."""
    verdict, reason = _by_intervals(shares, given.mixed_width)
    could_lead = {"spontaneous": shares.high[SOCIAL], "mixed": shares.low[:SPONTANEOUS].max()}
    surely_spontaneous = shares.low[SPONTANEOUS] * (1 - given.censored)
    if given.censored > 0.5:
        verdict, reason = CENSORED
    elif verdict == "spontaneous" and surely_spontaneous <= 0.5:
        verdict = UNDETERMINED
        reason = (
            f"Besides, {given.censored:.0%} of adopters reposted it by an unobserved route,"
            " so most may have had it from someone. The timelines of more followees would tell."
        )
    elif verdict in could_lead and max(could_lead[verdict], _LEAST_NOTICED) > given.visible / 2:
        verdict = UNDETERMINED
        reason = (
            "Contagion through followees who are not observed could explain most adoptions. Their"
            " timelines would tell."
        )
    return Verdict(verdict, f"{_how_much(shares, given.seen)} {reason}")


def unconverged(rhat: float, ess: float) -> Verdict:
    return Verdict(
        UNDETERMINED,
        f"The sampler did not converge (R-hat {rhat:.2f}, effective sample size {ess:.0f}), so"
        " these shares cannot be relied on. Raising posterior.max_draws may help.",
    )


def _how_much(shares: Estimate, seen: float) -> str:
    mean, low, high = (100 * values[SOCIAL] for values in shares)
    if low <= 100 * SURELY_SOME and not seen:
        return (
            "There is no clear sign of contagion: followees' posts explain at most"
            f" {high:.0f}% of adoptions."
        )
    amount = f"about {mean:.0f}% of adoptions ({low:.0f} to {high:.0f}%)"
    reposts = f", and {seen:.0%} are seen to repost one" if seen >= SURELY_SOME else ""
    return f"There is contagion: followees' posts explain {amount}{reposts}."


def _by_intervals(shares: Estimate, mixed_width: float) -> Verdict:
    leader = int(shares.low[:SOCIAL].argmax())
    if shares.low[leader] > 0.5:
        return Verdict(MECHANISMS[leader], _LEADS[leader])
    if (shares.high - shares.low).max() <= mixed_width:
        return Verdict("mixed", "The shares are well determined, and no mechanism surely leads.")
    if shares.low[SOCIAL] > 0.5:
        return Verdict(
            UNDETERMINED,
            "That is most of them, but it would take more adopters to tell simple from complex"
            " contagion.",
        )
    return Verdict(UNDETERMINED, "It would take more adopters to name a leading mechanism.")


_LEADS = {
    SIMPLE: "Most adoptions are simple contagion, in which each post has its own chance.",
    COMPLEX: "Most adoptions are complex contagion, in which sources reinforce each other.",
    SPONTANEOUS: "Most came from elsewhere, such as news, the calendar or accounts not observed.",
}
