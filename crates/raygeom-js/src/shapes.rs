//! Shapes from the flat form that `shapes.ts` makes.

use crate::{Outcome, attribute_to, cause};
use raygeom::{Body, Frame, Geometry};

/// The first number is the shape's kind. In a polygon, a point of NaNs separates the rings.
pub fn geometry_of(numbers: &[f64]) -> Outcome<Geometry> {
    Ok(match *numbers {
        [0.0, left, top, right, bottom] => Geometry::Box { min: [left, top], max: [right, bottom] },
        [1.0, x, y, radius] => Geometry::Circle { center: [x, y], radius },
        [2.0, x, y, end_x, end_y, radius] => {
            Geometry::Capsule { ends: [[x, y], [end_x, end_y]], radius }
        }
        [3.0, ref rest @ ..] => Geometry::Hull(rest.as_chunks().0.to_vec()),
        [4.0, ref rest @ ..] => Geometry::Polyline(rest.as_chunks().0.to_vec()),
        [5.0, ref rest @ ..] => Geometry::Polygon(
            rest.as_chunks().0.split(|[x, _]| x.is_nan()).map(<[_]>::to_vec).collect(),
        ),
        _ => return Err(cause("it is of no known kind")),
    })
}

/// Returns a character's body.
pub fn body_of(numbers: &[f64]) -> Outcome<Body> {
    let shape = geometry_of(numbers)?.to_shape(&Frame::default()).map_err(attribute_to("shape"))?;
    Body::try_from(&shape).map_err(cause)
}
