//! Finds the background of a drawing, and so which fills and strokes are floor.

use super::areas::Areas;
use super::css::paint::Paint;
use super::display::list::{Drawing, Figure};
use super::geometry::region::Region;
use crate::error::Result;
use glam::Vec3;

/// A fill that covers this share of the page is a backdrop, unless it is a block with rooms on it.
const BACKDROP_SHARE: f64 = 0.8;
/// Fills whose mean width is over this share of the page's shorter side are too wide for walls.
const WIDEST_WALL: f64 = 0.06;
/// Paint is pale below the first [`Paint::contrast`] with the background, and bold above the second.
const PALE: f32 = 0.3;
const BOLD: f32 = 0.5;

/// How one paint of a figure stands against the background.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tone {
    #[default]
    Clear,
    Backdrop,
    Floor,
    Pale,
    Medium,
    Bold,
}

impl Tone {
    fn of(paint: Option<Paint>, background: Vec3) -> Self {
        match paint {
            None => Self::Clear,
            Some(paint) if paint.looks_like(background) => Self::Floor,
            Some(paint) if paint.contrast(background) < PALE => Self::Pale,
            Some(paint) if paint.contrast(background) > BOLD => Self::Bold,
            Some(_) => Self::Medium,
        }
    }

    /// True if it shows as a thing on the background.
    pub fn is_ink(self) -> bool {
        matches!(self, Self::Pale | Self::Medium | Self::Bold)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tones {
    pub fill: Tone,
    pub stroke: Tone,
}

/// The tones of each figure, against the background at the time that it is painted, and a warning
/// if that background may be a solid.
pub(super) fn tones(
    drawing: &Drawing<'_>,
    areas: &mut Areas<'_, '_>,
) -> Result<(Vec<Tones>, Option<&'static str>)> {
    let shown = || drawing.figures.iter().filter(|figure| figure.opacity > 0.0);
    let mut paints = shown().flat_map(|f| [f.shown_fill(), f.shown_stroke()]).flatten();
    let mut background = match drawing.paper {
        Some(paper) => Vec3::ONE.lerp(paper.color, paper.alpha),
        // A drawing that is all white is meant for a dark page.
        None if paints.all(|paint| paint.looks_like(Vec3::ONE)) => Vec3::ZERO,
        None => Vec3::ONE,
    };
    let (mut tones, mut doubt) = (Vec::with_capacity(drawing.figures.len()), None);
    for (index, figure) in drawing.figures.iter().enumerate() {
        let mut fill = Tone::of(figure.shown_fill(), background);
        if let Some((paint, region)) = page_fill(figure, areas)?
            && (fill == Tone::Floor
                || !is_block(
                    &region,
                    paint,
                    &drawing.figures[index + 1..],
                    background,
                    areas,
                    &mut doubt,
                )?)
        {
            fill = Tone::Backdrop;
            background = background
                .lerp(paint.color, paint.alpha * figure.opacity * f32::from(!paint.is_pattern));
        }
        tones.push(Tones { fill, stroke: Tone::of(figure.shown_stroke(), background) });
    }
    Ok((tones, doubt))
}

/// A figure's fill and its area on the page, if that is most of the page and it is not named as solid.
fn page_fill(figure: &Figure<'_>, areas: &mut Areas<'_, '_>) -> Result<Option<(Paint, Region)>> {
    let (Some(paint), Some(page)) = (figure.shown_fill(), areas.page.clone()) else {
        return Ok(None);
    };
    let least = BACKDROP_SHARE * areas.extent.area();
    if figure.opacity == 0.0
        || figure.naming.is_marked()
        || figure.bounds().intersect(page.bounds).area() < least
    {
        return Ok(None);
    }
    let region = areas.fill(figure)?;
    let region = areas.clipper.remainder(region, &[&page], &[])?;
    Ok((region.area() >= least).then_some((paint, region)))
}

/// True if a fill that covers most of the page is a solid with rooms in it, and not a backdrop. The rooms
/// are its holes, or `later` fills in the colour of the `paper` under it.
fn is_block(
    region: &Region,
    paint: Paint,
    later: &[Figure<'_>],
    paper: Vec3,
    areas: &mut Areas<'_, '_>,
    doubt: &mut Option<&'static str>,
) -> Result<bool> {
    let tone = Tone::of(Some(paint), paper);
    if region.rings().count() > 1 {
        return Ok(true);
    }
    // The area and the perimeter of the fills in the paper's colour, and of those that are only near it.
    let (mut same, mut pale) = ([0.0_f64; 2], [0.0; 2]);
    for figure in later.iter().filter(|figure| figure.opacity > 0.0) {
        areas.clipper.work.spend(100)?;
        let Some(fill) = figure.fill.filter(Paint::is_opaque) else { continue };
        let signs = match Tone::of(Some(fill), paper) {
            Tone::Floor => [1.0, 0.0],
            Tone::Pale if tone == Tone::Bold => [0.0, 1.0],
            // A light block with dark rooms on it leaves only thin light walls.
            _ if fill.looks_like(paint.color) && same[0].max(pale[0]) > 0.0 => [-1.0, -1.0],
            _ => continue,
        };
        let room = areas.fill(figure)?;
        let room = areas.clipper.remainder(room, &[region], &[])?;
        for (sums, sign) in [&mut same, &mut pale].into_iter().zip(signs) {
            *sums = [sums[0] + sign * room.area(), sums[1] + f64::abs(sign) * room.perimeter()];
        }
    }
    // A long strip's width is twice its area over its perimeter.
    let widest_wall = WIDEST_WALL * areas.extent.size().min_side();
    let is_wide =
        |[area, perimeter]: [f64; 2]| tone == Tone::Bold && 2.0 * area > widest_wall * perimeter;
    let has_margin = region.area() < 0.99 * areas.extent.area();
    if same[0] > region.area() / 2.0 || (has_margin && is_wide(same)) {
        return Ok(true);
    }
    if [same, pale].into_iter().any(|sums| is_wide(sums) && sums[0] > region.area() / 4.0) {
        *doubt = Some(
            "a fill that covers most of the page is taken as the background, and the wide shapes on it as solid; if they are rooms, put it and them in a group named \"walls\"",
        );
    }
    Ok(false)
}
