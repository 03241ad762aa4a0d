//! Makes the scene's objects from a display list, and reports what is left out.

use super::areas::Areas;
use super::background::{self, Tone};
use super::display::list::{Drawing, Figure};
use super::geometry::FillRule;
use super::geometry::flatten::{Subpath, narrow};
use super::geometry::overlay::Cut;
use super::geometry::region::Region;
use super::geometry::rounding::outward;
use super::geometry::wall::{self, Pen};
use super::occlusion::{Erasers, Occluders};
use super::role::{Candidate, Role, Standing};
use super::tint;
use crate::advice::{Advice, Setting};
use crate::error::{Error, Result};
use crate::import::gather::Gather;
use crate::import::names::ends_with_solid_word;
use crate::limits::{LABEL_BYTES, Tally};
use crate::printable::excerpt;
use raygeom_scene::{Polygon, Polyline, Shape};
use std::collections::HashSet;

pub(super) fn add(drawing: &Drawing<'_>, file_bytes: usize, gather: &mut Gather<'_>) -> Result<()> {
    let mut areas = Areas::new(drawing, file_bytes);
    let candidates = candidates(drawing, &mut areas, gather)?;
    let erasers = Erasers::new(&candidates, &mut areas)?;
    let mut label_bytes = Tally::new(&LABEL_BYTES);
    for (index, candidate) in candidates.iter().enumerate() {
        let naming = &candidate.figure.naming;
        let layer = naming.layer(gather);
        if let Standing::Skipped(reason) = candidate.standing {
            gather.skip(layer, reason, 1);
            continue;
        }
        let label = naming.label();
        label_bytes.add(label.text_bytes())?;
        if !gather.admits(layer, &label, 1) {
            continue;
        }
        let shapes = shapes(candidate, index, &erasers, &mut areas)
            .map_err(|error| error.at(format_args!("shape {:?}", excerpt(naming.name))))?;
        match shapes {
            Ok(shapes) => {
                shapes.into_iter().try_for_each(|s| gather.add(layer, s, label.clone()))?;
            }
            Err(reason) => gather.skip(layer, reason, 1),
        }
    }
    for (naming, reason) in &drawing.skipped {
        let layer = naming.layer(gather);
        gather.skip(layer, reason, 1);
    }
    check_solid_names(&candidates, gather)
}

fn candidates<'d, 'x>(
    drawing: &'d Drawing<'x>,
    areas: &mut Areas<'_, '_>,
    gather: &mut Gather<'_>,
) -> Result<Vec<Candidate<'d, 'x>>> {
    let (figures, solid, has_picks) = (&drawing.figures, gather.options.solid, gather.has_picks());
    let has_marks = figures.iter().any(|figure| figure.naming.is_marked());
    let is_by_sight = !has_marks && !has_picks;
    let (mut tones, doubt) = background::tones(drawing, areas)?;
    if is_by_sight {
        doubt.into_iter().for_each(|warning| gather.warn(warning));
        if solid.is_none() {
            tint::find_outlined_rooms(figures, &mut tones, areas)?;
            tint::find_furnished_rooms(figures, &mut tones, areas, gather)?;
        }
    }
    // Naming a layer takes its backdrop only if it has nothing else, since that would bury the rest.
    let in_front = figures.iter().zip(&tones).filter(|(_, tones)| tones.fill != Tone::Backdrop);
    let picks = in_front
        .filter(|_| !gather.options.layers.is_empty() || !gather.options.extra_layers.is_empty());
    let with_content: HashSet<_> = picks.map(|(figure, _)| figure.naming.picked_by).collect();
    let candidates = figures.iter().zip(tones).map(|(figure, mut tones)| {
        let (layer, picked_by) = (figure.naming.layer(gather), figure.naming.picked_by);
        let is_picked = picked_by.is_some() || gather.is_picked(layer);
        if is_picked && tones.fill == Tone::Backdrop && !with_content.contains(&picked_by) {
            tones.fill = Tone::Medium;
        }
        Candidate {
            figure,
            standing: Standing::of(figure, has_picks, has_marks, is_picked),
            tones,
            solid,
        }
    });
    Ok(candidates.collect())
}

