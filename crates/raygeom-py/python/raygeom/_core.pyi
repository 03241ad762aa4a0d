from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Indices, Singles
from ._filters import NativeFilters
from ._geometry import Batch, Parts
from ._results import HitArrays

__all__ = [
    "Fan",
    "Outlines",
    "Scene",
    "add",
    "cast",
    "contains",
    "facade_points",
    "free_points",
    "from_occupancy",
    "is_blocked",
    "is_tag_key",
    "label",
    "lines",
    "list_measure_names",
    "nearest",
    "open",
    "overlaps",
    "pickled",
    "picture",
    "remove",
    "rows",
    "save",
    "scan",
    "scan_hits",
    "scan_one",
    "set_poses",
    "sight_matrix",
    "sweep",
    "unpickled",
    "view",
    "visibility",
    "visible_pairs",
]

_Views: TypeAlias = tuple[Outlines, Floats, Indices, Floats]
_Pickle: TypeAlias = tuple[bytes, list[int], list[tuple[int, bool]], list[tuple[str, int]], int, bool]
_Placements: TypeAlias = tuple[float | None, list[tuple[int, list[float] | None, list[float] | None]]]

@final
class Scene:
    def __new__(cls) -> Scene: ...
    def __len__(self) -> int: ...
    def indices(self) -> list[int]: ...
    def layers(self) -> list[tuple[str, int]]: ...
    def is_geographic(self) -> bool: ...
    def is_y_down(self) -> bool: ...
    def next_index(self) -> int: ...
    def has_unposed_objects(self) -> bool: ...
    def get_layer_mask(self, name: str) -> int: ...
    def diagnose_position(self, x: float, y: float) -> str | None: ...
    def get_bounds(self) -> list[float] | None: ...
    def get_extent_corners(self) -> list[list[float]] | None: ...

@final
class Fan:
    def __new__(cls, angles: Floats, range_min: float, range_max: float, mount: Sequence[float]) -> Fan: ...

@final
class Outlines:
    def rings(self) -> tuple[Floats, Indices]: ...
    def sides(self) -> tuple[Floats, NDArray[np.int32], Indices]: ...

def add(scene: Scene, parts: Parts, poses: Floats | None, batch: Batch) -> tuple[int, str | None]: ...
def is_tag_key(key: str) -> bool: ...
def list_measure_names() -> list[str]: ...
def remove(scene: Scene, indices: Indices) -> None: ...
def set_poses(scene: Scene, indices: Indices, poses: Floats) -> None: ...
def open(path: str, options: str, conditions: list[str]) -> tuple[Scene, str]: ...
def from_occupancy(
    cells: NDArray[np.int8], width: int, resolution: float, origin: Sequence[float], options: str
) -> tuple[Scene, str]: ...
def label(scene: Scene, index: int) -> str: ...
def save(scene: Scene, path: str, crs: str | None) -> None: ...
def rows(scene: Scene) -> Indices: ...
def pickled(scene: Scene) -> tuple[_Pickle, _Placements, Path | None]: ...
def unpickled(pickle: _Pickle, placements: _Placements | None, partial_file: str | None) -> Scene: ...
def picture(scene: Scene) -> str: ...
def lines(scene: Scene, of: str) -> tuple[Floats, Indices]: ...
def facade_points(
    scene: Scene,
    filters: NativeFilters,
    distances: tuple[float, float | None, float | None],
    max_count: float,
) -> tuple[Floats, Indices]: ...
def cast(
    scene: Scene,
    filters: NativeFilters,
    rays: tuple[Floats, Floats, Floats],
    radius: float,
    exclude: Indices | None,
    hits: HitArrays,
) -> None: ...
def is_blocked(
    scene: Scene,
    filters: NativeFilters,
    starts: Floats,
    ends: Floats,
    exclude: Indices | None,
    out: NDArray[np.bool_],
) -> None: ...
def contains(
    scene: Scene, filters: NativeFilters, points: Floats, exclude: Indices | None, out: Indices
) -> None: ...
def free_points(
    scene: Scene,
    filters: NativeFilters,
    corners: Sequence[Sequence[float]],
    samples: Floats | tuple[float, int],
    clearance: float,
) -> Floats: ...
def nearest(
    scene: Scene,
    filters: NativeFilters,
    inputs: Sequence[Floats],
    exclude: Indices | None,
    out: tuple[Singles, Indices, Floats],
) -> None: ...
def overlaps(
    scene: Scene,
    filters: NativeFilters,
    footprint: Parts,
    poses: Floats,
    exclude: Indices | None,
    out: NDArray[np.bool_],
) -> None: ...
def sweep(
    scene: Scene,
    filters: NativeFilters,
    footprint: Parts,
    moves: Sequence[Floats],
    exclude: Indices | None,
    hits: HitArrays,
) -> None: ...
def visibility(
    scene: Scene,
    filters: NativeFilters,
    viewers: Sequence[Floats],
    targets: Floats,
    exclude: Indices | None,
    out: NDArray[np.bool_],
) -> None: ...
def sight_matrix(
    scene: Scene, filters: NativeFilters, points: Floats, max_distance: float, out: NDArray[np.bool_]
) -> None: ...
def visible_pairs(
    scene: Scene, filters: NativeFilters, points: Floats, max_distance: float, max_pair_count: int
) -> Indices: ...
def scan(
    scene: Scene, filters: NativeFilters, poses: Floats, fan: Fan, exclude: Indices | None, out: Singles
) -> None: ...
def scan_one(scene: Scene, filters: NativeFilters, pose: object, fan: Fan) -> Singles | None: ...
def scan_hits(
    scene: Scene, filters: NativeFilters, poses: Floats, fan: Fan, exclude: Indices | None, hits: HitArrays
) -> None: ...
def view(
    scene: Scene,
    filters: NativeFilters,
    count: int,
    viewers: Sequence[Floats],
    tolerance: float | None,
    exclude: Indices | None,
    max_vertex_count: int,
) -> _Views: ...
