"""Groups of egos who follow the same accounts, and so may well hear the same news.

Accounts whose timelines are missing count too: following them shows an ego's interests.
"""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, eye_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

RESOLUTIONS = (2, 8, 32)
_EGOS_PER_COMMUNITY = 16  # smaller groups would be little more than an ego's own followees


def find_communities(follows: csr_array, rng: np.random.Generator) -> NDArray[np.int32]:
    """Spectral clusters, shape (resolutions, egos), of `follows`, shape (egos, accounts)."""
    egos = follows.shape[0]
    communities = np.zeros((len(RESOLUTIONS), egos), np.int32)
    most = min(max(RESOLUTIONS), egos // _EGOS_PER_COMMUNITY)
    if most < 2:
        return communities
    seed = int(rng.integers(2**31))
    # One thread fixes the order of sums. Egos with equal lists leave k-means short of clusters.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        positions, _, _ = randomized_svd(_balanced(follows), most, n_iter=7, random_state=seed)
        for level, wanted in enumerate(RESOLUTIONS):
            count = min(wanted, most)
            clustering = KMeans(count, n_init=3, random_state=seed)
            communities[level] = clustering.fit_predict(normalize(positions[:, :count]))
    return communities


def _balanced(follows: csr_array) -> csr_array:
    """The regularised Laplacian of Qin and Rohe (2013), in which no hub or islet dominates."""
    links = follows + eye_array(*follows.shape, dtype=np.float32)
    links = links[:, np.flatnonzero(links.sum(axis=0) > 1)] if follows.nnz else links
    rows, columns = (
        diags_array((degree + degree.mean()) ** -0.5)
        for degree in (links.sum(axis=1), links.sum(axis=0))
    )
    return csr_array(rows @ links @ columns)
