"""A map of how much can be seen from each place in a town. Name a GeoJSON file to use a real town."""

import sys

import matplotlib.pyplot as plt
import numpy as np
import raygeom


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
    (left, bottom), (right, top) = crossings.min(axis=(0, 1)), crossings.max(axis=(0, 1))
    scene.add_walls([[(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]])
    return scene


scene = raygeom.open(sys.argv[1]) if len(sys.argv) > 1 else make_town(8)
points = scene.free_points(spacing=2)
views = scene.view(points, max_distance=100)

best = views.area.argmax()
widest = views[best]
print(f"The widest view has {widest.area:,.0f} m² and shows {widest.objects} objects.")

figure, axes = plt.subplots(figsize=(9, 7.5), layout="compressed")
areas = axes.scatter(points[:, 0], points[:, 1], c=views.area, s=7, marker="s", linewidths=0, zorder=0)
scene.plot(axes, facecolor="0.85")
axes.fill(*widest.outlines[0].T, fill=False, color="red", linewidth=1, label="The widest view")
axes.plot(*points[best], "o", color="red")
axes.ticklabel_format(style="plain", useOffset=False)
axes.legend()
figure.colorbar(areas, label="Area in sight, in m²")
plt.show()
