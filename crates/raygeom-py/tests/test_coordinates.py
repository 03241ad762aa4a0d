"""Mistakes of coordinate system and of unit, none of which may pass in silence."""

import pickle

import numpy as np
import pytest
import raygeom
import shapely

geopandas = pytest.importorskip("geopandas")
pandas = pytest.importorskip("pandas")

HOUSE = shapely.box(5.101, 52.09, 5.102, 52.091)
HOUSES = geopandas.GeoSeries([HOUSE], crs=4326)
VIEWERS = geopandas.GeoSeries([shapely.Point(5.1, 52.09)], crs=4326)


@pytest.mark.parametrize(
    ("geometries", "doubt"),
    [
        (geopandas.GeoSeries([HOUSE, shapely.box(0, 0, 1e-4, 1e-4)], crs=4326), "km from its middle"),
        (HOUSES.set_crs(3857, allow_override=True), "look like degrees.*geographic=False"),
    ],
)
def test_a_doubtful_map_is_warned_of_as_a_file_is(geometries, doubt):
    with pytest.warns(raygeom.MapWarning, match=doubt):
        raygeom.Scene.from_shapely(geometries)


@pytest.mark.parametrize("crs", [3857, 3395, 3994, 5641, "ESRI:54004", "ESRI:102100", "EPSG:3857+5709", 4807])
def test_distances_are_ground_metres(tmp_path, crs):
    viewer = geopandas.GeoSeries([shapely.Point(5.1, 52.0905)], crs=4326).to_crs(crs)
    _, _, metres = HOUSES.crs.get_geod().inv(5.1, 52.0905, 5.101, 52.0905)
    scene = raygeom.Scene.from_shapely(HOUSES.to_crs(crs))
    scene.save(tmp_path / "scene.json")
    for same in [scene, raygeom.open(tmp_path / "scene.json"), pickle.loads(pickle.dumps(scene))]:
        hit = same.cast(viewer, (1, 0))
        assert hit.distance[0] == pytest.approx(metres, rel=1e-4)
        assert hit.point[0, 0] == pytest.approx(HOUSES.to_crs(crs).total_bounds[0], rel=1e-7)
        assert "distances are in metres" in same.report


def test_another_projection_keeps_its_unit_and_the_report_names_it():
    scene = raygeom.Scene.from_shapely(geopandas.GeoSeries([shapely.box(1e6, 2e5, 1.1e6, 3e5)], crs=2263))
    assert scene.cast((999_900, 250_000), (1, 0)).distance == 100
    assert "US survey feet" in scene.report


@pytest.mark.parametrize(("own", "part"), [(7415, 28992), (28992, 7415), (4979, 4326)])
def test_heights_do_not_make_a_system_another(own, part):
    scene = raygeom.Scene.from_shapely(HOUSES.to_crs(own))
    assert scene.view(VIEWERS.to_crs(part), 200).objects == 1


def test_openstreetmap_tags_choose_as_in_a_file(tmp_path):
    ring = shapely.box(5.0, 52.0, 5.2, 52.2)
    rows = [
        {"geometry": shapely.LineString([(5.1005, 52), (5.1005, 53)]), "highway": "footway"},
        {"geometry": ring, "building": "parking", "location": "underground"},
        {"geometry": ring, "leisure": "park", "barrier": "fence"},
        {"geometry": shapely.LineString(HOUSE.exterior), "building": "yes"},
    ]
    table = geopandas.GeoDataFrame(rows, crs=4326)
    (tmp_path / "town.geojson").write_text(table.to_json())
    scene, from_file = raygeom.Scene.from_shapely(table), raygeom.open(tmp_path / "town.geojson")
    origins, directions = [(5.1, 52.0905), (5.1, 52.0905), (5.1015, 52.0905)], [(1, 0), (-1, 0), (1, 0)]
    hits = scene.cast(origins, directions)
    assert hits.index.tolist() == [3, 2, 3] and hits.distance[2] == 0
    assert hits.distance.tolist() == from_file.cast(origins, directions).distance.tolist()
    assert "skipped 1 (underground)" in scene.report
    assert raygeom.Scene.from_shapely(table.geometry).index_at((5.1, 52.0905)) == 1
    with pytest.raises(ValueError, match="no row is solid"):
        raygeom.Scene.from_shapely(table[:2])


