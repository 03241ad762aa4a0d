"""Editing, filters and files."""

import json

import numpy as np
import pytest
import raygeom
import shapely
from shapely import affinity


def test_a_fleet_sees_each_other_and_not_itself(offset):
    scene = raygeom.Scene.from_shapely([shapely.box(*offset - 50, *offset + 50).exterior])
    body = shapely.MultiPolygon([shapely.box(-0.1, -0.1, 0.1, 0.1), shapely.box(0.2, -0.1, 0.3, 0.1)])
    robots, poses = (
        scene.add([body, body], layer="robots"),
        np.array([(*offset, 0), (offset[0] + 3, offset[1], np.pi)]),
    )
    scene.set_poses(robots, poses)
    lidar = raygeom.Lidar([0, np.pi / 2])
    np.testing.assert_allclose(scene.scan(poses, lidar, exclude=robots), [[2.7, 50]] * 2, rtol=1e-6)
    assert scene.scan_hits(poses, lidar, exclude=robots).index.tolist() == [[2, 0], [1, 0]]
    assert scene.cast(poses[:, :2], (1, 0), exclude=robots).index.tolist() == [2, 0]
    assert not scene.is_blocked(poses[0, :2], poses[1, :2], ignore=robots)
    assert scene.view(poses[:, :2], exclude=robots).objects.tolist() == [2, 2]
    assert scene.cast(offset, (1, 0), layers="default").index == 0
    assert scene.cast(
        offset, (1, 0), layers=scene.layers["robots"], skip_inside=True
    ).distance == pytest.approx(2.7)


def test_a_pose_turns_about_zero_even_in_a_far_scene(offset):
    shape = shapely.box(*offset, *offset + 2)
    scene, turned = (
        raygeom.Scene.from_shapely([shape]),
        affinity.rotate(shape, 1, origin=(0, 0), use_radians=True),
    )
    back = offset - turned.centroid.coords[0]
    scene.set_poses(0, (*back, 1))
    np.testing.assert_allclose(scene.bounds, affinity.translate(turned, *back).bounds, atol=1e-5, rtol=0)


def test_indices_are_never_given_twice(crate):
    crate.remove(0)
    assert crate.add_circles([(5, 0), (9, 0)], 1).tolist() == [1, 2]
    crate.remove({1})
    assert crate.add_walls([[(3, -1), (3, 1)]]).tolist() == [3]
    crate.set_poses(2, (1.5, 0, 0))
    assert crate.indices.tolist() == [2, 3]
    assert crate.cast([(0, 0), (9, 0)], [(1, 0), (-1, 0)]).index.tolist() == [2, 3]
    np.testing.assert_allclose(np.hypot(*(max(crate.outlines(), key=len) - (1.5, 0)).T), 1, rtol=1e-6)


def test_corners_see_each_other_only_if_touching_is_allowed(crate):
    assert not crate.intervisibility([(4, 1), (6, 1)]).any()
    assert crate.intervisibility([(4, 1), (6, 1), (4, -1)], allow_touch=True, pairs=True).tolist() == [
        [0, 1],
        [0, 2],
    ]


def test_a_file_gives_its_labels_markers_warnings_and_errors(tmp_path):
    def feature(geometry, **properties):
        return {"type": "Feature", "properties": properties, "geometry": shapely.geometry.mapping(geometry)}

    features = [
        feature(shapely.LineString([(0, -1), (0, 1)]), highway="path"),
        feature(shapely.box(4, -1, 6, 1), building="yes", height=7.5, name="<hall>"),
        feature(shapely.Point(1, 2), name="door"),
    ]
    path = tmp_path / "town.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    with pytest.warns(raygeom.MapWarning, match="town.geojson: ") as caught:
        assert raygeom.open(path, add_layer="lines").layers == {"lines": 1, "polygons": 2, "points": 0}
    assert caught[0].filename == __file__ and "planar=True takes" in str(caught[0].message)
    for where in ["building", "height=7.5", {"height": [7.5, 9]}]:
        scene = raygeom.open(path, planar=True, where=where)
        label = scene.label(scene.cast((-1, 0), (1, 0)).index)
        assert (label.row, label.properties["height"]) == (1, 7.5)
    assert scene.markers[0].position == (1, 2)
    assert "&lt;hall&gt;" in scene._repr_svg_()

    with pytest.raises(FileNotFoundError, match=r"gone\.yaml"):
        raygeom.open(tmp_path / "gone.yaml")
    with pytest.raises(ValueError, match="no layer named"):
        raygeom.open(path, planar=True, layer="lava")


def test_one_shape_is_placed_at_many_poses():
    scene = raygeom.Scene()
    assert scene.add_walls([[(0, -1), (0, 1)]], [(2, 0, 0), (5, 0, 0)]).tolist() == [0, 1]
    assert scene.cast([(0, 0), (3, 0)], (1, 0)).distance.tolist() == [2, 2]


def test_open_views_are_reported():
    scene = raygeom.Scene()
    scene.add_walls([[(0, 0), (4, 0), (4, 4), (0, 4), (0, 0)]])
    assert scene.view([(1, 1), (9, 9)]).measures["is_open"].tolist() == [False, True]
    assert not scene.view((9, 9), 5).is_open


def test_beyond_a_grid_is_unknown_but_outside_its_bounds():
    scene = raygeom.Scene.from_occupancy([[100, 0], [0, -1]], unknown=True)
    assert scene.cast([(1.5, 0.5), (50, 50)], (1, 0)).distance.tolist() == [0.5, 0]
    assert scene.bounds == (0, 0, 2, 2) and len(scene.outlines()) == 2
