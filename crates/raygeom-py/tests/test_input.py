"""Arrays in every form that works, and errors for those that do not."""

import numpy as np
import pytest
import raygeom
import shapely
from raygeom import Lidar, Scene


def test_any_real_dtype_and_any_strides(crate):
    plain = np.array([[0.0, 0], [1, 0], [2, 0]])
    unaligned = np.frombuffer(b"-" + plain.tobytes(), offset=1).reshape(3, 2)
    forms = [
        plain.tolist(),
        np.asfortranarray(plain),
        plain[::-1].copy()[::-1],
        np.repeat(plain, 2, axis=1)[:, ::2],
    ]
    forms += [plain.astype(kind) for kind in ("f2", "f4", ">f8", "i1", "u8", "g", "O")]
    for origins in [*forms, unaligned, shapely.points(plain), list(shapely.points(plain))]:
        assert crate.cast(origins, (1e-200, 0)).distance.tolist() == [4, 3, 2]


def test_rows_broadcast(crate, lidar):
    hits = crate.cast([[(0, 0)], [(1, 0)]], [(1, 0), (0, 1), (2, 0)], max_distance=[9, 9, 3.5])
    assert hits.distance.tolist() == [[4, np.inf, np.inf], [3, np.inf, 3]]
    assert hits.point.shape == (2, 3, 2)
    assert crate.cast((0, 0), (1, 0)).distance.shape == ()
    assert crate.scan((0, 0, 0), lidar, exclude=[0, -1])[:, 0].tolist() == [np.inf, 4]
    assert crate.scan(np.zeros((4, 1, 3)), lidar).shape == (4, 1, 2)
    assert crate.view(np.zeros((2, 3, 2)), 1).polygons.shape == (2, 3)
    assert crate.view(shapely.Point(0, 0), 1).polygons.geom_type == "Polygon"


@pytest.mark.parametrize("none", [[], np.empty((0, 2))])
def test_empty_arrays(crate, lidar, none):
    assert crate.cast(none, (1, 0)).point.shape == (0, 2)
    assert crate.is_blocked((0, 0), none).shape == crate.index_at(none).shape == (0,)
    assert crate.scan([], lidar).shape == crate.scan_hits([], lidar).index.shape == (0, 2)
    assert crate.intervisibility(none).shape == (0, 0)
    assert crate.intervisibility(none, pairs=True).shape == (0, 2)
    views = crate.view(none)
    assert views.area.shape == views.polygons.shape == (0,) and views.seen == views.outlines == []
    assert crate.overlaps(SQUARE, []).shape == crate.sweep(SQUARE, [], none).index.shape == (0,)
    assert crate.nearest(none).point.shape == views.sides.end.shape == (0, 2)
    assert crate.visibility(none, [ZERO]).shape == crate.visibility([ZERO], none).T.shape == (0, 1)
    assert crate.rows([]).shape == (0,) and crate.free_points(count=0).shape == (0, 2)
    assert crate.add([]).shape == crate.add_walls([]).shape == crate.add_circles(none, 1).shape == (0,)
    crate.set_poses([], [])
    crate.remove([])
    assert len(crate) == 1


def test_empty_and_missing_geometries_keep_their_places():
    nothing = [
        None,
        np.nan,
        shapely.Point(),
        shapely.MultiPolygon(),
        shapely.GeometryCollection([shapely.LineString()]),
    ]
    scene = Scene.from_shapely(iter([*nothing, shapely.Polygon([(4, -1, 7), (6, 0, 7), (4, 1, 7)])]))
    assert len(scene) == 6 and scene.cast((0, 0), (1, 0), exclude=0).index == 5
    for empty in [Scene(), Scene.from_shapely([]), Scene.from_shapely(nothing)]:
        assert empty.bounds is None and empty.outlines() == []
        assert empty.extent is None and all(geometry is None for geometry in empty.geometries)
        assert empty.facade_points(1).point.shape == (0, 2) and not empty.overlaps(SQUARE, (0, 0, 0))
        assert empty.cast((0, 0), (1, 0)).index == empty.nearest((0, 0)).index == -1
        assert empty.view((0, 0), 1).area == pytest.approx(np.pi, rel=1e-3)


