//! What is at a point, and what is nearest to it.

use crate::arrays::{Array, Column, RowError, read, write};
use crate::filters::{Exclude, Filters, RowQueries};
use crate::parallel::{Watch, run};
use crate::rays::{RAYS_PER_JOB, fill};
use crate::scene::Scene;
use pyo3::prelude::*;

#[pyfunction]
pub fn contains<'py>(
    scene: &Scene,
    filters: Filters,
    points: Array<'py, f64>,
    exclude: Exclude<'py>,
    out: Array<'py, i64>,
) -> PyResult<()> {
    let (world, points) = (&*scene.snapshot(), read(&points)?);
    let (points, queries) =
        (Column::<[f64; 2]>::new("points", &points)?, RowQueries::new(world, &filters, &exclude)?);
    fill(&out, filters.workers(), |row| {
        let ids = queries.get(row)?.objects_at(points.get_point(row, &world.map)?);
        Ok(ids.first().map_or(-1, |&id| world.get_index(id)))
    })
}

/// `inputs` are the points and their maximum distances. `out` has the distances, the indices and the nearest points.
#[pyfunction]
pub fn nearest<'py>(
    scene: &Scene,
    filters: Filters,
    inputs: [Array<'py, f64>; 2],
    exclude: Exclude<'py>,
    out: (Array<'py, f32>, Array<'py, i64>, Array<'py, f64>),
) -> PyResult<()> {
    let (world, arrays) = (&*scene.snapshot(), (read(&inputs[0])?, read(&inputs[1])?));
    let (points, limits) = (
        Column::<[f64; 2]>::new("points", &arrays.0)?,
        Column::<f64>::new("max_distance", &arrays.1)?,
    );
    let (queries, mut outputs) = (
        RowQueries::new(world, &filters, &exclude)?,
        (write(&out.0)?, write(&out.1)?, write(&out.2)?),
    );
    let chunks = (outputs.0.as_slice_mut()?.chunks_mut(RAYS_PER_JOB))
        .zip(outputs.1.as_slice_mut()?.chunks_mut(RAYS_PER_JOB))
        .zip(outputs.2.as_slice_mut()?.as_chunks_mut().0.chunks_mut(RAYS_PER_JOB));
    run(
        out.0.py(),
        filters.workers(),
        chunks.enumerate(),
        |(job, ((distances, indices), places)), watch: &Watch<'_>| {
            for (own_row, row) in (0..distances.len()).zip(job * RAYS_PER_JOB..) {
                watch.check_at(row)?;
                let limit = limits.get(row) as f32;
                if limit < 0.0 || limit.is_nan() {
                    return Err(RowError::new(
                        "max_distance",
                        row,
                        format_args!("{limit} is negative or NaN"),
                    ));
                }
                let nearest = queries.get(row)?.nearest(points.get_point(row, &world.map)?);
                (distances[own_row], indices[own_row], places[own_row]) = match nearest {
                    Some(nearest) if nearest.distance <= limit => {
                        (nearest.distance, world.get_index(nearest.object), nearest.point)
                    }
                    _ => (f32::INFINITY, -1, [f64::NAN; 2]),
                };
            }
            Ok(())
        },
    )
    .map(drop)
}
