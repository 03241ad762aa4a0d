//! Parsing XML within limits.

use crate::error::{Error, Result};
use crate::limits::{ATTRIBUTES, ENTITY_BYTES, NAMESPACES, NESTING, XML_NODES};
use roxmltree::{Document, ParsingOptions};
use xmlparser::{ElementEnd, EntityDefinition, StreamError, Token, Tokenizer};

/// Illustrator needs a DTD, so those are allowed. Nothing outside the text is ever loaded.
pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    check_size(text)?;
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: 3 * XML_NODES.most as u32,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            cut_short(text)
        }
        _ => Error::invalid(&error).at_line(error.pos().row),
    })
}

fn cut_short(text: &str) -> Error {
    Error::invalid("the file ends too soon; it may have been cut short")
        .at_line(text.lines().count())
}

/// roxmltree expands entities, and searches its lists of attributes, namespaces and entities from the
/// start each time, and the importers recurse into elements. So all of those are measured beforehand.
fn check_size(text: &str) -> Result<()> {
    let (mut elements, mut attributes, mut entities, mut longest_entity) = (0usize, 0usize, 0, 0);
    // The namespaces in scope in each open element, and in the present tag.
    let (mut open, mut namespaces) = (Vec::new(), 0usize);
    for token in Tokenizer::from(text) {
        match token.map_err(|error| syntax_error(error, text))? {
            Token::ElementStart { .. } => {
                (elements, attributes) = (elements + 1, 0);
                namespaces = open.last().copied().unwrap_or(0);
                XML_NODES.check(elements)?;
            }
            Token::Attribute { prefix, local, .. } => {
                attributes += 1;
                namespaces += usize::from(prefix == "xmlns" || local == "xmlns");
                NAMESPACES.check(namespaces)?;
                ATTRIBUTES.check(attributes)?;
            }
            Token::ElementEnd { end: ElementEnd::Open, .. } => {
                open.push(namespaces);
                NESTING.check(open.len())?;
            }
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => _ = open.pop(),
            Token::EntityDeclaration {
                definition: EntityDefinition::EntityValue(value),
                span,
                ..
            } => {
                if value.contains(['<', '&']) {
                    return Err(Error::unsupported(
                        "a declaration that holds markup or another entity is not read",
                    ));
                }
                (entities, longest_entity) = (entities + 1, longest_entity.max(span.len()));
            }
            _ => {}
        }
    }
    ENTITY_BYTES.check(longest_entity.max(entities).saturating_mul(text.matches('&').count()))
}

fn syntax_error(error: xmlparser::Error, text: &str) -> Error {
    use xmlparser::Error::{InvalidAttribute, InvalidCdata, InvalidComment, InvalidElement};
    match error {
        InvalidAttribute(cause, _)
        | InvalidCdata(cause, _)
        | InvalidComment(cause, _)
        | InvalidElement(cause, _)
            if cause == StreamError::UnexpectedEndOfStream =>
        {
            cut_short(text)
        }
        _ => Error::invalid(error).at_line(error.pos().row),
    }
}
