//! Bounces in gaps that are no wider than what bounces.

use fastrand::Rng;
use raygeom_scene::{Aabb, Circle, Object, Ray, Scene, Shape, ThickRay, Vec2};

fn scene_of(shapes: impl IntoIterator<Item = impl Into<Shape>>) -> Scene {
    shapes.into_iter().map(|shape| Object::new(shape, ())).collect()
}

fn tile(corner: Vec2) -> Aabb {
    Aabb::new(corner, corner + 1.0).unwrap()
}

fn upward(origin: [f32; 2], radius: f32) -> ThickRay {
    ThickRay::new(Ray::new(origin, Vec2::Y).unwrap(), radius).unwrap()
}

fn direction_after_one_bounce(scene: &Scene, thick: &ThickRay) -> Vec2 {
    let query = scene.query();
    let bounced = query.bounce_sweep(thick, &query.sweep(thick).unwrap()).unwrap();
    assert_eq!(query.sweep(&bounced), None);
    bounced.ray().direction()
}

#[test]
fn a_ball_comes_back_from_a_gap_of_its_own_width() {
    let scene = scene_of([Vec2::new(-1.0, 0.0), Vec2::new(1.0, 0.0)].map(tile));
    assert_eq!(direction_after_one_bounce(&scene, &upward([0.5, -3.0], 0.5)), Vec2::NEG_Y);
}

#[test]
fn a_ball_that_grazes_one_corner_goes_on() {
    let scene = scene_of([tile(Vec2::new(1.0, 0.0))]);
    assert_eq!(direction_after_one_bounce(&scene, &upward([0.5, -3.0], 0.5)), Vec2::Y);
}

#[test]
fn a_ray_comes_back_from_between_circles_that_touch() {
    let scene = scene_of([7.0, 8.0].map(|x| Circle::new([x, 10.0], 0.5).unwrap()));
    assert_eq!(direction_after_one_bounce(&scene, &upward([7.5, 7.0], 0.0)), Vec2::NEG_Y);
}

#[test]
fn the_point_before_circles_that_touch_is_outside_both() {
    let scene = scene_of([-1.0, 1.0].map(|x| Circle::new([x, 0.0], 1.0).unwrap()));
    for start in 1..200 {
        let ray = *upward([0.0, -0.37 * start as f32], 0.0).ray();
        let point = scene.query().point_before(&ray, &scene.cast(&ray).unwrap()).unwrap();
        assert!(!scene.is_blocked(&Ray::between(point, point).unwrap()), "{ray:?}");
    }
}

/// Bounces from cell centres along axes, diagonals and any other way, until half a million have
/// been made. Each run must cover some ground in every thousand bounces, or end.
fn assert_bounces_make_progress(scene: &Scene, radii: &[f32], rng: &mut Rng) {
    let (query, mut bounces) = (scene.query(), 0);
    while bounces < 500_000 {
        let origin = Vec2::new(rng.u8(1..30).into(), rng.u8(1..30).into()) / 2.0;
        let any = Vec2::from_angle(7.0 * rng.f32());
        let direction = rng.choice([(any * 1.3).round(), (any * 2.4).round(), any]).unwrap();
        let mut thick =
            ThickRay::new(Ray::new(origin, direction).unwrap(), *rng.choice(radii).unwrap())
                .unwrap();
        let (start, mut travelled) = (thick, 0.0);
        for count in 1..=2000 {
            let Some(hit) = query.sweep(&thick) else { break };
            assert!(count == 1 || !hit.started_inside, "{start:?}");
            let Some(bounced) = query.bounce_sweep(&thick, &hit) else { break };
            travelled += bounced.ray().origin().distance(thick.ray().origin());
            (thick, bounces) = (bounced, bounces + 1);
            if count % 1000 == 0 {
                assert!(std::mem::take(&mut travelled) > 0.1, "{start:?} {thick:?}");
            }
        }
    }
}

#[test]
fn bounces_in_a_maze_of_tiles_make_progress_or_end() {
    let rng = &mut Rng::with_seed(1);
    let cells = (0..16 * 16).map(|i| Vec2::new((i % 16) as f32, (i / 16) as f32));
    let is_border = |cell: Vec2| cell.min_element() == 0.0 || cell.max_element() == 15.0;
    let scene = scene_of(cells.filter(|&cell| is_border(cell) || rng.u32(..5) == 0).map(tile));
    assert_bounces_make_progress(&scene, &[0.0, 0.25, 0.5, 0.5, 1.0], rng);
}

#[test]
fn bounces_in_rings_of_touching_circles_make_progress_or_end() {
    let points = (0..16 * 16).map(|i| Vec2::new((i % 16) as f32, (i / 16) as f32));
    let centers = points.filter(|point| point.x % 5.0 == 0.0 || point.y % 5.0 == 0.0);
    let scene = scene_of(centers.map(|center| Circle::new(center, 0.5).unwrap()));
    assert_bounces_make_progress(&scene, &[0.0, 0.0, 0.5], &mut Rng::with_seed(2));
}
