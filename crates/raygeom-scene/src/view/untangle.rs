//! Removes the self-intersections that rounding its vertices has caused in a polygon.
//!
//! Before rounding, the polygon is star-shaped about the viewer. So afterwards only sides of nearly
//! equal bearing can intersect, and they enclose a sliver. An exact test finds such sides, and the
//! vertex whose removal changes the area least is dropped.

use super::bearing::quarter_turns;
use super::wall::orient;
use glam::DVec2;

/// Removes vertices from a visibility polygon until it is simple or empty. Call this after rounding
/// the vertices again, as for printing. `center` is the viewer's position.
pub fn make_simple(points: &mut Vec<DVec2>, center: DVec2) {
    let mut corners = points.iter().map(|&point| (point, ())).collect();
    Untangler::default().untangle(&mut corners, center, 0.0);
    *points = corners.into_iter().map(|(point, ())| point).collect();
}

/// A side's angular interval, in quarter turns. Sides through the centre also get one at -1.
#[derive(Clone, Copy)]
struct Span {
    from: f64,
    to: f64,
    side: u32,
}

#[derive(Default)]
pub(super) struct Untangler {
    spans: Vec<Span>,
    is_dropped: Vec<bool>,
}

impl Untangler {
    /// Drops corners until the polygon is simple or empty. Each corner carries the label of the side
    /// that starts there. `ulp` is the spacing of rounded coordinates near `center`, or 0 if unknown.
    pub fn untangle<L: Copy>(&mut self, corners: &mut Vec<(DVec2, L)>, center: DVec2, ulp: f64) {
        loop {
            drop_duplicates(corners);
            if corners.len() < 3 {
                return corners.clear();
            }
            if !self.mark_crossings(corners, center, ulp) {
                return;
            }
            self.drop_marked(corners);
        }
    }

    fn find_spans<L>(&mut self, corners: &[(DVec2, L)], center: DVec2) {
        self.spans.clear();
        let with_bearing = |point: DVec2| (point, quarter_turns(point - center));
        let mut end = with_bearing(corners[0].0);
        for (side, next) in (0..).zip(corners[1..].iter().chain(&corners[..1])) {
            let start = std::mem::replace(&mut end, with_bearing(next.0));
            let (from, to) = if start.1 < end.1 { (start.1, end.1) } else { (end.1, start.1) };
            if to - from < 1.9 {
                self.spans.push(Span { from, to, side });
            } else {
                self.push_wide_spans(side, [start, end], center);
            }
        }
        sort_nearly_sorted(&mut self.spans);
    }

    /// Handles a side that crosses the +x axis, passes near the centre, or ends there (a NaN bearing).
    #[cold]
    fn push_wide_spans(&mut self, side: u32, [start, end]: [(DVec2, f64); 2], center: DVec2) {
        let orientation = orient(center, start.0, end.0);
        let (from, to) = if orientation < 0.0 { (end.1, start.1) } else { (start.1, end.1) };
        let spans: &[_] = match () {
            () if orientation == 0.0 => &[(-1.0, -1.0), (from, from), (to, to)],
            () if from <= to => &[(from, to)],
            () => &[(from, 4.0), (0.0, to)],
        };
        let spans = spans.iter().filter(|(from, _)| !from.is_nan());
        self.spans.extend(spans.map(|&(from, to)| Span { from, to, side }));
    }

    /// Marks vertices to drop, no two of them adjacent. Returns true if any sides intersect.
    ///
    /// Two sides may intersect only because of a nearby sliver, and enclose none themselves. So a
    /// significant vertex is marked only when no sliver is left, and then alone. Adjacent sides that
    /// fold back on each other go first, since their neighbours intersect only because of the fold.
    fn mark_crossings<L>(&mut self, corners: &[(DVec2, L)], center: DVec2, ulp: f64) -> bool {
        /// In quarter turns, and far above a bearing's error of 2⁻⁵⁰.
        const MARGIN: f64 = 1e-13;
        self.find_spans(corners, center);
        self.is_dropped.clear();
        self.is_dropped.resize(corners.len(), false);
        let (ring, mut best, mut has_fold) = (Ring(corners), None::<Cost>, false);
        for (i, span) in self.spans.iter().enumerate() {
            let overlaps = |other: &&Span| other.from <= span.to + MARGIN;
            for other in self.spans[i + 1..].iter().take_while(overlaps) {
                let (a, b) = (span.side as usize, other.side as usize);
                let are_neighbours = || ring.after(a) == b || ring.after(b) == a;
                if a != b && ring.sides_intersect(a, b) && (!has_fold || are_neighbours()) {
                    if !has_fold && are_neighbours() {
                        self.is_dropped.fill(false);
                        has_fold = true;
                    }
                    let cost =
                        ring.cheapest_vertex([a, ring.after(a), b, ring.after(b)], center, ulp);
                    let has_marked_neighbour = self.is_dropped[ring.before(cost.vertex)]
                        || self.is_dropped[ring.after(cost.vertex)];
                    self.is_dropped[cost.vertex] |= !(cost.is_significant || has_marked_neighbour);
                    best = Some(best.map_or(cost, |best| best.min(cost)));
                }
            }
        }
        if let Some(best) = best
            && !self.is_dropped.contains(&true)
        {
            self.is_dropped[best.vertex] = true;
        }
        best.is_some()
    }

