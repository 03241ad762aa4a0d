//! Points in free space, and along facades.

use crate::arrays::{Column, RowError, Vector};
use crate::errors::{create_value_error, get_cause};
use crate::filters::Filters;
use crate::parallel::{Watch, ranges, run};
use crate::rays::RAYS_PER_JOB;
use crate::scene::Scene;
use numpy::{PyArray1, PyReadonlyArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use raygeom::{Extent, FacadeSampler, Grid, ObjectId};
use std::ops::Range;

const PARTS_PER_JOB: usize = 64;

/// Where to sample an extent.
#[derive(FromPyObject)]
pub enum Samples<'py> {
    /// At these fractions of its two sides.
    Fractions(PyReadonlyArrayDyn<'py, f64>),
    /// On a grid with this spacing, and at most this many cells.
    Grid(f64, u64),
}

/// Returns the x and y of the samples that are outside every object by at least `clearance`.
#[pyfunction]
pub fn free_points<'py>(
    py: Python<'py>,
    scene: &Scene,
    filters: Filters,
    corners: [[f64; 2]; 4],
    samples: Samples<'py>,
    clearance: f64,
) -> PyResult<Vector<'py, f64>> {
    let world = &*scene.snapshot();
    let query = filters.create_query(world)?;
    let extent = Extent::new(corners);
    let (count, get_position): (_, Box<dyn Fn(usize) -> [f64; 2] + Sync>) = match &samples {
        Samples::Fractions(array) => {
            let fractions = Column::new("fractions", array)?.all();
            (fractions.len(), Box::new(|index| extent.interpolate(fractions[index])))
        }
        &Samples::Grid(spacing, max_count) => {
            let grid = Grid::new(&extent, world.map.frame(), spacing, max_count)
                .map_err(create_value_error("spacing"))?;
            (grid.cell_count() as usize, Box::new(move |index| grid.get_center(index as u64)))
        }
    };
    let select_free = |rows: Range<usize>, watch: &Watch<'_>| {
        let mut positions = Vec::new();
        for row in rows {
            watch.check_at(row)?;
            let point = world
                .map
                .locate(get_position(row))
                .map_err(|error| RowError::new("extent", row, get_cause(error)))?;
            positions.extend(query.is_free(point, clearance).then_some(point.position()));
        }
        Ok(positions)
    };
    let positions = run(py, filters.workers(), ranges(count, RAYS_PER_JOB), select_free)?.concat();
    Ok(PyArray1::from_vec(py, positions.into_flattened()))
}

/// Returns each point's x, y and heading, and its object's index. `distances` are the spacing, the offset and the clearance.
#[pyfunction]
pub fn facade_points<'py>(
    py: Python<'py>,
    scene: &Scene,
    filters: Filters,
    distances: (f64, Option<f64>, Option<f64>),
    max_count: f64,
) -> PyResult<(Vector<'py, f64>, Vector<'py, i64>)> {
    let (spacing, offset, clearance) = distances;
    let world = &*scene.snapshot();
    let sampler = FacadeSampler::new(filters.create_query(world)?, spacing)
        .and_then(|sampler| offset.into_iter().try_fold(sampler, FacadeSampler::with_offset))
        .and_then(|sampler| clearance.into_iter().try_fold(sampler, FacadeSampler::with_clearance))
        .map_err(|error| create_value_error(error.parameter())(error))?;
    let parts = sampler.list_parts();
    if parts.iter().map(|&part| sampler.count_points(part)).sum::<f64>() > max_count {
        return Err(PyValueError::new_err(format!(
            "spacing: {spacing} gives over {max_count} points, which is the limit"
        )));
    }
    let sample_parts = |parts: &[ObjectId], watch: &Watch<'_>| {
        let mut points = Vec::new();
        for (step, candidate) in parts.iter().flat_map(|&part| sampler.sample(part)).enumerate() {
            watch.check_at(step)?;
            points.extend(candidate);
        }
        Ok(points)
    };
    let jobs = run(py, filters.workers(), parts.chunks(PARTS_PER_JOB), sample_parts)?;
    let points = || jobs.iter().flatten();
    Ok((
        PyArray1::from_iter(
            py,
            points().flat_map(|point| [point.position[0], point.position[1], point.heading]),
        ),
        PyArray1::from_iter(py, points().map(|point| world.get_index(point.object))),
    ))
}
