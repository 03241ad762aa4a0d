"""The types and the size limits of results."""

import json

import numpy as np
import pytest
import raygeom

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]


def test_single_queries_give_plain_numbers(crate):
    hit, view = crate.cast((0, 0), (1, 0)), crate.view((0, 0), 9)
    values = [
        round(hit.distance),
        hit.distance,
        hit.index,
        crate.cast([(0, 0)], (1, 0))[0].index,
        crate.nearest((0, 0)).distance,
        crate.sweep(SQUARE, (0, 0, 0), (9, 0)).distance,
        crate.index_at((5, 0)),
        crate.rows(hit.index),
        crate.is_blocked((0, 0), (9, 0)),
        crate.overlaps(SQUARE, (0, 0, 0)),
        crate.visibility((0, 0), (1, 0)),
        view.min_radial,
        view.objects,
        view[0].is_open,
    ]
    assert json.dumps(values) == "[4, 4.0, 0, 0, 4.0, 3.0, 0, 0, true, false, true, 4.0, 1, false]"


@pytest.mark.parametrize("count", [1, 4, 5])
def test_pandas_cannot_transpose_a_result(crate, count):
    pandas = pytest.importorskip("pandas")
    sightings = crate.view(np.zeros((count, 2)), 9).sightings
    with pytest.raises(TypeError, match="_asdict"):
        pandas.DataFrame(sightings)
    assert pandas.DataFrame(sightings._asdict())["length"].tolist() == [2] * count


def test_results_unpack_into_their_fields(crate):
    distance, index, point, normal = crate.cast((0, 0), [(1, 0)])
    assert [distance.tolist(), index.tolist(), point.tolist(), normal.tolist()] == [
        [4],
        [0],
        [[4, 0]],
        [[-1, 0]],
    ]


@pytest.mark.parametrize(
    ("constant", "query"),
    [
        ("_MAX_VIEW_COUNT", lambda scene, points: scene.view(points, 1)),
        ("_MAX_VERTEX_COUNT", lambda scene, points: scene.view(points, 1)),
        ("_MAX_PAIR_COUNT", lambda scene, points: scene.intervisibility(points, pairs=True)),
    ],
)
def test_result_past_its_limit_is_rejected(crate, monkeypatch, constant, query):
    monkeypatch.setattr(raygeom._sight, constant, 500)
    assert len(query(crate, np.zeros((2, 2))))
    with pytest.raises(ValueError, match=r"points: .*limit"):
        query(crate, np.zeros((501, 2)))


def test_facade_limit_counts_both_sides_of_a_wall(monkeypatch):
    scene = raygeom.Scene()
    scene.add_walls([[(0, 0), (10, 0)]])
    monkeypatch.setattr(raygeom._sampling, "_MOST_POINTS", 19)
    with pytest.raises(ValueError, match=r"spacing: .* the limit"):
        scene.facade_points(1)


def test_geometries_of_a_scene_with_no_solids():
    scene = raygeom.Scene()
    scene.add_walls([[(0, 0), (4, 4)], [(1, 2)]])
    assert [geometry.wkt for geometry in scene.geometries] == ["LINESTRING (0 0, 4 4)", "POINT (1 2)"]
