//! The shapes themselves: culled by the tree, and simpler the smaller they are on screen.

use super::Sketch;
use crate::editor::Editor;
use crate::model::Body;
use egui::epaint::{Vertex, WHITE_UV};
use egui::{Color32, Mesh, Pos2, Rect, Stroke};
use lyon_tessellation::geometry_builder::{Positions, VertexBuffers};
use lyon_tessellation::math::{Point, point};
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator};
use raygeom::Contour;
use raygeom_scene::{Aabb, Capsule, Object, Polygon, Shape, Vec2};

/// In pixels. Below the first, a whole subtree is one speck; below the second, an object is its
/// box; below the third, it has no outline.
const SPECK: f32 = 1.5;
const BLOCK: f32 = 4.0;
const OUTLINED: f32 = 9.0;
const MOST_RESERVED: usize = 1 << 17;

pub fn draw(sketch: &mut Sketch, editor: &Editor) {
    let (scene, view, pixel) =
        (editor.document.scene(), sketch.camera.visible(), sketch.camera.pixel());
    let (palette, first_outline) = (sketch.palette, sketch.shapes.len());
    let colors: [_; 64] = std::array::from_fn(|bit| palette.layer(bit as u32));
    // Each layer has a mesh of its own, so that later layers lie on top.
    let mut meshes: [Mesh; 64] = std::array::from_fn(|_| Mesh::default());
    for (bit, count) in editor.document.counts() {
        // Growing it step by step would copy megabytes in each frame. Pages that go unused cost nothing.
        meshes[bit as usize].reserve_vertices(4 * count.min(MOST_RESERVED));
        meshes[bit as usize].reserve_triangles(2 * count.min(MOST_RESERVED));
    }
    // With one layer and no large selection, a small thing's colour is known without looking it up.
    let mut used =
        editor.document.counts().filter(|&(_, count)| count > 0).map(|(bit, _)| bit as usize);
    let only_layer = used.next().filter(|_| {
        used.next().is_none() && editor.hidden_layers == 0 && editor.selection.len() < 2
    });
    scene.visit_boxes(|found| {
        let size = found.bounds.size().max_element() / pixel;
        match (found.object, only_layer) {
            _ if !found.bounds.overlaps(&view) => {}
            (None, _) if size >= SPECK || only_layer.is_none() => return true,
            (_, Some(bit)) if size < BLOCK => {
                add_block(sketch, &mut meshes[bit], &found.bounds, colors[bit].small);
            }
            (Some(id), _) if editor.shows(scene[id].layers()) => {
                let bit = editor.layer_drawn_on(scene[id].layers()) as usize;
                let (is_selected, own) =
                    (editor.selection.contains(&scene[id].data().item), colors[bit]);
                let (fill, outline) = match (is_selected, size < OUTLINED) {
                    (true, true) => (palette.selection, palette.selection),
                    (true, false) => {
                        (own.fill.lerp_to_gamma(palette.selection, 0.3), palette.selection)
                    }
                    (false, true) => (own.small, own.small),
                    (false, false) => (own.fill, own.outline),
                };
                if size < BLOCK {
                    add_block(sketch, &mut meshes[bit], &found.bounds, fill);
                } else if !add_fill(sketch, &mut meshes[bit], &scene[id], fill) || size >= OUTLINED
                {
                    add_outline(
                        sketch,
                        scene[id].shape(),
                        Stroke::new(if is_selected { 2.0 } else { 1.2 }, outline),
                    );
                }
            }
            _ => {}
        }
        false
    });
    sketch.shapes.splice(
        first_outline..first_outline,
        meshes.into_iter().filter(|mesh| !mesh.is_empty()).map(Into::into),
    );
}

#[inline]
fn add_block(sketch: &Sketch, mesh: &mut Mesh, bounds: &Aabb, color: Color32) {
    let size = (bounds.size() / sketch.camera.pixel()).max(Vec2::ONE);
    let rect =
        Rect::from_center_size(sketch.camera.to_screen(bounds.center()), size.to_array().into());
    let first = mesh.vertices.len() as u32;
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
    mesh.vertices.extend(corners.map(|pos| Vertex { pos, uv: WHITE_UV, color }));
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}

