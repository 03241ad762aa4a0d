//! The envelope: the nearest wall in every direction, by divide and conquer (Atallah, 1985).
//!
//! Recursively merging the envelopes of two halves takes O(n log n) steps, however the walls overlap
//! or cross. The walls are sorted by bearing first, so two halves mostly overlap only at their
//! boundary, and the rest of each stays in place.

use super::bearing::QUARTER_TURN;
use super::order::{Direction, Walls};
use super::wall::Wall;
use std::cmp::Ordering::{self, Equal};
use std::hint::select_unpredictable;
use std::ops::Range;

/// An angular interval over which one wall is the nearest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub from: Direction,
    pub to: Direction,
    pub wall: u32,
}

#[derive(Default)]
pub(super) struct Envelope {
    walls: Walls,
    /// The number of walls already merged into `pieces`. The rest are pending.
    merged_count: usize,
    /// Sorted by angle, with gaps where there is no wall. During a merge, the envelopes of the two
    /// halves are stored here back to back.
    pieces: Vec<Piece>,
    /// Sort keys of the walls to merge: the start bearing in the high 32 bits, the index in the low.
    queue: Vec<u64>,
    overlap: Vec<Piece>,
}

impl Envelope {
    pub fn clear(&mut self) {
        self.walls.clear();
        self.pieces.clear();
        self.merged_count = 0;
    }

    /// Adds a pending wall, which takes effect at the next [`merge_new`](Self::merge_new).
    #[inline(always)]
    pub fn add(&mut self, wall: Wall) {
        self.walls.all.push(wall);
    }

    #[inline(always)]
    pub fn new_count(&self) -> usize {
        self.walls.all.len() - self.merged_count
    }

    #[inline(always)]
    pub fn walls(&self) -> &Walls {
        &self.walls
    }

    #[inline(always)]
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Queues the pending walls that pass `may_show`, and discards the others.
    #[inline(always)]
    pub fn queue_new(&mut self, may_show: impl Fn(&Wall) -> bool) {
        self.queue.clear();
        let (all, mut index) = (&mut self.walls.all, self.merged_count);
        for position in self.merged_count..all.len() {
            let wall = all[position];
            if may_show(&wall) {
                all[index] = wall;
                self.queue.push((wall.bearings[0] as u64) << 32 | index as u64);
                // A wall that crosses the +x axis is queued again, for its part from bearing 0.
                if wall.crosses_x_axis() {
                    self.queue.push(index as u64);
                }
                index += 1;
            }
        }
        all.truncate(index);
        self.merged_count = index;
    }

    /// Merges the queued walls into the envelope.
    pub fn merge_new(&mut self) {
        self.queue.sort_unstable();
        let middle = self.pieces.len();
        self.push_envelope_of(0..self.queue.len());
        self.merge(0, middle);
    }

    fn push_envelope_of(&mut self, queued: Range<usize>) {
        /// Up to this many walls are faster to merge one by one, despite the quadratic worst case.
        const MAX_SEQUENTIAL: usize = 16;
        let start = self.pieces.len();
        if queued.len() <= MAX_SEQUENTIAL {
            for position in queued {
                self.pieces.push(self.piece_for(self.queue[position]));
                self.merge(start, self.pieces.len() - 1);
            }
        } else {
            let half = queued.start.midpoint(queued.end);
            self.push_envelope_of(queued.start..half);
            let middle = self.pieces.len();
            self.push_envelope_of(half..queued.end);
            self.merge(start, middle);
        }
    }

    #[inline(always)]
    fn piece_for(&self, queued: u64) -> Piece {
        let (walls, wall) = (self.walls(), queued as u32);
        let whole = Piece { from: walls.end(wall, 0), to: walls.end(wall, 1), wall };
        match walls.get(wall).crosses_x_axis() {
            false => whole,
            true if queued >> 32 == 0 => Piece { from: Direction::START_OF_TURN, ..whole },
            true => Piece { to: Direction::END_OF_TURN, ..whole },
        }
    }

    /// Merges the envelope in `pieces[start..middle]` with the one in `pieces[middle..]`.
    #[inline(always)]
    fn merge(&mut self, start: usize, middle: usize) {
        let Some(&Piece { from, .. }) = self.pieces.get(middle) else { return };
        let mut first = middle;
        while first > start && self.walls.compare(self.pieces[first - 1].to, from).is_gt() {
            first -= 1;
        }
        if first < middle {
            self.merge_overlap(first, middle);
        }
    }

