//! The isovist measures of a visibility polygon (Benedikt, 1979).

use super::{SideKind, View, ViewSide};
use crate::ObjectId;
use crate::scratch::{Scratch, with_scratch};
use glam::DVec2;
use std::f64::consts::PI;

/// The isovist measures of a [`View`], in world units. All are zero or false for an empty view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// The area of the visibility polygon, in square world units.
    pub area: f64,
    /// The perimeter of the visibility polygon: the total length of its sides, of every kind.
    pub perimeter: f64,
    /// The total length of the view's shadow edges, which are its [occluding](SideKind::Occluding)
    /// sides.
    pub occlusivity: f64,
    /// How round the view is: 4π · area / perimeter², which is 1 for a circle.
    pub compactness: f64,
    /// The minimum radial: the shortest distance from the viewer to the boundary of the view.
    pub min_radial: f64,
    /// The mean radial: the distance from the viewer to the boundary of the view, averaged over the
    /// angles in which the viewer can look.
    pub mean_radial: f64,
    /// The maximum radial: the longest distance from the viewer to the boundary of the view.
    pub max_radial: f64,
    /// The distance from the viewer to the centroid of the visibility polygon.
    pub drift: f64,
    /// The number of visible objects.
    pub objects: usize,
    /// True if the viewer has unlimited range and sees out of the scene. The view is then clipped
    /// to a box around the scene, so its extent is arbitrary.
    pub is_open: bool,
}

/// How much of one object is visible in a [`View`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// The visible object.
    pub object: ObjectId,
    /// The total angle that the object's visible parts subtend, in radians.
    pub angle: f64,
    /// The visible length of the object's outline, in world units.
    pub length: f64,
}

impl View {
    /// Returns the view's isovist measures, such as its area and perimeter.
    pub fn measures(&self) -> Measures {
        if self.is_empty() {
            return Measures::default();
        }
        let mut measures = Measures {
            min_radial: f64::INFINITY,
            objects: self.object_count(),
            is_open: self.is_open(),
            ..Measures::default()
        };
        let (mut moment, mut total_angle, mut radial_sum) = (DVec2::ZERO, 0.0, 0.0);
        for side in self.sides() {
            let [a, b] = self.offsets(&side);
            let (length, area) = (a.distance(b), a.perp_dot(b) / 2.0);
            measures.area += area;
            measures.perimeter += length;
            measures.max_radial = measures.max_radial.max(a.length());
            moment += (a + b) * (area / 3.0);
            match side.kind {
                SideKind::Occluding => measures.occlusivity += length,
                SideKind::Cone => {}
                _ if self.stands_on(&side) => {}
                _ => {
                    let along = (b - a) / length;
                    let height = 2.0 * area.abs() / length;
                    let [from, to] = [a, b].map(|end| end.dot(along));
                    let angle = angle_between(a, b);
                    if angle > 0.0 {
                        let nearest = DVec2::new(height, 0f64.clamp(from, to.max(from)));
                        measures.min_radial = measures.min_radial.min(nearest.length());
                    }
                    total_angle += angle;
                    radial_sum += radial_integral(height, from, to);
                }
            }
        }
        let Measures { area, perimeter, min_radial, max_radial, .. } = measures;
        Measures {
            compactness: 4.0 * PI * area / (perimeter * perimeter),
            min_radial: min_radial.min(max_radial),
            mean_radial: if total_angle > 0.0 { radial_sum / total_angle } else { max_radial },
            drift: if area > 0.0 { moment.length() / area } else { 0.0 },
            ..measures
        }
    }

    /// Returns the visible objects, sorted by id, with the angle and length of each that is
    /// visible.
    pub fn objects(&self) -> Vec<Sighting> {
        let mut sightings = Vec::new();
        self.objects_into(&mut sightings);
        sightings
    }

    /// Overwrites `sightings` with the visible objects, sorted by id. Allocates only to grow it.
    pub fn objects_into(&self, sightings: &mut Vec<Sighting>) {
        sightings.clear();
        sightings.extend(self.sides().filter_map(|side| {
            let (object, [a, b]) = (side.kind.object()?, self.offsets(&side));
            let angle = if self.stands_on(&side) { 0.0 } else { angle_between(a, b) };
            Some(Sighting { object, angle, length: a.distance(b) })
        }));
        // Sorting within each object too fixes the summation order, so the sums are deterministic.
        sightings.sort_unstable_by_key(|seen| {
            (seen.object, seen.angle.to_bits(), seen.length.to_bits())
        });
        sightings.dedup_by(|later, kept| {
            let is_same = later.object == kept.object;
            if is_same {
                (kept.angle, kept.length) = (kept.angle + later.angle, kept.length + later.length);
            }
            is_same
        });
    }

    fn object_count(&self) -> usize {
        thread_local!(static IDS: Scratch<Vec<ObjectId>> = const { Scratch::new(Vec::new()) });
        with_scratch(&IDS, |ids| {
            ids.clear();
            ids.extend(self.kinds.iter().filter_map(SideKind::object));
            ids.dedup();
            ids.sort_unstable();
            ids.dedup();
            ids.len()
        })
    }

    /// True if a snapped viewer stands on this wall. The viewer cannot look in the directions that
    /// the wall spans, whether it is exactly on the wall or an ULP outside.
    fn stands_on(&self, side: &ViewSide) -> bool {
        let [a, b] = self.offsets(side);
        self.snap_distance > 0.0
            && side.kind.object().is_some()
            && a.perp_dot(b).abs() <= self.snap_distance * a.distance(b)
    }

    fn offsets(&self, side: &ViewSide) -> [DVec2; 2] {
        [side.start, side.end].map(|end| end.as_dvec2() - self.position().as_dvec2())
    }
}

/// Returns the unsigned angle, or 0 if either offset is zero. Adding 0 stops a -0 from giving π.
fn angle_between(a: DVec2, b: DVec2) -> f64 {
    libm::atan2(a.perp_dot(b).abs(), a.dot(b) + 0.0)
}

/// Returns the integral over angle of the distance to a line `height` away, between two positions
/// measured from its closest point. At angle θ the distance is height / cos θ, whose integral is
/// height · asinh(tan θ).
fn radial_integral(height: f64, from: f64, to: f64) -> f64 {
    if height == 0.0 {
        return 0.0;
    }
    height * (libm::asinh(to / height) - libm::asinh(from / height))
}
