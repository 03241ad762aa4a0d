//! parry2d's tree, with the binned builder, over its convex polygons, segments and balls.

use crate::contender::{Answer, Character, Contender, time_each};
use crate::mode::Mode;
use parry2d::bounding_volume::Aabb;
use parry2d::math::{Pose, Vector};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace, TraversalAction};
use parry2d::query::details::{cast_shapes_ball_ball, cast_shapes_support_map_support_map};
use parry2d::query::{Ray, RayCast, RayIntersection, ShapeCastHit, ShapeCastOptions};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Segment, SupportMap};
use raygeom_benches::workload::{Piece, Shot, pieces_of};
use raygeom_scene::{BuildOptions, Shape, Vec2};
use std::time::Duration;

/// A leaf that moves less than this is left alone, as in Rapier's broad phase.
const MARGIN: f32 = 0.1;

pub struct Parry {
    tree: Bvh,
    workspace: BvhWorkspace,
    /// Each part, with how far it has been moved.
    bodies: Vec<(Part, Vector)>,
}

/// An enum rather than a trait object, so that the casts can be inlined.
pub enum Part {
    Polygon(ConvexPolygon),
    Segment(Segment),
    Ball(Ball),
}

impl Part {
    fn local_aabb(&self) -> Aabb {
        match self {
            Self::Polygon(polygon) => polygon.local_aabb(),
            Self::Segment(segment) => segment.local_aabb(),
            Self::Ball(ball) => ball.local_aabb(),
        }
    }

    fn cast(&self, ray: &Ray, limit: f32) -> Option<RayIntersection> {
        match self {
            Self::Polygon(polygon) => polygon.cast_local_ray_and_get_normal(ray, limit, true),
            Self::Segment(segment) => segment.cast_local_ray_and_get_normal(ray, limit, true),
            Self::Ball(ball) => ball.cast_local_ray_and_get_normal(ray, limit, true),
        }
    }

    fn sweep(&self, ray: &Ray, body: &impl SupportMap, limit: f32) -> Option<ShapeCastHit> {
        let start = &Pose::from_translation(ray.origin);
        let options = ShapeCastOptions::with_max_time_of_impact(limit);
        match self {
            Self::Polygon(polygon) => {
                cast_shapes_support_map_support_map(start, ray.dir, polygon, body, options)
            }
            Self::Segment(segment) => {
                cast_shapes_support_map_support_map(start, ray.dir, segment, body, options)
            }
            Self::Ball(ball) => {
                cast_shapes_support_map_support_map(start, ray.dir, ball, body, options)
            }
        }
    }

    /// Two balls have a quicker way of their own.
    fn sweep_ball(&self, ray: &Ray, body: &Ball, limit: f32) -> Option<ShapeCastHit> {
        let Self::Ball(ball) = self else { return self.sweep(ray, body, limit) };
        let options = ShapeCastOptions::with_max_time_of_impact(limit);
        cast_shapes_ball_ball(&Pose::from_translation(ray.origin), ray.dir, ball, body, options)
    }
}

fn vector(Vec2 { x, y }: Vec2) -> Vector {
    Vector::new(x, y)
}

impl Parry {
    fn cast_shape(
        &self,
        (ray, range): &(Ray, f32),
        half_size: Vector,
        sweep: impl Fn(&Part, &Ray, f32) -> Option<ShapeCastHit>,
    ) -> Answer {
        let best = self.tree.find_best(
            *range,
            |node, limit| {
                let grown = Aabb::new(node.aabb().mins - half_size, node.aabb().maxs + half_size);
                grown.cast_local_ray(ray, limit, true).unwrap_or(f32::MAX)
            },
            |leaf, limit| {
                let (part, ray) = self.localise(leaf, ray);
                sweep(part, &ray, limit)
            },
        );
        best.map(|(_, hit)| (hit.time_of_impact, Vec2::new(hit.normal1.x, hit.normal1.y)))
    }

    fn localise(&self, leaf: u32, ray: &Ray) -> (&Part, Ray) {
        let (part, offset) = &self.bodies[leaf as usize];
        (part, Ray::new(ray.origin - *offset, ray.dir))
    }
}

