//! Checks that every route to an answer gives the same bits.

use crate::adversary::Adversary;
use crate::oracle::{ExactShape, RaySpec, edges_of, open_edges};
use fastrand::Rng;
use fearless_simd::Level;
use glam::DVec2;
use raygeom_scene::{
    Body, BuildOptions, Fan, Hit, Object, ObjectId, Pose, Query, Ray, Scene, Sensor, ShapeHit,
    Split, ThickRay, Vec2, Viewpoint,
};
use std::fmt::Debug;

/// A hit as bits, so that -0 differs from 0.
pub type Bits = (ObjectId, [u32; 5], Option<u32>, bool);

fn pack(
    id: ObjectId,
    distance: f32,
    [point, normal]: [Vec2; 2],
    edge: Option<u32>,
    inside: bool,
) -> Bits {
    (id, [distance, point.x, point.y, normal.x, normal.y].map(f32::to_bits), edge, inside)
}

/// The bits of a scene's hit.
pub fn bits(hit: &Hit) -> Bits {
    pack(hit.object, hit.distance, [hit.point, hit.normal], hit.edge, hit.started_inside)
}

/// The hits that asking each shape in turn gives, by distance and then by id.
pub fn ask_each_shape<T>(
    scene: &Scene<T>,
    cast: impl Fn(&raygeom_scene::Shape) -> Option<ShapeHit>,
) -> Vec<Bits> {
    let hits = scene.iter().filter_map(|(id, object)| {
        let hit = cast(object.world_shape())?;
        Some(pack(id, hit.distance, [hit.point, hit.normal], hit.edge, hit.started_inside))
    });
    let mut hits: Vec<_> = hits.collect();
    hits.sort_by_key(|&(id, [distance, ..], ..)| (distance, id));
    hits
}

/// Panics unless these are the hits that each shape gives. Where several shapes tie for the closest,
/// any of them may come first, with any of its edges, and they are returned to be judged further.
pub fn assert_same_but_for_seams(
    hits: &[Hit],
    expected: &[Bits],
    case: &dyn Debug,
) -> Vec<ObjectId> {
    let hits: Vec<_> = hits.iter().map(bits).collect();
    let least = expected.first().map_or(0, |&(_, [distance, ..], ..)| distance);
    let tied = expected.iter().take_while(|&&(_, [distance, ..], ..)| distance <= least + 1);
    let tied: Vec<_> = tied.map(|&(id, ..)| id).collect();
    if least == 0 || tied.len() < 2 {
        assert_eq!(hits, expected, "{case:?}");
        return Vec::new();
    }
    let (winner, [distance, ..], ..) = hits[0];
    assert!(tied.contains(&winner) && distance == least, "{case:?} {hits:?} {expected:?}");
    let rest: Vec<_> = expected.iter().copied().filter(|&(id, ..)| id != winner).collect();
    assert_eq!(hits[1..], rest, "{case:?}");
    tied
}

/// Panics unless the closest of some tied hits names an edge in the open or one in line with it,
/// and is the hit of the lowest id wherever that one is in the open.
fn assert_seam_is_open<T>(scene: &Scene<T>, ray: &Ray, tied: &[ObjectId], hit: &Hit, lowest: Bits) {
    let shapes: Option<Vec<_>> =
        tied.iter().map(|&id| ExactShape::new(scene[id].world_shape())).collect();
    let Some(shapes) = shapes else { return };
    let open = open_edges(&shapes.iter().collect::<Vec<_>>(), RaySpec::of(ray));
    let is_open = |id, edge| {
        open.iter().any(|&(shape, index)| (tied[shape], Some(index as u32)) == (id, edge))
    };
    let is_in_line = open.iter().any(|&(shape, index)| {
        let [start, end] =
            edges_of(scene[tied[shape]].world_shape())[index].map(|end| end.as_dvec2());
        (end - start).normalize().dot(hit.normal.as_dvec2()).abs() < 2e-6
    });
    assert!(is_open(hit.object, hit.edge) || is_in_line, "{ray:?} {hit:?} {tied:?} {open:?}");
    assert!(!is_open(lowest.0, lowest.2) || bits(hit) == lowest, "{ray:?} {hit:?} {lowest:?}");
}

