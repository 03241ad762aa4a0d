//! Visibility polygons and their measures.

use crate::arrays::{Column, RowError, RowResult, Vector};
use crate::errors::get_cause;
use crate::filters::{Exclude, Filters, RowQueries};
use crate::parallel::{ResultLimit, Watch, ranges, run};
use crate::scene::Scene;
use crate::world::World;
use numpy::{PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use raygeom::{
    MEASURE_NAMES, MapPose, MapView, MapViewpoint, Measure, SideKind, Sighting, ViewOutline,
    list_measures,
};
use std::ops::Range;

const VIEWS_PER_JOB: usize = 16;

/// The viewers' points, ranges, headings and fields of view.
pub type ViewerArrays<'py> = [PyReadonlyArrayDyn<'py, f64>; 4];

pub struct Viewers<'a> {
    world: &'a World,
    points: Column<'a, [f64; 2]>,
    ranges: Column<'a, f64>,
    headings: Column<'a, f64>,
    widths: Column<'a, f64>,
}

impl<'a> Viewers<'a> {
    pub fn new(
        name: &'static str,
        arrays: &'a ViewerArrays<'_>,
        world: &'a World,
    ) -> PyResult<Self> {
        Ok(Self {
            world,
            points: Column::new(name, &arrays[0])?,
            ranges: Column::new("max_distance", &arrays[1])?,
            headings: Column::new("heading", &arrays[2])?,
            widths: Column::new("fov", &arrays[3])?,
        })
    }

    pub fn get(&self, row: usize) -> RowResult<MapViewpoint<'a>> {
        let Self { world, points, ranges, headings, widths } = self;
        let pose = headings
            .check(row, MapPose::new(points.get_point(row, &world.map)?, headings.get(row)))?;
        let viewpoint = ranges.check(row, MapViewpoint::new(pose).with_range(ranges.get(row)))?;
        widths.check(row, viewpoint.with_field_of_view(widths.get(row)))
    }
}

/// A view's polygon, in under half of the memory that a [`MapView`] takes.
#[derive(Debug)]
struct Outline {
    polygon: ViewOutline,
    /// For a wall, its object's index among those in sight, and its edge or -1. For the other kinds of side, a negative
    /// index stands for the kind, as in the Python half's `_SIDE_KINDS`.
    sides: Box<[[i32; 2]]>,
}

/// What is kept of a view.
struct Summary {
    outline: Outline,
    measures: [f64; MEASURE_NAMES.len()],
    seen: Vec<Sighting>,
}

impl Summary {
    fn of(view: &MapView, world: &World) -> Self {
        let seen = view.objects();
        let measures = list_measures(&view.measures()).map(|measure| match measure {
            Measure::Number(number) => number,
            Measure::Count(count) => count as f64,
            Measure::Flag(flag) => flag.into(),
        });
        let sides = view.local().sides().map(|side| match side.kind {
            SideKind::Wall { object, edge, .. } => {
                let index =
                    seen.partition_point(|sighting| sighting.object < world.map.get_owner(object));
                [index as i32, edge.map_or(-1, |edge| edge as i32)]
            }
            SideKind::Occluding => [-1, -1],
            SideKind::Range => [-2, -1],
            _ => [-3, -1],
        });
        Self {
            outline: Outline { polygon: view.outline(), sides: sides.collect() },
            measures,
            seen,
        }
    }
}

/// The columns of the table of measures.
#[pyfunction]
pub fn list_measure_names() -> [&'static str; MEASURE_NAMES.len()] {
    MEASURE_NAMES
}

/// The views' outlines, which stay in the scene's coordinates until they are asked for.
#[derive(Debug)]
#[pyclass(frozen, module = "raygeom._core")]
pub struct Outlines {
    outlines: Vec<Outline>,
    workers: Option<usize>,
}

#[pymethods]
impl Outlines {
    /// The x and y of every vertex, and how many vertices each outline has.
    fn rings<'py>(&self, py: Python<'py>) -> PyResult<(Vector<'py, f64>, Vector<'py, i64>)> {
        let ring = |row: usize| {
            self.outlines[row]
                .polygon
                .to_ring()
                .map_err(|error| RowError::new("max_distance", row, get_cause(error)))
        };
        let jobs = run(py, self.workers, ranges(self.outlines.len(), VIEWS_PER_JOB), |rows, _| {
            rows.map(ring).collect::<Result<Vec<_>, _>>()
        })?;
        let counts = PyArray1::from_iter(py, jobs.iter().flatten().map(|ring| ring.len() as i64));
        Ok((PyArray1::from_iter(py, jobs.into_iter().flatten().flatten().flatten()), counts))
    }

    /// Returns the x and y of each side's start, its object and its edge, and how many sides each outline has.
    fn sides<'py>(
        &self,
        py: Python<'py>,
    ) -> (Vector<'py, f64>, Vector<'py, i32>, Vector<'py, i64>) {
        let vertices = self.outlines.iter().flat_map(|outline| outline.polygon.vertices());
        (
            PyArray1::from_iter(py, vertices.flatten()),
            PyArray1::from_iter(
                py,
                self.outlines.iter().flat_map(|outline| outline.sides.as_flattened()).copied(),
            ),
            PyArray1::from_iter(py, self.outlines.iter().map(|outline| outline.sides.len() as i64)),
        )
    }
}

/// The outlines, the measures, the indices of the objects in sight, and their angles and lengths.
type Views<'py> = (Outlines, Vector<'py, f64>, Vector<'py, i64>, Vector<'py, f64>);

#[pyfunction]
pub fn view<'py>(
    scene: &Scene,
    filters: Filters,
    count: usize,
    viewers: ViewerArrays<'py>,
    tolerance: Option<f64>,
    exclude: Exclude<'py>,
    max_vertex_count: usize,
) -> PyResult<Views<'py>> {
    let (py, world) = (viewers[0].py(), &*scene.snapshot());
    let (viewers, queries) =
        (Viewers::new("points", &viewers, world)?, RowQueries::new(world, &filters, &exclude)?);
    let limit = ResultLimit::new(max_vertex_count, "vertices");
    let view_rows = |rows: Range<usize>, watch: &Watch<'_>| {
        let mut view = MapView::default();
        let summary = |row| {
            watch.check()?;
            let viewpoint =
                tolerance.into_iter().try_fold(viewers.get(row)?, MapViewpoint::with_tolerance);
            let viewpoint =
                viewpoint.map_err(|error| RowError::new("tolerance", 0, get_cause(error)))?;
            queries.get(row)?.view_into(&viewpoint, &mut view);
            limit.reserve(view.local().outline().len(), row)?;
            Ok(Summary::of(&view, world))
        };
        rows.map(summary).collect::<Result<Vec<_>, _>>()
    };
    let views: Vec<_> = run(py, filters.workers(), ranges(count, VIEWS_PER_JOB), view_rows)?
        .into_iter()
        .flatten()
        .collect();

    let seen = || views.iter().flat_map(|view| &view.seen);
    let measures = PyArray1::from_iter(py, views.iter().flat_map(|view| view.measures));
    let indices = PyArray1::from_iter(py, seen().map(|sighting| world.get_index(sighting.object)));
    let sizes =
        PyArray1::from_iter(py, seen().flat_map(|sighting| [sighting.angle, sighting.length]));
    let outlines = views.into_iter().map(|view| view.outline).collect();
    Ok((Outlines { outlines, workers: filters.workers() }, measures, indices, sizes))
}
