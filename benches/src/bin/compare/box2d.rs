//! Box2D's dynamic tree and shape casts, without the physics world round them.

#![expect(unsafe_code, reason = "Box2D is a C library")]

use crate::contender::{Answer, Character, Contender, time_each};
use crate::mode::Mode;
use boxdd_sys::ffi::*;
use raygeom_benches::workload::{Piece, Shot, pieces_of};
use raygeom_scene::{BuildOptions, Shape, Vec2};
use std::ffi::c_void;
use std::time::Duration;

/// A moving proxy is given this much room, as in a Box2D world, so that small moves cost nothing.
const MARGIN: f32 = 0.1;

pub struct Box2d {
    tree: b2DynamicTree,
    parts: Vec<Part>,
    proxies: Vec<Proxy>,
}

pub enum Part {
    Polygon(b2Polygon),
    Segment(b2Segment),
    Circle(b2Circle),
}

struct Proxy {
    id: i32,
    bounds: b2AABB,
    offset: Vec2,
}

struct Search<'a> {
    parts: &'a [Part],
    stops_at_first: bool,
    best: Option<b2CastOutput>,
}

struct Sweep<'a> {
    parts: &'a [Part],
    input: b2ShapeCastInput,
    best: Option<b2CastOutput>,
}

fn b2(Vec2 { x, y }: Vec2) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn glam(b2Vec2 { x, y }: b2Vec2) -> Vec2 {
    Vec2::new(x, y)
}

fn bounds_of(part: &Part, margin: f32) -> b2AABB {
    let (points, margin) = match part {
        Part::Polygon(polygon) => (&polygon.vertices[..polygon.count as usize], margin),
        Part::Segment(segment) => (&[segment.point1, segment.point2][..], margin),
        Part::Circle(circle) => (&[circle.center][..], margin + circle.radius),
    };
    let (min, max) = points
        .iter()
        .copied()
        .map(glam)
        .fold((Vec2::MAX, Vec2::MIN), |(min, max), v| (min.min(v), max.max(v)));
    b2AABB { lowerBound: b2(min - margin), upperBound: b2(max + margin) }
}

