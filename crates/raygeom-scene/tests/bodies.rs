//! Sweeps and contacts of bodies, against thin rays and points in the Minkowski difference.

mod common;

use common::{boxed, floor, ray, scene_of};
use raygeom_benches::adversary::{Adversary, body_of};
use raygeom_benches::oracle::edges_of;
use raygeom_scene::{
    Aabb, Body, Capsule, Circle, ConvexHull, Object, Polygon, Pose, Ray, Scene, Shape, ThickRay,
    Vec2,
};

fn centred_box(width: f32, height: f32) -> Body {
    Aabb::new([-width / 2.0, -height / 2.0], [width / 2.0, height / 2.0]).unwrap().into()
}

fn disc(radius: f32) -> Body {
    Circle::new(Vec2::ZERO, radius).unwrap().into()
}

/// Shapes that together cover every place at which the body's origin would touch the obstacle.
fn minkowski_pieces(obstacle: &Shape, core: &ConvexHull, radius: f32) -> Vec<Shape> {
    let (segments, radius) = match obstacle {
        Shape::Circle(circle) => (vec![[circle.center(); 2]], radius + circle.radius()),
        Shape::Capsule(bar) => (vec![[bar.start(), bar.end()]], radius + bar.radius()),
        _ => (edges_of(obstacle), radius),
    };
    let mut pieces = Vec::new();
    for ends in segments {
        let points =
            ends.iter().flat_map(|end| core.vertices().iter().map(move |vertex| end - vertex));
        let hull = Shape::from(ConvexHull::from_points(points).unwrap());
        let rim = edges_of(&hull).into_iter().filter(|_| radius > 0.0);
        pieces.extend(rim.map(|[a, b]| Shape::from(Capsule::new(a, b, radius).unwrap())));
        pieces.push(hull);
    }
    pieces
}

/// An obstacle, the pieces of its Minkowski difference with a body, and that body.
struct Pair {
    obstacle: Shape,
    pieces: Vec<Shape>,
    body: Body,
    vertex: Vec2,
}

impl Pair {
    /// Even seeds are on a lattice, where the pieces are exact and touching is common.
    fn for_each(count: usize, mut check: impl FnMut(&Self, &mut Adversary, bool)) {
        for seed in (0..).filter(|seed| seed % 20 < 6).take(count) {
            let mut adversary = Adversary::new(seed);
            let (obstacle, (core, radius)) = (adversary.shape(), adversary.core_and_radius());
            let pieces = minkowski_pieces(&obstacle, &core, radius);
            let pieces = pieces.into_iter().map(|piece| adversary.aim_at(piece)).collect();
            // A radius of 0.7 is not exact when another is added to it.
            let is_exact = seed % 2 == 0
                && obstacle.bounds().min().to_array().map(|v| (2.0 * v).fract()) == [0.0; 2];
            let pair =
                Self { obstacle, pieces, body: body_of(&core, radius), vertex: core.vertices()[0] };
            check(&pair, &mut adversary, is_exact);
        }
    }

    fn touches_at(&self, position: Vec2) -> bool {
        self.obstacle.contains(position + self.vertex)
            || self.pieces.iter().any(|piece| piece.contains(position))
    }

    fn gap_at(&self, position: Vec2) -> f32 {
        let gaps = self.pieces.iter().map(|piece| piece.nearest_point(position).unwrap().1);
        if self.touches_at(position) { 0.0 } else { gaps.fold(f32::INFINITY, f32::min) }
    }
}

/// A ray on the lattice, which often runs along a piece or through its corner.
fn lattice_ray(adversary: &mut Adversary) -> Ray {
    let spec = adversary.ray().ray();
    let origin = (2.0 * spec.origin()).round() / 2.0;
    match spec.end() {
        Some(end) => Ray::between(origin, (2.0 * end).round() / 2.0).unwrap(),
        None => Ray::new(origin, (spec.direction() * 3.0).round()).unwrap(),
    }
}

