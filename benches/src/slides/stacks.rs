//! Solid characters that stand on each other, on a lift that moves through a level. Up is -y, as in Tiled.

use super::FRAMES_IN_A_PLACE;
use super::probe::{BodyKind, Probe};
use fastrand::Rng;
use raygeom_character::Character;
use raygeom_scene::{Aabb, Capsule, Object, ObjectId, Pose, Ray, Scene, Shape, Vec2};

const LEVEL: u64 = 0b001;
const MOVERS: u64 = 0b010;
const ONE_WAY: u64 = 0b100;
/// The part of the level that is not round. A crushed body may be eased into a round object.
const STRAIGHT: u64 = 0b1000;

/// In tiles a frame.
const FALL_SPEED: f32 = 0.05;

/// How many moves had each kind of event, to show that the run was not an idle one.
#[derive(Debug, Default)]
pub struct StackActivity {
    /// The stack had not yet met the level, so the character had to be riding.
    pub riding: u32,
    /// The character was crushed.
    pub crushed: u32,
}

/// Plays stacks of three for so many frames, each in its own move order, and says what first went wrong.
///
/// # Errors
/// If a character enters or crosses a wall, is moved down while it is crushed on a rising lift, or fails to ride
/// before the stack meets the level.
pub fn ride_stacks_at_random(
    level: &Scene,
    tile: f32,
    kind: BodyKind,
    frames: u32,
) -> Result<StackActivity, String> {
    let probe = Probe::new(level, tile, kind)?;
    let rng = &mut Rng::with_seed(1);
    let get_layers = |shape: &Shape| match shape {
        Shape::Circle(_) | Shape::Capsule(_) => LEVEL,
        _ => LEVEL | STRAIGHT,
    };
    let mut scene: Scene = level
        .iter()
        .map(|(_, object)| object.clone().with_layers(get_layers(object.shape())))
        .collect();
    let mut activity = StackActivity::default();
    for first_frame in (0..frames).step_by(FRAMES_IN_A_PLACE as usize) {
        let base = probe.free_place(&scene.query(), rng);
        let half_height = probe.core.y + probe.radius;
        let lift_layers = if rng.bool() { MOVERS } else { ONE_WAY };
        let lift_shape =
            Aabb::new([-1.5 * tile, half_height], [1.5 * tile, half_height + 0.4 * tile])
                .expect("in range");
        let lift = scene.insert(Object::new(lift_shape, ()).with_layers(lift_layers));
        let mut stack = add_stack(&mut scene, &probe, base);
        rng.shuffle(&mut stack);
        let swing = Vec2::new(rng.f32() - 0.5, -2.0) * tile;

        let mut has_met_level = false;
        for frame in 0..FRAMES_IN_A_PLACE {
            let phase = frame as f32 * 0.04;
            let pose = Pose::new(base + swing * (1.0 - phase.cos()), 0.0).expect("in range");
            scene.set_pose(lift, pose).expect("in range");
            for (character, id) in &mut stack {
                let from = character.position();
                let was_on_lift = character.floor().is_some_and(|floor| floor.object == lift);
                character.move_by(&scene, [0.0, FALL_SPEED * tile]).expect("in range");
                scene.set_pose(*id, character.pose()).expect("in range");
                let to = character.position();
                let walls = scene.query().layers(LEVEL);
                has_met_level |= !probe.has_room(&walls, from, to, -0.2 * tile);
                let is_lift_rising = lift_layers == MOVERS && phase.sin() > 0.05;
                let hard_walls =
                    scene.query().layers(if character.is_crushed() { STRAIGHT } else { LEVEL });
                let fault = if !probe.has_room(&hard_walls, to, to, probe.tolerance) {
                    "ends inside a wall"
                } else if walls.is_blocked(&Ray::between(from, to).expect("in range")) {
                    "passes through a wall"
                } else if character.is_crushed()
                    && was_on_lift
                    && is_lift_rising
                    && to.y > from.y + 0.1 * tile
                {
                    "is pushed through its floor"
                } else if !has_met_level && (character.is_crushed() || !character.is_on_floor()) {
                    "fails to ride"
                } else {
                    activity.riding += u32::from(!has_met_level);
                    activity.crushed += u32::from(character.is_crushed());
                    continue;
                };
                let contacts = character.contacts();
                return Err(format!(
                    "frame {}: the stacked {kind:?} {fault}: from {from} to {to}, {contacts:?}",
                    first_frame + frame
                ));
            }
        }
        stack.iter().map(|&(_, id)| id).chain([lift]).for_each(|id| drop(scene.remove(id)));
    }
    Ok(activity)
}

/// Adds up to three characters, from `base` upward, as far as the level has room.
fn add_stack(scene: &mut Scene, probe: &Probe, base: Vec2) -> Vec<(Character, ObjectId)> {
    let shape: Shape = if probe.radius > 0.0 {
        Capsule::new(-probe.core, probe.core, probe.radius).expect("in range").into()
    } else {
        Aabb::new(-probe.core, probe.core).expect("in range").into()
    };
    let mut stack = Vec::new();
    for storey in [0.0, 1.0, 2.0] {
        let position = base - Vec2::Y * storey * 2.0 * (probe.core.y + probe.radius);
        if !probe.has_room(&scene.query().layers(LEVEL), position, position, probe.tolerance) {
            break;
        }
        let character = Character::new(probe.body.clone(), position)
            .and_then(|character| character.with_up(Vec2::NEG_Y));
        let character = character.expect("valid").with_one_way_layers(ONE_WAY);
        let object = Object::new(shape.clone(), ()).with_layers(MOVERS).with_pose(character.pose());
        let id = scene.insert(object.expect("in range"));
        stack.push((character.with_object(id), id));
    }
    stack
}
