//! Collisions of a footprint: at poses, and along motions from them.

use crate::arrays::{Array, Column, read, write};
use crate::errors::create_value_error;
use crate::filters::{Exclude, Filters, RowQueries};
use crate::geometries::Parts;
use crate::parallel::{Watch, run};
use crate::rays::{HitArrays, HitRows, HitTable};
use crate::scene::Scene;
use pyo3::prelude::*;
use raygeom::{Footprint, Frame};

const POSES_PER_JOB: usize = 1024;

fn footprint_of(parts: &Parts<'_>) -> PyResult<Footprint> {
    let geometries = parts.to_geometries()?.concat();
    let shapes: Result<Vec<_>, _> =
        geometries.iter().map(|part| part.to_shape(&Frame::default())).collect();
    shapes.and_then(|shapes| Footprint::new(&shapes)).map_err(create_value_error("footprint"))
}

#[pyfunction]
pub fn overlaps<'py>(
    scene: &Scene,
    filters: Filters,
    footprint: Parts<'py>,
    poses: Array<'py, f64>,
    exclude: Exclude<'py>,
    out: Array<'py, bool>,
) -> PyResult<()> {
    let (world, poses, footprint) = (&*scene.snapshot(), read(&poses)?, footprint_of(&footprint)?);
    let (poses, queries) =
        (Column::<[f64; 3]>::new("poses", &poses)?, RowQueries::new(world, &filters, &exclude)?);
    let test_rows = |(job, cells): (usize, &mut [bool]), watch: &Watch<'_>| {
        let mut footprint = footprint.clone();
        for (row, cell) in (job * POSES_PER_JOB..).zip(cells) {
            watch.check_at(row)?;
            *cell = queries
                .get(row)?
                .overlaps_footprint(&mut footprint, &poses.get_pose(row, &world.map)?);
        }
        Ok(())
    };
    run(
        out.py(),
        filters.workers(),
        write(&out)?.as_slice_mut()?.chunks_mut(POSES_PER_JOB).enumerate(),
        test_rows,
    )
    .map(drop)
}

/// `moves` are the poses and the motions.
#[pyfunction]
pub fn sweep<'py>(
    scene: &Scene,
    filters: Filters,
    footprint: Parts<'py>,
    moves: [Array<'py, f64>; 2],
    exclude: Exclude<'py>,
    hits: HitArrays<'py>,
) -> PyResult<()> {
    let (world, arrays, footprint) =
        (&*scene.snapshot(), (read(&moves[0])?, read(&moves[1])?), footprint_of(&footprint)?);
    let (poses, motions) = (
        Column::<[f64; 3]>::new("poses", &arrays.0)?,
        Column::<[f64; 2]>::new("motions", &arrays.1)?,
    );
    let queries = RowQueries::new(world, &filters, &exclude)?;
    let sweep_rows = |(job, mut rows): (usize, HitRows<'_>), watch: &Watch<'_>| {
        let mut footprint = footprint.clone();
        for (own_row, row) in (0..rows.distances.len()).zip(job * POSES_PER_JOB..) {
            watch.check_at(row)?;
            let pose = poses.get_pose(row, &world.map)?;
            let hit = queries.get(row)?.sweep_footprint(&mut footprint, &pose, motions.get(row));
            rows.set(own_row, motions.check(row, hit)?, world);
        }
        Ok(())
    };
    run(
        hits.0.py(),
        filters.workers(),
        HitTable::new(&hits)?.chunks(POSES_PER_JOB)?.enumerate(),
        sweep_rows,
    )
    .map(drop)
}
