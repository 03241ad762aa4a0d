//! Lengths in any CSS unit, `calc()` and font sizes.

use super::value::{function, keyword, parts};
use kurbo::Size;

/// A browser's `medium` font size, in user units.
const MEDIUM: f64 = 16.0;
const INCH: f64 = 96.0;
const DEEPEST_CALC: usize = 8;

/// What relative lengths are measured by, in user units.
#[derive(Clone, Copy)]
pub struct Units {
    /// The nearest viewport, for percentages.
    pub viewport: Size,
    /// The root's width and height, for `vw` and `vh`.
    pub window: Size,
    pub font_size: f64,
    pub root_font_size: f64,
}

impl Units {
    pub fn new(window: Size) -> Self {
        Self { viewport: window, window, font_size: MEDIUM, root_font_size: MEDIUM }
    }

    pub fn horizontal(&self, text: &str) -> Option<f64> {
        self.length(text, self.viewport.width)
    }

    pub fn vertical(&self, text: &str) -> Option<f64> {
        self.length(text, self.viewport.height)
    }

    /// A radius or a stroke's width, whose percentage is of the viewport's normalised diagonal.
    pub fn diagonal(&self, text: &str) -> Option<f64> {
        self.length(text, (self.viewport.to_vec2().hypot2() / 2.0).sqrt())
    }

    /// A length in user units. A percentage is of `whole`.
    pub fn length(&self, text: &str, whole: f64) -> Option<f64> {
        self.term(text.trim(), whole, 0).filter(|length| length.is_finite())
    }

    /// The size that `font-size` gives, where `self` has the parent's.
    pub fn parse_font_size(&self, text: &str) -> Option<f64> {
        let named = [
            ("xx-small", 9.0),
            ("x-small", 10.0),
            ("small", 13.0),
            ("medium", MEDIUM),
            ("large", 18.0),
            ("x-large", 24.0),
            ("xx-large", 32.0),
            ("xxx-large", 48.0),
            ("smaller", self.font_size / 1.2),
            ("larger", self.font_size * 1.2),
        ];
        self.length(text, self.font_size).filter(|&size| size >= 0.0).or(keyword(text, &named))
    }

    fn term(&self, text: &str, whole: f64, depth: usize) -> Option<f64> {
        let Some((name, inner)) = function(text).filter(|_| depth < DEEPEST_CALC) else {
            return self.dimension(text, whole);
        };
        let inner: Vec<_> = parts(inner).collect();
        let sums = inner.split(|&part| part == ",").map(|sum| self.sum(sum, whole, depth + 1));
        match (&*name, &sums.collect::<Option<Vec<_>>>()?[..]) {
            ("calc" | "", &[only]) => Some(only),
            ("min", all) => all.iter().copied().reduce(f64::min),
            ("max", all) => all.iter().copied().reduce(f64::max),
            ("clamp", &[low, value, high]) => Some(value.min(high).max(low)),
            _ => None,
        }
    }

    fn sum(&self, parts: &[&str], whole: f64, depth: usize) -> Option<f64> {
        let (first, rest) = parts.split_first()?;
        let (mut sum, mut product) = (0.0, self.term(first, whole, depth)?);
        for pair in rest.chunks(2) {
            let operand = self.term(pair.get(1)?, whole, depth)?;
            (sum, product) = match pair[0] {
                "*" => (sum, product * operand),
                "/" => (sum, product / operand),
                "+" => (sum + product, operand),
                "-" => (sum + product, -operand),
                _ => return None,
            };
        }
        Some(sum + product)
    }

    /// No font is loaded, so `ex`, `ch`, `cap` and `lh` take typical shares of an em.
    fn dimension(&self, text: &str, whole: f64) -> Option<f64> {
        let digits = text.trim_end_matches(|last: char| last.is_ascii_alphabetic() || last == '%');
        let number: f64 = digits.parse().ok()?;
        let unit = text[digits.len()..].to_ascii_lowercase();
        let (em, unit) = match unit.strip_prefix('r') {
            Some(unit @ ("em" | "ex" | "ch" | "ic" | "cap" | "lh")) => (self.root_font_size, unit),
            _ => (self.font_size, &*unit),
        };
        // A still picture's small, large and dynamic viewports are all one.
        let unit =
            unit.strip_prefix(['s', 'l', 'd']).filter(|u| u.starts_with('v')).unwrap_or(unit);
        let (size, count) = match unit {
            "" | "px" => (1.0, 1.0),
            "%" => (whole, 100.0),
            "in" => (INCH, 1.0),
            "cm" => (INCH, 2.54),
            "mm" => (INCH, 25.4),
            "q" => (INCH, 101.6),
            "pt" => (INCH, 72.0),
            "pc" => (INCH, 6.0),
            "em" | "ic" => (em, 1.0),
            "ex" | "ch" => (em, 2.0),
            "cap" => (0.7 * em, 1.0),
            "lh" => (1.2 * em, 1.0),
            "vw" | "vi" => (self.window.width, 100.0),
            "vh" | "vb" => (self.window.height, 100.0),
            "vmin" => (self.window.min_side(), 100.0),
            "vmax" => (self.window.max_side(), 100.0),
            _ => return None,
        };
        Some(number * size / count)
    }
}
