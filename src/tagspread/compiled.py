"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so threads run in parallel.

    numba's cache notices a change only in the kernel's own file, so kernels that call each other
    belong in one module.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
