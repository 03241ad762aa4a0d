//! The baseline: a binary pointer tree by median split, plane crossings and the midpoint check,
//! in scalar `f32`.

use crate::contender::{Answer, Contender};
use crate::mode::Mode;
use raygeom_benches::workload::{Piece, Shot, pieces_of};
use raygeom_scene::{Aabb, BuildOptions, Shape, Vec2};

pub struct Textbook(Node);

struct Node {
    bounds: Aabb,
    content: Content,
}

enum Content {
    Hull(Vec<Plane>),
    Halves(Box<Node>, Box<Node>),
}

/// The points whose product with `normal` is `offset`.
pub struct Plane {
    normal: Vec2,
    offset: f32,
}

impl Contender for Textbook {
    const NAME: &'static str = "textbook";
    type Shapes = Vec<(Aabb, Vec<Plane>)>;
    type Ray = Shot;

    fn takes_part(mode: Mode, _: usize) -> bool {
        matches!(mode, Mode::Single | Mode::Batch)
    }

    fn shapes(shapes: &[Shape]) -> Self::Shapes {
        let planes = |ring: Vec<Vec2>| {
            let plane = |i: usize| {
                let normal = (ring[i] - ring[(i + 1) % ring.len()]).perp().normalize_or_zero();
                Plane { normal, offset: normal.dot(ring[i]) }
            };
            (0..ring.len()).map(plane).collect()
        };
        let hull = |piece| match piece {
            Piece::Convex(ring) => Some((Aabb::from_points(ring.clone()).ok()?, planes(ring))),
            _ => None,
        };
        shapes.iter().flat_map(pieces_of).filter_map(hull).collect()
    }

    fn ray(shot: &Shot) -> Shot {
        *shot
    }

    fn build(shapes: Self::Shapes, _: BuildOptions) -> Self {
        Self(split(shapes))
    }

    fn cast(&self, shot: &Shot) -> Answer {
        let mut best = None;
        descend(&self.0, shot, &mut best);
        best
    }
}

fn split(mut shapes: Vec<(Aabb, Vec<Plane>)>) -> Node {
    let bounds = shapes.iter().fold(shapes[0].0, |all, shape| all.union(&shape.0));
    if shapes.len() == 1 {
        return Node { bounds, content: Content::Hull(shapes.remove(0).1) };
    }
    let (axis, middle) = (bounds.size().max_position(), shapes.len() / 2);
    shapes.select_nth_unstable_by(middle, |a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
    let high = shapes.split_off(middle);
    Node { bounds, content: Content::Halves(Box::new(split(shapes)), Box::new(split(high))) }
}

fn descend(node: &Node, shot: &Shot, best: &mut Answer) {
    let limit = best.map_or(shot.range, |(distance, _)| distance);
    let [a, b] = [node.bounds.min(), node.bounds.max()]
        .map(|corner| (corner - shot.origin) / shot.direction);
    if a.min(b).max_element().max(0.0) > a.max(b).min_element().min(limit) {
        return;
    }
    match &node.content {
        Content::Hull(planes) => *best = cast_hull(planes, shot, limit).or(*best),
        Content::Halves(low, high) => {
            [low, high].into_iter().for_each(|half| descend(half, shot, best))
        }
    }
}

fn cast_hull(planes: &[Plane], shot: &Shot, limit: f32) -> Answer {
    let (mut last_inward, mut first_outward) = ((0.0, -shot.direction), limit);
    for plane in planes {
        let approach = plane.normal.dot(shot.direction);
        let distance = (plane.offset - plane.normal.dot(shot.origin)) / approach;
        if (0.0..=limit).contains(&distance) {
            if approach > 0.0 {
                first_outward = first_outward.min(distance);
            } else if distance > last_inward.0 {
                last_inward = (distance, plane.normal);
            }
        }
    }
    let midpoint = shot.origin + shot.direction * last_inward.0.midpoint(first_outward);
    planes.iter().all(|plane| plane.normal.dot(midpoint) <= plane.offset).then_some(last_inward)
}