unsafe extern "C" fn visit_with_body(
    input: *const b2BoxCastInput,
    _: i32,
    number: u64,
    sweep: *mut c_void,
) -> f32 {
    // SAFETY: `sweep` is the one that `Box2d::cast_shape` passed, and Box2D passes a valid input.
    let (sweep, limit) = unsafe { (&mut *sweep.cast::<Sweep<'_>>(), (*input).maxFraction) };
    sweep.input.maxFraction = limit;
    // SAFETY: both pointers are valid for the call.
    let output = unsafe {
        match &sweep.parts[number as usize] {
            Part::Polygon(polygon) => b2ShapeCastPolygon(polygon, &sweep.input),
            Part::Segment(segment) => b2ShapeCastSegment(segment, &sweep.input),
            Part::Circle(circle) => b2ShapeCastCircle(circle, &sweep.input),
        }
    };
    if !output.hit {
        return limit;
    }
    sweep.best = Some(output);
    output.fraction
}

unsafe extern "C" fn visit(
    input: *const b2RayCastInput,
    _: i32,
    number: u64,
    search: *mut c_void,
) -> f32 {
    // SAFETY: `search` is the one that `Box2d::search` passed, and Box2D passes a valid input.
    let (search, limit) = unsafe { (&mut *search.cast::<Search<'_>>(), (*input).maxFraction) };
    // SAFETY: both pointers are valid for the call.
    let output = unsafe {
        match &search.parts[number as usize] {
            Part::Polygon(polygon) => b2RayCastPolygon(polygon, input),
            Part::Segment(segment) => b2RayCastSegment(segment, input, false),
            Part::Circle(circle) => b2RayCastCircle(circle, input),
        }
    };
    if !output.hit {
        return limit;
    }
    search.best = Some(output);
    if search.stops_at_first { 0.0 } else { output.fraction }
}

impl Box2d {
    /// The core is symmetric, and its first vertex is its greatest.
    fn cast_shape<const N: usize>(
        &self,
        (ray, range): &(b2RayCastInput, f32),
        core: [Vec2; N],
        radius: f32,
    ) -> Answer {
        let b2RayCastInput { origin, translation, .. } = *ray;
        let points = std::array::from_fn(|i| b2(glam(origin) + core[i % N]));
        let proxy = b2ShapeProxy { points, count: N as i32, radius };
        let input = b2ShapeCastInput { proxy, translation, maxFraction: 1.0, canEncroach: false };
        let mut sweep = Sweep { parts: &self.parts, input, best: None };
        let box_ = b2AABB {
            lowerBound: b2(glam(origin) - core[0] - radius),
            upperBound: b2(glam(origin) + core[0] + radius),
        };
        let path = b2BoxCastInput { box_, translation, maxFraction: 1.0 };
        // SAFETY: the tree is alive, and `sweep` outlives the call.
        unsafe {
            b2DynamicTree_BoxCast(
                &self.tree,
                &path,
                u64::MAX,
                Some(visit_with_body),
                (&raw mut sweep).cast(),
            )
        };
        sweep.best.map(|output| (output.fraction * range, glam(output.normal)))
    }

    fn search(&self, input: &b2RayCastInput, stops_at_first: bool) -> Option<b2CastOutput> {
        let mut search = Search { parts: &self.parts, stops_at_first, best: None };
        // SAFETY: the tree is alive, and `search` outlives the call.
        unsafe {
            b2DynamicTree_RayCast(
                &self.tree,
                input,
                u64::MAX,
                Some(visit),
                (&raw mut search).cast(),
            )
        };
        search.best
    }
}

impl Contender for Box2d {
    const NAME: &'static str = "box2d";
    type Shapes = Vec<Part>;
    type Ray = (b2RayCastInput, f32);

    fn takes_part(mode: Mode, _: usize) -> bool {
        !matches!(mode, Mode::View | Mode::Filtered | Mode::BatchOnTwoThreads | Mode::Churned)
    }

    /// Filled in directly, because `b2MakePolygon` refuses some real footprints.
    fn shapes(shapes: &[Shape]) -> Self::Shapes {
        let polygon = |ring: Vec<Vec2>| {
            let corner = |i: usize| ring[i % ring.len()];
            b2Polygon {
                vertices: std::array::from_fn(|i| b2(corner(i))),
                normals: std::array::from_fn(|i| {
                    b2((corner(i) - corner(i + 1)).perp().normalize_or_zero())
                }),
                centroid: b2(ring.iter().sum::<Vec2>() / ring.len() as f32),
                radius: 0.0,
                count: ring.len().min(8) as i32,
            }
        };
        let part = |piece| match piece {
            Piece::Convex(ring) => Part::Polygon(polygon(ring)),
            Piece::Segment([a, b]) => Part::Segment(b2Segment { point1: b2(a), point2: b2(b) }),
            Piece::Circle(c) => {
                Part::Circle(b2Circle { center: b2(c.center()), radius: c.radius() })
            }
        };
        shapes.iter().flat_map(pieces_of).map(part).collect()
    }

    fn ray(shot: &Shot) -> Self::Ray {
        let translation = b2(shot.direction * shot.range);
        (b2RayCastInput { origin: b2(shot.origin), translation, maxFraction: 1.0 }, shot.range)
    }

    fn build(parts: Self::Shapes, _: BuildOptions) -> Self {
        // SAFETY: the tree is made here, and every box is valid.
        unsafe {
            let mut tree = b2DynamicTree_Create(parts.len() as i32);
            let proxies = parts.iter().zip(0..).map(|(part, number)| {
                let bounds = bounds_of(part, 0.0);
                Proxy {
                    id: b2DynamicTree_CreateProxy(&mut tree, bounds, 1, number),
                    bounds,
                    offset: Vec2::ZERO,
                }
            });
            let proxies = proxies.collect();
            b2DynamicTree_Rebuild(&mut tree, true);
            Self { tree, parts, proxies }
        }
    }

    fn cast(&self, (input, range): &Self::Ray) -> Answer {
        self.search(input, false).map(|output| (output.fraction * range, glam(output.normal)))
    }

    fn is_blocked(&self, (input, _): &Self::Ray) -> bool {
        self.search(input, true).is_some()
    }

    fn sweep(&self, ray: &Self::Ray, radius: f32) -> Answer {
        self.cast_shape(ray, [Vec2::ZERO], radius)
    }

    fn time_body_sweeps(
        &self,
        character: Character,
        rays: &[Self::Ray],
        answers: &mut [Answer],
    ) -> Duration {
        match character {
            Character::Box { half_size } => {
                let corners = [
                    half_size,
                    half_size.with_x(-half_size.x),
                    -half_size,
                    half_size.with_y(-half_size.y),
                ];
                time_each(rays, answers, |ray| self.cast_shape(ray, corners, 0.0))
            }
            Character::Capsule { radius } => time_each(rays, answers, |ray| {
                self.cast_shape(ray, [Vec2::Y * radius, Vec2::Y * -radius], radius)
            }),
        }
    }

    /// As a Box2D world steps: enlarge the proxies that were left, then rebuild what was enlarged.
    fn shift(&mut self, moves: &[(usize, Vec2)]) {
        for &(number, offset) in moves {
            let (part, proxy) = (&mut self.parts[number], &mut self.proxies[number]);
            let Part::Polygon(polygon) = part else { unreachable!("only polygons are moved") };
            let step = offset - std::mem::replace(&mut proxy.offset, offset);
            polygon.vertices = polygon.vertices.map(|vertex| b2(glam(vertex) + step));
            let (old, new) = (proxy.bounds, bounds_of(part, 0.0));
            if glam(new.lowerBound).cmplt(glam(old.lowerBound)).any()
                || glam(new.upperBound).cmpgt(glam(old.upperBound)).any()
            {
                proxy.bounds = bounds_of(part, MARGIN);
                // SAFETY: the proxy is this tree's.
                unsafe { b2DynamicTree_EnlargeProxy(&mut self.tree, proxy.id, proxy.bounds) };
            }
        }
        // SAFETY: the tree is alive.
        unsafe { b2DynamicTree_Rebuild(&mut self.tree, false) };
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the tree is alive, and is not used again.
        unsafe { b2DynamicTree_Destroy(&mut self.tree) };
    }
}
