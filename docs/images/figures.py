"""The README's picture and the contract's figures. Every hit and polygon in them is computed by raygeom."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import raygeom
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

GUIDES = Path(__file__).resolve().parents[1] / "guides"
SOLID = {"facecolor": "#b9c6d6", "edgecolor": "#35495e"}
RAY, HIT, LIGHT = "#e07b00", "#c62828", "#ffd966"


def panels(titles: list[str], size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    figure, grid = plt.subplots(1, len(titles), figsize=size, layout="constrained", squeeze=False)
    for axes, title in zip(grid[0], titles, strict=True):
        axes.set_title(title, fontsize=10)
        axes.axis("off")
    return figure, list(grid[0])


def draw_boxes(axes: Axes, boxes: Sequence[tuple[float, float, float, float]]) -> raygeom.Scene:
    """Draws a scene of boxes in a panel that is 6 wide and 4 high, and returns it."""
    scene = raygeom.Scene.from_shapely([shapely.box(*box) for box in boxes])
    scene.plot(axes, **SOLID)
    axes.set(xlim=(-0.1, 6.1), ylim=(-0.1, 4.1))
    return scene


def draw_arrow(axes: Axes, start: Any, end: Any, color: str, style: str = "-") -> None:
    look = {"arrowstyle": "-|>", "color": color, "linestyle": style, "shrinkA": 0, "shrinkB": 0, "lw": 1.5}
    axes.annotate("", end, start, arrowprops=look)


def draw_cast(axes: Axes, scene: raygeom.Scene, start: ArrayLike, end: ArrayLike, **filters: Any) -> None:
    """Draws a ray as far as its hit, with the normal there, or all the way to `end` if it misses."""
    hit = scene.cast(start, np.subtract(end, start), **filters)
    axes.plot(*np.asarray(start), "o", color=RAY, markersize=4)
    draw_arrow(axes, start, end if hit.index < 0 else hit.point, RAY)
    if hit.index >= 0:
        axes.plot(*hit.point, "o", color=HIT, markersize=5, zorder=4)
        draw_arrow(axes, hit.point, hit.point + 0.8 * hit.normal, HIT)


def overview() -> Figure:
    titles = ["Games: lights and ricochets", "Robots: lidar", "Cities: isovists"]
    figure, (game, robot, city) = panels(titles, (9, 2.35))

    rocks = shapely.from_wkt(
        [
            "POLYGON ((1.6 3.6, 2.6 3.3, 2.9 4.2, 2 4.6, 1.6 3.6))",
            "POLYGON ((6.4 1.2, 7.7 1.4, 6.9 2.4, 6.4 1.2))",
            "POLYGON ((2 1, 3 1, 3 2, 2 2, 2 1))",
            "POLYGON ((-1 -1, 11 -1, 11 8, -1 8, -1 -1), (0.2 0.2, 9.8 0.2, 9.8 6.8, 0.2 6.8, 0.2 0.2))",
        ]
    )
    cave, lamp = raygeom.Scene.from_shapely(rocks), (4.8, 3.2)
    cave.add_circles([(6.6, 4.8)], 0.6)
    cave.plot(game, **SOLID)
    game.fill(*cave.view(lamp).outlines[0].T, color=LIGHT, linewidth=0, zorder=0)
    game.plot(*lamp, "o", color=HIT, markersize=4)
    start, direction = np.array([0.8, 5.2]), np.array([0.92, 0.39])
    for _ in range(4):
        hit = cave.cast(start, direction)
        draw_arrow(game, start, hit.point, HIT)
        start = hit.point + 0.01 * hit.normal
        direction = direction - 2 * (direction @ hit.normal) * hit.normal
    game.set(xlim=(0, 10), ylim=(0, 7))

    office, pose = raygeom.open(GUIDES / "office.yaml"), (13.6, 4.8, 0)
    office.plot(robot, **SOLID)
    ends = office.scan_hits(pose, raygeom.Lidar(np.linspace(-np.pi, np.pi, 200, endpoint=False))).point
    robot.add_collection(LineCollection([[pose[:2], end] for end in ends], color=RAY, linewidth=0.4))
    robot.scatter(ends[:, 0], ends[:, 1], s=2, color=HIT, zorder=3)
    robot.set(xlim=(5.6, 20.15), ylim=(-0.15, 10.15))

    town, viewer = raygeom.open(GUIDES / "town.geojson"), (4.2027, 52.6009)
    town.plot(city, **SOLID)
    city.fill(*town.view(viewer, 150).outlines[0].T, color=LIGHT, linewidth=0, zorder=0)
    city.plot(*viewer, "o", color=HIT, markersize=4)
    city.set(xlim=(4.2009, 4.2044), ylim=(52.60002, 52.60153))
    return figure


def hits() -> Figure:
    figure, (corner, inside, seam) = panels(
        [
            "A ray that touches a corner hits",
            "A ray that starts inside hits at 0",
            "A seam has the floor's normal",
        ],
        (9, 2.3),
    )
    draw_cast(corner, draw_boxes(corner, [(3, 0, 6, 2)]), (1, 0), (5, 4))
    scene = draw_boxes(inside, [(1, 0.5, 4, 3.5)])
    draw_arrow(inside, (2.5, 2), (5.5, 2), RAY, ":")
    draw_cast(inside, scene, (2.5, 2), (5.5, 2))
    draw_cast(seam, draw_boxes(seam, [(3, 0, 6, 2), (0, 0, 3, 2)]), (0.5, 3.5), (3, 2))
    seam.text(3.1, 0.9, "buried edges", fontsize=9)
    return figure


def touching() -> Figure:
    cases = {
        "Along an edge: passes": ([(2, 0, 4, 2)], (0, 2), (6, 2)),
        "Past a corner: passes": ([(3, 0, 5, 2)], (1, 0), (5, 4)),
        "Along a seam: hits": ([(3, 0, 5, 2), (3, 2, 5, 4)], (0, 2.0), (6, 2)),
        "Between two corners: hits": ([(3, 0, 5, 2), (1, 2, 3, 4)], (1, 0), (5, 4)),
    }
    figure, row = panels(list(cases), (9, 1.8))
    for axes, (boxes, start, end) in zip(row, cases.values(), strict=True):
        draw_cast(axes, draw_boxes(axes, boxes), start, end, allow_touch=True)
    return figure


def slide() -> Figure:
    figure, (sweeping, sliding) = panels(
        ["sweep_body stops at the first contact", "slide goes on along the surface"], (7, 2.6)
    )
    start, motion, radius = np.array([1.0, 3.5]), np.array([4.0, -3.0]), 0.5
    for axes in sweeping, sliding:
        hit = draw_boxes(axes, [(0, 0, 4, 1.5), (4, 0, 6, 1.5)]).cast(start, motion, radius=radius)
        contact = hit.point + radius * hit.normal
        rest = start + motion - contact
        end = contact + rest - (rest @ hit.normal) * hit.normal
        draw_arrow(axes, contact, start + motion, RAY, ":")
        path = [start, contact, end] if axes is sliding else [start, contact]
        for before, after in pairwise(path):
            draw_arrow(axes, before, after, RAY)
        for center in path:
            axes.add_patch(
                Circle(tuple(center), radius, fill=False, color=HIT if center is path[-1] else RAY)
            )
    return figure


def view() -> Figure:
    figure, [axes] = panels([""], (5.5, 2.3))
    seen = draw_boxes(axes, [(2.2, 2.2, 3, 2.9), (3.6, 0.7, 4.4, 1.6)]).view((0, 2), 5.5, fov=0.75)
    axes.fill(*seen.outlines[0].T, color=LIGHT, alpha=0.5, linewidth=0)
    sides = seen.sides
    for kind, color in {"wall": HIT, "occluding": "#1565c0", "range": "#2e7d32", "cone": RAY}.items():
        chosen = sides[sides.kind == kind]
        lines = list(np.stack([chosen.start, chosen.end], axis=1))
        axes.add_collection(LineCollection(lines, color=color, linewidth=2, label=kind.capitalize()))
    axes.plot(0, 2, "ko", markersize=5, label="Viewer")
    axes.set(ylim=(-0.1, 3))
    figure.legend(loc="outside right center", frameon=False)
    return figure


ALL = [overview, hits, touching, slide, view]
