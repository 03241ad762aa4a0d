//! A game that is written in tiles with y up, and is run at each scale, orientation and distance from the origin.

#![allow(dead_code, reason = "each test program uses only some")]

use raygeom_character::Character;
use raygeom_scene::{
    Aabb, Body, Capsule, ConvexHull, Object, ObjectId, Polyline, Pose, Scene, Shape, Vec2,
};

pub const SOLID: u64 = 0b001;
pub const ONE_WAY: u64 = 0b010;
pub const SOFT: u64 = 0b100;

/// In tiles and frames.
pub const GRAVITY: f32 = 0.007;
pub const WALK: f32 = 0.07;
pub const JUMP: f32 = 0.2;
/// The body's size in tiles. Its origin is at its feet.
pub const WIDTH: f32 = 0.8;
pub const HEIGHT: f32 = 1.6;

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub is_capsule: bool,
    /// The size of a tile, with a negative y if y points down.
    scale: Vec2,
    offset: f32,
}

/// Runs a test for a box and a capsule, with y up and y down, in tiles, in pixels, and 100,000 pixels away.
pub fn for_each_setup(test: impl Fn(Game) + std::panic::RefUnwindSafe) {
    for is_capsule in [false, true] {
        for y_sign in [1.0, -1.0] {
            for (tile, offset) in [(1.0, 0.0), (16.0, 0.0), (16.0, 100_000.0)] {
                let setup = Setup { is_capsule, scale: Vec2::new(tile, tile * y_sign), offset };
                let outcome = std::panic::catch_unwind(|| test(Game::new(setup)));
                assert!(outcome.is_ok(), "it failed with {setup:?}");
            }
        }
    }
}

impl Setup {
    pub fn vector(&self, tiles: impl Into<Vec2>) -> Vec2 {
        tiles.into() * self.scale
    }

    pub fn point(&self, tiles: impl Into<Vec2>) -> Vec2 {
        self.vector(tiles) + self.offset
    }

    pub fn tiles(&self, point: Vec2) -> Vec2 {
        (point - self.offset) / self.scale
    }

    pub fn length(&self, tiles: f32) -> f32 {
        tiles * self.scale.x
    }

    pub fn shape(&self) -> Shape {
        let radius = WIDTH / 2.0;
        if self.is_capsule {
            let [low, high] = [radius, HEIGHT - radius].map(|y| self.vector([0.0, y]));
            Capsule::new(low, high, self.length(radius)).unwrap().into()
        } else {
            Aabb::from_points([self.vector([-radius, 0.0]), self.vector([radius, HEIGHT])])
                .unwrap()
                .into()
        }
    }

    pub fn character(&self, at: impl Into<Vec2>) -> Character {
        let character =
            Character::new(Body::try_from(&self.shape()).unwrap(), self.point(at)).unwrap();
        character.with_up(self.vector(Vec2::Y)).unwrap().with_one_way_layers(ONE_WAY)
    }
}

#[derive(Clone)]
pub struct Game {
    pub setup: Setup,
    pub scene: Scene,
    pub hero: Character,
    /// In tiles a frame.
    pub velocity: Vec2,
}

impl Game {
    fn new(setup: Setup) -> Self {
        Self { setup, scene: Scene::new(), hero: setup.character([0.0, 0.0]), velocity: Vec2::ZERO }
    }

    pub fn add(&mut self, shape: impl Into<Shape>, layers: u64) -> ObjectId {
        self.scene.insert(Object::new(shape, ()).with_layers(layers))
    }

    pub fn add_box(&mut self, [x0, y0, x1, y1]: [f32; 4], layers: u64) -> ObjectId {
        self.add(
            Aabb::from_points([[x0, y0], [x1, y1]].map(|corner| self.setup.point(corner))).unwrap(),
            layers,
        )
    }

    pub fn add_hull(&mut self, points: &[[f32; 2]], layers: u64) -> ObjectId {
        self.add(
            ConvexHull::from_points(points.iter().map(|&point| self.setup.point(point))).unwrap(),
            layers,
        )
    }

    pub fn add_line(&mut self, points: &[[f32; 2]], layers: u64) -> ObjectId {
        self.add(
            Polyline::new(points.iter().map(|&point| self.setup.point(point))).unwrap(),
            layers,
        )
    }

    /// Adds a floor of separate tiles, whose top is at 0.
    pub fn add_ground(&mut self, columns: std::ops::Range<i16>) {
        columns.map(f32::from).for_each(|x| _ = self.add_box([x, -1.0, x + 1.0, 0.0], SOLID));
    }

    /// Adds a platform six tiles wide, with the middle of its top at 0, for [`Game::place`].
    pub fn add_platform(&mut self, layers: u64) -> ObjectId {
        let corners = [[-3.0, -0.3], [3.0, 0.0]].map(|corner| self.setup.vector(corner));
        let id = self.add(Aabb::from_points(corners).unwrap(), layers);
        self.place(id, [0.0, 0.0], 0.0);
        id
    }

    /// A positive angle raises the right-hand end.
    pub fn place(&mut self, id: ObjectId, at: impl Into<Vec2>, angle: f32) {
        let pose = Pose::new(self.setup.point(at), angle * self.setup.scale.y.signum()).unwrap();
        self.scene.set_pose(id, pose).unwrap();
    }

    /// Puts the character at a point, and lets it fall until it lands.
    pub fn land_at(&mut self, at: impl Into<Vec2>) {
        self.hero.set_position(self.setup.point(at)).unwrap();
        self.velocity = Vec2::ZERO;
        assert!((0..300).any(|_| self.step(0.0)), "it does not land");
    }

    /// Plays a frame, and returns whether the character ends on a floor.
    pub fn step(&mut self, run: f32) -> bool {
        let motion = self.setup.vector([run, self.velocity.y - GRAVITY]);
        self.hero.move_by(&self.scene, motion).unwrap();
        self.velocity = self.hero.remaining_velocity(motion) / self.setup.scale;
        self.hero.is_on_floor()
    }

    /// Plays some frames, and returns how many ended in the air.
    pub fn run(&mut self, run: f32, frames: usize) -> usize {
        (0..frames).filter(|_| !self.step(run)).count()
    }

    pub fn position(&self) -> Vec2 {
        self.setup.tiles(self.hero.position())
    }

    pub fn floor(&self) -> Option<ObjectId> {
        self.hero.floor().map(|floor| floor.object)
    }

    pub fn floor_normal(&self) -> Vec2 {
        self.hero.floor().unwrap().normal * self.setup.scale.signum()
    }

    /// Panics unless the character stays on the floor, at the very same position, under this input.
    #[track_caller]
    pub fn assert_rests(&mut self, run: f32) {
        self.step(run);
        let position = self.hero.position();
        for frame in 0..100 {
            assert_eq!((self.step(run), self.hero.position()), (true, position), "frame {frame}");
        }
    }
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
