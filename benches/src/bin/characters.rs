//! Moves a crowd of characters through real levels, with raygeom's controller and with rapier's.

use anyhow::{Context, Result};
use clap::Parser;
use fastrand::Rng;
use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier2d::math::{Pose, Vector};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, SharedShape};
use raygeom::random::random_point;
use raygeom_benches::workload::{Piece, pieces_of};
use raygeom_character::Character;
use raygeom_io::Label;
use raygeom_scene::{Aabb, Body, Capsule, Ray, Scene, Vec2};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::alloc::System;
use std::path::PathBuf;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// In tiles and frames. The levels' y axis points down.
const WALKING_SPEED: f32 = 0.08;
const JUMP_SPEED: f32 = 0.25;
const GRAVITY: f32 = 0.01;
const HALF_SIZE: Vec2 = Vec2::new(0.4, 0.7);

/// Walks and jumps characters through each level by the same random input. They do not collide with each other.
#[derive(Parser)]
struct Args {
    /// Tiled levels that are seen from the side
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// How many characters there are
    #[arg(long, default_value_t = 200)]
    characters: usize,
    /// How many frames a round has
    #[arg(long, default_value_t = 600)]
    frames: u32,
    /// How many rounds the libraries take in turns
    #[arg(long, default_value_t = 7)]
    rounds: usize,
}

/// One library's characters, which are known by their numbers.
trait Controller {
    fn place(&mut self, number: usize, position: Vec2);
    /// Moves a character, and returns its position and whether it is on a floor.
    fn advance(&mut self, number: usize, motion: Vec2) -> (Vec2, bool);
}

struct Raygeom<'a> {
    scene: &'a Scene<Label>,
    characters: Vec<Character>,
}

impl Controller for Raygeom<'_> {
    fn place(&mut self, number: usize, position: Vec2) {
        self.characters[number].set_position(position).expect("in range");
    }

    fn advance(&mut self, number: usize, motion: Vec2) -> (Vec2, bool) {
        let character = &mut self.characters[number];
        character.move_by(self.scene, motion).expect("in range");
        (character.position(), character.is_on_floor())
    }
}

struct Rapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    shape: SharedShape,
    positions: Vec<Vec2>,
}

fn vector(Vec2 { x, y }: Vec2) -> Vector {
    Vector::new(x, y)
}

impl Rapier {
    fn new(scene: &Scene<Label>, shape: SharedShape, count: usize) -> Self {
        let mut world = PhysicsWorld::new();
        for piece in scene.iter().flat_map(|(_, object)| pieces_of(object.world_shape())) {
            let collider = match piece {
                Piece::Convex(corners) => {
                    let corners = corners.into_iter().map(vector).collect();
                    ColliderBuilder::convex_polyline(corners).expect("convex")
                }
                Piece::Segment([start, end]) => {
                    ColliderBuilder::segment(vector(start), vector(end))
                }
                Piece::Circle(circle) => {
                    ColliderBuilder::ball(circle.radius()).translation(vector(circle.center()))
                }
            };
            world.insert_collider(collider, None);
        }
        // A step builds the broad phase.
        world.step();
        // These are raygeom's defaults.
        let controller = KinematicCharacterController {
            up: -Vector::Y,
            autostep: Some(CharacterAutostep::default()),
            snap_to_ground: Some(CharacterLength::Relative(0.25)),
            max_slope_climb_angle: 50f32.to_radians(),
            min_slope_slide_angle: 50f32.to_radians(),
            ..Default::default()
        };
        Self { world, controller, shape, positions: vec![Vec2::ZERO; count] }
    }
}

impl Controller for Rapier {
    fn place(&mut self, number: usize, position: Vec2) {
        self.positions[number] = position;
    }

    fn advance(&mut self, number: usize, motion: Vec2) -> (Vec2, bool) {
        let (position, queries) = (&mut self.positions[number], self.world.query_pipeline());
        let pose = Pose::from_translation(vector(*position));
        let moved = self.controller.move_shape(
            1.0 / 60.0,
            &queries,
            &*self.shape,
            &pose,
            vector(motion),
            |_| {},
        );
        *position += Vec2::new(moved.translation.x, moved.translation.y);
        (*position, moved.grounded)
    }
}

/// What a round measured, as means over its moves.
struct Round {
    nanoseconds: f64,
    allocations: f64,
    on_floor: f64,
}

