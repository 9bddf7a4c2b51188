"""Every measure of every participant, as one table."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tagspread.errors import InputError
from tagspread.ranking.effects import Effects, trace_effects
from tagspread.ranking.history import Floats, Participants, checked_chance
from tagspread.ranking.incidence import reduce
from tagspread.ranking.responsibility import Responsibilities, responsibilities

MOST_GREEDY_WORK = 10**10  # links times steps, about a minute: each greedy set reads its component


@dataclass(frozen=True)
class Method:
    """How to rank: responsibility's weight in resp-cap, the chance of being up, and the effort."""

    alpha: float = 0.5
    chance: float = 0.5
    effort: float = 1.0

    def __post_init__(self) -> None:
        checked_chance(self.chance, "The ranking")
        if not 0 <= self.alpha <= 1:
            raise InputError(f"alpha is {self.alpha}. Give a weight from 0 to 1.")
        if not 0 <= self.effort <= 100:
            raise InputError(f"effort is {self.effort}. Give a number from 0 to 100.")


def rank(participants: Participants, method: Method, rng: np.random.Generator) -> pa.Table:
    """Rank a history that is a list of traces."""
    history, chances = reduce(participants), participants.chances
    work = sum(len(part.chances) * len(part.incidence.links) for part in history.components)
    if work > MOST_GREEDY_WORK:
        raise InputError(
            f"The history is too large: {len(chances):,} participants in "
            f"{len(participants.traces):,} traces that overlap. Keep the likeliest traces."
        )
    capabilities = np.zeros(len(chances))
    for trace in filter(None, reversed(participants.traces)):  # the shortest has the last word
        capabilities[list(trace)] = 1 / len(trace)
    found, appresp, nresp = responsibilities(history, method.effort)
    effects = trace_effects(history, chances, method.effort, rng)
    return ranking_table(
        participants.names, found, capabilities, effects, method.alpha, appresp=appresp, nresp=nresp
    )


def ranking_table(
    names: pa.Table,
    found: Responsibilities,
    capabilities: Floats,
    effects: Effects,
    alpha: float,
    **more: Floats,
) -> pa.Table:
    """Make one row per participant, the highest DCE first. What is unknown, or 0 / 0, is NULL."""
    dce = effects.dce
    columns = {
        "responsibility": found.values,
        "capability": capabilities,
        "resp_cap": resp_cap(found.values, capabilities, alpha),
        "dce": dce,
        "dce_error": effects.errors,
        "ps": effects.sufficiency,
        "pn": effects.necessity,
        **more,
        "responsibility_method": np.select(
            [found.exact, np.isnan(found.values)], ["exact", "unknown"], "greedy"
        ),
        "dce_method": np.where(effects.exact, "exact", "sampled"),
    }
    table = names
    for name, values in columns.items():
        table = table.append_column(name, pa.array(values, from_pandas=True))
    members = names.to_struct_array().combine_chunks()
    sets = pa.array(found.contingencies, pa.list_(pa.int64()))
    listed = pa.ListArray.from_arrays(sets.offsets, members.take(sets.values), mask=sets.is_null())
    # Single precision lets values that differ only by rounding tie, and so go by name.
    mantissas, exponents = np.frexp(dce)
    order = np.argsort(
        -np.ldexp(mantissas.astype(np.float32).astype(float), exponents), kind="stable"
    )
    return table.append_column("contingency_set", listed).take(order)


def resp_cap(responsibility: Floats, capability: Floats, alpha: float) -> Floats:
    """Blend the two measures' standard scores within a history, as the paper does."""
    return alpha * _standard_scores(responsibility) + (1 - alpha) * _standard_scores(capability)


def _standard_scores(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        return values * 0
    scores: Floats = (values - known.mean()) / known.std()
    return scores
