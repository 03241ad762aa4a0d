//! Checks on visibility polygons.

use glam::DVec2;
use num_rational::BigRational;
use raygeom_scene::{Hit, Object, ObjectId, Query, View, Viewpoint};
use std::cmp::Ordering;

/// Which way the path through three points turns, in rationals wherever `f64` is not plainly enough.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> Ordering {
    let (plus, minus) = ((b.x - a.x) * (c.y - a.y), (b.y - a.y) * (c.x - a.x));
    if (plus - minus).abs() > 1e-9 * (plus.abs() + minus.abs()) {
        return plus.total_cmp(&minus);
    }
    let exact = |value: f64| BigRational::from_float(value).expect("finite");
    let step = |from: f64, to: f64| exact(to) - exact(from);
    (step(a.x, b.x) * step(a.y, c.y)).cmp(&(step(a.y, b.y) * step(a.x, c.x)))
}

/// Two sides of a ring that have a point in common other than a shared vertex, by trying every pair.
pub fn sides_that_meet(ring: &[DVec2]) -> Option<(usize, usize)> {
    let side = |i: usize| [ring[i], ring[(i + 1) % ring.len()]];
    let holds = |[a, b]: [DVec2; 2], point: DVec2| {
        point.clamp(a.min(b), a.max(b)) == point && turn(a, b, point).is_eq()
    };
    let meet = |i: usize, j: usize| {
        let ([a, b], [c, d]) = (side(i), side(j));
        match (j == i + 1, i == 0 && j == ring.len() - 1) {
            _ if a.min(b).cmpgt(c.max(d)).any() || c.min(d).cmpgt(a.max(b)).any() => false,
            (true, _) => holds([a, b], d) || holds([c, d], a),
            (_, true) => holds([a, b], c) || holds([c, d], b),
            _ => {
                let touches =
                    holds([a, b], c) || holds([a, b], d) || holds([c, d], a) || holds([c, d], b);
                touches || (turn(a, b, c) != turn(a, b, d) && turn(c, d, a) != turn(c, d, b))
            }
        }
    };
    (0..ring.len()).flat_map(|j| (0..j).map(move |i| (i, j))).find(|&(i, j)| meet(i, j))
}

/// Asserts that a view is a simple polygon and has the same bits as the linear scan's, and returns it.
pub fn assert_view_holds<F, H>(query: Query<'_, (), F, H>, viewpoint: &Viewpoint) -> View
where
    F: Fn(ObjectId, &Object) -> bool,
    H: Fn(&Hit, &Object) -> bool,
{
    let (mut view, mut linear) = (View::default(), View::default());
    query.view_into(viewpoint, &mut view);
    query.linear().view_into(viewpoint, &mut linear);
    let bits = |view: &View| -> Vec<_> {
        view.sides().map(|side| (side.start.to_array().map(f32::to_bits), side.kind)).collect()
    };
    let difference = std::iter::zip(view.sides(), linear.sides()).find(|(a, b)| a != b);
    assert!(bits(&view) == bits(&linear), "{viewpoint:?}: {difference:?} ");
    let ring: Vec<_> = view.outline().iter().map(|point| point.as_dvec2()).collect();
    assert!(ring.is_empty() || ring.len() >= 3, "{viewpoint:?}: {ring:?}");
    assert_eq!(sides_that_meet(&ring), None, "{viewpoint:?}: {ring:?}");
    view
}
