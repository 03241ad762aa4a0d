//! The envelope's two exact predicates: the angular order of two directions, and the depth order of
//! two walls in one direction. Each has a floating-point filter and an exact fallback.

use super::bearing::{BEARING_MARGIN, Bearing, FULL_TURN, bearing_of, direction_at};
use super::expansion::ExactVector;
use super::wall::{Wall, cross, orient};
use glam::DVec2;
use std::cmp::Ordering;

/// A direction in which the nearest wall may change. The high 32 bits are its bearing and the low 32
/// encode its [`Source`], so that it fits in one register and compares with one subtraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Direction(i64);

/// The exact definition of a [`Direction`].
#[derive(Clone, Copy, Debug)]
enum Source {
    Vertex(DVec2),
    /// The indices of two intersecting walls: the nearer one just before the crossing, then after.
    Crossing([u32; 2]),
}

impl Direction {
    /// Vertices have the code `2 * wall + end`, and crossings `FIRST_CROSSING + index`.
    const FIRST_CROSSING: u32 = 1 << 31;
    const X_AXIS: u32 = u32::MAX;

    pub const START_OF_TURN: Self = Self::new(0, Self::X_AXIS);
    pub const END_OF_TURN: Self = Self::new(FULL_TURN, Self::X_AXIS);

    #[inline(always)]
    const fn new(bearing: Bearing, code: u32) -> Self {
        Self((bearing as i64) << 32 | code as i64)
    }

    #[inline(always)]
    pub fn bearing(self) -> Bearing {
        (self.0 >> 32) as Bearing
    }
}

#[inline(always)]
fn sign(value: f64) -> Ordering {
    (value + 0.0).total_cmp(&0.0)
}

/// Orders two nonzero offsets exactly by polar angle in [0, 2π).
pub(super) fn by_angle(a: DVec2, b: DVec2) -> Ordering {
    let is_in_second_half = |vector: DVec2| (vector.y, vector.x) < (0.0, 0.0);
    is_in_second_half(a).cmp(&is_in_second_half(b)).then_with(|| sign(cross(b, a)))
}

/// A view's walls, and the crossings found between them so far.
#[derive(Default)]
pub(super) struct Walls {
    pub all: Vec<Wall>,
    crossings: Vec<[u32; 2]>,
}

impl Walls {
    pub fn clear(&mut self) {
        self.all.clear();
        self.crossings.clear();
    }

    #[inline(always)]
    pub fn get(&self, wall: u32) -> &Wall {
        &self.all[wall as usize]
    }

    /// Returns the direction of a wall's endpoint 0 or 1.
    #[inline(always)]
    pub fn end(&self, wall: u32, end: usize) -> Direction {
        let bearing = self.get(wall).bearings[end];
        let wraps = end == 1 && self.get(wall).crosses_x_axis();
        Direction::new(bearing - i32::from(wraps) * FULL_TURN, 2 * wall + end as u32)
    }

    /// Records and returns the direction in `from..to` where wall `after` passes in front of `before`.
    #[inline(never)]
    pub fn crossing(&mut self, [before, after]: [u32; 2], [from, to]: [Direction; 2]) -> Direction {
        /// A difference of at least this fraction of the gradients' magnitude has a relative error
        /// within 2⁻³⁰, which moves its bearing by at most a quarter of a unit.
        const MIN_RATIO: f64 = 1.0 / 512.0;
        let (first, second) = (self.get(before).gradient, self.get(after).gradient);
        let mut vector = (first - second).perp();
        if vector.abs().element_sum() < MIN_RATIO * (first.abs() + second.abs()).element_sum() {
            vector = self.exact(Source::Crossing([before, after])).rounded();
        }
        // Near the +x axis, rounding error may have wrapped the bearing between 0 and a full turn.
        let (bearing, middle) = (bearing_of(vector), from.bearing().midpoint(to.bearing()));
        let is_wrapped = (bearing - middle).abs() > FULL_TURN / 2;
        let code = Direction::FIRST_CROSSING + self.crossings.len() as u32;
        self.crossings.push([before, after]);
        Direction::new(if is_wrapped { FULL_TURN - bearing } else { bearing }, code)
    }

    /// Orders two directions exactly by angle.
    #[inline(always)]
    pub fn compare(&self, a: Direction, b: Direction) -> Ordering {
        let delta = a.bearing() - b.bearing();
        if delta.abs() > BEARING_MARGIN { delta.cmp(&0) } else { self.compare_close(a, b) }
    }

    /// True if two directions are exactly equal, modulo a full turn.
    #[inline(always)]
    pub fn coincide(&self, a: Direction, b: Direction) -> bool {
        let gap = (a.bearing() - b.bearing()).abs();
        a == b || (gap.min(FULL_TURN - gap) <= BEARING_MARGIN && self.compare_close(a, b).is_eq())
    }