/// Returns whether the shape has an inside to fill.
fn add_fill(sketch: &Sketch, mesh: &mut Mesh, object: &Object<Body>, color: Color32) -> bool {
    let first = mesh.vertices.len() as u32;
    let mut add = |points: &[Vec2]| {
        points.iter().for_each(|&point| mesh.colored_vertex(sketch.camera.to_screen(point), color));
    };
    if let Shape::Polygon(polygon) = object.shape() {
        add(object.data().triangles.get_or_init(|| triangulate(polygon, &object.shape().bounds())));
        mesh.indices.extend(first..mesh.vertices.len() as u32);
        return mesh.vertices.len() as u32 > first;
    }
    // Any other solid is convex, and so is a fan of triangles.
    object.shape().for_each_contour(|contour| match contour {
        Contour::Ring(points) => add(points),
        Contour::Chain(_) => {}
        Contour::Round(capsule) => add(&rim(sketch.camera.pixel(), &capsule)),
    });
    (first + 2..mesh.vertices.len() as u32).for_each(|i| mesh.add_triangle(first, i - 1, i));
    mesh.vertices.len() as u32 > first + 2
}

pub fn add_outline(sketch: &mut Sketch, shape: &Shape, stroke: Stroke) {
    let camera = sketch.camera;
    let path = |points: &[Vec2]| {
        let mut path: Vec<Pos2> = points.iter().map(|&point| camera.to_screen(point)).collect();
        path.dedup_by(|a, b| a.distance_sq(*b) < 0.5);
        path
    };
    // egui cuts off the mitres of an open line, but those of a closed one grow into long spikes at
    // sharp corners. So a ring is an open line that starts and ends in the middle of an edge.
    let ring = |points: &[Vec2]| {
        let middle = points[0].midpoint(points[points.len() - 1]);
        egui::Shape::line(path(&[&[middle], points, &[middle]].concat()), stroke)
    };
    shape.for_each_contour(|contour| {
        sketch.add(match contour {
            Contour::Ring(points) => ring(points),
            Contour::Chain(points) => {
                egui::Shape::line(path(points), Stroke::new(stroke.width + 0.8, stroke.color))
            }
            Contour::Round(capsule) => ring(&rim(camera.pixel(), &capsule)),
        });
    });
}

/// The points of a shape's outline, as it is drawn.
pub fn points_of(shape: &Shape, pixel: f32) -> Vec<Vec2> {
    let mut all = Vec::new();
    shape.for_each_contour(|contour| match contour {
        Contour::Ring(points) | Contour::Chain(points) => all.extend(points),
        Contour::Round(capsule) => all.extend(rim(pixel, &capsule)),
    });
    all
}

/// Enough points on the half circle at each end to be within a quarter of a pixel of it.
fn rim(pixel: f32, capsule: &Capsule) -> Vec<Vec2> {
    let steps = (2.25 * (capsule.radius() / pixel).sqrt()).clamp(4.0, 1000.0) as u16;
    capsule.flatten(steps).collect()
}

/// Three points for each triangle, by the even-odd rule that the casts use.
fn triangulate(polygon: &Polygon, bounds: &Aabb) -> Box<[Vec2]> {
    // The tessellator's tolerance is absolute, so it is given the polygon at a standard size.
    let scale = 4096.0 / bounds.size().max_element().max(1e-30);
    let mut path = lyon_tessellation::path::Path::builder();
    for ring in polygon.rings() {
        let points: Vec<_> = ring
            .iter()
            .map(|&vertex| (vertex - bounds.min()) * scale)
            .map(|p| point(p.x, p.y))
            .collect();
        path.add_polygon(lyon_tessellation::path::Polygon { points: &points, closed: true });
    }
    let mut mesh = VertexBuffers::<Point, u32>::new();
    // If it fails, the outline alone is drawn.
    _ = FillTessellator::new().tessellate_path(
        &path.build(),
        &FillOptions::even_odd(),
        &mut BuffersBuilder::new(&mut mesh, Positions),
    );
    mesh.indices
        .iter()
        .map(|&i| Vec2::from(mesh.vertices[i as usize].to_array()) / scale + bounds.min())
        .collect()
}
