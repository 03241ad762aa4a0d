//! Shapes in the forms that the peers have.

use crate::oracle::edges_of;
use raygeom_scene::{Circle, ConvexHull, Shape, Vec2};

/// A part of a shape that every peer can take.
pub enum Piece {
    /// A convex polygon of three to eight corners, counter-clockwise.
    Convex(Vec<Vec2>),
    /// One edge of a shape that is not such a polygon.
    Segment([Vec2; 2]),
    /// A circle.
    Circle(Circle),
}

/// The shape as one piece if it can be, and otherwise as a segment for each edge.
pub fn pieces_of(shape: &Shape) -> Vec<Piece> {
    if let Shape::Circle(circle) = shape {
        return vec![Piece::Circle(*circle)];
    }
    let edges = edges_of(shape);
    let hull = ConvexHull::from_points(edges.iter().map(|&[start, _]| start)).expect("valid");
    let corners = hull.vertices().to_vec();
    // A ring is its own hull if it has the hull's area.
    let is_convex = !matches!(shape, Shape::Polyline(_))
        && area(&edges) >= (1.0 - 1e-6) * area(&edges_of(&hull.into()));
    if is_convex && (3..=8).contains(&corners.len()) {
        return vec![Piece::Convex(corners)];
    }
    edges.into_iter().filter(|[start, end]| start != end).map(Piece::Segment).collect()
}

fn area(edges: &[[Vec2; 2]]) -> f64 {
    let twice_signed: f64 = edges.iter().map(|[a, b]| a.as_dvec2().perp_dot(b.as_dvec2())).sum();
    twice_signed.abs() / 2.0
}
