"""A Gymnasium environment in which a car with a lidar laps a track, and crashes if it touches a wall."""

from typing import Any

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
import raygeom
from numpy.typing import NDArray

Array = NDArray[np.float32]
# In metres and seconds. The car is drawn about its rear axle, facing +x, and has a wing at the back.
CAR = np.array(
    [(-0.1, -0.2), (0, -0.2), (0, -0.12), (0.5, -0.12), (0.5, 0.12), (0, 0.12), (0, 0.2), (-0.1, 0.2)]
)
WHEELBASE, TOP_SPEED, MAX_STEERING, TIME_STEP, RANGE = 0.33, 4.0, 0.45, 0.05, 10.0


def make_track() -> raygeom.Scene:
    """Returns a winding loop as an occupancy grid. A ROS map from `raygeom.open` would serve as well."""
    y, x = np.mgrid[-9:9:0.05, -12:12:0.05]
    angle = np.arctan2(y, 0.7 * x)
    is_wall = np.abs(np.hypot(0.7 * x, y) - 6 - 1.1 * np.sin(3 * angle)) > 1.1
    scene = raygeom.Scene.from_occupancy(is_wall, resolution=0.05, origin=(-12, -9))
    scene.add_circles([(0, 4.3), (-8.2, 0.3), (1, -7.6)], 0.2, layer="cones")
    return scene


class RacingEnv(gymnasium.Env[Array, Array]):
    """It observes a scan, takes steering and throttle, and rewards the distance driven."""

    def __init__(self, scene: raygeom.Scene) -> None:
        self.scene, self.pose = scene, np.zeros(3)
        self.lidar = raygeom.Lidar(np.linspace(-1.6, 1.6, 90), range_max=RANGE, mount=(0.27, 0, 0))
        self.observation_space = gymnasium.spaces.Box(0, RANGE, (len(self.lidar),))
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,))

    def observe(self) -> Array:
        return self.scene.scan(self.pose, self.lidar).clip(0, RANGE)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        ((x, y),) = self.scene.free_points(count=1, clearance=0.8, seed=self.np_random)
        self.pose = np.array([x, y, np.arctan2(y, x) + np.pi / 2])
        return self.observe(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        steering, distance = MAX_STEERING * action[0], TOP_SPEED * TIME_STEP * action[1]
        motion = distance * np.array([np.cos(self.pose[2]), np.sin(self.pose[2])])
        # The sweep keeps a fast car from jumping over a thin wall, and the overlap catches its turn.
        hit = self.scene.sweep(CAR, self.pose, motion)
        self.pose = self.pose + np.array([*motion, distance * np.tan(steering) / WHEELBASE])
        has_crashed = bool(hit.index >= 0 or self.scene.overlaps(CAR, self.pose))
        return self.observe(), -10.0 if has_crashed else float(distance), has_crashed, False, {}


def drive(env: RacingEnv, gain: float, seed: int) -> tuple[NDArray[np.float64], bool]:
    """Steers toward open space for 12 seconds. Returns the poses, and whether the car crashed."""
    scan, _ = env.reset(seed=seed)
    poses, has_crashed = [env.pose], False
    while len(poses) < 240 and not has_crashed:
        steering = gain * np.average(env.lidar.angles, weights=scan.clip(0, 3) ** 2)
        scan, _, has_crashed, _, _ = env.step(np.array([steering, 1], np.float32).clip(-1, 1))
        poses.append(env.pose)
    return np.array(poses), has_crashed


env = RacingEnv(make_track())
_, axes = plt.subplots(figsize=(8, 6), layout="constrained")
env.scene.plot(axes)
crashes = []
for name, gain, colour in [("A timid driver", 0.4, "tab:red"), ("A firm driver", 4.0, "tab:blue")]:
    poses, has_crashed = drive(env, gain, seed=2)
    crashes.append(has_crashed)
    print(f"{name} {'crashes' if has_crashed else 'is still going'} after {len(poses) * TIME_STEP:.1f} s.")
    axes.plot(*poses[:, :2].T, color=colour, label=name)
    x, y, heading = poses[-1]
    body = (CAR @ [1, 1j]) * np.exp(1j * heading) + complex(x, y)
    axes.fill(body.real, body.imag, color=colour)

beams = env.scene.scan_hits(env.pose, env.lidar)
axes.plot(*beams[beams.index >= 0].point.T, ".", color="gold", markersize=4, label="Its last scan")
axes.set(xlabel="m", ylabel="m")
axes.legend(loc="center")
plt.show()
