"""The one way in which kernels are compiled."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so threads run in parallel.

    numba's cache notices a change only in the kernel's own file, so kernels that call each other
    belong in one module.
    """
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no array, and whose sums may be taken in any order.

    It counts no references to arrays, which is much of the time of a short call.
    """
    return _compiled(function, _nrt=False, fastmath={"reassoc", "contract", "arcp"})


def _compiled(function: Function, **options: object) -> Function:
    compiler = partial(numba.njit, nogil=True, error_model="numpy", **options)
    try:
        return cast(Function, compiler(cache=True)(function))
    except RuntimeError:  # numba has found no folder that it may write to
        return cast(Function, compiler(cache=False)(function))
