//! The tree alone, against a plain list of boxes.

use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use raygeom_bvh::internal::{
    LeafData, Visitor, build_in_tree_order, set_layers, traverse, validate,
};
use raygeom_bvh::{Aabb, BuildOptions, Bvh, OptionsError, Ray, Split, ThickRay, Vec2};
use raygeom_core::Shape;
use std::ops::ControlFlow;

fn options() -> Vec<BuildOptions> {
    let shapes = [(16, 16), (1, 2), (8, 2), (1, 16), (3, 5)].map(|(leaf, children)| {
        BuildOptions::default()
            .with_objects_per_leaf(leaf)
            .unwrap()
            .with_children_per_node(children)
            .unwrap()
    });
    shapes
        .iter()
        .flat_map(|o| [Split::Median, Split::Perimeter].map(|split| o.with_split(split)))
        .collect()
}

fn point(rng: &mut Rng) -> Vec2 {
    Vec2::new(rng.u8(..60).into(), rng.u8(..60).into())
}

/// Small, on a lattice, and often flat.
fn small_box(rng: &mut Rng) -> Aabb {
    let corner = point(rng);
    Aabb::new(corner, corner + point(rng) % 3.0).unwrap()
}

fn assert_matches_list(tree: &Bvh, boxes: &[Option<Aabb>], rng: &mut Rng) {
    assert_eq!(validate(tree), Ok(()));
    let listed = || (0..).zip(boxes).filter_map(|(key, bounds): (u32, _)| Some((key, (*bounds)?)));
    assert_eq!(tree.len(), listed().count());
    assert!((0..).zip(boxes).all(|(key, bounds)| tree.get(key) == *bounds));
    for _ in 0..30 {
        let ray = Ray::between(point(rng), point(rng)).unwrap();
        let distance = |key: u32| boxes[key as usize].unwrap().distance_along(&ray);
        let hits: Vec<_> = listed().filter_map(|(key, _)| Some((key, distance(key)?))).collect();
        assert_eq!(
            tree.cast(&ray, distance),
            hits.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1))
        );
        assert_eq!(tree.is_blocked(&ray, |key| distance(key).is_some()), !hits.is_empty());

        let shape = |key: u32| Shape::from(boxes[key as usize].unwrap());
        let least = |measure: &dyn Fn(u32) -> Option<f32>| {
            listed()
                .filter_map(|(key, _)| Some((key, measure(key)?)))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let thick = ThickRay::new(ray, 1.0).unwrap();
        let contact = |key| Some(shape(key).sweep(&thick)?.distance);
        let gap = |key| Some(shape(key).nearest_point(ray.origin())?.1);
        assert_eq!(
            (tree.sweep(&thick, contact), tree.nearest(ray.origin(), gap)),
            (least(&contact), least(&gap))
        );

        let mut along = Vec::new();
        tree.for_each_along(&ray, |key| {
            along.extend(distance(key).map(|distance| (key, distance)));
        });
        along.sort_by_key(|&(key, _)| key);
        assert_eq!(along, hits);

        let (area, mut found) = (Aabb::from_points([point(rng), point(rng)]).unwrap(), Vec::new());
        tree.for_each_overlapping(&area, |key| found.push(key));
        found.sort();
        let overlapping = listed().filter(|(_, bounds)| bounds.overlaps(&area));
        assert_eq!(found, overlapping.map(|(key, _)| key).collect::<Vec<_>>());
    }
}

/// Builds the boxes in bulk and one by one, under each option, and then takes them out again.
fn assert_works_with(boxes: &[Aabb], most_depth: u32) {
    let rng = &mut Rng::with_seed(1);
    let listed: Vec<_> = boxes.iter().copied().map(Some).collect();
    for options in options() {
        let mut grown = Bvh::with_options(options);
        for (&bounds, key) in boxes.iter().zip(0..) {
            assert_eq!(grown.insert(bounds), key);
        }
        for mut tree in [Bvh::build_with(boxes.iter().copied(), options), grown] {
            assert_matches_list(&tree, &listed, rng);
            assert!(tree.stats().depth <= most_depth, "{options:?} {:?}", tree.stats());
            assert!((0..).zip(&listed).all(|(key, bounds)| tree.remove(key) == *bounds));
            assert_matches_list(&tree, &[None], rng);
        }
    }
}

