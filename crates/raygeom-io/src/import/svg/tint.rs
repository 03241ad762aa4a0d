//! Finds the pale fills that are the tinted floors of rooms, and not solids.

use super::areas::Areas;
use super::background::{Tone, Tones};
use super::display::list::Figure;
use super::geometry::Boxes;
use super::geometry::flatten::control_points;
use super::geometry::region::{Place, box_of, ring_area};
use crate::advice::{Advice, Setting};
use crate::error::Result;
use crate::import::gather::Gather;
use kurbo::PathEl;
use std::collections::BTreeMap;

/// Pale fills of one colour are floor if those with shapes on them cover this share of the page.
const TINT_SHARE: f64 = 0.1;
/// A fill whose mean width is under this share of the page's shorter side is too narrow for a room.
const NARROWEST_ROOM: f64 = 0.01;
/// How far an outline's box and area may differ from those of its fill, as a share of them.
const OUTLINE_FIT: f64 = 0.2;

/// Makes floor of a pale fill if the next figure is its bold outline. Illustrator and PDF files split
/// a stroked room in two like that, and a stroked shape is hollow.
pub(super) fn find_outlined_rooms(
    figures: &[Figure<'_>],
    tones: &mut [Tones],
    areas: &mut Areas<'_, '_>,
) -> Result<()> {
    for (index, pair) in figures.windows(2).enumerate() {
        let ([fill, outline], own, next) = ([&pair[0], &pair[1]], tones[index], tones[index + 1]);
        if own.fill != Tone::Pale
            || own.stroke.is_ink()
            || ![next.fill, next.stroke].contains(&Tone::Bold)
            || outline.opacity == 0.0
        {
            continue;
        }
        let (a, b) = (fill.bounds(), outline.bounds());
        let offsets = [a.x0 - b.x0, a.y0 - b.y0, a.x1 - b.x1, a.y1 - b.y1];
        if offsets.iter().all(|offset| offset.abs() <= OUTLINE_FIT * a.size().min_side()) {
            let room = areas.fill(fill)?;
            let rings = areas.subpaths(outline)?.into_iter().filter(|ring| ring.is_closed);
            let enclosed = rings.map(|ring| ring_area(&ring.points).abs()).fold(0.0, f64::max);
            let narrowest = NARROWEST_ROOM * areas.extent.size().min_side();
            if (enclosed - room.area()).abs() <= OUTLINE_FIT * enclosed
                && 2.0 * room.area() > narrowest * room.perimeter()
            {
                tones[index].fill = Tone::Floor;
            }
        }
    }
    Ok(())
}

/// Makes floor of a pale colour if bold shapes stand on much of it, as furniture does in tinted rooms.
pub(super) fn find_furnished_rooms(
    figures: &[Figure<'_>],
    tones: &mut [Tones],
    areas: &mut Areas<'_, '_>,
    gather: &mut Gather<'_>,
) -> Result<()> {
    let mut by_color = BTreeMap::<_, Vec<usize>>::new();
    for (index, figure) in figures.iter().enumerate().filter(|(_, figure)| figure.opacity > 0.0) {
        if let Some(paint) = figure.fill.filter(|paint| paint.is_uniform)
            && tones[index].fill == Tone::Pale
            && !tones[index].stroke.is_ink()
        {
            by_color
                .entry(paint.color.to_array().map(|c| (255.0 * c).round() as u8))
                .or_default()
                .push(index);
        }
    }
    let least = TINT_SHARE * areas.extent.area();
    by_color
        .retain(|_, fills| fills.iter().map(|&i| figures[i].bounds().area()).sum::<f64>() >= least);
    if by_color.is_empty() {
        return Ok(());
    }

    let (mut owners, mut boxes) = (Vec::new(), Vec::new());
    for (index, figure) in figures.iter().enumerate().filter(|(_, figure)| figure.opacity > 0.0) {
        if tones[index].fill == Tone::Bold || tones[index].stroke == Tone::Bold {
            for subpath in
                figure.path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)))
            {
                owners.push(index);
                boxes.push(box_of(
                    subpath.iter().flat_map(control_points).map(|p| figure.transform * p),
                ));
            }
        }
    }
    let bold = Boxes::new(boxes.iter().copied());
    for ([r, g, b], fills) in by_color {
        let mut furnished = 0.0;
        for &index in &fills {
            let (room, work) = (areas.fill(&figures[index])?, &areas.clipper.work);
            for thing in bold.overlapping(room.bounds, work)? {
                if owners[thing] > index && room.place_of(boxes[thing], work)? == Place::Inside {
                    furnished += room.area();
                    break;
                }
            }
        }
        if furnished > 0.0 && furnished >= least {
            fills.into_iter().for_each(|index| tones[index].fill = Tone::Floor);
            let warning = format!(
                "the pale fills of #{r:02x}{g:02x}{b:02x} are taken as floor, because shapes are drawn on them"
            );
            gather.warn_with(warning, Advice::new(Setting::ExtraLayer, "takes them as solid"));
        }
    }
    Ok(())
}
