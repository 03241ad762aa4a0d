"""Collisions, visibility and sample points, against Shapely: near zero, in UTM and in lon/lat."""

import pickle

import numpy as np
import pytest
import raygeom
import shapely
from conftest import UTM, make_town
from shapely import affinity

pyproj = pytest.importorskip("pyproj")

# In metres, far above rounding. Cases that a change of this size could decide are not judged.
MARGIN = 1e-4
FOOTPRINTS = {
    "box": shapely.box(-1, -0.5, 2, 0.5),
    "u": shapely.box(-4, -3, 4, 3) - shapely.box(-3, -2, 5, 2),
    "ring": shapely.box(-6, -6, 6, 6) - shapely.box(-5.5, -5.5, 5.5, 5.5),
    "large": shapely.Polygon([(-9, -9), (9, -9), (9, 9), (0, 5), (-9, 9)]),
    "parts": shapely.GeometryCollection(
        [shapely.box(0, 0, 1, 1), shapely.LineString([(-3, 0), (0, 0), (0, -2)])]
    ),
}


class Site:
    """A town in metres for Shapely, and a scene of it in other coordinates."""

    def __init__(self, system, town):
        self.town, self.all = town, shapely.GeometryCollection([shape for shape in town if shape])
        self.offset = UTM if system == "utm" else (0, 0)
        self.plane = (
            pyproj.Proj(proj="aeqd", lon_0=5.1, lat_0=52.1, x_0=48, y_0=48) if system == "lonlat" else None
        )
        self.scene = raygeom.Scene.from_shapely(
            shapely.transform(town, self.given), geographic=bool(self.plane)
        )
        self.rng = np.random.default_rng(3)

    def given(self, points):
        """Converts the first two columns from metres."""
        x, y, *rest = np.transpose(points)
        x, y = self.plane(x, y, inverse=True) if self.plane else (x + self.offset[0], y + self.offset[1])
        return np.column_stack([x, y, *rest])

    def metres(self, points):
        return np.column_stack(self.plane(*points.T)) if self.plane else points - self.offset

    def poses(self, count):
        return self.rng.uniform([0, 0, -4], [96, 96, 4], (count, 3))


@pytest.fixture(params=["near", "utm", "lonlat"])
def system(request):
    return request.param


@pytest.fixture
def site(system):
    return Site(system, make_town((0, 0)))


def placed(footprint, poses):
    turned = (affinity.rotate(footprint, angle, origin=(0, 0), use_radians=True) for angle in poses[:, 2])
    return np.array([affinity.translate(shape, x, y) for shape, (x, y, _) in zip(turned, poses, strict=True)])


@pytest.mark.parametrize("name", FOOTPRINTS)
def test_overlaps(site, name):
    poses = site.rng.uniform([-20, -20, -4], [116, 116, 4], (500, 3))
    expected = shapely.intersects(placed(FOOTPRINTS[name], poses), site.all)
    assert (site.scene.overlaps(FOOTPRINTS[name], site.given(poses)) == expected).all()
    assert 20 < expected.sum() < 480


def swept_area(shape, motion):
    """The shape, and the parallelogram that each edge sweeps."""
    lines = shapely.get_parts([part.boundary if part.area else part for part in shapely.get_parts(shape)])
    edges = np.concatenate(
        [np.lib.stride_tricks.sliding_window_view(line.coords, (2, 2))[:, 0] for line in lines]
    )
    return [shape, *shapely.convex_hull(shapely.multipoints(np.concatenate([edges, edges + motion], axis=1)))]


@pytest.mark.parametrize("name", ["box", "u", "parts"])
def test_sweeps(site, name):
    poses, motions = site.poses(150), site.rng.normal(0, 5, (150, 2))
    hits, margin = site.scene.sweep(FOOTPRINTS[name], site.given(poses), motions), 20 * MARGIN
    for shape, motion, row in zip(placed(FOOTPRINTS[name], poses), motions, range(150), strict=True):
        hit, length = hits[row], np.hypot(*motion)
        if hit.distance > margin:
            free = min(length, hit.distance) - margin
            assert shapely.distance(swept_area(shape, motion * free / length), site.all).min() > 0
        if hit.index >= 0:
            stopped = affinity.translate(shape, *motion * hit.distance / length)
            assert hit.distance <= length and stopped.distance(site.town[hit.index]) < margin
        if 0 < hit.distance < np.inf:
            assert stopped.distance(shapely.points(site.metres(hit.point[None])[0])) < margin
            assert hit.normal @ motion < 0
    assert np.count_nonzero(np.isfinite(hits.distance) & (hits.distance > 0)) > 5


