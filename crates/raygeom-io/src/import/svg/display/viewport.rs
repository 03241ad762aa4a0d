//! Viewports: the page, and how a `viewBox` is fitted to a rectangle.

use crate::error::{Error, Result};
use crate::import::svg::css::length::Units;
use crate::import::svg::document::Element;
use crate::printable::excerpt;
use kurbo::{Affine, Point, Rect, Size};
use std::str::FromStr;
use svgtypes::{Align, AspectRatio, ViewBox};

/// The user space inside an `svg`, a `symbol` or a `marker`.
pub struct Viewport {
    /// From the inner user space to the outer.
    pub transform: Affine,
    /// What percentages inside are of.
    pub size: Size,
}

impl Viewport {
    pub fn new(element: Element<'_>, rect: Rect) -> Self {
        let Some(view_box) = view_box(element) else {
            return Self {
                transform: Affine::translate(rect.origin().to_vec2()),
                size: rect.size(),
            };
        };
        let ratio = element.attribute("preserveAspectRatio").map(AspectRatio::from_str);
        let AspectRatio { align, slice, .. } = ratio.and_then(|r| r.ok()).unwrap_or_default();
        let (sx, sy) = (rect.width() / view_box.width(), rect.height() / view_box.height());
        let (sx, sy) = match (align, slice) {
            (Align::None, _) => (sx, sy),
            (_, true) => (sx.max(sy), sx.max(sy)),
            (_, false) => (sx.min(sy), sx.min(sy)),
        };
        let (share_x, share_y) = match align {
            Align::None | Align::XMinYMin => (0.0, 0.0),
            Align::XMidYMin => (0.5, 0.0),
            Align::XMaxYMin => (1.0, 0.0),
            Align::XMinYMid => (0.0, 0.5),
            Align::XMidYMid => (0.5, 0.5),
            Align::XMaxYMid => (1.0, 0.5),
            Align::XMinYMax => (0.0, 1.0),
            Align::XMidYMax => (0.5, 1.0),
            Align::XMaxYMax => (1.0, 1.0),
        };
        let x = rect.x0 - view_box.x0 * sx + share_x * (rect.width() - view_box.width() * sx);
        let y = rect.y0 - view_box.y0 * sy + share_y * (rect.height() - view_box.height() * sy);
        Self { transform: Affine::new([sx, 0.0, 0.0, sy, x, y]), size: view_box.size() }
    }
}

fn view_box(element: Element<'_>) -> Option<Rect> {
    let ViewBox { x, y, w, h } = ViewBox::from_str(element.attribute("viewBox")?).ok()?;
    let is_moderate = [w, h].iter().all(|side| (1e-30..1e30).contains(side));
    is_moderate.then(|| Rect::new(x, y, x + w, y + h))
}

/// The root's viewport, in its user units.
#[derive(Clone, Copy)]
pub struct Page {
    /// The `viewBox` or, failing that, the width and height.
    pub rect: Rect,
    /// What a viewer shows, which is more than `rect` if the width and height have another ratio.
    pub shown: Rect,
    /// The width and height in CSS pixels.
    pub window: Size,
}

impl Page {
    /// Returns `None` if the file does not give the size of its page.
    pub fn of(root: Element<'_>, units: &Units) -> Result<Option<Self>> {
        let side = |name| units.length(root.attribute(name).filter(|t| !t.contains('%'))?, 0.0);
        let window = side("width").zip(side("height")).map(Size::from);
        let has_area = |size: &Size| size.min_side() > 0.0;
        let Some(text) = root.attribute("viewBox") else {
            if window.is_some_and(|size| !has_area(&size)) {
                return Err(Error::invalid("the page's width and height must be above zero"));
            }
            return Ok(window.map(|window| Self {
                rect: window.to_rect(),
                shown: window.to_rect(),
                window,
            }));
        };
        let rect = view_box(root).ok_or_else(|| {
            let text = excerpt(text);
            Error::invalid(format!("the viewBox {text:?} is not a position and a size above zero"))
        })?;
        let window = window.filter(has_area).unwrap_or(rect.size());
        let fit = Viewport::new(root, Rect::from_origin_size(Point::ZERO, window)).transform;
        // An editor shows the whole viewBox, even if a browser slices it.
        let shown = fit.inverse().transform_rect_bbox(window.to_rect()).union(rect);
        let is_letterboxed = shown.is_finite() && shown.area() > 1.001 * rect.area();
        Ok(Some(Self { rect, shown: if is_letterboxed { shown } else { rect }, window }))
    }
}