#[test]
fn every_small_size_works() {
    let rng = &mut Rng::with_seed(2);
    for count in (0..20).chain([31, 32, 33, 255, 256, 257, 258]) {
        assert_works_with(&(0..count).map(|_| small_box(rng)).collect::<Vec<_>>(), 18);
    }
}

#[test]
fn identical_boxes_work() {
    assert_works_with(&[Aabb::new([30.0, 30.0], [30.0, 30.0]).unwrap(); 1000], 18);
    assert_works_with(&[Aabb::new([0.0, 0.0], [60.0, 60.0]).unwrap(); 1000], 18);
}

#[test]
fn flat_boxes_in_sorted_order_stay_shallow() {
    let boxes =
        (0..8000).map(|i| Aabb::new([i as f32 / 100.0, 30.0], [i as f32 / 100.0, 30.0]).unwrap());
    assert_works_with(&boxes.collect::<Vec<_>>(), 22);
}

#[test]
fn boxes_that_keep_doubling_stay_shallow() {
    let boxes = (-140..39)
        .map(|power| Aabb::new([0.0, 0.0], Vec2::splat(2f64.powi(power) as f32)).unwrap());
    assert_works_with(&boxes.collect::<Vec<_>>(), 15);
}

#[test]
fn random_edits_keep_it_whole() {
    for (options, seed) in options().into_iter().zip(0..) {
        let rng = &mut Rng::with_seed(seed);
        let mut boxes: Vec<_> = (0..300).map(|_| Some(small_box(rng))).collect();
        let mut tree = Bvh::build_with(boxes.iter().flatten().copied(), options);
        for step in 0..6000 {
            let (key, bounds) = (rng.usize(..boxes.len()), small_box(rng));
            match rng.u32(..4) {
                0 => {
                    let key = tree.insert(bounds) as usize;
                    boxes.resize(boxes.len().max(key + 1), None);
                    assert_eq!(boxes[key].replace(bounds), None);
                }
                1 => assert_eq!(tree.remove(key as u32), boxes[key].take()),
                _ => {
                    let old = boxes[key].as_mut().map(|old| std::mem::replace(old, bounds));
                    assert_eq!(tree.replace(key as u32, bounds), old);
                }
            }
            if step % 200 == 0 {
                assert_matches_list(&tree, &boxes, rng);
            }
        }
    }
}

#[test]
fn the_binary_tree_splits_at_the_median_and_a_trace_shows_the_way() {
    let boxes = [3.0, 0.0, 90.0, 1.0].map(|x| Aabb::new([x, 0.0], [x + 0.5, 1.0]).unwrap());
    let tree = Bvh::build_with(boxes, options()[2]);
    let mut halves = Vec::new();
    tree.visit_boxes(|found| {
        halves.extend((found.depth == 1).then_some((found.bounds.min().x, found.bounds.max().x)));
        found.depth == 0
    });
    assert_eq!(halves, [(0.0, 1.5), (3.0, 90.5)]);

    let ray = Ray::new([-1.0, 0.5], [1.0, 0.0]).unwrap();
    let trace = tree.trace(&ray, |key| boxes[key as usize].distance_along(&ray));
    assert_eq!(
        (trace.nodes.iter().map(|node| node.depth).collect(), trace.objects),
        (vec![0, 1], vec![1])
    );
}

#[test]
fn the_perimeter_split_gives_spare_lanes_to_a_small_leafs_objects() {
    let cluster = (0..16).map(|x| x as f32);
    let boxes =
        cluster.chain([100.0, 101.0, 102.0]).map(|x| Aabb::new([x, 0.0], [x + 0.5, 1.0]).unwrap());
    let tree = Bvh::build_with(boxes, BuildOptions::default().with_split(Split::Perimeter));
    let mut under_root = Vec::new();
    tree.visit_boxes(|found| {
        under_root.extend(found.object.filter(|_| found.depth == 1));
        true
    });
    under_root.sort_unstable();
    assert_eq!(under_root, [16, 17, 18]);
    assert_eq!(tree.stats().nodes, 2);
}

#[test]
fn options_out_of_range_are_refused() {
    assert_eq!(
        BuildOptions::default().with_objects_per_leaf(0),
        Err(OptionsError::ObjectsPerLeaf(0))
    );
    assert_eq!(
        BuildOptions::default().with_children_per_node(17),
        Err(OptionsError::ChildrenPerNode(17))
    );
}

