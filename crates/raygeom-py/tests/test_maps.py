"""What a scene remembers of its map: rows, precision, ties, extent, layers and outlines."""

import itertools
import pickle

import numpy as np
import pytest
import raygeom
import shapely
from conftest import UTM, make_town

geopandas = pytest.importorskip("geopandas")

ROBOT = shapely.box(-0.3, -0.2, 0.3, 0.2)


def again(scene):
    return pickle.loads(pickle.dumps(scene))


def test_rows_join_hits_to_their_table(tmp_path):
    shapes = [
        shapely.box(0, 0, 1, 1) | shapely.box(2, 0, 3, 1),
        None,
        shapely.box(4, 0, 5, 1),
        shapely.box(6, 0, 7, 1),
    ]
    table = geopandas.GeoDataFrame({"name": list("abcd"), "geometry": shapes}, index=[9, 7, 5, 3])
    (tmp_path / "town.geojson").write_text(table.to_json())
    later = raygeom.Scene()
    later.add(ROBOT, (50, 50, 0))
    later.add(table)
    for scene in [
        raygeom.open(tmp_path / "town.geojson", planar=True),
        raygeom.Scene.from_shapely(table),
        later,
    ]:
        scene.remove(scene.index_at((4.5, 0.5)))
        scene.add_circles((8.5, 0), 0.5)
        hits = scene.cast([(x, -5) for x in (0.5, 2.5, 4.5, 6.5, 8.5)], (0, 1))
        assert scene.rows(hits.index).tolist() == again(scene).rows(hits.index).tolist() == [0, 0, -1, 3, -1]
        joined = table.reset_index(drop=True).reindex(scene.rows(hits.index))
        assert joined["name"].fillna("").tolist() == ["a", "a", "", "d", ""]
        scene.save(tmp_path / "scene.json")
        saved = raygeom.open(tmp_path / "scene.json")
        assert saved.rows(saved.index_at((6.5, 0.5))) == 3


@pytest.mark.filterwarnings("ignore:.*so far from the rest:raygeom.MapWarning")
@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_the_order_of_adding_costs_no_precision(order):
    post = shapely.box(*np.add(UTM, 0.11), *np.add(UTM, 0.37))
    things = [(ROBOT, None), (ROBOT, (UTM[0] + 1.23, UTM[1], 0)), (post, None), (make_town(UTM)[0:3], None)]
    scene, indices = raygeom.Scene(), {}
    for number in order:
        indices[number] = scene.add(*things[number])
        scene = again(scene) if number % 2 else scene
    scene.set_poses(indices[0], (UTM[0] - 2.34, UTM[1], 0))
    expected = [shapely.affinity.translate(ROBOT, UTM[0] + x, UTM[1]) for x in (-2.34, 1.23)]
    found = scene.geometries[np.concatenate([indices[number] for number in range(4)])]
    assert shapely.hausdorff_distance(found, [*expected, post, *things[3][0]]).max() < 1e-5


@pytest.mark.parametrize("crs", [4326, 3857, 32631])
def test_a_map_brings_its_system_to_a_scene_of_robots(crs):
    houses = geopandas.GeoSeries(make_town(UTM)[:3], crs=32631).to_crs(crs)
    pose = (*geopandas.GeoSeries([shapely.Point(UTM)], crs=32631).to_crs(crs)[0].coords[0], 1)
    first, last = raygeom.Scene(), raygeom.Scene.from_shapely(houses)
    first.add(ROBOT, pose)
    first.add(houses)
    last.add(ROBOT, pose)
    assert (first.crs, first.report) == (last.crs, last.report)
    lidar = raygeom.Lidar(np.linspace(-3, 3, 50))
    np.testing.assert_allclose(
        first.scan(pose, lidar, exclude=0), last.scan(pose, lidar, exclude=3), atol=1e-5
    )


def test_what_cannot_keep_its_precision_is_warned_of():
    scene = raygeom.Scene.from_shapely([shapely.box(0, 0, 100, 100)])
    with pytest.warns(raygeom.MapWarning, match="positions round by"):
        scene.add(shapely.box(645_000, 5_772_000, 645_020, 5_772_020))


def test_the_lowest_index_wins_a_tie_after_any_edits():
    rng, scene = np.random.default_rng(4), raygeom.Scene()
    for step in range(600):
        scene.add_walls([[(1, -1), (1, 1)]] * 2)
        scene.remove(rng.choice(scene.indices, 2 if step > 10 else 1, replace=False))
        scene = again(scene) if step % 250 == 0 else scene
        winners = [
            scene.cast((0, 0), (1, 0)).index,
            scene.nearest((0, 0)).index,
            *scene.view((0, 0), 3).seen[0],
        ]
        assert winners == [scene.indices[0]] * 3


@pytest.mark.parametrize("unknown", [False, True])
def test_a_grid_keeps_its_extent_and_its_unknown_cells(tmp_path, unknown):
    grid = np.zeros((100, 100))
    grid[50, 50], grid[:, :20] = 100, -1
    scene = raygeom.Scene.from_occupancy(grid, 0.05, (10, 20), unknown=unknown)
    scene.add(ROBOT, (99, 99, 0))
    scene.save(tmp_path / "grid.json")
    for same in [scene, again(scene), raygeom.open(tmp_path / "grid.json")]:
        assert same.extent == (10, 20, 15, 25)
        points = same.free_points(spacing=0.5, clearance=0.1)
        assert points.shape == (80, 2) and points[:2].tolist() == [[11.25, 20.25], [11.75, 20.25]]
        assert same.free_points(count=300, seed=0)[:, 0].min() > 11


