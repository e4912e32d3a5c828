"""NumPy arrays, read whole by NumPy itself. It is never imported: an array proves it is loaded.

Each reader returns ``None`` if some value is at fault, and leaves it to the reader of rows to
name the cell.
"""

import sys
from array import array
from collections.abc import Sequence
from math import inf
from typing import Any

from ..._errors import InvalidInputError
from ..lattice import MAX_COST, Lattice, layout_of


def is_matrix(matrix: Any, axes: int = 2) -> bool:
    """Whether this is an array of real numbers or truth values, with so many axes."""
    numpy = sys.modules.get("numpy")
    is_array = numpy is not None and isinstance(matrix, numpy.ndarray)
    return is_array and matrix.ndim == axes and matrix.dtype.kind in "biuf"


def read_costs(matrix: Any) -> Lattice | None:
    """Read entry costs. Masked cells are walls."""
    numpy = sys.modules["numpy"]
    values = numpy.asarray(unmasked(matrix, 0))
    with numpy.errstate(over="ignore"):
        costs = padded_array(values, "f8" if values.dtype.kind == "f" else values.dtype)
    if not values.min() > 0 or values.max() == inf:
        costs[(costs <= 0) | (costs == inf)] = 0
    costliest = costs.max().item()
    if not costliest <= MAX_COST:
        return None
    cheapest = costs.min(where=costs > 0, initial=costliest).item()
    is_whole = costliest < 256 and costliest == int(costliest) and cheapest == int(cheapest)
    if is_whole and ((small := costs.astype("u1")) == costs).all():
        bounds = int(cheapest) or 1, int(costliest) or 1
        return Lattice(values.shape, small.tobytes(), bounds, is_from_numpy=True)
    doubles = as_doubles(costs)
    return Lattice(values.shape, doubles, (float(cheapest), float(costliest)), is_from_numpy=True)


def read_mask(matrix: Any, walkable: bool) -> Lattice | None:
    """Read truth values. Masked cells are walls."""
    values = sys.modules["numpy"].asarray(unmasked(matrix, not walkable))
    if values.dtype.kind == "f" and (values != values).any():
        return None
    is_open = values != 0 if walkable else values == 0
    return Lattice(values.shape, padded_array(is_open, "u1").tobytes(), (1, 1), is_from_numpy=True)


def unmasked(values: Any, filler: float) -> Any:
    """A masked array with its masked cells filled in; anything else as it is."""
    return values.filled(filler) if hasattr(values, "filled") else values


def padded_array(values: Any, dtype: object) -> Any:
    """A flat copy, laid out as the costs of a lattice are."""
    flat = sys.modules["numpy"].zeros(layout_of(values.shape).size, dtype)
    _inside(flat, values.shape)[...] = values
    return flat


def as_doubles(flat: Any) -> "array[float]":
    """A copy of a flat array that needs no NumPy."""
    doubles = array("d")
    doubles.frombytes(flat.astype("f8", copy=False).view("u1").data)
    return doubles


def _inside(flat: Any, shape: tuple[int, ...]) -> Any:
    """A view of the cells in a flat array, without the border."""
    steps = [step * flat.itemsize for step in layout_of(shape).strides]
    return sys.modules["numpy"].ndarray(shape, flat.dtype, flat, sum(steps), steps)


def layers_of(given: Any) -> Any:
    """The layers of a NumPy array, each still an array; anything else as it is."""
    return list(given) if getattr(given, "ndim", 0) == 3 else given


def unpadded(values: Sequence[float], lattice: Lattice) -> Any:
    """A value for each index of a lattice, as an array of the shape of its grid."""
    numpy = sys.modules["numpy"]
    if isinstance(values, list):  # Told their number, NumPy reads them in one pass.
        values = numpy.fromiter(values, float, len(values))
    return _inside(numpy.asarray(values, float), lattice.shape)


def padded_seeds(matrix: Any, lattice: Lattice) -> "array[float]":
    """An array of a lattice's shape by index, with infinity for walls and where it has no value."""
    numpy, shape = sys.modules["numpy"], lattice.shape
    values = numpy.asarray(unmasked(matrix.astype(float), inf))
    if values.shape != shape or not ((abs(values) <= MAX_COST) | numpy.isinf(values)).all():
        raise InvalidInputError(
            f"an array of seeds must have the grid's shape, {shape}, and no NaN or huge number"
        )
    seeds = padded_array(values, "f8")
    seeds[numpy.isinf(seeds) | (numpy.asarray(memoryview(lattice.costs)) == 0)] = inf
    return as_doubles(seeds)
