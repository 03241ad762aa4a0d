//! Computed styles: inheritance, variables and the meaning of each inherited property.

use super::cascade::Cascade;
use super::length::Units;
use super::paint::{Paint, Source};
use super::sheet::Declaration;
use super::value::{keyword, next_part, parts, url};
use crate::error::Result;
use crate::import::gather::Gather;
use crate::import::svg::document::{Element, Ids, tag};
use crate::import::svg::geometry::FillRule;
use crate::printable::excerpt;
use cssparser::Parser;
use kurbo::{Cap, Join, Size};
use roxmltree::NodeId;
use std::collections::HashMap;
use std::rc::Rc;

/// More `var()` than this in one value are taken for a cycle.
const MOST_SUBSTITUTIONS: usize = 32;

/// The properties that an element passes to its children.
#[derive(Clone)]
pub struct Inherited<'x> {
    pub units: Units,
    pub color: Paint,
    pub fill: Source<'x>,
    pub fill_opacity: f32,
    pub fill_rule: FillRule,
    pub clip_rule: FillRule,
    pub stroke: Source<'x>,
    pub stroke_opacity: f32,
    pub stroke_width: f64,
    pub cap: Cap,
    pub join: Join,
    pub is_dashed: bool,
    pub is_visible: bool,
    /// For a path's start, its middle vertices and its end.
    pub markers: [Option<Element<'x>>; 3],
    variables: Rc<HashMap<Rc<str>, Rc<str>>>,
}

impl Inherited<'_> {
    pub fn initial(window: Size) -> Self {
        Self {
            units: Units::new(window),
            color: Paint::BLACK,
            fill: Source::Color(Paint { is_default: true, ..Paint::BLACK }),
            fill_opacity: 1.0,
            fill_rule: FillRule::NonZero,
            clip_rule: FillRule::NonZero,
            stroke: Source::None,
            stroke_opacity: 1.0,
            stroke_width: 1.0,
            cap: Cap::Butt,
            join: Join::Miter,
            is_dashed: false,
            is_visible: true,
            markers: [None; 3],
            variables: Rc::default(),
        }
    }
}

#[derive(Clone)]
pub struct Style<'x> {
    pub inherited: Inherited<'x>,
    /// The element's own, from the weakest to the strongest, with variables substituted.
    declarations: Rc<[Declaration]>,
}

impl Style<'_> {
    /// The strongest valid value that the element itself has for a property.
    pub fn get<T>(&self, name: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        strongest(&self.declarations, &[name], |_, value| parse(value))
    }

    pub fn has(&self, name: &str, word: &str) -> bool {
        self.get(name, |value| Some(value.eq_ignore_ascii_case(word))) == Some(true)
    }

    pub fn opacity(&self, name: &str) -> Option<f32> {
        self.get(name, |text| parse_opacity(text, &self.inherited.units))
    }

    pub fn hides_overflow(&self) -> bool {
        !self.has("overflow", "visible") && !self.has("overflow", "auto")
    }

    pub fn is_displayed(&self) -> bool {
        const SHOWN: [&str; 8] =
            ["inline", "block", "flex", "grid", "contents", "table", "list-item", "flow"];
        let parse = |text: &str| match text.to_ascii_lowercase() {
            text if text == "none" => Some(false),
            text => SHOWN.iter().any(|start| text.starts_with(start)).then_some(true),
        };
        self.get("display", parse) != Some(false)
    }
}

/// The strongest valid value among a property and its shorthands. `None` stands for the inherited
/// value or, if the property is not inherited, for the initial one.
fn strongest<T>(
    declarations: &[Declaration],
    names: &[&str],
    parse: impl Fn(&str, &str) -> Option<T>,
) -> Option<T> {
    let candidates = declarations.iter().rev().filter(|found| names.contains(&&*found.name));
    for Declaration { name, value, .. } in candidates {
        let wide = [("inherit", false), ("unset", false), ("revert", false), ("initial", true)];
        match keyword(value, &wide) {
            Some(true) => return parse(name, initial_value(name)?),
            Some(false) => return None,
            None => match parse(name, value) {
                None => {}
                valid => return valid,
            },
        }
    }
    None
}

