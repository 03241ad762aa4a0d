//! Packet tracing (Wald and others, 2001) across poses: the same beam of neighbouring sensors is almost the same ray.
//!
//! The sensors of a batch are grouped by median splits ([`cluster`]). For each beam, a group's rays traverse the BVH
//! once, culled by one [`frustum`]. Each lane keeps lower bounds on its two nearest hits ([`rays`]), and only the
//! nearest gets the exact formula. A ray for which that proves nothing is cast in a wave.

mod cluster;
mod frustum;
mod rays;
mod trace;

use super::directions::LANES;
use super::{Fan, Sensor};
use crate::scratch::{Scratch, with_scratch};
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Hit, Ray};
use rays::Packet;

/// The most rays in a packet.
const PACKET_SIZE: usize = 4 * LANES;

/// A packet that tests this many edges takes about as long as a wave. A group of sensors whose packets average
/// more is not coherent enough, and its remaining beams go to waves.
const EDGE_BUDGET: usize = 200;

thread_local! {
    static PACKETS: Scratch<Box<Packet>> = Scratch::default();
    static UNCERTAIN: Scratch<Vec<(usize, Ray)>> = Scratch::default();
}

impl Search<'_> {
    /// Calls `output` with the slot and the hit of every beam. The sensors are reordered.
    #[inline(always)]
    pub(super) fn scan_in_packets(
        &self,
        fan: &Fan,
        sensors: &mut [(usize, Sensor)],
        output: &mut impl FnMut(usize, Option<Hit>),
    ) {
        let Some(bounds) = self.index.bvh.bounds().filter(|_| {
            sensors.len() >= LANES && !(self.rules.is_linear || self.hit_rules.has_filter)
        }) else {
            return self.scan_in_waves(fan, sensors, 0..fan.beams(), output);
        };
        cluster::sort(sensors, fan.max_range.min(bounds.size().length()));
        for group in sensors.chunks_mut(PACKET_SIZE) {
            let search = self.carried_by(group[0].1.carrier);
            let [packed, rest] = search.split_off_unsuited(group);
            let beams_done =
                if packed.len() < LANES { 0 } else { search.scan_group(fan, packed, output) };
            self.scan_in_waves(fan, packed, beams_done..fan.beams(), output);
            self.scan_in_waves(fan, rest, 0..fan.beams(), output);
        }
    }

    /// Separates the sensors that can share a packet from those that have another carrier, or are in or on an object.
    fn split_off_unsuited<'s>(
        &self,
        group: &'s mut [(usize, Sensor)],
    ) -> [&'s [(usize, Sensor)]; 2] {
        let search = Self { hit_rules: Default::default(), ..*self };
        let mut count = 0;
        for position in 0..group.len() {
            let Sensor { pose, carrier } = group[position].1;
            let point = Ray::between(pose.position(), pose.position());
            if carrier == self.carrier && point.is_ok_and(|point| !search.touches_any(&point)) {
                group.swap(count, position);
                count += 1;
            }
        }
        group.split_at(count).into()
    }

    /// Casts one packet for each beam while that pays, and returns how many beams are done.
    #[inline(always)]
    fn scan_group(
        &self,
        fan: &Fan,
        group: &[(usize, Sensor)],
        output: &mut impl FnMut(usize, Option<Hit>),
    ) -> usize {
        with_scratch(&PACKETS, |packet| {
            with_scratch(&UNCERTAIN, |uncertain| {
                packet.set_poses(group.iter().map(|(_, sensor)| sensor.pose));
                // The head start lets a group survive a costly first beam.
                let (mut beam, mut budget) = (0, 2 * EDGE_BUDGET);
                while beam < fan.beams()
                    && self.trace_packet(fan, beam, packet, &mut budget).is_continue()
                {
                    with_simd!(self.level(), _simd => packet.for_each_hit(
                        self.hit_rules.allows_touch,
                        #[inline(always)]
                        |lane, hit| output(group[lane].0 + beam, hit),
                        |lane| uncertain.push((group[lane].0 + beam, fan.ray(&group[lane].1.pose, beam))),
                    ));
                    (beam, budget) = (beam + 1, budget + EDGE_BUDGET);
                }
                self.in_waves(uncertain.drain(..), Self::cast_batch, output);
                beam
            })
        })
    }
}
