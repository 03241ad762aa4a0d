"""A scene's shapes, for Matplotlib and for Shapely."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Indices, split
from ._base import Base
from ._geometry import import_shapely


class Drawing(Base):
    def _lines(self, of: Literal["objects", "merged", "regions"]) -> tuple[Floats, Indices]:
        """Returns the vertices, and each line's index, part, number of vertices, and whether it is solid."""
        coordinates, table = _core.lines(self._native, of)
        return coordinates.reshape(-1, 2), table.reshape(-1, 4).T

    def outlines(self) -> list[Floats]:
        """Returns the objects' outlines as arrays of the shape (points, 2), as for a `LineCollection`.

        A map's tiles or cells are merged, so only their outer edges are drawn.
        """
        vertices, (_, _, sizes, _) = self._lines("merged")
        return split(vertices, sizes)

    @property
    def geometries(self) -> NDArray[np.object_]:
        """An array of each object as a Shapely geometry at its current pose, by object index.

        A circle becomes a 64-sided polygon, and a removed or empty object is None. Filter out misses before
        indexing with `hits.index`, since -1 would select the last object.
        """
        shapely = import_shapely()
        vertices, (index, part, sizes, is_solid) = self._lines("objects")
        line = np.repeat(np.arange(len(sizes)), sizes)
        is_first, is_ring = np.diff(part, prepend=-1) > 0, (is_solid > 0) & (sizes > 3)
        # A solid that has collapsed is the line or the point that it covers.
        is_ring &= is_ring[is_first][part]
        is_point = is_first & (sizes <= 1 + is_solid)
        is_line = is_first & ~is_ring & ~is_point
        lines = np.full(len(sizes), None)
        lines[is_point] = shapely.points(vertices[(np.cumsum(sizes) - 1)[is_point]])
        for make, chosen in [(shapely.linearrings, is_ring), (shapely.linestrings, is_line)]:
            make(vertices[chosen[line]], indices=line[chosen[line]], out=lines)
        parts = lines[is_first]
        if is_ring.any():
            shapely.polygons(lines[is_ring], indices=part[is_ring], out=parts)
        # Rings are filled by the even-odd rule, so one that follows the first need not be a hole in it.
        has_rings = np.flatnonzero(shapely.get_num_interior_rings(parts))
        parts[has_rings] = shapely.make_valid(parts[has_rings])

        geometries, owners = np.full(self._native.next_index(), None), index[is_first]
        geometries[owners] = parts
        for owner in np.unique(owners[1:][np.diff(owners) == 0]):
            own = parts[slice(*np.searchsorted(owners, [owner, owner + 1]))]
            kinds = {
                "Polygon": shapely.multipolygons,
                "LineString": shapely.multilinestrings,
                "Point": shapely.multipoints,
            }
            kind, *others = {geometry.geom_type for geometry in own}
            geometries[owner] = kinds.get("" if others else kind, shapely.geometrycollections)(own)
        return geometries

    def plot(self, ax: Any = None, **style: Any) -> Any:
        """Draws the scene with Matplotlib, over its `extent` and to scale, and returns the axes.

        Solids are filled, and a grid's unknown cells and a level's triggers are pale grey.

        Args:
            ax: The axes to draw on. By default, pyplot's current axes.
            **style: Properties for the objects' `PathCollection`, such as `color` or `alpha`.
        """
        from matplotlib.collections import PathCollection

        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.gca()
        solids, walls = _paths(*self._lines("merged"))
        regions, _ = _paths(*self._lines("regions"))
        looks: list[tuple[list[Any], dict[str, Any]]] = [
            (regions, {"facecolor": "0.9", "linewidth": 0}),
            (solids, {"facecolor": "0.6", "edgecolor": "0.15", "linewidth": 0.6}),
            (walls, {"edgecolor": "0.15", "linewidth": 1.2}),
        ]
        for paths, look in looks:
            collection = PathCollection(paths, zorder=0.9, **look)
            collection.update({} if paths is regions else style)
            if paths is walls:
                collection.set_facecolor("none")
            ax.add_collection(collection, autolim=False)
        if (corners := self._extent_corners()) is not None:
            ax.update_datalim(corners)
            ax.autoscale_view()
            ax.set_aspect(
                1 / math.cos(math.radians(corners[:, 1].mean())) if self._native.is_geographic() else 1
            )
        if self._native.is_y_down():
            ax.yaxis.set_inverted(True)
        return ax


def _paths(vertices: Floats, table: Indices) -> tuple[list[Any], list[Any]]:
    """Returns a Matplotlib path for each solid, and one for each wall."""
    from matplotlib.path import Path

    _, parts, sizes, is_solid = table
    solids: dict[int, list[Path]] = {}
    walls = []
    for line, part, is_ring in zip(split(vertices, sizes), parts, is_solid, strict=True):
        if not is_ring:
            walls.append(Path(line))
            continue
        # Matplotlib fills by the nonzero rule, so a hole must wind against the first ring.
        (x, y), rings = (line - line[0]).T, solids.setdefault(part, [])
        is_clockwise = x[:-1] @ y[1:] < x[1:] @ y[:-1]
        rings.append(Path(line if is_clockwise == bool(rings) else line[::-1], closed=True))
    return [Path.make_compound_path(*rings) for rings in solids.values()], walls
