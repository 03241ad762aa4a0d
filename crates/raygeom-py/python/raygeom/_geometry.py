"""Geometries, from Shapely or from arrays, as flat tables of parts."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Indices, as_array, floats

# Shapely numbers its types, and those from MultiPoint on have parts.
_POINT, _POLYGON, _MULTIPOINT = 0, 3, 4

MOST_OBJECTS, _MOST_VERTICES = 16_000_000, 200_000_000


def check_size(name: str, objects: int, vertices: int = 0) -> None:
    """Refuses what is past the limits of a scene file. Call this before taking memory for it."""
    for count, most, what in [(objects, MOST_OBJECTS, "objects"), (vertices, _MOST_VERTICES, "vertices")]:
        if count > most:
            raise ValueError(f"{name}: that would make {count:,} {what}, and the limit is {most:,}")


@dataclass(frozen=True)
class Parts:
    """Many geometries, each of any number of polygons, lines or circles."""

    count: int
    coordinates: Floats
    ring_sizes: Indices
    table: Indices
    """For each part, the number of its geometry, its number of rings, and whether it is solid."""
    radii: Floats = field(default_factory=lambda: np.empty(0))

    def repeated(self, count: int) -> Parts:
        """This many copies of the only geometry."""
        check_size("poses", count * max(len(self.table), 1), count * len(self.coordinates))
        table = np.tile(self.table, (count, 1))
        table[:, 0] = np.repeat(np.arange(count), len(self.table))
        coordinates = np.tile(self.coordinates, (count, 1))
        return Parts(count, coordinates, np.tile(self.ring_sizes, count), table, np.tile(self.radii, count))


@dataclass(frozen=True)
class Batch:
    """What some geometries are, and where they go. See `add.rs`."""

    argument: str
    layer: str
    crs: str | None = None
    is_table: bool = False
    tags: str | None = None


def import_shapely() -> Any:
    try:
        import shapely
    except ImportError as error:
        raise ImportError("this needs Shapely 2: pip install shapely") from error
    return shapely


def _table(rows: Any, rings: Any, is_solid: Any) -> Indices:
    return np.stack(np.broadcast_arrays(rows, rings, is_solid), axis=1).astype(np.int64)


def _geometry_array(geometries: Any) -> NDArray[Any]:
    shapely = import_shapely()
    geometries = getattr(geometries, "geometry", geometries)
    if geometries is None or isinstance(geometries, shapely.Geometry):
        geometries = [geometries]
    elif isinstance(geometries, (str, bytes)) or not isinstance(geometries, Iterable):
        raise TypeError(f"geometries: expected Shapely geometries, not {type(geometries).__name__}")
    check_size("geometries", operator.length_hint(geometries))
    if hasattr(geometries, "__array__"):
        array = np.asarray(geometries, dtype=object).ravel()
    else:
        array = np.fromiter(geometries, dtype=object)
    for row in np.flatnonzero(~shapely.is_valid_input(array)):
        # Pandas marks a missing value with NaN or NA.
        kind = type(array[row]).__name__
        if kind != "NAType" and not (isinstance(array[row], float) and np.isnan(array[row])):
            raise TypeError(f"geometries: row {row}: expected a Shapely geometry or None, not {kind}")
    return np.where(shapely.is_geometry(array), array, np.array(None))


def get_tags(table: Any) -> str | None:
    """For a GeoDataFrame, returns the columns that decide which rows are solid, as a JSON list of rows."""
    if not hasattr(table, "columns") or not hasattr(table, "geometry"):
        return None
    keys = [
        key for key, dtype in table.dtypes.items() if _core.is_tag_key(str(key)) and dtype.name != "geometry"
    ]
    return str(table[keys].to_json(orient="records", default_handler=str)) if keys else "[]"


def from_shapely(geometries: Any) -> Parts:
    shapely = import_shapely()
    parts = _geometry_array(geometries)
    count, rows = len(parts), np.arange(len(parts))
    # Making a Shapely object for each part or ring is slow, so only those that have several are split.
    while (has_parts := (types := shapely.get_type_id(parts)) >= _MULTIPOINT).any():
        pieces, owners = shapely.get_parts(parts[has_parts], return_index=True)
        parts = np.concatenate([parts[~has_parts], pieces])
        rows = np.concatenate([rows[~has_parts], rows[has_parts][owners]])
    order, sizes = np.argsort(rows, kind="stable"), shapely.get_num_coordinates(parts)
    check_size("geometries", len(parts), int(sizes.sum()))
    order = order[sizes[order] > 0]
    parts, rows = parts[order], rows[order]

    rings = 1 + shapely.get_num_interior_rings(parts)
    ring_sizes = np.repeat(sizes[order], rings).astype(np.int64)
    ring_sizes[np.repeat(rings > 1, rings)] = shapely.get_num_coordinates(shapely.get_rings(parts[rings > 1]))
    return Parts(
        count, shapely.get_coordinates(parts), ring_sizes, _table(rows, rings, types[order] == _POLYGON)
    )


def from_vertices(name: str, lines: Any, *, is_solid: bool) -> Parts:
    if not isinstance(lines, Iterable):
        raise TypeError(f"{name}: expected a sequence of arrays of vertices, not {type(lines).__name__}")
    check_size(name, operator.length_hint(lines))
    arrays = [floats(f"{name}: row {row}", line, 2) for row, line in enumerate(lines)]
    for row, array in enumerate(arrays):
        if array.ndim != 2:
            raise ValueError(f"{name}: row {row}: expected the shape (vertices, 2), not {array.shape}")
    sizes = np.array([len(array) for array in arrays], dtype=np.int64)
    check_size(name, len(sizes), int(sizes.sum()))
    coordinates = np.concatenate([np.empty((0, 2)), *arrays])
    return Parts(len(arrays), coordinates, sizes[sizes > 0], _table(np.flatnonzero(sizes), 1, is_solid))


def footprint_of(value: Any) -> Parts:
    """Returns the parts of one Shapely geometry, or of the polygon with these vertices."""
    shapely = sys.modules.get("shapely")
    if shapely is not None and isinstance(value, shapely.Geometry):
        parts = from_shapely(value)
    else:
        vertices = floats("footprint", value, 2)
        if vertices.ndim != 2:
            raise ValueError(f"footprint: expected the shape (vertices, 2), not {vertices.shape}")
        parts = Parts(1, vertices, np.array([len(vertices)], np.int64), np.array([[0, 1, 1]], np.int64))
    if not len(parts.coordinates):
        raise ValueError("footprint: it is empty")
    return parts


def circles(radii: Floats) -> Parts:
    """Circles about zero."""
    count = len(radii)
    return Parts(
        count, np.zeros((count, 2)), np.ones(count, np.int64), _table(np.arange(count), 1, True), radii
    )


def positions(name: str, value: Any) -> Floats:
    """An array of the shape (..., 2), from numbers or from Shapely points."""
    shapely = sys.modules.get("shapely")
    array = as_array(name, getattr(value, "geometry", value))
    if shapely is None or array.dtype.kind != "O" or not shapely.is_geometry(array).any():
        return floats(name, array, 2)
    points = np.where(shapely.is_geometry(array), array, np.array(None)).ravel()
    for row in np.flatnonzero((shapely.get_type_id(points) != _POINT) | shapely.is_empty(points)):
        raise ValueError(f"{name}: row {row}: expected a point, not {array.flat[row]!r:.60}")
    return floats(name, shapely.get_coordinates(points).reshape(*array.shape, 2), 2)
