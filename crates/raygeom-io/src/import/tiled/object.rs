//! An object, with what its template adds.

use super::element::Element;
use super::figure::{Figure, Outline};
use super::gid::Gid;
use super::mark::Marks;
use super::tileset::{Tile, Tilesets};
use crate::Properties;
use crate::error::Result;
use glam::DVec2;
use std::rc::Rc;

/// What it has from a template is shared, since a map may use one a million times.
#[derive(Default)]
pub(super) struct MapObject {
    pub id: String,
    pub name: Rc<str>,
    pub class: Rc<str>,
    pub position: DVec2,
    pub size: DVec2,
    pub degrees: f64,
    /// There is none for a rectangle.
    pub outline: Option<Outline>,
    pub gid: Option<Gid>,
    /// The tilesets that the tile's number counts through, if they are a template's and not the map's.
    pub tilesets: Option<Rc<Tilesets>>,
    pub marks: Marks,
    /// Its own, and then its template's.
    pub properties: Vec<Properties>,
}

impl MapObject {
    /// What the element does not say is as in `template`.
    pub fn new(element: &Element, properties: Properties, template: &Self) -> Result<Self> {
        let pair = |[x, y]: [&str; 2], usual: DVec2| -> Result<_> {
            Ok(DVec2::new(
                element.number(x)?.unwrap_or(usual.x),
                element.number(y)?.unwrap_or(usual.y),
            ))
        };
        let gid = element.whole("gid")?.map(Gid);
        let name = element.get("name").map_or_else(|| template.name.clone(), Rc::from);
        let class = element.class().map_or_else(|| template.class.clone(), Rc::from);
        Ok(Self {
            id: element.word("id").to_owned(),
            position: pair(["x", "y"], template.position)?,
            size: pair(["width", "height"], template.size)?,
            degrees: element.number("rotation")?.unwrap_or(template.degrees),
            outline: Outline::of(element)?.or_else(|| template.outline.clone()),
            gid: gid.or(template.gid),
            tilesets: template.tilesets.clone().filter(|_| gid.is_none()),
            marks: Marks::of_object(&name, &class, &properties).over(template.marks),
            properties: [properties]
                .into_iter()
                .chain(template.properties.iter().cloned())
                .collect(),
            name,
            class,
        })
    }

    /// Its class, which is its tile's if it has none.
    pub fn class_or<'a>(&'a self, tile: &'a Tile) -> &'a str {
        if self.class.is_empty() { &tile.label.class } else { &self.class }
    }

    /// Its shape, unless it is a point or a piece of text.
    pub fn figure(&self) -> Option<Figure> {
        Some(match &self.outline {
            Some(Outline::Polygon(points)) => Figure::Polygon(points.clone()),
            Some(Outline::Polyline(points)) => Figure::Polyline(points.clone()),
            Some(Outline::Text | Outline::Point) => return None,
            _ if self.size == DVec2::ZERO => return None,
            Some(Outline::Ellipse) => Figure::Ellipse(self.size),
            Some(Outline::Capsule) => Figure::Capsule(self.size),
            None => Figure::Rectangle(self.size),
        })
    }
}
