//! A character that walks over tiles, climbs a slope, jumps up through a one-way ledge, rides a lift and goes
//! down some stairs. It needs no window, and draws its path into `platformer.svg`, or the file that is named.

use raygeom_character::Character;
use raygeom_io::{Frame, Picture};
use raygeom_scene::{
    Aabb, Capsule, ConvexHull, GeometryError, Object, Polyline, Pose, Scene, Shape, Vec2,
};
use std::error::Error;

/// In seconds and tiles.
const TIME_STEP: f32 = 1.0 / 60.0;
const WALKING_SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 12.0;
const GRAVITY: f32 = 25.0;

const ONE_WAY: u64 = 1 << 1;

fn level() -> Result<Scene<&'static str>, GeometryError> {
    let mut scene = Scene::new();
    for x in (0..14).chain(27..36) {
        let corner = Vec2::new(x as f32, -1.0);
        scene.insert(Object::new(Aabb::new(corner, corner + 1.0)?, "floor"));
    }
    for step in (0..6u8).map(f32::from) {
        let stair = Aabb::new([27.0 + 0.7 * step, 0.0], [27.7 + 0.7 * step, 1.8 - 0.3 * step])?;
        scene.insert(Object::new(stair, "stairs"));
    }
    scene.extend([
        Object::new(ConvexHull::from_points([[4.0, 0.0], [8.0, 0.0], [8.0, 2.0]])?, "slope"),
        Object::new(Aabb::new([8.0, 0.0], [14.0, 2.0])?, "hill"),
        Object::new(Aabb::new([10.0, 4.0], [14.0, 4.3])?, "ledge").with_layers(ONE_WAY),
        Object::new(Aabb::new([35.0, 0.0], [36.0, 5.0])?, "wall"),
    ]);
    Ok(scene)
}

/// The lift waits for the character, and then moves up and to the right.
fn lift_pose(time: f32) -> Result<Pose, GeometryError> {
    let progress = ((time - 5.2) / 3.0).clamp(0.0, 1.0);
    Pose::new(Vec2::new(16.0, 2.0).lerp(Vec2::new(25.0, 4.0), progress), 0.0)
}

/// Returns whether the player holds "right", and whether they press "jump".
fn input(time: f32) -> (bool, bool) {
    (!(2.7..3.3).contains(&time) && !(4.9..8.2).contains(&time), (2.7..2.8).contains(&time))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut scene = level()?;
    let lift = scene.insert(Object::new(Aabb::new([-1.5, -0.4], [1.5, 0.0])?, "lift"));
    // The body's origin is at its feet.
    let body = Capsule::new([0.0, 0.4], [0.0, 1.2], 0.4)?;
    let mut hero = Character::new(body, [0.5, 0.0])?.with_one_way_layers(ONE_WAY);

    let (mut velocity, mut path, mut last_floor) = (Vec2::ZERO, Vec::new(), "");
    for time in (0..660).map(|frame| frame as f32 * TIME_STEP) {
        scene.set_pose(lift, lift_pose(time)?)?;

        let (walks, jumps) = input(time);
        velocity.x = if walks { WALKING_SPEED } else { 0.0 };
        if jumps && hero.is_on_floor() {
            velocity.y = JUMP_SPEED;
        }
        velocity.y -= GRAVITY * TIME_STEP;
        hero.move_by(&scene, velocity * TIME_STEP)?;
        velocity = hero.remaining_velocity(velocity);

        path.push(hero.position());
        let floor = hero.floor().map_or(last_floor, |floor| scene[floor.object].data());
        if std::mem::replace(&mut last_floor, floor) != floor {
            println!("{time:.2} s: on the {floor} at {:.2}", hero.position());
        }
    }
    println!("it stops at {:.2}", hero.position());

    let mut picture = Picture::with_names(&scene, &Frame::default(), |name| name);
    picture.add_outline(scene[lift].shape().posed(&lift_pose(0.0)?)?);
    for &position in path.iter().step_by(30) {
        picture.add_outline(Shape::from(body).posed(&Pose::new(position, 0.0)?)?);
    }
    picture.add_outline(Polyline::new(path)?);
    Ok(picture.save(std::env::args().nth(1).as_deref().unwrap_or("platformer.svg"))?)
}
