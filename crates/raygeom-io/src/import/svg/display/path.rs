//! The path of each shape element, in its own user units.

use crate::import::svg::css::style::Style;
use crate::import::svg::css::value::function;
use crate::import::svg::document::{Element, tag};
use kurbo::{Arc, BezPath, PathEl, Point, Rect, Shape, SvgArc, Vec2};
use std::f64::consts::FRAC_PI_2;
use svgtypes::{PathParser, PathSegment, PointsParser};

/// How far the cubics may stray from an arc, as a share of its radius. It takes 8 to a circle.
const ARC_TOLERANCE: f64 = 1e-5;

/// The path is empty if the element is malformed or has no size.
pub fn of(element: Element<'_>, style: &Style<'_>) -> BezPath {
    let units = &style.inherited.units;
    let x = |name| style.get(name, |text| units.horizontal(text));
    let y = |name| style.get(name, |text| units.vertical(text));
    let point = |x: Option<f64>, y: Option<f64>| Point::new(x.unwrap_or(0.0), y.unwrap_or(0.0));
    let (rx, ry) = (x("rx").filter(|&rx| rx >= 0.0), y("ry").filter(|&ry| ry >= 0.0));
    let radii = point(rx.or(ry), ry.or(rx)).to_vec2();
    match tag(element) {
        "rect" => {
            let (min, size) = (point(x("x"), y("y")), point(x("width"), y("height")));
            rounded_rect(Rect::new(min.x, min.y, min.x + size.x, min.y + size.y), radii)
        }
        "circle" => {
            let radius = style.get("r", |text| units.diagonal(text)).unwrap_or(0.0);
            ellipse(point(x("cx"), y("cy")), Vec2::new(radius, radius))
        }
        "ellipse" => ellipse(point(x("cx"), y("cy")), radii),
        "line" => {
            let x = |name| units.horizontal(element.attribute(name)?);
            let y = |name| units.vertical(element.attribute(name)?);
            polyline([point(x("x1"), y("y1")), point(x("x2"), y("y2"))], false)
        }
        "path" => {
            let styled = style
                .get("d", |text| Some(parse(function(text)?.1.trim_matches(['"', '\'', ' ']))));
            styled.unwrap_or_else(|| parse(element.attribute("d").unwrap_or_default()))
        }
        kind => {
            let points = PointsParser::from(element.attribute("points").unwrap_or_default());
            polyline(points.map(Point::from), kind == "polygon")
        }
    }
}

pub fn polyline(points: impl IntoIterator<Item = Point>, is_closed: bool) -> BezPath {
    let mut points = points.into_iter();
    let mut path: Vec<_> = points.next().map(PathEl::MoveTo).into_iter().collect();
    path.extend(points.map(PathEl::LineTo));
    path.extend((is_closed && path.len() > 1).then_some(PathEl::ClosePath));
    BezPath::from_vec(path)
}

pub fn ellipse(centre: Point, radii: Vec2) -> BezPath {
    let (min, max) = (centre - radii, centre + radii);
    rounded_rect(Rect::new(min.x, min.y, max.x, max.y), radii)
}

pub fn rounded_rect(rect: Rect, radii: Vec2) -> BezPath {
    let Rect { x0, y0, x1, y1 } = rect;
    let (rx, ry) = (radii.x.min(rect.width() / 2.0), radii.y.min(rect.height() / 2.0));
    if !(x0 < x1 && y0 < y1) {
        return BezPath::new();
    } else if rx <= 0.0 || ry <= 0.0 {
        return rect.to_path(0.0);
    }
    // Each corner's centre and the two ends of its arc, clockwise on the page from the bottom right.
    let corners = [
        ((x1 - rx, y1 - ry), (x1, y1 - ry), (x1 - rx, y1)),
        ((x0 + rx, y1 - ry), (x0 + rx, y1), (x0, y1 - ry)),
        ((x0 + rx, y0 + ry), (x0, y0 + ry), (x0 + rx, y0)),
        ((x1 - rx, y0 + ry), (x1 - rx, y0), (x1, y0 + ry)),
    ];
    let mut path = BezPath::new();
    for (quadrant, (centre, start, end)) in corners.into_iter().enumerate() {
        path.push(if quadrant == 0 { PathEl::MoveTo } else { PathEl::LineTo }(start.into()));
        let arc = Arc::new(centre, (rx, ry), quadrant as f64 * FRAC_PI_2, FRAC_PI_2, 0.0);
        add_arc(&mut path, &arc, end.into());
    }
    path.close_path();
    path
}