    #[inline(always)]
    fn compare_close(&self, a: Direction, b: Direction) -> Ordering {
        match (self.source(a), self.source(b)) {
            (Source::Vertex(a), Source::Vertex(b)) if a == b => Ordering::Equal,
            _ => self.compare_distinct(a, b),
        }
    }

    #[inline(never)]
    fn compare_distinct(&self, a: Direction, b: Direction) -> Ordering {
        match (self.source(a), self.source(b)) {
            (Source::Vertex(a), Source::Vertex(b)) => sign(cross(b, a)),
            _ if a == b => Ordering::Equal,
            (a, b) => self.compare_exactly(a, b),
        }
    }

    #[cold]
    fn compare_exactly(&self, a: Source, b: Source) -> Ordering {
        sign(self.exact(b).cross(&self.exact(a)).rounded())
    }

    /// Compares the depth of wall `a` to that of `b` in two directions, which both walls must span.
    #[inline(always)]
    pub fn compare_depths(&self, a: u32, b: u32, at: [Direction; 2]) -> [Ordering; 2] {
        let (first, second) = (self.get(a).gradient, self.get(b).gradient);
        // Each coordinate of a direction has an error under one unit, which dominates all others.
        let error = (first.abs() + second.abs()).element_sum();
        let compare = |at: Direction| {
            let delta = (second - first).dot(direction_at(at.bearing()));
            if delta.abs() > error {
                std::hint::select_unpredictable(delta < 0.0, Ordering::Less, Ordering::Greater)
            } else {
                self.compare_close_depths(a, b, at)
            }
        };
        [compare(at[0]), compare(at[1])]
    }

    /// Resolves a near tie in depth: usually a shared vertex, a T-junction or collinear walls.
    #[inline(never)]
    fn compare_close_depths(&self, a: u32, b: u32, at: Direction) -> Ordering {
        let (first, second) = (self.get(a).ends, self.get(b).ends);
        // The viewer is to the left of every wall, so any point on that side is in front of it.
        let in_front = |[from, to]: [DVec2; 2], point: DVec2| {
            // Fast path for tile maps, where both products of the determinant are often zero.
            let (eq_start, eq_end) = (point.cmpeq(from), point.cmpeq(to));
            let is_trivially_on = eq_start.all() | eq_end.all() | (eq_start & eq_end).any();
            if is_trivially_on { Ordering::Equal } else { sign(orient(from, to, point)) }
        };
        match self.source(at) {
            Source::Vertex(vertex) if second.contains(&vertex) => in_front(first, vertex),
            Source::Vertex(vertex) if first.contains(&vertex) => in_front(second, vertex).reverse(),
            _ if second.iter().all(|&end| in_front(first, end).is_eq()) => Ordering::Equal,
            at => self
                .compare_at_vertex(a, b, at)
                .unwrap_or_else(|| self.compare_exactly(at, Source::Crossing([a, b]))),
        }
    }

    /// A second filter: a vertex gives the exact direction, so only the gradients carry error.
    fn compare_at_vertex(&self, a: u32, b: u32, at: Source) -> Option<Ordering> {
        const ERROR: f64 = 1.0 / (1u64 << 38) as f64;
        let Source::Vertex(vertex) = at else { return None };
        let (first, second) = (self.get(a).gradient, self.get(b).gradient);
        let delta = (second - first).dot(vertex);
        (delta.abs() > ERROR * (first.abs() + second.abs()).dot(vertex.abs())).then(|| sign(delta))
    }

    #[inline(always)]
    fn source(&self, direction: Direction) -> Source {
        match direction.0 as u32 {
            code @ ..Direction::FIRST_CROSSING => {
                Source::Vertex(self.get(code / 2).ends[code as usize % 2])
            }
            Direction::X_AXIS => Source::Vertex(DVec2::X),
            code => Source::Crossing(self.crossings[(code - Direction::FIRST_CROSSING) as usize]),
        }
    }

    /// Returns an exact, unnormalised vector in the direction of `source`.
    ///
    /// A wall from p to q has the inverse depth d × (q - p) / (p × q) in direction d. So for a
    /// crossing, the first wall's inverse depth minus the second's is a positive multiple of d × v,
    /// where v is the result. The first wall is the nearer one in the 180° before v.
    fn exact(&self, source: Source) -> ExactVector {
        let edge_and_area = |wall| {
            let [first, last] = self.get(wall).ends.map(ExactVector::from);
            let area = first.cross(&last);
            (last - first, area)
        };
        match source {
            Source::Crossing([before, after]) => {
                let (before, after) = (edge_and_area(before), edge_and_area(after));
                before.0.scaled(&after.1) - after.0.scaled(&before.1)
            }
            Source::Vertex(vertex) => vertex.into(),
        }
    }
}
