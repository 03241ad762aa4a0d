//! SVG pictures of a scene and of what was cast at it.

mod heat_map;
mod page;

use crate::atomic::write_atomically;
use crate::svg::format_path;
use crate::{Error, Frame, YAxis};
use heat_map::HeatMap;
use page::{MARGIN, NORMAL_LENGTH, Page, SIZE, write_circle, write_line};
use raygeom_scene::{Aabb, Hit, Scene, Shape, ThickRay, Vec2};
use std::fmt;
use std::path::Path;

/// How the first two lines of a picture end. They tell it from a drawing, so they must not change.
const END_OF_ROOT: &str = r#"stroke-linejoin="round" stroke-linecap="round">"#;
const END_OF_PAPER: &str = r##"fill="#fbfaf7"/>"##;

pub(crate) fn is_picture(text: &str) -> bool {
    let mut lines = text.lines();
    [END_OF_ROOT, END_OF_PAPER]
        .iter()
        .all(|end| lines.next().is_some_and(|line| line.ends_with(end)))
}

/// An SVG drawing of a scene, with optional rays, hits, visibility polygons and a heat map.
///
/// `Display` produces the SVG text, so `to_string` and `write!` work. [`save`](Self::save) writes a
/// file.
///
/// ```
/// use raygeom_io::{Frame, Picture};
/// use raygeom_scene::{Aabb, Object, Ray, Scene};
///
/// let scene = Scene::build([Object::new(Aabb::new([4.0, -1.0], [5.0, 1.0])?, ())]);
/// let ray = Ray::new([0.0, 0.0], [1.0, 0.0])?;
///
/// let mut picture = Picture::new(&scene, &Frame::default());
/// picture.add_ray(ray, scene.cast(&ray).as_slice());
/// assert!(picture.to_string().starts_with("<svg"));
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    shapes: Vec<(&'a Shape, &'a str)>,
    bounds: Option<Aabb>,
    y_axis: YAxis,
    focus: Option<Aabb>,
    casts: Vec<(ThickRay, Vec<Hit>)>,
    areas: Vec<(Vec2, Vec<Vec2>)>,
    outlines: Vec<Shape>,
    heat_map: Option<HeatMap>,
}

impl<'a> Picture<'a> {
    /// Creates a picture of the whole scene. `frame` decides whether +y points up or down.
    pub fn new<T>(scene: &'a Scene<T>, frame: &Frame) -> Self {
        Self::with_names(scene, frame, |_| "")
    }

    /// Creates a picture of the whole scene, in which each object's tooltip is the `name` of its
    /// user data. `frame` decides whether +y points up or down.
    pub fn with_names<T>(
        scene: &'a Scene<T>,
        frame: &Frame,
        name: impl Fn(&'a T) -> &'a str,
    ) -> Self {
        let shapes =
            scene.iter().map(|(_, object)| (object.world_shape(), name(object.data()))).collect();
        Self {
            shapes,
            bounds: scene.bounds(),
            y_axis: frame.y_axis(),
            focus: None,
            casts: Vec::new(),
            areas: Vec::new(),
            outlines: Vec::new(),
            heat_map: None,
        }
    }

    /// Sets the area to show, in place of the scene's bounds.
    ///
    /// The picture still expands to include added outlines, views, heat map points and ray origins.
    /// With `None`, it fits only those.
    pub fn set_bounds(&mut self, bounds: Option<Aabb>) {
        self.bounds = bounds;
    }

    /// Fits the picture to `area` alone, whatever the scene's bounds and whatever else is drawn.
    pub fn focus_on(&mut self, area: Aabb) {
        self.focus = Some(area);
    }

    /// Draws a [`Ray`](raygeom_scene::Ray) or a [`ThickRay`] and marks its hits. The ray ends at
    /// the last of `hits`, or at its maximum distance if `hits` is empty.
    pub fn add_ray(&mut self, ray: impl Into<ThickRay>, hits: &[Hit]) {
        self.casts.push((ray.into(), hits.to_vec()));
    }

    /// Draws the outline of a shape that is not in the scene, such as a body or the path it took.
    pub fn add_outline(&mut self, shape: impl Into<Shape>) {
        self.outlines.push(shape.into());
    }

    /// Draws a visibility polygon with the vertices `outline`, and marks the position of its
    /// viewer.
    pub fn add_view(&mut self, viewer: impl Into<Vec2>, outline: &[Vec2]) {
        self.areas.push((viewer.into(), outline.to_vec()));
    }

    /// Draws a heat map of `values` under the scene, with a legend that has this title. A later
    /// call replaces the heat map.
    ///
    /// Each value is drawn at its point as a square of side `cell_size`, in scene units, or as a
    /// dot if `cell_size` is `None`. Points or values that are not finite are skipped.
    pub fn colour_by(
        &mut self,
        title: &str,
        cell_size: Option<f32>,
        values: impl IntoIterator<Item = (Vec2, f64)>,
    ) {
        self.heat_map = Some(HeatMap::new(title, cell_size, values));
    }

    /// Saves the picture as an SVG file. The save is atomic: if it fails, an existing file is left
    /// intact.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_atomically(path.as_ref(), |out| write!(out, "{self}"))
    }

