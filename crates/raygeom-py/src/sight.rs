//! Which targets each viewer sees. Among one set of points, each pair is tested once, from the lower index.

use crate::arrays::{Array, Column, RowResult, read, write};
use crate::errors::create_value_error;
use crate::filters::{Exclude, Filters, RowQueries};
use crate::parallel::{ResultLimit, Watch, ranges, run};
use crate::rays::RAYS_PER_JOB;
use crate::scene::Scene;
use crate::views::{ViewerArrays, Viewers};
use crate::world::World;
use numpy::PyArray1;
use pyo3::prelude::*;
use raygeom::{Intervisibility, Label, MapPoint};
use std::ops::Range;

fn locate_points<'a>(
    name: &'static str,
    points: &Array<'_, f64>,
    filters: &Filters,
    world: &'a World,
) -> PyResult<Vec<MapPoint<'a>>> {
    let array = read(points)?;
    let column = Column::<[f64; 2]>::new(name, &array)?;
    let locate_rows = |rows: Range<usize>, _: &Watch<'_>| {
        rows.map(|row| column.get_point(row, &world.map)).collect::<RowResult<Vec<_>>>()
    };
    Ok(run(points.py(), filters.workers(), ranges(column.all().len(), RAYS_PER_JOB), locate_rows)?
        .concat())
}

/// Returns the lines of sight among some points, and the number of points.
fn prepare_intervisibility<'a>(
    points: &Array<'_, f64>,
    max_distance: f64,
    filters: &Filters,
    world: &'a World,
) -> PyResult<(Intervisibility<'a, Label>, usize)> {
    let query = filters.create_query(world)?;
    let located = locate_points("points", points, filters, world)?;
    let count = located.len();
    let lines = points.py().detach(|| query.prepare_intervisibility(located, max_distance));
    Ok((lines.map_err(create_value_error("max_distance"))?, count))
}

/// A sight line through a depth buffer costs a small part of a ray.
fn rows_per_job(count: usize) -> usize {
    (16 * RAYS_PER_JOB).div_ceil(count)
}

/// Fills a matrix that has a row for each viewer, and a column for each target.
#[pyfunction]
pub fn visibility<'py>(
    scene: &Scene,
    filters: Filters,
    viewers: ViewerArrays<'py>,
    targets: Array<'py, f64>,
    exclude: Exclude<'py>,
    out: Array<'py, bool>,
) -> PyResult<()> {
    let (world, mut matrix) = (&*scene.snapshot(), write(&out)?);
    let (viewers, queries) =
        (Viewers::new("viewers", &viewers, world)?, RowQueries::new(world, &filters, &exclude)?);
    let query = filters.create_query(world)?;
    let points = locate_points("targets", &targets, &filters, world)?;
    let count = points.len().max(1);
    let targets = out.py().detach(|| query.prepare_targets(points));
    let fill_rows = |(job, rows): (usize, &mut [bool]), watch: &Watch<'_>| {
        let mut visible = Vec::new();
        for (row, cells) in (job * rows_per_job(count)..).zip(rows.chunks_mut(count)) {
            watch.check()?;
            queries.get(row)?.find_visible(&viewers.get(row)?, &targets, &mut visible);
            cells.copy_from_slice(&visible);
        }
        Ok(())
    };
    let jobs = matrix.as_slice_mut()?.chunks_mut(rows_per_job(count) * count).enumerate();
    run(out.py(), filters.workers(), jobs, fill_rows).map(drop)
}

/// Fills a square matrix of zeros.
#[pyfunction]
pub fn sight_matrix<'py>(
    scene: &Scene,
    filters: Filters,
    points: Array<'py, f64>,
    max_distance: f64,
    out: Array<'py, bool>,
) -> PyResult<()> {
    let (world, mut matrix) = (&*scene.snapshot(), write(&out)?);
    let matrix = matrix.as_slice_mut()?;
    let (lines, point_count) = prepare_intervisibility(&points, max_distance, &filters, world)?;
    let count = point_count.max(1);
    let fill_rows = |(job, rows): (usize, &mut [bool]), watch: &Watch<'_>| {
        for (row, cells) in (job * rows_per_job(count)..).zip(rows.chunks_mut(count)) {
            watch.check()?;
            lines.find_later_neighbors(row).into_iter().for_each(|column| cells[column] = true);
        }
        Ok(())
    };
    let jobs = matrix.chunks_mut(rows_per_job(count) * count).enumerate();
    run(out.py(), filters.workers(), jobs, fill_rows)?;
    out.py().detach(|| mirror(matrix, point_count));
    Ok(())
}

/// Copies the upper triangle of a square matrix to the lower one, in strips that are one cache line wide.
fn mirror(matrix: &mut [bool], count: usize) {
    const STRIP: usize = 64;
    for first in (0..count).step_by(STRIP) {
        for row in first..count {
            for column in first..row.min(first + STRIP) {
                matrix[row * count + column] = matrix[column * count + row];
            }
        }
    }
}

/// Returns the pairs (i, j) with i < j that see each other, in order and flattened.
#[pyfunction]
pub fn visible_pairs<'py>(
    scene: &Scene,
    filters: Filters,
    points: Array<'py, f64>,
    max_distance: f64,
    max_pair_count: usize,
) -> PyResult<Bound<'py, PyArray1<i64>>> {
    let (py, world) = (points.py(), &*scene.snapshot());
    let (lines, count) = prepare_intervisibility(&points, max_distance, &filters, world)?;
    let limit = ResultLimit::new(max_pair_count, "pairs");
    let find_pairs = |rows: Range<usize>, watch: &Watch<'_>| {
        let mut pairs = Vec::new();
        for row in rows {
            watch.check()?;
            let neighbors = lines.find_later_neighbors(row);
            limit.reserve(neighbors.len(), row)?;
            pairs.extend(neighbors.into_iter().map(|other| [row as i64, other as i64]));
        }
        Ok(pairs)
    };
    let pairs =
        run(py, filters.workers(), ranges(count, rows_per_job(count.max(1))), find_pairs)?.concat();
    Ok(PyArray1::from_vec(py, pairs.into_flattened()))
}
