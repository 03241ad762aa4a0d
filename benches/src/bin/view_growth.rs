//! How the time of a view grows in the scenes that are worst for it, and what round shapes cost.

use raygeom_scene::{
    Aabb, Circle, ConvexHull, Object, Polygon, Polyline, Scene, Shape, Vec2, View, Viewpoint,
};
use std::f32::consts::TAU;
use std::time::Instant;

fn scene_of(shapes: impl IntoIterator<Item = Shape>) -> Scene {
    shapes.into_iter().map(|shape| Object::new(shape, ())).collect()
}

/// From outside, each spike's tip is in sight, and its edges pass behind many others.
fn star(count: u32) -> Scene {
    let vertex = |i: u32| {
        let radius = if i.is_multiple_of(2) { 100.0 } else { 20.0 };
        Vec2::new(150.0, 7.0) + Vec2::from_angle(i as f32 * TAU / count as f32) * radius
    };
    scene_of([Polygon::new((0..count).map(vertex)).expect("valid").into()])
}

/// Every post is in sight before every wall, and each wall's box holds the viewer.
fn posts(count: u32) -> Scene {
    let pair = |i: u32| {
        let share = i as f32 / count as f32;
        let (corner, reach) = (Vec2::new(20.0 * share, 20.0 - 20.0 * share), 100.0 + 50.0 * share);
        let post = Aabb::new(corner, corner + 5.0 / count as f32).expect("valid");
        let wall = Polyline::new([[reach + 50.0, -50.0], [-50.0, reach + 50.0]]).expect("valid");
        [post.into(), wall.into()]
    };
    scene_of((0..count).flat_map(pair))
}

/// The viewer stands on the tip of every spike, and sees out between them.
fn spikes(count: u32) -> Scene {
    let toward = |i: f32| Vec2::from_angle(i * TAU / count as f32) * 5.0;
    let spike = |i: f32| Polygon::new([Vec2::ZERO, toward(i), toward(i + 0.5)]).expect("valid");
    scene_of((0..count).map(|i| spike(i as f32).into()))
}

/// A wood of 2,500 trunks, which are circles or octagons.
fn wood(trunk: impl Fn(Vec2) -> Shape) -> Scene {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut place = |i: u16| {
        6.0 * (Vec2::new((i % 50).into(), (i / 50).into()) - 24.5)
            + Vec2::new(rng.f32(), rng.f32()) * 4.0
            - 2.0
    };
    scene_of((0..2500).map(|i| trunk(place(i))))
}

/// The scenes take turns, so that a busy machine slows them alike.
fn print_times(scenes: &[(String, Scene)]) {
    const ROUNDS: usize = 21;
    let viewpoint = Viewpoint::new(Vec2::ZERO).expect("valid");
    let mut results = vec![(View::default(), Vec::new()); scenes.len()];
    for _ in 0..ROUNDS {
        for ((_, scene), (view, times)) in scenes.iter().zip(&mut results) {
            // The first run brings the scene into the cache.
            scene.query().allowing_touch().view_into(&viewpoint, view);
            let start = Instant::now();
            scene.query().allowing_touch().view_into(&viewpoint, view);
            times.push(start.elapsed());
        }
    }
    let mut before = None;
    for ((name, _), (view, times)) in scenes.iter().zip(&mut results) {
        let time = times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64() * 1e3;
        let growth =
            before.replace(time).map_or(String::new(), |before| format!("{:.1}", time / before));
        println!("| {name} | {} | {time:.2} | {growth} |", view.outline().len());
    }
}

fn main() {
    println!("| Scene | Vertices of the view | ms | × the row above |\n|---|--:|--:|--:|");
    print_times(
        &[2000, 20_000, 200_000].map(|count| (format!("Star of {count} vertices"), star(count))),
    );
    print_times(
        &[200, 2000, 20_000].map(|count| (format!("{count} posts and walls"), posts(count))),
    );
    print_times(
        &[200, 2000, 20_000].map(|count| (format!("On the tips of {count} spikes"), spikes(count))),
    );
    let octagon = |center: Vec2| {
        let corners = (0..8u8).map(|i| center + Vec2::from_angle(f32::from(i) * TAU / 8.0) * 0.8);
        ConvexHull::from_points(corners).expect("valid").into()
    };
    let circle = |center| Circle::new(center, 0.8).expect("valid").into();
    print_times(&[
        ("Wood of octagons".into(), wood(octagon)),
        ("Wood of circles".into(), wood(circle)),
    ]);
}