/// Ends exactly at `end`, so that rounding opens no gap to the next shape.
fn add_arc(path: &mut BezPath, arc: &Arc, end: Point) {
    // A tolerance that underflows to zero would ask for endless curves.
    let tolerance = (ARC_TOLERANCE * arc.radii.x.max(arc.radii.y)).max(f64::MIN_POSITIVE);
    let mut curves: Vec<_> = arc.append_iter(tolerance).collect();
    match curves.last_mut() {
        Some(PathEl::CurveTo(_, _, last)) => *last = end,
        _ => curves.push(PathEl::LineTo(end)),
    }
    path.extend(curves);
}

/// Path data up to its first error, as in a browser.
pub fn parse(data: &str) -> BezPath {
    use PathSegment::*;
    let (mut path, mut pen, mut start) = (BezPath::new(), Point::ZERO, Point::ZERO);
    let mut was_arc = false;
    for segment in PathParser::from(data).map_while(Result::ok) {
        let base = if segment.is_abs() { Point::ZERO } else { pen };
        let at = |x, y| base + Vec2::new(x, y);
        let (cubic_mirror, quadratic_mirror) = match path.elements().last() {
            Some(PathEl::CurveTo(_, control, _)) if !was_arc => (pen + (pen - *control), pen),
            Some(PathEl::QuadTo(control, _)) => (pen, pen + (pen - *control)),
            Some(PathEl::ClosePath) if matches!(segment, ClosePath { .. }) => continue,
            Some(PathEl::ClosePath) if !matches!(segment, MoveTo { .. }) => {
                path.move_to(start);
                (pen, pen)
            }
            _ => (pen, pen),
        };
        was_arc = matches!(segment, EllipticalArc { .. });
        match segment {
            MoveTo { x, y, .. } => {
                start = at(x, y);
                path.move_to(start);
            }
            LineTo { x, y, .. } => path.line_to(at(x, y)),
            HorizontalLineTo { x, .. } => path.line_to((base.x + x, pen.y)),
            VerticalLineTo { y, .. } => path.line_to((pen.x, base.y + y)),
            CurveTo { x1, y1, x2, y2, x, y, .. } => path.curve_to(at(x1, y1), at(x2, y2), at(x, y)),
            SmoothCurveTo { x2, y2, x, y, .. } => path.curve_to(cubic_mirror, at(x2, y2), at(x, y)),
            Quadratic { x1, y1, x, y, .. } => path.quad_to(at(x1, y1), at(x, y)),
            SmoothQuadratic { x, y, .. } => path.quad_to(quadratic_mirror, at(x, y)),
            EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let (to, x_rotation) = (at(x, y), x_axis_rotation.to_radians());
                let radii = Vec2::new(rx, ry);
                let given = SvgArc { from: pen, to, radii, x_rotation, large_arc, sweep };
                // kurbo squares products of these, which must not overflow.
                let is_moderate = [radii.x, radii.y, (to - pen).hypot()]
                    .iter()
                    .all(|size| (1e-50..1e50).contains(&size.abs()));
                match is_moderate.then(|| Arc::from_svg_arc(&given)).flatten() {
                    Some(arc) => add_arc(&mut path, &arc, to),
                    None => path.line_to(to),
                }
            }
            ClosePath { .. } => path.close_path(),
        }
        pen = path.elements().last().and_then(PathEl::end_point).unwrap_or(start);
    }
    path
}
