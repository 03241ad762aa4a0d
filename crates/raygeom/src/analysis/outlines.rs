//! Shapes as lines of vertices, for drawing, exporting and sampling them.

use crate::{Contour, Label, Map, Object, ObjectId, Pose, Shape, Vec2};
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use raygeom_io::internal::is_border;
use std::collections::BTreeMap;

/// A circle becomes 64 chords, which stray from it by about 1/800 of its radius.
const CHORDS_PER_CAP: u16 = 32;

/// A ring of a solid, or an open wall, in the source's coordinates. A circle has 64 chords.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The vertices. A ring's first is repeated at its end.
    pub vertices: Vec<[f64; 2]>,
    /// True for a ring.
    pub is_solid: bool,
}

impl Map {
    /// Iterates over the parts, each as the id of its object and its outlines.
    pub fn list_outlines(&self) -> impl Iterator<Item = (ObjectId, Vec<Outline>)> {
        self.scene().iter().map(|(id, part)| {
            (self.get_owner(id), self.convert_lines(list_lines(part.world_shape())))
        })
    }

    /// Returns the outlines of each shape to draw. Each layer's tiles or cells are merged, and a grid's border is omitted.
    pub fn merge_outlines(&self) -> Vec<Vec<Outline>> {
        let mut shapes = Vec::new();
        let mut cells_by_layer = BTreeMap::<u64, Vec<&Shape>>::new();
        for (_, part) in self.scene().iter().filter(|(_, part)| !is_border(part.data())) {
            if self.is_cell(part) {
                cells_by_layer.entry(part.layers()).or_default().push(part.shape());
            } else {
                shapes.push(list_lines(part.world_shape()));
            }
        }
        cells_by_layer
            .into_values()
            .flat_map(merge_cells)
            .chain(shapes)
            .map(|lines| self.convert_lines(lines))
            .collect()
    }

    /// True if a part is a rectangle of the map's tiles or cells. Those of a rotated grid are polygons.
    fn is_cell(&self, part: &Object<Label>) -> bool {
        let is_rotated = self.source.grid_corners.is_some_and(|[start, end, ..]| start.y != end.y);
        let has_cell_shape = match part.shape() {
            Shape::Polygon(polygon) => is_rotated && polygon.rings().count() == 1,
            shape => matches!(shape, Shape::Box(_)),
        };
        has_cell_shape
            && self.tile_size().is_some()
            && part.pose() == Pose::IDENTITY
            && part.data().id.is_empty()
    }

    fn convert_lines(&self, lines: Vec<Line>) -> Vec<Outline> {
        let convert = |line: Line| Outline {
            vertices: line
                .vertices
                .into_iter()
                .map(|vertex| self.frame().to_file(vertex))
                .collect(),
            is_solid: line.is_solid,
        };
        lines.into_iter().map(convert).collect()
    }
}

/// An [`Outline`] in local coordinates.
pub(super) struct Line {
    vertices: Vec<Vec2>,
    pub is_solid: bool,
}

impl Line {
    fn ring(vertices: impl IntoIterator<Item = Vec2>) -> Self {
        let mut vertices: Vec<_> = vertices.into_iter().collect();
        vertices.extend(vertices.first().copied());
        Self { vertices, is_solid: true }
    }

    pub fn length(&self) -> f64 {
        self.edges().map(|[start, end]| start.distance(end)).sum()
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.vertices.array_windows().map(|ends: &[Vec2; 2]| ends.map(|end| end.as_dvec2()))
    }
}

pub(super) fn list_lines(shape: &Shape) -> Vec<Line> {
    let mut lines = Vec::new();
    shape.for_each_contour(|contour| {
        lines.push(match contour {
            Contour::Ring(vertices) => Line::ring(vertices.iter().copied()),
            Contour::Chain(vertices) => Line { vertices: vertices.to_vec(), is_solid: false },
            Contour::Round(capsule) => Line::ring(capsule.flatten(CHORDS_PER_CAP)),
        });
    });
    lines
}

/// Returns the union of a grid's cells, as polygons that each have an outer ring and then their holes.
fn merge_cells<'a>(cells: impl IntoIterator<Item = &'a Shape>) -> Vec<Vec<Line>> {
    let make_counter_clockwise = |line: Line| {
        let mut ring: Vec<_> = line.edges().map(|[start, _]| start.to_array()).collect();
        if line.edges().map(|[start, end]| start.perp_dot(end)).sum::<f64>() < 0.0 {
            ring.reverse();
        }
        ring
    };
    let rings: Vec<_> =
        cells.into_iter().flat_map(list_lines).map(make_counter_clockwise).collect();
    let create_line = |ring: Vec<[f64; 2]>| {
        Line::ring(ring.into_iter().map(|point| DVec2::from(point).as_vec2()))
    };
    let polygons = rings.simplify_shape(FillRule::NonZero).into_iter();
    polygons.map(|rings| rings.into_iter().map(create_line).collect()).collect()
}
