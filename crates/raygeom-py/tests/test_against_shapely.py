"""Casts, sight lines, views and measures, held against Shapely near zero and at UTM magnitudes."""

from itertools import pairwise

import numpy as np
import pytest
import raygeom
import shapely

# Positions within 100 of the scene's origin round by 4e-6, which a glancing ray magnifies.
CLOSE = 1e-3


def units(angles):
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def distances(town, origins, ends):
    """From each origin to each shape along its segment, or inf."""
    segments = shapely.linestrings(np.stack(np.broadcast_arrays(origins, ends), axis=1))
    met = shapely.intersection(segments[:, None], town)
    return np.nan_to_num(shapely.distance(shapely.get_point(segments, 0)[:, None], met), nan=np.inf)


def test_casts(town, points):
    directions = units(np.random.default_rng(3).uniform(0, 7, len(points)))
    hits = raygeom.Scene.from_shapely(town).cast(points, 3 * directions, max_distance=20)
    expected = distances(town, points, points + 20 * directions)
    is_hit = np.isfinite(expected.min(axis=1))
    assert 50 < is_hit.sum() < 350
    np.testing.assert_allclose(hits.distance, expected.min(axis=1), atol=CLOSE)
    np.testing.assert_array_equal(hits.index, np.where(is_hit, expected.argmin(axis=1), -1))
    np.testing.assert_allclose(
        hits.point[is_hit], (points + hits.distance[:, None] * directions)[is_hit], atol=CLOSE, rtol=0
    )
    assert np.isnan(hits.point[~is_hit]).all() and np.isnan(hits.normal[~is_hit]).all()

    # A step along the normal leads straight away from the shape.
    outside = is_hit & (hits.distance > 0)
    steps = shapely.points(hits.point + 1e-3 * hits.normal)[outside]
    np.testing.assert_allclose(shapely.distance(steps, town[hits.index[outside]]), 1e-3, rtol=0.05)


def test_a_swept_circle_stops_at_its_radius(town, points):
    hits = raygeom.Scene.from_shapely(town).cast(points, (0.6, 0.8), 20, radius=0.5)
    moved = np.isfinite(hits.distance) & (hits.distance > 0)
    paths = shapely.linestrings(
        np.stack([points, points + hits.distance[:, None] * [0.6, 0.8]], axis=1)[moved]
    )
    np.testing.assert_allclose(np.nanmin(shapely.distance(paths[:, None], town), axis=1), 0.5, atol=CLOSE)


def test_sight_lines_and_points(town, points):
    scene, few = raygeom.Scene.from_shapely(town), points[:60]
    segments = shapely.linestrings(np.stack(np.broadcast_arrays(few[:, None], few), axis=2))
    blocked, others = shapely.intersects(segments[..., None], town).any(axis=-1), ~np.eye(60, dtype=bool)
    np.testing.assert_array_equal(scene.is_blocked(few[:, None], few)[others], blocked[others])
    np.testing.assert_array_equal(scene.intervisibility(few), ~blocked & others)
    near = np.triu(~blocked & others & (shapely.length(segments) <= 25))
    np.testing.assert_array_equal(scene.intervisibility(few, 25, pairs=True), np.argwhere(near))

    holds = shapely.intersects(shapely.points(points)[:, None], town)
    np.testing.assert_array_equal(
        scene.index_at(points), np.where(holds.any(axis=1), holds.argmax(axis=1), -1)
    )


def outlines_of(town):
    parts = shapely.get_parts(shapely.get_parts(town))
    return np.where(shapely.get_dimensions(parts) == 2, shapely.boundary(parts), parts)


def lit_area(town, viewer, reach):
    """The disc, less the shadow of each edge."""
    lines = [shapely.get_coordinates(line) - viewer for line in shapely.get_parts(outlines_of(town))]
    shadows = []
    for a, b in (edge for line in lines for edge in pairwise(line)):
        far = [a / np.hypot(*a), b / np.hypot(*b)]
        far.insert(1, np.add(*far) / np.hypot(*np.add(*far)))
        shadows.append(shapely.Polygon([b, a, *(1000 * np.array(far))]))
    # Growing the shadows by a hair closes the cracks that rounding leaves between neighbours.
    shade = shapely.union_all(shapely.buffer(shadows, 1e-8, join_style="bevel"))
    return shapely.Point(0, 0).buffer(reach, quad_segs=256).difference(shade)


