//! Walks the document in paint order, and expands its copies, markers, clip paths and masks.

mod clip;
mod placement;
mod shape;

use super::list::{Clip, Drawing, Figure, Stencil};
use super::naming::Naming;
use super::viewport::{Page, Viewport};
use crate::error::Result;
use crate::import::gather::Gather;
use crate::import::svg::css::length::Units;
use crate::import::svg::css::paint::Paint;
use crate::import::svg::css::style::{Inherited, Style, Styler};
use crate::import::svg::css::{transform, value};
use crate::import::svg::document::{Element, INKSCAPE, Ids, tag};
use crate::import::svg::geometry::FillRule;
use crate::import::svg::limits::{COPIED_SEGMENTS, SVG_ELEMENTS, SVG_VERTICES};
use crate::limits::{LABEL_BYTES, NESTING, Tally};
use kurbo::{Affine, BezPath, Point, Rect, Shape, Size};
use roxmltree::NodeId;
use std::collections::HashMap;
use std::rc::Rc;

/// What the figures of a walk are for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Picture,
    ClipPath,
    Mask,
    BoundingBox,
}

/// What an element has from those through which it is reached, apart from its style.
#[derive(Clone)]
struct Context<'x> {
    purpose: Purpose,
    transform: Affine,
    opacity: f32,
    hides_from: usize,
    clip: Option<Rc<Clip>>,
    naming: Naming<'x>,
    is_copy: bool,
    /// What `context-fill` and `context-stroke` stand for.
    paints: [Option<Paint>; 2],
    /// The width and height that a `use` gives to the `symbol` or `svg` that it names.
    size: [Option<f64>; 2],
}

impl Context<'_> {
    fn new(purpose: Purpose, transform: Affine) -> Self {
        Self {
            purpose,
            transform,
            opacity: 1.0,
            hides_from: 0,
            clip: None,
            naming: Naming::root(),
            is_copy: purpose != Purpose::Picture,
            paints: [None; 2],
            size: [None; 2],
        }
    }

    fn clip_to(&mut self, window: usize) {
        self.clip = Some(Rc::new(Clip { window, outer: self.clip.take() }));
    }
}

pub fn display_list<'x>(root: Element<'x>, gather: &mut Gather<'_>) -> Result<Drawing<'x>> {
    let ids = Ids::new(root);
    let mut styler = Styler::new(root, &ids, gather)?;
    let initial = styler.initial.clone();
    let page = Page::of(root, &styler.compute(root, &initial, false, gather)?.inherited.units)?;
    if let Some(page) = page {
        styler.initial.units = Units { viewport: page.rect.size(), ..Units::new(page.window) };
    }
    let style = styler.in_place(root, gather)?;
    let paper = paper(root, &style);
    let mut walk = Walk {
        drawing: Drawing { figures: vec![], windows: vec![], skipped: vec![], page, paper },
        ids: &ids,
        styler,
        gather,
        stack: Vec::new(),
        paths: HashMap::new(),
        servers: HashMap::new(),
        windows: HashMap::new(),
        elements: Tally::new(&SVG_ELEMENTS),
        own_segments: Tally::new(&SVG_VERTICES),
        copied_segments: Tally::new(&COPIED_SEGMENTS),
        label_bytes: Tally::new(&LABEL_BYTES),
    };
    // The root's transform turns the page about its centre, along with all that is on it.
    let centre = Affine::translate(page.map_or(Point::ZERO, |page| page.rect.center()).to_vec2());
    let turn =
        root.attribute("transform").and_then(|t| transform::parse(t, &initial.units, Size::ZERO));
    let transform = turn.map_or(Affine::IDENTITY, |turn| centre * turn * centre.inverse());
    if let Some(page) = &mut walk.drawing.page {
        [page.rect, page.shown] = [page.rect, page.shown].map(|r| transform.transform_rect_bbox(r));
    }
    let mut context = Context::new(Purpose::Picture, transform);
    walk.apply_clips(root, &style, &mut context)?;
    walk.children(root, &style.inherited, &context)?;
    Ok(walk.drawing)
}

