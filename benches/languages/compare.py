"""Checks that Rust, Python, JavaScript and the command line give the same bits for one set of queries.

It runs on a map in lon/lat and on one in UTM, with each filter. `.ci/languages` supplies the programs.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import raygeom

Json = dict[str, Any]
Position = tuple[float, float]

# For each coordinate system: its name, the position of the town's corner, and the size of a metre in x and y.
SYSTEMS = [
    ("EPSG:4326", (10.7522, 59.9139), (1.79e-5, 0.9e-5)),
    ("EPSG:32631", (645_000.3, 5_772_000.7), (1.0, 1.0)),
]
NO_FILTERS: Json = {"layer": None, "exclude": [], "allow_touch": False, "skip_inside": False}
FILTERS: Json = {"layer": "houses", "exclude": [3, 8, 14], "allow_touch": True, "skip_inside": True}
RAY_COUNT = 150


def create_town(convert: Callable[[float, float], Position]) -> tuple[list[Json], list[list[Position]]]:
    """Returns slanted houses and fences, and rays of which half start on a facade."""
    rng = random.Random(1)
    features, facades = [], []
    for index in range(36):
        x, y, start = 20 * (index % 6) + 10, 20 * (index // 6) + 10, rng.uniform(0, math.tau)
        angles = [start + corner * math.tau / 5 for corner in range(5)]
        ring = [convert(x + 8 * math.cos(angle), y + 8 * math.sin(angle)) for angle in angles]
        is_house = index % 4 != 0
        coordinates = [[*ring, ring[0]]] if is_house else ring
        geometry = {"type": "Polygon" if is_house else "LineString", "coordinates": coordinates}
        properties = {"layer": "houses" if is_house else "fences"}
        features.append({"type": "Feature", "properties": properties, "geometry": geometry})
        facades.append(ring[:2])

    def create_ray(index: int) -> list[Position]:
        ((x0, y0), (x1, y1)), fraction = rng.choice(facades), rng.random()
        on_facade = (x0 + fraction * (x1 - x0), y0 + fraction * (y1 - y0))
        origin, end = (convert(rng.uniform(0, 120), rng.uniform(0, 120)) for _ in range(2))
        return [on_facade if index % 2 else origin, (rng.uniform(-1, 1), rng.uniform(-1, 1)), end]

    return features, [create_ray(index) for index in range(RAY_COUNT)]


def run_program(command: list[Any], text: str) -> str:
    return subprocess.run(command, input=text, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def query_python(request: Json) -> list[Json]:
    scene = raygeom.open(request["path"])
    filters: raygeom.Filters = {
        "layers": request["layer"],
        "ignore": request["exclude"],
        "allow_touch": request["allow_touch"],
        "skip_inside": request["skip_inside"],
    }

    def convert_hit(hit: raygeom.Hits) -> list[Any]:
        return [] if hit.index < 0 else [hit.index, hit.distance, *hit.point.tolist(), *hit.normal.tolist()]

    def query_ray(origin: Position, direction: Position, end: Position) -> Json:
        view = scene.view(origin, request["range"], **filters)
        sweep = scene.cast(origin, direction, request["range"], radius=request["radius"], **filters)
        return {
            "cast": convert_hit(scene.cast(origin, direction, request["range"], **filters)),
            "sweep": convert_hit(sweep),
            "is_blocked": scene.is_blocked(origin, end, **filters),
            "area": view.area,
            "polygon": view.outlines[0].ravel().tolist(),
        }

    return [query_ray(*ray) for ray in request["rays"]]


def query_command_line(program: Path, request: Json) -> list[Json]:
    flags = [f"--exclude={index}" for index in request["exclude"]]
    flags += [f"--on-layer={request['layer']}"] if request["layer"] else []
    flags += [f"--{name.replace('_', '-')}" for name in ["allow_touch", "skip_inside"] if request[name]]

    def run_command(command: str, options: list[str], header: str, rows: list[list[float]]) -> str:
        table = "\n".join([header, *(",".join(map(repr, row)) for row in rows)])
        return run_program([program, command, request["path"], *flags, *options], table)

    def cast_rays(header: str, rows: list[list[float]], *options: str) -> list[list[Any]]:
        output = run_command("cast", ["--rays=-", "--format=json", *options], header, rows)
        hits = [list(json.loads(line).values())[1:7] for line in output.splitlines()]
        # Distances and normals are printed with the fewest digits that identify a 32-bit float.
        return [
            [] if index is None else [index, widen(distance), x, y, *map(widen, normal)]
            for index, distance, x, y, *normal in hits
        ]

    rays = [[*origin, *direction, request["range"]] for origin, direction, _ in request["rays"]]
    segments = [[*origin, *end] for origin, _, end in request["rays"]]
    view_options = ["--points=-", "--format=geojson", f"--range={request['range']}"]
    views = json.loads(run_command("view", view_options, "x,y", [ray[:2] for ray in rays]))["features"]
    columns = zip(
        cast_rays("x,y,dx,dy,max", rays),
        cast_rays("x,y,dx,dy,max", rays, f"--radius={request['radius']}"),
        cast_rays("x,y,to_x,to_y", segments),
        views,
        strict=True,
    )
    return [
        {
            "cast": cast,
            "sweep": sweep,
            "is_blocked": bool(blocker),
            "area": view["properties"]["area"],
            "polygon": np.ravel(view["geometry"]["coordinates"][0][:-1]).tolist() if view["geometry"] else [],
        }
        for cast, sweep, blocker, view in columns
    ]


def widen(value: float) -> float:
    return float(np.float32(value))


def compare_languages(programs: argparse.Namespace, request: Json) -> list[Json]:
    """Returns Rust's results, or exits at the first that differs in another language."""
    expected: list[Json] = json.loads(run_program([programs.rust], json.dumps(request)))
    answers = {
        "Python": query_python(request),
        "JavaScript": json.loads(run_program(["node", programs.javascript], json.dumps(request))),
        "the command line": query_command_line(programs.command, request),
    }
    for language, results in answers.items():
        for ray, result, expected_result in zip(request["rays"], results, expected, strict=True):
            for query, value in expected_result.items():
                if result[query] != value:
                    filters = {name: request[name] for name in FILTERS}
                    sys.exit(f"{query} of {ray}, {filters}: Rust gives {value}, {language} {result[query]}")
    return expected