fn initial_value(inherited_property: &str) -> Option<&'static str> {
    Some(match inherited_property {
        "color" | "fill" => "black",
        "fill-opacity" | "stroke-opacity" | "stroke-width" => "1",
        "fill-rule" | "clip-rule" => "nonzero",
        "font-size" | "font" => "medium",
        "visibility" => "visible",
        "stroke-linecap" => "butt",
        "stroke-linejoin" => "miter",
        name if name.starts_with("stroke") || name.starts_with("marker") => "none",
        _ => return None,
    })
}

/// The steps in reading an element, which each copy takes again. Path data is parsed only once, and an
/// embedded image never.
fn reading_cost(element: Element<'_>, declarations: &[Declaration]) -> usize {
    let is_read = |name| !matches!((tag(element), name), (_, "d" | "points") | ("image", "href"));
    let attributes = element.attributes().filter(|own| is_read(own.name()));
    let values =
        attributes.map(|own| own.value()).chain(declarations.iter().map(|own| &*own.value));
    values.map(|value| 1 + value.len() / 8).sum()
}

fn parse_opacity(text: &str, units: &Units) -> Option<f32> {
    Some(units.length(text, 1.0)?.clamp(0.0, 1.0) as f32)
}

pub struct Styler<'x, 'i> {
    ids: &'i Ids<'x>,
    cascade: Cascade,
    /// The declarations of the elements that are drawn as copies.
    copied: HashMap<NodeId, Rc<[Declaration]>>,
    in_place: HashMap<NodeId, Style<'x>>,
    /// What the root inherits.
    pub initial: Inherited<'x>,
}

impl<'x, 'i> Styler<'x, 'i> {
    pub fn new(root: Element<'x>, ids: &'i Ids<'x>, gather: &mut Gather<'_>) -> Result<Self> {
        Ok(Self {
            ids,
            cascade: Cascade::new(root, gather)?,
            copied: HashMap::new(),
            in_place: HashMap::new(),
            initial: Inherited::initial(Size::new(100.0, 100.0)),
        })
    }

