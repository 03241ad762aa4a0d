//! Reads style sheets and `style` attributes into flat lists of rules and declarations.

use super::condition;
use super::selector::Svg;
use super::value::{Parsed, next_part, rest};
use crate::error::Result;
use crate::import::svg::limits::SELECTOR_BYTES;
use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser, StyleSheetParser,
};
use selectors::SelectorList;
use selectors::parser::ParseRelative;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Declaration {
    pub name: Rc<str>,
    pub value: Rc<str>,
    pub is_important: bool,
}

pub struct Rule {
    pub selectors: SelectorList<Svg>,
    pub declarations: Vec<Declaration>,
    /// The rank of its `@layer`, or `None` if it is in no layer.
    pub layer: Option<usize>,
    /// A condition round it that depends on the viewer.
    pub doubt: Option<Rc<str>>,
}

/// What the rules round the present one say of it.
#[derive(Clone, Default)]
pub struct Scope {
    selectors: Option<SelectorList<Svg>>,
    /// The length of those selectors with every `&` written out.
    selector_bytes: usize,
    layer: Option<usize>,
    doubt: Option<Rc<str>>,
}

#[derive(Default)]
pub struct Sheet {
    pub rules: Vec<Rule>,
    /// The addresses of the sheets that it imports.
    pub imports: Vec<String>,
    layers: HashMap<String, usize>,
    longest_selector: usize,
    scope: Scope,
    /// Those read since the last rule was stored.
    declarations: Vec<Declaration>,
}

pub fn inline_declarations(style: &str) -> Vec<Declaration> {
    let mut sheet = Sheet::default();
    RuleBodyParser::new(&mut Parser::new(style), &mut sheet).for_each(drop);
    sheet.declarations
}

impl Sheet {
    /// Adds the rules of a `style` element that has this `media` attribute.
    pub fn add(&mut self, text: &str, media: &str) -> Result<()> {
        self.scope = Scope::default();
        if let Ok(scope) = self.scope_if(condition::media(media), "media", media) {
            self.scope = scope;
            StyleSheetParser::new(&mut Parser::new(text), self).for_each(drop);
        }
        SELECTOR_BYTES.check(self.longest_selector)
    }

    fn scope_if(&self, holds: Option<bool>, name: &str, condition: &str) -> Parsed<Scope> {
        let doubt = match holds {
            Some(false) => return Err(ParseError::custom(())),
            Some(true) => self.scope.doubt.clone(),
            None => Some(format!("@{name} {condition}").into()),
        };
        Ok(Scope { doubt, ..self.scope.clone() })
    }

    fn layer_rank(&mut self, name: &str) -> usize {
        let next = self.layers.len();
        let name = if name.is_empty() { next.to_string() } else { name.to_owned() };
        *self.layers.entry(name).or_insert(next)
    }

    fn read_block(&mut self, scope: Scope, input: &mut Parser<'_>) -> Parsed<()> {
        self.store_rule();
        let outer = std::mem::replace(&mut self.scope, scope);
        RuleBodyParser::new(input, self).for_each(drop);
        self.store_rule();
        self.scope = outer;
        Ok(())
    }

    fn store_rule(&mut self) {
        let declarations = std::mem::take(&mut self.declarations);
        if let Some(selectors) = self.scope.selectors.clone().filter(|_| !declarations.is_empty()) {
            let Scope { layer, ref doubt, .. } = self.scope;
            self.rules.push(Rule { selectors, declarations, layer, doubt: doubt.clone() });
        }
    }
}

impl<'i> DeclarationParser<'i> for Sheet {
    type Declaration = ();
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<()> {
        let (mut value, mut end, mut is_important) = (String::new(), input.position(), false);
        while let Some(part) = next_part(input) {
            match part {
                "!" => {
                    input.expect_ident_matching("important")?;
                    is_important = true;
                }
                // It is a nested rule, such as `a:hover {}`.
                _ if part.starts_with('{') => return Err(ParseError::custom(())),
                _ if !value.is_empty() && input.slice_from(end).len() > part.len() => {
                    value.extend([" ", part]);
                }
                _ => value.push_str(part),
            }
            end = input.position();
        }
        let name =
            if name.starts_with("--") { name.to_string() } else { name.to_ascii_lowercase() };
        self.declarations.push(Declaration {
            name: name.into(),
            value: value.into(),
            is_important,
        });
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for Sheet {
    type Prelude = Scope;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Scope> {
        let parent = self.scope.selectors.as_ref();
        let relative = if parent.is_some() { ParseRelative::ForNesting } else { ParseRelative::No };
        let (mut selectors, mut selector_bytes) = (Vec::new(), 0);
        for text in input.parse_comma_separated(|one| Parsed::Ok(rest(one).trim()))? {
            let parents = text.matches('&').count().max(1);
            let bytes =
                parents.saturating_mul(self.scope.selector_bytes).saturating_add(text.len());
            if SELECTOR_BYTES.check(bytes).is_err() {
                self.longest_selector = bytes;
            } else if let Ok(own) = SelectorList::parse(&Svg, &mut Parser::new(text), relative) {
                let whole = parent.map(|parent| own.replace_parent_selector(parent));
                selectors.extend_from_slice(whole.unwrap_or(own).slice());
                selector_bytes += bytes;
            }
        }
        if selectors.is_empty() {
            return Err(ParseError::custom(()));
        }
        let selectors = Some(SelectorList::from_iter(selectors.into_iter()));
        Ok(Scope { selectors, selector_bytes, ..self.scope.clone() })
    }

    fn parse_block(&mut self, scope: Scope, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.read_block(scope, input)
    }
}

impl<'i> AtRuleParser<'i> for Sheet {
    type Prelude = Scope;
    type AtRule = ();
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<Scope> {
        let (name, text) = (name.to_ascii_lowercase(), rest(input).trim());
        let holds = match &*name {
            "media" => condition::media(text),
            "supports" => condition::supports(text),
            "container" | "scope" => None,
            "layer" => {
                let ranks: Vec<_> =
                    text.split(',').map(|one| self.layer_rank(one.trim())).collect();
                return Ok(Scope { layer: ranks.first().copied(), ..self.scope.clone() });
            }
            "import" => {
                let mut import = Parser::new(text);
                let address = import.expect_url_or_string()?.to_string();
                self.imports.extend((rest(&mut import).trim() != "print").then_some(address));
                Some(false)
            }
            _ => Some(false),
        };
        self.scope_if(holds, &name, text)
    }

    fn parse_block(&mut self, scope: Scope, _: &ParserState, input: &mut Parser<'i>) -> Parsed<()> {
        self.read_block(scope, input)
    }
}

impl RuleBodyItemParser<'_, (), ()> for Sheet {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        true
    }
}
