//! Soft layers.

mod common;

use common::{GRAVITY, Game, SOFT, SOLID, WALK, WIDTH, for_each_setup};
use raygeom_character::Character;
use raygeom_scene::{ObjectId, Vec2};

struct Crowd {
    game: Game,
    members: Vec<(ObjectId, Character)>,
    gravity: f32,
}

impl Crowd {
    fn new(mut game: Game, places: impl IntoIterator<Item = Vec2>, is_top_down: bool) -> Self {
        let member = |place| {
            let id = game.add(game.setup.shape(), SOFT);
            let member = game.setup.character(place).with_soft_layers(SOFT).with_object(id);
            game.scene.set_pose(id, member.pose()).unwrap();
            (id, if is_top_down { member.top_down() } else { member })
        };
        let members = places.into_iter().map(member).collect();
        Self { game, members, gravity: if is_top_down { 0.0 } else { GRAVITY } }
    }

    /// Plays a frame, in which only the first member walks.
    fn step(&mut self, mut run: f32) {
        for (id, member) in &mut self.members {
            let motion = self.game.setup.vector([std::mem::take(&mut run), -self.gravity]);
            member.move_by(&self.game.scene, motion).unwrap();
            self.game.scene.set_pose(*id, member.pose()).unwrap();
        }
    }

    fn is_apart(&self) -> bool {
        self.members.iter().all(|(id, member)| {
            let others = self.game.scene.query().layers(SOFT).excluding(*id);
            others
                .contacts(member.body(), member.position())
                .iter()
                .all(|contact| contact.depth < self.game.setup.length(0.01))
        })
    }

    fn frames_to_part(&mut self) -> Option<usize> {
        (1..=120).find(|_| {
            self.step(0.0);
            self.is_apart()
        })
    }

    fn positions(&self) -> Vec<Vec2> {
        self.members.iter().map(|(_, member)| self.game.setup.tiles(member.position())).collect()
    }
}

#[test]
fn two_characters_part_over_a_few_frames_and_then_rest() {
    for_each_setup(|mut game| {
        game.add_ground(-9..9);
        for is_top_down in [false, true] {
            let mut crowd =
                Crowd::new(game.clone(), [Vec2::ZERO, Vec2::new(0.2, 0.0)], is_top_down);
            assert!(crowd.frames_to_part().is_some_and(|frames| (3..15).contains(&frames)));
            (0..3).for_each(|_| crowd.step(0.0));
            let parted = crowd.positions();
            // The last push overshoots a little, since it has momentum.
            let gap = parted[1].x - parted[0].x - WIDTH;
            assert!(parted[0].x < -0.2 && (0.0..WIDTH / 4.0).contains(&gap), "{parted:?}");
            crowd.step(0.0);
            assert_eq!(crowd.positions(), parted);
        }
    });
}

#[test]
fn a_walker_shoves_another_but_not_through_a_wall() {
    for_each_setup(|mut game| {
        game.add_ground(-9..9);
        game.add_line(&[[4.0, 0.0], [4.0, 9.0]], SOLID);
        let mut crowd = Crowd::new(game, [Vec2::ZERO, Vec2::X], false);
        (0..300).for_each(|_| crowd.step(WALK));
        let [walker, other] = crowd.positions()[..] else { unreachable!() };
        assert!(
            (other.x - (4.0 - WIDTH / 2.0)).abs() < 0.003 && walker.x < other.x - 0.4,
            "{walker} {other}"
        );
    });
}

#[test]
fn a_crowd_in_a_small_room_stays_in_it() {
    for_each_setup(|mut game| {
        game.add_line(&[[-2.0, 0.0], [2.0, 0.0], [2.0, 4.0], [-2.0, 4.0], [-2.0, 0.0]], SOLID);
        for is_top_down in [false, true] {
            let mut crowd = Crowd::new(game.clone(), [Vec2::ZERO; 30], is_top_down);
            for _ in 0..60 {
                crowd.step(0.0);
                assert!(
                    crowd
                        .positions()
                        .iter()
                        .all(|at| at.x.abs() < 1.603 && (-0.003..2.403).contains(&at.y))
                );
            }
        }
    });
}

#[test]
fn up_to_200_characters_that_spawn_on_one_spot_part_within_two_seconds() {
    for_each_setup(|game| {
        for (count, scatter, is_top_down) in [
            (200, 0.0, true),
            (200, 0.0, false),
            (200, 0.5, false),
            (20, 0.0, false),
            (7, 0.0, false),
            (6, 0.0, false),
        ] {
            let (mut game, rng) = (game.clone(), &mut fastrand::Rng::with_seed(1));
            if !is_top_down {
                game.add_ground(-120..120);
            }
            let mut crowd =
                Crowd::new(game, (0..count).map(|_| Vec2::X * scatter * rng.f32()), is_top_down);
            assert!(crowd.frames_to_part().is_some(), "{count} {scatter} {is_top_down}");
        }
    });
}
