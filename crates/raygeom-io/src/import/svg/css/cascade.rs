//! The cascade: the declarations that apply to an element, from attributes, sheets and `style`.

use super::selector::{Matched, Svg};
use super::sheet::{Declaration, Rule, Sheet, inline_declarations};
use crate::error::Result;
use crate::import::gather::Gather;
use crate::import::svg::document::Element;
use crate::import::svg::limits::STYLE_STEPS;
use crate::printable::excerpt;
use selectors::matching::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode,
    SelectorCaches, matches_selector,
};
use selectors::parser::{Component, Selector};
use std::cell::Cell;
use std::collections::HashMap;

/// Whether a property bears on where a shape is or on how it shows. If so, the result says whether an
/// attribute of that name sets it too.
fn is_attribute(property: &str) -> Option<bool> {
    match property {
        "display" | "visibility" | "opacity" | "overflow" | "color" | "font-size" | "fill"
        | "fill-opacity" | "fill-rule" | "stroke" | "stroke-opacity" | "stroke-width"
        | "stroke-linecap" | "stroke-linejoin" | "stroke-dasharray" | "vector-effect"
        | "stop-color" | "stop-opacity" | "clip-path" | "clip-rule" | "mask" | "mask-type"
        | "marker-start" | "marker-mid" | "marker-end" | "transform" | "transform-origin" | "x"
        | "y" | "width" | "height" | "cx" | "cy" | "r" | "rx" | "ry" => Some(true),
        "transform-box" | "translate" | "rotate" | "scale" | "marker" | "font" | "d"
        | "mask-image" | "mix-blend-mode" | "background" | "background-color" => Some(false),
        _ => property.starts_with("--").then_some(false),
    }
}

/// What an element must have for a selector's last compound to match it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Subject {
    Any,
    Tag(String),
    Class(String),
    Id(String),
}

impl Subject {
    fn of(selector: &Selector<Svg>) -> Self {
        let subjects = selector.iter().map(|component| match component {
            Component::LocalName(tag) => Self::Tag(tag.name.0.clone()),
            Component::Class(class) => Self::Class(class.0.clone()),
            Component::ID(id) => Self::Id(id.0.clone()),
            _ => Self::Any,
        });
        subjects.max().unwrap_or(Self::Any)
    }
}

pub struct Cascade {
    rules: Vec<Rule>,
    /// Each selector with the index of its rule, so that an element is tried against few of them.
    by_subject: HashMap<Subject, Vec<(Selector<Svg>, usize)>>,
    caches: SelectorCaches,
    steps: Cell<u64>,
}

impl Cascade {
    pub fn new(root: Element<'_>, gather: &mut Gather<'_>) -> Result<Self> {
        let mut sheet = Sheet::default();
        for node in root.document().descendants() {
            if let Some(link) = node.pi().filter(|pi| pi.target == "xml-stylesheet") {
                sheet.imports.extend(link.value.filter(|v| !v.contains("xsl")).map(str::to_owned));
            } else if node.tag_name().name() == "style"
                && node.attribute("type").is_none_or(|kind| matches!(kind, "" | "text/css"))
            {
                let parts = node.children().filter(Element::is_text).filter_map(|part| part.text());
                sheet.add(&parts.collect::<String>(), node.attribute("media").unwrap_or("all"))?;
            }
        }
        // Web fonts are the usual import, and they only change text.
        for address in sheet.imports.iter().filter(|address| !address.contains("font")) {
            gather.warn(format!(
                "the style sheet {:?} is in another file, so it is not applied",
                excerpt(address)
            ));
        }
        let mut cascade = Self {
            rules: Vec::new(),
            by_subject: HashMap::new(),
            caches: SelectorCaches::default(),
            steps: Cell::new(0),
        };
        for mut rule in sheet.rules {
            rule.declarations.retain(|found| is_attribute(&found.name).is_some());
            if !rule.declarations.is_empty() {
                cascade.spend(8 * rule.selectors.len())?;
                for selector in rule.selectors.slice() {
                    let entry = (selector.clone(), cascade.rules.len());
                    cascade.by_subject.entry(Subject::of(selector)).or_default().push(entry);
                }
                cascade.rules.push(rule);
            }
        }
        Ok(cascade)
    }

    /// Counts work that a small file could multiply, in steps of about one comparison.
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps as u64));
        STYLE_STEPS.check(self.steps.get())
    }

    /// An element's declarations, from the weakest to the strongest.
    pub fn declarations(
        &mut self,
        element: Element<'_>,
        gather: &mut Gather<'_>,
    ) -> Result<Vec<Declaration>> {
        let mut all = Vec::new();
        for index in self.matching_rules(element)? {
            let rule = &self.rules[index];
            self.spend(4 * rule.declarations.len())?;
            match &rule.doubt {
                None => all.extend_from_slice(&rule.declarations),
                Some(condition) => gather.warn(format!(
                    "{:?} depends on the viewer, so the styles under it are not applied",
                    excerpt(condition)
                )),
            }
        }
        let inline = element.attribute("style").map(inline_declarations).unwrap_or_default();
        all.extend(inline.into_iter().filter(|found| is_attribute(&found.name).is_some()));
        all.sort_by_key(|found| found.is_important);
        // On any other element, these size a CSS box and not the geometry.
        if !matches!(element.tag_name().name(), "rect" | "image") {
            all.retain(|found| !matches!(&*found.name, "x" | "y" | "width" | "height"));
        }
        let attributes = element
            .attributes()
            .filter(|own| own.namespace().is_none() && is_attribute(own.name()) == Some(true))
            .map(|own| Declaration {
                name: own.name().into(),
                value: own.value().trim().into(),
                is_important: false,
            });
        Ok(attributes.chain(all).collect())
    }

    /// The indices of the rules that match an element, from the weakest to the strongest.
    fn matching_rules(&mut self, element: Element<'_>) -> Result<Vec<usize>> {
        if self.rules.is_empty() {
            return Ok(Vec::new());
        }
        let classes = element.attribute("class").unwrap_or_default().split_whitespace();
        let subjects = [Subject::Any, Subject::Tag(element.tag_name().name().to_owned())]
            .into_iter()
            .chain(classes.map(|class| Subject::Class(class.to_owned())))
            .chain(element.attribute("id").map(|id| Subject::Id(id.to_owned())));
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut self.caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let (matched, mut found) = (Matched { element, steps: &self.steps }, Vec::new());
        for (selector, index) in subjects.filter_map(|key| self.by_subject.get(&key)).flatten() {
            if matches_selector(selector, 0, None, matched, &mut context) {
                let layer = self.rules[*index].layer.unwrap_or(usize::MAX);
                found.push((layer, selector.specificity(), *index));
            }
            self.steps.set(self.steps.get() + selector.len() as u64);
            STYLE_STEPS.check(self.steps.get())?;
        }
        found.sort_unstable();
        Ok(found.into_iter().map(|(.., index)| index).collect())
    }
}
