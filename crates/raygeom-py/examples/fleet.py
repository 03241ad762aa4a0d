"""A fleet of robots wanders round a warehouse. Each one's lidar sees the shelves and the others."""

import matplotlib.pyplot as plt
import numpy as np
import raygeom
from matplotlib.collections import LineCollection

ROBOTS = 12
rng = np.random.default_rng(1)

scene = raygeom.Scene()
scene.add_walls([[(0, 0), (30, 0), (30, 18), (0, 18), (0, 0)]])
shelf = np.array([(0, 0), (8, 0), (8, 1), (0, 1)])
scene.add_polygons([shelf + np.array([x, y]) for x in (4, 18) for y in (4, 8.5, 13)])

# A robot's body is drawn about (0, 0), facing +x.
body = [(-0.4, -0.3), (0.3, -0.3), (0.5, 0), (0.3, 0.3), (-0.4, 0.3)]
poses = np.column_stack(
    [np.linspace(2, 28, ROBOTS), np.resize([2, 7, 11, 16], ROBOTS), rng.uniform(-3, 3, ROBOTS)]
)
robots = scene.add_polygons([body] * ROBOTS, poses, layer="robots")
lidar = raygeom.Lidar(np.linspace(-np.pi, np.pi, 360, endpoint=False), range_max=12)
ahead, left, right = (np.abs(lidar.angles - middle) < 0.7 for middle in (0, 1, -1))

for _step in range(300):
    # Each robot leaves itself out, or its beams would all end inside its own body.
    ranges = scene.scan(poses, lidar, exclude=robots)
    is_clear = ranges[:, ahead].min(axis=1) > 1
    turn = np.where(ranges[:, left].min(axis=1) > ranges[:, right].min(axis=1), 0.2, -0.2)
    poses[:, 2] += np.where(is_clear, 0, turn)
    poses[:, :2] += 0.1 * is_clear[:, None] * np.column_stack([np.cos(poses[:, 2]), np.sin(poses[:, 2])])
    scene.set_poses(robots, poses)

hits = scene.scan_hits(poses, lidar, exclude=robots)
is_on_robot = np.isin(hits.index, robots)
print(f"{is_on_robot.any(axis=1).sum()} of {ROBOTS} robots see another.")

_, axes = plt.subplots(figsize=(10, 6), layout="constrained")
beams = np.stack([np.broadcast_to(poses[:, None, :2], hits.point.shape), hits.point], axis=2)
axes.add_collection(
    LineCollection(list(beams[0]), color="gold", linewidth=0.5, label="The first robot's beams")
)
axes.add_collection(
    LineCollection(list(beams[is_on_robot]), color="red", linewidth=0.3, label="Beams on robots")
)
scene.plot(axes)
axes.set(xlim=(-1, 31), ylim=(-1, 20.5), aspect="equal", xlabel="m", ylabel="m")
axes.legend(loc="upper center", ncols=2)
plt.show()
