//! Shape elements: their paths, their paints and their markers.

use super::{Context, Purpose, Walk};
use crate::error::Result;
use crate::import::svg::css::paint::{Paint, Source};
use crate::import::svg::css::style::{Inherited, Style};
use crate::import::svg::display::list::{Figure, Stroke};
use crate::import::svg::display::marker::{self, Marker};
use crate::import::svg::display::{path, server};
use crate::import::svg::document::{Element, tag};
use kurbo::BezPath;
use std::rc::Rc;

impl<'x> Walk<'x, '_, '_> {
    pub(super) fn shape(
        &mut self,
        element: Element<'x>,
        style: &Style<'x>,
        context: Context<'x>,
        outer: &Context<'x>,
    ) -> Result<()> {
        let has_data = matches!(tag(element), "path" | "polyline" | "polygon");
        let parse = || Rc::new(path::of(element, style));
        let path = if has_data && context.is_copy {
            self.paths.entry(element.id()).or_insert_with(parse).clone()
        } else {
            parse()
        };
        let tally =
            if context.is_copy { &mut self.copied_segments } else { &mut self.own_segments };
        tally.add(path.elements().len())?;
        if path.elements().len() < 2 {
            self.skip(&context, "empty or malformed shapes");
            return Ok(());
        }

        let own = &style.inherited;
        if context.purpose == Purpose::ClipPath {
            let figure = Figure::filled(path, own.clip_rule, context.transform);
            self.drawing
                .figures
                .extend(own.is_visible.then_some(Figure { clip: context.clip, ..figure }));
            return Ok(());
        }
        let paints = self.paints(own, &context)?;
        let mut width = own.stroke_width;
        if style.has("vector-effect", "non-scaling-stroke") {
            let pixel =
                self.drawing.page.map_or(1.0, |page| page.shown.width() / page.window.width);
            width *= pixel / context.transform.determinant().abs().sqrt();
        }
        let stroke = paints[1].filter(|_| width > 0.0 && width.is_finite()).map(|paint| Stroke {
            paint: paint.faded(own.stroke_opacity),
            width,
            cap: own.cap,
            join: own.join,
            is_dashed: own.is_dashed,
        });
        self.drawing.figures.push(Figure {
            path: path.clone(),
            transform: context.transform,
            fill: paints[0].map(|paint| paint.faded(own.fill_opacity)),
            rule: own.fill_rule,
            stroke,
            opacity: if own.is_visible { context.opacity } else { 0.0 },
            hides_from: context.hides_from,
            clip: context.clip.clone(),
            naming: context.naming.clone(),
        });
        if (has_data || tag(element) == "line")
            && own.is_visible
            && context.purpose != Purpose::BoundingBox
        {
            // An arrowhead is no part of the wall that it is on, so it has only the group's names.
            let context =
                Context { paints, is_copy: true, naming: outer.naming.clone(), ..context };
            self.markers(&path, own, &context)?;
        }
        Ok(())
    }

    /// The fill's paint and the stroke's, before their opacities.
    pub(super) fn paints(
        &mut self,
        style: &Inherited<'x>,
        context: &Context<'x>,
    ) -> Result<[Option<Paint>; 2]> {
        let mut resolve = |source| -> Result<_> {
            Ok(match source {
                Source::None => None,
                Source::Color(paint) => Some(paint),
                Source::CurrentColor => Some(style.color),
                Source::ContextFill => context.paints[0],
                Source::ContextStroke => context.paints[1],
                Source::OtherFile => {
                    self.gather
                        .warn("a paint is in another file, so what uses it is taken as painted");
                    Some(Paint::UNKNOWN)
                }
                Source::Server(server) => {
                    if !self.servers.contains_key(&server.id()) {
                        let paint =
                            server::paint_of(server, self.ids, &mut self.styler, self.gather)?;
                        self.servers.insert(server.id(), paint);
                    }
                    self.servers[&server.id()]
                }
            })
        };
        Ok([resolve(style.fill)?, resolve(style.stroke)?])
    }

    fn markers(&mut self, path: &BezPath, of: &Inherited<'x>, context: &Context<'x>) -> Result<()> {
        if of.markers == [None; 3] {
            return Ok(());
        }
        let vertices = marker::vertices(path);
        let last = vertices.len() - 1;
        for (element, places) in of.markers.into_iter().zip([0..1, 1..last, last..last + 1]) {
            let Some(element) = element.filter(|&element| !self.is_cycle(element)) else {
                continue;
            };
            let style = self.styler.in_place(element, self.gather)?;
            let marker = Marker::new(element, &of.units, of.stroke_width, places.start == 0);
            let window = style.hides_overflow().then_some(marker.rect);
            self.enter(element)?;
            for &vertex in &vertices[places] {
                self.elements.add(1)?;
                let transform = context.transform * marker.at(vertex);
                let context = Context { transform, ..context.clone() };
                self.viewport(element, &style, window, &marker.viewport, context)?;
            }
            self.stack.pop();
        }
        Ok(())
    }
}
