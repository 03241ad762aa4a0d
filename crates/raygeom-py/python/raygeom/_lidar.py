"""A sensor's beams."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, floats, length

_MOST_BEAMS = 1 << 20
_LASER_SCAN_FIELDS = frozenset(
    [
        "header",
        "angle_min",
        "angle_max",
        "angle_increment",
        "time_increment",
        "scan_time",
        "range_min",
        "range_max",
        "ranges",
        "intensities",
    ]
)


class Lidar:
    """A lidar's beam angles, range limits and mount. Create it once, and pass it to `Scene.scan`.

    Args:
        angles: Each beam's angle from the heading, in radians toward +y, in any order.
        range_min: A hit that is nearer than this distance is reported as -inf, as in ROS.
        range_max: A beam that meets nothing within this distance is reported as inf.
        mount: The sensor's pose on the robot: forward and left offsets, in the scene's unit of distance,
            and a rotation in radians. Ranges are measured from the sensor.
    """

    __slots__ = ("_angles", "_beams", "_fan", "_mount", "_range")

    def __init__(
        self,
        angles: ArrayLike,
        range_min: float = 0.0,
        range_max: float | None = math.inf,
        mount: ArrayLike = (0.0, 0.0, 0.0),
    ) -> None:
        self._angles = np.array(floats("angles", angles), ndmin=1)
        self._angles.flags.writeable = False
        if self._angles.ndim != 1:
            raise ValueError(f"angles: expected the shape (beams,), not {self._angles.shape}")
        for row in np.flatnonzero(~np.isfinite(self._angles)):
            raise ValueError(f"angles: row {row}: {self._angles[row]} is not a finite number")
        for row in np.flatnonzero(np.abs(self._angles) > 2 * math.tau):
            raise ValueError(f"angles: row {row}: {self._angles[row]} is over two turns; angles are radians")
        self._range = (
            length("range_min", 0 if range_min is None else range_min),
            length("range_max", range_max),
        )
        place = floats("mount", mount)
        if place.shape != (3,):
            raise ValueError(f"mount: expected x, y and a heading, not the shape {place.shape}")
        self._mount: tuple[float, float, float] = (place.item(0), place.item(1), place.item(2))
        self._fan = _core.Fan(self._angles, *self._range, self._mount)
        self._beams = self._angles.shape

    @classmethod
    def from_laser_scan(
        cls, scan: Any = None, /, *, mount: ArrayLike = (0.0, 0.0, 0.0), **fields: Any
    ) -> Lidar:
        """Creates a lidar from a ROS `LaserScan` message, a dict of its fields, or its fields as keywords.

        Args:
            scan: The `LaserScan` message, or a dict of its fields.
            mount: The sensor's pose on the robot: forward and left offsets, and a rotation in radians.
            **fields: `LaserScan` fields, which override those of `scan`. `angle_min` and `angle_increment`
                are required, in radians. The number of beams comes from `ranges`, or from `angle_max` if that
                list is absent or abbreviated. `range_min` and `range_max` are optional.
        """
        for unknown in sorted(fields.keys() - _LASER_SCAN_FIELDS):
            raise TypeError(f"{unknown}: a LaserScan has no such field")

        def field(name: str) -> Any:
            return fields.get(
                name, scan.get(name) if isinstance(scan, Mapping) else getattr(scan, name, None)
            )

        def number(name: str) -> float:
            value = None if field(name) is None else floats(name, field(name))
            if value is None or value.ndim or not np.isfinite(value):
                raise ValueError(f"{name}: expected a finite number, not {field(name)!r}")
            return float(value)

        first, ranges = number("angle_min"), field("ranges")
        # `ros2 topic echo` ends a long list with "...", or prints a description in its place.
        is_complete = ranges is not None and not (len(ranges) and isinstance(ranges[-1], str))
        beams = len(ranges) if is_complete else 0
        # Drivers compute the increment as the span over the beams less one, which for one beam is NaN.
        is_one_beam = beams == 1 or (not beams and number("angle_max") == first)
        step = 0.0 if is_one_beam else number("angle_increment")
        if not is_one_beam and (not beams or field("angle_max") is not None):
            steps = (number("angle_max") - first) / step if step else math.nan
            if not beams and not 0 <= steps < _MOST_BEAMS:
                raise ValueError(f"angle_increment: steps of {step} do not lead from angle_min to angle_max")
            # Drivers differ by one beam on whether angle_max is included.
            if 0 < beams < steps - 0.5:
                raise ValueError(
                    f"ranges: it has {beams} values, but the angles give {steps + 1:.0f} beams; "
                    "pass the whole list, or ranges=None"
                )
            # The fields are float32, so the last beam may pass angle_max by their rounding error.
            beams = beams or math.floor(steps + 1e-6 * (steps + abs(first / step))) + 1
        angles = first + step * np.arange(beams or 1)
        return cls(angles, field("range_min"), field("range_max"), mount)

    @property
    def angles(self) -> Floats:
        """Each beam's angle from the heading, in radians."""
        return self._angles

    @property
    def range_min(self) -> float:
        """The minimum range, in the scene's unit of distance. A nearer hit is reported as -inf."""
        return self._range[0]

    @property
    def range_max(self) -> float:
        """The maximum range, in the scene's unit of distance. A beam with no hit within it gives inf."""
        return self._range[1]

    @property
    def mount(self) -> tuple[float, float, float]:
        """The sensor's pose on the robot: forward offset, left offset and rotation in radians."""
        return self._mount

    def __len__(self) -> int:
        return len(self._angles)

    def __repr__(self) -> str:
        return f"<Lidar of {len(self)} beams, from {self.range_min:g} to {self.range_max:g}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._angles, *self._range, self._mount)
