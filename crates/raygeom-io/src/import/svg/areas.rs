//! The areas of the page that figures paint, and that clip paths, masks and viewports leave open.

use super::display::list::{Drawing, Figure, Stencil};
use super::geometry::flatten::{Flattener, Subpath, narrow, widen};

use super::geometry::overlay::Clipper;
use super::geometry::region::{Region, corners};
use super::geometry::{FillRule, Work};
use crate::error::Result;
use glam::Vec3;
use kurbo::Rect;
use std::rc::Rc;

pub(super) struct Areas<'d, 'x> {
    drawing: &'d Drawing<'x>,
    pub clipper: Clipper,
    flattener: Flattener,
    /// What a viewer shows, if the file gives the size of its page.
    pub page: Option<Rc<Region>>,
    /// The page or, failing that, the box round all the figures.
    pub extent: Rect,
    windows: Vec<Option<Rc<Region>>>,
}

impl<'d, 'x> Areas<'d, 'x> {
    pub fn new(drawing: &'d Drawing<'x>, file_bytes: usize) -> Self {
        let all = || drawing.figures.iter().map(Figure::bounds).filter(Rect::is_finite);
        let extent = drawing.page.map(|page| page.rect).or_else(|| all().reduce(|a, b| a.union(b)));
        let extent = extent.unwrap_or_default();
        let flattener = Flattener::new(extent.size().max_side().max(1e-30), file_bytes);
        let page = drawing.page.map(|page| corners(page.shown).into_iter().map(narrow).map(widen));
        let page =
            page.map(Vec::from_iter).filter(|ring| ring.iter().all(|point| point.is_finite()));
        Self {
            drawing,
            clipper: Clipper { work: Work::default(), hairline: flattener.hairline() },
            flattener,
            page: page.map(|ring| Rc::new(Region::new(vec![vec![ring]]))),
            extent,
            windows: vec![None; drawing.windows.len()],
        }
    }

    pub fn subpaths(&mut self, figure: &Figure<'_>) -> Result<Vec<Subpath>> {
        self.flattener.flatten(&figure.path, figure.transform)
    }

    pub fn enclosed(&self, subpaths: &[Subpath], rule: FillRule) -> Result<Region> {
        self.clipper.fill(subpaths.iter().map(|subpath| subpath.points.clone()).collect(), rule)
    }

    /// What a figure's fill covers, within its clips.
    pub fn fill(&mut self, figure: &Figure<'_>) -> Result<Region> {
        let subpaths = self.subpaths(figure)?;
        self.clipped(self.enclosed(&subpaths, figure.rule)?, figure)
    }

    /// What a figure's stroke covers, within its clips.
    pub fn stroke(&mut self, figure: &Figure<'_>) -> Result<Region> {
        let Some(stroke) = figure.stroke else { return Ok(Region::default()) };
        let style = kurbo::Stroke::new(stroke.width).with_caps(stroke.cap).with_join(stroke.join);
        let outline = self.flattener.outline(&figure.path, &style, figure.transform)?;
        self.clipped(self.enclosed(&outline, FillRule::NonZero)?, figure)
    }

    fn clipped(&mut self, region: Region, figure: &Figure<'_>) -> Result<Region> {
        let clips = self.clips(figure)?;
        self.clipper.remainder(region, &clips.iter().map(Rc::as_ref).collect::<Vec<_>>(), &[])
    }

    /// The regions that a figure is clipped to, apart from the page.
    pub fn clips(&mut self, figure: &Figure<'_>) -> Result<Vec<Rc<Region>>> {
        figure.windows().map(|index| self.window(index)).collect()
    }

    /// Windows can clip each other's figures in a chain far longer than the stack is deep, so those that
    /// this one needs are made first, in a loop.
    fn window(&mut self, index: usize) -> Result<Rc<Region>> {
        let mut pending = Vec::new();
        loop {
            let next = pending.pop().unwrap_or(index);
            match &self.windows[next] {
                Some(region) if next == index => return Ok(region.clone()),
                Some(_) => continue,
                None => {}
            }
            let figures = self.drawing.windows[next].iter().flat_map(|stencil| &stencil.figures);
            let needed: Vec<_> =
                figures.flat_map(Figure::windows).filter(|&i| self.windows[i].is_none()).collect();
            if needed.is_empty() {
                self.windows[next] = Some(Rc::new(self.intersect_stencils(next)?));
            } else {
                pending.push(next);
                pending.extend(needed);
            }
        }
    }

    fn intersect_stencils(&mut self, index: usize) -> Result<Region> {
        let mut open = None;
        for stencil in &self.drawing.windows[index] {
            let next = self.stencil(stencil)?;
            open = Some(match open {
                Some(so_far) => self.clipper.remainder(next, &[&so_far], &[])?,
                None => next,
            });
        }
        // A window without stencils comes of a clip path that is inside itself, and hides nothing.
        let everywhere = || Region::new(vec![vec![corners(Rect::ZERO.inflate(1e13, 1e13))]]);
        Ok(open.unwrap_or_else(everywhere))
    }

    fn stencil(&mut self, stencil: &Stencil<'_>) -> Result<Region> {
        // Each area, and whether it closes what is under it.
        let mut coats = Vec::new();
        for figure in stencil.figures.iter().filter(|figure| figure.opacity > 0.0) {
            for (paint, is_fill) in [(figure.shown_fill(), true), (figure.shown_stroke(), false)] {
                let Some(paint) = paint else { continue };
                let closes = stencil.black_closes && paint.looks_like(Vec3::ZERO);
                if !closes || paint.faded(figure.opacity).is_opaque() {
                    let area = if is_fill { self.fill(figure)? } else { self.stroke(figure)? };
                    coats.push((area, closes));
                }
            }
        }
        let (mut open, mut coats) = (Vec::new(), coats.into_iter().peekable());
        while let Some((area, closes)) = coats.next() {
            if closes {
                let more = std::iter::from_fn(|| Some(coats.next_if(|(_, closes)| *closes)?.0));
                let closed: Vec<_> = [area].into_iter().chain(more).collect();
                let under = self.clipper.unite(open)?;
                open =
                    vec![self.clipper.remainder(under, &[], &closed.iter().collect::<Vec<_>>())?];
            } else {
                open.push(area);
            }
        }
        self.clipper.unite(open)
    }
}
