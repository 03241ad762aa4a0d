//! The parts of an SVG document that [`Picture`](crate::Picture) shares with other renderers.

use raygeom_scene::{Contour, Shape, Vec2};
use std::fmt::{self, Display, Write};

/// Returns the path data that joins `points`, which are in pixels.
pub fn format_path(points: impl IntoIterator<Item = Vec2>, is_closed: bool) -> String {
    let mut data = String::new();
    for Vec2 { x, y } in points {
        let command = if data.is_empty() { 'M' } else { 'L' };
        _ = write!(data, "{command}{x:.2} {y:.2}");
    }
    if is_closed && !data.is_empty() {
        data.push('Z');
    }
    data
}

/// Returns the path data of a shape's contours, which are to be filled by the even-odd rule.
///
/// `to_pixels` converts a point, and `scale` is the number of pixels in one unit of distance.
pub fn format_shape(shape: &Shape, to_pixels: impl Fn(Vec2) -> Vec2, scale: f32) -> String {
    let mut data = String::new();
    shape.for_each_contour(|contour| {
        data += &match contour {
            Contour::Ring(points) => format_path(points.iter().copied().map(&to_pixels), true),
            // The step of zero length makes a single point show as a dot.
            Contour::Chain(points) => {
                format_path(points.iter().copied().map(&to_pixels), false) + "h0"
            }
            Contour::Round(capsule) => format_capsule(
                [capsule.start(), capsule.end()].map(&to_pixels),
                capsule.radius() * scale,
            ),
        };
    });
    data
}

/// Returns the path data of a semicircle round each end, and the lines that join them.
fn format_capsule([start, end]: [Vec2; 2], radius: f32) -> String {
    let side = (end - start).normalize_or(Vec2::Y).perp() * radius;
    let format_cap = |command: char, from: Vec2, to: Vec2| {
        format!(
            "{command}{:.2} {:.2}A{radius:.2} {radius:.2} 0 0 0 {:.2} {:.2}",
            from.x, from.y, to.x, to.y
        )
    };
    format_cap('M', end + side, end - side) + &format_cap('L', start - side, start + side) + "Z"
}

/// Displays a user's text so that it is safe between XML tags.
#[derive(Debug)]
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '\t' | '\n' | '\r' => f.write_char(' '),
            // XML cannot hold these, even escaped, or a terminal would obey them.
            ..' ' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                f.write_char(char::REPLACEMENT_CHARACTER)
            }
            other => f.write_char(other),
        })
    }
}