fn assert_close(distance: Option<f32>, truth: Option<f32>, case: &dyn std::fmt::Debug) {
    let is_close = distance.zip(truth).is_none_or(|(a, b)| (a - b).abs() <= 1e-6 * b);
    assert!(distance.is_some() == truth.is_some() && is_close, "{distance:?} {truth:?} {case:?}");
}

#[test]
fn a_sweep_is_a_cast_at_the_minkowski_difference() {
    let mut outcomes = [0; 2];
    Pair::for_each(6000, |pair, adversary, is_exact| {
        let (scene, difference) =
            (scene_of([pair.obstacle.clone()]), scene_of(pair.pieces.clone()));
        for _ in 0..20 {
            let ray = if is_exact { lattice_ray(adversary) } else { adversary.ray().ray() };
            let hit = scene.query().sweep_body(&pair.body, &ray);
            let case = (&pair.obstacle, &pair.body, ray);
            if is_exact {
                let truth = if pair.touches_at(ray.origin()) {
                    Some(0.0)
                } else {
                    difference.cast(&ray).map(|hit| hit.distance)
                };
                assert_close(hit.map(|hit| hit.distance), truth, &case);
            } else {
                // The pieces are rounded here, so the body must stop at them and not get far in.
                let stop = hit.map_or(ray.max_distance(), |hit| hit.distance);
                assert!(hit.is_none() || pair.gap_at(ray.point_at(stop)) < 1e-4, "{case:?}");
                let before = ray.with_max_distance(stop).unwrap();
                for chord in difference.query().crossings(&before) {
                    let middle = ray.point_at(chord.enter.midpoint(chord.exit));
                    let piece = difference[chord.object].shape();
                    let is_deep = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
                        .iter()
                        .all(|way| piece.contains(middle + way * 1e-4));
                    assert!(stop == 0.0 || !is_deep, "{case:?}");
                }
            }
            if let Some(hit) = hit.filter(|hit| !hit.started_inside) {
                assert!(pair.obstacle.nearest_point(hit.point).unwrap().1 < 1e-4, "{case:?}");
                let probe = scene_of([Circle::new(hit.point, 1e-3).unwrap().into()]);
                assert_eq!(
                    probe.query().objects_overlapping(&pair.body, ray.point_at(hit.distance)).len(),
                    1,
                    "{case:?}"
                );
                assert!(hit.normal.dot(ray.direction()) < 1e-6, "{case:?}");
            }
            outcomes[usize::from(hit.is_some())] += 1;
        }
    });
    assert!(outcomes.iter().all(|&count| count > 2000), "{outcomes:?}");
}

#[test]
fn a_sweep_that_may_touch_stops_where_it_would_go_into_the_minkowski_difference() {
    let mut changed = 0;
    Pair::for_each(6000, |pair, adversary, is_exact| {
        let scene = scene_of([pair.obstacle.clone()]);
        let pieces: Vec<_> = pair.pieces.iter().map(|piece| scene_of([piece.clone()])).collect();
        // A body with no area may slip along a seam, where a thin ray may not.
        let has_area = pair.pieces.len() > edges_of(&pair.obstacle).len()
            || pair.pieces.iter().all(|piece| edges_of(piece).len() > 4);
        for _ in (0..20).filter(|_| is_exact && has_area) {
            let ray = lattice_ray(adversary);
            if !scene
                .query()
                .allowing_touch()
                .objects_overlapping(&pair.body, ray.origin())
                .is_empty()
            {
                continue;
            }
            let blocks =
                pieces.iter().filter_map(|piece| piece.query().allowing_touch().cast(&ray));
            let truth = blocks.map(|hit| hit.distance).reduce(f32::min);
            let distance =
                scene.query().allowing_touch().sweep_body(&pair.body, &ray).map(|hit| hit.distance);
            assert_close(distance, truth, &(&pair.obstacle, &pair.body, ray));
            changed += usize::from(
                distance != scene.query().sweep_body(&pair.body, &ray).map(|hit| hit.distance),
            );
        }
    });
    assert!(changed > 300, "{changed}");
}

