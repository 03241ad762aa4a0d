"""Making and editing scenes."""

from __future__ import annotations

import json
import math
import operator
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _geometry
from ._arrays import Floats, Indices, as_array, common_shape, floats, length, spread, unwrap_scalar
from ._arrays import indices as as_indices
from ._collisions import Collisions
from ._coordinates import bounds_of, check_crs, crs_of, proj_string
from ._drawing import Drawing
from ._files import Label, MapWarning, Marker, convert_conditions, convert_markers, label_of, words
from ._rays import Rays
from ._sampling import Sampling
from ._sight import Sight

# A notebook would stall on a picture of more objects than this.
_MOST_DRAWN = 50_000


class Scene(Rays, Collisions, Sight, Sampling, Drawing):
    """A set of solids and walls, each with an integer index, for ray casts, scans and visibility queries.

    `Scene()` is empty. Positions are float64 in your own coordinates. The scene stores them as float32
    relative to a local origin, which is chosen to suit the widest geometry that has been added.

    The scene's unit of distance is that of your coordinates, except that for lon/lat and Mercator it is
    metres on the ground. If objects tie for the closest hit or the nearest point, the lowest index wins.

    Threads may query and edit one scene at once. A query sees the scene as it was when the query began.

    Example::

        scene = raygeom.Scene()
        [wall] = scene.add_walls([[(4, -1), (4, 1)]])
        hits = scene.cast((0, 0), [(1, 0), (-1, 0)])
        assert hits.index.tolist() == [wall, -1]
        assert hits.distance[0] == 4

    Attributes:
        crs: The coordinate system of the source file or GeoSeries, or None if it had none.
        markers: The source's labelled points, such as spawn points.
        tile_size: The width and height of the source's tiles or cells, or None if it has none.
        report: A text summary of the import: objects per layer, what was skipped, and the unit of distance.
    """

    def __init__(self) -> None:
        self._native = _core.Scene()
        self.crs = None
        self.markers: list[Marker] = []
        self.tile_size: tuple[float, float] | None = None
        self.report = ""
        self._rows: Indices = np.empty(0, np.int64)

    @classmethod
    def from_shapely(
        cls, geometries: Any, *, geographic: bool | None = None, layer: str = "default"
    ) -> Scene:
        """Creates a scene from Shapely geometries. Object `i` is `geometries[i]`, even if it is multi-part.

        Polygons are solid, lines are walls, and a point blocks only a ray that meets it exactly.
        A GeoDataFrame is read as a GeoJSON file is: points among its shapes become `markers`, and rows that
        OpenStreetMap's tags mark as roads, land use or underground are left out and counted in `report`.
        Pass its `.geometry` to take every row.

        Args:
            geometries: Any sequence of Shapely geometries, a GeoSeries or a GeoDataFrame. Some may be
                empty or None.
            geographic: Whether positions are longitude and latitude. Distances are then in metres, and
                directions are east and north. By default a GeoSeries' CRS decides, and a Mercator one
                gives distances in ground metres too. With False, positions are used as they are.
            layer: The name of the layer to put the objects on.
        """
        scene = cls()
        scene._add_shapely(geometries, None, layer, geographic, is_map=True)
        return scene

    @classmethod
    def from_occupancy(
        cls,
        grid: ArrayLike,
        resolution: float = 1.0,
        origin: ArrayLike = (0.0, 0.0, 0.0),
        *,
        threshold: float = 65,
        unknown: bool = False,
        separate_tiles: bool = False,
    ) -> Scene:
        """Creates a scene from an occupancy grid. As in ROS's `OccupancyGrid`, row 0 is at the origin.

        Args:
            grid: An array of the shape (rows, columns). Its values are bool, or from 0 to 100 with -1 or
                NaN for unknown cells.
            resolution: The width of a cell, in metres or any other unit of distance.
            origin: The x and y of the outer corner of cell [0, 0], and optionally a yaw in radians.
            threshold: Cells with at least this value are occupied.
            unknown: If True, unknown cells and the area outside the grid are solid too.
            separate_tiles: If True, each cell is a separate object. By default, neighbours are merged.
        """
        cells, pose = _occupancy(grid, length("threshold", threshold)), floats("origin", origin)
        if pose.shape not in [(2,), (3,)] or not np.isfinite(pose).all():
            raise ValueError(f"origin: expected a finite x, y and yaw, not {origin!r}")
        size = _check_resolution(resolution)
        options = json.dumps({"unknown_cells": bool(unknown), "separate_tiles": bool(separate_tiles)})
        corner = [*pose.tolist(), 0.0][:3]
        return cls._read(lambda: _core.from_occupancy(cells, cells.shape[1], size, corner, options), "")

    @classmethod
    def _read(cls, read: Callable[[], tuple[_core.Scene, str]], prefix: str) -> Scene:
        scene = cls()
        scene._native, text = read()
        about = json.loads(text)
        scene.crs = about["crs"]
        scene.markers = convert_markers(about["markers"])
        scene.tile_size = about["tile_size"] and tuple(about["tile_size"])
        scene.report, scene._rows = about["report"], _core.rows(scene._native)
        scene._corners = about["corners"] and np.array(about["corners"])
        for warning in about["warnings"]:
            warnings.warn(prefix + warning, MapWarning, stacklevel=3)
        return scene

    def add(self, geometries: Any, poses: ArrayLike | None = None, *, layer: str = "default") -> Indices:
        """Adds Shapely geometries and returns their indices, which are never reused.

        Polygons are solid, lines are walls, and a point blocks only a ray that meets it exactly.

        Args:
            geometries: One geometry, or a sequence of them.
            poses: An (x, y, heading) for each geometry, which is rotated about (0, 0) by the heading in
                radians and then moved. A single geometry is added once for each pose. In a geographic or
                Mercator scene, geometries with poses are in metres.
            layer: The name of the layer to put the objects on, which is created if it is new.
        """
        return self._add_shapely(geometries, poses, layer, None)

    def add_polygons(
        self, polygons: Iterable[ArrayLike], poses: ArrayLike | None = None, *, layer: str = "default"
    ) -> Indices:
        """Adds solid polygons and returns their indices. Needs no Shapely.

        Args:
            polygons: For each solid, its vertices in order, of the shape (vertices, 2).
            poses: An (x, y, heading) for each object, which is rotated about (0, 0) by the heading in
                radians and then moved.
            layer: The name of the layer to put the objects on, which is created if it is new.
        """
        parts = _geometry.from_vertices("polygons", polygons, is_solid=True)
        return self._add(parts, poses, _geometry.Batch("polygons", layer))[0]

    def add_walls(
        self, walls: Iterable[ArrayLike], poses: ArrayLike | None = None, *, layer: str = "default"
    ) -> Indices:
        """Adds polylines, which are walls of zero thickness, and returns their indices. Needs no Shapely.

        Args:
            walls: For each polyline, its vertices in order, of the shape (vertices, 2).
            poses: An (x, y, heading) for each object, which is rotated about (0, 0) by the heading in
                radians and then moved.
            layer: The name of the layer to put the objects on, which is created if it is new.
        """
        parts = _geometry.from_vertices("walls", walls, is_solid=False)
        return self._add(parts, poses, _geometry.Batch("walls", layer))[0]

    def add_circles(self, centers: ArrayLike, radii: ArrayLike, *, layer: str = "default") -> Indices:
        """Adds exact, solid circles and returns their indices. `set_poses` then places a circle's centre.

        Args:
            centers: Positions of the shape (..., 2) in your coordinates, or Shapely points.
            radii: A radius for each or one for all, in the scene's unit of distance.
            layer: The name of the layer to put the objects on, which is created if it is new.
        """
        _geometry.check_size("centers", operator.length_hint(centers))
        places, sizes = self._positions("centers", centers), floats("radii", radii)
        shape = common_shape(centers=places.shape[:-1], radii=sizes.shape)
        _geometry.check_size("centers", len(self) + math.prod(shape))
        places = np.broadcast_to(places, (*shape, 2)).reshape(-1, 2)
        for row in np.flatnonzero(~np.isfinite(places).all(axis=1)):
            raise ValueError(f"centers: row {row}: {places[row]} is not finite")
        parts = _geometry.circles(np.broadcast_to(sizes, shape).flatten())
        poses = np.column_stack([places, np.zeros(len(places))])
        return self._add(parts, poses, _geometry.Batch("radii", layer))[0]

    def _add_shapely(
        self, geometries: Any, poses: Any, layer: str, geographic: bool | None, *, is_map: bool = False
    ) -> Indices:
        crs = crs_of(geometries) if poses is None else None
        # Whatever has a pose is drawn in units of distance, and so suits any system.
        takes_crs = (
            crs is not None
            and self.crs is None
            and not self.is_geographic
            and not self._native.has_unposed_objects()
        )
        if crs is not None and not takes_crs:
            check_crs("geometries", crs, self._native, self.crs)
        system = None
        if geographic and not getattr(crs, "is_geographic", False):
            system = "+proj=longlat"
        elif takes_crs and (geographic is None or geographic):
            system = proj_string(crs)
        elif not takes_crs and self.crs is None and "+proj=merc " in (proj_string(crs) or ""):
            raise ValueError(f"geometries: it is in {crs}, but the scene is planar; add the map first")
        is_table = is_map or (poses is None and hasattr(geometries, "iloc"))
        tags = _geometry.get_tags(geometries) if is_table else None
        batch = _geometry.Batch("geometries", layer, system, is_table, tags)
        added, details = self._add(_geometry.from_shapely(geometries), poses, batch)
        if crs is not None and self.crs is None:
            self.crs = crs
        if is_map:
            self._corners = details["corners"] and np.array(details["corners"])
        if system and details["unit"]:
            self.report = f"distances are in {details['unit']}\n"
        if is_table and len(added):
            unnumbered = np.full(added[0] - len(self._rows), -1)
            self._rows = np.concatenate([self._rows, unnumbered, np.arange(len(added))])
            self.markers = self.markers + convert_markers(details["markers"])
            self.report += details["skipped"] and f'layer "{layer}": {details["skipped"]}\n'
        return added

    def _add(self, parts: _geometry.Parts, poses: Any, batch: _geometry.Batch) -> tuple[Indices, Any]:
        """Returns the new indices, and what else the native half reports."""
        if poses is not None and parts.count == 1:
            parts = parts.repeated(floats("poses", poses, 3).size // 3)
        places = None if poses is None else _poses_for((parts.count,), poses)
        if not isinstance(batch.layer, str):
            raise TypeError(f"layer: expected a name, not {type(batch.layer).__name__}")
        _geometry.check_size(batch.argument, len(self) + max(parts.count, len(parts.table)))
        first, text = _core.add(self._native, parts, places, batch)
        details = json.loads(text) if text else {}
        for warning in details.get("warnings", []):
            stacklevel = 4 if batch.argument == "geometries" else 3
            warnings.warn(f"{batch.argument}: {warning}", MapWarning, stacklevel=stacklevel)
        return np.arange(first, first + parts.count, dtype=np.int64), details

    def remove(self, indices: ArrayLike) -> None:
        """Removes the objects that have these `indices`. The indices of other objects do not change."""
        _core.remove(self._native, as_indices("indices", indices))

    def set_poses(self, indices: ArrayLike, poses: ArrayLike) -> None:
        """Sets the position and heading of objects.

        The geometry, as it was added, is rotated about (0, 0) and then moved, so centre a robot on (0, 0).
        If any pose is invalid, an error is raised and nothing moves.

        Args:
            indices: The indices of the objects to place.
            poses: An (x, y, heading in radians) for each object, of the shape (..., 3), or one for all.
        """
        moved = as_indices("indices", indices)
        _core.set_poses(self._native, moved, _poses_for(moved.shape, poses))

    def __len__(self) -> int:
        return len(self._native)

    @property
    def indices(self) -> Indices:
        """The indices of all objects in the scene, in ascending order."""
        return np.array(self._native.indices(), dtype=np.int64)

    @property
    def is_geographic(self) -> bool:
        """Whether positions are longitude and latitude, while distances are in metres."""
        return self._native.is_geographic()

    @property
    def layers(self) -> dict[str, int]:
        """The bit mask of each layer, by name. The mask is 0 for a layer of the file that was not loaded."""
        return dict(self._native.layers())

    @property
    def bounds(self) -> tuple[float, float, float, float] | None:
        """The current (min x, min y, max x, max y) of all objects, or None if the scene is empty."""
        bounds = self._native.get_bounds()
        return None if bounds is None else (bounds[0], bounds[1], bounds[2], bounds[3])

    @property
    def extent(self) -> tuple[float, float, float, float] | None:
        """The (min x, min y, max x, max y) of the source map or grid, which later edits do not change.

        For a scene that began empty, this is the bounds of the objects that have no pose or, if there are
        none, of all objects. It is None if such a scene has no objects.
        """
        return bounds_of(self._extent_corners())

    def rows(self, indices: ArrayLike) -> Indices:
        """Returns each object's row in the table that it came from, counted from 0.

        That table is a GeoJSON file, what `from_shapely` was given, or a GeoSeries or a GeoDataFrame that was
        added. Any other object gives -1, and so does a miss. `iloc` would take -1 as the last row, so
        join with `table.reset_index(drop=True).reindex(rows)`, which gives NaN there.

        Args:
            indices: Objects' indices in any shape, such as `hits.index`. They may since have been removed.
        """
        numbers = as_indices("indices", indices)
        for row in np.flatnonzero((numbers < -1) | (numbers >= self._native.next_index())):
            raise ValueError(f"indices: row {row}: nothing has had the index {numbers.flat[row]}")
        rows, is_known = np.full_like(numbers, -1), (numbers >= 0) & (numbers < len(self._rows))
        rows[is_known] = self._rows[numbers[is_known]]
        return unwrap_scalar(rows)

    def label(self, index: int) -> Label:
        """Returns the `Label` of the object at `index`: its name, id and properties in the source file."""
        number = as_indices("index", index)
        if number.size != 1:
            raise ValueError(f"index: expected one index, not the shape {number.shape}")
        return label_of(json.loads(_core.label(self._native, number.item())))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves a raygeom scene file to `path`, atomically.

        Indices are not preserved: in the file, each part of a multi-part geometry is a separate object.

        Raises:
            FileExistsError: If `path` holds anything but a scene file, such as the map that was opened.
        """
        _core.save(self._native, _path(path), None if self.crs is None else str(self.crs))

    def __repr__(self) -> str:
        return f"<Scene of {len(self)} objects>"

    def _repr_svg_(self) -> str | None:
        return _core.picture(self._native) if len(self) <= _MOST_DRAWN else None

    def __getstate__(self) -> dict[str, Any]:
        native, placements, path = _core.pickled(self._native)
        return {
            **vars(self),
            "_native": native,
            "_placements": placements,
            "_partial_file": path and str(path),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        placements, path = vars(self).pop("_placements", None), vars(self).pop("_partial_file", None)
        self._native = _core.unpickled(state["_native"], placements, path)
        if "_rows" not in state:
            # The first form of pickle has rows only in a file's labels. Otherwise an index was a row.
            rows = _core.rows(self._native)
            self._rows = rows if (rows >= 0).any() or self.tile_size else np.arange(len(rows))


def open(
    path: str | os.PathLike[str],
    *,
    layer: str | Iterable[str] | None = None,
    add_layer: str | Iterable[str] | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    solid: Literal["fill", "stroke", "both"] | None = None,
    separate_tiles: bool = False,
    unknown: bool = False,
    resolution: float | None = None,
    planar: bool = False,
) -> Scene:
    """Opens a scene file, Tiled map or world, GeoJSON, SVG, ROS map, image or Moving AI grid.

    Objects are indexed in the file's order, and `Scene.label` gives each one's name and properties.
    Anything doubtful about the file is reported as a `MapWarning`.

    Args:
        path: The file to open. Its format is detected from its content.
        layer: Imports everything on these layers, and nothing else.
        add_layer: Imports these layers in addition to what would otherwise be imported.
        where: Imports only objects whose properties match at least one of these conditions: "key",
            "key=value", or a dict from keys to values, in which True is any value.
        solid: For SVG, which part of a shape blocks rays. For GeoJSON, "fill" makes closed lines solid.
        separate_tiles: Imports each tile or cell as a separate object. By default, neighbours are merged.
        unknown: For a ROS map, makes unknown cells and the area outside the image solid too.
        resolution: Opens a bare image as a ROS map whose pixels are this many metres wide.
        planar: For GeoJSON, reads positions as plain x and y, and not as lon/lat or Mercator.

    Raises:
        OSError: If a file cannot be read.
        ValueError: If the file is malformed, unsupported or over a size limit, or has nothing solid.
    """
    if solid not in (None, "fill", "stroke", "both"):
        raise ValueError(f"solid: expected 'fill', 'stroke' or 'both', not {solid!r}")
    options = {
        "layers": words("layer", layer),
        "extra_layers": words("add_layer", add_layer),
        "conditions": convert_conditions(where) if isinstance(where, Mapping) else [],
        "solid": solid,
        "resolution": None if resolution is None else _check_resolution(resolution),
        "separate_tiles": bool(separate_tiles),
        "unknown_cells": bool(unknown),
        "planar": bool(planar),
    }
    conditions = [] if isinstance(where, Mapping) else words("where", where)
    name = _path(path)
    return Scene._read(lambda: _core.open(name, json.dumps(options), conditions), f"{name}: ")


def _check_resolution(value: Any) -> float:
    if not 0 < (resolution := length("resolution", value)) < math.inf:
        raise ValueError(f"resolution: expected a number above zero, not {value}")
    return resolution


def _path(path: Any) -> str:
    if not isinstance(path, (str, bytes, os.PathLike)):
        raise TypeError(f"path: expected a string or a Path, not {type(path).__name__}")
    return os.fsdecode(path)


def _poses_for(shape: tuple[int, ...], poses: Any) -> Floats:
    places = floats("poses", poses, 3)
    if places.size != 3 and places.shape != (*shape, 3):
        raise ValueError(f"poses: expected the shape {(*shape, 3)}, or one pose for all, not {places.shape}")
    return spread(places, shape, (3,))


def _occupancy(grid: Any, threshold: float) -> np.typing.NDArray[np.int8]:
    """The cells as 100, 0 and -1. A masked cell is unknown, as it is in arrays from ros_numpy."""
    values = as_array("grid", np.ma.filled(grid.astype(float), -1) if np.ma.is_masked(grid) else grid)
    if values.ndim != 2:
        raise ValueError(f"grid: expected the shape (rows, columns), not {values.shape}")
    if values.dtype.kind not in "fiub":
        raise TypeError(f"grid: expected bool or real numbers, not {values.dtype}")
    if values.dtype.kind == "b":
        return np.ascontiguousarray(values, dtype=np.int8) * np.int8(100)
    is_unknown = (values == -1) | np.isnan(values)
    for row, column in np.argwhere(((values < 0) | (values > 100)) & ~is_unknown)[:1]:
        raise ValueError(f"grid: row {row}: {values[row, column]} is not from 0 to 100, or -1 for unknown")
    if threshold > 1 and (values > 0).any() and not (values > 1).any():
        raise ValueError(
            "grid: its values are from 0 to 1, not 0 to 100; pass an array of bool, or a threshold"
        )
    return np.ascontiguousarray(np.where(is_unknown, np.int8(-1), (values >= threshold) * np.int8(100)))
