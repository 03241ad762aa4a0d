//! A 2D light: the polygon that a torch lights, drawn in the terminal.

use raygeom_scene::{Aabb, Circle, GeometryError, Object, Polygon, Scene, Shape, Vec2, Viewpoint};

fn main() -> Result<(), GeometryError> {
    let scene = Scene::build([
        Object::new(Aabb::new([10.0, 2.0], [13.0, 5.0])?, ()),
        Object::new(Circle::new([16.0, -4.0], 2.0)?, ()),
    ]);
    let torch = Viewpoint::new([0.0, 0.0])?.with_range(34.0)?.with_cone(0.0, 70f32.to_radians())?;

    // A renderer would draw a fan of triangles from the torch to each edge of this outline.
    let lit = Shape::from(Polygon::new(scene.query().view(&torch))?);
    let draw = |point: Vec2| match (scene.query().objects_at(point).is_empty(), lit.contains(point))
    {
        (false, _) => '#',
        (_, true) => '·',
        _ => ' ',
    };
    for row in (-12..=12).rev() {
        let line: String =
            (0..72).map(|column| draw(Vec2::new(column as f32 / 2.0, row as f32))).collect();
        println!("{}", line.trim_end());
    }
    Ok(())
}
