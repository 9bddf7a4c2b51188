"""A methods paragraph with the study's own figures, for the author to adapt."""

import platform
from importlib.metadata import version

from tagspread.check.subject import Answer, Subject, percent
from tagspread.settings import Settings
from tagspread.settings.section import topic_label
from tagspread.warehouse.database import Database

REFERENCES = (
    "Anagnostopoulos, Kumar and Mahdian (2008). Influence and correlation in social networks."
    " Proceedings of KDD 2008, 7–15.",
    "Andres, Ódor, Iacopini and Karsai (2025). Distinguishing mechanisms of social contagion from"
    " local network view. npj Complexity. arXiv 2406.18519.",
)
_LIBRARIES = ("DuckDB", "NumPy", "Numba")


def methods_paragraph(db: Database, subject: Subject, answer: Answer, settings: Settings) -> str:
    """`db` has `posts`, `follows` and `egos`."""
    [data], fit = db.fetch("check/study_figures").to_pylist(), answer.fit
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    limits = "".join(
        f" {word} {moment:%Y-%m-%d %H:%M} UTC"
        for word, moment in (("from", settings.period.start), ("before", settings.period.end))
        if moment
    )
    left_out = f", of which we left out {fit['censored']:,} reposts whose route was not observed"
    reposts = f" In {fit['reposted_from_followee']:.0%}, the adopter reposted a followee."
    return (
        f"We analysed {data['posts']:,} posts by {data['authors']:,} accounts, made from"
        f" {data['first_day']} to {data['last_day']}, and {data['follows']:,} follows by"
        f" {data['egos']:,} egos (users whose followees are known). An adoption is a user's first"
        f" post with {topic_label(subject.task.name)}, and a stimulus is such a post by one of"
        f" their followees. Influence was taken to lapse after {settings.windows.days:g} days"
        f" without a stimulus. There were {fit['explained'] + fit['censored']:,} fresh adoptions by"
        f" egos{limits}{left_out if fit['censored'] else ''}. We held the timelines"
        f" of {subject.task.coverage:.0%} of the adopters' followees, and influence from any other"
        " account counts as spontaneous. Following Andres et al. (2025), we distinguished simple"
        " contagion, complex contagion and spontaneous adoption. We estimated their shares with"
        f" tagspread {version('tagspread')} (Python {platform.python_version()}, {libraries}),"
        " which fits a Bayesian model of every ego's posts, tagged or not. In it, influence fades"
        " with a stimulus's age, and outside influence varies over time and between communities."
        f" The posterior was sampled by Markov chain Monte Carlo (seed {settings.seed}, split R-hat"
        f" {fit['rhat']:.2f}, effective sample size {fit['ess']:,.0f}). Followees' posts explained"
        f" {percent(fit)} of the {fit['explained']:,} adoptions (posterior mean and 95% interval):"
        f" {percent(fit, 'simple')} by simple and {percent(fit, 'complex')} by complex contagion."
        f"{reposts if subject.fitter.population.marks_reposts else ''} We measured power by"
        " planting each mechanism in the same timelines, refitted with other"
        " windows, seeds and priors, compared the adoptions with replicates from the fit, and ran"
        " placebo tests with time reversed and, where follows ran one way, with the follows"
        " reversed (after Anagnostopoulos et al., 2008)."
    )
