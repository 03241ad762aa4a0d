//! Lidar scans.

use crate::arrays::{Array, Column, RowResult, read, write};
use crate::filters::{Exclude, Filters, RowQueries};
use crate::parallel::{Watch, run, thread_count};
use crate::rays::{HitArrays, HitRows, HitTable, RAYS_PER_JOB};
use crate::scene::Scene;
use crate::world::World;
use numpy::{PyArray1, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyFloat;
use raygeom::{MapPose, MapQuery, Pose};
use std::cell::Cell;
use std::f64::consts::TAU;
use std::ops::Range;
use std::time::Instant;

thread_local! {
    static RANGES: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

#[derive(Debug)]
#[pyclass(frozen, module = "raygeom._core")]
pub struct Fan {
    beams: raygeom::Fan,
    /// The sensor's pose on its robot.
    mount: Pose,
}

#[pymethods]
impl Fan {
    #[new]
    fn new(
        angles: Array<'_, f64>,
        range_min: f32,
        range_max: f32,
        mount: [f64; 3],
    ) -> PyResult<Self> {
        let [x, y, heading] = mount;
        let blame =
            |name: &'static str| move |error| PyValueError::new_err(format!("{name}: {error}"));
        let beams = raygeom::Fan::from_angles(
            read(&angles)?.as_slice()?.iter().map(|angle| (angle % TAU) as f32),
        );
        let beams = beams
            .map_err(blame("angles"))?
            .with_range(range_min, range_max)
            .map_err(blame("range_min and range_max"))?;
        Ok(Self {
            beams,
            mount: Pose::new([x as f32, y as f32], (heading % TAU) as f32)
                .map_err(blame("mount"))?,
        })
    }
}

/// A fan at each of some robots' poses.
struct Sensors<'a> {
    world: &'a World,
    filters: &'a Filters,
    fan: &'a Fan,
    poses: Column<'a, [f64; 3]>,
}

impl Sensors<'_> {
    /// Returns how many beams a job has, of `total`. The more poses it has, the more of them are close together.
    fn beams_per_job(&self, total: usize) -> usize {
        let (least, most, beams) = (2 * RAYS_PER_JOB, 64 * RAYS_PER_JOB, self.fan.beams.beams());
        let share = if total > least {
            total.div_ceil(thread_count(self.filters.workers()))
        } else {
            total
        };
        share.clamp(least, most).next_multiple_of(beams)
    }

    /// Calls `scan` with a query and some poses, and with where their beams lie among a job's `beams`.
    ///
    /// A batch cannot be interrupted. So the first is small, and its speed decides how large the next may be.
    fn for_each_batch(
        &self,
        queries: &RowQueries<'_>,
        beams: Range<usize>,
        watch: &Watch<'_>,
        mut scan: impl FnMut(&MapQuery<'_>, &[MapPose<'_>], Range<usize>),
    ) -> RowResult<()> {
        const FIRST_BEAMS: usize = 256;
        const SECONDS_PER_BATCH: f64 = 0.25;
        let (per_pose, mut poses) = (self.fan.beams.beams(), Vec::new());
        let (mut rows, mut size) =
            (beams.start / per_pose..beams.end / per_pose, FIRST_BEAMS / per_pose);
        while !rows.is_empty() {
            watch.check()?;
            let (query, first, start) =
                (queries.get(rows.start)?, rows.start * per_pose - beams.start, Instant::now());
            poses.clear();
            for row in rows.by_ref().take(if queries.are_alike() { size.max(1) } else { 1 }) {
                let pose = self.poses.get_pose(row, &self.world.map)?;
                poses.push(self.poses.check(row, pose.with_mount(self.fan.mount))?);
            }
            scan(&query, &poses, first..first + poses.len() * per_pose);
            size =
                (poses.len() as f64 * SECONDS_PER_BATCH / start.elapsed().as_secs_f64()) as usize;
        }
        Ok(())
    }
}

