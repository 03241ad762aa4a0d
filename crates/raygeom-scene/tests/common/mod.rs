//! Short ways to write small scenes.

use raygeom_scene::{Aabb, Object, Ray, Scene, Shape};

pub fn boxed([x0, y0, x1, y1]: [f32; 4]) -> Shape {
    Aabb::new([x0, y0], [x1, y1]).unwrap().into()
}

pub fn scene_of(shapes: impl IntoIterator<Item = Shape>) -> Scene {
    shapes.into_iter().map(|shape| Object::new(shape, ())).collect()
}

pub fn ray([x, y, dx, dy]: [f32; 4]) -> Ray {
    Ray::new([x, y], [dx, dy]).unwrap()
}

/// Two tiles whose tops meet in a seam at (1, 0).
pub fn floor() -> Scene {
    scene_of([[0.0, -1.0, 1.0, 0.0], [1.0, -1.0, 2.0, 0.0]].map(boxed))
}
