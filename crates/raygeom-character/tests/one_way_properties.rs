//! Seeded properties of one-way platforms, for boxes, capsules and circles. Lengths are in pixels, and up is +y.

use fastrand::Rng;
use raygeom_character::Character;
use raygeom_scene::{
    Aabb, Body, Capsule, Circle, ConvexHull, Object, Polygon, Pose, Scene, Segment, Shape, Vec2,
};

const ONE_WAY: u64 = 0b10;
const TILE: f32 = 16.0;
const COLUMN_COUNT: usize = 8;
const SEED_COUNT: u64 = 60;

/// Each body's origin is at its feet.
fn create_bodies() -> [Body; 3] {
    [
        Aabb::new([-6.0, 0.0], [6.0, 28.0]).unwrap().into(),
        Capsule::new([0.0, 8.0], [0.0, 20.0], 8.0).unwrap().into(),
        Circle::new([0.0, 7.0], 7.0).unwrap().into(),
    ]
}

#[derive(Clone, Copy, Debug, Default)]
struct Input {
    run: f32,
    /// It applies in the air too, so that a body gets into every part of a platform.
    jump_speed: Option<f32>,
    drops: bool,
    teleport: Option<Vec2>,
}

impl Input {
    /// On a `grid`, speeds and positions are its multiples, so that bodies meet seams and corners exactly.
    fn randomize(&mut self, rng: &mut Rng, x: f32, grid: f32) {
        let pick = |rng: &mut Rng, min: f32, max: f32| {
            ((min + rng.f32() * (max - min)) / grid).round() * grid
        };
        if rng.u8(..12) == 0 {
            self.run = if rng.u8(..4) == 0 { 0.0 } else { pick(rng, -3.0, 3.0) };
        }
        if !(-TILE..=TILE * (COLUMN_COUNT + 1) as f32).contains(&x) {
            self.run = self.run.copysign(-x);
        }
        self.jump_speed = (rng.u8(..40) == 0).then(|| pick(rng, 1.0, 7.0));
        self.drops = rng.u8(..50) == 0;
        self.teleport =
            (rng.u8(..45) == 0).then(|| Vec2::new(pick(rng, 0.0, 128.0), pick(rng, 0.0, 150.0)));
    }
}

struct Player {
    scene: Scene,
    character: Character,
    vertical_speed: f32,
}

impl Player {
    /// The scene has a solid ground, whose top is at 0, and then the platform's shapes.
    fn new(body: &Body, platform: impl IntoIterator<Item = Shape>) -> Self {
        let ground = Object::new(Aabb::new([-500.0, -16.0], [500.0, 0.0]).unwrap(), ());
        let platform =
            platform.into_iter().map(|shape| Object::new(shape, ()).with_layers(ONE_WAY));
        let character =
            Character::new(body.clone(), [40.0, 0.0]).unwrap().with_one_way_layers(ONE_WAY);
        Self {
            scene: Scene::build([ground].into_iter().chain(platform)),
            character,
            vertical_speed: 0.0,
        }
    }

    fn pose_platform(&mut self, pose: Pose) {
        let ids: Vec<_> = self.scene.iter().skip(1).map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| self.scene.set_pose(id, pose).unwrap());
    }

    /// Plays a frame, and returns the positions before and after the move.
    fn step(&mut self, input: Input) -> [Vec2; 2] {
        if let Some(position) = input.teleport {
            self.character.set_position(position).unwrap();
        }
        if input.drops {
            self.character.drop_through();
        }
        let start = self.character.position();
        let motion = Vec2::new(input.run, input.jump_speed.unwrap_or(self.vertical_speed - 0.25));
        self.character.move_by(&self.scene, motion).unwrap();
        self.vertical_speed = self.character.remaining_velocity(motion).y;
        [start, self.character.position()]
    }
}

