//! Splits a CSS value into its parts. They stay text, because cssparser's numbers are only `f32`.

use cssparser::{ParseError, Parser, Token};

pub type Parsed<T> = Result<T, ParseError<()>>;

/// Consumes the rest of the input and returns its text.
pub fn rest<'i>(input: &mut Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start)
}

/// The top-level tokens of a value, commas included. A function or a bracketed block is one part.
pub fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut input = Parser::new(text);
    std::iter::from_fn(move || next_part(&mut input))
}

pub fn next_part<'i>(input: &mut Parser<'i>) -> Option<&'i str> {
    input.skip_whitespace();
    let start = input.position();
    if matches!(
        input.next().ok()?,
        Token::Function(_)
            | Token::ParenthesisBlock
            | Token::SquareBracketBlock
            | Token::CurlyBracketBlock
    ) {
        input.parse_nested_block(|inner| Parsed::Ok(rest(inner))).ok()?;
    }
    Some(input.slice_from(start))
}

/// The lower-case name of a function and the text in its brackets. Bare brackets have the name "".
pub fn function(part: &str) -> Option<(String, &str)> {
    let (name, arguments) = part.strip_suffix(')')?.split_once('(')?;
    Some((name.to_ascii_lowercase(), arguments))
}

/// The parts of a list that is separated by commas or spaces.
pub fn arguments(text: &str) -> Vec<&str> {
    parts(text).filter(|&part| part != ",").collect()
}

/// The address in a leading `url()`, and the text after it.
pub fn url(text: &str) -> Option<(String, &str)> {
    let mut input = Parser::new(text);
    let address = input.expect_url().ok()?.to_string();
    Some((address, rest(&mut input).trim()))
}

/// The value that a table gives for a keyword, ignoring case.
pub fn keyword<T: Copy>(text: &str, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|&(_, value)| value)
}
