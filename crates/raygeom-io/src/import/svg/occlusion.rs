//! What hides parts of a figure: its clips, the page's edge, and floor that is painted over it.

use super::areas::Areas;
use super::geometry::Boxes;
use super::geometry::overlay::{Clipper, Cut};
use super::geometry::region::{Place, Region};
use super::geometry::wall::Cover;
use super::role::Candidate;
use crate::error::Result;
use kurbo::{Point, Rect};
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

/// An area of floor.
struct Eraser {
    region: Region,
    /// The figures that it can hide. The range ends at its own figure.
    under: Range<usize>,
    is_tentative: bool,
}

pub(super) struct Erasers {
    all: Vec<Eraser>,
    boxes: Boxes,
    /// For each tentative figure, whether it has erased anything so far.
    has_erased: Vec<Cell<bool>>,
}

impl Erasers {
    pub fn new(candidates: &[Candidate<'_, '_>], areas: &mut Areas<'_, '_>) -> Result<Self> {
        let mut all = Vec::new();
        for (index, candidate) in candidates.iter().enumerate() {
            let (figure, [fill, stroke]) = (candidate.figure, candidate.erases());
            let under = figure.hides_from..index;
            if !under.is_empty() {
                let regions =
                    [fill.then(|| areas.fill(figure)), stroke.then(|| areas.stroke(figure))];
                for region in regions.into_iter().flatten() {
                    all.push(Eraser {
                        region: region?,
                        under: under.clone(),
                        is_tentative: candidate.is_tentative(),
                    });
                }
            }
        }
        let boxes = Boxes::new(all.iter().map(|eraser| eraser.region.bounds));
        Ok(Self { all, boxes, has_erased: vec![Cell::new(false); candidates.len()] })
    }

    pub fn has_erased(&self, figure: usize) -> bool {
        self.has_erased[figure].get()
    }
}

/// All that may hide one figure.
pub(super) struct Occluders<'a> {
    pub clips: Vec<Rc<Region>>,
    /// The erasers and the figure's index, unless nothing may erase it.
    pub erasers: Option<(&'a Erasers, usize)>,
    pub clipper: &'a Clipper,
}

impl Occluders<'_> {
    fn erasers_near(&self, areas: impl IntoIterator<Item = Rect>) -> Result<Vec<&Eraser>> {
        let Some((erasers, figure)) = self.erasers else { return Ok(Vec::new()) };
        let mut near = Vec::new();
        for area in areas {
            near.extend(erasers.boxes.overlapping(area, &self.clipper.work)?);
        }
        near.retain(|&index| erasers.all[index].under.contains(&figure));
        near.sort_unstable();
        near.dedup();
        Ok(near.into_iter().map(|index| &erasers.all[index]).collect())
    }

    fn note_use(&self, eraser: &Eraser) {
        if let Some((erasers, _)) = self.erasers {
            erasers.has_erased[eraser.under.end].set(true);
        }
    }

    /// True if nothing can hide any part of `area`.
    pub fn is_clear(&self, area: Rect) -> Result<bool> {
        for clip in &self.clips {
            if clip.place_of(area, &self.clipper.work)? != Place::Inside {
                return Ok(false);
            }
        }
        Ok(self.erasers_near([area])?.is_empty())
    }

    pub fn cut(&self, solid: &Region) -> Result<Cut<Region>> {
        let erasers = self.erasers_near([solid.bounds])?;
        for eraser in erasers.iter().filter(|eraser| eraser.is_tentative) {
            let shared = self.clipper.cut(&eraser.region, &[solid], &[])?;
            if !matches!(shared, Cut::Part(part) if part.is_empty()) {
                self.note_use(eraser);
            }
        }
        let clips: Vec<_> = self.clips.iter().map(Rc::as_ref).collect();
        self.clipper.cut(solid, &clips, &erasers.iter().map(|e| &e.region).collect::<Vec<_>>())
    }
}

impl Cover for Occluders<'_> {
    fn regions_near(&self, areas: impl Iterator<Item = Rect>) -> Result<Vec<&Region>> {
        let erasers = self.erasers_near(areas)?.into_iter().map(|eraser| &eraser.region);
        Ok(self.clips.iter().map(Rc::as_ref).chain(erasers).collect())
    }

    fn hides(&self, points: [Point; 3]) -> Result<bool> {
        let work = &self.clipper.work;
        let mut used = Vec::new();
        'points: for point in points {
            for clip in &self.clips {
                if !clip.contains(point, work)? {
                    continue 'points;
                }
            }
            let before = used.len();
            for eraser in self.erasers_near([Rect::from_points(point, point)])? {
                used.extend(eraser.region.contains(point, work)?.then_some(eraser));
            }
            if used.len() == before {
                return Ok(false);
            }
        }
        used.into_iter().for_each(|eraser| self.note_use(eraser));
        Ok(true)
    }
}