/// A platform with a flat bottom, and a top of slopes and ledges: as one polygon, and cut into convex tiles.
fn create_platform(rng: &mut Rng) -> (Shape, Vec<Shape>) {
    const BOTTOM: f32 = 48.0;
    const BASE_TOP: f32 = 56.0;
    let mut height = 72.0f32;
    let mut outline = vec![[TILE * COLUMN_COUNT as f32, BOTTOM], [0.0, BOTTOM]];
    let mut tiles = Vec::new();
    let mut add_tile = |points: &[[f32; 2]]| {
        tiles.push(ConvexHull::from_points(points.iter().copied()).unwrap().into());
    };
    // The base is cut in other columns than the tiles above it, which makes T-junctions.
    for [left, right] in [[0.0, 40.0], [40.0, 48.0], [48.0, TILE * COLUMN_COUNT as f32]] {
        add_tile(&[[left, BOTTOM], [right, BOTTOM], [right, BASE_TOP], [left, BASE_TOP]]);
    }
    let mut rise = 0.0;
    for column in 0..COLUMN_COUNT {
        let [left, right] = [column, column + 1].map(|index| index as f32 * TILE);
        if rng.bool() {
            rise = rng.choice([0.0, 0.0, 0.0, 2.0, 8.0, 16.0, -2.0, -8.0, -16.0, 32.0]).unwrap();
        }
        if rng.u8(..6) == 0 {
            height = (height + rng.choice([-16.0, -4.0, 4.0, 16.0]).unwrap()).max(BASE_TOP);
        }
        let right_height = (height + rise).max(BASE_TOP);
        let low = height.min(right_height);
        if low > BASE_TOP {
            add_tile(&[[left, BASE_TOP], [right, BASE_TOP], [right, low], [left, low]]);
        }
        if height != right_height {
            add_tile(&[[left, low], [right, low], [right, right_height], [left, height]]);
        }
        outline.extend([[left, height], [right, right_height]]);
        height = right_height;
    }
    outline.dedup();
    let is_straight = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - b) == 0.0;
    let get_vertex = |index: usize| Vec2::from(outline[index % outline.len()]);
    let corners = (1..=outline.len())
        .filter(|index| !is_straight([index - 1, *index, index + 1].map(get_vertex)));
    let whole = Polygon::new(corners.map(get_vertex)).unwrap().into();
    rng.shuffle(&mut tiles);
    (whole, tiles)
}

/// Returns how many frames ended on the platform.
fn compare_tiles_with_whole(
    seed: u64,
    body: &Body,
    max_slops: f32,
    get_pose: impl Fn(f32) -> Pose,
) -> usize {
    /// The slop of a body at the furthest position.
    const SLOP: f32 = 2.0 * f32::EPSILON * 256.0;
    let rng = &mut Rng::with_seed(seed);
    let (whole, tiles) = create_platform(rng);
    let mut players = [Player::new(body, [whole]), Player::new(body, tiles)];
    let grid = if seed.is_multiple_of(2) { 1.0 } else { 1e-4 };
    let mut input = Input::default();
    let mut standing_count = 0;
    let mut difference = 0.0f32;
    for frame in 0..400u16 {
        input.randomize(rng, players[0].character.position().x, grid);
        input.teleport = input.teleport.map(|position| position.with_y(position.y / 2.0 + 64.0));
        let [expected, actual] = players.each_mut().map(|player| {
            player.pose_platform(get_pose(frame.into()));
            (player.step(input)[1], player.character.is_on_floor())
        });
        // Each move may add rounding error, until a teleport removes it.
        let max_difference =
            if input.teleport.is_some() { 0.0 } else { difference } + max_slops * SLOP;
        difference = actual.0.distance(expected.0);
        assert!(
            difference <= max_difference && actual.1 == expected.1,
            "seed {seed}, frame {frame}, {input:?}: expected {expected:?}, got {actual:?}, {body:?}"
        );
        standing_count += usize::from(expected.1 && expected.0.y > 1.0);
    }
    standing_count
}

fn assert_tiles_match_whole(max_slops: f32, get_pose: impl Fn(f32) -> Pose + Copy) {
    for body in create_bodies() {
        let standing_count: usize = (0..SEED_COUNT)
            .map(|seed| compare_tiles_with_whole(seed, &body, max_slops, get_pose))
            .sum();
        assert!(
            standing_count > 30 * SEED_COUNT as usize,
            "only {standing_count} frames on the platform"
        );
    }
}

