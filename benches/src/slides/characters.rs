//! A character that is played by random input, among lifts and turning platforms. Up is -y, as in Tiled.

use super::FRAMES_IN_A_PLACE;
use super::probe::{BodyKind, Probe};
use fastrand::Rng;
use raygeom::random::random_direction;
use raygeom_character::Character;
use raygeom_scene::{Aabb, Object, ObjectId, Pose, Ray, Scene, Vec2};

const LEVEL: u64 = 0b001;
const SOLID_PLATFORMS: u64 = 0b010;
const ONE_WAY: u64 = 0b100;

/// In tiles and frames.
const GRAVITY: f32 = 0.008;
const JUMP_SPEED: f32 = 0.22;
const MAX_FALL_SPEED: f32 = 0.4;

/// How many frames had each kind of event, to show that the run was not an idle one.
#[derive(Debug, Default)]
pub struct Activity {
    /// It stood or walked on the level.
    pub on_level: u32,
    /// It rode a platform.
    pub riding: u32,
    /// It was judged for jitter at rest.
    pub resting: u32,
    /// It touched a wall.
    pub on_wall: u32,
    /// It was crushed.
    pub crushed: u32,
    /// It dropped through a one-way platform.
    pub dropped: u32,
    /// It was teleported into a one-way platform.
    pub teleported: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Input {
    /// In tiles a frame.
    run: f32,
    jumps: bool,
    drops: bool,
    teleport: Option<Vec2>,
}

#[derive(Clone, Copy)]
struct Platform {
    /// One tile of a platform, or the whole of it.
    id: ObjectId,
    home: Vec2,
    swing: Vec2,
    /// Its greatest angle.
    tilt: f32,
}

#[derive(Clone)]
struct Game {
    scene: Scene,
    platforms: Vec<Platform>,
    hero: Character,
    /// In the level's units a frame.
    velocity: Vec2,
}

impl Game {
    /// Puts the character somewhere new, with a solid and a one-way platform of each kind near it.
    fn restart(&mut self, probe: &Probe, rng: &mut Rng) {
        self.platforms.drain(..).for_each(|platform| drop(self.scene.remove(platform.id)));
        let position = probe.free_place(&self.scene.query(), rng);
        self.hero.set_position(position).expect("in range");
        self.velocity = Vec2::ZERO;
        let motions = [(Vec2::Y * 2.0, 0.0), (Vec2::new(2.0, 0.5), 0.0), (Vec2::ZERO, 1.2)];
        for ((swing, tilt), layers) in
            motions.into_iter().flat_map(|motion| [(motion, SOLID_PLATFORMS), (motion, ONE_WAY)])
        {
            let home = position + (random_direction(rng) * 4.0 * rng.f32() + Vec2::Y) * probe.tile;
            let half = Vec2::new(1.5, 0.2) * probe.tile;
            let tile_count = rng.choice([0u8, 0, 1, 3]).expect("not empty");
            for index in 0..tile_count {
                let [left, right] = [index, index + 1]
                    .map(|index| half.x * (2.0 * f32::from(index) / f32::from(tile_count) - 1.0));
                let shape = Aabb::new([left, -half.y], [right, half.y]).expect("in range");
                let object = Object::new(shape, ()).with_layers(layers);
                let id = self.scene.insert(
                    object.with_pose(Pose::new(home, 0.0).expect("in range")).expect("in range"),
                );
                self.platforms.push(Platform { id, home, swing: swing * probe.tile, tilt });
            }
        }
    }

    /// Plays one frame, and returns the motion that was asked for.
    fn step(&mut self, frame: u32, input: Input, tile: f32) -> Vec2 {
        let phase = (frame as f32 * 0.04).sin();
        for Platform { id, home, swing, tilt } in &self.platforms {
            self.scene
                .set_pose(*id, Pose::new(home + swing * phase, tilt * phase).expect("in range"))
                .expect("in range");
        }
        let fall_speed = if input.jumps && self.hero.is_on_floor() {
            -JUMP_SPEED
        } else {
            self.velocity.y / tile + GRAVITY
        };
        let motion = Vec2::new(input.run, fall_speed.min(MAX_FALL_SPEED)) * tile;
        if let Some(position) = input.teleport {
            self.hero.set_position(position).expect("in range");
        }
        if input.drops {
            self.hero.drop_through();
        }
        self.hero.move_by(&self.scene, motion).expect("in range");
        self.velocity = self.hero.remaining_velocity(motion);
        motion
    }

    /// Returns the home of the platform that an object is part of, which identifies that platform.
    fn find_home(&self, id: ObjectId) -> Option<Vec2> {
        self.platforms.iter().find(|platform| platform.id == id).map(|platform| platform.home)
    }

    /// True if a one-way platform other than the one at `home` is near the body.
    fn is_near_other_one_way(&self, home: Vec2, probe: &Probe) -> bool {
        let position = self.hero.position();
        let area =
            Aabb::new(position - 1.5 * probe.tile, position + 1.5 * probe.tile).expect("in range");
        self.scene
            .query()
            .layers(ONE_WAY)
            .objects_in(&area)
            .into_iter()
            .any(|id| self.find_home(id) != Some(home))
    }

