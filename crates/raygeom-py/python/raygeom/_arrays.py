"""From what callers pass to the flat arrays that the native half reads."""

from __future__ import annotations

import math
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.int64]
Shape: TypeAlias = tuple[int, ...]

_Scalar = TypeVar("_Scalar", bound=np.generic)
_FLOAT64 = np.dtype(np.float64)


def as_array(name: str, value: Any) -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name}: it has masked values; fill them or leave their rows out")
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name}: its rows differ in length") from error


def floats(name: str, value: Any, width: int | None = None) -> Floats:
    """An aligned float64 array in C order, whose last axis is `width` long if that is given."""
    array = value if type(value) is np.ndarray else as_array(name, value)
    if array.dtype is not _FLOAT64 or not (array.flags.c_contiguous and array.flags.aligned):
        array = _converted(name, array)
    if width is not None and array.shape[-1:] != (width,):
        if array.shape != (0,):
            raise ValueError(f"{name}: expected the shape (..., {width}), not {array.shape}")
        array = array.reshape(0, width)
    return array


def _converted(name: str, array: NDArray[Any]) -> Floats:
    if array.dtype.kind == "O":
        for row, item in enumerate(array.flat):
            if isinstance(item, (str, bytes, complex)) or not hasattr(item, "__float__"):
                row //= array.shape[-1] if array.ndim > 1 else 1
                raise TypeError(f"{name}: row {row}: expected a number, not {type(item).__name__}")
    elif array.dtype.kind not in "fiub":
        raise TypeError(f"{name}: expected real numbers, not {array.dtype}")
    try:
        return np.array(array, dtype=np.float64, order="C")
    except OverflowError as error:
        raise ValueError(f"{name}: {error}") from None


def indices(name: str, value: Any) -> Indices:
    array = as_array(name, list(value) if isinstance(value, (set, frozenset)) else value)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name}: expected indices, which are whole numbers, not {array.dtype}")
    return np.array(array, dtype=np.int64, order="C")


def length(name: str, value: Any) -> float:
    """One number that is not negative. None stands for no limit."""
    array = floats(name, math.inf if value is None else value)
    if array.ndim or not array >= 0:
        raise ValueError(f"{name}: expected one number that is not negative, not {value!r}")
    return float(array)


def common_shape(**shapes: Shape) -> Shape:
    """The shape that the arguments' rows broadcast to."""
    distinct = {shape for shape in shapes.values() if shape}
    if len(distinct) <= 1:
        return distinct.pop() if distinct else ()
    try:
        return np.broadcast_shapes(*distinct)
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise ValueError(f"the rows of these arguments do not broadcast together: {listed}") from None


def spread(array: NDArray[_Scalar], shape: Shape, row: Shape = ()) -> NDArray[_Scalar]:
    """An array with a row for each place in `shape`, or with one row that stands for them all."""
    if array.shape == shape + row or array.size == math.prod(row):
        return array
    return np.ascontiguousarray(np.broadcast_to(array, shape + row))


class Exclusions:
    """The `exclude` argument, which most calls leave out."""

    __slots__ = ("_indices", "shape")

    def __init__(self, exclude: Any) -> None:
        self._indices = None if exclude is None else indices("exclude", exclude)
        self.shape: Shape = () if self._indices is None else self._indices.shape

    def spread(self, shape: Shape) -> Indices | None:
        return None if self._indices is None else spread(self._indices, shape)


def split(values: NDArray[_Scalar], sizes: Any) -> list[NDArray[_Scalar]]:
    """Consecutive pieces of these sizes."""
    return np.split(values, np.cumsum(sizes, dtype=np.int64))[:-1]


def unwrap_scalar(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Returns a result with no axes as a number that `round` and `json.dumps` accept."""
    if getattr(array, "ndim", None) != 0:
        return array
    # NumPy's float64 is a Python float too. The declared type is that of a batch, which most calls are.
    return cast("NDArray[_Scalar]", np.float64(array) if array.dtype.kind == "f" else array.item())
