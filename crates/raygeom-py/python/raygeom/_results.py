"""What queries return: named arrays that have an entry for each query."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Indices, Shape, Singles, unwrap_scalar

if TYPE_CHECKING:
    from typing_extensions import Self


class _Table:
    """Named arrays, whose `len` and `[]` work on their entries. Unpacking gives the arrays.

    Its fields are its annotations. The fields of a single entry are plain numbers.
    """

    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._fields = tuple(inspect.get_annotations(cls))

    # Pickles call this with the arrays, and do not call `__init__`.
    def __new__(cls, *arrays: Any) -> Self:
        table = super().__new__(cls)
        vars(table).update(zip(cls._fields, map(unwrap_scalar, arrays), strict=True))
        return table

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self._asdict().values())

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, name) for name in self._fields)

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        # NumPy and pandas would take each field for a row.
        name = type(self).__name__
        raise TypeError(f"{name} is not an array; use its fields, or pd.DataFrame(result._asdict())")

    def _asdict(self) -> dict[str, NDArray[Any]]:
        return dict(zip(self._fields, self, strict=True))

    def _replace(self, **arrays: NDArray[Any]) -> Self:
        return type(self)(*(self._asdict() | arrays).values())

    def __len__(self) -> int:
        return len(np.atleast_1d(next(iter(self))))

    def __getitem__(self, key: Any) -> Self:
        keys, arrays = key if isinstance(key, tuple) else (key,), [np.asarray(array) for array in self]
        # An ellipsis must not reach the axis of x and y.
        return type(self)(
            *(array[(*keys, *[slice(None)] * (array.ndim - arrays[0].ndim))] for array in arrays)
        )

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={array!r}" for name, array in self._asdict().items())
        return f"{type(self).__name__}({fields})"


@final
class Hits(_Table):
    """The closest hit of each ray or sweep. One that starts in or on an object hits it at distance 0.

    `len(hits)` counts the rays, and indexing applies to every array: `hits[hits.index >= 0]` drops misses.

    Attributes:
        distance: How far the ray or footprint travelled, in the scene's unit of distance. inf for a miss.
        index: The index of the object that was hit, or -1 for a miss.
        point: The point of contact, in your coordinates, with x and y on the last axis. NaN for a miss.
        normal: The surface's unit normal at the hit, which faces the ray. NaN for a miss.
    """

    distance: Singles
    index: Indices
    point: Floats
    normal: Singles


HitArrays: TypeAlias = tuple[Singles, Indices, Floats, Singles]


def allocate_hits(shape: Shape) -> HitArrays:
    pairs = (*shape, 2)
    return (
        np.empty(shape, np.float32),
        np.empty(shape, np.int64),
        np.empty(pairs),
        np.empty(pairs, np.float32),
    )


@final
class Nearest(_Table):
    """The nearest object to each query point. `len` counts the points, and indexing applies to every array.

    Attributes:
        distance: The distance to the object, in the scene's unit of distance. 0 from inside, and inf if
            no object is in range.
        index: The index of the nearest object, or -1 if none is in range.
        point: The nearest point on the object, in your coordinates. From inside, the query point itself.
            NaN if no object is in range.
    """

    distance: Singles
    index: Indices
    point: Floats


@final
class FacadePoints(_Table):
    """Points along outlines, ordered by object. `len` counts them, and indexing applies to every array.

    Attributes:
        point: Positions of the shape (points, 2), in your coordinates. Each is just outside its object.
        heading: The direction in which the facade faces, in radians from +x, or east, toward +y.
        index: The index of the object that each point belongs to.
    """

    point: Floats
    heading: Floats
    index: Indices


@final
class Sightings(_Table):
    """How much of each object is visible in each view: one entry per pair, sorted by view, then by index.

    Attributes:
        view: The index of the view in the flattened array of viewers.
        index: The index of the visible object.
        angle: The total angle that the object's visible parts subtend, in radians.
        length: The visible length of the object's outline, in the scene's unit of distance.
    """

    view: Indices
    index: Indices
    angle: Floats
    length: Floats


@final
class Sides(_Table):
    """An entry for each side of each visibility polygon, counter-clockwise (from +x toward +y).

    Attributes:
        view: The index of the view in the flattened array of viewers.
        kind: "wall" on an object, "occluding" along a sight line past a corner, "range" at `max_distance`,
            or "cone" at the edge of `fov`.
        index: The index of the object that a "wall" side lies on, or -1 for any other kind.
        edge: The index of the edge that a "wall" side lies on, within its part of the object. -1 for a
            circle or any other kind of side.
        start: The side's first vertex, in your coordinates.
        end: The side's second vertex, in your coordinates.
    """

    view: Indices
    kind: NDArray[np.str_]
    index: Indices
    edge: Indices
    start: Floats
    end: Floats