def check_system(programs: argparse.Namespace, crs: str, corner: Position, metre: Position) -> None:
    features, rays = create_town(lambda x, y: (corner[0] + x * metre[0], corner[1] + y * metre[1]))
    with tempfile.TemporaryDirectory() as directory:
        path, scene_path = f"{directory}/town.geojson", f"{directory}/town.json"
        crs_member = {"type": "name", "properties": {"name": crs}}
        Path(path).write_text(
            json.dumps({"type": "FeatureCollection", "crs": crs_member, "features": features})
        )
        # JavaScript has no GeoJSON importer.
        run_program([programs.command, "convert", path, scene_path], "")
        request = {"path": path, "scene_path": scene_path, "rays": rays, "range": 40.0, "radius": 0.75}
        unfiltered = compare_languages(programs, request | NO_FILTERS)
        for filters in [FILTERS, *({name: value} for name, value in FILTERS.items())]:
            if compare_languages(programs, request | NO_FILTERS | filters) == unfiltered:
                sys.exit(f"{filters} changes no result in {crs}")
    print(f"In {crs}, all four give the same bits for {RAY_COUNT} rays with each filter.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rust", type=Path, help="the example answer_queries")
    parser.add_argument("javascript", type=Path, help="answer.mjs, in a project that has the package")
    parser.add_argument("command", type=Path, help="the raygeom command")
    programs = parser.parse_args()
    for system in SYSTEMS:
        check_system(programs, *system)


if __name__ == "__main__":
    main()
