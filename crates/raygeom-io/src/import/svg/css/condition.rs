//! The conditions of `@media` and `@supports`, for a light colour screen of unknown size.

use super::value::{function, parts};

const DEEPEST: usize = 8;

/// Whether a media query list holds, or `None` if that depends on the viewer.
pub fn media(list: &str) -> Option<bool> {
    evaluate(&list.to_ascii_lowercase(), 0, &|feature| {
        let (name, value) = feature.split_once(':').unwrap_or((feature, ""));
        match (name.trim(), value.trim()) {
            ("color", "") => Some(true),
            ("prefers-color-scheme", value) => Some(value != "dark"),
            (name, value) if name.starts_with("prefers-") => Some(value == "no-preference"),
            ("forced-colors" | "inverted-colors" | "monochrome", value) => Some(value == "none"),
            _ => None,
        }
    })
}

/// Whether a feature query holds in a browser that has every standard feature.
pub fn supports(query: &str) -> Option<bool> {
    evaluate(&query.to_ascii_lowercase(), 0, &|feature| (!feature.starts_with('-')).then_some(true))
}

fn evaluate(text: &str, depth: usize, feature: &dyn Fn(&str) -> Option<bool>) -> Option<bool> {
    let term = |word: &str| match function(word) {
        Some((_, inner)) if inner.trim_start().starts_with('(') || inner.starts_with("not ") => {
            (depth < DEEPEST).then(|| evaluate(inner, depth + 1, feature))?
        }
        Some((_, inner)) => feature(inner.trim()),
        None => Some(matches!(word, "only" | "and" | "all" | "screen")),
    };
    let words: Vec<_> = parts(text).collect();
    let alternatives = words.split(|&word| word == "," || word == "or").map(|query| {
        let negated = query.strip_prefix(&["not"]);
        let terms = negated.unwrap_or(query).iter().map(|word| term(word));
        decided_by(false, terms).map(|holds| holds != negated.is_some())
    });
    decided_by(true, alternatives)
}

/// Three-valued logic: "or" if `decisive` is true, and "and" if it is false.
fn decided_by(decisive: bool, terms: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let terms: Vec<_> = terms.collect();
    if terms.contains(&Some(decisive)) {
        Some(decisive)
    } else {
        (!terms.contains(&None)).then_some(!decisive)
    }
}