@pytest.mark.parametrize("crs", [4326, 3857, 32631])
def test_points_that_are_computed_to_lie_on_a_facade_see_outward(crs):
    houses = HOUSES.rotate(25).to_crs(crs)
    start, end = np.array(houses[0].exterior.coords[:2])
    points = start + np.linspace(0.1, 0.9, 50)[:, None] * (end - start)
    scene, far = (
        raygeom.Scene.from_shapely(houses),
        3 * points[25] - 2 * np.array(houses[0].centroid.coords[0]),
    )
    assert scene.view(points, 1, allow_touch=True).area == pytest.approx(np.pi / 2, abs=0.03)
    assert scene.view(points, 1, allow_touch=True).mean_radial == pytest.approx(1, abs=1e-3)
    assert not scene.is_blocked(points, far, allow_touch=True).any()
    assert not scene.is_blocked(far, points, allow_touch=True).any()
    assert np.isinf(scene.cast(points, (1, 0), allow_touch=True).distance).all()
    poses = np.column_stack([points, np.zeros(50)])
    assert np.isinf(scene.scan(poses, raygeom.Lidar([0]), allow_touch=True)).all()
    assert scene.intervisibility(points, allow_touch=True).sum() == 50 * 49


def test_another_datum_is_refused():
    with pytest.raises(ValueError, match=r"points: it is in EPSG:4230.*to_crs"):
        raygeom.Scene.from_shapely(HOUSES).view(VIEWERS.to_crs(4230), 200)


def test_a_planar_scene_refuses_degrees():
    scene = raygeom.Scene.from_shapely([HOUSE])
    with pytest.raises(ValueError, match=r"points: .* the scene is planar"):
        scene.view(VIEWERS, 200)
    with pytest.raises(ValueError, match=r"geometries: .* the scene is planar"):
        scene.add(HOUSES)


@pytest.mark.parametrize(("own", "other"), [(32631, 4326), (4326, 32631)])
def test_a_saved_scene_keeps_its_crs(tmp_path, own, other):
    scene = raygeom.Scene.from_shapely(HOUSES.to_crs(own))
    scene.save(tmp_path / "scene.json")
    again = raygeom.open(tmp_path / "scene.json")
    assert again.view(VIEWERS.to_crs(own), 200).area == scene.view(VIEWERS.to_crs(own), 200).area
    with pytest.raises(ValueError, match="to_crs"):
        again.view(VIEWERS.to_crs(other), 200)


def test_positions_in_another_convention_are_warned_of():
    with pytest.warns(raygeom.MapWarning, match="longitude must come first"):
        raygeom.Scene.from_shapely(HOUSES).view((52.09, 5.1), 200)
    with pytest.warns(raygeom.MapWarning, match="not in lon/lat"):
        raygeom.Scene.from_shapely(HOUSES.to_crs(32631)).view((5.1, 52.09), 200)


def test_plain_tables_and_their_missing_values_are_taken():
    scene = raygeom.Scene.from_shapely(pandas.Series([pandas.NA, HOUSE]), geographic=True)
    table = pandas.DataFrame({"geometry": [HOUSE.centroid], "crs": ["a column"]})
    assert scene.index_at(table).tolist() == [1]


def test_a_lidar_refuses_degrees_and_unknown_fields():
    with pytest.raises(ValueError, match=r"row 13: .* radians"):
        raygeom.Lidar(np.arange(360))
    with pytest.raises(TypeError, match="max_range"):
        raygeom.Lidar.from_laser_scan(angle_min=-1, angle_max=1, angle_increment=0.1, max_range=30)
    with pytest.raises(ValueError, match="range_min: expected one number"):
        raygeom.Lidar([0], range_min=np.array([0.1, 0.2]))