/// Panics unless a query gives what the shapes that it `sees` do.
fn assert_casts_match<T, F: Fn(ObjectId, &Object<T>) -> bool>(
    scene: &Scene<T>,
    query: &Query<'_, T, F>,
    sees: impl Fn(&Bits) -> bool,
    ray: &Ray,
) {
    let mut expected = ask_each_shape(scene, |shape| shape.cast(ray));
    expected.retain(sees);
    let hits = query.cast_all(ray);
    let tied = assert_same_but_for_seams(&hits, &expected, ray);
    if !tied.is_empty() {
        assert_seam_is_open(scene, ray, &tied, &hits[0], expected[0]);
    }
    assert_eq!(query.cast(ray).as_ref().map(bits), hits.first().map(bits), "{ray:?}");
    assert_eq!(query.is_blocked(ray), !hits.is_empty(), "{ray:?}");
}

fn assert_sweeps_match<T, F: Fn(ObjectId, &Object<T>) -> bool>(
    scene: &Scene<T>,
    query: &Query<'_, T, F>,
    sees: impl Fn(&Bits) -> bool,
    thick: &ThickRay,
) {
    let mut expected = ask_each_shape(scene, |shape| shape.sweep(thick));
    expected.retain(sees);
    let hits = query.sweep_all(thick);
    assert_same_but_for_seams(&hits, &expected, thick);
    assert_eq!(query.sweep(thick).as_ref().map(bits), hits.first().map(bits), "{thick:?}");
}

fn is_from_outside(&(.., started_inside): &Bits) -> bool {
    !started_inside
}

/// Panics unless the index, the linear scan and the shapes themselves agree on a ray.
pub fn assert_routes_agree<T>(scene: &Scene<T>, ray: &Ray) {
    let skipping = scene.query().skipping_started_inside();
    assert_casts_match(scene, &scene.query(), |_| true, ray);
    assert_casts_match(scene, &skipping, is_from_outside, ray);
    assert_eq!(scene.query().linear().cast_all(ray), scene.query().cast_all(ray), "{ray:?}");
    let hit = skipping.cast(ray);
    assert_eq!(scene.query().skipping_started_inside().linear().cast(ray), hit, "{ray:?}");
    if let Some(hit) = hit {
        let clipped = |limit| skipping.cast(&ray.with_max_distance(limit).expect("not negative"));
        assert_eq!(clipped(hit.distance), Some(hit), "{ray:?}");
        assert_eq!(clipped(hit.distance.next_down()), None, "{ray:?}");
    }
}

/// Panics unless the index, the linear scan and the shapes themselves agree on a swept circle.
pub fn assert_sweeps_agree<T>(scene: &Scene<T>, thick: &ThickRay) {
    assert_sweeps_match(scene, &scene.query(), |_| true, thick);
    assert_sweeps_match(scene, &scene.query().skipping_started_inside(), is_from_outside, thick);
    assert_eq!(
        scene.query().linear().sweep_all(thick),
        scene.query().sweep_all(thick),
        "{thick:?}"
    );
}

/// Panics unless the index and the linear scan agree on every query of a ray and a body, with
/// touching allowed or not, and with a filter on hits or without.
pub fn assert_rules_agree<T>(scene: &Scene<T>, body: &Body, ray: &Ray) {
    fn answers<T, F: Fn(ObjectId, &Object<T>) -> bool, H: Fn(&Hit, &Object<T>) -> bool>(
        query: &Query<'_, T, F, H>,
        body: &Body,
        ray: &Ray,
    ) -> impl PartialEq + Debug + use<T, F, H> {
        let (casts, sweeps) = (query.cast_all(ray), query.sweep_body_all(body, ray));
        assert_eq!(query.cast(ray).as_ref(), casts.first(), "{ray:?}");
        assert_eq!(query.is_blocked(ray), !casts.is_empty(), "{ray:?}");
        assert_eq!(query.sweep_body(body, ray).as_ref(), sweeps.first(), "{body:?} {ray:?}");
        (casts, sweeps, query.crossings(ray), query.objects_overlapping(body, ray.origin()))
    }
    let is_upward = |hit: &Hit, _: &Object<T>| hit.normal.y > 0.1;
    let queries = || {
        let touching = || scene.query().allowing_touch();
        [scene.query(), touching(), touching().skipping_started_inside()]
    };
    for (query, linear) in queries().into_iter().zip(queries().map(Query::linear)) {
        assert_eq!(
            answers(&query, body, ray),
            answers(&linear, body, ray),
            "{query:?} {body:?} {ray:?}"
        );
        let (query, linear) = (query.accepting(is_upward), linear.accepting(is_upward));
        assert_eq!(
            answers(&query, body, ray),
            answers(&linear, body, ray),
            "{query:?} {body:?} {ray:?}"
        );
    }
}

