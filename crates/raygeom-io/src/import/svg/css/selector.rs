//! Connects the `selectors` crate to roxmltree's elements.

use crate::import::svg::document::Element;
use crate::import::svg::limits::STYLE_STEPS;
use cssparser::{ParseError, ToCss};
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};
use selectors::parser::{NonTSPseudoClass, PseudoElement, SelectorParseErrorKind};
use selectors::{OpaqueElement, SelectorImpl};
use std::cell::Cell;
use std::fmt;

/// Any name or value in a selector.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name(pub String);

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Only Bloom filters use the hash, and matching is given none.
impl precomputed_hash::PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

impl PseudoElement for Name {}

impl NonTSPseudoClass for Name {
    fn is_active_or_hover(&self) -> bool {
        false
    }
    fn is_user_action_state(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug)]
pub struct Svg;

impl SelectorImpl for Svg {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Name;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = Name;
    type PseudoElement = Name;
}

impl selectors::Parser<'_> for Svg {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }
    fn parse_is_and_where(&self) -> bool {
        true
    }
    fn parse_has(&self) -> bool {
        true
    }
    fn parse_parent_selector(&self) -> bool {
        true
    }
    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<Name, ParseError<Self::Error>> {
        Ok(name.into())
    }
    fn namespace_for_prefix(&self, prefix: &Name) -> Option<Name> {
        Some(prefix.clone())
    }
}

/// An element as a selector sees it. Once the steps have run out it has no relatives and no
/// attributes, which ends any backtracking.
#[derive(Clone, Copy, Debug)]
pub struct Matched<'x, 's> {
    pub element: Element<'x>,
    pub steps: &'s Cell<u64>,
}

impl<'x> Matched<'x, '_> {
    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps as u64);
        self.steps.get() <= STYLE_STEPS.most
    }

    fn first_of(&self, nodes: impl Iterator<Item = Element<'x>>) -> Option<Self> {
        let element = nodes.take_while(|_| self.spend(4)).find(Element::is_element)?;
        Some(Self { element, ..*self })
    }

    fn attribute(&self, name: &str, in_namespace: Option<bool>) -> Option<&'x str> {
        self.spend(1 + self.element.attributes().len() / 2).then_some(())?;
        let found = self.element.attributes().find(|own| {
            own.name() == name && in_namespace.is_none_or(|is| is == own.namespace().is_some())
        });
        found.map(|own| own.value()).filter(|value| self.spend(value.len() / 4))
    }
}

impl selectors::Element for Matched<'_, '_> {
    type Impl = Svg;

    fn opaque(&self) -> OpaqueElement {
        let text = self.element.document().input_text();
        OpaqueElement::new(&text.as_bytes()[self.element.range().start])
    }
    fn parent_element(&self) -> Option<Self> {
        self.first_of(self.element.ancestors().skip(1))
    }
    fn prev_sibling_element(&self) -> Option<Self> {
        self.first_of(self.element.prev_siblings().skip(1))
    }
    fn next_sibling_element(&self) -> Option<Self> {
        self.first_of(self.element.next_siblings().skip(1))
    }
    fn first_element_child(&self) -> Option<Self> {
        self.first_of(self.element.children())
    }
    fn has_local_name(&self, name: &Name) -> bool {
        self.spend(1) && self.element.tag_name().name() == name.0
    }
    fn has_namespace(&self, _: &Name) -> bool {
        true
    }
    fn is_same_type(&self, other: &Self) -> bool {
        self.element.tag_name() == other.element.tag_name()
    }
    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Name>,
        name: &Name,
        operation: &AttrSelectorOperation<&Name>,
    ) -> bool {
        let in_namespace = match namespace {
            NamespaceConstraint::Any => None,
            NamespaceConstraint::Specific(prefix) => Some(!prefix.0.is_empty()),
        };
        self.attribute(&name.0, in_namespace).is_some_and(|value| operation.eval_str(value))
    }
    fn has_id(&self, id: &Name, _: CaseSensitivity) -> bool {
        self.attribute("id", Some(false)) == Some(&id.0)
    }
    fn has_class(&self, class: &Name, _: CaseSensitivity) -> bool {
        self.attribute("class", Some(false))
            .is_some_and(|classes| classes.split_whitespace().any(|own| own == class.0))
    }
    /// A picture that nobody points at has no state such as `:hover`.
    fn match_non_ts_pseudo_class(&self, class: &Name, _: &mut MatchingContext<Svg>) -> bool {
        matches!(&*class.0, "link" | "any-link") && self.is_link()
    }
    fn is_link(&self) -> bool {
        self.element.tag_name().name() == "a" && self.attribute("href", None).is_some()
    }
    fn is_empty(&self) -> bool {
        !self.element.has_children()
    }
    fn is_root(&self) -> bool {
        self.element.parent_element().is_none()
    }

    // An SVG file has no HTML, shadow trees or pseudo-elements.
    fn is_html_element_in_html_document(&self) -> bool {
        false
    }
    fn is_html_slot_element(&self) -> bool {
        false
    }
    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }
    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }
    fn first_element_child_in_shadow_tree(&self) -> Option<Self> {
        None
    }
    fn is_pseudo_element(&self) -> bool {
        false
    }
    fn match_pseudo_element(&self, _: &Name, _: &mut MatchingContext<Svg>) -> bool {
        false
    }
    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }
    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }
    fn is_part(&self, _: &Name) -> bool {
        false
    }
    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}
    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
