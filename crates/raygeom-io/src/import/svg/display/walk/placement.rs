//! An element's own transform, and the bounding box that it may be measured in.

use super::{Context, Purpose, Walk, origin};
use crate::error::Result;
use crate::import::svg::css::style::Style;
use crate::import::svg::css::transform;
use crate::import::svg::document::{Element, tag};
use crate::printable::excerpt;
use kurbo::{Affine, Point, Rect, Shape};

impl<'x> Walk<'x, '_, '_> {
    pub(super) fn transform_of(
        &mut self,
        element: Element<'x>,
        style: &Style<'x>,
        outer: &Context<'x>,
    ) -> Result<Affine> {
        let units = &style.inherited.units;
        let reference = match style.get("transform-box", |name| Some(name != "view-box")) {
            Some(true) => self.bounding_box(element, style, outer)? + origin_if_use(element, style),
            _ => units.viewport.to_rect(),
        };
        let parse = |text: &str| transform::parse(text, units, reference.size());
        let single = ["translate", "rotate", "scale"].map(|name| {
            style.get(name, |text| match text {
                "none" => Some(Affine::IDENTITY),
                _ => parse(&format!("{name}({text})")),
            })
        });
        let list = style.get("transform", parse);
        let has_perspective = |text: &str| text.contains("perspective") && parse(text).is_none();
        if let Some(text) =
            style.get("transform", |text| has_perspective(text).then(|| excerpt(text)))
        {
            self.gather
                .warn(format!("the transform {text:?} has perspective, so it is not applied"));
        }
        let Some(product) = single.into_iter().chain([list]).flatten().reduce(|a, b| a * b) else {
            return Ok(Affine::IDENTITY);
        };
        let origin =
            style.get("transform-origin", |text| transform::position(text, units, reference));
        let origin = origin.unwrap_or(reference.origin()).to_vec2();
        Ok(Affine::translate(origin) * product * Affine::translate(-origin))
    }

    /// The box round an element's geometry, in its own user space.
    pub(super) fn bounding_box(
        &mut self,
        element: Element<'x>,
        style: &Style<'x>,
        outer: &Context<'x>,
    ) -> Result<Rect> {
        let context =
            Context { size: outer.size, ..Context::new(Purpose::BoundingBox, Affine::IDENTITY) };
        let start = self.drawing.figures.len();
        match element.parent_element() {
            Some(_) => self.content(element, style, context, outer)?,
            None => self.children(element, &style.inherited, &context)?,
        }
        let boxes =
            self.drawing.figures.drain(start..).map(|f| (f.transform * &*f.path).bounding_box());
        Ok(boxes.reduce(|a, b| a.union(b)).unwrap_or_default())
    }
}

fn origin_if_use(element: Element<'_>, style: &Style<'_>) -> kurbo::Vec2 {
    if tag(element) == "use" { origin(style) } else { Point::ZERO }.to_vec2()
}
