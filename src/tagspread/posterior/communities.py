"""Groups of egos who follow the same accounts, and so may well hear the same news.

Accounts whose timelines are missing count too: following them shows an ego's interests.
"""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, eye_array, vstack

from tagspread.compiled import kernel

Labels = NDArray[np.int32]

RESOLUTIONS = (2, 8, 32)
_EGOS_PER_COMMUNITY = 16  # smaller groups would be little more than an ego's own followees
_SMALLEST_NICHE = 8  # for the same reason
_NICHE_PASSES = 12
_MOST_ROUNDS = 40  # of k-means, which takes more only where there are no clear clusters to find
# Communities describe the graph and are no part of a random experiment, so no seed changes them.
_FIXED_STATE = 0


def find_communities(follows: csr_array) -> list[Labels]:
    """Each ego's community at each resolution that the graph can bear, coarsest first.

    `follows` has shape (egos, accounts), and its first columns are the egos.
    """
    most = min(max(RESOLUTIONS), follows.shape[0] // _EGOS_PER_COMMUNITY)
    links = follows + eye_array(*follows.shape, dtype=np.float32)
    links = links[:, np.flatnonzero(links.sum(axis=0) > 1)]
    most = min(most, links.shape[1])
    if most < 2:
        return []
    # scikit-learn takes a second to import, which a run that fits nothing should not pay.
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    # One thread fixes the order of sums. Egos with equal lists leave k-means short of clusters.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        positions, _, _ = randomized_svd(
            _balanced(links), most, n_iter=7, random_state=_FIXED_STATE
        )
        return [
            _by_size(
                KMeans(
                    count, n_init=3, max_iter=_MOST_ROUNDS, random_state=_FIXED_STATE
                ).fit_predict(normalize(positions[:, :count]))
            )
            for count in sorted({min(wanted, most) for wanted in RESOLUTIONS})
        ]


def find_niches(follows: csr_array) -> Labels:
    """The smallest dense groups, however many: the first stage of Blondel et al. (2008).

    Egos in no such group are put together.
    """
    egos = follows.shape[0]
    shared = np.flatnonzero(follows.sum(axis=0) > 1)
    links = follows[:, np.union1d(np.arange(egos), shared)]
    links = vstack([links, csr_array((links.shape[1] - egos, links.shape[1]), dtype=np.float32)])
    links = csr_array(links + links.T)
    labels, scratch = np.arange(links.shape[0], dtype=np.int32), np.zeros((2, links.shape[0]))
    strength = np.asarray(links.sum(axis=1), np.float64)
    _gather(
        links.indptr.astype(np.int64),
        links.indices.astype(np.int32),
        links.data,
        strength,
        labels,
        scratch,
    )
    niches = labels[:egos]
    return _by_size(np.where(np.bincount(niches)[niches] < _SMALLEST_NICHE, -1, niches))


def _balanced(links: csr_array) -> csr_array:
    """The regularised Laplacian of Qin and Rohe (2013), in which no hub or islet dominates."""
    rows, columns = (
        diags_array((degree + degree.mean()) ** -0.5)
        for degree in (links.sum(axis=1), links.sum(axis=0))
    )
    return csr_array(rows @ links @ columns)


def _by_size(labels: Labels) -> Labels:
    """The same groups, numbered from 0 with the largest first."""
    _, numbers, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable")).astype(np.int32)[numbers]


@kernel
def _gather(
    offsets: NDArray[np.int64],
    neighbours: NDArray[np.int32],
    weights: NDArray[np.float32],
    strength: NDArray[np.float64],
    labels: Labels,
    scratch: NDArray[np.float64],
) -> None:
    """Move each node in turn to the neighbouring group that raises the modularity most."""
    tied, total, whole = scratch[0], scratch[1], 0.0
    for node in range(len(labels)):
        total[node] = strength[node]
        whole += strength[node]
    for _ in range(_NICHE_PASSES):
        for node in range(len(labels)):
            for link in range(offsets[node], offsets[node + 1]):
                tied[labels[neighbours[link]]] += weights[link]
            best = labels[node]
            total[best] -= strength[node]
            gain = tied[best] - total[best] * strength[node] / whole
            for link in range(offsets[node], offsets[node + 1]):
                label = labels[neighbours[link]]
                offered = tied[label] - total[label] * strength[node] / whole
                if offered > gain:
                    best, gain = label, offered
                tied[label] = 0
            labels[node] = best
            total[best] += strength[node]
