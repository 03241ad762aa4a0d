//! Bodies and characters that are moved at random through a level, among moving platforms, and watched.

mod characters;
mod probe;
mod stacks;

pub use characters::{Activity, drive_at_random};
pub use probe::BodyKind;
pub use stacks::{StackActivity, ride_stacks_at_random};

use fastrand::Rng;
use probe::Probe;
use raygeom::random::random_direction;
use raygeom_scene::{Aabb, Contact, Object, ObjectId, Pose, Scene, Slide, Vec2};

/// The body and the platforms are put somewhere new this often.
const FRAMES_IN_A_PLACE: u32 = 200;

/// How many frames had each kind of event, to show that the run was not an idle one.
#[derive(Debug, Default)]
pub struct Tally {
    /// It met something on its way.
    pub touched: u32,
    /// A platform pushed it.
    pub pushed: u32,
    /// It was crushed.
    pub crushed: u32,
}

struct Platform {
    id: ObjectId,
    home: Vec2,
    swing: Vec2,
}

struct Run {
    scene: Scene,
    probe: Probe,
    rng: Rng,
}

/// Slides a body for so many frames, and says what first went wrong. `tile` is a tile's size.
///
/// # Errors
/// If it ends a frame inside something without being crushed, is called crushed with room to
/// spare, sticks where it could move, or snags on a seam.
pub fn slide_at_random(
    level: &Scene,
    tile: f32,
    kind: BodyKind,
    frames: u32,
) -> Result<Tally, String> {
    let probe = Probe::new(level, tile, kind)?;
    let (bounds, tolerance) = (probe.level, probe.tolerance);
    let mut run = Run { scene: level.clone(), probe, rng: Rng::with_seed(1) };

    let (mut tally, mut platforms) = (Tally::default(), Vec::new());
    let (mut position, mut motion) = (Vec2::ZERO, Vec2::ZERO);
    for frame in 0..frames {
        if frame % FRAMES_IN_A_PLACE == 0 {
            position = run.start_afresh(&mut platforms);
        }
        for Platform { id, home, swing } in &platforms {
            let place = home + swing * ((frame % FRAMES_IN_A_PLACE) as f32 * 0.05).sin();
            run.scene.set_pose(*id, Pose::new(place, 0.0).expect("in range")).expect("in range");
        }
        if run.rng.u32(..8) == 0 {
            motion = run.random_motion();
        }
        // Outside the level there would be nothing to meet.
        let inward = position.clamp(bounds.min() - tile, bounds.max() + tile) - position;
        let motion = if inward == Vec2::ZERO { motion } else { inward };
        let slide = run.scene.query().slide(&run.probe.body, position, motion).expect("in range");
        run.judge(position, motion, &slide).map_err(|fault| {
            format!(
                "frame {frame}: the {kind:?} {fault}: from {position:?} by {motion:?} to {slide:?}"
            )
        })?;
        tally.touched += u32::from(slide.contacts().iter().any(|contact| contact.depth == 0.0));
        tally.pushed +=
            u32::from(slide.contacts().iter().any(|contact| contact.depth > 2.0 * tolerance));
        tally.crushed += u32::from(slide.is_crushed);
        position = slide.position;
    }
    Ok(tally)
}

impl Run {
    /// Finds a free place, and puts platforms round it.
    fn start_afresh(&mut self, platforms: &mut Vec<Platform>) -> Vec2 {
        platforms.drain(..).for_each(|platform| drop(self.scene.remove(platform.id)));
        let position = self.probe.free_place(&self.scene.query(), &mut self.rng);
        for (size, swing) in
            [([1.5, 0.25], Vec2::Y), ([0.25, 1.0], Vec2::X), ([0.5, 0.5], Vec2::ONE)]
        {
            let half = Vec2::from(size) * self.probe.tile;
            let id = self.scene.insert(Object::new(Aabb::new(-half, half).expect("in range"), ()));
            let home = position + random_direction(&mut self.rng) * 3.0 * self.probe.tile;
            platforms.push(Platform { id, home, swing: swing * 2.0 * self.probe.tile });
        }
        position
    }

