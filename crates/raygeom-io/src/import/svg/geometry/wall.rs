//! Cuts a wall, which is a stroke's centre line, to where any of the stroke's width shows.

use super::edges::{Work, bounds};
use super::flatten::narrow;
use super::overlay::Cut;
use super::region::Region;
use super::rounding::wall_end;
use crate::error::Result;
use kurbo::{Affine, Line, ParamCurve, Point, Rect, Vec2};
use raygeom_scene::Vec2 as ScenePoint;

/// How far out a stroke's two flanks are tested, as a share of its width. It is just under a half, so a
/// gap that is exactly as wide as the stroke covers them.
const FLANK: f64 = 0.48;
/// The shorter side of a box that is searched along a line, in hairlines: 1/50 of the page.
const PIECE: f64 = 1000.0;

/// What hides parts of a stroke.
pub trait Cover {
    /// The regions whose boundaries may decide what shows in any of `areas`.
    fn regions_near(&self, areas: impl Iterator<Item = Rect>) -> Result<Vec<&Region>>;
    /// True if all of these points across the stroke are hidden.
    fn hides(&self, points: [Point; 3]) -> Result<bool>;
}

/// A stroke's width in its path's coordinates, and the transform from those to the page's.
#[derive(Clone, Copy)]
pub struct Pen {
    pub width: f64,
    pub transform: Affine,
}

impl Pen {
    /// An upper bound on how far a flank is from the centre line.
    pub fn reach(&self) -> f64 {
        let [a, b, c, d, ..] = self.transform.as_coeffs();
        self.width * a.hypot(b).hypot(c.hypot(d))
    }

    /// The offset from a line to one flank. The pen is an ellipse on the page, whose extent along a unit
    /// normal n is its width times |Mᵀn|.
    fn flank(&self, line: Line) -> Vec2 {
        let [a, b, c, d, ..] = self.transform.as_coeffs();
        let normal = (line.p1 - line.p0).turn_90().normalize();
        let extent = self.width * normal.dot(Vec2::new(a, b)).hypot(normal.dot(Vec2::new(c, d)));
        Some(normal * FLANK * extent).filter(|offset| offset.is_finite()).unwrap_or_default()
    }
}

/// A part of one edge, between two shares of it.
struct Span {
    line: Line,
    start: f64,
    end: f64,
    shows: bool,
}

fn length(spans: &[Span]) -> f64 {
    spans.iter().map(|span| (span.end - span.start) * span.line.length()).sum()
}

/// The parts of a polyline that show. A gap or a part that is shorter than `hairline` is ignored.
pub fn cut(
    points: &[Point],
    pen: Pen,
    cover: &impl Cover,
    hairline: f64,
    work: &Work,
) -> Result<Cut<Vec<Vec<ScenePoint>>>> {
    let mut spans = Vec::new();
    for pair in points.windows(2) {
        spans.extend(spans_of(Line::new(pair[0], pair[1]), pen, cover, hairline, work)?);
    }
    if spans.iter().any(|span| span.shows) {
        let runs = spans.chunk_by_mut(|a, b| a.shows == b.shows);
        runs.filter(|run| length(run) < hairline).flatten().for_each(|span| span.shows = true);
    }
    if spans.iter().all(|span| span.shows) {
        return Ok(Cut::Whole);
    }
    let runs = spans.chunk_by(|a, b| a.shows == b.shows);
    let parts = runs.filter(|run| run[0].shows && length(run) >= hairline).map(|run| {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let mut part = vec![wall_end(first.line.reversed(), 1.0 - first.start, hairline)];
        part.extend(run.iter().filter(|span| span.end == 1.0).map(|span| narrow(span.line.p1)));
        part.extend((last.end < 1.0).then(|| wall_end(last.line, last.end, hairline)));
        part
    });
    Ok(Cut::Part(parts.collect()))
}

fn spans_of(
    line: Line,
    pen: Pen,
    cover: &impl Cover,
    hairline: f64,
    work: &Work,
) -> Result<Vec<Span>> {
    let flank = pen.flank(line);
    // A long diagonal's box holds much that is far from it, so it is searched in pieces.
    let pieces = (bounds(line).size().min_side() / (PIECE * hairline)).ceil().clamp(1.0, 64.0);
    let boxes = (0..pieces as u32).map(f64::from).map(|piece| {
        bounds(line.subsegment(piece / pieces..(piece + 1.0) / pieces))
            .inflate(flank.x.abs(), flank.y.abs())
    });
    let mut shares = vec![0.0, 1.0];
    for region in cover.regions_near(boxes)? {
        let before = shares.len();
        region.add_crossings(line, &mut shares, work)?;
        // A wall ends where its centre line meets a boundary. The flanks count only if it meets none.
        if shares.len() == before {
            region.add_crossings(line + flank, &mut shares, work)?;
            region.add_crossings(line - flank, &mut shares, work)?;
        }
    }
    shares.sort_by(f64::total_cmp);
    shares.dedup();
    work.spend(100 * (shares.len() - 2))?;
    let span = |pair: &[f64]| {
        let middle = line.eval(pair[0].midpoint(pair[1]));
        let shows = !cover.hides([middle + flank, middle - flank, middle])?;
        Ok(Span { line, start: pair[0], end: pair[1], shows })
    };
    shares.windows(2).map(span).collect()
}
