"""Scans of an occupancy grid, held against a plain walk from cell to cell."""

import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import raygeom


def walk(solid, x, y, angle, is_walled):
    """The distance to the first solid cell, or to the edge of a grid that is walled, in cells."""
    dx, dy, column, row, distance = math.cos(angle), math.sin(angle), math.floor(x), math.floor(y), 0.0
    while 0 <= row < solid.shape[0] and 0 <= column < solid.shape[1]:
        if solid[row, column]:
            return distance
        to_column, to_row = (column + (dx > 0) - x) / dx, (row + (dy > 0) - y) / dy
        if to_column < to_row:
            distance, column = to_column, column + (1 if dx > 0 else -1)
        else:
            distance, row = to_row, row + (1 if dy > 0 else -1)
    return distance if is_walled else math.inf


@pytest.mark.parametrize("yaw", [0, 0.7])
@pytest.mark.parametrize("unknown", [False, True])
@pytest.mark.parametrize("beams", [7, 300])
def test_scans_of_a_grid(offset, yaw, unknown, beams):
    rng, cell = np.random.default_rng(4), 0.05
    grid = rng.choice(
        np.array([0, 40, 64, 65, 100, -1], np.int8), (50, 70), p=[0.9, 0.02, 0.02, 0.02, 0.02, 0.02]
    )
    scene = raygeom.Scene.from_occupancy(grid, resolution=cell, origin=(*offset, yaw), unknown=unknown)
    lidar = raygeom.Lidar(rng.uniform(-7, 7, beams), range_min=0.1, range_max=1.5)
    in_cells = rng.uniform(0, [70, 50, 7], (30, 3))
    turn = np.array([[math.cos(yaw), math.sin(yaw)], [-math.sin(yaw), math.cos(yaw)]])
    poses = np.column_stack([offset + cell * in_cells[:, :2] @ turn, in_cells[:, 2] + yaw])

    solid = (grid >= 65) | (unknown & (grid < 0))
    walked = cell * np.array(
        [
            [walk(solid, x, y, heading + angle, unknown) for angle in lidar.angles]
            for x, y, heading in in_cells
        ]
    )
    ranges = scene.scan(poses, lidar)
    assert ranges.dtype == np.float32
    np.testing.assert_allclose(
        ranges, np.select([walked < 0.1, walked > 1.5], [-np.inf, np.inf], walked), atol=2e-4
    )
    np.testing.assert_allclose(
        scene.scan_hits(poses, lidar).distance, np.where(walked > 1.5, np.inf, walked), atol=2e-4
    )


def test_every_form_of_a_grid_gives_the_same_scene():
    percent = np.array([[0, 100, -1], [0, 0, 100]])
    forms = [
        percent.tolist(),
        percent == 100,
        np.asfortranarray(percent),
        np.where(percent < 0, np.nan, percent),
    ]
    for grid in [*forms, np.ma.masked_less(percent, 0)]:
        assert raygeom.Scene.from_occupancy(grid, 2, (10, 20)).index_at(
            [(13, 21), (15, 21), (15, 23)]
        ).tolist() == [0, -1, 1]
    with pytest.warns(raygeom.MapWarning, match="unknown=True"):
        assert len(raygeom.Scene.from_occupancy([[0, -1]])) == 0


def test_a_laser_scan_gives_its_beams():
    fields = {"angle_min": 1, "angle_max": 0, "angle_increment": -0.25, "range_min": 0.1, "range_max": 9}
    for lidar in [
        raygeom.Lidar.from_laser_scan(fields),
        raygeom.Lidar.from_laser_scan(SimpleNamespace(**fields, ranges=[])),
    ]:
        assert lidar.angles.tolist() == [1, 0.75, 0.5, 0.25, 0]
        assert (lidar.range_min, lidar.range_max) == (0.1, 9)
    assert len(raygeom.Lidar.from_laser_scan(**fields, ranges=[0] * 4)) == 4


def test_out_is_filled_whatever_its_strides(crate, lidar):
    for out in [
        np.zeros((2, 2), np.float32),
        np.zeros((2, 2), np.float32).T,
        np.zeros((2, 4), np.float32)[:, ::2],
    ]:
        assert crate.scan([(0, 0, 0), (1, 0, 0)], lidar, out=out) is out
        assert out.tolist() == [[4, np.inf], [3, np.inf]]


@pytest.mark.parametrize(
    "form",
    [
        tuple,
        list,
        np.array,
        lambda pose: np.array(pose, np.float32),
        lambda pose: np.repeat(pose, 2)[::2],
        lambda pose: pd.Series(pose, index=[2, 1, 0]),
    ],
)
def test_one_pose_gives_its_row_of_a_batch(form):
    grid = np.random.default_rng(1).random((30, 30)) < 0.1
    grid[7, 4] = False
    scene = raygeom.Scene.from_occupancy(grid, resolution=1)
    lidar, pose = raygeom.Lidar(np.linspace(-3, 3, 50), range_min=2, range_max=10), [4.5, 7.25, 0.5]
    for filters in [{}, {"workers": 1}, {"ignore": range(0, len(scene), 2)}]:
        ranges = scene.scan(form(pose), lidar, **filters)
        assert ranges.dtype == np.float32 and ranges.flags.writeable
        assert ranges.tolist() == scene.scan([pose, pose], lidar, **filters)[1].tolist()
    assert scene.scan([pose] * 3, lidar).shape == (3, 50)
    with pytest.raises(ValueError, match="poses: row 0: "):
        scene.scan(form([math.nan, 0.0, 0.0]), lidar)


def test_one_pose_is_read_from_an_array_of_any_layout():
    scene = raygeom.Scene.from_occupancy(np.eye(9, dtype=bool))
    lidar, pose = raygeom.Lidar(np.linspace(-3, 3, 50)), np.array([6.5, 2.25, 0.5])
    unaligned = np.frombuffer(b"\0" + pose.tobytes(), offset=1)
    for array in [pose.repeat(2)[::2], pose[::-1].copy()[::-1], pose.astype(">f8"), unaligned]:
        assert scene.scan(array, lidar).tolist() == scene.scan([pose, pose], lidar)[0].tolist()