#[test]
fn a_contacts_depth_clears_the_body_and_no_shorter_move_does() {
    let mut deep = 0;
    Pair::for_each(4000, |pair, adversary, is_exact| {
        let scene = scene_of([pair.obstacle.clone()]);
        for _ in 0..6 {
            let position =
                if is_exact { lattice_ray(adversary).origin() } else { adversary.point() };
            let position = position
                .clamp(pair.obstacle.bounds().min() - 2.0, pair.obstacle.bounds().max() + 2.0);
            let contacts = scene.query().contacts(&pair.body, position);
            let case = (&pair.obstacle, &pair.body, position, &contacts);
            assert_eq!(
                contacts.len(),
                scene.query().objects_overlapping(&pair.body, position).len()
            );
            assert!(!is_exact || contacts.is_empty() != pair.touches_at(position), "{case:?}");
            let Some(contact) = contacts.first() else { continue };

            let cleared = position + contact.normal * contact.depth;
            let left =
                scene.query().contacts(&pair.body, cleared).first().map_or(0.0, |left| left.depth);
            // In a gap of just its own width, a body that is a rounding error off has to leave it.
            let is_touching =
                scene.query().allowing_touch().objects_overlapping(&pair.body, cleared).is_empty();
            assert!(left < 1e-3 || is_touching, "{case:?} {left}");
            assert!(pair.obstacle.nearest_point(contact.point).unwrap().1 < 1e-4, "{case:?}");
            if contact.depth > 0.01 && edges_of(&pair.obstacle).len() < 20 {
                for turn in 0..96 {
                    let length = (contact.depth - 0.005) * [1.0, 1.0, 0.7, 0.4][turn % 4];
                    let nearer = position + Vec2::from_angle(turn as f32 * 2.4) * length;
                    assert!(pair.gap_at(nearer) < 1e-4, "{case:?} {nearer}");
                }
                deep += 1;
            }
        }
    });
    assert!(deep > 1500, "{deep}");
}

#[test]
fn the_way_out_of_an_inner_corner_clears_both_of_its_edges() {
    let corner =
        Polygon::new([[-9.0, -9.0], [9.0, -9.0], [9.0, 0.0], [0.0, 0.0], [0.0, 9.0], [-9.0, 9.0]]);
    let scene = scene_of([corner.unwrap().into()]);
    let contact = scene.query().contacts(&disc(1.0), [-2.0, -3.0])[0];
    assert_eq!((contact.depth, contact.normal), (5.0, Vec2::new(0.6, 0.8)));
}

#[test]
fn bodies_that_land_on_a_seam_get_the_floors_own_edge() {
    let diamond = centred_box(1.0, 1.0).with_angle(std::f32::consts::FRAC_PI_4).unwrap();
    let corner_box = Body::from(Aabb::new([0.0, 0.0], [0.5, 1.0]).unwrap());
    let cases = [
        (disc(0.5), 0.5),
        (centred_box(0.5, 1.0), 0.5),
        (corner_box, 0.0),
        (diamond, 0.5f32.sqrt()),
    ];
    for ((body, height), slope) in
        cases.iter().flat_map(|case| [-1.0, 0.0, 0.5].map(|slope| (case, slope)))
    {
        for miss in [0.0, 1e-7, -1e-7, 1e-4, -1e-4] {
            let way = ray([1.0 + miss - slope, 1.0 + height, slope, -1.0]);
            let floor = floor();
            for query in [floor.query(), floor.query().allowing_touch()] {
                let hit = query.sweep_body(body, &way).unwrap();
                assert!(
                    hit.edge == Some(2) && hit.normal.distance(Vec2::Y) < 1e-6,
                    "{body:?} {way:?} {hit:?}"
                );
            }
        }
    }
}

fn room() -> Scene {
    let square = |half: f32| {
        vec![[-half, 4.0 - half], [half, 4.0 - half], [half, 4.0 + half], [-half, 4.0 + half]]
    };
    scene_of([Polygon::from_rings([square(5.0), square(4.0)]).unwrap().into()])
}

