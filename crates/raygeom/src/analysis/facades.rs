//! Evenly spaced points along the outlines that face free space.

use super::outlines::{Line, list_lines};
use crate::map::extent::check_spacing;
use crate::map::get_heading;
use crate::{Aabb, Label, MAX_COORDINATE, MapError, MapQuery, ObjectId, Ray, Shape, Vec2};
use glam::DVec2;
use raygeom_io::internal::is_border;

/// At this many times `f32::EPSILON` of its coordinates from an outline, rounding cannot put a point back on it.
const MIN_OFFSET_EPSILONS: f64 = 4.0;

/// A point just outside an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FacadePoint {
    /// The object whose outline it is.
    pub object: ObjectId,
    /// The point, in the source's coordinates. It is in free space.
    pub position: [f64; 2],
    /// The direction in which the outline faces, in radians from +x, or east, toward +y.
    pub heading: f64,
}

/// Places points along the outlines of the objects that a query sees. Shared walls get none, and a wall of no
/// thickness gets points on both sides.
#[derive(Clone, Debug)]
pub struct FacadeSampler<'a> {
    query: MapQuery<'a, Label>,
    spacing: f64,
    offset: f64,
    clearance: f64,
}

fn check_distance(parameter: &'static str, distance: f64) -> Result<f64, MapError> {
    if (0.0..=f64::from(MAX_COORDINATE)).contains(&distance) {
        Ok(distance)
    } else {
        Err(MapError::new(
            parameter,
            format_args!("expected a number from 0 to 1e12, not {distance}"),
        ))
    }
}

impl<'a> FacadeSampler<'a> {
    /// Creates a sampler whose points are about `spacing` apart. That is adjusted to divide each ring or wall evenly.
    ///
    /// # Errors
    /// If `spacing` is not finite and positive.
    pub fn new(query: MapQuery<'a, Label>, spacing: f64) -> Result<Self, MapError> {
        check_spacing(spacing)?;
        Ok(Self {
            query,
            spacing,
            offset: spacing.min(1.0) / 100.0,
            clearance: spacing.min(1.0) / 10.0,
        })
    }

    /// Sets how far the points stand out from their outlines. By default 0.01, or a hundredth of a smaller spacing.
    ///
    /// # Errors
    /// If `offset` is not from 0 to 10¹².
    pub fn with_offset(self, offset: f64) -> Result<Self, MapError> {
        Ok(Self { offset: check_distance("offset", offset)?, ..self })
    }

    /// Sets the least free distance in front of a facade, since real party walls often have a gap of a few centimetres.
    /// By default 0.1, or a tenth of a smaller spacing.
    ///
    /// # Errors
    /// If `clearance` is not from 0 to 10¹².
    pub fn with_clearance(self, clearance: f64) -> Result<Self, MapError> {
        Ok(Self { clearance: check_distance("clearance", clearance)?, ..self })
    }

    /// Returns the ids of the parts to [`sample`](Self::sample), in ascending order.
    pub fn list_parts(&self) -> Vec<ObjectId> {
        let scene = self.query.map.scene();
        let mut parts =
            scene.bounds().map_or(Vec::new(), |bounds| self.query.query.objects_in(&bounds));
        parts.retain(|&part| !is_border(scene[part].data()));
        parts.sort_unstable();
        parts
    }

    /// Returns how many points a part gives if nothing stands in front of it.
    pub fn count_points(&self, part: ObjectId) -> f64 {
        let lines = list_lines(self.query.map.scene()[part].world_shape());
        lines
            .iter()
            .map(|line| self.count_steps(line) * if line.is_solid { 1.0 } else { 2.0 })
            .sum()
    }

    fn count_steps(&self, line: &Line) -> f64 {
        (line.length() / self.spacing).round().max(1.0)
    }

    /// Iterates over the candidates on both sides of a part's outline. One that is not in free space is `None`, so each
    /// step takes a bounded time.
    pub fn sample(&self, part: ObjectId) -> impl Iterator<Item = Option<FacadePoint>> {
        let map = self.query.map;
        let shape = map.scene()[part].world_shape();
        let samples = list_lines(shape).into_iter().flat_map(|line| {
            let step = line.length() / self.count_steps(&line);
            divide_line(line, step)
        });
        let candidates = samples
            .flat_map(|(position, along)| [(position, along.perp()), (position, -along.perp())]);
        candidates.map(move |(position, normal)| {
            let point = self.find_free_point(shape, position, normal)?;
            Some(FacadePoint {
                object: map.get_owner(part),
                position: map.frame().to_file(point),
                heading: get_heading(map.frame(), point, normal.as_vec2()),
            })
        })
    }

    fn find_free_point(&self, shape: &Shape, position: DVec2, normal: DVec2) -> Option<Vec2> {
        // A circle's chord lies inside it, so the position moves out to the rim.
        let position = match shape {
            Shape::Circle(_) | Shape::Capsule(_) => {
                let outside =
                    position + normal * f64::from(shape.bounds().size().min_element()) / 4.0;
                let (rim, distance) = shape.nearest_point(outside.as_vec2())?;
                (distance > 0.0).then_some(rim.as_dvec2())?
            }
            _ => position,
        };
        let min_offset = MIN_OFFSET_EPSILONS
            * f64::from(f32::EPSILON)
            * position.abs().max_element().max(self.offset);
        let get_point = |distance: f64| (position + normal * distance.max(min_offset)).as_vec2();
        let front =
            Ray::between(get_point(0.0), get_point(self.clearance.max(self.offset))).ok()?;
        let point = get_point(self.offset);
        // At a vertex the normal may run along the next edge, so that only rounding keeps `front` clear of it.
        let margin = (min_offset / 4.0) as f32;
        let surroundings = Aabb::new(point - margin, point + margin).ok()?;
        let query = &self.query.query;
        (!query.is_blocked(&front) && query.objects_in(&surroundings).is_empty()).then_some(point)
    }
}

/// Iterates over the positions that are `step` apart along a line, from half a step, each with its edge's direction.
fn divide_line(line: Line, step: f64) -> impl Iterator<Item = (DVec2, DVec2)> {
    let mut edges = line.edges().collect::<Vec<_>>().into_iter().peekable();
    let mut distance = step / 2.0;
    std::iter::from_fn(move || {
        loop {
            let &[start, end] = edges.peek()?;
            let (direction, length) = (end - start).normalize_and_length();
            if distance < length {
                let position = start + direction * distance;
                distance += step;
                return Some((position, direction));
            }
            distance -= length;
            edges.next();
        }
    })
}
