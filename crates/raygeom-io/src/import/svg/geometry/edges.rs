//! Finds the boxes that overlap an area, and counts that work against the limit.

use crate::error::Result;
use crate::import::svg::limits::CLIPPING_STEPS;
use kurbo::{Line, Point, Rect};
use raygeom_bvh::{Aabb, Bvh};
use raygeom_scene::MAX_COORDINATE;
use std::cell::Cell;

/// Up to this many boxes are scanned, which is quicker than building a BVH.
const MOST_SCANNED: usize = 32;
const STEPS_PER_QUERY: usize = 16;
/// The cost of finding a box and testing what is in it. The first three are not charged, since every edge
/// finds itself and its neighbours.
const STEPS_PER_BOX: usize = 64;

/// The work done so far, in steps of about a nanosecond.
#[derive(Default)]
pub struct Work(Cell<u64>);

impl Work {
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.0.set(self.0.get().saturating_add(steps as u64));
        CLIPPING_STEPS.check(self.0.get())
    }
}

pub struct Boxes {
    boxes: Vec<Rect>,
    tree: Option<Box<Bvh>>,
}

impl Boxes {
    pub fn new(boxes: impl IntoIterator<Item = Rect>) -> Self {
        let boxes: Vec<_> = boxes.into_iter().collect();
        let build = || Box::new(Bvh::build(boxes.iter().map(|&rect| narrow(rect))));
        Self { tree: (boxes.len() > MOST_SCANNED).then(build), boxes }
    }

    /// The indices of the boxes that share a point with `area`, in no promised order.
    pub fn overlapping(&self, area: Rect, work: &Work) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        match &self.tree {
            Some(tree) => tree.for_each_overlapping(&narrow(area), |key| found.push(key as usize)),
            None => found.extend((0..self.boxes.len()).filter(|&i| self.boxes[i].overlaps(area))),
        }
        work.spend(STEPS_PER_QUERY + STEPS_PER_BOX * found.len().saturating_sub(3))?;
        found.retain(|&index| self.boxes[index].overlaps(area));
        Ok(found)
    }
}

/// Rounding and clamping are monotonic, so boxes that overlap still do.
fn narrow(rect: Rect) -> Aabb {
    let corners = [[rect.x0, rect.y0], [rect.x1, rect.y1]].map(|corner| {
        corner.map(
            |x| if x.is_nan() { 0.0 } else { (x as f32).clamp(-MAX_COORDINATE, MAX_COORDINATE) },
        )
    });
    Aabb::from_points(corners).expect("the corners are in range")
}

/// The edges of some rings, with an index of their boxes.
pub struct Edges {
    pub lines: Vec<Line>,
    boxes: Boxes,
}

impl Edges {
    pub fn of<'r>(rings: impl IntoIterator<Item = &'r Vec<Point>>) -> Self {
        let lines: Vec<_> = rings.into_iter().flat_map(|ring| sides(ring)).collect();
        Self { boxes: Boxes::new(lines.iter().map(|&line| bounds(line))), lines }
    }

    /// The edges whose boxes share a point with `area`, with their indices.
    pub fn near(&self, area: Rect, work: &Work) -> Result<impl Iterator<Item = (usize, Line)>> {
        Ok(self.boxes.overlapping(area, work)?.into_iter().map(|index| (index, self.lines[index])))
    }
}

pub fn sides(ring: &[Point]) -> impl Iterator<Item = Line> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| Line::new(from, to))
}

pub fn bounds(line: Line) -> Rect {
    Rect::from_points(line.p0, line.p1)
}

/// Twice the signed area of the triangle. It is positive on the side where a region's inside lies.
pub fn side(line: Line, point: Point) -> f64 {
    (line.p1 - line.p0).cross(point - line.p0)
}