NAN, EAST, ZERO = np.nan, (1, 0), (0, 0)
SQUARE = [ZERO, EAST, (1, 1), (0, 1)]
BAD_VALUES = [
    (lambda s: s.cast([ZERO, (NAN, 0)], EAST), "origins: row 1: .* not finite"),
    (lambda s: s.cast(np.repeat([ZERO, (1e300, 0)], 9000, axis=0), EAST), "origins: row 9000: .* over 1e12"),
    (lambda s: s.cast(ZERO, [EAST, ZERO]), "directions: row 1"),
    (lambda s: s.cast(ZERO, (np.inf, 0)), "directions: row 0"),
    (lambda s: s.cast(ZERO, EAST, [1, -1]), "max_distance: row 1"),
    (lambda s: s.cast(ZERO, EAST, NAN), "max_distance: row 0"),
    (lambda s: s.cast(ZERO, EAST, radius=-1), "radius"),
    (lambda s: s.cast(ZERO, EAST, exclude=[0, 7]), "exclude: row 1: nothing in the scene has the index 7"),
    (lambda s: s.cast(ZERO, EAST, ignore=[-1]), "ignore: row 0"),
    (lambda s: s.cast(ZERO, EAST, layers="lava"), 'layers: there is no layer named "lava"'),
    (lambda s: s.cast(ZERO, EAST, workers=0), "workers"),
    (lambda s: s.cast((0, 0, 0), EAST), r"origins: expected the shape \(..., 2\), not \(3,\)"),
    (lambda s: s.cast(0, EAST), "origins: expected the shape"),
    (lambda s: s.cast([ZERO, (0,)], EAST), "origins: its rows differ"),
    (lambda s: s.cast([ZERO] * 2, [EAST] * 3), r"origins \(2,\), directions \(3,\)"),
    (lambda s: s.cast(np.ma.masked_equal([ZERO], 0), EAST), "origins: it has masked"),
    (lambda s: s.is_blocked(ZERO, [EAST, (0, NAN)]), "ends: row 1"),
    (lambda s: s.scan([(0, 0, 0), (0, 0, NAN)], Lidar([0])), "poses: row 1"),
    (lambda s: s.scan(ZERO, Lidar([0])), "poses: expected the shape"),
    (lambda s: s.scan((0, 0, 0), Lidar([0]), out=np.zeros(2, np.float32)), r"out: expected the shape \(1,\)"),
    (lambda s: s.view([ZERO, ZERO], fov=[1, 90]), "fov: row 1"),
    (lambda s: s.view(ZERO, tolerance=0), "tolerance"),
    (lambda s: s.view([shapely.Point(0, 0), None]), "points: row 1: expected a point"),
    (lambda s: s.intervisibility([ZERO, (NAN, 0)]), "points: row 1"),
    (lambda s: s.intervisibility(ZERO), r"points: expected the shape \(N, 2\)"),
    (lambda s: s.add([None, shapely.Point(np.inf, 0)]), "geometries: row 1"),
    (lambda s: s.add_walls([ZERO, EAST]), r"walls: row 0: expected the shape \(vertices, 2\)"),
    (lambda s: s.add_polygons([[ZERO], [EAST]], [(0, 0, 0)] * 3), "poses: expected the shape"),
    (lambda s: s.add_circles([ZERO, EAST], [1, -1]), "radii: row 1"),
    (lambda s: s.set_poses([0, 0], [(9, 9, 0), (NAN, 0, 0)]), "poses: row 1"),
    (lambda s: s.remove([0, 1]), "indices: row 1"),
    (lambda s: s.overlaps(SQUARE, [(0, 0, 0), (0, 0, NAN)]), "poses: row 1"),
    (lambda s: s.overlaps(SQUARE, ZERO), r"poses: expected the shape \(..., 3\)"),
    (lambda s: s.overlaps([ZERO, EAST, (NAN, 0)], (0, 0, 0)), "footprint: .* not finite"),
    (lambda s: s.overlaps([SQUARE], (0, 0, 0)), r"footprint: expected the shape \(vertices, 2\)"),
    (lambda s: s.overlaps(shapely.Polygon(), (0, 0, 0)), "footprint: it is empty"),
    (lambda s: s.overlaps([ZERO, (1, 1), EAST, (0, 1)], (0, 0, 0)), "footprint: its outline crosses itself"),
    (lambda s: s.sweep(SQUARE, (0, 0, 0), [EAST, (NAN, 0)]), "motions: row 1"),
    (lambda s: s.sweep(SQUARE, (0, 0, 0), (1, 0, 0)), "motions: expected the shape"),
    (lambda s: s.nearest([ZERO, (NAN, 0)]), "points: row 1"),
    (lambda s: s.nearest((0, 0, 0)), "points: expected the shape"),
    (lambda s: s.nearest(ZERO, [1, NAN]), "max_distance: row 1"),
    (lambda s: s.visibility([ZERO, (NAN, 0)], ZERO), "viewers: row 1"),
    (lambda s: s.visibility(ZERO, [ZERO, (NAN, 0)]), "targets: row 1"),
    (lambda s: s.visibility([ZERO] * 2, ZERO, heading=[0, 1, 2]), r"viewers \(2,\), heading \(3,\)"),
    (lambda s: s.free_points(spacing=NAN), "spacing"),
    (lambda s: s.free_points(spacing=1e-9), "spacing: .* the limit"),
    (lambda s: s.free_points(count=-1), "count"),
    (lambda s: s.free_points(count=1), "clearance: only 0 of"),
    (lambda s: Scene().free_points(1), "no extent"),
    (lambda s: s.facade_points(0), "spacing"),
    (lambda s: s.facade_points(1e-9), "spacing: .* the limit"),
    (lambda s: s.facade_points(1, offset=NAN), "offset"),
    (lambda s: s.rows([0, 1]), "indices: row 1"),
    (lambda s: s.add_circles(np.broadcast_to(0.0, (30_000_000, 2)), 1), "centers: .* the limit"),
    (lambda s: s.add_circles(np.zeros((6000, 1, 2)), np.ones(5000)), "centers: .* the limit"),
    (lambda s: s.add_polygons([np.zeros((300_000, 2))], np.zeros((1000, 3))), "vertices, and the limit"),
    (lambda s: Lidar([0], mount=EAST), "mount: expected"),
    (lambda s: Lidar([0], mount=(NAN, 0, 0)), "mount"),
    (lambda s: Lidar([0, NAN]), "angles: row 1"),
    (lambda s: Lidar([]), "angles"),
    (lambda s: Lidar([0], 2, 1), "range_min and range_max"),
    (lambda s: Lidar.from_laser_scan(angle_min=0, angle_max=1, angle_increment=0), "angle_increment"),
    (lambda s: Scene.from_occupancy([[0], [255]]), "grid: row 1: 255"),
    (lambda s: Scene.from_occupancy([[0, 1]]), "from 0 to 1"),
    (lambda s: Scene.from_occupancy([100]), "grid: expected the shape"),
    (lambda s: Scene.from_occupancy([[100]], 0), "resolution"),
]
BAD_TYPES = [
    (lambda s: s.cast(["0", "0"], EAST), "origins: expected real numbers"),
    (lambda s: s.cast(ZERO, [1j, 0]), "directions: expected real numbers"),
    (lambda s: s.cast([ZERO, (None, 0)], EAST), "origins: row 1: expected a number"),
    (lambda s: s.cast(ZERO, EAST, exclude=0.5), "exclude"),
    (lambda s: s.cast(ZERO, EAST, alow_touch=True), "alow_touch"),
    (lambda s: s.scan((0, 0, 0), [0]), "lidar"),
    (lambda s: s.scan((0, 0, 0), Lidar([0]), out=np.zeros(1)), "out: expected an array of float32"),
    (lambda s: s.add([None, "POINT (0 0)"]), "geometries: row 1"),
    (lambda s: s.free_points(), "either a spacing or a count"),
    (lambda s: s.rows([0.5]), "indices"),
    (lambda s: raygeom.open(3), "path"),
]


