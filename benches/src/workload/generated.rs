//! The workloads that need no file.

use super::{Aim, Plan};
use anyhow::{Result, bail};
use fastrand::Rng;
use raygeom::random::{
    eight_polygons, random_direction, random_point, random_polygon, scattered_polygons,
};
use raygeom_scene::{
    Aabb, Circle, ConvexHull, GeometryError, Polygon, Polyline, Pose, Shape, Vec2,
};
use std::f32::consts::TAU;

type Made<T> = Result<T, GeometryError>;

pub(super) fn plan(name: &str, rng: &mut Rng) -> Result<Plan> {
    Ok(match name {
        "eight" => Plan { aim: Aim::BetweenPoints, ..from_hulls(eight_polygons(rng)) },
        "scatter-1k" => from_hulls(scattered_polygons(rng, 1000)),
        "scatter-10k" => from_hulls(scattered_polygons(rng, 10_000)),
        "scatter-100k" => from_hulls(scattered_polygons(rng, 100_000)),
        "scatter-1m" => from_hulls(scattered_polygons(rng, 1_000_000)),
        "mixed" => mixed(rng)?,
        "concave" => concave(rng)?,
        "tile-lines" => Plan { aim: Aim::AlongLattice, ..tiles(rng)? },
        "outlier" => {
            let mut plan = from_hulls(scattered_polygons(rng, 10_000));
            plan.shapes.push(Aabb::new([1e7, 1e7], [1e7 + 2.0, 1e7 + 2.0])?.into());
            plan
        }
        "parallel-300" => parallel_walls(300)?,
        "parallel-3000" => parallel_walls(3000)?,
        "parallel-3000-turned" => turned(parallel_walls(3000)?, 30f32.to_radians())?,
        "walls-flat-boxes" => walls(rng, |a, b| Ok(Aabb::new(a, b)?.into()))?,
        "walls-hulls" => walls(rng, |a, b| Ok(ConvexHull::from_points([a, b])?.into()))?,
        "walls-polylines" => walls(rng, |a, b| Ok(Polyline::new([a, b])?.into()))?,
        "walls-thin-boxes" => walls(rng, |a, b| Ok(Aabb::new(a, b + 0.01)?.into()))?,
        "outline-100k" => coast(100_000)?,
        _ => bail!("there is no workload named {name}"),
    })
}

fn in_field(shapes: Vec<Shape>, size: Vec2) -> Plan {
    Plan { shapes, field: [Vec2::ZERO, size], range: 100.0, aim: Aim::Anywhere }
}

fn from_hulls((hulls, size): (Vec<ConvexHull>, Vec2)) -> Plan {
    in_field(hulls.into_iter().map(Shape::from).collect(), size)
}

/// Small polygons, of which every hundredth is a long slanted wall instead.
fn mixed(rng: &mut Rng) -> Made<Plan> {
    let size = Vec2::splat(1500.0);
    let hulls = (0..20_000).map(|i| {
        let center = random_point(rng, Vec2::ZERO, size);
        if i % 100 != 0 {
            return random_polygon(rng, center, 0.5..2.0);
        }
        let along = random_direction(rng);
        let (half, side) = (along * (30.0 + 170.0 * rng.f32()), along.perp());
        ConvexHull::from_points(
            [half + side, half - side, side - half, -side - half].map(|corner| center + corner),
        )
    });
    Ok(from_hulls((hulls.collect::<Made<_>>()?, size)))
}

/// Stars, bent walls and circles, in equal numbers.
fn concave(rng: &mut Rng) -> Made<Plan> {
    let size = Vec2::splat(600.0);
    let shapes = (0..3000).map(|i| {
        let center = random_point(rng, Vec2::ZERO, size);
        Ok(match i % 3 {
            0 => {
                let corners = rng.usize(6..=40);
                let outward =
                    (0..corners).map(|i| Vec2::from_angle(i as f32 * TAU / corners as f32));
                Polygon::new(outward.map(|way| center + way * (2.0 + 3.0 * rng.f32())))?.into()
            }
            1 => {
                let corners = rng.usize(2..=12);
                let next = |&corner: &Vec2| Some(corner + random_direction(rng) * 4.0);
                Polyline::new(std::iter::successors(Some(center), next).take(corners))?.into()
            }
            _ => Circle::new(center, 0.5 + 2.5 * rng.f32())?.into(),
        })
    });
    Ok(in_field(shapes.collect::<Made<_>>()?, size))
}

/// A 256 by 256 map in which one cell in twenty is a tile.
fn tiles(rng: &mut Rng) -> Made<Plan> {
    let cells = (0..256 * 256).filter(|_| rng.u32(..20) == 0);
    let corners = cells.map(|cell| Vec2::new((cell % 256) as f32, (cell / 256) as f32));
    let tiles = corners.map(|corner| Ok(Aabb::new(corner, corner + 1.0)?.into()));
    Ok(in_field(tiles.collect::<Made<_>>()?, Vec2::splat(256.0)))
}

/// Thin shelves that each span the whole field, which is longer than it is wide.
fn parallel_walls(count: u32) -> Made<Plan> {
    let size = Vec2::new(4000.0, 3000.0);
    let heights = (0..count).map(|i| i as f32 * size.y / count as f32);
    let shelves = heights.map(|y| Ok(Aabb::new([0.0, y], [size.x, y + 0.1])?.into()));
    Ok(in_field(shelves.collect::<Made<_>>()?, size))
}

/// Turns a scene about the centre of its field. Rays start in a square that stays within the turned field.
fn turned(plan: Plan, angle: f32) -> Made<Plan> {
    let [min, max] = plan.field;
    let (center, half_side) = (min.midpoint(max), (max - min).min_element() / 3.0);
    let pose = Pose::new(center - Vec2::from_angle(angle).rotate(center), angle)?;
    let shapes = plan.shapes.iter().map(|shape| shape.posed(&pose)).collect::<Made<_>>()?;
    Ok(Plan { shapes, field: [center - half_side, center + half_side], ..plan })
}

/// Level and upright walls, each made into a shape from its two ends.
fn walls(rng: &mut Rng, shape: fn(Vec2, Vec2) -> Made<Shape>) -> Made<Plan> {
    let size = Vec2::splat(500.0);
    let walls = (0..5000).map(|_| {
        let start = random_point(rng, Vec2::ZERO, size);
        let along = if rng.bool() { Vec2::X } else { Vec2::Y };
        shape(start, start + along * (2.0 + 8.0 * rng.f32()))
    });
    Ok(in_field(walls.collect::<Made<_>>()?, size))
}

/// One island, with bays within bays.
fn coast(vertices: u32) -> Made<Plan> {
    let shore = (0..vertices).map(|i| {
        let angle = i as f32 * TAU / vertices as f32;
        let waves =
            [7.0, 61.0, 499.0, 4001.0].map(|count: f32| (count * angle).sin() / count.sqrt());
        500.0 + Vec2::from_angle(angle) * (300.0 + 200.0 * waves.iter().sum::<f32>())
    });
    let plan = in_field(vec![Polygon::new(shore)?.into()], Vec2::splat(1000.0));
    Ok(Plan { aim: Aim::NearVertex(30.0), ..plan })
}