def test_a_concave_footprint_that_may_touch():
    corner, scene = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], raygeom.Scene()
    block = scene.add_polygons([[(1, 1), (3, 1), (3, 3), (1, 3)]])
    assert scene.overlaps(corner, (0, 0, 0)) and not scene.overlaps(corner, (0, 0, 0), allow_touch=True)
    moves = [(0, -1), (1, 0), (0, 0)]
    assert scene.sweep(corner, (0, 0, 0), moves, allow_touch=True).distance.tolist() == [np.inf, 0, np.inf]
    assert scene.sweep(corner, (0.5, -1, 0), (0, 5), skip_inside=True).index == -1
    # Any triangulation has a diagonal along one of these walls.
    for end in [(0, 0), (2, 0), (0, 2)]:
        wall = scene.add_walls([[(1, 1), end]])
        assert scene.overlaps(corner, (0, 0, 0), allow_touch=True, ignore=block)
        assert not scene.overlaps(corner, (0, 0, 0), exclude=wall, ignore=block).any()
        scene.remove(wall)


def test_nearest(site):
    points = site.poses(400)[:, :2]
    distances = np.nan_to_num(shapely.distance(shapely.points(points)[:, None], site.town), nan=np.inf)
    near = site.scene.nearest(site.given(points), max_distance=4)
    is_near = distances.min(axis=1) <= 4
    assert near.index.tolist() == np.where(is_near, distances.argmin(axis=1), -1).tolist()
    assert np.isinf(near.distance[~is_near]).all() and np.isnan(near.point[~is_near]).all()
    found = near[is_near]
    np.testing.assert_allclose(found.distance, distances.min(axis=1)[is_near], atol=MARGIN)
    np.testing.assert_allclose(
        np.hypot(*(site.metres(found.point) - points[is_near]).T), found.distance, atol=MARGIN
    )
    assert shapely.distance(shapely.points(site.metres(found.point)), site.town[found.index]).max() < MARGIN
    assert (found.distance == 0).any()
    assert (site.scene.nearest(site.given(points), exclude=near.index).index != near.index).all()


def test_visibility(site):
    viewers, targets = site.poses(25), site.poses(400)[:, :2]
    offsets = (targets - viewers[:, None, :2]) @ [1, 1j]
    in_cone = (np.abs(offsets) <= 50) & (np.abs(np.angle(offsets * np.exp(-1j * viewers[:, 2:]))) <= 1.25)
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(viewers[:, None, :2], targets), axis=2))
    is_clear = ~shapely.intersects(lines, site.all)
    eyes, aims = site.given(viewers)[:, :2], site.given(targets)
    assert (site.scene.visibility(eyes, aims) == is_clear).all()
    assert (site.scene.visibility(eyes, aims, 50, heading=viewers[:, 2], fov=2.5) == is_clear & in_cone).all()
    assert site.scene.visibility(eyes[0], aims[:3], heading=[[0], [1]]).shape == (2, 1, 3)


def test_sides(site):
    viewers = site.poses(40)
    views = site.scene.view(site.given(viewers)[:, :2], 20, heading=viewers[:, 2], fov=4)
    sides = views.sides
    start, end = site.metres(sides.start), site.metres(sides.end)
    lengths, middles = np.hypot(*(end - start).T), shapely.points((start + end) / 2)
    for measure, weights in [(views.perimeter, 1), (views.occlusivity, sides.kind == "occluding")]:
        np.testing.assert_allclose(np.bincount(sides.view, lengths * weights, 40), measure, atol=0.01)
    is_wall = sides.kind == "wall"
    assert set(sides.kind) == {"wall", "occluding", "range", "cone"}
    assert ((sides.index >= 0) == is_wall).all() and ((sides.edge >= 0) == is_wall).all()
    assert shapely.distance(middles[is_wall], site.town[sides.index[is_wall]]).max() < MARGIN
    np.testing.assert_allclose(
        np.hypot(*(start - viewers[sides.view, :2])[sides.kind == "range"].T), 20, atol=0.01
    )
    for row in np.flatnonzero(is_wall & (sides.index % 7 == 0)):
        ends = site.town[sides.index[row]].exterior.coords[sides.edge[row] :][:2]
        assert shapely.LineString(ends).distance(middles[row]) < MARGIN


def test_selecting_views_and_hits(site):
    points = site.given(site.poses(30))[:, :2]
    views, picks = site.scene.view(points, 20), [17, 3, 17, 29]
    alone = site.scene.view(points[picks], 20)
    for some in [views[picks], pickle.loads(pickle.dumps(views[::-1][[12, 26, 12, 0]]))]:
        assert len(some) == 4 and (some.area == alone.area).all() and (some.polygons == alone.polygons).all()
        for ours, theirs in zip(
            [*some.sides, *some.sightings], [*alone.sides, *alone.sightings], strict=True
        ):
            np.testing.assert_array_equal(ours, theirs)
    assert views[3].polygons == views.polygons[3] and [view.area for view in views] == views.area.tolist()

    hits = site.scene.cast(points[:, None], [(1, 0), (0, 1), (1, 1)])
    distance, _, point, _ = hits
    assert (len(hits), len(hits[0]), hits[..., 1].point.shape) == (30, 3, (30, 2))
    np.testing.assert_array_equal(hits[hits.index >= 0].point, point[np.isfinite(distance)])


