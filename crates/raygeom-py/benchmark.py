"""Times raygeom beside embreex and Shapely, on one thread, on a generated map or on the files given."""

from __future__ import annotations

import argparse
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import raygeom
import shapely
from embreex import mesh_construction, rtcore_scene
from numpy.typing import NDArray

Array = NDArray[Any]
FIELD_OF_VIEW = 1.5 * math.pi
REPEATS_OF_ONE_POSE = 200
# How many poses and beams.
SCANS = [(4000, 60), (256, 1080), (1, 360)]
# Shapely is so slow that it gets a sample of the rays.
SHAPELY_RAYS = 1000


def scattered_buildings(count: int) -> Any:
    rng = np.random.default_rng(1)
    corners = rng.uniform(0, 25 * math.sqrt(count), (count, 2))
    return shapely.box(*corners.T, *(corners + rng.uniform(4, 16, (count, 2))).T)


def timed(work: Callable[[], object], repeats: int = 1) -> Callable[[], float]:
    def seconds() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        return (time.perf_counter() - start) / repeats

    return seconds


def in_turns(contenders: dict[str, Callable[[], float]], rounds: int) -> dict[str, Array]:
    """Taking turns spreads the machine's drift over all of them."""
    times = [[seconds() for seconds in contenders.values()] for _ in range(rounds)]
    return dict(zip(contenders, np.array(times).T, strict=True))


class Map:
    """A file, in each contender's own form. The peers work in metres from the map's middle."""

    def __init__(self, path: Path, reach: float | None) -> None:
        self.scene = raygeom.open(path)
        lines = self.scene.outlines()
        edges = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
        self.middle = (edges.min(axis=(0, 1)) + edges.max(axis=(0, 1))) / 2
        self.scale = metres_per_degree(self.middle[1]) if self.scene.is_geographic else np.ones(2)
        self.edges = (edges - self.middle) * self.scale
        self.reach = reach or (200.0 if self.scene.is_geographic else 30.0)
        self.segments = shapely.linestrings(self.edges)
        self.tree = shapely.STRtree(self.segments)

        # Each edge is an upright wall of two triangles.
        walls = np.zeros((len(edges), 6, 3), np.float32)
        walls[..., :2], walls[..., 2] = self.edges[:, [0, 1, 1, 0, 1, 0]], [-1, -1, 1, -1, 1, 1]
        self.embree = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(self.embree, walls.reshape(-1, 3, 3))

    def poses(self, count: int) -> Array:
        """They are in free space, within a tenth of the range of some vertex."""
        rng = np.random.default_rng(2)
        vertices = self.edges[rng.integers(len(self.edges), size=20 * count), 0]
        positions = (
            vertices + rng.uniform(-0.1, 0.1, vertices.shape) * self.reach
        ) / self.scale + self.middle
        free = positions[self.scene.index_at(positions) < 0][:count]
        return np.column_stack([free, rng.uniform(-math.pi, math.pi, len(free))])

    def cloud(self, count: int) -> Array:
        """Returns a converged particle filter's poses, spread by 1% of the range and by 0.1 radians."""
        center = self.scene.free_points(count=1, clearance=0.03 * self.reach, seed=3)[0]
        spread = np.array([*(0.01 * self.reach / self.scale), 0.1])
        return np.random.default_rng(3).normal(np.array([*center, 0]), spread, (count, 3))

    def rays(self, poses: Array, lidar: raygeom.Lidar) -> tuple[Array, Array]:
        angles = (poses[:, 2:] + lidar.angles).ravel()
        origins = np.repeat((poses[:, :2] - self.middle) * self.scale, len(lidar), axis=0)
        return origins, np.column_stack([np.cos(angles), np.sin(angles)])

    def cast_with_shapely(self, origins: Array, directions: Array) -> Array:
        rays: Any = shapely.linestrings(np.stack([origins, origins + self.reach * directions], axis=1))
        ray, edge = self.tree.query(rays, predicate="intersects")
        met = shapely.distance(
            shapely.points(origins[ray]), shapely.intersection(rays[ray], self.segments[edge])
        )
        ranges = np.full(len(rays), np.inf)
        np.minimum.at(ranges, ray, met)
        return ranges


def metres_per_degree(latitude: float) -> Array:
    """East and north, on WGS 84."""
    squared_eccentricity, radians = 0.00669438, math.radians(latitude)
    w = 1 - squared_eccentricity * math.sin(radians) ** 2
    degree = math.radians(6_378_137)
    return np.array([degree * math.cos(radians) / w**0.5, degree * (1 - squared_eccentricity) / w**1.5])


