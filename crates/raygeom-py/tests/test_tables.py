"""GeoDataFrames, and the files that hold them."""

import pickle

import pytest
import raygeom
import shapely

geopandas = pytest.importorskip("geopandas")

X, Y = 500_000, 5_700_000
STREET = geopandas.GeoDataFrame(
    [
        {"geometry": shapely.Point(X + 2, Y + 5), "addr:housenumber": "7"},
        {"geometry": shapely.box(X + 10, Y, X + 20, Y + 10), "building": "house"},
        {"geometry": shapely.box(X + 30, Y, X + 40, Y + 10), "natural": "wood"},
    ],
    crs=32631,
)
VIEWER = (X, Y + 5)


@pytest.fixture
def street_path(tmp_path):
    path = tmp_path / "street.geojson"
    path.write_text(STREET.to_json())
    return path


def test_points_among_shapes_are_markers(street_path, tmp_path):
    scene = raygeom.Scene.from_shapely(STREET)
    scene.save(tmp_path / "saved.json")
    for same in [scene, raygeom.open(street_path), raygeom.open(tmp_path / "saved.json")]:
        assert same.nearest(VIEWER).distance == 10
        assert [(marker.position, marker.label.row) for marker in same.markers] == [((X + 2, Y + 5), 0)]


@pytest.mark.parametrize("geometries", [STREET.geometry, STREET[:1]], ids=["series", "only points"])
def test_other_points_are_objects(geometries):
    assert raygeom.Scene.from_shapely(geometries).nearest(VIEWER).distance == 2


@pytest.mark.parametrize(
    "table", [STREET.assign(boundary=STREET.boundary), STREET.rename_geometry("location")]
)
def test_geometry_column_is_not_a_tag(table):
    assert raygeom.Scene.from_shapely(table).cast(VIEWER, (1, 0)).distance == 10


def test_true_condition_matches_any_value(street_path):
    scene = raygeom.open(street_path, where={"building": True, "natural": "wood"})
    assert scene.rows(scene.indices).tolist() == [1, 2]


def test_save_keeps_the_source_map(street_path):
    with pytest.raises(FileExistsError, match="is the input"):
        raygeom.open(street_path).save(street_path)
    assert street_path.read_text() == STREET.to_json()


def test_empty_geographic_table_measures_metres():
    scene = raygeom.Scene.from_shapely(geopandas.GeoDataFrame(geometry=[], crs=4326))
    for same in [scene, pickle.loads(pickle.dumps(scene))]:
        assert same.visibility([(-74, 40.7)] * 2, (-73.997, 40.7), [253, 254]).tolist() == [False, True]


def test_skip_inside_skips_a_multipolygon():
    scene = raygeom.Scene.from_shapely([shapely.box(0, 0, 2, 2) | shapely.box(4, 0, 6, 2)])
    for same in [scene, pickle.loads(pickle.dumps(scene))]:
        assert same.cast((1, 1), (1, 0), skip_inside=True).index == -1
        assert same.intervisibility([(9, 1), (1, 1)], skip_inside=True)[0, 1]


def test_copy_does_not_overwrite_a_partly_loaded_file(street_path, tmp_path):
    path = tmp_path / "street.json"
    raygeom.open(street_path, where=["building", "natural"]).save(path)
    with pytest.raises(FileExistsError):
        pickle.loads(pickle.dumps(raygeom.open(path, where="building"))).save(path)


def test_marker_that_cannot_be_saved_is_counted():
    table = geopandas.GeoDataFrame(
        geometry=[shapely.box(5, 52, 5.001, 52.001), shapely.Point(-170, -50)], crs=4326
    )
    scene = raygeom.Scene.from_shapely(table)
    assert scene.markers == [] and "skipped 1 (points that are too far" in scene.report


def test_footprints_with_a_use_column_are_rejected():
    table = geopandas.GeoDataFrame({"amenity": ["school", None]}, geometry=STREET.geometry.values[1:])
    with pytest.raises(ValueError, match=r'"amenity" would leave out 1 of 2 .*\.geometry'):
        raygeom.Scene.from_shapely(table)