@pytest.mark.parametrize(
    ("kind", "call", "message"),
    [(ValueError, *case) for case in BAD_VALUES] + [(TypeError, *case) for case in BAD_TYPES],
)
def test_bad_input_is_named_and_changes_nothing(crate, kind, call, message):
    with pytest.raises(kind, match=message):
        call(crate)
    assert len(crate) == 1 and crate.bounds == (4, -1, 6, 1)


def test_no_number_makes_a_query_panic(crate):
    """A panic would be a BaseException, and so would not be caught here."""
    rng, odd = (
        np.random.default_rng(5),
        [0, -0.0, 1, -1, 4, 5e-324, 1e-40, 1e11, 1e12, 1e38, 1e300, np.inf, NAN],
    )
    calls = [
        lambda n: crate.cast(n[:2], n[2:4], n[4], radius=n[5]),
        lambda n: crate.is_blocked(n[:2], n[2:4], allow_touch=True),
        lambda n: crate.scan(n[:3], Lidar(np.resize(n[3:5], 99), 0, n[5])),
        lambda n: crate.view(n[:2], n[2], heading=n[3], fov=n[4], tolerance=n[5]).polygons,
        lambda n: crate.overlaps(np.resize(n, (5, 2))[:, ::-1] * [[1], [2], [1], [-1], [3]], n[:3]),
        lambda n: crate.sweep(n.reshape(3, 2), n[:3], n[3:5], allow_touch=True),
        lambda n: crate.nearest(n[:2], n[2]),
        lambda n: crate.visibility(n[:2], n[2:4], heading=n[4], fov=n[5]),
        lambda n: crate.facade_points(n[0], offset=n[1], clearance=n[2]),
        lambda n: crate.intervisibility(n[:4].reshape(2, 2), n[4]),
        lambda n: (scene := Scene()).set_poses(scene.add_polygons([n.reshape(3, 2)]), n[3:]),
        lambda n: (
            Scene.from_shapely(shapely.linestrings(n.reshape(3, 2)), geographic=True).view(n[:2]).polygons
        ),
        lambda n: Scene.from_occupancy([[True, False]], n[0], n[1:4])._repr_svg_(),
    ]
    answered = 0
    for _ in range(500):
        for call in calls:
            try:
                with np.errstate(all="ignore"):
                    call(rng.choice(odd, 6))
                answered += 1
            except (ValueError, raygeom.MapWarning):
                pass
    assert answered > 500