/// Plays one round. A character that falls out of the level starts again.
fn play(
    controller: &mut dyn Controller,
    spawns: &[Vec2],
    level: Aabb,
    tile: f32,
    frames: u32,
) -> Round {
    let (mut rng, mut states) = (Rng::with_seed(1), vec![(Vec2::ZERO, false); spawns.len()]);
    spawns.iter().enumerate().for_each(|(number, &spawn)| controller.place(number, spawn));
    let (start, region, mut on_floor) = (Instant::now(), Region::new(ALLOCATOR), 0u32);
    for _ in 0..frames {
        for (number, (velocity, is_on_floor)) in states.iter_mut().enumerate() {
            if rng.u32(..30) == 0 {
                velocity.x = WALKING_SPEED * [-1.0, -1.0, 0.0, 1.0, 1.0][rng.usize(..5)];
            }
            let jumps = rng.u32(..90) == 0;
            if *is_on_floor && velocity.y > 0.0 {
                velocity.y = if jumps { -JUMP_SPEED } else { 0.0 };
            }
            velocity.y += GRAVITY;
            let position;
            (position, *is_on_floor) = controller.advance(number, *velocity * tile);
            on_floor += u32::from(*is_on_floor);
            if position.y > level.max().y {
                controller.place(number, spawns[number]);
                *velocity = Vec2::ZERO;
            }
        }
    }
    let (moves, change) = (f64::from(frames) * spawns.len() as f64, region.change());
    Round {
        nanoseconds: start.elapsed().as_secs_f64() * 1e9 / moves,
        allocations: (change.allocations + change.reallocations) as f64 / moves,
        on_floor: f64::from(on_floor) / moves,
    }
}

/// Returns free places that are at most three tiles above the ground.
fn spawns(scene: &Scene<Label>, level: Aabb, tile: f32, count: usize) -> Result<Vec<Vec2>> {
    let (mut rng, room) =
        (Rng::with_seed(2), Body::from(Aabb::new(Vec2::splat(-tile), Vec2::splat(tile))?));
    let is_good = |&place: &Vec2| {
        scene.query().objects_overlapping(&room, place).is_empty()
            && Ray::between(place, place + Vec2::Y * 3.0 * tile)
                .is_ok_and(|down| scene.is_blocked(&down))
    };
    let places = (0..1000 * count).map(|_| random_point(&mut rng, level.min(), level.max()));
    let spawns: Vec<_> = places.filter(is_good).take(count).collect();
    (spawns.len() == count).then_some(spawns).context("the level has too little room")
}

fn main() -> Result<()> {
    let args = Args::parse();
    for file in &args.files {
        let opened = raygeom_io::open(file)?;
        let (scene, tile) = (&opened.scene, opened.tile_size.context("the level has no tiles")?.y);
        let (level, half) = (scene.bounds().context("the level is empty")?, HALF_SIZE * tile);
        let spawns = spawns(scene, level, tile, args.characters)?;
        let core = Vec2::Y * (half.y - half.x);
        for (name, body, shape) in [
            ("box", Body::from(Aabb::new(-half, half)?), SharedShape::cuboid(half.x, half.y)),
            (
                "capsule",
                Capsule::new(-core, core, half.x)?.into(),
                SharedShape::capsule_y(core.y, half.x),
            ),
        ] {
            let character = || Character::new(body.clone(), Vec2::ZERO)?.with_up(Vec2::NEG_Y);
            let characters = spawns.iter().map(|_| character()).collect::<Result<_, _>>()?;
            let mut controllers: [&mut dyn Controller; 2] =
                [&mut Raygeom { scene, characters }, &mut Rapier::new(scene, shape, spawns.len())];
            let mut rounds = [Vec::new(), Vec::new()];
            for _ in 0..args.rounds.max(1) {
                for (controller, rounds) in controllers.iter_mut().zip(&mut rounds) {
                    rounds.push(play(*controller, &spawns, level, tile, args.frames));
                }
            }
            let [ours, theirs] = rounds.map(|mut rounds| {
                rounds.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
                rounds.swap_remove(rounds.len() / 2)
            });
            println!(
                "{}, {name}: {:.1} times as fast",
                file.display(),
                theirs.nanoseconds / ours.nanoseconds
            );
            for (library, Round { nanoseconds, allocations, on_floor }) in
                [("raygeom", ours), ("rapier2d", theirs)]
            {
                println!(
                    "  {library:8} {nanoseconds:6.0} ns and {allocations:.4} allocations a move, {:.0}% on a floor",
                    100.0 * on_floor
                );
            }
        }
    }
    Ok(())
}
