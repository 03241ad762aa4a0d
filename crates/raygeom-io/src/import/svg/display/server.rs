//! Gradients and patterns, each reduced to one [`Paint`].

use crate::error::Result;
use crate::import::gather::Gather;
use crate::import::svg::css::paint::{Paint, Source};
use crate::import::svg::css::style::Styler;
use crate::import::svg::document::{Element, Ids, tag};
use glam::Vec3;

/// How far a chain of `href` is followed to find the content, and how much of a pattern is searched.
const REACH: usize = 16;
/// How many nodes of a gradient are read. Any number of gradients may share them.
const MOST_STOPS: usize = 256;

/// Returns `None` if the server paints nothing.
pub fn paint_of<'x>(
    server: Element<'x>,
    ids: &Ids<'x>,
    styler: &mut Styler<'x, '_>,
    gather: &mut Gather<'_>,
) -> Result<Option<Paint>> {
    let mut chain = std::iter::successors(Some(server), |&one| ids.target_of(one)).take(REACH);
    let Some(content) =
        chain.find(|one| one.children().take(REACH).any(|child| child.is_element()))
    else {
        return Ok(None);
    };
    if tag(server) == "pattern" {
        // Figma's patterns reach their image through `use`.
        let mut parts = content.descendants().take(REACH);
        if parts.any(|part| tag(ids.target_of(part).unwrap_or(part)) == "image") {
            gather.warn(
                "a shape that is painted with an image is taken whole, whatever the image shows",
            );
        }
        return Ok(Some(Paint { is_pattern: true, ..Paint::UNKNOWN }));
    }
    let mut stops = Vec::new();
    for stop in content.children().take(MOST_STOPS).filter(|&child| tag(child) == "stop") {
        let style = styler.in_place(stop, gather)?;
        let paint = match style.get("stop-color", |text| Source::parse(text, ids)) {
            Some(Source::Color(paint)) => paint,
            Some(Source::CurrentColor) => style.inherited.color,
            _ => Paint::BLACK,
        };
        stops.push(paint.faded(style.opacity("stop-opacity").unwrap_or(1.0)));
    }
    let count = stops.len() as f32;
    let color = stops.iter().map(|stop| stop.color).sum::<Vec3>() / count;
    Ok((!stops.is_empty()).then(|| Paint {
        color,
        alpha: stops.iter().map(|stop| stop.alpha).sum::<f32>() / count,
        is_uniform: stops.iter().all(|stop| stop.looks_like(color)),
        ..Paint::BLACK
    }))
}
