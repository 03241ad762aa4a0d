//! The calls that scan with a fan, and their choice of depth buffer, packets or waves.

use super::depth_buffer::DepthBuffer;
use super::{Fan, Sensor};
use crate::parallel::{chunk_size, in_chunks};
use crate::scratch::{Scratch, with_scratch};
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Hit, Object, ObjectId, Pose, Query};
use std::ops::Range;

thread_local! {
    static BUFFERS: Scratch<DepthBuffer> = Scratch::default();
    static SENSORS: Scratch<Vec<(usize, Sensor)>> = Scratch::default();
}

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Overwrites `hits` with each beam's closest hit, or `None` for a miss, for a sensor at
    /// `pose`.
    ///
    /// The results are exactly the casts of [`Fan::rays`], so they include hits nearer than the
    /// fan's minimum range. Nothing is allocated once `hits` and the thread's scratch buffers have
    /// grown large enough.
    pub fn scan(&self, fan: &Fan, pose: Pose, hits: &mut Vec<Option<Hit>>) {
        hits.resize(fan.beams(), None);
        self.search().scan_hits(fan, &mut [(0, pose.into())], hits);
    }

    /// Overwrites `ranges` with each beam's hit distance in world units, for a sensor at `pose`.
    ///
    /// As in ROS, a miss is +∞, and a hit nearer than the fan's minimum range is -∞.
    pub fn scan_ranges(&self, fan: &Fan, pose: Pose, ranges: &mut Vec<f32>) {
        ranges.resize(fan.beams(), 0.0);
        self.search().scan_ranges(fan, &mut [(0, pose.into())], ranges);
    }
}