/// Panics unless a filtered query gives what the shapes that it `sees` do, for a ray, a swept
/// circle and the nearest point.
pub fn assert_filter_holds<T, F: Fn(ObjectId, &Object<T>) -> bool>(
    scene: &Scene<T>,
    query: &Query<'_, T, F>,
    sees: impl Fn(ObjectId) -> bool,
    thick: &ThickRay,
) {
    let ray = thick.ray();
    assert_casts_match(scene, query, |&(id, ..)| sees(id), ray);
    assert_sweeps_match(scene, query, |&(id, ..)| sees(id), thick);

    let seen = scene.iter().filter(|&(id, _)| sees(id));
    let gaps = seen.filter_map(|(id, object)| {
        Some((object.world_shape().nearest_point(ray.origin())?.1.to_bits(), id))
    });
    let nearest =
        query.nearest(ray.origin()).map(|nearest| (nearest.distance.to_bits(), nearest.object));
    assert_eq!(nearest, gaps.min(), "{ray:?}");
}

/// Panics unless a scan gives what casting its beams one by one does.
pub fn assert_scan_agrees<T, F: Fn(ObjectId, &Object<T>) -> bool>(
    query: &Query<'_, T, F>,
    fan: &Fan,
    pose: Pose,
) {
    let mut hits = Vec::new();
    query.scan(fan, pose, &mut hits);
    assert_eq!(hits.len(), fan.beams());
    let mut ranges = Vec::new();
    query.scan_ranges(fan, pose, &mut ranges);
    for (range, hit) in ranges.into_iter().zip(&hits) {
        let distance = hit.map_or(f32::INFINITY, |hit| hit.distance);
        assert_eq!(range, if distance < fan.min_range() { f32::NEG_INFINITY } else { distance });
    }
    for (hit, ray) in hits.iter().zip(fan.rays(pose)) {
        assert_eq!(hit.as_ref().map(bits), query.cast(&ray).as_ref().map(bits), "{ray:?}");
    }
}

/// Panics unless a batch of scans gives what casting each sensor's beams does, without that sensor's carrier.
pub fn assert_cloud_agrees(query: &Query<'_>, fan: &Fan, cloud: &[(Pose, Option<ObjectId>)]) {
    let sensor = |&(pose, carrier): &(Pose, Option<ObjectId>)| {
        carrier.into_iter().fold(Sensor::new(pose), Sensor::excluding)
    };
    let mut hits = Vec::new();
    query.scan_batch(fan, &cloud.iter().map(sensor).collect::<Vec<_>>(), &mut hits);
    assert_eq!(hits.len(), cloud.len() * fan.beams());
    for (&(pose, carrier), hits) in cloud.iter().zip(hits.chunks(fan.beams())) {
        let query = carrier.into_iter().fold(query.clone(), Query::excluding);
        for (hit, ray) in hits.iter().zip(fan.rays(pose)) {
            assert_eq!(
                hit.as_ref().map(bits),
                query.cast(&ray).as_ref().map(bits),
                "{ray:?} {query:?}"
            );
        }
    }
}