/// The root's CSS background or, failing that, the page colour that Inkscape exports.
fn paper(root: Element<'_>, style: &Style<'_>) -> Option<Paint> {
    let in_css = ["background-color", "background"]
        .into_iter()
        .find_map(|name| style.get(name, |text| value::parts(text).find_map(Paint::parse_color)));
    let in_inkscape = || {
        let view = root.children().find(|child| child.tag_name().name() == "namedview")?;
        let opacity = view.attribute((INKSCAPE, "pageopacity"))?.parse::<f32>().ok()?;
        Some(Paint::parse_color(view.attribute("pagecolor")?)?.faded(opacity.clamp(0.0, 1.0)))
    };
    in_css.or_else(in_inkscape).filter(Paint::shows)
}

struct Walk<'x, 'a, 'g> {
    drawing: Drawing<'x>,
    ids: &'a Ids<'x>,
    styler: Styler<'x, 'a>,
    gather: &'a mut Gather<'g>,
    /// The elements through which the present one was reached.
    stack: Vec<Element<'x>>,
    /// The parsed `d` or `points` of the elements that are copied.
    paths: HashMap<NodeId, Rc<BezPath>>,
    servers: HashMap<NodeId, Option<Paint>>,
    /// The window of a clip path or a mask, by the bits of the transform that it is used under.
    windows: HashMap<(NodeId, [u64; 6]), usize>,
    elements: Tally,
    own_segments: Tally,
    copied_segments: Tally,
    label_bytes: Tally,
}

impl<'x> Walk<'x, '_, '_> {
    fn children(
        &mut self,
        of: Element<'x>,
        style: &Inherited<'x>,
        context: &Context<'x>,
    ) -> Result<()> {
        for child in of.children() {
            // Comments and titles count in a copy, where they would be passed over again and again.
            self.elements
                .add(usize::from(child.is_element() || (context.is_copy && !child.is_text())))?;
            if is_drawn(child) {
                self.visit(child, style, context)?;
                if tag(of) == "switch" {
                    break;
                }
            }
        }
        Ok(())
    }

    fn visit(
        &mut self,
        element: Element<'x>,
        parent: &Inherited<'x>,
        outer: &Context<'x>,
    ) -> Result<()> {
        self.enter(element)?;
        let style = self.styler.compute(element, parent, outer.is_copy, self.gather)?;
        let is_displayed = style.is_displayed() || tag(element) == "symbol";
        // A hidden layer of the picture is kept, because it may be the solid one.
        if is_displayed || outer.purpose == Purpose::Picture {
            let mut context = outer.clone();
            context.naming =
                outer.naming.enter(element, outer.is_copy, &mut self.label_bytes, self.gather)?;
            context.transform *= self.transform_of(element, &style, outer)?;
            let opacity = style.opacity("opacity").unwrap_or(1.0);
            context.opacity *= if is_displayed { opacity } else { 0.0 };
            let is_blended =
                style.get("mix-blend-mode", |mode| Some(mode != "normal")) == Some(true);
            if is_blended || !Paint::BLACK.faded(opacity).is_opaque() {
                context.hides_from = self.drawing.figures.len();
            }
            if tag(element) == "use" {
                context.transform *= Affine::translate(origin(&style).to_vec2());
            }
            self.apply_clips(element, &style, &mut context)?;
            self.content(element, &style, context, outer)?;
        }
        self.stack.pop();
        Ok(())
    }

    fn enter(&mut self, element: Element<'x>) -> Result<()> {
        self.stack.push(element);
        let line = || element.document().text_pos_at(element.range().start).row;
        NESTING.check(self.stack.len()).map_err(|error| error.at_line(line()))
    }

    /// True if drawing `target` from the present element would never end.
    fn is_cycle(&self, target: Element<'x>) -> bool {
        let holds = |inner: &Element<'_>| target.range().contains(&inner.range().start);
        self.stack.contains(&target) || self.stack.last().is_some_and(holds)
    }

    fn skip(&mut self, context: &Context<'x>, reason: &'static str) {
        if context.purpose == Purpose::Picture {
            self.drawing.skipped.push((context.naming.clone(), reason));
        }
    }

