//! Casts and lines of sight.

use crate::arrays::{Array, Column, RowResult, read, write};
use crate::filters::{Exclude, Filters, RowQueries};
use crate::parallel::{Watch, run};
use crate::scene::Scene;
use crate::world::World;
use numpy::{Element, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use raygeom::{Body, Circle, MapHit, MapRay, Vec2};

pub const RAYS_PER_JOB: usize = 4096;

/// The distances, the indices, the points and the normals.
pub type HitArrays<'py> = (Array<'py, f32>, Array<'py, i64>, Array<'py, f64>, Array<'py, f32>);

pub struct HitTable<'py> {
    distances: PyReadwriteArrayDyn<'py, f32>,
    indices: PyReadwriteArrayDyn<'py, i64>,
    points: PyReadwriteArrayDyn<'py, f64>,
    normals: PyReadwriteArrayDyn<'py, f32>,
}

/// Some rows of a [`HitTable`].
pub struct HitRows<'a> {
    pub distances: &'a mut [f32],
    indices: &'a mut [i64],
    points: &'a mut [[f64; 2]],
    normals: &'a mut [[f32; 2]],
}

impl<'py> HitTable<'py> {
    pub fn new((distances, indices, points, normals): &HitArrays<'py>) -> PyResult<Self> {
        Ok(Self {
            distances: write(distances)?,
            indices: write(indices)?,
            points: write(points)?,
            normals: write(normals)?,
        })
    }

    pub fn chunks(
        &mut self,
        size: usize,
    ) -> PyResult<impl ExactSizeIterator<Item = HitRows<'_>> + Send> {
        let scalars = self
            .distances
            .as_slice_mut()?
            .chunks_mut(size)
            .zip(self.indices.as_slice_mut()?.chunks_mut(size));
        let (points, normals) = (
            self.points.as_slice_mut()?.as_chunks_mut().0,
            self.normals.as_slice_mut()?.as_chunks_mut().0,
        );
        let vectors = points.chunks_mut(size).zip(normals.chunks_mut(size));
        Ok(scalars.zip(vectors).map(|((distances, indices), (points, normals))| HitRows {
            distances,
            indices,
            points,
            normals,
        }))
    }
}

impl HitRows<'_> {
    #[inline]
    pub fn set(&mut self, row: usize, hit: Option<MapHit<'_>>, world: &World) {
        let miss = (f32::INFINITY, -1, [f64::NAN; 2], [f32::NAN; 2]);
        (self.distances[row], self.indices[row], self.points[row], self.normals[row]) = hit
            .map_or(miss, |hit| {
                (hit.distance, world.get_index(hit.object), hit.point(), hit.normal().into())
            });
    }
}

#[pyfunction]
pub fn cast<'py>(
    scene: &Scene,
    filters: Filters,
    rays: (Array<'py, f64>, Array<'py, f64>, Array<'py, f64>),
    radius: f32,
    exclude: Exclude<'py>,
    hits: HitArrays<'py>,
) -> PyResult<()> {
    let (world, mut table) = (&*scene.snapshot(), HitTable::new(&hits)?);
    let arrays = (read(&rays.0)?, read(&rays.1)?, read(&rays.2)?);
    let origins = Column::<[f64; 2]>::new("origins", &arrays.0)?;
    let directions = Column::<[f64; 2]>::new("directions", &arrays.1)?;
    let lengths = Column::<f64>::new("max_distance", &arrays.2)?;
    let queries = RowQueries::new(world, &filters, &exclude)?;
    let circle = Circle::new(Vec2::ZERO, radius)
        .map_err(|error| PyValueError::new_err(format!("radius: {error}")))?;
    let body = (radius > 0.0).then(|| Body::from(circle));
    let cast_rows = |(job, mut rows): (usize, HitRows<'_>), watch: &Watch<'_>| {
        for (own_row, row) in (0..rows.distances.len()).zip(job * RAYS_PER_JOB..) {
            watch.check_at(row)?;
            let query = queries.get(row)?;
            let ray = directions.check(
                row,
                MapRay::new(origins.get_point(row, &world.map)?, directions.get(row)),
            )?;
            let ray = lengths.check(row, ray.with_max_distance(lengths.get(row)))?;
            let hit =
                body.as_ref().map_or_else(|| query.cast(&ray), |body| query.sweep(body, &ray));
            rows.set(own_row, hit, world);
        }
        Ok(())
    };
    run(hits.0.py(), filters.workers(), table.chunks(RAYS_PER_JOB)?.enumerate(), cast_rows)
        .map(drop)
}

#[pyfunction]
pub fn is_blocked<'py>(
    scene: &Scene,
    filters: Filters,
    starts: Array<'py, f64>,
    ends: Array<'py, f64>,
    exclude: Exclude<'py>,
    out: Array<'py, bool>,
) -> PyResult<()> {
    let (world, arrays) = (&*scene.snapshot(), (read(&starts)?, read(&ends)?));
    let (starts, ends) = (
        Column::<[f64; 2]>::new("starts", &arrays.0)?,
        Column::<[f64; 2]>::new("ends", &arrays.1)?,
    );
    let queries = RowQueries::new(world, &filters, &exclude)?;
    fill(&out, filters.workers(), |row| {
        let ray =
            MapRay::between(starts.get_point(row, &world.map)?, ends.get_point(row, &world.map)?);
        Ok(queries.get(row)?.is_blocked(&ray))
    })
}

/// Fills an array with an answer for each row, which costs about as much as a ray.
pub fn fill<T: Element>(
    out: &Array<'_, T>,
    workers: Option<usize>,
    answer: impl Fn(usize) -> RowResult<T> + Sync,
) -> PyResult<()> {
    let fill_rows = |(job, cells): (usize, &mut [T]), watch: &Watch<'_>| {
        (job * RAYS_PER_JOB..).zip(cells).try_for_each(|(row, cell)| {
            watch.check_at(row)?;
            answer(row).map(|answer| *cell = answer)
        })
    };
    run(
        out.py(),
        workers,
        write(out)?.as_slice_mut()?.chunks_mut(RAYS_PER_JOB).enumerate(),
        fill_rows,
    )
    .map(drop)
}
