//! What a shape's own names, and those of the groups round it, say about it.

use crate::error::Result;
use crate::import::gather::{Gather, Layer};
use crate::import::names::is_solid_name;
use crate::import::svg::document::{Element, INKSCAPE, tag};
use crate::limits::Tally;
use crate::{Label, Properties, Value};
use std::cell::OnceCell;
use std::rc::Rc;

/// A layer that enters the report only when something on it is taken or skipped.
struct LazyLayer<'x> {
    name: Option<&'x str>,
    layer: OnceCell<Layer>,
}

#[derive(Clone)]
pub struct Naming<'x> {
    /// The shape's own id. A part of a copy has the id, name and class of its `use`.
    id: &'x str,
    /// The innermost name and the innermost class.
    pub name: &'x str,
    class: &'x str,
    properties: Properties,
    layer: Rc<LazyLayer<'x>>,
    /// The innermost name that marks it as solid.
    pub solid_name: Option<&'x str>,
    /// True if that name is the shape's own, and not a group's.
    pub is_marked_itself: bool,
    /// True if it is named as a door, or is in a group that is.
    pub is_door: bool,
    /// The innermost of its own and its groups' names that the options ask for.
    pub picked_by: Option<&'x str>,
}

impl<'x> Naming<'x> {
    /// The root says nothing about any one shape, so its names are not passed down.
    pub fn root() -> Self {
        Self {
            id: "",
            name: "",
            class: "",
            properties: Properties::default(),
            layer: Rc::new(LazyLayer { name: None, layer: OnceCell::new() }),
            solid_name: None,
            is_marked_itself: false,
            is_door: false,
            picked_by: None,
        }
    }

    pub fn enter(
        &self,
        element: Element<'x>,
        is_copy: bool,
        label_bytes: &mut Tally,
        gather: &mut Gather<'_>,
    ) -> Result<Self> {
        let (id, label) = (element.attribute("id"), element.attribute((INKSCAPE, "label")));
        let class = element.attribute("class").unwrap_or_default();
        let names = || id.into_iter().chain(label).chain(class.split_whitespace());
        let mut inner = self.clone();
        if let Some(name) = names().find(|name| is_solid_name(name)) {
            let is_shape = !matches!(tag(element), "g" | "a" | "svg" | "switch" | "use" | "symbol");
            (inner.solid_name, inner.is_marked_itself, inner.is_door) =
                (Some(name), is_shape, false);
        } else if let Some(name) = names().find(|name| is_door_name(name)) {
            inner.is_door = true;
            inner.picked_by = gather.picks(name).then_some(name).or(inner.picked_by);
        }
        if is_copy {
            return Ok(inner);
        }

        let data = element.attributes().filter_map(|attribute| {
            Some((attribute.name().strip_prefix("data-")?, Value::from(attribute.value())))
        });
        inner.properties = data.collect::<Properties>().over(&self.properties, label_bytes)?;
        inner.id = id.unwrap_or_default();
        inner.class = if class.is_empty() { self.class } else { class };
        if let Some(name) = label.or(id).filter(|name| !name.is_empty()) {
            inner.name = name;
            inner.picked_by = gather.picks(name).then_some(name).or(inner.picked_by);
            // Inkscape marks its layers. For other editors, a layer is the outermost named group.
            if element.attribute((INKSCAPE, "groupmode")) == Some("layer")
                || (tag(element) == "g" && self.layer.name.is_none())
            {
                inner.layer = Rc::new(LazyLayer { name: Some(name), layer: OnceCell::new() });
            }
        }
        Ok(inner)
    }

    /// True if a name says that it is solid. A door in a group of walls is an opening.
    pub fn is_marked(&self) -> bool {
        self.solid_name.is_some() && !self.is_door
    }

    pub fn layer(&self, gather: &mut Gather<'_>) -> Layer {
        *self.layer.layer.get_or_init(|| gather.layer(self.layer.name.unwrap_or("(top level)")))
    }

    pub fn label(&self) -> Label {
        Label {
            class: self.class.to_owned(),
            id: self.id.to_owned(),
            properties: self.properties.clone(),
            ..Label::named(self.name)
        }
    }
}

/// True for `Doors`, `door_2`, `FrontDoor` and `swing`, and false for `outdoor` and `door_wall`.
fn is_door_name(name: &str) -> bool {
    let mut spaced = String::new();
    for letter in name.chars().take(60) {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    let spaced = spaced.to_lowercase();
    let has =
        |stems: &[&str]| spaced.split(' ').any(|word| stems.contains(&word.trim_end_matches('s')));
    has(&["door", "doorway", "doorswing", "swing"]) && !has(&["wall", "frame", "jamb"])
}
