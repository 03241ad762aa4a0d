//! An area of the page, and the tests of points, boxes and lines against it.

use super::edges::{Edges, Work, bounds, side, sides};
use crate::error::Result;
use kurbo::{Line, Point, Rect};
use std::cell::OnceCell;

pub type Ring = Vec<Point>;

/// Polygons that do not overlap, each an outer ring followed by its holes. The winding number is 1
/// inside and 0 outside, so regions can be united by adding up their rings.
#[derive(Default)]
pub struct Region {
    pub polygons: Vec<Vec<Ring>>,
    pub bounds: Rect,
    edges: OnceCell<Edges>,
}

#[derive(PartialEq)]
pub enum Place {
    Inside,
    Outside,
    NearEdge,
}

/// Signed by the ring's winding.
pub fn ring_area(ring: &[Point]) -> f64 {
    sides(ring).map(|edge| side(edge, ring[0])).sum::<f64>() / 2.0
}

pub fn box_of(points: impl IntoIterator<Item = Point>) -> Rect {
    let boxes = points.into_iter().map(|point| Rect::from_points(point, point));
    boxes.reduce(|a, b| a.union(b)).unwrap_or_default()
}

pub fn corners(Rect { x0, y0, x1, y1 }: Rect) -> Ring {
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from).to_vec()
}

impl Region {
    pub fn new(polygons: Vec<Vec<Ring>>) -> Self {
        let bounds = box_of(polygons.iter().flatten().flatten().copied());
        Self { polygons, bounds, edges: OnceCell::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    pub fn rings(&self) -> impl Iterator<Item = &Ring> {
        self.polygons.iter().flatten()
    }

    pub fn area(&self) -> f64 {
        self.rings().map(|ring| ring_area(ring)).sum()
    }

    pub fn perimeter(&self) -> f64 {
        self.rings().flat_map(|ring| sides(ring)).map(|edge| edge.length()).sum()
    }

    pub(super) fn edges(&self) -> &Edges {
        self.edges.get_or_init(|| Edges::of(self.rings()))
    }

    /// A point on the boundary between two regions is in exactly one of them.
    pub fn contains(&self, point: Point, work: &Work) -> Result<bool> {
        if !self.bounds.contains(point) {
            return Ok(false);
        }
        let to_the_right = Rect::new(point.x, point.y, self.bounds.x1, point.y);
        let crossed = self.edges().near(to_the_right, work)?.filter(|&(_, edge)| {
            let rises = edge.p1.y > point.y;
            let upward = if rises { edge } else { edge.reversed() };
            rises != (edge.p0.y > point.y) && side(upward, point) > 0.0
        });
        Ok(crossed.count() % 2 == 1)
    }

    pub fn place_of(&self, area: Rect, work: &Work) -> Result<Place> {
        Ok(if self.edges().near(area, work)?.next().is_some() {
            Place::NearEdge
        } else if self.contains(area.center(), work)? {
            Place::Inside
        } else {
            Place::Outside
        })
    }

    /// Adds the shares of `line` at which it meets the boundary, not counting its own ends.
    pub fn add_crossings(&self, line: Line, shares: &mut Vec<f64>, work: &Work) -> Result<()> {
        for (_, edge) in self.edges().near(bounds(line), work)? {
            let (from, to) = (side(edge, line.p0), side(edge, line.p1));
            if from * to < 0.0 && side(line, edge.p0) * side(line, edge.p1) <= 0.0 {
                shares.push(from / (from - to));
            }
        }
        Ok(())
    }

    /// Rings that equal this region inside `area`, and have few vertices outside it. A vertex is
    /// dropped if it and both its neighbours are beyond the same side of `area`, so no edge that
    /// reaches `area` moves.
    pub fn cropped(&self, area: Rect, work: &Work) -> Result<Vec<Ring>> {
        let outcode = |p: &Point| {
            u8::from(p.x < area.x0)
                | u8::from(p.x > area.x1) << 1
                | u8::from(p.y < area.y0) << 2
                | u8::from(p.y > area.y1) << 3
        };
        let mut rings = Vec::new();
        for ring in self.rings() {
            work.spend(2 * ring.len())?;
            if ring.iter().fold(!0, |common, point| common & outcode(point)) != 0 {
                continue;
            }
            let mut kept = vec![ring[0]];
            for pair in ring[1..].windows(2) {
                if outcode(&kept[kept.len() - 1]) & outcode(&pair[0]) & outcode(&pair[1]) == 0 {
                    kept.push(pair[0]);
                }
            }
            kept.extend(ring.last());
            rings.push(kept);
        }
        Ok(rings)
    }
}