impl<T: Sync, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool + Sync,
    H: Fn(&Hit, &Object<T>) -> bool + Sync,
{
    /// Overwrites `hits` with each beam's closest hit for many sensors, as [`scan`](Self::scan)
    /// does for one. Beam `b` of sensor `s` is at `s * fan.beams() + b`.
    ///
    /// `sensors` may hold [`Sensor`]s or plain [`Pose`]s. Nearby poses, as in a particle filter,
    /// share their BVH traversal, whatever their order. With the `parallel` feature the batch runs
    /// on the current rayon pool.
    pub fn scan_batch(
        &self,
        fan: &Fan,
        sensors: &[impl Into<Sensor> + Copy + Sync],
        hits: &mut Vec<Option<Hit>>,
    ) {
        hits.resize(sensors.len() * fan.beams(), None);
        self.scan_in_chunks(fan, sensors, hits, |search, sensors, hits| {
            search.scan_hits(fan, sensors, hits);
        });
    }

    /// Overwrites `ranges` with each beam's hit distance for many sensors. Beam `b` of sensor `s`
    /// is at `s * fan.beams() + b`.
    ///
    /// As in ROS, a miss is +∞, and a hit nearer than the fan's minimum range is -∞. `sensors` may
    /// hold [`Sensor`]s or plain [`Pose`]s. With the `parallel` feature the batch runs on the
    /// current rayon pool.
    pub fn scan_ranges_batch(
        &self,
        fan: &Fan,
        sensors: &[impl Into<Sensor> + Copy + Sync],
        ranges: &mut Vec<f32>,
    ) {
        ranges.resize(sensors.len() * fan.beams(), 0.0);
        self.scan_in_chunks(fan, sensors, ranges, |search, sensors, ranges| {
            search.scan_ranges(fan, sensors, ranges);
        });
    }

    /// Calls `scan` for each chunk, with its sensors and the index of each one's first output.
    fn scan_in_chunks<O: Send>(
        &self,
        fan: &Fan,
        sensors: &[impl Into<Sensor> + Copy + Sync],
        outputs: &mut [O],
        scan: impl Fn(Search<'_>, &mut [(usize, Sensor)], &mut [O]) + Sync,
    ) {
        /// The more poses a chunk has, the tighter its packets, until they no longer fit in the cache.
        const MAX_POSES_TO_CLUSTER: usize = 8192;
        let min = chunk_size(fan.beams());
        let max = if self.search().draws(fan) { min } else { MAX_POSES_TO_CLUSTER };
        in_chunks(sensors, outputs, fan.beams(), min..=max, |sensors, outputs| {
            with_scratch(&SENSORS, |numbered| {
                numbered.clear();
                numbered.extend(
                    (0..).step_by(fan.beams()).zip(sensors.iter().map(|&sensor| sensor.into())),
                );
                scan(self.search(), numbered, outputs);
            });
        });
    }
}

impl Search<'_> {
    fn scan_hits(&self, fan: &Fan, sensors: &mut [(usize, Sensor)], hits: &mut [Option<Hit>]) {
        self.scan(
            fan,
            sensors,
            #[inline(always)]
            |slot, hit| hits[slot] = hit,
        );
    }

    fn scan_ranges(&self, fan: &Fan, sensors: &mut [(usize, Sensor)], ranges: &mut [f32]) {
        let min_range = fan.min_range;
        self.scan(
            fan,
            sensors,
            #[inline(always)]
            |slot, hit| {
                ranges[slot] = match hit {
                    None => f32::INFINITY,
                    Some(hit) if hit.distance < min_range => f32::NEG_INFINITY,
                    Some(hit) => hit.distance,
                };
            },
        );
    }

    fn draws(&self, fan: &Fan) -> bool {
        fan.beams() >= super::directions::LANES
            && self.suits_depth_buffer(fan.sorted.beams_per_turn)
    }

    pub(super) fn carried_by(&self, carrier: Option<ObjectId>) -> Self {
        Self { carrier, filters_objects: self.filters_objects || carrier.is_some(), ..*self }
    }

    /// Calls `output` with the slot and the hit of every beam. Each sensor comes with the slot of its first beam.
    #[inline(always)]
    fn scan(
        &self,
        fan: &Fan,
        sensors: &mut [(usize, Sensor)],
        mut output: impl FnMut(usize, Option<Hit>),
    ) {
        if !self.draws(fan) {
            return self.scan_in_packets(fan, sensors, &mut output);
        }
        for sensor @ &(first_slot, Sensor { pose, carrier }) in sensors.iter() {
            let is_drawn = self.carried_by(carrier).scan_by_drawing(
                fan,
                pose,
                #[inline(always)]
                |beam, hit| output(first_slot + beam, hit),
            );
            if !is_drawn {
                self.scan_in_waves(fan, &[*sensor], 0..fan.beams(), &mut output);
            }
        }
    }

    /// Returns false, with no output, if the sensor is in or on an object.
    #[inline(always)]
    fn scan_by_drawing(
        &self,
        fan: &Fan,
        pose: Pose,
        mut output: impl FnMut(usize, Option<Hit>),
    ) -> bool {
        with_scratch(&BUFFERS, |buffer| {
            with_simd!(self.level(), _simd => {
                buffer.reset_for_scan(fan, pose);
                let is_drawn = self.draw(&fan.sorted.table, fan.sorted.bin_finder(&pose), buffer).is_continue();
                if is_drawn {
                    buffer.for_each_hit(&fan.sorted.table.beams, |ray| self.cast(ray), &mut output);
                }
                is_drawn
            })
        })
    }

    /// Casts some of the beams of each sensor as unrelated rays.
    #[inline(never)]
    pub(super) fn scan_in_waves(
        &self,
        fan: &Fan,
        sensors: &[(usize, Sensor)],
        beams: Range<usize>,
        output: &mut impl FnMut(usize, Option<Hit>),
    ) {
        for sensors in sensors.chunk_by(|a, b| a.1.carrier == b.1.carrier) {
            let rays = sensors.iter().flat_map(|(first_slot, sensor)| {
                beams.clone().map(move |beam| (first_slot + beam, fan.ray(&sensor.pose, beam)))
            });
            self.carried_by(sensors[0].1.carrier).in_waves(rays, Self::cast_batch, &mut *output);
        }
    }
}