    /// The style of an element where it is defined. Markers, clip paths, masks and gradients inherit
    /// from there, and not from what uses them.
    pub fn in_place(&mut self, element: Element<'x>, gather: &mut Gather<'_>) -> Result<Style<'x>> {
        if let Some(style) = self.in_place.get(&element.id()) {
            self.cascade.spend(reading_cost(element, &style.declarations))?;
            return Ok(style.clone());
        }
        let parent = match element.parent_element() {
            Some(parent) => self.in_place(parent, gather)?.inherited,
            None => self.initial.clone(),
        };
        let style = self.compute(element, &parent, false, gather)?;
        self.in_place.insert(element.id(), style.clone());
        Ok(style)
    }

    pub fn compute(
        &mut self,
        element: Element<'x>,
        parent: &Inherited<'x>,
        is_copy: bool,
        gather: &mut Gather<'_>,
    ) -> Result<Style<'x>> {
        let mut declarations = match self.copied.get(&element.id()) {
            Some(declarations) => declarations.clone(),
            None => self.cascade.declarations(element, gather)?.into(),
        };
        if is_copy {
            self.copied.entry(element.id()).or_insert_with(|| declarations.clone());
        }
        self.cascade.spend(reading_cost(element, &declarations))?;

        let mut inherited = parent.clone();
        let is_variable = |found: &&Declaration| found.name.starts_with("--");
        if declarations.iter().any(|found| is_variable(&found)) {
            self.cascade.spend(inherited.variables.len() + 4 * declarations.len())?;
            let own = declarations.iter().filter(is_variable);
            Rc::make_mut(&mut inherited.variables)
                .extend(own.map(|found| (found.name.clone(), found.value.clone())));
        }
        if declarations.iter().any(|found| found.value.contains("var(")) {
            let properties = declarations.iter().filter(|found| !is_variable(found));
            declarations = properties
                .map(|found| self.substituted(found, &inherited, gather))
                .collect::<Result<_>>()?;
        }
        self.apply(&declarations, &mut inherited);
        if element.parent_element().is_none() {
            inherited.units.root_font_size = inherited.units.font_size;
        }
        Ok(Style { inherited, declarations })
    }

    /// Replaces each `var()` in a declaration.
    fn substituted(
        &self,
        declaration: &Declaration,
        inherited: &Inherited<'_>,
        gather: &mut Gather<'_>,
    ) -> Result<Declaration> {
        let (mut value, mut substitutions) = (declaration.value.to_string(), 0);
        while let Some(start) = value.find("var(") {
            let call = next_part(&mut Parser::new(&value[start..])).unwrap_or(&value[start..]);
            let inner = call[4..].strip_suffix(')').unwrap_or(&call[4..]);
            let (name, fallback) =
                inner.split_once(',').map_or((inner, None), |(a, b)| (a, Some(b)));
            let found = inherited.variables.get(name.trim()).map(|own| &**own).or(fallback);
            substitutions += 1;
            let Some(found) = found.filter(|_| substitutions <= MOST_SUBSTITUTIONS) else {
                // The web page that shows the drawing may set it.
                let is_paint = matches!(&*declaration.name, "fill" | "stroke");
                gather.warn(format!(
                    "the CSS variable {} has no value in this file, so the {} that uses it is {}",
                    excerpt(name.trim()),
                    declaration.name,
                    if is_paint { "taken as painted" } else { "ignored" }
                ));
                value = if is_paint { "var()" } else { "unset" }.to_owned();
                break;
            };
            self.cascade.spend(value.len() + found.len())?;
            value = [&value[..start], found.trim(), &value[start + call.len()..]].concat();
        }
        Ok(Declaration { value: value.into(), ..declaration.clone() })
    }

    fn apply(&self, own: &[Declaration], style: &mut Inherited<'x>) {
        let font_size = strongest(own, &["font-size", "font"], |name, text| {
            // In the shorthand, a bare number is a weight.
            let sizes = parts(text).filter(|part| name != "font" || part.parse::<f64>().is_err());
            sizes.into_iter().find_map(|part| style.units.parse_font_size(part))
        });
        style.units.font_size = font_size.unwrap_or(style.units.font_size);
        let units = style.units;

        fn set<T>(own: &[Declaration], name: &str, to: &mut T, parse: impl Fn(&str) -> Option<T>) {
            if let Some(value) = strongest(own, &[name], |_, text| parse(text)) {
                *to = value;
            }
        }
        let source = |text: &str| Source::parse(text, self.ids);
        let opacity = |text: &str| parse_opacity(text, &units);
        let rules = [("nonzero", FillRule::NonZero), ("evenodd", FillRule::EvenOdd)];
        let caps = [("butt", Cap::Butt), ("round", Cap::Round), ("square", Cap::Square)];
        let joins = [("miter", Join::Miter), ("round", Join::Round), ("bevel", Join::Bevel)];
        let visibilities = [("visible", true), ("hidden", false), ("collapse", false)];
        set(own, "color", &mut style.color, Paint::parse_color);
        set(own, "fill", &mut style.fill, source);
        set(own, "fill-opacity", &mut style.fill_opacity, opacity);
        set(own, "fill-rule", &mut style.fill_rule, |text| keyword(text, &rules));
        set(own, "clip-rule", &mut style.clip_rule, |text| keyword(text, &rules));
        set(own, "stroke", &mut style.stroke, source);
        set(own, "stroke-opacity", &mut style.stroke_opacity, opacity);
        set(own, "stroke-width", &mut style.stroke_width, |text| units.diagonal(text));
        set(own, "stroke-linecap", &mut style.cap, |text| keyword(text, &caps));
        set(own, "stroke-linejoin", &mut style.join, |text| keyword(text, &joins));
        set(own, "stroke-dasharray", &mut style.is_dashed, |text| {
            Some(parts(text).any(|dash| units.diagonal(dash).is_some_and(|length| length > 0.0)))
        });
        set(own, "visibility", &mut style.is_visible, |text| keyword(text, &visibilities));
        for (name, marker) in
            ["marker-start", "marker-mid", "marker-end"].into_iter().zip(&mut style.markers)
        {
            let find = |text: &str| self.ids.find(&url(text)?.0).filter(|&e| tag(e) == "marker");
            *marker =
                strongest(own, &[name, "marker"], |_, text| Some(find(text))).unwrap_or(*marker);
        }
    }
}
