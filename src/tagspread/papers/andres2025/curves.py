"""How fast each mechanism spreads when it is the only one."""

import numpy as np

from tagspread.synchronous.population import GRID, SPONTANEOUS_RATE, draw_network
from tagspread.synchronous.simulator import simulate
from tagspread.warehouse.records import Row

# Each curve is the mean of as many runs as the paper made.
_RUNS = 20
_STEPS = np.unique(np.geomspace(1, 1000, 80).round().astype(int))


def spreading_curves(rng: np.random.Generator) -> list[Row]:
    """The mean infected share over time, on Erdős–Rényi graphs with spontaneous adoption."""
    networks = [draw_network("erdos_renyi", rng) for _ in range(_RUNS)]

    def curve(
        mechanism: str, parameter: float, beta: float = np.nan, phi: float = np.nan
    ) -> list[Row]:
        runs = (
            simulate(network, beta=beta, phi=phi, spontaneous_rate=SPONTANEOUS_RATE, rng=rng)
            for network in networks
        )
        shares = np.mean([run.infected_share(_STEPS) for run in runs], axis=0)
        return [
            {"mechanism": mechanism, "parameter": parameter, "step": step, "infected_share": share}
            for step, share in zip(_STEPS.tolist(), shares.tolist(), strict=True)
        ]

    rows = curve("spontaneous", SPONTANEOUS_RATE)
    for value in GRID:
        rows += curve("simple", value, beta=value) + curve("complex", value, phi=value)
    return rows
