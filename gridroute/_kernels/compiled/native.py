"""How a loop is compiled, and the memory that it works in."""

import mmap
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

_F = TypeVar("_F", bound=Callable[..., Any])
Ints: TypeAlias = NDArray[np.int32]
Indexes: TypeAlias = NDArray[np.uint32]
Floats: TypeAlias = NDArray[np.float64]
Bytes: TypeAlias = NDArray[np.uint8]

# An index of this type cannot count from the end, which saves a test at each use.
unsigned: Any = np.uint32
signed: Any = np.int64

NO_BYTES, NO_INTS, NO_FLOATS = np.frombuffer(b"", np.uint8), np.zeros(0, np.int32), np.zeros(0)

_LEAST_MAPPED = 2**16  # Bytes.
_JIT: Any = numba.njit
# No loop allocates, so none needs to count references to its arrays.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


def helper(function: _F) -> _F:
    """Compile a function as a part of each loop that calls it."""
    compiled: _F = _JIT(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return compiled


def loop(*examples: object) -> Callable[[_F], _F]:
    """Compile a function now, for arguments of just the types that the examples have."""

    def compile_now(function: _F) -> _F:
        try:
            dispatcher = _JIT(cache=True, **_OPTIONS)(function)
        except RuntimeError:  # There is no folder in which Numba may keep its cache.
            dispatcher = _JIT(**_OPTIONS)(function)
        _DISPATCHERS.append(dispatcher)
        compiled: _F = dispatcher.compile(tuple(map(numba.typeof, examples)))
        return compiled

    return compile_now


_DISPATCHERS: list[object] = []  # They own the machine code.


def zeros(count: int, dtype: Any) -> NDArray[Any]:
    """An array whose pages take neither time nor memory until they are used."""
    size = count * np.dtype(dtype).itemsize
    if size < _LEAST_MAPPED:
        return np.zeros(count, dtype)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), dtype)
