//! Early split clipping (Ernst and Greiner, 2007): several tight boxes for a long slanted shape.
//!
//! The bounding box of such a shape is mostly empty, so many rays enter it only to miss. The box is cut into
//! strips across its longer axis, by repeated halving, and each strip is shrunk to the part of the shape in it:
//!
//! ```text
//!     ┌───────────────╱┐                  ┌───╱┐
//!     │           ╱    │              ┌───╱────┘
//!     │       ╱        │    ─▶    ┌───╱───┘
//!     │   ╱            │      ┌───╱───┘
//!     └╱───────────────┘      └╱──┘
//! ```
//!
//! Shrinking a strip to the outline within it loses none of the interior, because every interior point has
//! outline on both sides of it along the strip.

use super::ObjectRef;
use crate::{Aabb, Shape};
use arrayvec::ArrayVec;
use raygeom_bvh::internal::LeafData;
use raygeom_core::internal::{Geometry, unchecked_aabb, with_geometry};

/// A shape is halved at most this many times over.
const MAX_DEPTH: u32 = 6;

pub(super) type Boxes = ArrayVec<Aabb, { 1 << MAX_DEPTH }>;

/// Returns the number of leaves beyond which a scene splits no more shapes. That at most doubles the
/// memory of a large index, and adds about 16 MB to a small one.
pub(super) fn max_leaves(object_count: usize) -> usize {
    2 * object_count + (1 << 17)
}

#[inline]
pub(super) fn area(bounds: &Aabb) -> f32 {
    bounds.size().element_product()
}

/// Returns the leaves of all the objects in order, and how many each object has.
pub(super) fn split_all(objects: &[ObjectRef<'_>]) -> (Vec<LeafData>, Vec<u8>) {
    let bounds: Vec<_> = objects.iter().map(ObjectRef::bounds).collect();
    let scene_area =
        bounds.iter().copied().reduce(|a, b| a.union(&b)).map_or(0.0, |all| area(&all));
    let mut min_saving = (scene_area / objects.len() as f32).max(f32::MIN_POSITIVE);
    'attempt: loop {
        let (mut leaves, mut counts) =
            (Vec::with_capacity(objects.len()), Vec::with_capacity(objects.len()));
        for (object, &bounds) in objects.iter().zip(&bounds) {
            let boxes = leaf_boxes(object.shape, bounds, min_saving);
            leaves.extend(boxes.iter().map(|&bounds| object.leaf_data(bounds)));
            counts.push(boxes.len() as u8);
            if leaves.len() > max_leaves(objects.len()) {
                // The area that halving saves falls by a factor of four at each level.
                min_saving *= 4.0;
                continue 'attempt;
            }
        }
        return (leaves, counts);
    }
}

/// Returns boxes that together contain every hit on a shape, and whose union is exactly `bounds`.
///
/// A box is halved if that saves a third of its area, and more than `min_saving`. A scene passes its area per
/// object, so a shape is split only where the empty part of its box is likely to overlap other objects.
#[inline]
pub(super) fn leaf_boxes(shape: &Shape, bounds: Aabb, min_saving: f32) -> Boxes {
    let mut boxes = Boxes::new();
    if area(&bounds) > min_saving {
        with_geometry(shape, |geometry| {
            let splitter = Splitter { geometry, axis: bounds.size().max_position(), min_saving };
            splitter.split(bounds, MAX_DEPTH, &mut boxes);
        });
    } else {
        boxes.push(bounds);
    }
    boxes
}

struct Splitter<'a> {
    geometry: Geometry<'a>,
    /// The axis along which the strips follow each other.
    axis: usize,
    min_saving: f32,
}

