"""Points in free space, and along facades."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._arrays import Floats, length
from ._base import Base
from ._filters import Filters, explains_filters, native_filters
from ._results import FacadePoints

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_POINTS = 50_000_000
# Random points are given up on if fewer than one in this many are free.
_MOST_TRIES = 10_000


class Sampling(Base):
    @explains_filters
    def free_points(
        self,
        spacing: float | None = None,
        *,
        count: int | None = None,
        clearance: float = 0.0,
        seed: int | np.random.Generator | None = None,
        **filters: Unpack[Filters],
    ) -> Floats:
        """Returns points in free space within the scene's `extent`, in the shape (points, 2).

        A grid's unknown cells are not free, whether or not they were loaded as solid.

        Args:
            spacing: For points on a grid, the distance between them, in the scene's unit of distance.
            count: The number of uniformly random points. Give either this or `spacing`.
            clearance: The minimum distance from a point to any object, in the scene's unit of distance.
            seed: A number or a NumPy generator, for the random points.
            **filters
        """
        if (spacing is None) == (count is None):
            raise TypeError("free_points needs either a spacing or a count")
        if (corners := self._extent_corners()) is None:
            raise ValueError("the scene is empty, so it has no extent")
        native, least = native_filters(filters, self._native), length("clearance", clearance)

        def select_free(samples: Floats | tuple[float, int]) -> Floats:
            return _core.free_points(self._native, native, corners.tolist(), samples, least).reshape(-1, 2)

        if count is None:
            return select_free((length("spacing", spacing), _MOST_POINTS))

        if not 0 <= operator.index(count) <= _MOST_POINTS:
            raise ValueError(f"count: expected a number from 0 to {_MOST_POINTS:,}, not {count}")
        rng, found, tries = np.random.default_rng(seed), np.empty((0, 2)), 0
        while len(found) < count:
            if tries > _MOST_TRIES * (len(found) + 10):
                raise ValueError(f"clearance: only {len(found)} of {tries:,} random points have {least} free")
            batch = min(max(2 * count, tries, 64), 1 << 22)
            found, tries = np.concatenate([found, select_free(rng.random((batch, 2)))]), tries + batch
        return found[:count]

    @explains_filters
    def facade_points(
        self,
        spacing: float,
        *,
        offset: float | None = None,
        clearance: float | None = None,
        **filters: Unpack[Filters],
    ) -> FacadePoints:
        """Returns evenly spaced points along the outlines that face free space. Shared walls get none.

        The points lie just outside their objects, so they can be used directly as viewers or targets. A wall
        of zero thickness gets points on both sides.

        Args:
            spacing: The distance between points along an outline, in the scene's unit of distance, which
                is metres for lon/lat and Mercator. It is adjusted to divide each ring evenly.
            offset: How far the points stand out from the outline. By default 0.01, or a hundredth of the
                spacing if that is less.
            clearance: The minimum free distance in front of a facade. By default 0.1, or a tenth of the
                spacing if that is less.
            **filters
        """
        distances = (
            length("spacing", spacing),
            None if offset is None else length("offset", offset),
            None if clearance is None else length("clearance", clearance),
        )
        native = native_filters(filters, self._native)
        poses, index = _core.facade_points(self._native, native, distances, _MOST_POINTS)
        table = poses.reshape(-1, 3)
        return FacadePoints(table[:, :2].copy(), table[:, 2].copy(), index)