#[test]
fn static_tiles_give_trajectory_of_whole_platform() {
    assert_tiles_match_whole(8.0, |_| Pose::IDENTITY);
}

#[test]
fn tilted_tiles_give_trajectory_of_whole_platform() {
    assert_tiles_match_whole(8.0, |_| Pose::new([3.3, 1.7], 0.13).unwrap());
}

#[test]
fn moving_tiles_give_trajectory_of_whole_platform() {
    assert_tiles_match_whole(8.0, |frame| {
        Pose::new(Vec2::new((frame * 0.07).sin(), (frame * 0.11).sin()) * 20.0, 0.0).unwrap()
    });
}

#[test]
fn rotating_tiles_give_trajectory_of_whole_platform() {
    // A body walks along the previous slope, so it meets the rotated one at 0.01 radians. That magnifies a gap.
    assert_tiles_match_whole(100.0, |frame| {
        Pose::new(Vec2::ZERO, 0.2 * (frame * 0.05 + 0.01).sin()).unwrap()
    });
}

#[test]
fn platform_does_not_affect_body_that_stays_below_its_top() {
    const MARGIN: f32 = 0.01;
    for body in create_bodies() {
        let mut overlap_count = 0;
        for seed in 0..20 * SEED_COUNT {
            let rng = &mut Rng::with_seed(seed);
            let thickness = rng.choice([0.0, 4.0, 16.0, 40.0]).unwrap();
            let tile_count = rng.choice([1u8, 4]).unwrap();
            // The end of a thick plank that is tilted far would be a slope of its own.
            let angle = if rng.bool() {
                0.0
            } else {
                (rng.f32() - 0.5) * if thickness > 4.0 { 0.2 } else { 1.3 }
            };
            let pose = Pose::new([64.0, 30.0 + rng.f32() * 40.0], angle).unwrap();
            let width = 64.0 / f32::from(tile_count);
            let tiles = (0..tile_count).map(|index| {
                let left = f32::from(index) * width - 32.0;
                Shape::from(Aabb::new([left, -thickness], [left + width, 0.0]).unwrap())
            });
            let mut player = Player::new(&body, tiles);
            player.pose_platform(pose);
            let mut reference = Player::new(&body, []);

            let [left, right] = [-32.0, 32.0].map(|x| pose.transform_point([x, 0.0]));
            let top = Scene::build([Object::new(Segment::new(left, right).unwrap(), ())]);
            let is_above = |feet: Vec2| {
                // Just beyond its lower end, a body can be above the top's line and move onto it.
                let top_height = [0.0, 8.0].map(|reach| {
                    let x = feet.x.clamp(left.x - reach, right.x + reach);
                    left.lerp(right, (x - left.x) / (right.x - left.x)).y
                });
                let top_height = top_height[0].min(top_height[1]);
                let contacts = top.query().contacts(&body, feet);
                feet.y > top_height - MARGIN
                    && contacts.iter().all(|contact| contact.depth < MARGIN)
            };
            let mut input = Input::default();
            for frame in 0..400 {
                input.randomize(
                    rng,
                    reference.character.position().x,
                    if seed.is_multiple_of(2) { 1.0 } else { 1e-4 },
                );
                input.teleport = input.teleport.map(|position| position * Vec2::new(1.0, 0.5));
                let [from, to] = reference.step(input);
                if [from, to, from.with_x(to.x), to.with_x(from.x)].into_iter().any(is_above) {
                    break;
                }
                let actual = (player.step(input)[1], player.character.contacts());
                assert_eq!(
                    actual,
                    (to, reference.character.contacts()),
                    "seed {seed}, frame {frame}, {input:?}, {body:?}"
                );
                overlap_count +=
                    usize::from(player.scene.query().layers(ONE_WAY).overlaps_any(&body, to));
            }
        }
        assert!(
            overlap_count > 100 * SEED_COUNT as usize,
            "only {overlap_count} frames inside the platform"
        );
    }
}