/// The shapes that a figure gives, or why it gives none.
fn shapes(
    candidate: &Candidate<'_, '_>,
    index: usize,
    erasers: &Erasers,
    areas: &mut Areas<'_, '_>,
) -> Result<Result<Vec<Shape>, &'static str>> {
    let &Candidate { figure, standing, .. } = candidate;
    let pen = Pen { width: figure.stroke.map_or(0.0, |s| s.width), transform: figure.transform };
    let reach = figure.bounds().inflate(pen.reach(), pen.reach());
    // An invisible border is often drawn just outside the page, so a named solid is not cut to it.
    let page = areas.page.clone().filter(|_| standing == Standing::Seen);
    if reach.is_finite() && page.as_ref().is_some_and(|page| !page.bounds.overlaps(reach)) {
        return Ok(Err("outside the page"));
    }
    let subpaths = areas.subpaths(figure)?;
    let has_erased = erasers.has_erased(index);
    let mut solid = None;
    match candidate.role(&subpaths, has_erased) {
        Role::Skipped(reason) => return Ok(Err(reason)),
        Role::Wall => {}
        Role::Area => match areas.enclosed(&subpaths, figure.rule)? {
            region if !region.is_empty() => solid = Some(region),
            // A shape without area is the line that it covers, if it is stroked or asked for.
            _ if standing != Standing::Seen || candidate.tones.stroke.is_ink() => {}
            _ => return Ok(Err("empty or malformed shapes")),
        },
    }

    let clips = areas.clips(figure)?;
    let may_be_erased = standing != Standing::Picked && (has_erased || !candidate.is_tentative());
    let mut occluders = Occluders {
        clips: clips.iter().cloned().chain(page).collect(),
        erasers: may_be_erased.then_some((erasers, index)),
        clipper: &areas.clipper,
    };
    let has_many_edges = !matches!(&subpaths[..], [only] if only.points.len() == 2);
    let visible = |occluders: &Occluders<'_>| match &solid {
        Some(solid) => polygons(solid, figure.rule, occluders),
        // One test of the whole box saves one for each edge.
        None => walls(&subpaths, pen, has_many_edges && occluders.is_clear(reach)?, occluders),
    };
    let shapes = visible(&occluders)?;
    if !shapes.is_empty() {
        return Ok(Ok(shapes));
    }
    // Nothing is left. Lifting the occluders one kind at a time shows which is the reason.
    if occluders.erasers.take().is_some() && !visible(&occluders)?.is_empty() {
        return Ok(Err("covered by floor"));
    }
    occluders.clips.truncate(if standing == Standing::Picked { 0 } else { clips.len() });
    Ok(match visible(&occluders)? {
        whole if standing == Standing::Picked => Ok(whole),
        shapes if shapes.is_empty() => Err("clipped away"),
        _ => Err("outside the page"),
    })
}

fn polygons(solid: &Region, rule: FillRule, occluders: &Occluders<'_>) -> Result<Vec<Shape>> {
    let cut = occluders.cut(solid)?;
    let left = if let Cut::Part(part) = &cut { part } else { solid };
    // An even-odd path is one object however many pieces it has, as a polygon is even-odd too.
    let pieces_per_object = if rule == FillRule::EvenOdd { usize::MAX } else { 1 };
    let objects = left.polygons.chunks(pieces_per_object);
    objects
        .map(|pieces| {
            Ok(Polygon::from_rings(pieces.iter().flatten().map(|ring| outward(ring)))?.into())
        })
        .collect()
}

fn walls(
    subpaths: &[Subpath],
    pen: Pen,
    is_clear: bool,
    occluders: &Occluders<'_>,
) -> Result<Vec<Shape>> {
    let (clipper, mut walls) = (occluders.clipper, Vec::new());
    for Subpath { points, is_closed } in subpaths {
        let points: Vec<_> =
            points.iter().chain(points.first().filter(|_| *is_closed)).copied().collect();
        let cut = match is_clear {
            true => Cut::Whole,
            false => wall::cut(&points, pen, occluders, clipper.hairline, &clipper.work)?,
        };
        match cut {
            Cut::Whole => walls.push(points.into_iter().map(narrow).collect()),
            Cut::Part(parts) => walls.extend(parts),
        }
    }
    walls.into_iter().map(|points| Ok(Polyline::new(points)?.into())).collect()
}

/// Refuses a drawing, or warns, if its solid names leave most figures out and mark only a small part of it, as a
/// `wall_lamp` does. Walls round the rest of a plan are what such names are for.
fn check_solid_names(candidates: &[Candidate<'_, '_>], gather: &mut Gather<'_>) -> Result<()> {
    let marked = || candidates.iter().filter(|c| c.standing == Standing::Marked).map(|c| c.figure);
    let left_out = || {
        let skipped = candidates.iter().filter(|c| matches!(c.standing, Standing::Skipped(_)));
        let things = skipped.filter(|c| c.tones.fill != Tone::Backdrop).map(|c| c.figure);
        things.filter(|figure| figure.invisibility().is_none() && !figure.naming.is_door)
    };
    let size = |figures: &mut dyn Iterator<Item = &Figure<'_>>| {
        figures.map(Figure::bounds).reduce(|a, b| a.union(b)).unwrap_or_default().size().max_side()
    };
    if let Some(name) = marked().find_map(|figure| figure.naming.solid_name)
        && 2 * left_out().count() > candidates.len()
        && 2.0 * size(&mut marked()) < size(&mut left_out())
    {
        let warning = format!(
            "the name {:?} marks a solid, so only shapes with such names are taken, and {} of {} are left out",
            excerpt(name),
            left_out().count(),
            candidates.len()
        );
        let advice = Advice::new(Setting::ExtraLayer, "takes more");
        let is_deliberate =
            marked().filter_map(|figure| figure.naming.solid_name).any(ends_with_solid_word);
        if !is_deliberate && !gather.options.selects_objects() {
            return Err(Error::invalid(format!(
                "{warning}. The layers are: {}",
                gather.list_layers()
            ))
            .with_advice(advice));
        }
        gather.warn_with(warning, advice);
    }
    Ok(())
}