def test_free_points(site):
    grid = site.metres(site.scene.free_points(spacing=2, clearance=0.7))
    assert shapely.distance(shapely.points(grid), site.all).min() > 0.7 - MARGIN
    left, bottom, right, top = site.all.bounds
    lattice = np.mgrid[left + 1 : right : 2, bottom + 1 : top : 2].reshape(2, -1).T
    expected = lattice[shapely.distance(shapely.points(lattice), site.all) > 0.71]
    assert shapely.distance(shapely.points(expected), shapely.multipoints(grid)).max() < 0.01

    random = site.scene.free_points(count=500, clearance=2, seed=1)
    assert (
        random.shape == (500, 2) and (random == site.scene.free_points(count=500, clearance=2, seed=1)).all()
    )
    assert shapely.distance(shapely.points(site.metres(random)), site.all).min() > 2 - MARGIN
    assert shapely.box(*site.scene.extent).contains(shapely.multipoints(random))


def test_facade_points(system):
    courtyard = shapely.box(0, 0, 30, 30) - shapely.box(10, 10, 20, 20)
    # The second shares part of a wall with the first, and the third is 2 cm from the second.
    houses = [courtyard, shapely.box(30, 5, 40, 20, ccw=False), shapely.box(40.02, 5, 50, 20)]
    site = Site(system, np.array([affinity.rotate(house, 25, origin=(0, 0)) for house in houses]))
    facade = site.scene.facade_points(spacing=1)
    points, outline = (
        site.metres(facade.point),
        site.all.buffer(0.02, join_style="mitre").buffer(-0.02).boundary,
    )
    np.testing.assert_allclose(
        shapely.distance(shapely.points(points), site.town[facade.index]), 0.01, atol=MARGIN
    )
    assert shapely.distance(shapely.points(points), outline).max() < 0.02
    assert len(facade) == pytest.approx(outline.length, abs=3)
    ahead = points + 0.05 * np.column_stack([np.cos(facade.heading), np.sin(facade.heading)])
    np.testing.assert_allclose(
        shapely.distance(shapely.points(ahead), site.town[facade.index]), 0.06, atol=MARGIN
    )
    assert site.scene.view(facade.point, 1).area.min() > 0.7


def test_walls_and_circles_have_facades():
    scene = raygeom.Scene()
    scene.add_walls([[(0, 0), (4, 0)]])
    scene.add_circles((100, 0), 50)
    facade = scene.facade_points(2)
    np.testing.assert_allclose(facade[:4].point, [(1, 0.01), (1, -0.01), (3, 0.01), (3, -0.01)], rtol=1e-6)
    assert len(facade[4:]) == 157
    np.testing.assert_allclose(np.hypot(*(facade[4:].point - (100, 0)).T), 50.01, atol=1e-3)


def test_geometries(site):
    site.scene.remove(0)
    robot = site.scene.add(FOOTPRINTS["u"], site.given([(50, 50, 1)]))
    expected = [None, *site.town[1:], *placed(FOOTPRINTS["u"], np.array([(50, 50, 1)]))]
    geometries = shapely.transform(site.scene.geometries, site.metres)
    assert len(geometries) == robot[0] + 1
    for ours, theirs in zip(geometries, expected, strict=True):
        assert ours is None if not theirs else ours.hausdorff_distance(theirs) < MARGIN
        assert not theirs or (ours.geom_type, ours.area) == (
            theirs.geom_type,
            pytest.approx(theirs.area, abs=0.01),
        )


def test_collapsed_shapes_and_separate_rings_as_geometries():
    scene = raygeom.Scene.from_shapely([shapely.Point(1, 2)])
    scene.add_polygons([[(0, 0), (1, 0)], [(3, 3)]])
    scene.add(shapely.Polygon([(0, 0), (1, 0), (0, 1)], [[(5, 0), (6, 0), (5, 1)]]))
    kinds = [geometry.geom_type for geometry in scene.geometries]
    assert kinds == ["Point", "LineString", "Point", "MultiPolygon"] and scene.geometries[3].area == 1


def test_a_mounted_lidar(site):
    poses, angles = site.poses(200), np.linspace(-2, 2, 7)
    places = (poses[:, :2] @ [1, 1j]) + (0.27 + 0.1j) * np.exp(1j * poses[:, 2])
    ends = places[:, None] + 30 * np.exp(1j * (poses[:, 2:] + 0.5 + angles))
    lines = np.stack(np.broadcast_arrays(places[:, None], ends), axis=-1)
    met = shapely.intersection(shapely.linestrings(lines.real, lines.imag), site.all)
    expected = np.nan_to_num(
        shapely.distance(shapely.points(places.real, places.imag)[:, None], met), nan=np.inf
    )
    lidar = pickle.loads(pickle.dumps(raygeom.Lidar(angles, range_max=30, mount=(0.27, 0.1, 0.5))))
    ranges = site.scene.scan(site.given(poses), lidar)
    np.testing.assert_allclose(ranges, expected, atol=0.02)
    assert (ranges[0] == site.scene.scan(site.given(poses)[0], lidar)).all()
    assert (ranges == site.scene.scan_hits(site.given(poses), lidar).distance).all()