def compare_scans(
    world: Map, poses: Array, beams: int, rust: subprocess.Popen[str] | None, rounds: int
) -> str:
    lidar = raygeom.Lidar(np.linspace(-FIELD_OF_VIEW / 2, FIELD_OF_VIEW / 2, beams), range_max=world.reach)
    count = len(poses)
    origins, directions = world.rays(poses, lidar)
    origins_3d, directions_3d = (
        np.pad(part, [(0, 0), (0, 1)]).astype(np.float32) for part in (origins, directions)
    )
    sample = slice(None, None, max(1, len(origins) // SHAPELY_RAYS))
    given, repeats = (poses[0], REPEATS_OF_ONE_POSE) if count == 1 else (poses, 1)

    def ours() -> Array:
        return world.scene.scan(given, lidar, workers=1)

    def embree() -> Any:
        # It overwrites the ranges with the distances.
        ranges = np.full(len(origins), world.reach, np.float32)
        return world.embree.run(origins_3d, directions_3d, ranges, query="DISTANCE")

    def in_rust() -> float:
        assert rust is not None and rust.stdin is not None and rust.stdout is not None
        print(beams, world.reach, *poses.ravel(), file=rust.stdin, flush=True)
        return float(rust.stdout.readline())

    contenders = {"raygeom": timed(ours, repeats), "embreex": timed(embree, repeats)}
    times = in_turns({**contenders, "rust": in_rust} if rust else contenders, rounds)
    by_shapely = timed(lambda: world.cast_with_shapely(origins[sample], directions[sample]))()
    by_shapely *= len(origins) / len(origins[sample])

    ranges = np.minimum(ours().ravel(), world.reach)
    answers = [
        (ranges, embree()),
        (ranges[sample], world.cast_with_shapely(origins[sample], directions[sample])),
    ]
    agreement = min(
        np.isclose(a, np.minimum(b, world.reach), atol=world.reach / 1000).mean() for a, b in answers
    )
    own = float(np.median(times["raygeom"]))
    cells = [
        f"{own * 1e3:.3f}",
        f"{np.median(times['embreex'] / times['raygeom']):.1f}",
    ]
    cells += [f"{by_shapely / own:,.0f}", f"{agreement:.2%}"]
    if rust and count == 1:
        cells.append(f"{np.median(times['raygeom'] - times['rust']) * 1e6:+.1f} µs")
    elif rust:
        cells.append(f"{np.median(times['raygeom'] / times['rust']) - 1:+.0%}")
    return " | ".join(cells)


def compare_collisions(world: Map, rounds: int) -> Iterator[str]:
    """Shapely's time includes placing the footprints or making the points, since each new pose needs that."""
    poses, geometries = world.poses(10_000), world.scene.geometries
    tree = shapely.STRtree(
        shapely.transform(geometries, lambda points: (points - world.middle) * world.scale)
    )
    places = (poses[:, :2] - world.middle) * world.scale
    car = np.array([(-1, -0.5), (1, -0.5), (1, 0.5), (-1, 0.5)]) * world.reach / 100

    def overlaps() -> Array:
        corners = (places @ [1, 1j])[:, None] + np.exp(1j * poses[:, 2:]) * (car @ [1, 1j])
        cars: Any = shapely.polygons(np.stack([corners.real, corners.imag], axis=-1))
        return np.bincount(tree.query(cars, predicate="intersects")[0], minlength=len(poses)) > 0

    def nearest() -> Any:
        points: Any = shapely.points(places)
        return tree.query_nearest(points, return_distance=True, all_matches=False)[1]

    calls: dict[str, list[Callable[[], Any]]] = {
        "overlaps": [lambda: world.scene.overlaps(car, poses, workers=1), overlaps],
        "nearest": [lambda: world.scene.nearest(poses[:, :2], workers=1).distance, nearest],
    }
    for name, (ours, theirs) in calls.items():
        times = in_turns({"raygeom": timed(ours), "shapely": timed(theirs)}, rounds)
        own, ratio = np.median(times["raygeom"]) / len(poses), np.median(times["shapely"] / times["raygeom"])
        agreement = np.isclose(ours(), theirs(), atol=world.reach / 1000).mean()
        yield f"`{name}` | {own * 1e9:.0f} | {ratio:.1f} | {agreement:.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", type=Path, help="any files that raygeom opens")
    parser.add_argument("--range", type=float, help="of the beams; 200 on a geographic map, and otherwise 30")
    parser.add_argument("--rust", type=Path, help="the workspace's `scans` program, to time the same calls")
    parser.add_argument("--rounds", type=int, default=15)
    args = parser.parse_args()

    titles = ["Map", "Poses and beams", "ms", "Times embreex", "Times Shapely", "Beams that agree"]
    titles += ["Over Rust"] if args.rust else []
    print(f"| {' | '.join(titles)} |\n{'|---' * len(titles)}|")
    collisions = []
    with ExitStack() as stack:
        generated = Path(stack.enter_context(tempfile.TemporaryDirectory()), "generated.json")
        raygeom.Scene.from_shapely(scattered_buildings(5000)).save(generated)
        for path in args.maps or [generated]:
            world, rust = Map(path, args.range), None
            if args.rust:
                program = subprocess.Popen(
                    [args.rust, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
                )
                rust = stack.enter_context(program)
            loads = [(f"{count:,} of {beams:,}", world.poses(count), beams) for count, beams in SCANS]
            for name, poses, beams in [*loads, ("A cloud, 4,000 of 60", world.cloud(4000), 60)]:
                cells = compare_scans(world, poses, beams, rust, args.rounds)
                print(f"| {path.stem} | {name} | {cells} |", flush=True)
            collisions += [f"| {path.stem} | {cells} |" for cells in compare_collisions(world, args.rounds)]

    print("\n| Map | Call | ns a pose | Times Shapely | Answers that agree |\n|---|---|---|---|---|")
    print(*collisions, sep="\n")
    polygons = shapely.buffer(scattered_buildings(100_000), 1, quad_segs=1)
    seconds = statistics.median(timed(lambda: raygeom.Scene.from_shapely(polygons))() for _ in range(5))
    print(f"\n100,000 Shapely octagons become a scene in {seconds:.2f} s.")


if __name__ == "__main__":
    main()
