"""Why people took up a hashtag, and through whom it travelled."""

import importlib
from typing import TYPE_CHECKING

from tagspread.study import Study, open_study

__all__ = ["Simulation", "Study", "classify", "open_study", "rank_dag", "rank_traces", "simulate"]

if TYPE_CHECKING:
    from tagspread.api import Simulation, classify, simulate
    from tagspread.ranking.rank import rank_dag, rank_traces
else:
    # The rest needs numba, which a script that only reads results should not wait for.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "ranking.rank" if name.startswith("rank_") else "api"
        return getattr(importlib.import_module(f"{__name__}.{module}"), name)

    def __dir__():
        return __all__
