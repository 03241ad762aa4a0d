//! Choosing a frame.

use crate::advice::{Advice, Setting};
use crate::crs::Crs;
use crate::error::{Error, Result};
use crate::frame::{EQUATOR, Frame, Origin};
use crate::projection::Projection;
use crate::report::Report;
use glam::DVec2;

/// The least and the greatest x and y.
pub(crate) fn extent(positions: impl Iterator<Item = DVec2>) -> Option<(DVec2, DVec2)> {
    positions
        .map(|position| (position, position))
        .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
}

/// The extent of positions in degrees. Data that lies across the antimeridian is narrow once longitudes
/// run from 0 to 360.
fn extent_on_earth(positions: impl Iterator<Item = DVec2> + Clone) -> Option<(DVec2, DVec2)> {
    let wrapped = positions.clone().map(|position| position.with_x(position.x.rem_euclid(360.0)));
    extent(positions).and_then(|(min, max)| {
        if max.x - min.x > 180.0 { extent(wrapped) } else { Some((min, max)) }
    })
}

/// The frame in ground metres about the middle of some positions, if `crs` is geographic or Mercator. A
/// warning in `report` says if the positions contradict `crs`.
///
/// Files are often labelled with the wrong system, so the numbers overrule it where they cannot be in it:
/// no map in lon/lat lies beyond ±360, and no projected one is under a unit wide and beside the origin.
pub fn frame_on_earth(
    positions: impl Iterator<Item = DVec2> + Clone,
    crs: Option<Crs<'_>>,
    report: &mut Report,
) -> Result<Option<Frame>> {
    let Some((min, max)) = extent(positions.clone()) else { return Ok(None) };
    let (largest, stated) = (min.abs().max(max.abs()), crs.and_then(|crs| crs.projection()));
    let is_projected = crs.is_some_and(|crs| !crs.is_geographic());
    let angles = stated.filter(|_| !is_projected).unwrap_or_default();
    let turn = angles.period();
    let could_be_angles = largest.x <= turn && largest.y <= turn / 4.0;
    let planar = |effect| Advice::new(Setting::Planar, effect);
    let degrees = positions.clone().map(move |position| angles.to_degrees(position));
    let span = extent_on_earth(degrees).map_or(0.0, |(min, max)| (max - min).max_element());
    let projection = match (is_projected, could_be_angles) {
        (true, true) if span < 1.0 => {
            let warning = "the coordinate system is projected, but the positions look like degrees and are taken as lon/lat";
            report.warn_with(warning.to_owned(), planar("takes them as they are"));
            Some(angles)
        }
        (true, true) => {
            let warning = "the positions could be degrees, but are taken to be in the projected coordinate system that is named; correct that if they are not";
            report.warn(warning.to_owned());
            stated
        }
        (true, false) => stated,
        (false, true) => {
            if crs.is_none() && span >= 1.0 {
                let warning =
                    format!("the positions are taken as lon/lat, and span {span:.0}° of the earth");
                report.warn_with(warning, planar("takes them as plain x and y, as in a room"));
            }
            Some(angles)
        }
        (false, false) if largest.max_element() > turn => {
            let warning = "the positions are too large for lon/lat, and no projected coordinate system that raygeom knows is named, so distances are in the positions' own unit";
            report.warn_with(warning.to_owned(), planar("says that this is meant"));
            None
        }
        (false, false) => {
            let cause =
                format!("a latitude is {}, beyond the pole: put longitude first", largest.y);
            return Err(Error::invalid(cause).with_advice(planar("takes plain x and y")));
        }
    };
    let Some(projection) = projection else { return Ok(None) };
    Ok(Some(Frame::default().with_origin(choose_origin_on_earth(positions, projection))))
}

/// The unit of distances, in the plural, if the frame or the coordinate system settles it.
pub fn unit_of(frame: &Frame, crs: Option<Crs<'_>>) -> Option<String> {
    if frame.is_on_earth() { Some("metres".to_owned()) } else { crs?.own_unit() }
}

/// Says how much precision is left `reach` metres from the origin, if that is no longer within 1 cm.
pub fn precision_warning(reach: f64, frame: &Frame) -> Option<String> {
    let rounding = reach * f64::from(f32::EPSILON) / 2.0;
    (rounding > 0.01).then(|| {
        let mut warning = format!(
            "the map reaches {:.0} km from its middle, where positions round by up to {:.0} mm",
            reach / 1e3,
            rounding * 1e3
        );
        if frame.is_on_earth() {
            let percent = (reach / EQUATOR).powi(2) / 2.0 * 100.0;
            warning += &format!(" and lengths shrink by up to {percent:.2}%");
        }
        warning + "; look for a stray geometry, or cut the map into regions"
    })
}

/// The frame that keeps the most of some positions' digits in `f32`. It is the identity unless they lie
/// further from zero than they are wide.
fn frame_on_plane(positions: impl Iterator<Item = DVec2>) -> Frame {
    let Some((min, max)) = extent(positions) else { return Frame::default() };
    let (middle, width) = (min.midpoint(max), (max - min).max_element());
    // An origin with few binary digits leaves round numbers round.
    let step = if width > 0.0 { (width / 16.0).log2().floor().exp2() } else { 1.0 };
    let origin = (middle / step).round() * step;
    let is_far = origin.is_finite() && origin.abs().max_element() > width;
    Frame::default().with_origin(if is_far { Origin::Offset(origin.into()) } else { Origin::Same })
}

/// Returns a frame for the same coordinate system as `frame`, whose origin suits `positions`.
pub fn center_frame(frame: &Frame, positions: impl Iterator<Item = DVec2> + Clone) -> Frame {
    frame.with_origin(match frame.origin {
        Origin::OnEarth(_, projection) => choose_origin_on_earth(positions, projection),
        _ => frame_on_plane(positions).origin,
    })
}

fn choose_origin_on_earth(
    positions: impl Iterator<Item = DVec2> + Clone,
    projection: Projection,
) -> Origin {
    let degrees = positions.map(move |position| projection.to_degrees(position));
    let (min, max) = extent_on_earth(degrees).unwrap_or_default();
    Origin::OnEarth(((min.midpoint(max) * 1e5).round() / 1e5).into(), projection)
}

/// Returns how much the source's x grows in one turn round the earth, or `None` for a planar frame.
pub fn get_x_period(frame: &Frame) -> Option<f64> {
    match frame.origin {
        Origin::OnEarth(_, projection) => Some(projection.period()),
        _ => None,
    }
}

/// Returns the planar frame whose (0, 0) is at the source position `origin`.
pub fn create_offset_frame(origin: [f64; 2]) -> Frame {
    Frame::default().with_origin(Origin::Offset(origin))
}
