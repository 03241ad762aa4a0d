//! A lidar on a robot that drives toward a pillar in a corridor.

use raygeom_scene::{Circle, Fan, GeometryError, Object, Pose, Scene, Segment};

fn main() -> Result<(), GeometryError> {
    let scene = Scene::build([
        Object::new(Segment::new([0.0, 1.5], [30.0, 1.5])?, ()),
        Object::new(Segment::new([0.0, -1.0], [30.0, -1.0])?, ()),
        Object::new(Circle::new([12.0, 0.0], 0.3)?, ()),
    ]);

    // Set up once. A scan then needs no trigonometry for its beams.
    let lidar = Fan::new(9, 180f32.to_radians())?.with_range(0.2, 8.0)?;
    let mut ranges = Vec::new();
    for x in [1.0, 6.0, 11.0, 11.6] {
        scene.query().scan_ranges(&lidar, Pose::new([x, 0.0], 0.0)?, &mut ranges);
        println!("x = {x:4}: {ranges:5.2?}");
    }
    Ok(())
}
