//! Sweeps that allow touching: the body stops only where it would begin to overlap, or go deeper.
//!
//! Both shapes are convex, so along a straight path the penetration depth rises and then falls. The
//! body is therefore free if it is already separating, or if its peak depth is within the slop. The
//! peak is the obstacle's lateral intrusion into the path, or the final depth if still rising.

use super::placed::Obstacle;
use super::sweep::{Impact, Sweep};
use glam::DVec2;

impl Sweep<'_> {
    /// Returns the impact with an obstacle that intrudes into the path by more than the slop.
    /// `time` and `normal` are the result of `impact_time`.
    #[inline(never)]
    pub(super) fn impact_beyond_slop(
        &self,
        obstacle: Obstacle,
        time: f64,
        normal: DVec2,
        slop: f64,
    ) -> Option<Impact> {
        let mut impact = Impact { time, normal, depth: None };
        if time > self.max_time {
            return None;
        } else if time <= 0.0 {
            let at_start = self.body.separation_from(&obstacle);
            let depth = Some(-at_start.gap).filter(|&depth| depth > slop);
            impact = Impact { time: 0.0, normal: at_start.normal, depth };
            if !self.moves_into(impact.normal) {
                return None;
            }
        } else if time * self.speed <= slop {
            impact.time = 0.0;
        }

        if self.max_time.is_finite() {
            let at_end = self.body.separation_from(&self.obstacle_at(obstacle, self.max_time));
            if at_end.gap >= -slop && self.velocity.dot(at_end.normal) <= 0.0 {
                return None;
            }
        }
        impact.normal = self.face_normal(obstacle, impact.time, slop).unwrap_or(impact.normal);
        Some(impact)
    }

    /// Returns the edge's face normal, if the body is at most `slop` past the edge's line. A body
    /// sunk that far into one floor tile hits the next tile's corner, but needs the floor's normal.
    fn face_normal(&self, obstacle: Obstacle, time: f64, slop: f64) -> Option<DVec2> {
        let Obstacle { start, end, radius } = self.obstacle_at(obstacle, time);
        let along = end - start;
        let normal = along.perp() * self.velocity.perp_dot(along).signum();
        let gap = normal.dot(self.body.support_against(normal) - start) / along.length() - radius;
        (self.moves_into(normal) && gap >= -slop).then_some(normal)
    }
}