#[test]
fn a_disc_at_rest_rolls_jumps_and_presses() {
    let room = room();
    let go = |way: Ray| {
        let hit = room.query().allowing_touch().sweep(&ThickRay::new(way, 0.5).unwrap());
        hit.map(|hit| (hit.distance, hit.normal, hit.started_inside))
    };
    assert_eq!(go(ray([0.0, 0.5, 1.0, 0.0])), Some((3.5, Vec2::NEG_X, false)));
    assert_eq!(go(ray([0.0, 0.5, 0.0, 1.0])), Some((7.0, Vec2::NEG_Y, false)));
    assert_eq!(go(ray([0.0, 0.5, 1.0, -1.0])), Some((0.0, Vec2::Y, false)));
    assert_eq!(go(Ray::between([0.0, 2.0], [0.0, 0.5]).unwrap()), None);
}

#[test]
fn a_body_that_starts_overlapped_may_move_out_but_no_deeper() {
    let room = room();
    for height in [0.25, -0.25] {
        let go = |dy: f32| {
            room.query()
                .allowing_touch()
                .sweep_body(&disc(0.5), &ray([0.0, height, 0.0, dy]))
                .unwrap()
        };
        assert_eq!((go(1.0).distance, go(1.0).normal), (7.5 - height, Vec2::NEG_Y));
        assert_eq!(
            (go(-1.0).distance, go(-1.0).normal, go(-1.0).started_inside),
            (0.0, Vec2::Y, true)
        );
    }
}

#[test]
fn a_body_fits_a_gap_of_its_own_width_and_slides_over_seams_despite_rounding() {
    let gap = scene_of([[-1.0, 0.0, 0.0, 1.0], [1.0, 0.0, 2.0, 1.0]].map(boxed));
    let tiles = scene_of((0..9).map(|x| boxed([x as f32, -1.0, x as f32 + 1.0, 0.1])));
    for body in [disc(0.5), centred_box(1.0, 1.0)] {
        assert_eq!(
            gap.query().allowing_touch().sweep_body(&body, &ray([0.5, -3.0, 0.0, 1.0])),
            None
        );
        let rolling = ray([0.5, 0.6f32.next_down(), 1.0, 0.0]);
        assert_eq!(tiles.query().allowing_touch().sweep_body(&body, &rolling), None);
    }
}

#[test]
fn a_box_lands_on_a_peak_between_its_corners() {
    let peak =
        scene_of([ConvexHull::from_points([[-1.0, 0.0], [1.0, 0.0], [0.25, 3.0]]).unwrap().into()]);
    let hit = peak.query().sweep_body(&centred_box(2.0, 2.0), &ray([0.0, 9.0, 0.0, -1.0])).unwrap();
    assert_eq!((hit.distance, hit.point, hit.normal), (5.0, Vec2::new(0.25, 3.0), Vec2::Y));
}

#[test]
fn tie_within_slop_does_not_depend_on_traversal_order() {
    let body = centred_box(16.0, 24.0);
    for order in [[0.0, 1.0], [1.0, 0.0]] {
        let tiles = order.map(|column| {
            Aabb::new([2176.0 + 16.0 * column, 447.6], [2192.0 + 16.0 * column, 454.0]).unwrap()
        });
        let mut scene = Scene::new();
        let ids = tiles.map(|tile| scene.insert(Object::new(tile, ())));
        // Moving an object away and back changes its lane.
        for id in ids {
            let far = Pose::new([0.0, 500.0], 0.0).unwrap();
            [far, Pose::IDENTITY].into_iter().for_each(|pose| scene.set_pose(id, pose).unwrap());
            for gap in (0..20u8).map(|step| 3e-5 * f32::from(step)) {
                let path = Ray::between([2191.0, 435.6 - gap], [2191.0, 445.0]).unwrap();
                let query = scene.query().allowing_touch();
                let hit = query.sweep_body(&body, &path);
                assert_eq!(hit, query.linear().sweep_body(&body, &path), "gap {gap}");
                assert_eq!(hit.unwrap().object, ids[0], "gap {gap}");
            }
        }
    }
}
