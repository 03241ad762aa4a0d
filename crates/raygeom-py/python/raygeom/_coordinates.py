"""Checks for mistakes of coordinate system, which would otherwise give nonsense in silence."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from . import _core
from ._arrays import Floats
from ._files import MapWarning


def crs_of(value: Any) -> Any:
    """The pyproj CRS of a GeoSeries or the like, or None. A plain table may have a column of that name."""
    crs = getattr(value, "crs", None)
    return crs if hasattr(crs, "is_geographic") else None


def proj_string(crs: Any) -> str | None:
    """The form in which the native half takes a pyproj CRS. A local or engineering system has none."""
    if not hasattr(crs, "is_geographic") or not (crs.is_geographic or crs.is_projected):
        return None
    with warnings.catch_warnings():
        # pyproj warns that this form drops details of the datum, on which no distance depends.
        warnings.simplefilter("ignore", UserWarning)
        try:
            return str(crs.to_proj4())
        except RuntimeError:
            # A few projections have no PROJ string. None is a Mercator, so all are used as they are.
            return None


def _horizontal(crs: Any) -> Any:
    """A system without its heights. pyproj has `to_2d` from version 3.6."""
    crs = crs.sub_crs_list[0] if crs.is_compound else crs
    return crs.to_2d() if len(crs.axis_info) > 2 and hasattr(crs, "to_2d") else crs


def _agree(crs: Any, own: Any) -> bool:
    """Whether two systems have the same x and y. `own` may be any name that a file gave."""
    try:
        return bool(_horizontal(crs).equals(_horizontal(crs.from_user_input(own)), ignore_axis_order=True))
    except RuntimeError:
        return False


def check_crs(name: str, crs: Any, scene: _core.Scene, own: Any) -> None:
    """Refuses an argument in the system `crs`, unless that suits a scene whose own system is `own`."""
    own = own or ("EPSG:4326" if scene.is_geographic() else None)
    if own is not None and not _agree(crs, own):
        raise ValueError(f"{name}: it is in {crs}, but the scene is in {own}; use to_crs")
    if own is None and crs.is_geographic and len(scene):
        raise ValueError(
            f"{name}: it is in {crs}, but the scene is planar; use to_crs, or make the scene with "
            "geographic=True"
        )


def bounds_of(corners: Any) -> tuple[float, float, float, float] | None:
    if corners is None:
        return None
    (left, bottom), (right, top) = np.min(corners, axis=0).tolist(), np.max(corners, axis=0).tolist()
    return left, bottom, right, top


def warn_if_far(name: str, places: Floats, scene: _core.Scene, stacklevel: int = 4) -> None:
    """Only the first position is looked at, since a mistaken convention affects them all."""
    if places.size and (hint := scene.diagnose_position(x := places.item(0), y := places.item(1))):
        warnings.warn(f"{name}: ({x}, {y}) is far from the scene; {hint}", MapWarning, stacklevel=stacklevel)