    /// Returns a position in or near a one-way platform, at which the body is clear of the level.
    fn pick_teleport(&self, probe: &Probe, rng: &mut Rng) -> Option<Vec2> {
        let platform = &self.scene[rng.choice(&self.platforms)?.id];
        let position = platform.world_shape().bounds().center()
            + random_direction(rng) * rng.f32() * probe.tile;
        let is_free =
            probe.has_room(&self.scene.query().layers(LEVEL), position, position, -probe.tolerance);
        (platform.layers() == ONE_WAY && is_free).then_some(position)
    }

    /// Returns a copy whose scene and character have been through their `serde` forms.
    fn restored(&self) -> Self {
        let saved = serde_json::to_string(&(&self.scene, &self.hero)).expect("it can be saved");
        let (scene, hero) = serde_json::from_str(&saved).expect("it can be restored");
        Self { scene, hero, platforms: self.platforms.clone(), velocity: self.velocity }
    }
}

/// What the judge needs to know about the end of a frame.
#[derive(Clone, Copy, Debug)]
struct Observation {
    position: Vec2,
    is_on_floor: bool,
    is_crushed: bool,
    is_near_platform: bool,
    /// The one-way platform under the body's centre, if its top is gentle, and how far that is below the feet.
    one_way_below: Option<(Vec2, f32)>,
    /// The one-way platform that the body stands on.
    one_way_floor: Option<Vec2>,
    is_in_one_way: bool,
}

impl Observation {
    fn of(game @ Game { scene, hero, .. }: &Game, probe: &Probe) -> Self {
        let position = hero.position();
        let has_room = |layers, margin| {
            probe.has_room(&scene.query().layers(layers), position, position, margin)
        };
        let below =
            scene.query().layers(ONE_WAY).cast(&Ray::new(position, Vec2::Y).expect("in range"));
        let below = below.filter(|hit| hit.normal.y < -0.7 && !hit.started_inside);
        Self {
            position,
            is_on_floor: hero.is_on_floor(),
            is_crushed: hero.is_crushed(),
            is_near_platform: !has_room(SOLID_PLATFORMS | ONE_WAY, -0.5 * probe.tile),
            one_way_below: below.and_then(|hit| {
                Some((game.find_home(hit.object)?, hit.distance - probe.core.y - probe.radius))
            }),
            one_way_floor: hero
                .floor()
                .filter(|floor| scene[floor.object].layers() == ONE_WAY)
                .and_then(|floor| game.find_home(floor.object)),
            is_in_one_way: !has_room(ONE_WAY, probe.tolerance),
        }
    }
}

/// Plays a character for so many frames, and says what first went wrong. `tile` is a tile's size.
///
/// # Errors
/// If it ends a frame inside a wall without being crushed, passes through a wall or a floor, sticks, jitters at
/// rest, fails to drop, is displaced after a teleport, or moves differently from a restored copy.
pub fn drive_at_random(
    level: &Scene,
    tile: f32,
    kind: BodyKind,
    frames: u32,
) -> Result<Activity, String> {
    let (probe, rng) = (Probe::new(level, tile, kind)?, &mut Rng::with_seed(1));
    let hero =
        Character::new(probe.body.clone(), Vec2::ZERO).and_then(|hero| hero.with_up(Vec2::NEG_Y));
    let mut game = Game {
        scene: level.iter().map(|(_, object)| object.clone().with_layers(LEVEL)).collect(),
        platforms: Vec::new(),
        hero: hero.expect("valid").with_one_way_layers(ONE_WAY),
        velocity: Vec2::ZERO,
    };
    let (mut activity, mut input) = (Activity::default(), Input::default());
    for first in (0..frames).step_by(FRAMES_IN_A_PLACE as usize) {
        game.restart(&probe, rng);
        let (mut copy, mut has_dropped, mut quiet_frames) = (None::<Game>, false, 0);
        let mut active_drop: Option<(Vec2, u32)> = None;
        let mut before = Observation::of(&game, &probe);
        for frame in 0..FRAMES_IN_A_PLACE {
            if rng.u32(..16) == 0 {
                input.run = [0.0, 0.0, 0.01, 0.1, 0.1, 0.3][rng.usize(..6)]
                    * if rng.bool() { 1.0 } else { -1.0 };
            }
            let drop_interval = if before.one_way_floor.is_some() { 25 } else { 100 };
            (input.jumps, input.drops) = (rng.u32(..50) == 0, rng.u32(..drop_interval) == 0);
            if frame == FRAMES_IN_A_PLACE / 4 && rng.u32(..4) == 0 {
                copy = Some(game.restored());
            }
            input.teleport =
                (rng.u32(..40) == 0).then(|| game.pick_teleport(&probe, rng)).flatten();
            if let Some(position) = input.teleport {
                before = Observation {
                    position,
                    is_on_floor: false,
                    is_near_platform: true,
                    one_way_below: None,
                    one_way_floor: None,
                    ..before
                };
            }
            // A platform that turns can come round under the body again, so a drop is watched only briefly.
            active_drop = match before.one_way_floor {
                Some(platform) if input.drops && !input.jumps => Some((platform, frame + 4)),
                _ => active_drop.filter(|&(_, end)| {
                    frame < end && !before.is_on_floor && input.teleport.is_none()
                }),
            };
            // Platforms that touch are one, whose other storeys may catch the body.
            active_drop.take_if(|(home, _)| game.is_near_other_one_way(*home, &probe));
            has_dropped = input.drops || (has_dropped && !before.is_on_floor);
            let motion = game.step(frame, input, tile);
            let after = Observation::of(&game, &probe);
            let is_quiet = input.run == 0.0
                && !input.jumps
                && before.is_on_floor
                && !(before.is_near_platform || after.is_near_platform);
            quiet_frames = if is_quiet { quiet_frames + 1 } else { 0 };
            let is_replayed = copy.iter_mut().all(|copy| {
                copy.step(frame, input, tile);
                format!("{:?}", copy.hero) == format!("{:?}", game.hero)
            });
            let fault = match () {
                () if !is_replayed => Some("moves differently once it is restored"),
                () if quiet_frames > 1
                    && !(after.position == before.position && after.is_on_floor) =>
                {
                    Some("jitters at rest")
                }
                () if active_drop
                    .is_some_and(|(platform, _)| after.one_way_floor == Some(platform)) =>
                {
                    Some("fails to drop")
                }
                () if input.teleport.is_some()
                    && is_displaced(&game.scene, &probe, [before, after], motion) =>
                {
                    Some("is displaced after a teleport")
                }
                () => judge(&game.scene, &probe, [before, after], motion, has_dropped),
            };
            if let Some(fault) = fault {
                let (frame, contacts) = (first + frame, game.hero.contacts());
                return Err(format!(
                    "frame {frame}: the {kind:?} {fault}: from {before:?} by {motion} to {after:?}, {contacts:?}"
                ));
            }
            let floor_layers = game.hero.floor().map(|floor| game.scene[floor.object].layers());
            activity.on_level += u32::from(floor_layers == Some(LEVEL));
            activity.riding += u32::from(floor_layers.is_some_and(|layers| layers != LEVEL));
            activity.resting += u32::from(quiet_frames > 1);
            activity.on_wall += u32::from(game.hero.is_on_wall());
            activity.crushed += u32::from(after.is_crushed);
            activity.dropped += u32::from(input.drops && active_drop.is_some());
            activity.teleported += u32::from(input.teleport.is_some() && after.is_in_one_way);
            before = after;
        }
    }
    Ok(activity)
}

/// True if the body has moved further than its motion and one frame of a one-way platform's can explain.
fn is_displaced(
    scene: &Scene,
    probe: &Probe,
    [before, after]: [Observation; 2],
    motion: Vec2,
) -> bool {
    probe.has_room(&scene.query().layers(SOLID_PLATFORMS), before.position, before.position, 0.0)
        && after.position.distance(before.position) > motion.abs().element_sum() + 0.2 * probe.tile
}

fn judge(
    scene: &Scene,
    probe: &Probe,
    [before, after]: [Observation; 2],
    motion: Vec2,
    has_dropped: bool,
) -> Option<&'static str> {
    let (from, to, tolerance) = (before.position, after.position, probe.tolerance);
    let (level, solids) =
        (scene.query().layers(LEVEL), scene.query().layers(LEVEL | SOLID_PLATFORMS));
    // Even a crushed body must stay out of the level's own walls.
    let walls = if after.is_crushed { &level } else { &solids };
    if !probe.has_room(walls, to, to, tolerance) {
        return Some("ends inside a wall");
    } else if level.is_blocked(&Ray::between(from, to).expect("in range")) {
        return Some("passes through a wall");
    }
    // A one-way platform lets a body through rather than crush it.
    let may_be_squeezed = !probe.has_room(&solids, to, to, -0.3 * probe.tile);
    if let (Some((old, _)), Some((new, gap))) = (before.one_way_below, after.one_way_below)
        && old == new
        && gap < -0.01 * probe.tile
        && !(before.is_in_one_way || has_dropped || may_be_squeezed)
    {
        return Some("falls through a one-way platform");
    }
    if before.is_near_platform || after.is_near_platform {
        return None;
    }
    let is_free = |way: Vec2| {
        way.length() > 8.0 * tolerance && probe.has_room(&level, from, from + way, tolerance / 8.0)
    };
    let can_walk = before.is_on_floor && motion.y > 0.0 && is_free(motion.with_y(0.0));
    let is_held_in_the_air = !after.is_on_floor && motion.y > 8.0 * tolerance && to == from;
    ((can_walk && (to.x - from.x) / motion.x < 0.5) || is_held_in_the_air).then_some("sticks")
}
