"""Visibility polygons and their measures."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Indices, Shape, split, unwrap_scalar
from ._geometry import import_shapely
from ._results import Sides, Sightings

_SIDE_KINDS = np.array(["wall", "cone", "range", "occluding"])
_MEASURES = _core.list_measure_names()
_MEASURE_TYPES = {"objects": np.int64, "is_open": np.bool_}


def _runs(sizes: Indices, picks: Indices) -> tuple[Indices, Indices]:
    """Of a table in runs of these sizes, returns the entries of the picked runs, and their new numbers."""
    starts, counts = (np.cumsum(sizes) - sizes)[picks], sizes[picks]
    numbers = np.repeat(np.arange(len(picks)), counts)
    return (starts - (np.cumsum(counts) - counts))[numbers] + np.arange(len(numbers)), numbers


class Views:
    """The visibility polygons (isovists) of an array of viewers, with their measures. See `Scene.view`.

    Each measure is an array with one entry per viewer, in the scene's unit of distance. A viewer inside a
    solid has an empty polygon and zero measures. `views[0]` or `views[views.area > 100]` selects views.

    Attributes:
        area: The area of the visibility polygon, in square units.
        perimeter: The total length of the polygon's sides.
        occlusivity: The total length of the occluding sides, which are the edges of shadows.
        compactness: 4π · area / perimeter², which is 1 for a circle.
        min_radial, mean_radial, max_radial: The minimum, mean and maximum distance from the viewer to the
            polygon's boundary, over the angles in which the viewer can look.
        drift: The distance from the viewer to the polygon's centroid.
        objects: The number of visible objects.
        is_open: True where a view has no `max_distance` and sees out of the scene. It then ends at a box
            round the whole scene, so its measures depend on objects that are out of sight.
        sightings: Which objects are in sight, and how much of each shows. See `Sightings`.
    """

    # For a selection, the views that it is from and the numbers of those that it has.
    _source: tuple[Views, Indices] | None = None

    area: Floats
    perimeter: Floats
    occlusivity: Floats
    compactness: Floats
    min_radial: Floats
    mean_radial: Floats
    max_radial: Floats
    drift: Floats
    objects: Indices
    is_open: NDArray[np.bool_]

    def __init__(self, shape: Shape, native: _core._Views) -> None:
        outlines, measures, indices, sizes = native
        self._shape, self._outlines = shape, outlines
        for name, column in zip(_MEASURES, measures.reshape(-1, len(_MEASURES)).T, strict=True):
            setattr(
                self, name, unwrap_scalar(column.astype(_MEASURE_TYPES.get(name, np.float64)).reshape(shape))
            )
        counts = np.ravel(self.objects)
        self.sightings = Sightings(
            np.repeat(np.arange(len(counts)), counts), indices, sizes[::2], sizes[1::2]
        )

    @property
    def measures(self) -> dict[str, NDArray[Any]]:
        """Every measure by its name, flattened, as the columns for a DataFrame."""
        return {name: np.array(values).flatten() for name, values in self._measures().items()}

    def _measures(self) -> dict[str, Any]:
        # Views that an earlier release pickled do not say which of them are open.
        return {name: getattr(self, name) for name in _MEASURES if name in vars(self)}

    @cached_property
    def seen(self) -> list[Indices]:
        """For each view, the indices of the objects in sight."""
        return split(self.sightings.index, self.objects)

    @cached_property
    def _rings(self) -> tuple[Floats, Indices]:
        if self._source is not None:
            source, picks = self._source
            vertices, sizes = source._rings
            return vertices[_runs(sizes, picks)[0]], sizes[picks]
        coordinates, sizes = self._outlines.rings()
        return coordinates.reshape(-1, 2), sizes

    @cached_property
    def _sides(self) -> tuple[Floats, NDArray[np.int32], Indices]:
        """The compact form of `sides`: their starts, their places and edges, and how many each view has."""
        if self._source is not None:
            source, picks = self._source
            starts, codes, sizes = source._sides
            entries, _ = _runs(sizes, picks)
            return starts[entries], codes[entries], sizes[picks]
        if self._outlines is None:
            raise ValueError("these views were pickled by a release that kept no sides; compute them again")
        starts, codes, sizes = self._outlines.sides()
        return starts.reshape(-1, 2), codes.reshape(-1, 2), sizes

    @cached_property
    def sides(self) -> Sides:
        """Every side of every visibility polygon, with its kind and the object it lies on. See `Sides`."""
        (starts, codes, sizes), counts = self._sides, np.ravel(self.objects)
        view, (place, edge) = np.repeat(np.arange(len(sizes)), sizes), codes.T.astype(np.int64)
        index, is_wall = np.full(len(view), -1), place >= 0
        index[is_wall] = self.sightings.index[((np.cumsum(counts) - counts)[view] + place)[is_wall]]
        following, ends = np.arange(1, len(view) + 1), np.cumsum(sizes)[sizes > 0]
        following[ends - 1] = ends - sizes[sizes > 0]
        return Sides(view, _SIDE_KINDS[np.minimum(place, 0)], index, edge, starts, starts[following])

    @cached_property
    def outlines(self) -> list[Floats]:
        """Each polygon's vertices, counter-clockwise (from +x toward +y). The first is not repeated."""
        return split(*self._rings)

    @cached_property
    def polygons(self) -> Any:
        """The visibility polygons as a Shapely array, or one polygon for one viewer. Built on first use."""
        shapely = import_shapely()
        coordinates, sizes = self._rings
        polygons = np.full(len(sizes), shapely.Polygon(), dtype=object)
        if sizes.any():
            owners = np.repeat(np.arange(np.count_nonzero(sizes)), sizes[sizes > 0])
            polygons[sizes > 0] = shapely.polygons(shapely.linearrings(coordinates, indices=owners))
        return polygons.reshape(self._shape)[()]

    def __len__(self) -> int:
        return len(np.atleast_1d(self.area))

    def __getitem__(self, key: Any) -> Views:
        picks = np.asarray(np.arange(np.size(self.area)).reshape(self._shape or 1)[key])
        entries, numbers = _runs(np.ravel(self.objects), picks.ravel())
        views = object.__new__(Views)
        vars(views).update(
            {name: unwrap_scalar(np.ravel(values)[picks]) for name, values in self._measures().items()},
            sightings=self.sightings[entries]._replace(view=numbers),
            _shape=picks.shape,
            _source=(self, picks.ravel()),
        )
        return views

    def __repr__(self) -> str:
        return f"<Views from {np.size(self.area)} points>"

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "_rings": self._rings, "_outlines": None, "_source": None}
        with suppress(ValueError):
            state["_sides"] = self._sides
        return state
