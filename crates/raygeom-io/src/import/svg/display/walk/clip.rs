//! The windows that `clip-path` and `mask` open.

use super::{Context, Purpose, Walk};
use crate::error::Result;
use crate::import::svg::css::style::Style;
use crate::import::svg::css::{transform, value};
use crate::import::svg::display::basic_shape;
use crate::import::svg::display::list::{Stencil, Window};
use crate::import::svg::document::{Element, tag};
use crate::import::svg::geometry::FillRule;
use crate::printable::excerpt;
use kurbo::{Affine, Rect, Shape, Size};
use std::collections::HashSet;

impl<'x> Walk<'x, '_, '_> {
    /// Adds an element's `clip-path` and `mask` to its context.
    pub(super) fn apply_clips(
        &mut self,
        element: Element<'x>,
        style: &Style<'x>,
        context: &mut Context<'x>,
    ) -> Result<()> {
        if context.purpose == Purpose::BoundingBox {
            return Ok(());
        }
        for (property, kind) in
            [("clip-path", "clipPath"), ("mask", "mask"), ("mask-image", "mask")]
        {
            let Some(text) = style.get(property, |text| Some(text.to_owned())) else { continue };
            let units = &style.inherited.units;
            let window = match value::url(&text) {
                Some((address, _)) if address.starts_with('#') => {
                    match self.ids.find(&address).filter(|&target| tag(target) == kind) {
                        Some(target) => Some(self.window_of(target, element, style, context)?),
                        None => continue,
                    }
                }
                _ if !text.contains('(') => continue,
                _ => {
                    let reference = match value::parts(&text).any(|part| part == "view-box") {
                        true => units.viewport.to_rect(),
                        false => self.bounding_box(element, style, context)?,
                    };
                    let shape = basic_shape::parse(&text, units, reference);
                    shape.map(|(path, rule)| {
                        self.add_window(vec![Stencil::of_path(path, rule, context.transform)])
                    })
                }
            };
            match window {
                Some(window) => context.clip_to(window),
                None => self.gather.warn(format!(
                    "the {property} {:?} is not a shape in this file, so it is not applied",
                    excerpt(&text)
                )),
            }
        }
        Ok(())
    }

    /// The window that a `clipPath` or a `mask` gives to `user`. Either may name another of its kind,
    /// and such a chain is followed in a loop, since it can be far longer than the stack is deep.
    fn window_of(
        &mut self,
        first: Element<'x>,
        user: Element<'x>,
        user_style: &Style<'x>,
        context: &Context<'x>,
    ) -> Result<usize> {
        let key = (first.id(), context.transform.as_coeffs().map(f64::to_bits));
        if let Some(&window) = self.windows.get(&key) {
            return Ok(window);
        }
        let is_mask = tag(first) == "mask";
        let (mut window, mut seen, mut next, mut user_box) =
            (vec![], HashSet::new(), Some(first), None);
        while let Some(element) = next.filter(|&e| seen.insert(e.id()) && !self.stack.contains(&e))
        {
            self.elements.add(1)?;
            let mut style = self.styler.in_place(element, self.gather)?;
            style.inherited.units.viewport = user_style.inherited.units.viewport;
            let content_units = if is_mask { "maskContentUnits" } else { "clipPathUnits" };
            let is_content_boxed = element.attribute(content_units) == Some("objectBoundingBox");
            let is_region_boxed =
                is_mask && element.attribute("maskUnits") != Some("userSpaceOnUse");
            if user_box.is_none() && (is_content_boxed || is_region_boxed) {
                let Rect { x0, y0, x1, y1 } = self.bounding_box(user, user_style, context)?;
                user_box = Some(Affine::new([x1 - x0, 0.0, 0.0, y1 - y0, x0, y0]));
            }
            let space = |is_boxed| user_box.filter(|_| is_boxed).unwrap_or_default();

            self.enter(element)?;
            let mut inner = Context::new(Purpose::Mask, context.transform);
            if is_mask {
                let region = mask_region(&style, is_region_boxed).to_path(0.0);
                window.push(Stencil::of_path(
                    region,
                    FillRule::NonZero,
                    inner.transform * space(is_region_boxed),
                ));
            } else {
                inner.purpose = Purpose::ClipPath;
                let units = &style.inherited.units;
                let own =
                    style.get("transform", |text| transform::parse(text, units, units.viewport));
                inner.transform *= own.unwrap_or_default();
            }
            inner.transform *= space(is_content_boxed);
            let start = self.drawing.figures.len();
            self.children(element, &style.inherited, &inner)?;
            self.stack.pop();
            let black_closes = is_mask && !style.has("mask-type", "alpha");
            window.push(Stencil { figures: self.drawing.figures.split_off(start), black_closes });

            let linked = style.get(if is_mask { "mask" } else { "clip-path" }, |text| {
                self.ids.find(&value::url(text)?.0)
            });
            next = linked.filter(|&linked| tag(linked) == tag(first));
        }
        let window = self.add_window(window);
        if user_box.is_none() {
            self.windows.insert(key, window);
        }
        Ok(window)
    }

    pub(super) fn add_window(&mut self, window: Window<'x>) -> usize {
        self.drawing.windows.push(window);
        self.drawing.windows.len() - 1
    }
}

/// The rectangle outside which a mask hides everything. If `is_boxed`, it is in shares of a bounding box.
fn mask_region(style: &Style<'_>, is_boxed: bool) -> Rect {
    let units = &style.inherited.units;
    let Size { width, height } = if is_boxed { Size::new(1.0, 1.0) } else { units.viewport };
    let length = |name, whole, default: f64| {
        style.get(name, |text| units.length(text, whole)).unwrap_or(default * whole)
    };
    let origin = (length("x", width, -0.1), length("y", height, -0.1));
    Rect::from_origin_size(origin, (length("width", width, 1.2), length("height", height, 1.2)))
}
