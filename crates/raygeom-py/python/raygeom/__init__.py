"""Fast, exact 2D ray casting for NumPy: lidar scans, lines of sight and isovists.

>>> import raygeom
>>> scene = raygeom.Scene()
>>> scene.add_polygons([[(4, -1), (6, -1), (6, 1), (4, 1)]])
array([0])
>>> float(scene.cast((0, 0), (1, 0)).distance)
4.0

A `Scene` comes from a file (`open`), from Shapely (`Scene.from_shapely`) or from an occupancy grid
(`Scene.from_occupancy`). Positions are in your own coordinates, and angles in radians from +x toward +y.
"""

from importlib.metadata import version as _version

from ._files import Label, MapWarning, Marker
from ._filters import Filters
from ._lidar import Lidar
from ._results import FacadePoints, Hits, Nearest, Sides, Sightings
from ._scene import Scene, open
from ._views import Views

__all__ = [
    "FacadePoints",
    "Filters",
    "Hits",
    "Label",
    "Lidar",
    "MapWarning",
    "Marker",
    "Nearest",
    "Scene",
    "Sides",
    "Sightings",
    "Views",
    "open",
]
__version__ = _version("raygeom")

# Pickles and help then name each class as users do, wherever it is defined.
for _name in __all__:
    globals()[_name].__module__ = __name__
