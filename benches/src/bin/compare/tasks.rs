//! What every contender is given to do on one workload.

use crate::mode::Mode;
use fastrand::Rng;
use raygeom_benches::oracle::RaySpec;
use raygeom_benches::workload::{RAYS, Shot, Workload, scene_of};
use raygeom_scene::{Fan, Pose, Vec2};
use std::f32::consts::TAU;

pub const POSES_PER_CLOUD: usize = 4000;
/// A cloud's cost depends on where it is, so several are timed.
const CLOUDS: usize = 4;
const TARGETS: usize = 3000;
/// The rows of a sight matrix are independent, so a sample of them gives the time of a pair.
const VIEWERS: usize = 128;

pub struct Tasks<'a> {
    pub workload: &'a Workload,
    pub dense: Scans,
    pub sparse: Scans,
    pub clouds: Scans,
    pub sight_lines: SightLines,
}

/// One fan, from many poses.
pub struct Scans {
    pub fan: Fan,
    pub poses: Vec<Pose>,
    /// The beams, for a contender that has no fan of its own.
    beams: Vec<Shot>,
}

/// The lines from each viewer to each target, with no limit on their range.
pub struct SightLines {
    pub viewers: Vec<Vec2>,
    pub targets: Vec<Vec2>,
    /// The lines, for a contender that has no sight matrix.
    shots: Vec<Shot>,
}

impl<'a> Tasks<'a> {
    pub fn new(workload: &'a Workload) -> Self {
        Self {
            workload,
            dense: Scans::full_circles(workload, 1024),
            sparse: Scans::full_circles(workload, 64),
            clouds: Scans::clouds(workload),
            sight_lines: SightLines::new(workload),
        }
    }

    pub fn shots(&self, mode: Mode) -> &[Shot] {
        match mode {
            Mode::Fan | Mode::View => &self.dense.beams,
            Mode::SparseFan => &self.sparse.beams,
            Mode::Cloud => &self.clouds.beams,
            Mode::SightMatrix => &self.sight_lines.shots,
            _ => &self.workload.rays,
        }
    }
}

impl Scans {
    fn new(fan: Fan, range: f32, poses: Vec<Pose>) -> Self {
        let fan = fan.with_range(0.0, range).expect("valid");
        let shots_from = |&pose: &Pose| {
            let origin = pose.position();
            let directions = fan.rays(pose).filter_map(|ray| ray.given_direction());
            directions.map(move |direction| Shot { origin, direction, range })
        };
        let beams = poses.iter().flat_map(shots_from).collect();
        Self { fan, poses, beams }
    }

    /// Takes as many unrelated poses as make up a workload's number of rays.
    fn full_circles(workload: &Workload, beams: usize) -> Self {
        let pose = |shot: &Shot| Pose::new(shot.origin, shot.direction.to_angle()).expect("valid");
        let poses = workload.rays[..RAYS / beams].iter().map(pose).collect();
        Self::new(Fan::full_circle(beams).expect("valid"), workload.range, poses)
    }

    /// Each cloud is spread normally round one pose, by 1% of the range and 0.1 radians.
    fn clouds(workload: &Workload) -> Self {
        let (scene, rng) = (scene_of(&workload.shapes), &mut Rng::with_seed(11));
        let mut poses = Vec::new();
        for center in &workload.rays[..CLOUDS] {
            let particles = std::iter::repeat_with(|| {
                let position = center.origin + normal_pair(rng) * 0.01 * workload.range;
                Pose::new(position, center.direction.to_angle() + normal_pair(rng).x * 0.1)
                    .expect("valid")
            });
            let is_free = |pose: &Pose| scene.query().objects_at(pose.position()).is_empty();
            poses.extend(particles.filter(is_free).take(POSES_PER_CLOUD));
        }
        Self::new(Fan::new(60, 0.75 * TAU).expect("valid"), workload.range, poses)
    }
}

/// Returns two standard normal numbers, by the Box-Muller transform.
fn normal_pair(rng: &mut Rng) -> Vec2 {
    Vec2::from_angle(TAU * rng.f32()) * (-2.0 * (1.0 - rng.f32()).ln()).sqrt()
}

impl SightLines {
    fn new(workload: &Workload) -> Self {
        let mut points = workload.rays.iter().map(|shot| shot.origin);
        let viewers: Vec<_> = points.by_ref().take(VIEWERS).collect();
        let targets: Vec<_> =
            points.filter(|point| !viewers.contains(point)).take(TARGETS).collect();
        let shots_from = |&origin: &Vec2| {
            targets.iter().map(move |&target| {
                let (direction, range) = (target - origin).normalize_and_length();
                Shot { origin, direction, range }
            })
        };
        let shots = viewers.iter().flat_map(shots_from).collect();
        Self { viewers, targets, shots }
    }

    /// Returns a line exactly, where its shot has a rounded direction.
    pub fn spec(&self, line: usize) -> RaySpec {
        RaySpec::Between(self.viewers[line / TARGETS], self.targets[line % TARGETS])
    }
}
