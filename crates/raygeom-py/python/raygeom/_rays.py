"""Rays and scans."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import (
    Exclusions,
    Floats,
    Indices,
    Shape,
    Singles,
    common_shape,
    floats,
    length,
    spread,
    unwrap_scalar,
)
from ._base import Base
from ._filters import Filters, explains_filters, native_filters
from ._lidar import Lidar
from ._results import Hits, allocate_hits

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The items of these are found by position. Those of a pandas Series, for one, are found by label.
_BY_POSITION = (np.ndarray, tuple, list)


class Rays(Base):
    @explains_filters
    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike | None = None,
        *,
        radius: float = 0.0,
        exclude: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """Returns the closest hit of each ray. The arguments broadcast, except for the last axis of x, y.

        Args:
            origins: Positions of the shape (..., 2) in your coordinates, or Shapely points.
            directions: Non-zero vectors of the shape (..., 2), which need not be normalised. In a lon/lat or
                Mercator scene, they are (east, north).
            max_distance: How far each ray goes, in the scene's unit of distance. By default, without limit.
            radius: Sweeps a circle of this radius instead. A hit's point is then the point of contact.
            exclude: For each ray, the index of one object to ignore, or -1 for none.
            **filters
        """
        starts, aims = self._positions("origins", origins), floats("directions", directions, 2)
        reaches = floats("max_distance", math.inf if max_distance is None else max_distance)
        own = Exclusions(exclude)
        shape = common_shape(
            origins=starts.shape[:-1],
            directions=aims.shape[:-1],
            max_distance=reaches.shape,
            exclude=own.shape,
        )
        radius = length("radius", 0 if radius is None else radius)
        rays, hits = (
            (spread(starts, shape, (2,)), spread(aims, shape, (2,)), spread(reaches, shape)),
            allocate_hits(shape),
        )
        _core.cast(self._native, native_filters(filters, self._native), rays, radius, own.spread(shape), hits)
        return Hits(*hits)

    @explains_filters
    def is_blocked(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        exclude: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> NDArray[np.bool_]:
        """Returns whether any object blocks the line of sight from each start to its end.

        A touch blocks, even at an end. Between points on outlines, use `allow_touch=True`.

        Args:
            starts: Positions of the shape (..., 2) in your coordinates, or Shapely points.
            ends: Positions of the shape (..., 2), or Shapely points. They broadcast with `starts`.
            exclude: For each line, the index of one object to ignore, or -1 for none.
            **filters
        """
        first, last, own = (
            self._positions("starts", starts),
            self._positions("ends", ends),
            Exclusions(exclude),
        )
        shape = common_shape(starts=first.shape[:-1], ends=last.shape[:-1], exclude=own.shape)
        first, last, blocked = (
            spread(first, shape, (2,)),
            spread(last, shape, (2,)),
            np.empty(shape, np.bool_),
        )
        _core.is_blocked(
            self._native, native_filters(filters, self._native), first, last, own.spread(shape), blocked
        )
        return unwrap_scalar(blocked)

    @explains_filters
    def scan(
        self,
        poses: ArrayLike,
        lidar: Lidar,
        *,
        exclude: ArrayLike | None = None,
        out: Singles | None = None,
        **filters: Unpack[Filters],
    ) -> Singles:
        """Returns the range of each beam from each pose, as float32 of the shape (..., beams).

        As in ROS, a range is inf for a miss, and -inf for a hit nearer than the lidar's `range_min`.

        Args:
            poses: The robots' x, y and heading in radians, of the shape (..., 3).
            lidar: The beams, and where the sensor sits on the robot.
            exclude: For each pose, the index of one object to ignore, such as the robot that carries the
                lidar, or -1 for none.
            out: An array to fill and return, instead of a new one.
            **filters
        """
        native = native_filters(filters, self._native)
        if exclude is None and out is None and type(poses) in _BY_POSITION and isinstance(lidar, Lidar):
            ranges = _core.scan_one(self._native, native, poses, lidar._fan)
            if ranges is not None:
                return ranges
        places, own, shape = self._sensors(poses, lidar, exclude)
        ranges = np.empty(shape, np.float32) if out is None or not _can_be_filled(out, shape) else out
        _core.scan(self._native, native, places, lidar._fan, own, ranges)
        if out is None or out is ranges:
            return ranges
        out[...] = ranges
        return out

    @explains_filters
    def scan_hits(
        self, poses: ArrayLike, lidar: Lidar, *, exclude: ArrayLike | None = None, **filters: Unpack[Filters]
    ) -> Hits:
        """Returns what each beam of a scan hits and where, in the shape (..., beams).

        Hits nearer than the lidar's `range_min` are included.

        Args:
            poses: The robots' x, y and heading in radians, of the shape (..., 3).
            lidar: The beams, and where the sensor sits on the robot.
            exclude: For each pose, the index of one object to ignore, such as the robot that carries the
                lidar, or -1 for none.
            **filters
        """
        places, own, shape = self._sensors(poses, lidar, exclude)
        hits = allocate_hits(shape)
        _core.scan_hits(self._native, native_filters(filters, self._native), places, lidar._fan, own, hits)
        return Hits(*hits)

    def _sensors(self, poses: Any, lidar: Lidar, exclude: Any) -> tuple[Floats, Indices | None, Shape]:
        """Returns the poses, what each leaves out, and the shape of the results."""
        if not isinstance(lidar, Lidar):
            raise TypeError(f"lidar: expected a raygeom.Lidar, not {type(lidar).__name__}")
        places, own = self._poses(poses, stacklevel=5), Exclusions(exclude)
        shape = common_shape(poses=places.shape[:-1], exclude=own.shape)
        return spread(places, shape, (3,)), own.spread(shape), shape + lidar._beams


def _can_be_filled(out: Any, shape: Shape) -> bool:
    """Whether the native half can write straight into an array, which must be fit to take the results."""
    if not isinstance(out, np.ndarray) or out.dtype != np.float32:
        raise TypeError(f"out: expected an array of float32, not {getattr(out, 'dtype', type(out).__name__)}")
    if out.shape != shape:
        raise ValueError(f"out: expected the shape {shape}, not {out.shape}")
    flags = out.flags
    if not flags.writeable:
        raise ValueError("out: it is read-only")
    return flags.c_contiguous and flags.aligned
