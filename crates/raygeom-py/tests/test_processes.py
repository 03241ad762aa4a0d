"""Pickles, forks, threads and Ctrl-C."""

import _thread
import copy
import multiprocessing
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import raygeom
import shapely

LIDAR = raygeom.Lidar(np.linspace(-3, 3, 200), 0.5, 30)


def poses_at(points):
    return np.column_stack([points, np.arange(len(points))])


def test_a_pickle_gives_the_same_answers_and_takes_the_same_edits(town, points):
    scene = raygeom.Scene.from_shapely(town)
    robot = scene.add(shapely.box(-1, -1, 1, 1), (*points[0], 1), layer="robots")
    scene.remove([0, 3])
    again, lidar = pickle.loads(pickle.dumps((scene, LIDAR)))
    for each in (scene, again):
        each.set_poses(robot, (*points[1], 2))
        assert each.add(None).tolist() == [len(town) + 1]
    for ours, theirs in zip(
        scene.scan_hits(poses_at(points), LIDAR), again.scan_hits(poses_at(points), lidar), strict=True
    ):
        np.testing.assert_array_equal(ours, theirs)
    assert again.layers == scene.layers and again.indices.tolist() == scene.indices.tolist()

    views = scene.view(points[:5], 20)
    assert shapely.equals_exact(pickle.loads(pickle.dumps(views)).polygons, views.polygons).all()


def test_a_copy_is_a_scene_of_its_own(crate):
    copy.copy(crate).remove(0)
    assert len(crate) == 1


def test_the_first_form_of_pickle_opens_whole():
    """The fixture is permanent: every later release must open it."""
    scene = pickle.loads(Path(__file__).with_name("scene-1.pickle").read_bytes())
    assert scene.indices.tolist() == [1, 2] and scene.layers == {"default": 1, "robots": 2}
    scene.set_poses(2, (1000, 2000, 0))
    assert scene.cast((990, 2000), [(1, 0), (-1, 0)]).distance.tolist() == [9, 5]


def scan_in_child(scene, poses, results):
    scene.add(None)
    results.put(scene.scan(poses, LIDAR, workers=2))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork")
def test_a_forked_worker_after_a_parallel_call(town, points):
    scene, context = raygeom.Scene.from_shapely(town), multiprocessing.get_context("fork")
    expected, results = scene.scan(poses_at(points), LIDAR, workers=2), context.Queue()
    child = context.Process(target=scan_in_child, args=(scene, poses_at(points), results), daemon=True)
    child.start()
    np.testing.assert_array_equal(results.get(timeout=60), expected)


def test_any_number_of_workers_gives_the_same_bits(town, points):
    scene = raygeom.Scene.from_shapely(town)
    for query in [
        lambda workers: scene.scan(poses_at(points), LIDAR, workers=workers),
        lambda workers: scene.cast(points[:, None], points[:50] - points[50], workers=workers).point,
        lambda workers: scene.view(points, 20, workers=workers).sightings.length,
        lambda workers: scene.intervisibility(points, pairs=True, workers=workers),
    ]:
        np.testing.assert_array_equal(query(1), query(5))


def test_threads_query_while_another_edits():
    """Two walls move together, so a query that saw half an edit would find them apart."""
    scene, is_done = raygeom.Scene(), threading.Event()
    walls = scene.add_walls([[(0, 0), (0, 1)], [(0, 1), (0, 2)]], (1, 0, 0))
    origins = np.resize([(0, 0.5), (0, 1.5)], (30_000, 2))

    def query():
        seen = set()
        while len(seen) < 20:
            (distance,) = np.unique(scene.cast(origins, (1, 0)).distance)
            seen.add(distance)

    def edit():
        step = 1
        while not is_done.is_set():
            scene.set_poses(walls, (step := step + 1, 0, 0))
            scene.remove(scene.add_circles((-5, 0), 1, layer="bullets"))

    with ThreadPoolExecutor(4) as pool:
        editor, queries = pool.submit(edit), [pool.submit(query) for _ in range(3)]
        try:
            for each in queries:
                each.result(timeout=60)
        finally:
            is_done.set()
        editor.result()


