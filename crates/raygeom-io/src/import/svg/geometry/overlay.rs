//! Boolean operations on regions, by `i_overlay`.

use super::edges::{Edges, Work, bounds, side};
use super::region::{Place, Region, Ring, box_of, corners, ring_area};
use crate::error::Result;
use crate::import::svg::limits::CROSSINGS;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use kurbo::{Line, Point};

/// The crate's 64-bit engine needs coordinates below 2^62.
const GRID_BITS: i32 = 58;
/// The cost of one edge, or of one crossing, in an overlay.
const STEPS_PER_EDGE: usize = 400;
/// Areas that differ by less than this share differ only by rounding error.
const AREA_ERROR: f64 = 1e-11;

pub struct Clipper {
    pub work: Work,
    /// The width below which a sliver or a crack is taken for rounding error.
    pub hairline: f64,
}

/// What a cut leaves of a shape.
pub enum Cut<T> {
    Whole,
    Part(T),
}

impl Clipper {
    /// The area that rings enclose under a fill rule.
    pub fn fill(&self, mut rings: Vec<Ring>, rule: FillRule) -> Result<Region> {
        for ring in &mut rings {
            ring.dedup();
            if ring.first() == ring.last() {
                ring.pop();
            }
        }
        rings.retain(|ring| ring.len() > 2);
        let is_simple = self.check_crossings(&rings, &[])?;
        if let ([ring], true) = (&mut rings[..], is_simple) {
            if ring_area(ring) < 0.0 {
                ring[1..].reverse();
            }
            return Ok(Region::new(vec![rings]));
        }
        let region = overlay(&rings, &[], rule);
        if self.is_thin(&region) { Ok(region) } else { self.without_slivers(region) }
    }

    /// The union, with any hairline cracks between the parts closed.
    pub fn unite(&self, mut parts: Vec<Region>) -> Result<Region> {
        if parts.len() < 2 {
            return Ok(parts.pop().unwrap_or_default());
        }
        let rings: Vec<_> = parts.into_iter().flat_map(|part| part.polygons).flatten().collect();
        let union = self.difference(&rings, &[])?;
        let mut rings = self.hairlines(&union, -1.0)?;
        if rings.is_empty() {
            return Ok(union);
        }
        rings.extend(union.rings().cloned());
        self.difference(&rings, &[])
    }

    /// What is inside all of `clips` and outside all of `erasers`.
    pub fn cut(
        &self,
        subject: &Region,
        clips: &[&Region],
        erasers: &[&Region],
    ) -> Result<Cut<Region>> {
        let area = subject.bounds;
        let mut removed = Vec::new();
        let cutters = clips.iter().map(|c| (c, true)).chain(erasers.iter().map(|e| (e, false)));
        for (region, is_clip) in cutters {
            match region.place_of(area, &self.work)? {
                Place::NearEdge if is_clip => {
                    // Within a frame round the subject, this is the clip's complement.
                    let margin = area.size().max_side();
                    removed.push(corners(area.inflate(margin, margin)));
                    let rings = region.cropped(area, &self.work)?.into_iter();
                    removed.extend(rings.map(|ring| ring.into_iter().rev().collect()));
                }
                Place::NearEdge => removed.extend(region.cropped(area, &self.work)?),
                place if (place == Place::Inside) == is_clip => {}
                _ => return Ok(Cut::Part(Region::default())),
            }
        }
        if removed.is_empty() {
            return Ok(Cut::Whole);
        }
        let left = self.difference(&subject.rings().cloned().collect::<Vec<_>>(), &removed)?;
        Ok(if left.area() >= (1.0 - AREA_ERROR) * subject.area() {
            Cut::Whole
        } else if self.is_thin(subject) {
            Cut::Part(left)
        } else {
            Cut::Part(self.without_slivers(left)?)
        })
    }

    /// Like [`cut`](Self::cut), for a subject that is not needed afterwards.
    pub fn remainder(
        &self,
        subject: Region,
        clips: &[&Region],
        erasers: &[&Region],
    ) -> Result<Region> {
        Ok(match self.cut(&subject, clips, erasers)? {
            Cut::Whole => subject,
            Cut::Part(part) => part,
        })
    }

    fn difference(&self, subject: &[Ring], removed: &[Ring]) -> Result<Region> {
        self.work
            .spend(STEPS_PER_EDGE * subject.iter().chain(removed).map(Vec::len).sum::<usize>())?;
        self.check_crossings(subject, removed)?;
        Ok(overlay(subject, removed, FillRule::NonZero))
    }

