//! From a path's curves to straight edges.

use crate::error::Result;
use crate::import::svg::limits::{EXCESS_VERTICES, SVG_VERTICES, VERTICES_PER_BYTE};
use crate::limits::Tally;
use kurbo::{Affine, BezPath, PathEl, Point, Shape, Stroke, StrokeOpts};
use raygeom_scene::{Aabb, Vec2};
use std::cell::Cell;

/// How far an edge may stray from its curve, as a share of the page or of the path, if larger.
const TOLERANCE: f64 = 2e-5;

pub struct Subpath {
    /// Each is a point of the scene, so it is exact in `f32`.
    pub points: Vec<Point>,
    pub is_closed: bool,
}

pub fn narrow(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}

pub fn widen(point: Vec2) -> Point {
    Point::new(point.x.into(), point.y.into())
}

pub struct Flattener {
    page_side: f64,
    vertices: Tally,
    /// How many vertices the size of the file accounts for.
    allowance: u64,
}

impl Flattener {
    pub fn new(page_side: f64, file_bytes: usize) -> Self {
        Self {
            page_side,
            vertices: Tally::new(&SVG_VERTICES),
            allowance: VERTICES_PER_BYTE * file_bytes as u64,
        }
    }

    /// The width below which a sliver or a crack is taken for rounding error, in page units.
    pub fn hairline(&self) -> f64 {
        // Never zero, since flattening to that tolerance would not end.
        (TOLERANCE * self.page_side).max(f32::MIN_POSITIVE.into())
    }

    /// The subpaths that have an edge.
    pub fn flatten(&mut self, path: &BezPath, transform: Affine) -> Result<Vec<Subpath>> {
        let curves = transform * path;
        // Checked first, since flattening a curve that is not finite would not end.
        Aabb::from_points(curves.elements().iter().flat_map(control_points).map(narrow))?;
        let tolerance = self.hairline().max(TOLERANCE * curves.bounding_box().size().max_side());
        let mut subpaths: Vec<Subpath> = Vec::new();
        let (room, count) = (self.vertices.room(), Cell::new(0));
        let elements = curves.into_iter().take_while(|_| count.get() <= room);
        kurbo::flatten(elements, tolerance, |element| match (element, subpaths.last_mut()) {
            (PathEl::MoveTo(point), _) => {
                subpaths.push(Subpath { points: vec![widen(narrow(point))], is_closed: false });
            }
            (PathEl::LineTo(point), Some(subpath)) => {
                count.set(count.get() + 1);
                subpath.points.push(widen(narrow(point)));
            }
            (PathEl::ClosePath, Some(subpath)) => subpath.is_closed = true,
            _ => {}
        });
        self.vertices.add(count.get() as usize)?;
        EXCESS_VERTICES.check(self.vertices.count().saturating_sub(self.allowance))?;
        subpaths.retain(|subpath| subpath.points.len() > 1);
        Ok(subpaths)
    }

    /// The outline of a path's stroke, to be filled by the nonzero rule.
    pub fn outline(
        &mut self,
        path: &BezPath,
        style: &Stroke,
        transform: Affine,
    ) -> Result<Vec<Subpath>> {
        // The pen is round in the path's own space, so that is only scaled to about the page's size.
        let scale = transform.determinant().abs().sqrt();
        let style = Stroke { width: style.width * scale, ..style.clone() };
        if !style.width.is_normal() {
            return Ok(Vec::new());
        }
        let mut lines = BezPath::new();
        for Subpath { points, is_closed } in self.flatten(path, Affine::scale(scale))? {
            lines.move_to(points[0]);
            lines.extend(points[1..].iter().map(|&point| PathEl::LineTo(point)));
            lines.extend(is_closed.then_some(PathEl::ClosePath));
        }
        let outline = kurbo::stroke(lines, &style, &StrokeOpts::default(), 1e-3 * style.width);
        if outline.is_empty() {
            return Ok(Vec::new());
        }
        self.flatten(&outline, transform * Affine::scale(1.0 / scale))
    }
}

pub fn control_points(element: &PathEl) -> impl Iterator<Item = Point> + use<> {
    let points = match *element {
        PathEl::MoveTo(a) | PathEl::LineTo(a) => [Some(a), None, None],
        PathEl::QuadTo(a, b) => [Some(a), Some(b), None],
        PathEl::CurveTo(a, b, c) => [Some(a), Some(b), Some(c)],
        PathEl::ClosePath => [None; 3],
    };
    points.into_iter().flatten()
}
