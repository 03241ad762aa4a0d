"""Places cameras to cover as much of a town's facades as possible. Name a GeoJSON file to use a real town."""

import sys

import matplotlib.pyplot as plt
import numpy as np
import raygeom
from matplotlib.collections import PolyCollection

CAMERAS, RANGE, FIELD_OF_VIEW, SPACING = 12, 70, np.radians(100), 3


def make_town(blocks: int) -> raygeom.Scene:
    """Returns blocks of terraced houses between crooked streets, in UTM metres. A few blocks are squares."""
    rng, scene, houses = np.random.default_rng(2), raygeom.Scene(), []
    crossings = 50 * np.indices((blocks + 1, blocks + 1)).transpose(1, 2, 0) + np.array([645_000, 5_772_000])
    crossings = crossings + rng.uniform(-12, 12, crossings.shape)
    for x, y in np.argwhere(rng.random((blocks, blocks)) > 0.15):
        corners = crossings[[x, x + 1, x + 1, x], [y, y, y + 1, y + 1]]
        a, b, c, d = corners + 0.25 * (corners.mean(axis=0) - corners)
        front, back = np.linspace(a, b, 4), np.linspace(d, c, 4)
        houses += [[front[i], front[i + 1], back[i + 1], back[i]] for i in range(3)]
    scene.add_polygons(houses)
    return scene


scene = raygeom.open(sys.argv[1]) if len(sys.argv) > 1 else make_town(5)
facade = scene.facade_points(spacing=SPACING)

# Each of some random places in the streets is tried with eight headings.
places = np.repeat(scene.free_points(count=1500, clearance=2, seed=1), 8, axis=0)
headings = np.resize(np.arange(8) * np.pi / 4, len(places))
sees = scene.visibility(places, facade.point, RANGE, heading=headings, fov=FIELD_OF_VIEW)

# This is the greedy set cover: each camera is the one that adds the most.
chosen, is_covered = [], np.zeros(len(facade), bool)
for _camera in range(CAMERAS):
    chosen.append(np.count_nonzero(sees & ~is_covered, axis=1).argmax())
    is_covered |= sees[chosen[-1]]
buildings = np.unique(facade.index[is_covered])
print(f"{CAMERAS} cameras see {is_covered.mean():.0%} of the facades, on {len(buildings)} buildings.")

views = scene.view(places[chosen], RANGE, heading=headings[chosen], fov=FIELD_OF_VIEW)
_, axes = plt.subplots(figsize=(7, 7), layout="constrained")
scene.plot(axes, facecolor="0.85")
axes.add_collection(PolyCollection(views.outlines, color="gold", alpha=0.4, linewidth=0))
axes.plot(*facade.point[is_covered].T, ".", color="tab:green", markersize=4, label="Seen")
axes.plot(*facade.point[~is_covered].T, ".", color="tab:red", markersize=2, label="Not seen")
axes.plot(*places[chosen].T, "o", color="black", label="Cameras")
axes.ticklabel_format(style="plain", useOffset=False)
axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
plt.show()