def test_views_and_their_measures(town, points):
    scene, reach = raygeom.Scene.from_shapely(town), 25
    viewers = points[scene.index_at(points) < 0][:12]
    views = scene.view(viewers, max_distance=reach, tolerance=1e-4)
    assert shapely.is_valid(views.polygons).all()
    for row, viewer in enumerate(viewers):
        local = shapely.transform(town, lambda positions, viewer=viewer: positions - viewer)
        lit, eye = lit_area(town, viewer, reach), shapely.Point(0, 0)
        ours = shapely.transform(views.polygons[row], lambda positions, viewer=viewer: positions - viewer)
        assert ours.symmetric_difference(lit).area < 1e-4 * lit.area

        on_walls = shapely.length(shapely.intersection(lit.boundary, shapely.buffer(local, 1e-6)))
        in_range = lit.boundary.intersection(eye.buffer(reach - 1e-3, quad_segs=256))
        rays = reach * units(np.linspace(0, 2 * np.pi, 1500, endpoint=False))
        radials = shapely.length(
            shapely.intersection(shapely.linestrings(np.stack([0 * rays, rays], axis=1)), lit)
        )
        expected = {
            "area": lit.area,
            "perimeter": lit.length,
            "occlusivity": in_range.length - np.nansum(on_walls),
            "compactness": 4 * np.pi * lit.area / lit.length**2,
            "min_radial": eye.distance(lit.boundary),
            "mean_radial": radials.mean(),
            "max_radial": np.hypot(*shapely.get_coordinates(lit).T).max(),
            "drift": eye.distance(lit.centroid),
            "objects": (on_walls > 1e-4).sum(),
            "is_open": False,
        }
        assert {name: values[row].item() for name, values in views.measures.items()} == pytest.approx(
            expected, rel=3e-3
        )
        np.testing.assert_array_equal(views.seen[row], np.flatnonzero(on_walls > 1e-4))
        lengths = views.sightings.length[views.sightings.view == row]
        np.testing.assert_allclose(lengths, on_walls[views.seen[row]], atol=1e-2)


def test_a_cone_and_a_viewer_inside(crate):
    views = crate.view([(0, 0), (5, 0), (0, 0)], 2, heading=[np.pi, 0, 0], fov=np.pi / 2)
    np.testing.assert_allclose(views.area, [np.pi, 0, np.pi], rtol=1e-3)
    assert views.polygons[0].contains(shapely.Point(-1, 0)) and views.polygons[1].is_empty
    assert [len(outline) > 0 for outline in views.outlines] == [True, False, True]


def test_lon_lat_is_in_true_metres():
    geopandas = pytest.importorskip("geopandas")
    from pyproj import Geod

    buildings = geopandas.GeoSeries([shapely.box(5.101, 52.09, 5.102, 52.11)], crs="EPSG:4326")
    scene = raygeom.Scene.from_shapely(buildings)
    hits = scene.cast(geopandas.points_from_xy([5.1], [52.1], crs="EPSG:4326"), (1, 0))
    assert hits.distance[0] == pytest.approx(Geod(ellps="WGS84").inv(5.1, 52.1, 5.101, 52.1)[2], abs=2e-3)
    np.testing.assert_allclose(hits.point[0], (5.101, 52.1), atol=1e-7, rtol=0)
    view = scene.view((5.1, 52.1), 100)
    assert view.area == pytest.approx(Geod(ellps="WGS84").geometry_area_perimeter(view.polygons)[0], rel=1e-5)

    robot = scene.add(shapely.box(-1, -1, 1, 1), (5.1005, 52.1, 0))
    assert scene.scan((5.1, 52.1, 0), raygeom.Lidar([0]))[0] == pytest.approx(
        hits.distance[0] / 2 - 1, abs=2e-3
    )
    with pytest.raises(ValueError, match="cannot be moved"):
        scene.set_poses([*robot, 0], (5.1, 52.1, 0))
    with pytest.raises(ValueError, match=r"points: it is in EPSG:32631.*to_crs"):
        scene.view(buildings.to_crs(32631).centroid)


def test_intervisibility_of_enough_points_for_a_depth_buffer(town, offset):
    scene, points = (
        raygeom.Scene.from_shapely(town),
        offset + np.random.default_rng(5).uniform(0, 96, (700, 2)),
    )
    sees = ~scene.is_blocked(points[:, None], points) & ~np.eye(700, dtype=bool)
    assert 0.001 < sees.mean() < 0.99
    np.testing.assert_array_equal(scene.intervisibility(points), sees)
    near = sees & (np.linalg.norm(points[:, None] - points, axis=-1) <= 60)
    np.testing.assert_array_equal(scene.intervisibility(points, 60, workers=2), near)
    np.testing.assert_array_equal(scene.intervisibility(points, 60, pairs=True), np.argwhere(np.triu(near)))
