use std::borrow::Cow;
use std::fmt::{self, Write};

/// Prints something with its control characters written out, as `\u{1b}`. Text from a file could
/// otherwise clear a terminal, or forge a line of a message.
#[derive(Debug)]
pub struct Printable<T>(pub T);

impl<T: fmt::Display> fmt::Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|character| {
            if character.is_control() {
                write!(f, "{}", character.escape_debug())
            } else {
                f.write_char(character)
            }
        })
    }
}

/// As much of a file's text as a message needs.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 200;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns JSON with those control characters escaped too that it allows in a string, and a terminal obeys.
pub fn make_json_printable(json: &str) -> Cow<'_, str> {
    if !json.contains(char::is_control) {
        return json.into();
    }
    let escaped = |character: char| {
        if character.is_control() {
            format!("\\u{:04x}", u32::from(character))
        } else {
            character.into()
        }
    };
    json.chars().map(escaped).collect::<String>().into()
}
