//! Line of sight from inside a guard's own body, through glass but not through walls.

use raygeom_scene::{Aabb, Circle, Object, Pose, Ray, Scene, Vec2};
use std::error::Error;

const OPAQUE: u64 = 1 << 0;
const GLASS: u64 = 1 << 1;

fn main() -> Result<(), Box<dyn Error>> {
    let mut scene = Scene::new();
    scene.insert(Object::new(Aabb::new([5.0, 0.0], [6.0, 4.0])?, "wall").with_layers(OPAQUE));
    scene.insert(Object::new(Aabb::new([5.0, -4.0], [5.1, 0.0])?, "window").with_layers(GLASS));
    let body = Circle::new(Vec2::ZERO, 0.5)?;
    let guard = scene.insert(Object::new(body, "guard").with_layers(OPAQUE));
    let thief = scene.insert(Object::new(body, "thief").with_layers(OPAQUE));

    for y in [-4.0, 0.0, 4.0, 12.0] {
        scene.set_pose(thief, Pose::new([10.0, y], 0.0)?)?;
        let sight = Ray::between(scene[guard].pose().position(), scene[thief].pose().position())?;
        let obstacles = scene.query().layers(OPAQUE).excluding(guard).excluding(thief);
        let verdict = if obstacles.is_blocked(&sight) { "hidden" } else { "seen" };
        println!("at y = {y}, the thief is {verdict}");
    }
    Ok(())
}
