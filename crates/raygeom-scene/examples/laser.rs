//! A laser that bounces round a room until its range is spent.

use raygeom_scene::{Circle, GeometryError, Object, Polyline, Ray, Scene};

fn main() -> Result<(), GeometryError> {
    let walls =
        [[0.0, 0.0], [20.0, 0.0], [20.0, 6.0], [12.0, 6.0], [12.0, 14.0], [0.0, 14.0], [0.0, 0.0]];
    let scene = Scene::build([
        Object::new(Polyline::new(walls)?, "wall"),
        Object::new(Circle::new([6.0, 8.0], 2.0)?, "pillar"),
    ]);

    let query = scene.query();
    let mut laser = Ray::new([2.0, 2.0], [3.0, 1.0])?.with_max_distance(100.0)?;
    while let Some(hit) = query.cast(&laser) {
        println!("it hits the {} at {:.2}", scene[hit.object].data(), hit.point);
        let Some(reflected) = query.bounce(&laser, &hit) else { break };
        laser = reflected;
    }
    println!("it fades at {:.2}", laser.point_at(laser.max_distance()));
    Ok(())
}
