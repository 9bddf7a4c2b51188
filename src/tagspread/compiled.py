"""The one way in which kernels are compiled."""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_LEAN = {"_nrt": False, "fastmath": {"reassoc", "contract", "arcp"}}
_njit: Callable[..., Any] = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)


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
    return _compiled(function, **_LEAN)


def lean_whole(function: Function) -> Function:
    """A lean kernel whose parts are in the other modules of its package.

    Its name in the cache has a digest of them, so that a change to any is noticed.
    """
    sources = sorted(Path(function.__code__.co_filename).parent.glob("*.py"))
    function.__qualname__ += f"_{zlib.crc32(b''.join(map(Path.read_bytes, sources))):08x}"
    return lean_kernel(function)


def lean_part(function: Function) -> Function:
    """A lean part of another kernel. Python cannot call it, so it is far quicker to compile.

    It is always inlined, since a call would copy every field of the tuples of arrays that it takes.
    """
    return cast(Function, _njit(no_cpython_wrapper=True, forceinline=True, **_LEAN)(function))


def _compiled(function: Function, **options: object) -> Function:
    compiler = partial(_njit, nogil=True, **options)
    try:
        return cast(Function, compiler(cache=True)(function))
    except RuntimeError:  # numba has found no folder that it may write to
        return cast(Function, compiler(cache=False)(function))
