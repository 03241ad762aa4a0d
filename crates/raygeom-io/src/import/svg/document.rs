//! The elements of a drawing, and the references between them.

use roxmltree::Node;
use std::collections::HashMap;

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
pub(super) const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

pub(super) type Element<'x> = Node<'x, 'x>;

/// The element's tag name, or "" if it is in another namespace than SVG's.
pub(super) fn tag<'x>(element: Element<'x>) -> &'x str {
    let name = element.tag_name();
    if name.namespace().is_none_or(|space| space == SVG) { name.name() } else { "" }
}

pub(super) struct Ids<'x>(HashMap<&'x str, Element<'x>>);

impl<'x> Ids<'x> {
    /// If elements share an id, the first has it.
    pub fn new(root: Element<'x>) -> Self {
        let named = root.descendants().filter_map(|node| Some((node.attribute("id")?, node)));
        Self(named.rev().collect())
    }

    /// The element that a URL such as `#a` names in this file.
    pub fn find(&self, url: &str) -> Option<Element<'x>> {
        self.0.get(url.trim().strip_prefix('#')?).copied()
    }

    /// The target of an element's `href` or, failing that, its `xlink:href`.
    pub fn target_of(&self, element: Element<'x>) -> Option<Element<'x>> {
        let plain = element.attributes().find(|a| a.name() == "href" && a.namespace().is_none());
        self.find(plain.map(|link| link.value()).or(element.attribute((XLINK, "href")))?)
    }
}