impl Contender for Parry {
    const NAME: &'static str = "parry2d";
    type Shapes = Vec<(Part, Vector)>;
    type Ray = (Ray, f32);

    fn takes_part(mode: Mode, _: usize) -> bool {
        !matches!(mode, Mode::View | Mode::Filtered | Mode::BatchOnTwoThreads | Mode::Churned)
    }

    fn shapes(shapes: &[Shape]) -> Self::Shapes {
        let body = |piece| {
            Some(match piece {
                Piece::Convex(ring) => {
                    let corners = ring.into_iter().map(vector).collect();
                    (
                        Part::Polygon(ConvexPolygon::from_convex_polyline_unmodified(corners)?),
                        Vector::ZERO,
                    )
                }
                Piece::Segment([a, b]) => {
                    (Part::Segment(Segment::new(vector(a), vector(b))), Vector::ZERO)
                }
                Piece::Circle(circle) => {
                    (Part::Ball(Ball::new(circle.radius())), vector(circle.center()))
                }
            })
        };
        shapes.iter().flat_map(pieces_of).filter_map(body).collect()
    }

    fn ray(shot: &Shot) -> Self::Ray {
        (Ray::new(vector(shot.origin), vector(shot.direction)), shot.range)
    }

    fn build(bodies: Self::Shapes, _: BuildOptions) -> Self {
        let leaves =
            bodies.iter().map(|(part, offset)| part.local_aabb().translated(*offset)).enumerate();
        Self {
            tree: Bvh::from_iter(BvhBuildStrategy::Binned, leaves),
            workspace: BvhWorkspace::default(),
            bodies,
        }
    }

    fn cast(&self, (ray, range): &Self::Ray) -> Answer {
        let best = self.tree.find_best(
            *range,
            |node, limit| node.cast_ray(ray, limit),
            |leaf, limit| {
                let (part, ray) = self.localise(leaf, ray);
                part.cast(&ray, limit)
            },
        );
        best.map(|(_, hit)| (hit.time_of_impact, Vec2::new(hit.normal.x, hit.normal.y)))
    }

    fn sweep(&self, ray: &Self::Ray, radius: f32) -> Answer {
        self.cast_shape(ray, Vector::splat(radius), |part, ray, limit| {
            part.sweep_ball(ray, &Ball::new(radius), limit)
        })
    }

    fn time_body_sweeps(
        &self,
        character: Character,
        rays: &[Self::Ray],
        answers: &mut [Answer],
    ) -> Duration {
        match character {
            Character::Box { half_size } => {
                let body = Cuboid::new(vector(half_size));
                time_each(rays, answers, |ray| {
                    self.cast_shape(ray, body.half_extents, |part, ray, limit| {
                        part.sweep(ray, &body, limit)
                    })
                })
            }
            Character::Capsule { radius } => {
                let (body, half_size) =
                    (Capsule::new_y(radius, radius), Vector::new(radius, 2.0 * radius));
                time_each(rays, answers, |ray| {
                    self.cast_shape(ray, half_size, |part, ray, limit| {
                        part.sweep(ray, &body, limit)
                    })
                })
            }
        }
    }

    fn is_blocked(&self, (ray, range): &Self::Ray) -> bool {
        let mut is_blocked = false;
        self.tree.traverse(|node| {
            if node.cast_ray(ray, *range) > *range {
                return TraversalAction::Prune;
            }
            let leaf = node.leaf_data().map(|leaf| self.localise(leaf, ray));
            is_blocked = leaf.is_some_and(|(part, ray)| part.cast(&ray, *range).is_some());
            if is_blocked { TraversalAction::EarlyExit } else { TraversalAction::Continue }
        });
        is_blocked
    }

    /// As Rapier steps: update the leaves, refit once, and optimise a little.
    fn shift(&mut self, moves: &[(usize, Vec2)]) {
        for &(number, offset) in moves {
            let body = &mut self.bodies[number];
            body.1 = vector(offset);
            self.tree.insert_or_update_partially(
                body.0.local_aabb().translated(body.1),
                number as u32,
                MARGIN,
            );
        }
        self.tree.refit(&mut self.workspace);
        self.tree.optimize_incremental(&mut self.workspace);
    }
}