impl Splitter<'_> {
    fn split(&self, bounds: Aabb, depth_left: u32, boxes: &mut Boxes) {
        let (mut low_max, mut high_min) = (bounds.max(), bounds.min());
        low_max[self.axis] = bounds.center()[self.axis];
        high_min[self.axis] = low_max[self.axis];
        if depth_left > 0
            && area(&bounds) > self.min_saving
            && let Some(low) = self.shrink(unchecked_aabb(bounds.min(), low_max))
            && let Some(high) = self.shrink(unchecked_aabb(high_min, bounds.max()))
            && area(&bounds) - area(&low) - area(&high) > self.min_saving.max(area(&bounds) / 3.0)
        {
            self.split(low, depth_left - 1, boxes);
            self.split(high, depth_left - 1, boxes);
        } else {
            boxes.push(bounds);
        }
    }

    /// Shrinks a strip across the axis to the part of the shape within it, or returns `None` if it is empty.
    fn shrink(&self, strip: Aabb) -> Option<Aabb> {
        /// The relative padding, which is 32 · 2⁻²⁴. That covers the `f64` arithmetic, the rounding to `f32`,
        /// and the padding of a round shape's own box, which is 10⁻⁶ of its radius and 2 ULPs.
        const PADDING: f64 = 1.0 / (1 << 19) as f64;
        let (along, across) = (self.axis, 1 - self.axis);
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        self.geometry.for_each_primitive_in(&strip, |primitive| {
            // A point of a capsule in the strip is within a radius of its axis in the strip widened by as much.
            let capsule = primitive.as_capsule();
            let (start, end) = (capsule.start().as_dvec2(), capsule.end().as_dvec2());
            let radius = f64::from(capsule.radius());
            let margin = radius + PADDING * (start[across].abs().max(end[across].abs()) + radius);
            let sides =
                [f64::from(strip.min()[along]) - radius, f64::from(strip.max()[along]) + radius];
            let length = end[along] - start[along];
            let shares = if length == 0.0 {
                [0.0, 1.0]
            } else {
                sides.map(|side| (side - start[along]) / length)
            };
            for share in shares {
                let position = start.lerp(end, share.clamp(0.0, 1.0))[across];
                (low, high) = (low.min(position - margin), high.max(position + margin));
            }
        });
        let (mut min, mut max) = (strip.min(), strip.max());
        min[across] = min[across].max((low as f32).next_down());
        max[across] = max[across].min((high as f32).next_up());
        (min[across] <= max[across]).then(|| unchecked_aabb(min, max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Capsule, ConvexHull, Polygon, Polyline, Ray, Vec2};

    /// Rays are aimed at the corners of the boxes, where the padding decides.
    #[test]
    fn the_boxes_contain_every_hit_and_their_union_is_the_bounding_box() {
        let (rng, mut split, mut hits) = (&mut fastrand::Rng::with_seed(1), 0, 0);
        for (case, (offset, size)) in
            [(0.0, 1e-12), (0.0, 1.0), (1e5, 10.0), (0.0, 1e11)].repeat(400).into_iter().enumerate()
        {
            let mut point = |size: f32| (Vec2::new(rng.f32(), rng.f32()) - 0.5) * size;
            let (a, b) = (point(size) + offset, point(size) + offset);
            let corners = [a, a.midpoint(b) + point(size / 50.0), b, b + point(size / 50.0)];
            let shape: Shape = match case / 4 % 4 {
                0 => Polyline::new(corners).unwrap().into(),
                1 => Polygon::new(corners).unwrap().into(),
                2 => ConvexHull::from_points(corners).unwrap().into(),
                _ => Capsule::new(a, b, point(size / 50.0).length()).unwrap().into(),
            };
            let bounds = with_geometry(&shape, |geometry| geometry.hit_bounds());
            let boxes = leaf_boxes(&shape, bounds, 0.0);
            assert_eq!(boxes.iter().copied().reduce(|a, b| a.union(&b)), Some(bounds));
            split += usize::from(boxes.len() > 4);
            for corner in boxes.iter().flat_map(Aabb::corners).step_by(5) {
                let ray = Ray::between(point(size) + offset, corner).unwrap();
                let Some(hit) = shape.cast(&ray) else { continue };
                let first_box =
                    boxes.iter().filter_map(|bounds| bounds.distance_along(&ray)).reduce(f32::min);
                assert!(
                    first_box.is_some_and(|entry| entry <= hit.distance.next_up()),
                    "{shape:?} {ray:?}"
                );
                hits += 1;
            }
        }
        assert!(split > 1000 && hits > 5000, "{split} {hits}");
    }
}