/// Panics unless a sight matrix gives what `is_blocked` does for the targets in each viewer's range and cone.
/// A target within rounding error of a cone's edge may go either way.
pub fn assert_sight_agrees<T: Sync>(query: &Query<'_, T>, viewers: &[Viewpoint], targets: &[Vec2]) {
    let mut matrix = vec![true; 3];
    query.sight_matrix(viewers, targets, &mut matrix);
    assert_eq!(matrix.len(), viewers.len() * targets.len());
    for (viewer, row) in viewers.iter().zip(matrix.chunks(targets.len())) {
        for (&target, &is_visible) in targets.iter().zip(row) {
            let ray = Ray::between(viewer.position(), target).expect("in range");
            let offset = target.as_dvec2() - viewer.position().as_dvec2();
            let beyond_cone =
                viewer.cone().filter(|_| offset != DVec2::ZERO).map_or(-1.0, |(heading, width)| {
                    let axis = DVec2::from_angle(heading.into());
                    axis.perp_dot(offset).atan2(axis.dot(offset)).abs() - f64::from(width) / 2.0
                });
            let is_clear = ray.max_distance() <= viewer.range() && !query.is_blocked(&ray);
            if !is_clear || beyond_cone.abs() > 1e-6 {
                assert_eq!(
                    is_visible,
                    is_clear && beyond_cone < 0.0,
                    "{viewer:?} {target} {query:?}"
                );
            }
        }
    }
}

/// Panics unless batches give what single casts do. Their buffers start with the wrong lengths and contents.
pub fn assert_batch_agrees<T: Sync, F: Fn(ObjectId, &Object<T>) -> bool + Sync>(
    query: &Query<'_, T, F>,
    rays: &[Ray],
) {
    let (mut hits, mut blocked) = (vec![None; 7], vec![true; rays.len() + 7]);
    query.cast_batch(rays, &mut hits);
    query.is_blocked_batch(rays, &mut blocked);
    assert_eq!([hits.len(), blocked.len()], [rays.len(); 2]);
    for ((ray, hit), is_blocked) in rays.iter().zip(hits).zip(blocked) {
        assert_eq!(hit.as_ref().map(bits), query.cast(ray).as_ref().map(bits), "{ray:?}");
        assert_eq!(is_blocked, hit.is_some(), "{ray:?}");
    }
}

/// Returns options for BVHs from binary to the widest, with each split rule.
pub fn every_option() -> Vec<BuildOptions> {
    let shapes = [1, 2, 3, 5, 8, 11, 16]
        .into_iter()
        .flat_map(|leaf| [2, 3, 4, 7, 8, 13, 16].map(move |children| (leaf, children)));
    let shapes = shapes.flat_map(|(leaf, children)| {
        BuildOptions::default().with_objects_per_leaf(leaf)?.with_children_per_node(children)
    });
    shapes
        .flat_map(|options| {
            [Split::Median, Split::Perimeter].map(|split| options.with_split(split))
        })
        .collect()
}

/// One insertion, removal, new shape, change of layers or move, which keeps `ids` in step.
pub fn edit_at_random(scene: &mut Scene, ids: &mut Vec<ObjectId>, adversary: &mut Adversary) {
    let choice = adversary.rng.u32(..6);
    if ids.is_empty() || choice == 0 {
        return ids.push(scene.insert(adversary.object()));
    }
    let position = adversary.rng.usize(..ids.len());
    let id = ids[position];
    match choice {
        1 => assert!(scene.remove(ids.swap_remove(position)).is_some()),
        2 => drop(scene.replace_shape(id, adversary.shape()).expect("in range")),
        3 => scene.set_layers(id, adversary.layers()).expect("not stale"),
        _ => {
            let scale = adversary.scale();
            scene.set_pose(id, small_move(&mut adversary.rng, scale)).expect("in range");
        }
    }
}

fn small_move(rng: &mut Rng, scale: f32) -> Pose {
    let shift = Vec2::new(rng.i8(-4..=4).into(), rng.i8(-4..=4).into()) * scale;
    let angle = if rng.u32(..4) == 0 { rng.f32() * 0.3 } else { 0.0 };
    Pose::new(shift, angle).expect("in range")
}

/// Every SIMD level that this processor has.
pub fn every_level() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)]
            .into_iter()
            .flatten(),
    );
    levels
}
