"""Experiments 2 and 3: a mixed population on a network, with parameters known and unknown."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tagspread.papers.andres2025.sizes import TRAINING_PER_TEST_ROW
from tagspread.papers.andres2025.trials import Trial
from tagspread.simulation.network import Network
from tagspread.synchronous.forest import fit_forest, predict_distinct
from tagspread.synchronous.likelihood import BayesOptimal, KnownParameters, UnknownParameters
from tagspread.synchronous.population import CELLS, GRID, SPONTANEOUS_RATE, Pool
from tagspread.terms import MECHANISMS
from tagspread.warehouse.records import Row


@dataclass(frozen=True)
class Repeat:
    """One repeat on one network. With no `graph`, the network is one of `GRAPH_MODELS`."""

    network: str
    stop_share: float
    number: int
    training_rows: int
    rng: np.random.Generator
    graph: Network | None = None

    def pools(self) -> tuple[Pool, Pool]:
        """Runs to fit on, and other runs to score on."""
        graph, per_class = self.graph or self.network, self.training_rows // len(MECHANISMS)
        return (
            Pool(graph, self.stop_share, per_class, self.rng),
            Pool(graph, self.stop_share, per_class // TRAINING_PER_TEST_ROW, self.rng),
        )

    def trial(self, experiment: int, method: str, beta: float, phi: float) -> Trial:
        return Trial(
            experiment, self.network, method, beta, phi, self.stop_share, None, self.number
        )


def network_trials(repeat: Repeat) -> list[Row]:
    """The likelihood, the forest and the ceiling of both experiments, on the same adoptions."""
    rng = repeat.rng
    training, testing = repeat.pools()
    pooled, runs = training.all_cells(rng), training.adoptions
    blind_forest = fit_forest(pooled.features, pooled.y, rng)
    blind_likelihood = UnknownParameters(random_state=int(rng.integers(2**32))).fit(runs.X)
    blind_ceiling = BayesOptimal(GRID, GRID, SPONTANEOUS_RATE).fit(
        runs.X, runs.y, runs.beta, runs.phi
    )
    rows = []
    for beta, phi in CELLS:
        train, test = training.cell(beta, phi, rng), testing.cell(beta, phi, rng)
        likelihood = KnownParameters(beta, phi, SPONTANEOUS_RATE).fit(train.X)
        forest = fit_forest(train.features, train.y, rng)
        ceiling = BayesOptimal((beta,), (phi,), SPONTANEOUS_RATE).fit(
            runs.X, runs.y, runs.beta, runs.phi
        )
        labels: dict[tuple[int, str], NDArray[np.integer]] = {
            (2, "likelihood"): likelihood.predict(test.X),
            (2, "forest"): predict_distinct(forest, test.features),
            (2, "bayes_optimal"): ceiling.predict(test.X),
            (3, "likelihood"): blind_likelihood.predict(test.X),
            (3, "forest"): predict_distinct(blind_forest, test.features),
            (3, "bayes_optimal"): blind_ceiling.predict(test.X),
        }
        for (experiment, method), found in labels.items():
            rows += repeat.trial(experiment, method, beta, phi).confusions(test.y, found)
    return rows