#[pyfunction]
pub fn scan<'py>(
    scene: &Scene,
    filters: Filters,
    poses: Array<'py, f64>,
    fan: &Fan,
    exclude: Exclude<'py>,
    out: Array<'py, f32>,
) -> PyResult<()> {
    let (world, poses, mut ranges) = (&*scene.snapshot(), read(&poses)?, write(&out)?);
    let sensors = Sensors { world, filters: &filters, fan, poses: Column::new("poses", &poses)? };
    let (queries, size) =
        (RowQueries::new(world, &filters, &exclude)?, sensors.beams_per_job(out.len()));
    let scan_rows = |(job, ranges): (usize, &mut [f32]), watch: &Watch<'_>| {
        let mut batch = RANGES.take();
        let outcome = sensors.for_each_batch(
            &queries,
            job * size..job * size + ranges.len(),
            watch,
            |query, poses, beams| {
                query.scan_ranges(&fan.beams, poses, &mut batch);
                ranges[beams].copy_from_slice(&batch);
            },
        );
        RANGES.set(batch);
        outcome
    };
    run(out.py(), filters.workers(), ranges.as_slice_mut()?.chunks_mut(size).enumerate(), scan_rows)
        .map(drop)
}

#[pyfunction]
pub fn scan_hits<'py>(
    scene: &Scene,
    filters: Filters,
    poses: Array<'py, f64>,
    fan: &Fan,
    exclude: Exclude<'py>,
    hits: HitArrays<'py>,
) -> PyResult<()> {
    let (world, poses, mut table) = (&*scene.snapshot(), read(&poses)?, HitTable::new(&hits)?);
    let sensors = Sensors { world, filters: &filters, fan, poses: Column::new("poses", &poses)? };
    let (queries, size) =
        (RowQueries::new(world, &filters, &exclude)?, sensors.beams_per_job(hits.0.len()));
    let scan_rows = |(job, mut rows): (usize, HitRows<'_>), watch: &Watch<'_>| {
        sensors.for_each_batch(
            &queries,
            job * size..job * size + rows.distances.len(),
            watch,
            |query, poses, mut beams| {
                query.scan(&fan.beams, poses, |hit| {
                    rows.set(beams.next().expect("each hit has a beam"), hit, world);
                });
            },
        )
    };
    run(hits.0.py(), filters.workers(), table.chunks(size)?.enumerate(), scan_rows).map(drop)
}

/// Returns the scan from `pose` if that is three floats, and needs no error or warning.
///
/// A simulator makes this call at every step, and checking and borrowing arrays for it would take about
/// half as long as the scan.
#[pyfunction]
pub fn scan_one<'py>(
    scene: &Scene,
    filters: Filters,
    pose: &Bound<'py, PyAny>,
    fan: &Fan,
) -> PyResult<Option<Bound<'py, PyArray1<f32>>>> {
    let (py, world) = (pose.py(), &*scene.snapshot());
    let Some([x, y, heading]) = three_floats(pose) else { return Ok(None) };
    let query = filters.create_query(world)?;
    let pose = world
        .map
        .locate([x, y])
        .and_then(|point| MapPose::new(point, heading)?.with_mount(fan.mount));
    let (Ok(pose), None) = (pose, world.map.diagnose_position([x, y])) else { return Ok(None) };
    // Copying from a kept buffer is quicker than handing NumPy a new one, which needs an object to own it.
    let mut ranges = RANGES.take();
    py.detach(|| query.scan_ranges(&fan.beams, &[pose], &mut ranges));
    let array = PyArray1::from_slice(py, &ranges);
    RANGES.set(ranges);
    Ok(Some(array))
}

/// An array is read directly, since going through it as a sequence would make an object of each number.
fn three_floats(pose: &Bound<'_, PyAny>) -> Option<[f64; 3]> {
    if let Ok(array) = pose.cast::<PyArray1<f64>>()
        && array.len() == 3
        && array.is_aligned()
    {
        return Some([array.get_owned(0)?, array.get_owned(1)?, array.get_owned(2)?]);
    }
    let numbers = pose.extract::<[Bound<'_, PyFloat>; 3]>().ok()?;
    Some(numbers.map(|number| number.value()))
}
