//! Finds the rays on which a contender disagrees with raygeom, and has the oracle decide them.

use crate::contender::Answer;
use crate::mode::Mode;
use crate::tasks::Tasks;
use raygeom_benches::oracle::{ExactCircle, ExactShape, RaySpec};
use raygeom_benches::workload::Shot;
use raygeom_scene::Shape;

/// The rays where one hits and the other misses, or whose distances are apart by more than `f32`
/// arithmetic could excuse.
pub fn find(ours: &[Answer], theirs: &[Answer]) -> Vec<usize> {
    let differs = |&ray: &usize| match (ours[ray], theirs[ray]) {
        (Some((a, _)), Some((b, _))) => (a - b).abs() > 0.01 + 1e-3 * a,
        (a, b) => a.is_some() != b.is_some(),
    };
    (0..ours.len().min(theirs.len())).filter(differs).collect()
}

/// On how many of the disputed rays raygeom is the one that is wrong. The oracle cannot judge
/// sweeps.
pub fn count_lost(tasks: &Tasks<'_>, mode: Mode, ours: &[Answer], disputed: &[usize]) -> usize {
    if disputed.is_empty() || mode.is_sweep() {
        return 0;
    }
    let shapes = &tasks.workload.shapes;
    let discs: Vec<_> = shapes
        .iter()
        .map(Shape::bounds)
        .map(|b| (b.center(), b.size().length() / 2.0 + 1.0))
        .collect();
    let is_lost = |&&ray: &&usize| {
        let Shot { origin, direction, range } = tasks.shots(mode)[ray];
        let near = shapes.iter().zip(&discs).filter(|&(_, &(center, radius))| {
            direction.perp_dot(center - origin).abs() <= radius
                && center.distance(origin) <= range + radius
        });
        let spec = match mode {
            Mode::SightMatrix => tasks.sight_lines.spec(ray),
            _ => RaySpec::Toward(origin, direction),
        };
        let distances = near.filter_map(|(shape, _)| match shape {
            Shape::Circle(circle) => ExactCircle::new(circle).distance(spec),
            _ => ExactShape::new(shape)?.distance(spec),
        });
        match (
            distances.filter(|&distance| distance as f32 <= range).min_by(f64::total_cmp),
            ours[ray],
        ) {
            (Some(truth), Some((distance, _))) => {
                mode.has_distances() && (f64::from(distance) - truth).abs() > 1e-6 * truth
            }
            (truth, answer) => truth.is_some() != answer.is_some(),
        }
    };
    disputed.iter().filter(is_lost).count()
}