def test_free_points_stay_on_a_turned_grid():
    scene = raygeom.Scene.from_occupancy(np.zeros((10, 40)), 1, (5, 5, 0.5))
    along = ((scene.free_points(count=500, seed=0) - 5) @ [1, 1j]) * np.exp(-0.5j)
    assert len(scene.free_points(1)) == 400
    assert 0 < along.real.min() < 39 < along.real.max() < 40 and 0 < along.imag.min() < along.imag.max() < 10


def test_an_extent_ignores_robots(crate):
    crate.add(shapely.box(50, 50, 51, 51))
    room = raygeom.Scene()
    room.add(ROBOT, (99, 99, 0))
    room.add_walls([[(4, -1), (6, 1)]])
    assert crate.extent == again(crate).extent == room.extent == (4, -1, 6, 1)


def test_a_layer_that_was_not_loaded_is_refused():
    scene = raygeom.Scene.from_occupancy([[-1, 100]])
    for layers in ["unknown", ["occupied", "Unknown"], scene.layers["unknown"]]:
        with pytest.raises(ValueError, match=r"layers: .*unknown"):
            scene.index_at((0.5, 0.5), layers=layers)
    assert raygeom.Scene.from_occupancy([[0]]).index_at((0.5, 0.5), layers="occupied") == -1
    assert raygeom.Scene.from_occupancy([[-1, 100]], unknown=True).index_at((0.5, 0.5), layers="unknown") >= 0


@pytest.mark.parametrize("origin", [(0, 0, 0), (*UTM, 0.4)])
def test_outlines_are_the_edges_between_solid_and_free_cells(origin):
    grid = np.random.default_rng(5).random((40, 60)) < 0.7
    scene, framed = raygeom.Scene.from_occupancy(grid, 0.05, origin), np.pad(grid, 1)
    edges = np.count_nonzero(np.diff(framed, axis=0)) + np.count_nonzero(np.diff(framed, axis=1))
    for same in [scene, again(scene)]:
        assert sum(shapely.LineString(line).length for line in same.outlines()) == pytest.approx(0.05 * edges)


def test_a_plot_fills_solids_and_not_their_holes():
    pytest.importorskip("matplotlib").use("agg")
    scene = raygeom.Scene.from_shapely(
        [shapely.Polygon(shapely.box(0, 0, 9, 9).exterior, [shapely.box(3, 3, 6, 6).exterior])]
    )
    scene.add_walls([[(4, 4), (5, 4), (5, 5)]])
    axes = scene.plot(pytest.importorskip("matplotlib.pyplot").subplots()[1], color="red")
    axes.figure.canvas.draw()
    pixels = np.asarray(axes.figure.canvas.buffer_rgba())[::-1]
    x, y = axes.transData.transform([(1, 1), (3.5, 5), (4.8, 4.2)]).astype(int).T
    assert pixels[y, x, :3].tolist() == [[255, 0, 0], [255] * 3, [255] * 3]


def test_beams_of_a_laser_scan_end_at_angle_max():
    def count(**fields):
        return len(raygeom.Lidar.from_laser_scan(**fields))

    assert count(angle_min=0, angle_max=1, angle_increment=0.35) == 3
    for beams in [2, 360, 1081, 40_000]:
        first, last = np.float32(-2.35619), np.float32(2.35619)
        assert count(angle_min=first, angle_max=last, angle_increment=(last - first) / (beams - 1)) == beams
    assert count(angle_min=1, angle_max=1, angle_increment=np.nan) == 1
    assert count(angle_min=1, angle_increment=np.nan, ranges=[5]) == 1


def test_a_pose_with_its_latitude_first_is_warned_of():
    scene = raygeom.Scene.from_shapely([shapely.box(5.101, 52.09, 5.102, 52.091)], geographic=True)
    for poses in [(52.09, 5.1, 0.0), np.array([(52.09, 5.1, 0)])]:
        for query in [scene.scan, scene.scan_hits]:
            with pytest.warns(raygeom.MapWarning, match="longitude must come first") as caught:
                query(poses, raygeom.Lidar([0]))
            assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "ranges", [[1.0] * 128 + ["..."], "<sequence type: float, length: 360>", [1.0] * 360]
)
def test_abbreviated_ranges_do_not_set_the_beam_count(ranges):
    angles = {"angle_min": 0, "angle_max": np.radians(359), "angle_increment": np.radians(1)}
    assert len(raygeom.Lidar.from_laser_scan(**angles, ranges=ranges)) == 360


def test_truncated_ranges_are_rejected():
    angles = {"angle_min": 0, "angle_max": np.radians(360), "angle_increment": np.radians(1)}
    assert len(raygeom.Lidar.from_laser_scan(**angles, ranges=[1.0] * 360)) == 360
    with pytest.raises(ValueError, match="ranges: it has 128 values, but the angles give 361 beams"):
        raygeom.Lidar.from_laser_scan(**angles, ranges=[1.0] * 128)
