"""A particle filter finds a robot in an office, from nothing but its lidar and its wheels."""

import matplotlib.pyplot as plt
import numpy as np
import raygeom
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

PARTICLES, STEPS, CELL = 4000, 40, 0.1
rng = np.random.default_rng(0)

# The office is 20 m by 12 m, with a corridor along its middle and rooms on both sides.
occupied = np.ones((120, 200), dtype=bool)
occupied[50:70, 2:198] = False
for left, right in [(2, 60), (62, 100), (102, 198)]:
    occupied[72:118, left:right] = occupied[70:72, left + 8 : left + 20] = False
for left, right in [(2, 40), (42, 130), (132, 198)]:
    occupied[2:48, left:right] = occupied[48:50, right - 25 : right - 10] = False
scene = raygeom.Scene.from_occupancy(occupied, resolution=CELL)
lidar = raygeom.Lidar(np.linspace(-2.4, 2.4, 60), range_max=15)


def drive(poses: NDArray[np.float64], distance: float, turn: float) -> NDArray[np.float64]:
    heading = poses[..., 2]
    step = np.stack([distance * np.cos(heading), distance * np.sin(heading), np.full_like(heading, turn)], -1)
    return np.asarray(poses + step)


# At first the robot could be anywhere, so the first round has many more guesses than the others.
robot = np.array([2.0, 5.6, 0.15])
places = scene.free_points(count=25 * PARTICLES, clearance=0.2, seed=rng)
particles = np.column_stack([places, rng.uniform(-np.pi, np.pi, len(places))])
track, estimates = [], []
for step in range(STEPS):
    turn = -0.03 * np.sin(step / 3)
    robot = drive(robot, 0.3, turn)
    particles = drive(particles, 0.3, turn) + rng.normal(0, [0.05, 0.05, 0.02], particles.shape)

    measured = scene.scan(robot, lidar).clip(0, 15) + rng.normal(0, 0.03, len(lidar))
    expected = scene.scan(particles, lidar).clip(0, 15)
    # No one beam counts for much, because a small error of heading can swing it past a corner.
    cost = 20 * np.minimum((expected - measured) ** 2, 1).mean(axis=1)
    weights = np.exp(cost.min() - cost)
    particles = particles[rng.choice(len(particles), PARTICLES, p=weights / weights.sum())]
    track.append(robot[:2])
    estimates.append(np.median(particles[:, :2], axis=0))

error = np.linalg.norm(estimates[-1] - robot[:2])
print(f"After {STEPS} steps the estimate is {error:.2f} m from the robot.")

hits = scene.scan_hits(robot, lidar)
_, axes = plt.subplots(figsize=(10, 6), layout="constrained")
scene.plot(axes)
axes.add_collection(LineCollection([[robot[:2], end] for end in hits.point], color="gold", linewidth=0.6))
axes.plot(*np.transpose(track), label="Robot")
axes.plot(*np.transpose(estimates), ".", label="Estimates")
axes.scatter(particles[:, 0], particles[:, 1], s=1, color="green", label="Particles", zorder=3)
axes.set(xlabel="m", ylabel="m")
axes.legend()
plt.show()
