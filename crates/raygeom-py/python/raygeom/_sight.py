"""What viewers see."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Exclusions, Floats, Indices, Shape, common_shape, floats, length, spread, unwrap_scalar
from ._base import Base
from ._filters import Filters, explains_filters, native_filters
from ._views import Views

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Each of these takes 1.5 to 3 GB.
_MAX_VIEW_COUNT = 10_000_000
_MAX_VERTEX_COUNT = 200_000_000
_MAX_PAIR_COUNT = 100_000_000


class Sight(Base):
    @explains_filters
    def view(
        self,
        points: ArrayLike,
        max_distance: ArrayLike | None = None,
        *,
        heading: ArrayLike = 0.0,
        fov: ArrayLike = math.tau,
        tolerance: float | None = None,
        exclude: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> Views:
        """Returns the exact visibility polygon, or isovist, from each point, with its measures.

        Args:
            points: Positions of the shape (..., 2) in your coordinates, or Shapely points.
            max_distance: How far each viewer sees, in the scene's unit of distance. By default, the view
                is clipped to a box around the scene, and `Views.is_open` says whether it reaches that box.
            heading: The direction that each viewer faces, in radians from +x, or east, toward +y.
            fov: Each viewer's field of view, in radians, centred on its heading. By default, a full turn.
            tolerance: The maximum distance between an arc and the chords that replace it. By default,
                1/10,000 of the arc's radius.
            exclude: For each viewer, the index of one object to ignore, or -1 for none.
            **filters
        """
        viewers, own, shape = self._viewers("points", points, (max_distance, heading, fov), exclude)
        tolerance = None if tolerance is None else length("tolerance", tolerance)
        native = native_filters(filters, self._native)
        if (count := math.prod(shape)) > _MAX_VIEW_COUNT:
            raise ValueError(f"points: there are {count:,} viewers, and the limit is {_MAX_VIEW_COUNT:,}")
        return Views(
            shape, _core.view(self._native, native, count, viewers, tolerance, own, _MAX_VERTEX_COUNT)
        )

    @explains_filters
    def visibility(
        self,
        viewers: ArrayLike,
        targets: ArrayLike,
        max_distance: ArrayLike | None = None,
        *,
        heading: ArrayLike = 0.0,
        fov: ArrayLike = math.tau,
        exclude: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> NDArray[np.bool_]:
        """Returns whether each viewer sees each target, in the shape (viewers, targets).

        A target is seen if it is within the viewer's range and cone, and `is_blocked` is False between them.

        Args:
            viewers: Positions of the shape (..., 2) in your coordinates, or Shapely points.
            targets: Positions of the shape (..., 2), such as `facade_points(...).point`, or Shapely points.
            max_distance: How far each viewer sees, in the scene's unit of distance.
            heading: The direction that each viewer faces, in radians from +x, or east, toward +y.
            fov: Each viewer's field of view, in radians, centred on its heading. By default, a full turn.
            exclude: For each viewer, the index of one object to ignore, or -1 for none.
            **filters
        """
        eyes, own, shape = self._viewers("viewers", viewers, (max_distance, heading, fov), exclude)
        places = self._positions("targets", targets)
        matrix = np.empty(shape + places.shape[:-1], np.bool_)
        _core.visibility(self._native, native_filters(filters, self._native), eyes, places, own, matrix)
        return unwrap_scalar(matrix)

    def _viewers(
        self, name: str, points: Any, cones: tuple[Any, Any, Any], exclude: Any
    ) -> tuple[list[Floats], Indices | None, Shape]:
        """Returns the viewers' points, ranges, headings and widths, what each leaves out, and their shape."""
        places, own = self._positions(name, points, stacklevel=5), Exclusions(exclude)
        max_distance, heading, fov = cones
        given = {
            "max_distance": math.inf if max_distance is None else max_distance,
            "heading": heading,
            "fov": fov,
        }
        numbers = {key: floats(key, value) for key, value in given.items()}
        shapes = {name: places.shape[:-1], **{key: array.shape for key, array in numbers.items()}}
        shape = common_shape(**shapes, exclude=own.shape)
        arrays = [spread(places, shape, (2,)), *(spread(array, shape) for array in numbers.values())]
        return arrays, own.spread(shape), shape

    @overload
    def intervisibility(
        self,
        points: ArrayLike,
        max_distance: float | None = None,
        *,
        pairs: Literal[False] = False,
        **filters: Unpack[Filters],
    ) -> NDArray[np.bool_]: ...
    @overload
    def intervisibility(
        self,
        points: ArrayLike,
        max_distance: float | None = None,
        *,
        pairs: Literal[True],
        **filters: Unpack[Filters],
    ) -> Indices: ...
    @explains_filters
    def intervisibility(
        self,
        points: ArrayLike,
        max_distance: float | None = None,
        *,
        pairs: bool = False,
        **filters: Unpack[Filters],
    ) -> NDArray[np.bool_] | Indices:
        """Returns which pairs of N points have a clear line of sight.

        With `skip_inside`, a pair ignores the objects that contain either of its points.

        Args:
            points: Positions of the shape (N, 2) in your coordinates, or Shapely points.
            max_distance: The longest line of sight, in the scene's unit of distance. By default, unlimited.
            pairs: If True, returns the sorted pairs (i, j) with i < j, as an array of the shape (M, 2).
                By default, returns a symmetric (N, N) array of bool, whose diagonal is False.
            **filters
        """
        places = self._positions("points", points)
        if places.ndim != 2:
            raise ValueError(f"points: expected the shape (N, 2), not {places.shape}")
        native, reach = native_filters(filters, self._native), length("max_distance", max_distance)
        if pairs:
            return _core.visible_pairs(self._native, native, places, reach, _MAX_PAIR_COUNT).reshape(-1, 2)
        matrix = np.zeros((len(places), len(places)), np.bool_)
        _core.sight_matrix(self._native, native, places, reach, matrix)
        return matrix
