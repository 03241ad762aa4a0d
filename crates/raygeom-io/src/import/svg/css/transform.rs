//! Transforms, as SVG's attribute and CSS's properties write them.

use super::length::Units;
use super::value::{arguments, function, parts};
use glam::{DMat4, DVec3};
use kurbo::{Affine, Point, Rect, Size};
use std::str::FromStr;
use svgtypes::Angle;

/// A list of transform functions, whose percentages are of `reference`. A 3D transform is projected
/// onto the page. Returns `None` if the list is not valid or has perspective.
pub fn parse(text: &str, units: &Units, reference: Size) -> Option<Affine> {
    if text.eq_ignore_ascii_case("none") {
        return Some(Affine::IDENTITY);
    }
    let [a, b, c, d, e, f] = match svgtypes::Transform::from_str(text) {
        Ok(plain) => [plain.a, plain.b, plain.c, plain.d, plain.e, plain.f],
        Err(_) => {
            let m = arguments(text).into_iter().try_fold(DMat4::IDENTITY, |product, part| {
                let (name, inner) = function(part)?;
                Some(product * matrix(&name, &arguments(inner), units, reference)?)
            })?;
            ([m.x_axis.w, m.y_axis.w, m.w_axis.w] == [0.0, 0.0, 1.0]).then_some(())?;
            [m.x_axis.x, m.x_axis.y, m.y_axis.x, m.y_axis.y, m.w_axis.x, m.w_axis.y]
        }
    };
    // The cosine of a right angle comes out near 1e-16, which would tilt a wall on an axis.
    let snap = |entry: f64, other: f64| if entry.abs() < 1e-15 * other.abs() { 0.0 } else { entry };
    Some(Affine::new([snap(a, b), snap(b, a), snap(c, d), snap(d, c), e, f]))
        .filter(Affine::is_finite)
}

/// A position in a box, such as `center`, `top right` or `10px 50%`.
pub fn position(text: &str, units: &Units, reference: Rect) -> Option<Point> {
    let text = text.to_ascii_lowercase();
    let mut words = parts(&text);
    let (mut x, mut y) = (words.next()?, words.next().unwrap_or("center"));
    if matches!(x, "top" | "bottom") || matches!(y, "left" | "right") {
        (x, y) = (y, x);
    }
    let offset = |word, whole| match word {
        "left" | "top" => Some(0.0),
        "center" => Some(whole / 2.0),
        "right" | "bottom" => Some(whole),
        _ => units.length(word, whole),
    };
    Some(reference.origin() + (offset(x, reference.width())?, offset(y, reference.height())?))
}

fn matrix(name: &str, arguments: &[&str], units: &Units, reference: Size) -> Option<DMat4> {
    let number = |text: &str| units.length(text, 1.0);
    let numbers = || arguments.iter().map(|text| number(text)).collect::<Option<Vec<_>>>();
    let angle = |text| Some(Angle::from_str(text).ok()?.to_degrees().to_radians());
    let translate = |x, y, z| {
        let (x, y) = (units.length(x, reference.width)?, units.length(y, reference.height)?);
        Some(DMat4::from_translation(DVec3::new(x, y, number(z)?)))
    };
    let vector = |x, y, z| Some(DVec3::new(number(x)?, number(y)?, number(z)?));
    let scale = |x, y, z| Some(DMat4::from_scale(vector(x, y, z)?));
    let rotate = |axis: DVec3, by| Some(DMat4::from_axis_angle(axis.try_normalize()?, angle(by)?));
    let flat = |[a, b, c, d, e, f]: [f64; 6]| {
        DMat4::from_cols_array(&[a, b, 0., 0., c, d, 0., 0., 0., 0., 1., 0., e, f, 0., 1.])
    };
    let skew = |x, y| Some(flat([1.0, angle(y)?.tan(), angle(x)?.tan(), 1.0, 0.0, 0.0]));
    match (name, arguments) {
        ("translate" | "translatex", [x]) => translate(x, "0", "0"),
        ("translatey", [y]) => translate("0", y, "0"),
        ("translatez", [z]) => translate("0", "0", z),
        ("translate", [x, y]) => translate(x, y, "0"),
        ("translate" | "translate3d", [x, y, z]) => translate(x, y, z),
        ("scale", [both]) => scale(both, both, "1"),
        ("scalex", [x]) => scale(x, "1", "1"),
        ("scaley", [y]) => scale("1", y, "1"),
        ("scalez", [z]) => scale("1", "1", z),
        ("scale", [x, y]) => scale(x, y, "1"),
        ("scale" | "scale3d", [x, y, z]) => scale(x, y, z),
        ("rotatex", [by]) | ("rotate", ["x", by]) => rotate(DVec3::X, by),
        ("rotatey", [by]) | ("rotate", ["y", by]) => rotate(DVec3::Y, by),
        ("rotate" | "rotatez", [by]) | ("rotate", ["z", by]) => rotate(DVec3::Z, by),
        ("rotate" | "rotate3d", [x, y, z, by]) => rotate(vector(x, y, z)?, by),
        ("rotate", [by, x, y]) => {
            let centre = translate(x, y, "0")?;
            Some(centre * rotate(DVec3::Z, by)? * centre.inverse())
        }
        ("skew" | "skewx", [x]) => skew(x, "0"),
        ("skewy", [y]) => skew("0", y),
        ("skew", [x, y]) => skew(x, y),
        ("matrix", _) => Some(flat(numbers()?.try_into().ok()?)),
        ("matrix3d", _) => Some(DMat4::from_cols_array(&numbers()?.try_into().ok()?)),
        ("perspective", [distance]) => {
            let mut matrix = DMat4::IDENTITY;
            matrix.z_axis.w = -1.0 / number(distance)?.max(1.0);
            Some(matrix)
        }
        _ => None,
    }
}
