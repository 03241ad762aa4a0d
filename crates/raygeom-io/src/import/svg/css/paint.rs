//! Colours, and what a fill or a stroke may be painted with.

use super::value::{function, keyword, parts, url};
use crate::import::svg::document::{Element, Ids};
use glam::Vec3;

/// Colours whose channels all differ by less than this look alike: 8 steps of 255.
const ALIKE: f32 = 8.5 / 255.0;

#[derive(Clone, Copy)]
pub struct Paint {
    /// sRGB from 0 to 1. A gradient has the mean of its stops.
    pub color: Vec3,
    pub alpha: f32,
    /// False for a gradient, a pattern or a colour that is not known.
    pub is_uniform: bool,
    /// True for a pattern, through which the background may show.
    pub is_pattern: bool,
    /// True for the black fill of a shape that is given none.
    pub is_default: bool,
}

impl Paint {
    pub const BLACK: Self = Self {
        color: Vec3::ZERO,
        alpha: 1.0,
        is_uniform: true,
        is_pattern: false,
        is_default: false,
    };
    pub const UNKNOWN: Self = Self { color: Vec3::splat(0.5), is_uniform: false, ..Self::BLACK };

    pub fn parse_color(text: &str) -> Option<Self> {
        let [r, g, b, alpha] = color::parse_color(select_light_color(text))
            .ok()?
            .to_alpha_color::<color::Srgb>()
            .components;
        Some(Self { color: Vec3::new(r, g, b).clamp(Vec3::ZERO, Vec3::ONE), alpha, ..Self::BLACK })
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { alpha: self.alpha * opacity, ..self }
    }

    pub fn shows(&self) -> bool {
        self.alpha > 0.0
    }

    /// True if what it covers cannot be made out.
    pub fn is_opaque(&self) -> bool {
        self.alpha > 1.0 - ALIKE
    }

    pub fn looks_like(&self, color: Vec3) -> bool {
        self.is_uniform && self.color.abs_diff_eq(color, ALIKE)
    }

    /// The difference in Rec. 601 luma that it makes when painted over a colour, from 0 to 1.
    pub fn contrast(&self, under: Vec3) -> f32 {
        self.alpha * (self.color - under).dot(Vec3::new(0.299, 0.587, 0.114)).abs()
    }
}

/// Returns the first argument of `light-dark()`, which draw.io writes for every colour, or any other text as it is.
fn select_light_color(text: &str) -> &str {
    match function(text) {
        Some((name, arguments)) if name == "light-dark" => parts(arguments).next().unwrap_or(text),
        _ => text,
    }
}

/// The value of `fill` or `stroke`, as it is inherited.
#[derive(Clone, Copy)]
pub enum Source<'x> {
    None,
    Color(Paint),
    CurrentColor,
    ContextFill,
    ContextStroke,
    /// A gradient or a pattern.
    Server(Element<'x>),
    OtherFile,
}

impl<'x> Source<'x> {
    pub fn parse(text: &str, ids: &Ids<'x>) -> Option<Self> {
        let Some((address, fallback)) = url(text) else { return Self::parse_plain(text) };
        Some(match (ids.find(&address), Self::parse_plain(fallback)) {
            (Some(server), _) => Self::Server(server),
            (None, Some(fallback)) => fallback,
            (None, None) if address.starts_with('#') => Self::None,
            (None, None) => Self::OtherFile,
        })
    }

    fn parse_plain(text: &str) -> Option<Self> {
        let keywords = [
            ("none", Self::None),
            ("currentcolor", Self::CurrentColor),
            ("context-fill", Self::ContextFill),
            ("context-stroke", Self::ContextStroke),
        ];
        // SVG 1.1 allows a colour to be followed by the same colour in an ICC profile.
        let text = select_light_color(text.split(" icc-color").next()?);
        keyword(text, &keywords)
            .or_else(|| Paint::parse_color(text).map(Self::Color))
            // Any other function, such as color-mix(), is some colour.
            .or_else(|| function(text).map(|_| Self::Color(Paint::UNKNOWN)))
    }
}
