"""What the model takes to be plausible before it has seen a topic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagspread.posterior.likelihood import BETAS, PHI_EDGES, QS


class Prior(NamedTuple):
    qs: NDArray[np.float64]  # equally likely
    # Log β is normal among the simple, with a uniform centre and a log-uniform spread.
    log_betas: NDArray[np.float64]
    log_beta_range: tuple[float, float]
    spread_range: tuple[float, float]
    # Dirichlet shapes of the simple, complex and immune families. Shapes well under 1 take
    # seriously that a mechanism may be absent.
    family_shapes: NDArray[np.float64]
    shapes: NDArray[np.float64]  # the same, with the bins of φ in place of their family
    # From one period to the next the outside hazard stays, steps one level, or jumps to any.
    hazards: NDArray[np.float64]
    move_counts: NDArray[np.float64]  # Dirichlet shapes of those three moves
    # A trait's factors are gamma, with mean 1 and one of these variances. At 0 the trait is idle.
    variances: NDArray[np.float64]


_FAMILY_SHAPES = np.array([0.12, 0.12, 0.5])
# Sparse, and more so at high thresholds: a late simple adopter fits some high bin by chance.
_BIN_SHAPES = np.geomspace(0.2, 0.05, len(PHI_EDGES) - 1)

PRIOR = Prior(
    qs=QS,
    log_betas=np.log(BETAS),
    log_beta_range=(np.log(BETAS[0]), 0.3),  # past the grid, so that all may have its top β
    spread_range=(0.2, 2.0),
    family_shapes=_FAMILY_SHAPES,
    shapes=np.array([_FAMILY_SHAPES[0], *_BIN_SHAPES, _FAMILY_SHAPES[-1]]),
    hazards=4.0 * 0.5 ** np.arange(26)[::-1],
    move_counts=np.array([4.0, 0.5, 0.5]),
    variances=np.array([0.0] * 12 + [0.03, 0.3, 1.0, 3.0]),
)
