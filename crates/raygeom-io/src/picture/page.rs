//! Drawing in a picture's own pixels.

use crate::svg::{Escaped, format_shape};
use raygeom_scene::{Aabb, Hit, Ray, Shape, ThickRay, Vec2};
use std::fmt;

/// The longer side of a picture, in pixels.
pub(super) const SIZE: f32 = 1200.0;
pub(super) const MARGIN: f32 = 20.0;
pub(super) const NORMAL_LENGTH: f32 = 12.0;

/// From the world to pixels. Viewers work in `f32`, so they are not left to scale far coordinates.
pub(super) struct Page {
    pub center: Vec2,
    pub scale: f32,
    pub flip: Vec2,
    pub size: Vec2,
}

impl Page {
    pub fn place(&self, point: Vec2) -> Vec2 {
        (point - self.center) * self.scale * self.flip + self.size / 2.0
    }

    pub fn shows(&self, bounds: &Aabb) -> bool {
        let gap = (bounds.center() - self.center).abs() - bounds.size() / 2.0;
        (gap * self.scale).cmple(self.size / 2.0).all()
    }

    pub fn format_shape(&self, shape: &Shape) -> String {
        format_shape(shape, |point| self.place(point), self.scale)
    }

    pub fn write_shape(
        &self,
        f: &mut fmt::Formatter<'_>,
        shape: &Shape,
        name: &str,
    ) -> fmt::Result {
        let style = if matches!(shape, Shape::Polyline(_)) {
            r#" fill="none" stroke-width="1.4""#
        } else {
            ""
        };
        write!(f, "<path{style} d=\"{}", self.format_shape(shape))?;
        match name {
            "" => writeln!(f, "\"/>"),
            name => writeln!(f, "\"><title>{}</title></path>", Escaped(name)),
        }
    }

    pub fn write_ray(
        &self,
        f: &mut fmt::Formatter<'_>,
        thick: &ThickRay,
        hits: &[Hit],
    ) -> fmt::Result {
        let (ray, radius): (&Ray, _) = (thick.ray(), thick.radius() * self.scale);
        let start = self.place(ray.origin());
        let off_page = start.distance(self.size / 2.0) + SIZE;
        let length = hits.last().map_or(ray.max_distance(), |hit| hit.distance) * self.scale;
        let end = start + ray.direction() * self.flip * length.min(off_page);
        if radius > 0.0 {
            write_line(
                f,
                start,
                end,
                &format!(r#" stroke-width="{:.2}" stroke-opacity="0.2""#, 2.0 * radius),
            )?;
            write_circle(f, end, radius, "")?;
        }
        write_line(f, start, end, if hits.is_empty() { r##" stroke="#8fa3ad""## } else { "" })
    }
}

pub(super) fn write_line(
    f: &mut fmt::Formatter<'_>,
    from: Vec2,
    to: Vec2,
    style: &str,
) -> fmt::Result {
    writeln!(f, r#"<path d="M{:.2} {:.2}L{:.2} {:.2}"{style}/>"#, from.x, from.y, to.x, to.y)
}

pub(super) fn write_circle(
    f: &mut fmt::Formatter<'_>,
    at: Vec2,
    radius: f32,
    style: &str,
) -> fmt::Result {
    writeln!(f, r#"<circle cx="{:.2}" cy="{:.2}" r="{radius:.2}"{style}/>"#, at.x, at.y)
}
