//! A body that may be concave, as a set of convex pieces.

use crate::{
    Body, ConvexHull, Hit, MapError, MapHit, MapPose, MapQuery, MapRay, ObjectId, Polygon, Pose,
    Query, Ray, Segment, Shape, Vec2,
};
use glam::DVec2;
use std::collections::HashMap;
use std::error::Error;

/// A polygon whose triangles differ from it in area by more than this fraction crosses itself.
const MAX_AREA_DEVIATION: f64 = 1e-9;

/// The shapes of a robot or a vehicle, drawn about its own origin. They may be concave.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    pieces: Vec<Body>,
    /// The convex hull of several pieces, which rejects most poses in one test.
    hull: Option<Body>,
}

impl Footprint {
    /// Creates a footprint from any shapes.
    ///
    /// # Errors
    /// If a polygon's outline crosses itself.
    pub fn new(shapes: &[Shape]) -> Result<Self, MapError> {
        Self::decompose(shapes).map_err(|cause| MapError::new("footprint", cause))
    }

    fn decompose(shapes: &[Shape]) -> Result<Self, Box<dyn Error>> {
        let mut pieces = Vec::new();
        for shape in shapes {
            match (Body::try_from(shape), shape) {
                (Ok(body), _) => pieces.push(body),
                (_, Shape::Polygon(polygon)) => {
                    pieces.extend(cover_polygon(polygon)?.into_iter().map(Body::from));
                }
                (_, Shape::Polyline(line)) => {
                    for &[start, end] in line.vertices().array_windows() {
                        pieces.push(Segment::new(start, end)?.into());
                    }
                }
                (Err(error), _) => return Err(error.into()),
            }
        }
        let corners = shapes.iter().flat_map(|shape| match shape {
            Shape::Polygon(polygon) => polygon.vertices().to_vec(),
            _ => shape.bounds().corners().to_vec(),
        });
        let hull = (pieces.len() > 1).then(|| ConvexHull::from_points(corners)).transpose()?;
        Ok(Self { pieces, hull: hull.map(Body::from) })
    }

    /// True if the footprint, at a pose, shares a point with any object.
    pub fn overlaps<T>(&mut self, query: &Query<'_, T>, pose: Pose) -> bool {
        let overlaps =
            |body: &mut Body| query.overlaps_any(rotate_body(body, pose.angle()), pose.position());
        self.hull.as_mut().is_none_or(overlaps) && self.pieces.iter_mut().any(overlaps)
    }

    /// Returns the objects that the footprint, at a pose, shares a point with. Some may be repeated.
    pub fn objects_overlapping<T>(&mut self, query: &Query<'_, T>, pose: Pose) -> Vec<ObjectId> {
        let pieces = self.pieces.iter_mut();
        pieces
            .flat_map(|piece| {
                query.objects_overlapping(rotate_body(piece, pose.angle()), pose.position())
            })
            .collect()
    }

    /// Returns the first hit of the footprint, rotated by `angle`, as its origin follows a path.
    pub fn sweep<T>(&mut self, query: &Query<'_, T>, angle: f32, path: &Ray) -> Option<Hit> {
        let hits = self
            .pieces
            .iter_mut()
            .filter_map(|piece| query.sweep_body(rotate_body(piece, angle), path));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.object.cmp(&b.object)))
    }
}

impl<'a, T> MapQuery<'a, T> {
    /// True if a footprint, at a pose, shares a point with any object. `skip_inside` has no effect.
    pub fn overlaps_footprint(&self, footprint: &mut Footprint, pose: &MapPose<'_>) -> bool {
        footprint.overlaps(&self.query, pose.local())
    }

    /// Returns the first hit of a footprint that moves from a pose by `motion`, without rotating.
    ///
    /// # Errors
    /// If `motion` is not finite.
    pub fn sweep_footprint(
        &self,
        footprint: &mut Footprint,
        pose: &MapPose<'_>,
        motion: [f64; 2],
    ) -> Result<Option<MapHit<'a>>, MapError> {
        let path = match DVec2::from(motion).length() {
            0.0 => MapRay::between(pose.point(), pose.point()),
            length => MapRay::new(pose.point(), motion)
                .map_err(|error| error.with_parameter("motion"))?
                .with_max_distance(length)?,
        };
        // An object that one piece starts in must be skipped by all of them.
        let containers = if self.skip_inside {
            footprint.objects_overlapping(&self.query, pose.local())
        } else {
            Vec::new()
        };
        let query = containers
            .into_iter()
            .fold(self.clone(), |query, part| query.excluding(self.map.get_owner(part)));
        let hit = footprint.sweep(&query.query, pose.local().angle(), &path.to_local());
        Ok(hit.map(|hit| self.convert_hit(hit)))
    }
}

fn rotate_body(body: &mut Body, angle: f32) -> &Body {
    body.set_angle(angle).expect("the angle of a pose is finite");
    body
}

/// Returns convex pieces whose union is a polygon: its triangles, and a kite over each diagonal.
///
/// A wall along a diagonal only touches the triangles, so a query that allows touching needs the kite to find it.
/// The kite's other corners are the two incentres. Those halve the angles at the diagonal's ends, which makes it convex.
fn cover_polygon(polygon: &Polygon) -> Result<Vec<ConvexHull>, Box<dyn Error>> {
    let vertices: Vec<_> = polygon.rings().flatten().copied().collect();
    let points = || vertices.iter().map(|vertex| vertex.as_dvec2().to_array());
    let ring_ends = polygon.rings().scan(0, |end, ring| {
        *end += ring.len();
        Some(*end)
    });
    let (holes, mut indices): (Vec<_>, _) =
        (ring_ends.filter(|&end| end < vertices.len()).collect(), Vec::new());
    earcut::Earcut::new().earcut(points(), &holes, &mut indices);
    if earcut::deviation(points(), &holes, &indices) > MAX_AREA_DEVIATION {
        return Err("its outline crosses itself".into());
    } else if indices.is_empty() {
        return Ok(vec![ConvexHull::from_points(vertices)?]);
    }
    let (mut pieces, mut incenters) = (Vec::new(), HashMap::new());
    for &[a, b, c] in indices.as_chunks().0 {
        let corners = [a, b, c].map(|index| vertices[index]);
        pieces.push(ConvexHull::from_points(corners)?);
        for (start, end) in [(a, b), (b, c), (c, a)] {
            if let Some(other) =
                incenters.insert((start.min(end), start.max(end)), find_incenter(corners))
            {
                pieces.push(ConvexHull::from_points([
                    vertices[start],
                    vertices[end],
                    find_incenter(corners),
                    other,
                ])?);
            }
        }
    }
    Ok(pieces)
}

fn find_incenter(corners: [Vec2; 3]) -> Vec2 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec2());
    let [at_a, at_b, at_c] = [b.distance(c), c.distance(a), a.distance(b)];
    ((a * at_a + b * at_b + c * at_c) / (at_a + at_b + at_c)).as_vec2()
}
