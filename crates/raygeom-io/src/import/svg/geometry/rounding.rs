//! Rounds the vertices that a cut makes to `f32`, so that no crack opens against a neighbour.

use super::flatten::{narrow, widen};
use kurbo::{Line, ParamCurve, Point};
use raygeom_scene::Vec2;

/// A bound on the relative error of an intersection in `f64`.
const NOISE: f64 = 1e-13;

/// The `f32` point that equals `point` apart from `f64` rounding error, if there is one. `scale` is the
/// size of the coordinates that it was computed from.
fn exactly(point: Point, scale: f64) -> Option<Vec2> {
    let [x, y] = [point.x, point.y].map(|x| if x.abs() <= NOISE * scale { 0.0 } else { x as f32 });
    (widen(Vec2::new(x, y)).distance(point) <= NOISE * scale).then_some(Vec2::new(x, y))
}

/// Rounds each vertex to the outer side of both its edges, so the solid grows by up to 1 ULP and never
/// shrinks. A corner too sharp to have such a point beside it becomes two vertices.
pub fn outward(ring: &[Point]) -> Vec<Vec2> {
    let mut rounded = Vec::with_capacity(ring.len());
    for (index, &point) in ring.iter().enumerate() {
        if let Some(exact) = exactly(point, 0.0).or_else(|| exactly(point, point.to_vec2().hypot()))
        {
            rounded.push(exact);
            continue;
        }
        let [xs, ys] = [point.x, point.y].map(bracket);
        let cell = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| Vec2::new(xs[i], ys[j]));
        let incoming = point - ring[(index + ring.len() - 1) % ring.len()];
        let outgoing = ring[(index + 1) % ring.len()] - point;
        let outside = |edges: &[kurbo::Vec2]| {
            let is_out = |to: Vec2| edges.iter().all(|edge| edge.cross(widen(to) - point) <= 0.0);
            cell.into_iter().find(|&corner| is_out(corner))
        };
        match outside(&[incoming, outgoing]) {
            Some(corner) => rounded.push(corner),
            None => rounded.extend([incoming, outgoing].map(|e| outside(&[e]).unwrap_or(cell[0]))),
        }
    }
    rounded.dedup();
    rounded
}

/// The `f32` values on either side of `x`, the nearer first. They are equal if `x` is one.
fn bracket(x: f64) -> [f32; 2] {
    let nearest = x as f32;
    match x - f64::from(nearest) {
        error if error.abs() <= NOISE * x.abs() => [nearest; 2],
        error if error > 0.0 => [nearest, nearest.next_up()],
        _ => [nearest, nearest.next_down()],
    }
}

/// The end of a wall that is cut at `share` of `line` and keeps the part before it.
///
/// The wall must still reach whatever bounds the cut, so it is only ever made longer. It must also still
/// touch the walls that end on it, so a point exactly on the line is preferred, up to `slack` further on.
pub fn wall_end(line: Line, share: f64, slack: f64) -> Vec2 {
    if share == 1.0 {
        return narrow(line.p1);
    }
    let (point, length) = (line.eval(share), line.length());
    let scale = line.p0.to_vec2().hypot().max(line.p1.to_vec2().hypot());
    let dyadic = (0..=24).rev().map(|bits| f64::from(1 << bits)).map(|n| (share * n).ceil() / n);
    let nearby = dyadic.take_while(|later| (later - share) * length <= slack);
    let on_the_line = [share].into_iter().chain(nearby).find_map(|t| exactly(line.eval(t), scale));
    on_the_line.unwrap_or_else(|| {
        let four_ulps = 4.0 * f64::from(f32::EPSILON) * point.to_vec2().hypot();
        narrow(line.eval((share + four_ulps / length).min(1.0)))
    })
}