    /// Draws an element, whose transform and clips are already in `context`.
    fn content(
        &mut self,
        element: Element<'x>,
        style: &Style<'x>,
        mut context: Context<'x>,
        outer: &Context<'x>,
    ) -> Result<()> {
        let units = style.inherited.units;
        let width = style.get("width", |text| units.horizontal(text));
        let height = style.get("height", |text| units.vertical(text));
        let given_size = std::mem::take(&mut context.size);
        match tag(element) {
            "g" | "a" | "switch" => self.children(element, &style.inherited, &context)?,
            "svg" | "symbol" => {
                let width = given_size[0].or(width).unwrap_or(units.viewport.width);
                let height = given_size[1].or(height).unwrap_or(units.viewport.height);
                if width > 0.0 && height > 0.0 {
                    let rect = Rect::from_origin_size(origin(style), (width, height));
                    let window = style.hides_overflow().then_some(rect);
                    self.viewport(element, style, window, &Viewport::new(element, rect), context)?;
                }
            }
            "use" => {
                match self.ids.target_of(element).filter(|&t| is_drawn(t) || tag(t) == "symbol") {
                    Some(target) if self.is_cycle(target) => {
                        self.skip(&context, "copies of themselves");
                    }
                    Some(target) => {
                        self.elements.add(1)?;
                        context.paints = self.paints(&style.inherited, &context)?;
                        let context = Context { is_copy: true, size: [width, height], ..context };
                        self.visit(target, &style.inherited, &context)?;
                    }
                    None => {
                        self.skip(&context, "copies of what cannot be drawn or is not in the file");
                    }
                }
            }
            "text" | "image" | "foreignObject"
                if matches!(context.purpose, Purpose::ClipPath | Purpose::Mask) =>
            {
                self.gather.warn("the text or image in a clip path or a mask is not read, so it is taken to hide nothing");
                let everywhere =
                    self.drawing.page.map_or(Rect::ZERO.inflate(1e9, 1e9), |p| p.shown);
                let white = Paint { color: glam::Vec3::ONE, ..Paint::BLACK };
                let figure =
                    Figure::filled(everywhere.to_path(0.0), FillRule::NonZero, Affine::IDENTITY);
                self.drawing.figures.push(Figure { fill: Some(white), ..figure });
            }
            "text" | "foreignObject" => self.skip(&context, "pieces of text"),
            "image" => self.skip(&context, "images"),
            _ => self.shape(element, style, context, outer)?,
        }
        Ok(())
    }

    /// Draws an element's children in a viewport, cut to `window` if there is one.
    fn viewport(
        &mut self,
        element: Element<'x>,
        style: &Style<'x>,
        window: Option<Rect>,
        viewport: &Viewport,
        mut context: Context<'x>,
    ) -> Result<()> {
        if let Some(rect) = window {
            let stencil = Stencil::of_path(rect.to_path(0.0), FillRule::NonZero, context.transform);
            context.clip_to(self.add_window(vec![stencil]));
        }
        context.transform *= viewport.transform;
        let mut inherited = style.inherited.clone();
        inherited.units.viewport = viewport.size;
        self.children(element, &inherited, &context)
    }
}

/// True if an element is drawn where it stands, for a viewer that reads English and has no extensions.
fn is_drawn(element: Element<'_>) -> bool {
    let is_english = |list: &str| {
        list.get(..200)
            .unwrap_or(list)
            .split(',')
            .any(|one| one.trim().split('-').next() == Some("en"))
    };
    match tag(element) {
        "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon" | "svg" | "g"
        | "a" | "switch" | "use" | "text" | "image" | "foreignObject" => {
            !element.has_attribute("requiredExtensions")
                && element.attribute("systemLanguage").is_none_or(is_english)
        }
        _ => false,
    }
}

/// An element's `x` and `y`.
fn origin(style: &Style<'_>) -> Point {
    let units = &style.inherited.units;
    let x = style.get("x", |text| units.horizontal(text));
    Point::new(x.unwrap_or(0.0), style.get("y", |text| units.vertical(text)).unwrap_or(0.0))
}