    fn page(&self) -> Page {
        let outlines = self.outlines.iter().map(Shape::bounds);
        let scene = self.bounds.into_iter().chain(outlines).flat_map(|bounds| bounds.corners());
        let origins = self.casts.iter().map(|(thick, _)| thick.ray().origin());
        let areas = self.areas.iter().flat_map(|(viewer, outline)| outline.iter().chain([viewer]));
        let places = self.heat_map.iter().flat_map(HeatMap::places);
        let shown = self.focus.or_else(|| {
            Aabb::from_points(scene.chain(origins).chain(areas.copied()).chain(places)).ok()
        });
        let (center, size) =
            shown.map_or((Vec2::ZERO, Vec2::ONE), |area| (area.center(), area.size()));
        let scale = (SIZE - 2.0 * MARGIN)
            / if size.max_element() > 1e-30 { size.max_element() } else { 1.0 };
        let flip = Vec2::new(1.0, if self.y_axis == YAxis::Up { -1.0 } else { 1.0 });
        Page {
            center,
            scale,
            flip,
            size: (size * scale + 2.0 * MARGIN).max(Vec2::splat(SIZE / 8.0)).round(),
        }
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let page = self.page();
        let Vec2 { x: width, y: height } =
            if self.heat_map.is_some() { HeatMap::size_with_legend(&page) } else { page.size };
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" {END_OF_ROOT}"#
        )?;
        writeln!(f, r#"<rect width="{width}" height="{height}" {END_OF_PAPER}"#)?;
        self.heat_map.iter().try_for_each(|heat_map| heat_map.write_places(f, &page))?;
        for (_, outline) in &self.areas {
            write!(
                f,
                r##"<path fill="#ffd966" fill-opacity="0.7" stroke="#e0a000" stroke-width="0.7" d=""##
            )?;
            writeln!(
                f,
                r#"{}"/>"#,
                format_path(outline.iter().map(|&point| page.place(point)), true)
            )?;
        }
        writeln!(
            f,
            r##"<g fill="#b9c6d6" fill-rule="evenodd" stroke="#35495e" stroke-width="0.8">"##
        )?;
        for (shape, name) in self.shapes.iter().filter(|(shape, _)| page.shows(&shape.bounds())) {
            page.write_shape(f, shape, name)?;
        }
        // Many rays are drawn fainter, so that the scene shows through them.
        let opacity = (12.0 / (self.casts.len() as f32).sqrt()).clamp(0.3, 1.0);
        writeln!(f, "</g>\n<g fill=\"none\" stroke=\"#e07b00\" opacity=\"{opacity:.2}\">")?;
        self.casts.iter().try_for_each(|(thick, hits)| page.write_ray(f, thick, hits))?;
        for outline in &self.outlines {
            writeln!(f, r#"<path d="{}"/>"#, page.format_shape(outline))?;
        }
        writeln!(f, "</g>\n<g fill=\"#c62828\" stroke=\"#c62828\" stroke-width=\"0.7\">")?;
        for hit in self.casts.iter().flat_map(|(_, hits)| hits) {
            let at = page.place(hit.point);
            if self.casts.len() <= 100 {
                write_line(f, at, at + hit.normal * page.flip * NORMAL_LENGTH, "")?;
            }
            write_circle(f, at, 1.0 + opacity, "")?;
        }
        writeln!(f, "</g>")?;
        for (viewer, _) in &self.areas {
            write_circle(f, page.place(*viewer), 4.0, r##" fill="#c62828""##)?;
        }
        self.heat_map.iter().try_for_each(|heat_map| heat_map.write_legend(f, &page))?;
        writeln!(f, "</svg>")
    }
}
