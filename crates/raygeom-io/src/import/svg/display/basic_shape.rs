//! The shapes that CSS's `clip-path` can give in place of a `clipPath` element.

use super::path;
use crate::import::svg::css::length::Units;
use crate::import::svg::css::transform::position;
use crate::import::svg::css::value::{arguments, function, parts};
use crate::import::svg::geometry::FillRule;
use kurbo::{Affine, BezPath, Rect, Vec2};

/// `reference` is the box that positions and percentages are measured in.
pub fn parse(text: &str, units: &Units, reference: Rect) -> Option<(BezPath, FillRule)> {
    let (name, inner) = parts(text).find_map(function)?;
    let words = arguments(inner);
    let (rule, words) = match &words[..] {
        ["evenodd", rest @ ..] => (FillRule::EvenOdd, rest),
        ["nonzero", rest @ ..] | rest => (FillRule::NonZero, rest),
    };
    let mut clauses = words.split(|&word| word == "at" || word == "round");
    let (sizes, after) = (clauses.next()?, clauses.next());
    let x = |text: &str| units.length(text, reference.width());
    let y = |text: &str| units.length(text, reference.height());
    let point = |words: &[&str]| position(&words.join(" "), units, reference);
    let rounded = |rect| {
        let radius = after.and_then(|radii| radii.first()).unwrap_or(&"0");
        Some(path::rounded_rect(rect, Vec2::new(x(radius)?, y(radius)?)))
    };
    let Rect { x0, y0, x1, y1 } = reference;
    let path = match (&*name, sizes) {
        ("path", [data]) => {
            Affine::translate((x0, y0)) * path::parse(data.trim_matches(['"', '\'']))
        }
        ("polygon", _) => {
            path::polyline(sizes.chunks(2).map(point).collect::<Option<Vec<_>>>()?, true)
        }
        ("inset", &[top, ref rest @ ..]) => {
            let right = *rest.first().unwrap_or(&top);
            let (bottom, left) = (rest.get(1).unwrap_or(&top), rest.get(2).unwrap_or(&right));
            rounded(Rect::new(x0 + x(left)?, y0 + y(top)?, x1 - x(right)?, y1 - y(bottom)?))?
        }
        ("rect", [top, right, bottom, left]) => {
            rounded(Rect::new(x0 + x(left)?, y0 + y(top)?, x0 + x(right)?, y0 + y(bottom)?))?
        }
        ("xywh", [_, _, width, height]) => {
            rounded(Rect::from_origin_size(point(&sizes[..2])?, (x(width)?, y(height)?)))?
        }
        ("circle" | "ellipse", _) => {
            let centre = after.map_or(Some(reference.center()), point)?;
            let to_sides =
                [centre.x - x0, x1 - centre.x, centre.y - y0, y1 - centre.y].map(f64::abs);
            let radius = |word: Option<&&str>, sides: &[f64], whole| match word {
                None | Some(&"closest-side") => sides.iter().copied().reduce(f64::min),
                Some(&"farthest-side") => sides.iter().copied().reduce(f64::max),
                Some(length) => units.length(length, whole),
            };
            let radii = if name == "circle" {
                let diagonal = (reference.size().to_vec2().hypot2() / 2.0).sqrt();
                Vec2::splat(radius(sizes.first(), &to_sides, diagonal)?)
            } else {
                let rx = radius(sizes.first(), &to_sides[..2], reference.width())?;
                Vec2::new(rx, radius(sizes.get(1), &to_sides[2..], reference.height())?)
            };
            path::ellipse(centre, radii)
        }
        _ => return None,
    };
    Some((path, rule))
}
