//! What a view contains and reaches, against sight lines.

use fastrand::Rng;
use raygeom_scene::{
    Aabb, Body, Circle, Object, Polygon, Pose, Ray, Scene, Segment, Vec2, Viewpoint,
};

const WALLS: u64 = 0b01;
const ACTORS: u64 = 0b10;

#[test]
fn a_view_contains_and_reaches_what_sight_lines_do() {
    let (rng, mut seen) = (&mut Rng::with_seed(1), [0; 2]);
    for _ in 0..30 {
        let mut point = |size: f32| (Vec2::new(rng.f32(), rng.f32()) - 0.5) * size;
        let mut scene = Scene::new();
        for _ in 0..25 {
            let start = point(100.0);
            scene.insert(Object::new(Segment::new(start, start + point(30.0)).unwrap(), ()));
        }
        let centers: Vec<_> = (0..60).map(|_| point(100.0)).collect();
        let actor =
            |center: &Vec2| Object::new(Circle::new(*center, 1.5).unwrap(), ()).with_layers(ACTORS);
        let actors: Vec<_> = centers.iter().map(|center| scene.insert(actor(center))).collect();
        let (eye, walls) = (point(20.0), scene.query().layers(WALLS));
        let view = walls.view_from(&Viewpoint::new(eye).unwrap());
        let (reached, polygon) = (
            scene.query().layers(ACTORS).objects_in_view(&view),
            Polygon::new(view.outline().to_vec()).unwrap(),
        );
        for (id, center) in actors.into_iter().zip(centers) {
            let is_visible = |point: Vec2| !walls.is_blocked(&Ray::between(eye, point).unwrap());
            assert_eq!(view.contains(center), is_visible(center), "{eye} {center}");
            let gap = raygeom_scene::Shape::from(polygon.clone()).nearest_point(center).unwrap().1;
            assert!(
                (gap - 1.5).abs() < 1e-3 || reached.contains(&id) == (gap < 1.5),
                "{eye} {center} {gap}"
            );
            seen[usize::from(reached.contains(&id))] += 1;
        }
        assert!(
            view.outline().iter().all(|&vertex| view.contains(vertex)) && !view.contains(Vec2::NAN)
        );
    }
    assert!(seen[0] > 300 && seen[1] > 300, "{seen:?}");
}

#[test]
fn a_thief_who_leans_on_the_far_side_of_a_thin_wall_is_not_seen() {
    let rng = &mut Rng::with_seed(2);
    for offset in [0.0, 100_000.0].repeat(100) {
        let at = |x: f32, y: f32| Vec2::new(x, y) + offset;
        let slant = if rng.bool() { 0.0 } else { 40.0 * rng.f32() };
        let mut scene = Scene::build([Object::new(
            Segment::new(at(50.0, -200.0), at(50.0 + slant, 200.0)).unwrap(),
            (),
        )]);
        let view = scene
            .query()
            .view_from(&Viewpoint::new(at(0.0, 0.0)).unwrap().with_range(300.0).unwrap());
        let shape = Aabb::new([-8.0, -8.0], [8.0, 8.0]).unwrap();
        let [_, near] =
            [(at(120.0, 9.0 * rng.f32()), -90.0), (at(20.0, 0.0), 90.0)].map(|(start, run)| {
                let slide = scene
                    .query()
                    .layers(WALLS)
                    .slide(&Body::from(shape), start, [run, 0.0])
                    .unwrap();
                let thief = Object::new(shape, ()).with_layers(ACTORS);
                scene.insert(thief.with_pose(Pose::new(slide.position, 0.0).unwrap()).unwrap())
            });
        assert_eq!(scene.query().layers(ACTORS).objects_in_view(&view), [near]);
    }
}