    /// Walking, falling, both at once, or any way, from a crawl to several tiles a frame.
    fn random_motion(&mut self) -> Vec2 {
        let (any, length) = (
            random_direction(&mut self.rng),
            self.probe.tile * [0.01, 0.125, 0.125, 0.3, 3.0][self.rng.usize(..5)],
        );
        length
            * match self.rng.u32(..6) {
                0 => Vec2::new(any.x.signum(), 0.0),
                1 => Vec2::new(0.0, any.y.signum()),
                2 => any.signum(),
                3 => Vec2::new(any.x.signum(), any.y * 1e-3),
                _ => any,
            }
    }

    fn has_room(&self, from: Vec2, to: Vec2, margin: f32) -> bool {
        self.probe.has_room(&self.scene.query(), from, to, margin)
    }

    fn judge(&self, from: Vec2, motion: Vec2, slide: &Slide) -> Result<(), &'static str> {
        let (to, tolerance) = (slide.position, self.probe.tolerance);
        // Any free place is this much clear, or as near to that as a body at rest can be.
        let is_free = |from: Vec2, to: Vec2| {
            self.has_room(from, to, to.abs().max_element() * f32::EPSILON * 0.75)
        };
        let ways = (0..24).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::TAU / 24.0));
        let ways = ways.map(|way| way.map(|part| if part.abs() < 1e-6 { 0.0 } else { part }));
        if slide.is_crushed {
            let mut nearby = ways.map(|way| from + way * 0.25 * self.probe.tile);
            return if nearby.any(|place| self.has_room(place, place, -tolerance)) {
                Err("is crushed with room to spare")
            } else {
                Ok(())
            };
        }
        if !self.has_room(to, to, tolerance) {
            return Err("ends inside something");
        }
        if slide.contacts().iter().any(|contact| contact.depth > 0.0) {
            return Ok(());
        }

        let is_level = motion.x == 0.0 || motion.y == 0.0;
        if is_level && is_free(from, from + motion) && to.distance(from + motion) > 2.0 * tolerance
        {
            return Err("is turned aside on a free path");
        }
        // A step has to be long enough for pressing into a wall to show.
        let step = (0.05 * motion.length()).max(32.0 * tolerance);
        let could_go = |from: Vec2, way: Vec2| {
            // The first places are very near, so as not to step over the corner of a ledge.
            let lengths = (0..40).map(|halvings| step * 0.75f32.powi(halvings));
            let mut places = lengths.map(|length| from + way * length);
            way.dot(motion.normalize()) > 0.25 && places.all(|place| is_free(place, place))
        };
        // A body that has only just come clear of a ledge is not stuck, and goes on in the next frame.
        let is_held_back = |place: Vec2| {
            place.distance(from) < 0.01 * motion.length()
                && ways.clone().any(|way| could_go(place, way))
        };
        let next =
            || self.scene.query().slide(&self.probe.body, to, motion).expect("in range").position;
        if step <= 0.2 * motion.length() && is_held_back(to) && is_held_back(next()) {
            return Err("sticks where it could move");
        }
        // A buried edge's normal leads along the floor or into it. So may that of something that
        // stands on the floor, but then there is solid behind the point on both sides.
        let is_buried = |contact: &Contact| {
            let (ahead, aside) =
                (contact.normal * 8.0 * tolerance, contact.normal.perp() * 2.0 * tolerance);
            let is_solid =
                |offset: Vec2| !self.scene.query().objects_at(contact.point + offset).is_empty();
            is_solid(ahead) && !(is_solid(aside - ahead) && is_solid(-aside - ahead))
        };
        if slide.contacts().iter().any(is_buried) { Err("snags on a seam") } else { Ok(()) }
    }
}
