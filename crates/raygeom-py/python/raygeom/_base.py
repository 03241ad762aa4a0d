"""What the parts of `Scene` share."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _core
from ._arrays import Floats, floats
from ._coordinates import check_crs, crs_of, warn_if_far
from ._geometry import positions


class Base:
    _native: _core.Scene
    crs: Any
    # The corners of the map or grid that the scene was made from, in order round it.
    _corners: Floats | None = None

    def _positions(self, name: str, value: Any, stacklevel: int = 4) -> Floats:
        if (crs := crs_of(value)) is not None:
            check_crs(name, crs, self._native, self.crs)
        places = positions(name, value)
        warn_if_far(name, places, self._native, stacklevel)
        return places

    def _poses(self, value: Any, stacklevel: int = 4) -> Floats:
        places = floats("poses", value, 3)
        warn_if_far("poses", places, self._native, stacklevel)
        return places

    def _extent_corners(self) -> Floats | None:
        if self._corners is not None:
            return self._corners
        corners = self._native.get_extent_corners()
        return None if corners is None else np.array(corners)
