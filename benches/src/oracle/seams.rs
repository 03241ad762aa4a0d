//! The oracle for seams, which measures the angle to every edge at the first point of contact.

use super::{ExactRay, ExactShape, RaySpec, ratio};
use num_traits::{Signed, Zero};

/// The edges that a hit from outside may name, each as a shape's position in the list and its own
/// number: the first on the ray's left and the first on its right, with any that lie on those. If
/// no edge leads across the ray there, it may name any edge through the point.
pub fn open_edges(shapes: &[&ExactShape], spec: RaySpec) -> Vec<(usize, usize)> {
    let ray = ExactRay::new(spec);
    let edges = shapes.iter().enumerate().flat_map(|(shape, exact)| {
        exact.edges.iter().enumerate().map(move |(index, edge)| ((shape, index), edge))
    });
    let met: Vec<_> =
        edges.filter_map(|(name, edge)| Some((ray.meets(edge)?, name, edge))).collect();
    let Some(first) = met.iter().map(|(time, ..)| time).min() else { return Vec::new() };
    let through = || met.iter().filter(|(time, ..)| time == first);

    // The cotangent of the angle from the ray's direction is least for the edge that leans back most.
    let (point, mut sides) = (ray.scaled_point_at(first), [Vec::new(), Vec::new()]);
    for (_, name, edge) in through() {
        for spoke in edge.iter().map(|end| end.times(first.denom()).minus(&point)) {
            let across = ray.direction.cross(&spoke);
            if !across.is_zero() {
                let cotangent = ratio(ray.direction.dot(&spoke), across.abs());
                sides[usize::from(across.is_positive())].push((cotangent, *name));
            }
        }
    }
    let open = sides.iter().flat_map(|spokes| {
        let least = spokes.iter().map(|(cotangent, _)| cotangent).min();
        spokes.iter().filter(move |(cotangent, _)| Some(cotangent) == least).map(|(_, name)| *name)
    });
    let open: Vec<_> = open.collect();
    if open.is_empty() { through().map(|(_, name, _)| *name).collect() } else { open }
}