def press_ctrl_c_after_first_range(ranges):
    def interrupt():
        while not ranges[0, 0]:
            pass
        _thread.interrupt_main()

    threading.Thread(target=interrupt, daemon=True).start()


@pytest.fixture
def ctrl_c_handler():
    """A shell's background job starts with Ctrl-C ignored, and Python then installs no handler for it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c_handler")
@pytest.mark.parametrize("workers", [1, 2])
def test_a_query_releases_the_gil_and_stops_on_ctrl_c(workers):
    """The interrupt comes from a Python thread, once the query has begun. The last scan is never made."""
    rng = np.random.default_rng(6)
    scene = raygeom.Scene()
    scene.add_circles(rng.uniform(-500, 500, (20_000, 2)), 0.01)
    lidar, poses = raygeom.Lidar(np.linspace(0, 6, 12)), rng.uniform(-500, 500, (2_000_000, 3))
    ranges = np.zeros((len(poses), len(lidar)), np.float32)
    press_ctrl_c_after_first_range(ranges)
    with pytest.raises(KeyboardInterrupt):
        scene.scan(poses, lidar, out=ranges, workers=workers)
    assert not ranges[-1].any()


@pytest.mark.usefixtures("ctrl_c_handler")
def test_ctrl_c_stops_a_call_in_the_middle_of_one_job():
    """Each ray runs inside the boxes of 20,000 circles, and misses all of them."""
    scene = raygeom.Scene()
    scene.add_circles(np.zeros((20_000, 2)), 1)
    poses, ranges = np.resize([1.5, 0, 0.75 * np.pi], (4000, 3)), np.zeros((4000, 2), np.float32)
    press_ctrl_c_after_first_range(ranges)
    with pytest.raises(KeyboardInterrupt):
        scene.scan(poses, raygeom.Lidar([0, 0.01]), out=ranges, allow_touch=True, exclude=np.arange(4000))
    assert not ranges[-1].any()


@pytest.mark.skipif(not hasattr(signal, "SIGVTALRM"), reason="there is no timer of CPU time")
def test_signal_is_handled_within_one_facade():
    """A handler that ran only after the call would run once."""
    scene, calls = raygeom.Scene(), []
    scene.add_walls([[(0, 0), (100, 37)]])

    def interrupt_on_second_call(*_):
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt

    previous_handler = signal.signal(signal.SIGVTALRM, interrupt_on_second_call)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            scene.facade_points(1e-5, workers=1)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous_handler)


def test_results_that_the_first_form_of_pickle_holds_open_whole():
    """The fixture is permanent. It has the lidar, hits and views of a box from (4, -1) to (6, 1)."""
    lidar, hits, views = pickle.loads(Path(__file__).with_name("results-1.pickle").read_bytes())
    assert (len(lidar), lidar.mount, hits.distance.tolist()) == (2, (0, 0, 0), [4, np.inf])
    assert views[1].seen[0].tolist() == [0] and views[1].polygons.area == pytest.approx(views.area[1])
    assert pickle.loads(pickle.dumps(views)).sightings.length.tolist() == [2, 2]


def test_the_second_form_of_pickle_opens_whole():
    """The fixture is permanent. Its map is a box from (4, -1) to (6, 1), with a robot at (0, 5)."""
    scene, lidar, nearest, facades, views = pickle.loads(
        Path(__file__).with_name("all-2.pickle").read_bytes()
    )
    assert scene.extent == (4, -1, 6, 1) and scene.rows([1, 2]).tolist() == [1, -1]
    assert scene.scan((0, 0, 0), lidar).tolist() == [3.5] and scene.cast((0, 0), (0, 1)).distance == 4.5
    scene.set_poses(2, (0, 7, 0))
    assert scene.cast((0, 0), (0, 1), layers="robots").distance == 6.5
    assert (nearest.distance, nearest.index, len(facades)) == (4, 1, 8)
    assert not views.is_open and set(views.sides.kind) == {"wall", "occluding", "range"}