    /// Holds an overlay against the limits before it is run. Returns true if each edge meets only its
    /// two neighbours, and those only at its ends.
    fn check_crossings(&self, subject: &[Ring], removed: &[Ring]) -> Result<bool> {
        let edges = Edges::of(subject.iter().chain(removed));
        let (mut crossings, mut shared_ends) = (0, 0);
        for (index, &edge) in edges.lines.iter().enumerate() {
            let before = crossings;
            for (_, other) in edges.near(bounds(edge), &self.work)?.filter(|&(i, _)| i > index) {
                crossings += usize::from(splits(edge, other) || splits(other, edge));
                let ends = [other.p0, other.p1];
                shared_ends += usize::from(ends.contains(&edge.p0) || ends.contains(&edge.p1));
            }
            CROSSINGS.check(crossings)?;
            self.work.spend(STEPS_PER_EDGE * (crossings - before))?;
        }
        Ok(crossings == 0 && shared_ends == edges.lines.len())
    }

    /// True if a region is little more than a hairline all over, so that it was drawn as one.
    fn is_thin(&self, region: &Region) -> bool {
        region.area() < self.hairline * region.perimeter()
    }

    /// A door that is exactly as thick as its wall leaves a sliver once both are rotated and rounded.
    /// Nobody sees it, but it would stop every ray.
    fn without_slivers(&self, region: Region) -> Result<Region> {
        let patches = self.hairlines(&region, 1.0)?;
        if patches.is_empty() {
            return Ok(region);
        }
        self.difference(&region.rings().cloned().collect::<Vec<_>>(), &patches)
    }

    /// Rectangles that cover each place where two edges face each other across less than a hairline.
    /// `toward` is 1 for those with the inside between them, and -1 for those with the outside.
    fn hairlines(&self, region: &Region, toward: f64) -> Result<Vec<Ring>> {
        let (edges, width, mut patches) = (region.edges(), self.hairline, Vec::new());
        for (index, &edge) in edges.lines.iter().enumerate() {
            let along = (edge.p1 - edge.p0).normalize();
            let across = along.turn_90();
            let local = |point: Point| (along.dot(point - edge.p0), across.dot(point - edge.p0));
            let near = edges.near(bounds(edge).inflate(width, width), &self.work)?;
            for (_, other) in near.filter(|&(i, _)| i > index) {
                // The other edge runs backwards, so its end is the nearer to this one's start.
                let ((x0, y0), (x1, y1)) = (local(other.p1), local(other.p0));
                let (start, end) = (x0.max(0.0), x1.min(edge.length()));
                let gaps = [start, end].map(|x| toward * (y0 + (y1 - y0) * (x - x0) / (x1 - x0)));
                if end - start > 2.0 * width
                    && gaps[0] + gaps[1] > 0.0
                    && gaps.iter().all(|gap| gap.abs() < width)
                {
                    let corners = [(start, -width), (end, -width), (end, width), (start, width)];
                    patches.push(corners.map(|(x, y)| edge.p0 + x * along + y * across).to_vec());
                }
            }
        }
        Ok(patches)
    }
}

/// True if `other` crosses or ends on `edge` at a point that is not one of `edge`'s ends.
fn splits(edge: Line, other: Line) -> bool {
    let (from, to) = (side(edge, other.p0), side(edge, other.p1));
    let is_between = |point: Point| (point - edge.p0).dot(point - edge.p1) < 0.0;
    (from * to < 0.0 && side(other, edge.p0) * side(other, edge.p1) < 0.0)
        || (from == 0.0 && is_between(other.p0))
        || (to == 0.0 && is_between(other.p1))
}

/// Subtracts on an integer grid. Its step is a power of two, so an `f32` coordinate comes back exactly
/// unless it is 2^34 times smaller than the largest.
fn overlay(subject: &[Ring], removed: &[Ring], rule: FillRule) -> Region {
    let all = box_of(subject.iter().chain(removed).flatten().copied());
    let largest = [all.x0, all.y0, all.x1, all.y1].map(f64::abs).into_iter().fold(1e-60, f64::max);
    let scale = 2f64.powi(GRID_BITS - largest.log2().ceil() as i32);
    let snap =
        |p: &Point| IntPoint::new((p.x * scale).round() as i64, (p.y * scale).round() as i64);
    let mut overlay = Overlay::<i64>::new(subject.iter().chain(removed).map(Vec::len).sum());
    for (rings, kind) in [(subject, ShapeType::Subject), (removed, ShapeType::Clip)] {
        rings.iter().for_each(|ring| overlay.add_path_iter(ring.iter().map(snap), kind));
    }
    let restore = |ring: &Vec<IntPoint<i64>>| {
        let mut ring: Ring =
            ring.iter().map(|p| Point::new(p.x as f64 / scale, p.y as f64 / scale)).collect();
        ring.dedup();
        ring
    };
    let polygons = overlay.overlay(OverlayRule::Difference, rule);
    Region::new(polygons.iter().map(|rings| rings.iter().map(restore).collect()).collect())
}
