//! Chooses the direction that a sliding body tries next.
//!
//! Contact normals alone cannot tell which direction is free. A corner-to-corner contact could have
//! the normal of any of four sides, and a round body entering a gap of its own width appears to be
//! wedged. So the tangent of each candidate surface is tested with its own sweep.

use arrayvec::ArrayVec;
use glam::DVec2;
use raygeom_core::internal::PlacedBody;

/// The candidate surfaces found since the body last advanced, and which of them have been tried.
#[derive(Default)]
pub(super) struct Surfaces {
    surfaces: ArrayVec<Surface, 16>,
    has_tried_straight: bool,
}

struct Surface {
    normal: DVec2,
    /// True if a sweep hit the surface, and false if it was only inferred from such a hit.
    is_hit: bool,
    is_tried: bool,
}

impl Surfaces {
    /// Adds a surface that was hit, by its unit normal, and the candidates inferred from it.
    pub fn add(&mut self, body: &PlacedBody<'_>, normal: DVec2) {
        /// The cosine of about 179°.
        const NEARLY_OPPOSITE: f64 = -0.9999;
        // Rounding error can make a gap slightly too narrow, so also try the gap's centre line.
        let opposite =
            self.surfaces.iter().find(|known| known.normal.dot(normal) < NEARLY_OPPOSITE);
        let bisector = opposite.map(|known| (known.normal - normal).normalize());
        let inferred = bisector.into_iter().chain(body.normals_at_corner(normal));
        for (index, normal) in [normal].into_iter().chain(inferred).enumerate() {
            let is_hit = index == 0;
            match self.surfaces.iter_mut().find(|known| known.normal.abs_diff_eq(normal, 1e-12)) {
                Some(known) => known.is_hit |= is_hit,
                None => _ = self.surfaces.try_push(Surface { normal, is_hit, is_tried: false }),
            }
        }
    }

    /// Returns the next step to sweep: first the whole motion, unless a surface that was hit
    /// opposes it, then its projection onto each surface. Surfaces that were hit come before
    /// inferred ones, and within each group those that oppose the motion come first.
    pub fn next_step(&mut self, motion: DVec2) -> Option<DVec2> {
        /// The sine by which a step tilts away from its surface, so rounding cannot turn it inward.
        const TILT: f64 = 1e-13;
        /// A motion within this sine of head-on does not slide along the surface.
        const HEAD_ON: f64 = 1e-5;
        let opposes = |surface: &Surface| motion.dot(surface.normal) < 0.0;
        let is_first_try = !std::mem::replace(&mut self.has_tried_straight, true);
        if is_first_try && !self.surfaces.iter().any(|surface| surface.is_hit && opposes(surface)) {
            return (motion != DVec2::ZERO).then_some(motion);
        }
        let untried = self.surfaces.iter_mut().filter(|surface| !surface.is_tried);
        let surface = untried.min_by_key(|surface| (!surface.is_hit, !opposes(surface)))?;
        surface.is_tried = true;
        let (into_surface, tilt) = (motion.dot(surface.normal), TILT * motion.length());
        let step = motion - surface.normal * (into_surface - tilt);
        // A surface parallel or perpendicular to the motion offers no new direction.
        if into_surface != 0.0 && step.length() > HEAD_ON * motion.length() {
            Some(step)
        } else {
            self.next_step(motion)
        }
    }
}
