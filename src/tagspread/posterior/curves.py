"""What the fitted parameters say: how influence fades and builds up, and who responds how."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import softmax

from tagspread.posterior.estimates import Estimate
from tagspread.posterior.likelihood import chances_to_convince
from tagspread.posterior.responses import BETAS, FORMS, TYPES, Floats, fading, type_weights
from tagspread.posterior.sampler.state import (
    CENTRE,
    FORM,
    HALF_LIFE,
    IMMUNE,
    ODDS,
    REPOSTED,
    SPREAD,
    TWIN,
)
from tagspread.terms import MINUTE

_AGE_EDGES = np.array([0, 5, 20, 60, 240, 720, 2160])  # minutes; the last step ends with the window
_HALF_A_STEP = 2.5  # each half-life is about six times the last
_MOST_SOURCES = 10
_NEARLY_ALL = 0.9
_MOST_FACTOR = 100  # a threshold gives the first source no chance at all


def fading_curve(parameters: Floats, window: int) -> pa.Table:
    """The weight of a stimulus in the middle of each step of age, over that in the first."""
    edges = np.append(_AGE_EDGES[window / MINUTE > _AGE_EDGES], window / MINUTE)
    # A half-life on the grid stands for all that are nearer to it than to its neighbours.
    stretch = _HALF_A_STEP ** np.resize(np.linspace(-1, 1, 9), len(parameters))
    weights = fading(MINUTE * (edges[:-1] + edges[1:]) / 2 / stretch[:, None])
    weights = weights[np.arange(len(weights)), :, parameters[:, HALF_LIFE].astype(int)]
    draws = weights / weights[:, :1]
    ages = {"age_from_minutes": edges[:-1], "age_to_minutes": edges[1:]}
    return pa.table(ages | Estimate.of(draws).columns("weight"))


def reinforcement_curve(parameters: Floats, degree: int) -> pa.Table:
    """The chance that each further source convinces an ego with this many observed followees."""
    degree = max(degree, 2)
    convinces = chances_to_convince(min(degree, _MOST_SOURCES), degree).reshape(
        -1, len(FORMS) * TYPES
    )
    unconvinced = np.cumprod(np.vstack([np.ones(convinces.shape[1]), 1 - convinces[:-1]]), axis=0)
    weights = _weights(parameters)
    # Egos who respond to no followee are never convinced, and so make up more and more of the rest.
    left = np.einsum("dt,st->ds", weights[:, :-1], unconvinced) + weights[:, -1:]
    chance = np.einsum("dt,st->ds", weights[:, :-1], unconvinced * convinces) / np.maximum(
        left, 1e-12
    )
    factor = np.minimum((chance + 1e-30) / (chance[:, :1] + 1e-30), _MOST_FACTOR)
    return pa.table(
        {"source_number": np.arange(1, len(convinces) + 1)}
        | Estimate.of(factor, np.median(factor, axis=0)).columns("factor")
        | Estimate.of(chance).columns("chance")
    )


def first_source_suffices(parameters: Floats, degree: int) -> bool:
    """Whether nearly every complex ego with this many followees is convinced by their first source.

    Nothing then reinforces anything, and the same is simple contagion with β of 1.
    """
    weights = _weights(parameters)[:, :-1].mean(axis=0).reshape(len(FORMS), TYPES)
    [convinces] = chances_to_convince(1, max(degree, 1))
    is_complex = np.array([form.source_power > 0 for form in FORMS])
    return bool((weights * convinces)[is_complex].sum() > _NEARLY_ALL * weights[is_complex].sum())


def types_of_ego(parameters: Floats) -> pa.Table:
    """The share of egos of each type."""
    rows: list[dict[str, object]] = []
    for form in FORMS:
        for kind in range(TYPES):
            row: dict[str, object] = {
                "type": "complex" if form.source_power else "simple",
                "form": form.name,
            }
            if form.edges is None:
                row["beta"] = BETAS[kind]
            else:
                name = "phi" if form.degree_power else "sources"
                row |= {f"{name}_low": form.edges[kind + 1], f"{name}_high": form.edges[kind]}
            rows.append(row)
    rows.append({"type": "immune"})
    names = ("type", "form", "beta", "phi_low", "phi_high", "sources_low", "sources_high")
    types = {"type_number": np.arange(len(rows))} | {
        name: [row.get(name) for row in rows] for name in names
    }
    return pa.table(types | Estimate.of(_weights(parameters)).columns("weight"))


def _weights(parameters: Floats) -> Floats:
    """Shape (draws, forms × types + 1). The last entry is everyone who responds to no followee."""
    shares = softmax(parameters[:, ODDS:REPOSTED], axis=1)
    weights = np.zeros((len(parameters), len(FORMS), TYPES))
    for kind in range(TWIN):
        form, centre, spread = (
            _places(parameters[:, each + kind]) for each in (FORM, CENTRE, SPREAD)
        )
        weights[np.arange(len(form)), form] += (
            shares[:, [kind]] * type_weights()[form, centre, spread]
        )
    return np.column_stack([weights.reshape(len(weights), -1), shares[:, TWIN] + shares[:, IMMUNE]])


def _places(values: Floats) -> NDArray[np.intp]:
    return np.rint(values).astype(np.intp)