/// They are shuffled, so that a split along their length would not part them by luck.
fn long_parallel_walls() -> Vec<Aabb> {
    let mut walls: Vec<_> =
        (0..3000).map(|y| Aabb::new([0.0, y as f32], [9000.0, y as f32]).unwrap()).collect();
    Rng::with_seed(1).shuffle(&mut walls);
    walls
}

fn small_box_among_the_walls(rng: &mut Rng) -> Aabb {
    let corner = Vec2::new(rng.u16(..9000).into(), f32::from(rng.u16(..2999)) + 0.25);
    Aabb::new(corner, corner + 0.5).unwrap()
}

/// The mean number of nodes tested by a ray that starts between two of the walls.
fn nodes_per_ray_among_the_walls(tree: &Bvh, boxes: &[Aabb]) -> f32 {
    let rays = (0..2999).map(|y| Ray::new([3.0 * y as f32, y as f32 + 0.5], [1.0, 1.0]).unwrap());
    let traces = rays.map(|ray| tree.trace(&ray, |key| boxes[key as usize].distance_along(&ray)));
    traces.map(|trace| trace.nodes.len() as f32).sum::<f32>() / 2999.0
}

#[test]
fn a_few_small_boxes_among_long_walls_cost_few_nodes_more() {
    let (rng, mut boxes) = (&mut Rng::with_seed(3), long_parallel_walls());
    let walls_alone = nodes_per_ray_among_the_walls(&Bvh::build(boxes.clone()), &boxes);

    boxes.extend((0..8).map(|_| small_box_among_the_walls(rng)));
    let mut tree = Bvh::build(boxes.clone());
    let built = nodes_per_ray_among_the_walls(&tree, &boxes);
    assert!(built <= 1.1 * walls_alone, "{built} against {walls_alone}");

    for key in (3000..3008).cycle().take(800) {
        boxes[key as usize] = small_box_among_the_walls(rng);
        tree.replace(key, boxes[key as usize]);
    }
    let moved = nodes_per_ray_among_the_walls(&tree, &boxes);
    assert!(moved <= 1.1 * walls_alone, "{moved} against {walls_alone}");
}

#[test]
fn a_ray_among_long_parallel_walls_tests_few_nodes() {
    let walls = long_parallel_walls();
    let (tree, ray) = (Bvh::build(walls.clone()), Ray::new([5.0, 1500.5], [1.0, 1.0]).unwrap());
    let trace = tree.trace(&ray, |key| walls[key as usize].distance_along(&ray));
    assert!(trace.nodes.len() <= 2 * tree.stats().depth as usize, "{}", trace.nodes.len());
}

#[test]
fn a_traversal_on_a_sparse_layer_culls_the_rest() {
    struct OnLayerOne(Vec<u32>);
    impl Visitor for OnLayerOne {
        fn limit(&self) -> f32 {
            0.0
        }
        fn layers(&self) -> Option<u64> {
            Some(0b10)
        }
        fn visit(&mut self, key: u32, _: f32) -> ControlFlow<()> {
            self.0.push(key);
            ControlFlow::Continue(())
        }
    }
    let rng = &mut Rng::with_seed(2);
    let leaf = |_| LeafData { bounds: small_box(rng), is_solid: false, layers: 0b01 };
    let (mut tree, _) =
        build_in_tree_order(&(0..5000).map(leaf).collect::<Vec<_>>(), BuildOptions::default());
    set_layers(&mut tree, 1234, 0b10);
    let (everywhere, mut visitor) = (tree.bounds().unwrap(), OnLayerOne(Vec::new()));
    _ = dispatch!(Level::baseline(), simd => traverse(simd, &tree, &everywhere, &mut visitor));
    assert!(visitor.0.contains(&1234));
    assert!(visitor.0.len() <= 16, "only its own node is opened");
}

#[test]
fn boxes_that_come_and_go_leave_the_others_where_they_are() {
    let rng = &mut Rng::with_seed(9);
    let mut tree = Bvh::build((0..500).map(|_| small_box(rng)).collect::<Vec<_>>());
    let depths = |tree: &Bvh| {
        let mut depths = Vec::new();
        tree.visit_boxes(|found| {
            depths.push((found.object, found.depth));
            true
        });
        depths
    };
    let before = depths(&tree);
    for _ in 0..5000 {
        let bullet = tree.insert(small_box(rng));
        tree.remove(bullet);
    }
    assert_eq!(depths(&tree), before);
}
