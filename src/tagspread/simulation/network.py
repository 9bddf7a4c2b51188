"""Who follows whom, in the compressed form that kernels walk."""

from dataclasses import dataclass
from typing import Any, Self

import networkx as nx
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from tagspread.errors import InputError


@dataclass(frozen=True)
class Network:
    """Users are numbered from 0. A post by `u` reaches `followers[offsets[u]:offsets[u + 1]]`.

    `followee_counts` has all whom a user follows. A window's `degree` has only those who posted.
    """

    offsets: NDArray[np.int64]  # (users + 1,)
    followers: NDArray[np.int32]  # (follows,), ascending within each followee
    followee_counts: NDArray[np.int32]  # (users,), how many users each one follows

    @classmethod
    def from_edges(
        cls,
        followers: ArrayLike,
        followees: ArrayLike,
        *,
        size: int | None = None,
        undirected: bool = False,
    ) -> Self:
        """Build from numbered users. Self-follows and repeated follows are dropped."""
        follower, followee = np.asarray(followers, np.int32), np.asarray(followees, np.int32)
        distinct = follower != followee
        follower, followee = follower[distinct], followee[distinct]
        if not follower.size:
            raise InputError("The graph has no edges. Give one that joins at least two users.")
        users = size or int(max(follower.max(), followee.max())) + 1
        reach = sparse.csr_array(
            (np.ones(follower.size, np.bool_), (followee, follower)), shape=(users, users)
        )
        network = cls._from_matrix(reach)
        return network.undirected() if undirected else network

    @classmethod
    def _from_matrix(cls, reach: "sparse.csr_array[np.bool_, tuple[int, int]]") -> Self:
        reach.sum_duplicates()
        return cls(
            offsets=reach.indptr.astype(np.int64),
            followers=reach.indices.astype(np.int32),
            followee_counts=np.bincount(reach.indices, minlength=reach.shape[0]).astype(np.int32),
        )

    def _matrix(self) -> "sparse.csr_array[np.bool_, tuple[int, int]]":
        offsets = self.offsets.astype(np.int32)  # or scipy copies the followers to 64 bits
        return sparse.csr_array(
            (np.ones(len(self.followers), np.bool_), self.followers, offsets),
            shape=(self.size, self.size),
        )

    @classmethod
    def from_networkx(cls, graph: "nx.Graph[Any]") -> Self:
        """User `i` is `list(graph)[i]`. In a directed graph, the edge (a, b) means a follows b."""
        number = {node: position for position, node in enumerate(graph)}
        ends = np.fromiter((number[node] for edge in graph.edges() for node in edge), np.int32)
        return cls.from_edges(
            ends[0::2], ends[1::2], size=len(number), undirected=not graph.is_directed()
        )

    @property
    def size(self) -> int:
        return len(self.followee_counts)

    @property
    def followees(self) -> NDArray[np.int32]:
        """The followee of each entry of `followers`."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.offsets))

    def follows(self) -> pa.Table:
        """The edges as `follower_id, followee_id`."""
        return pa.table({"follower_id": self.followers, "followee_id": self.followees})

    def undirected(self) -> Self:
        """The same network with every follow returned."""
        reach = self._matrix()
        return self._from_matrix((reach + reach.T).tocsr())

    def mutual(self) -> Self:
        """The same users with only the follows that are returned, of which there may be none."""
        reach = self._matrix()
        return self._from_matrix(reach.multiply(reach.T).tocsr())

    def among(self, users: NDArray[np.integer[Any]]) -> Self:
        """The follows among `users`, who are renumbered in the order given."""
        return self._from_matrix(self._matrix()[users][:, users])

    def largest_component(self) -> NDArray[np.intp]:
        """The users of the largest weakly connected component, ascending."""
        reach = self._matrix().astype(np.int8)
        _, component = sparse.csgraph.connected_components(reach, directed=False)
        return np.flatnonzero(component == np.bincount(component).argmax())


def clustered_network(users: int, rng: np.random.Generator, mean_degree: int = 20) -> Network:
    """Mutual follows with hubs and closed triangles (Holme and Kim, 2002)."""
    if not 2 <= mean_degree < users:
        raise InputError(f"A graph of {users} users needs a mean degree from 2 to {users - 1}.")
    seed = int(rng.integers(2**32))
    return Network.from_networkx(nx.powerlaw_cluster_graph(users, mean_degree // 2, 0.5, seed))
