//! The time of impact of a body with one edge.
//!
//! The body first reaches the edge's line at its support point toward that line. If that point
//! lands between the edge's endpoints, it is the contact. Otherwise only the nearer endpoint can be
//! hit, so that endpoint is cast backward against the body:
//!
//! ```text
//!     ┌───┐                    ┌───┐
//!     │   │ ╲                  │   │ ╲
//!     └───●  ╲                 └─◆─┘  ╲
//!     ────────◆────               ╲    ●─────────
//!     a vertex meets the side     the end meets a side of the body
//! ```
//!
//! Each branch compares *lateral offsets*, `velocity × point`, which are positive to the left.
//! Adjacent edges and sides get the same offset for a shared vertex, so the test is watertight.

use super::placed::Obstacle;
use super::sweep::Sweep;
use crate::exact::{fast_max, fast_min, sqrt};
use core::hint::{cold_path, select_unpredictable};
use glam::DVec2;

impl Sweep<'_> {
    /// Returns the time of impact along the whole line of motion, and an unnormalised normal.
    /// A time of zero or less means that contact begins at or before the start.
    /// `offsets` are the lateral offsets of the obstacle's endpoints.
    #[inline(always)]
    pub(super) fn impact_time(
        &self,
        obstacle: &Obstacle,
        offsets: [f64; 2],
    ) -> Option<(f64, DVec2)> {
        let Obstacle { start, end, radius } = *obstacle;
        // The gap and the closing speed are both scaled by the edge's length, which cancels.
        let (along, closing_speed) = (end - start, offsets[1] - offsets[0]);
        let hits_start = if closing_speed == 0.0 {
            self.velocity.dot(along) >= 0.0
        } else {
            let normal = along.perp() * closing_speed.signum();
            let (support, length) = (self.body.support_against(normal), along.length());
            // The contact point's lateral offset from each endpoint, scaled by the edge's length.
            let (offset, shift) =
                (self.velocity.perp_dot(support), radius * self.velocity.perp_dot(normal));
            let (past_start, past_end) =
                ((offset - offsets[0]) * length - shift, (offset - offsets[1]) * length - shift);
            if (fast_min(past_start, past_end) <= 0.0) & (fast_max(past_start, past_end) >= 0.0) {
                let gap = normal.dot(support - start) - radius * length;
                let ends = [start - support, end - support];
                return Some((self.time_to_close(gap, closing_speed.abs(), length, ends), normal));
            }
            (past_start < 0.0) == (closing_speed > 0.0)
        };
        let (point, offset) =
            select_unpredictable(hits_start, (start, offsets[0]), (end, offsets[1]));
        self.endpoint_impact(point, offset, radius)
    }

    /// Returns the time of impact and the normal for an endpoint with the given lateral offset.
    #[inline(always)]
    fn endpoint_impact(&self, point: DVec2, offset: f64, radius: f64) -> Option<(f64, DVec2)> {
        let velocity = self.velocity;
        for corner in self.body.corners {
            // A front-facing side runs from right to left.
            let (from, to) = (velocity.perp_dot(corner.point), velocity.perp_dot(corner.next));
            let (normal, length) = (corner.normal(), corner.side_length);
            let shift = radius * velocity.perp_dot(normal);
            if (to > from) & ((offset - from) * length >= shift) & ((offset - to) * length <= shift)
            {
                let gap = normal.dot(point - corner.point) - radius * length;
                let ends = [point - corner.point, point - corner.next];
                return Some((self.time_to_close(gap, to - from, length, ends), -normal));
            }
        }
        // No side was hit, so test the rounded corners. `disc.rs` derives the roots.
        let mut first: Option<(f64, DVec2)> = None;
        for corner in self.body.corners {
            let (center, across) = (point - corner.point, offset - velocity.perp_dot(corner.point));
            let discriminant = (radius * self.speed - across) * (radius * self.speed + across);
            if discriminant >= 0.0 {
                let (ahead, root) = (velocity.dot(center), sqrt(discriminant));
                let time = if ahead > 0.0 {
                    (center.length_squared() - radius * radius) / (ahead + root)
                } else {
                    0.0
                };
                if first.is_none_or(|(earliest, _)| time < earliest) {
                    let normal = if radius > 0.0 {
                        -velocity * root - velocity.perp() * across
                    } else {
                        -velocity
                    };
                    first = Some((time, normal));
                }
            }
        }
        first
    }

    /// Returns the time of impact with a flat side. At a grazing angle both `gap` and
    /// `closing_speed` may be pure rounding error, so the time is clamped to those of its `ends`.
    #[inline(always)]
    fn time_to_close(&self, gap: f64, closing_speed: f64, length: f64, ends: [DVec2; 2]) -> f64 {
        const GRAZING: f64 = 1e-9;
        let time = gap / closing_speed;
        if closing_speed > GRAZING * length * self.speed {
            return time;
        }
        cold_path();
        let [a, b] = ends.map(|end| self.velocity.dot(end) / self.velocity.length_squared());
        time.max(a.min(b)).min(a.max(b))
    }
}