    /// Drops the marked vertices. The side that replaces two sides takes the longer one's label.
    fn drop_marked<L: Copy>(&self, corners: &mut Vec<(DVec2, L)>) {
        for vertex in (0..corners.len()).filter(|&vertex| self.is_dropped[vertex]) {
            let (before, after) = (Ring(corners).before(vertex), Ring(corners).after(vertex));
            let length_to = |other: usize| corners[vertex].0.distance_squared(corners[other].0);
            if length_to(after) > length_to(before) {
                corners[before].1 = corners[vertex].1;
            }
        }
        let mut is_dropped = self.is_dropped.iter();
        corners.retain(|_| is_dropped.next() == Some(&false));
    }
}

/// Sorts spans that are cyclically almost in order: an insertion sort, with an O(n log n) fallback.
fn sort_nearly_sorted(spans: &mut [Span]) {
    const MOVES_PER_SPAN: usize = 8;
    let start_of_turn =
        spans.windows(2).position(|pair| pair[1].from < pair[0].from - 1.0 && pair[1].from >= 0.0);
    spans.rotate_left(start_of_turn.map_or(0, |before| before + 1));
    let mut budget = MOVES_PER_SPAN * spans.len();
    for i in 1..spans.len() {
        let (span, mut slot) = (spans[i], i);
        while slot > 0 && spans[slot - 1].from > span.from {
            spans[slot] = spans[slot - 1];
            slot -= 1;
        }
        spans[slot] = span;
        match budget.checked_sub(i - slot) {
            Some(left) => budget = left,
            None => return spans.sort_unstable_by(|a, b| a.from.total_cmp(&b.from)),
        }
    }
}

/// Merges coincident corners, keeping the last one's label: its side has a nonzero length.
fn drop_duplicates<L: Copy>(corners: &mut Vec<(DVec2, L)>) {
    corners.dedup_by(|later, kept| {
        let is_duplicate = later.0 == kept.0;
        if is_duplicate {
            kept.1 = later.1;
        }
        is_duplicate
    });
    if matches!(corners[..], [(first, _), .., (last, _)] if first == last) {
        corners.pop();
    }
}

/// The cost of dropping a vertex. The smallest is dropped first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    /// False for a sliver: a spike or a notch that is only a few ULPs wide.
    is_significant: bool,
    /// The bits of twice the area removed, which sort as the non-negative float does.
    area: u64,
    vertex: usize,
}

struct Ring<'a, L>(&'a [(DVec2, L)]);

impl<L> Ring<'_, L> {
    #[inline(always)]
    fn after(&self, vertex: usize) -> usize {
        if vertex + 1 == self.0.len() { 0 } else { vertex + 1 }
    }

    #[inline(always)]
    fn before(&self, vertex: usize) -> usize {
        vertex.checked_sub(1).unwrap_or(self.0.len() - 1)
    }

    /// True if two sides intersect, other than at the vertex that adjacent sides share.
    #[inline(always)]
    fn sides_intersect(&self, a: usize, b: usize) -> bool {
        let ends = |side: usize| [self.0[side].0, self.0[self.after(side)].0];
        let folds_back = |[p, q]: [DVec2; 2], [_, r]: [DVec2; 2]| {
            (q - p).dot(r - q) < 0.0 && orient(p, q, r) == 0.0
        };
        if self.after(a) == b {
            folds_back(ends(a), ends(b))
        } else if self.after(b) == a {
            folds_back(ends(b), ends(a))
        } else {
            segments_intersect(ends(a), ends(b))
        }
    }

    /// Returns the cheapest vertex to drop, by the triangle that it forms with its neighbours. The
    /// viewer as first vertex counts as 2 ULPs wider, so it goes only if the others are far worse.
    #[cold]
    fn cheapest_vertex(&self, vertices: [usize; 4], center: DVec2, ulp: f64) -> Cost {
        let cost = |vertex: usize| {
            let [before, point, after] =
                [self.before(vertex), vertex, self.after(vertex)].map(|i| self.0[i].0);
            let length = point.distance(before).max(point.distance(after));
            let ulp = ulp + f64::from(f32::EPSILON) * (point.distance(center) + length);
            let penalty = if vertex == 0 && point == center { 2.0 * ulp * length } else { 0.0 };
            let area = orient(before, point, after).abs() + penalty;
            // Two collinear sides enclose no area, but merging them would lose a label.
            let is_collinear = (point - before).dot(after - point) > 0.0
                && point.distance(before).min(point.distance(after)) > 4.0 * ulp;
            let is_significant = is_collinear || area > 4.0 * ulp * length;
            Cost { is_significant, area: area.to_bits(), vertex }
        };
        let [a, b, c, d] = vertices.map(cost);
        a.min(b).min(c).min(d)
    }
}

#[inline(always)]
fn segments_intersect([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let boxes_overlap = (a.min(b).cmple(c.max(d)) & c.min(d).cmple(a.max(b))).all();
    let straddles =
        |first: f64, second: f64| !(first > 0.0 && second > 0.0 || first < 0.0 && second < 0.0);
    boxes_overlap
        && straddles(orient(a, b, c), orient(a, b, d))
        && straddles(orient(c, d, a), orient(c, d, b))
}
