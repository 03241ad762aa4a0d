//! Tie-breaking where several edges meet at the hit point: at a vertex, or on a seam between tiles.
//!
//! Rotating about the point from the side that the ray came from, the first edge on its left and
//! the first on its right are *exposed*. Those two occlude the rest, which are *buried*:
//!
//! ```text
//!                     ╲ ray
//!     first on its right ╲    first on its left
//!     ────────────────────●────────────────────
//!             tile        │ buried     tile
//! ```

use crate::edge::SidedEdge;
use crate::exact::{ExactVector, Side, vector};
use crate::time::Time;
use crate::{Ray, ShapeHit};

/// An edge or arc that radiates from a point on a ray. `K` identifies its owner and breaks ties.
#[derive(Clone, Copy, Debug)]
pub struct Spoke<K = ()> {
    /// The object that the spoke belongs to.
    pub owner: K,
    /// The side of the ray that the spoke extends to: `On` if collinear or of zero length.
    pub side: Side,
    /// The hit to report if this spoke wins.
    pub hit: ShapeHit,
    pub(crate) direction: ExactVector,
}

impl Spoke {
    /// Returns the spoke tagged with its owner.
    pub fn owned_by<K>(self, owner: K) -> Spoke<K> {
        Spoke { owner, side: self.side, hit: self.hit, direction: self.direction }
    }
}

impl<K: Copy + Ord> Spoke<K> {
    /// Returns the tie-break key among exposed spokes. The lowest wins.
    fn rank(&self) -> impl Ord + use<K> {
        let is_point = self.direction.head == self.direction.tail;
        (self.hit.distance.to_bits(), self.owner, is_point, self.hit.edge)
    }
}

/// True if `first` occludes `second` on `side`, by pointing further back along the ray.
pub(crate) fn occludes(first: ExactVector, second: ExactVector, side: Side) -> bool {
    side != Side::On && Side::of(second, first) == side
}

/// The exposed spokes at one point on a ray.
#[derive(Clone, Copy, Debug)]
pub struct Junction<K = ()> {
    /// The time at which the ray reaches the point.
    pub time: Time,
    /// The exposed right spoke, the best-ranked collinear spoke, and the exposed left spoke.
    spokes: [Option<Spoke<K>>; 3],
}

impl<K: Copy + Ord> Junction<K> {
    pub(crate) fn new(time: Time) -> Self {
        Self { time, spokes: [None; 3] }
    }

    pub(crate) fn add(&mut self, new: Spoke<K>) {
        let slot = &mut self.spokes[(new.side as isize + 1) as usize];
        let wins = slot.is_none_or(|old| {
            occludes(new.direction, old.direction, new.side)
                || (!occludes(old.direction, new.direction, new.side) && new.rank() < old.rank())
        });
        if wins {
            *slot = Some(new);
        }
    }

    /// Returns the exposed spokes. A collinear spoke counts only if there is none on either side.
    pub fn exposed_spokes(&self) -> impl Iterator<Item = Spoke<K>> + use<K> {
        let [right, collinear, left] = self.spokes;
        [right, left, collinear.filter(|_| right.is_none() && left.is_none())].into_iter().flatten()
    }

    /// Returns the spoke to report for a hit at this point.
    pub fn best(&self) -> Option<Spoke<K>> {
        self.exposed_spokes().min_by_key(Spoke::rank)
    }
}

impl Junction {
    /// Adds the spokes of an edge through the point, which must be past the ray's origin.
    pub(crate) fn add_edge(&mut self, ray: &Ray, sided: SidedEdge) {
        let Some(hit) = sided.hit_at(ray, sided.time(ray), f32::INFINITY) else { return };
        let along = vector(sided.edge.start, sided.edge.end);
        for (side, direction) in [(sided.end_side, along), (sided.start_side, along.reversed())] {
            if side != Side::On || sided.is_end_on() {
                self.add(Spoke { owner: (), side, hit, direction });
            }
        }
    }
}

/// Accumulates the closest hit over the spokes of many objects, independent of their order.
#[derive(Clone, Debug)]
pub struct FirstHit<K> {
    junction: Option<Junction<K>>,
    /// The lowest-ranked spoke at the junction, buried or not.
    lowest: Option<Spoke<K>>,
    /// The best spoke on a curve. Its time has no exact order, so it competes by rounded distance.
    curve: Option<Spoke<K>>,
    min_distance: f32,
}

impl<K> Default for FirstHit<K> {
    fn default() -> Self {
        Self { junction: None, lowest: None, curve: None, min_distance: f32::INFINITY }
    }
}

impl<K: Copy + Ord> FirstHit<K> {
    /// Adds a spoke that the ray reaches at `time`.
    pub fn add(&mut self, ray: &Ray, time: Time, spoke: Spoke<K>) {
        self.min_distance = self.min_distance.min(spoke.hit.distance);
        if !time.is_exact() {
            self.curve = self.curve.into_iter().chain([spoke]).min_by_key(Spoke::rank);
            return;
        }
        let junction = self.junction.get_or_insert_with(|| Junction::new(time));
        let order = time.compare(&junction.time, ray);
        if order.is_lt() {
            (*junction, self.lowest) = (Junction::new(time), None);
        }
        if order.is_le() {
            junction.add(spoke);
            self.lowest = self.lowest.into_iter().chain([spoke]).min_by_key(Spoke::rank);
        }
    }

    /// Returns the minimum distance of the spokes added so far.
    pub fn distance(&self) -> f32 {
        self.min_distance
    }

    /// Returns the closest hit and its owner. Rounding can put a buried edge 1 ULP nearer than the
    /// exposed one, so the hit reports the minimum distance of all spokes.
    pub fn hit(&self) -> Option<(K, ShapeHit)> {
        // A buried edge with the same normal as an exposed one can still win the tie.
        let matches_exposed = |junction: &Junction<K>, lowest: &Spoke<K>| {
            junction
                .exposed_spokes()
                .any(|open| open.hit.normal.abs_diff_eq(lowest.hit.normal, 1e-6))
        };
        let straight = self.junction.as_ref().and_then(|junction| {
            self.lowest
                .filter(|lowest| matches_exposed(junction, lowest))
                .or_else(|| junction.best())
        });
        let best = straight.into_iter().chain(self.curve).min_by_key(Spoke::rank)?;
        Some((best.owner, ShapeHit { distance: self.min_distance, ..best.hit }))
    }
}
