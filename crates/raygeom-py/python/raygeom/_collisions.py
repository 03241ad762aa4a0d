"""What points and footprints are in, near or moving toward."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Exclusions, Indices, common_shape, floats, spread, unwrap_scalar
from ._base import Base
from ._filters import Filters, explains_filters, native_filters
from ._geometry import footprint_of
from ._results import Hits, Nearest, allocate_hits

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Collisions(Base):
    @explains_filters
    def index_at(
        self, points: ArrayLike, *, exclude: ArrayLike | None = None, **filters: Unpack[Filters]
    ) -> Indices:
        """Returns the lowest index of the objects that each point is in or on, or -1 in free space.

        Args:
            points: Positions of the shape (..., 2) in your coordinates, or Shapely points.
            exclude: For each point, the index of one object to ignore, or -1 for none.
            **filters
        """
        places, own = self._positions("points", points), Exclusions(exclude)
        shape = common_shape(points=places.shape[:-1], exclude=own.shape)
        found, native = np.empty(shape, np.int64), native_filters(filters, self._native)
        _core.contains(self._native, native, spread(places, shape, (2,)), own.spread(shape), found)
        return unwrap_scalar(found)

    @explains_filters
    def nearest(
        self,
        points: ArrayLike,
        max_distance: ArrayLike | None = None,
        *,
        exclude: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> Nearest:
        """Returns the nearest object to each point, with the distance, which is 0 from inside.

        Args:
            points: Positions of the shape (..., 2) in your coordinates, or Shapely points.
            max_distance: The search radius, in the scene's unit of distance. By default, unlimited.
            exclude: For each point, the index of one object to ignore, such as the robot there, or -1.
            **filters
        """
        places, own = self._positions("points", points), Exclusions(exclude)
        limits = floats("max_distance", math.inf if max_distance is None else max_distance)
        shape = common_shape(points=places.shape[:-1], max_distance=limits.shape, exclude=own.shape)
        found = (np.empty(shape, np.float32), np.empty(shape, np.int64), np.empty((*shape, 2)))
        inputs = [spread(places, shape, (2,)), spread(limits, shape)]
        _core.nearest(self._native, native_filters(filters, self._native), inputs, own.spread(shape), found)
        return Nearest(*found)

    @explains_filters
    def overlaps(
        self,
        footprint: Any,
        poses: ArrayLike,
        *,
        exclude: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> NDArray[np.bool_]:
        """Returns whether a footprint, at each pose, overlaps or touches anything.

        Args:
            footprint: A Shapely geometry, or a polygon's vertices of the shape (vertices, 2). It may be
                concave. Draw it about (0, 0) and facing +x, in the scene's unit of distance.
            poses: The x, y and heading in radians of each placement, of the shape (..., 3).
            exclude: For each pose, the index of one object to ignore, such as the robot itself, or -1.
            **filters
        """
        places, own = self._poses(poses), Exclusions(exclude)
        shape = common_shape(poses=places.shape[:-1], exclude=own.shape)
        if filters.get("skip_inside"):
            raise ValueError("skip_inside: it would leave out all that overlaps; use exclude or ignore")
        found, native = np.empty(shape, np.bool_), native_filters(filters, self._native)
        places = spread(places, shape, (3,))
        _core.overlaps(self._native, native, footprint_of(footprint), places, own.spread(shape), found)
        return unwrap_scalar(found)

    @explains_filters
    def sweep(
        self,
        footprint: Any,
        poses: ArrayLike,
        motions: ArrayLike,
        *,
        exclude: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """Returns the first hit of a footprint that moves from each pose without rotating (a shape cast).

        The distance is inf if the whole motion is free, and 0 if the footprint touches something at the
        start. To move along or away from a wall that it rests on, use `allow_touch=True`.

        Args:
            footprint: A Shapely geometry, or a polygon's vertices of the shape (vertices, 2). It may be
                concave. Draw it about (0, 0) and facing +x, in the scene's unit of distance.
            poses: The x, y and heading in radians of each start, of the shape (..., 3).
            motions: Displacements along the scene's x and y, or east and north, of the shape (..., 2).
            exclude: For each pose, the index of one object to ignore, such as the robot itself, or -1.
            **filters
        """
        places, steps, own = self._poses(poses), floats("motions", motions, 2), Exclusions(exclude)
        shape = common_shape(poses=places.shape[:-1], motions=steps.shape[:-1], exclude=own.shape)
        hits, native = allocate_hits(shape), native_filters(filters, self._native)
        moves = [spread(places, shape, (3,)), spread(steps, shape, (2,))]
        _core.sweep(self._native, native, footprint_of(footprint), moves, own.spread(shape), hits)
        return Hits(*hits)