    /// Merges `pieces[first..middle]` with `pieces[middle..]`, until either is exhausted.
    fn merge_overlap(&mut self, first: usize, middle: usize) {
        let Self { walls, pieces, overlap, .. } = self;
        overlap.clear();
        let mut merge = Merge { walls, merged: overlap };
        let (mut left, mut right) = (first, middle);
        let (mut a, mut b) = (pieces[left], pieces[right]);
        loop {
            let end_order = merge.step(&mut a, &mut b);
            left += usize::from(end_order.is_le());
            right += usize::from(end_order.is_ge());
            if left == middle || right == pieces.len() {
                if end_order.is_ne() {
                    merge.push(if end_order.is_lt() { b } else { a });
                    left += usize::from(end_order.is_gt());
                    right += usize::from(end_order.is_lt());
                }
                break;
            }
            a = select_unpredictable(end_order.is_le(), pieces[left], a);
            b = select_unpredictable(end_order.is_ge(), pieces[right], b);
        }
        overlap.extend_from_slice(&pieces[left..middle]);

        // Equivalent to `Vec::splice`, which is several times slower for so few elements.
        let (rest, end) = (right..pieces.len(), first + overlap.len());
        let length = end + rest.len();
        pieces.resize(pieces.len().max(length), a);
        if !rest.is_empty() {
            pieces.copy_within(rest, end);
        }
        pieces[first..end].copy_from_slice(overlap);
        pieces.truncate(length);
    }
}

struct Merge<'a> {
    walls: &'a mut Walls,
    merged: &'a mut Vec<Piece>,
}

impl Merge<'_> {
    /// Merges two pieces up to the earlier of their ends, and trims the other to its remainder.
    /// Returns `Less` if `a` ends first, `Greater` if `b` does, and `Equal` if they end together.
    #[inline(always)]
    fn step(&mut self, a: &mut Piece, b: &mut Piece) -> Ordering {
        let mut from = a.from;
        let start_order = if a.from == b.from { Equal } else { self.walls.compare(a.from, b.from) };
        if start_order.is_ne() {
            let (early, late) = select_unpredictable(start_order.is_lt(), (*a, *b), (*b, *a));
            if self.walls.compare(early.to, late.from).is_le() {
                self.push(early);
                return start_order;
            }
            self.push(Piece { to: late.from, ..early });
            from = late.from;
        }
        let end_order = self.walls.compare(a.to, b.to);
        let to = select_unpredictable(end_order.is_lt(), a.to, b.to);
        self.push_nearer(a.wall, b.wall, from, to);
        (a.from, b.from) = (to, to);
        end_order
    }

    /// Pushes the nearer of two walls that both span `from..to`, or one piece of each if they cross.
    #[inline(always)]
    fn push_nearer(&mut self, a: u32, b: u32, from: Direction, to: Direction) {
        let owners = |walls: &Walls| [a, b].map(|wall| walls.get(wall).owner);
        let is_blind = owners(self.walls).iter().any(|owner| owner.is_blind());
        let [at_start, at_end] =
            if is_blind { [Equal; 2] } else { self.walls.compare_depths(a, b, [from, to]) };
        let order_sum = at_start as i8 + at_end as i8;
        if order_sum != 0 {
            self.push(Piece { from, to, wall: select_unpredictable(order_sum < 0, a, b) });
        } else if at_start.is_eq() {
            let [first, second] = owners(self.walls);
            self.push(Piece { from, to, wall: if (first, a) < (second, b) { a } else { b } });
        } else {
            let (before, after) = if at_start.is_lt() { (a, b) } else { (b, a) };
            let crossing = self.walls.crossing([before, after], [from, to]);
            self.push(Piece { from, to: crossing, wall: before });
            self.push(Piece { from: crossing, to, wall: after });
        }
    }

    /// Appends a piece, joining it to a last piece of the same wall unless the +x axis splits them.
    #[inline(always)]
    fn push(&mut self, piece: Piece) {
        match self.merged.last_mut() {
            Some(last)
                if last.wall == piece.wall
                    && piece.from.bearing() - last.to.bearing() < QUARTER_TURN =>
            {
                last.to = piece.to;
            }
            _ => self.merged.push(piece),
        }
    }
}
