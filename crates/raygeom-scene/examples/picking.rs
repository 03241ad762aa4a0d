//! Mouse picking: what is under the cursor, what is near it, and what a dragged box selects.

use raygeom_scene::{Aabb, Circle, GeometryError, Object, Polygon, Scene};

fn main() -> Result<(), GeometryError> {
    let house = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [6.0, 9.0], [6.0, 3.0], [0.0, 3.0]];
    let scene = Scene::build([
        Object::new(Polygon::new(house)?, "house"),
        Object::new(Circle::new([2.0, 7.0], 1.0)?, "well"),
    ]);

    // A click within half a unit counts, so that thin things can be picked too.
    for cursor in [[7.0, 7.0], [3.3, 7.0], [4.5, 5.0]] {
        let picked = scene.query().nearest(cursor).filter(|nearest| nearest.distance <= 0.5);
        println!(
            "a click at {cursor:?} picks {:?}",
            picked.map(|nearest| scene[nearest.object].data())
        );
    }

    // This box is within the house's bounds, but does not touch its shape.
    for id in scene.query().objects_in(&Aabb::new([1.0, 4.0], [5.0, 8.0])?) {
        println!("the box selects the {}", scene[id].data());
    }
    Ok(())
}
