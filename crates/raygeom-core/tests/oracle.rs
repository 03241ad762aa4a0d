//! Single shapes against rational arithmetic, on seeded adversarial cases at every scale.

use raygeom_benches::adversary::Adversary;
use raygeom_benches::oracle::{ExactCapsule, ExactCircle, ExactShape, RaySpec};
use raygeom_core::{ConvexHull, Facing, Pose, Ray, Shape};

/// Runs `check` on shapes with rays that are aimed at them. It returns whether the ray hit, and
/// both outcomes must be common, so that the cases cannot all be trivial.
fn for_each_case(
    wanted: fn(&Shape) -> bool,
    mut check: impl FnMut(&Shape, &ExactShape, RaySpec) -> bool,
) {
    let mut outcomes = [0; 2];
    for seed in 0..1500 {
        let mut adversary = Adversary::new(seed);
        let shape = adversary.shape();
        let Some(exact) = ExactShape::new(&shape).filter(|_| wanted(&shape)) else { continue };
        for _ in 0..24 {
            outcomes[usize::from(check(&shape, &exact, adversary.ray()))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn casts_keep_the_contract() {
    for_each_case(
        |_| true,
        |shape, exact, spec| {
            let hit = shape.cast(&spec.ray());
            assert_eq!(exact.judge(spec, hit), Ok(()), "{shape:?} {spec:?} {hit:?}");
            hit.is_some()
        },
    );
}

#[test]
fn containment_is_exact() {
    for_each_case(
        |_| true,
        |shape, exact, spec| {
            let (origin, is_inside) = (spec.ray().origin(), exact.distance(spec) == Some(0.0));
            assert_eq!(shape.contains(origin), is_inside, "{shape:?} {spec:?}");
            assert_eq!(shape.cast(&Ray::between(origin, origin).unwrap()).is_some(), is_inside);
            is_inside
        },
    );
}

#[test]
fn the_slab_test_is_exact() {
    for_each_case(
        |shape| matches!(shape, Shape::Box(_)),
        |shape, exact, spec| {
            let (aabb, ray, truth) = (shape.bounds(), spec.ray(), exact.distance(spec));
            assert_eq!(aabb.is_hit_by(&ray), truth.is_some(), "{aabb:?} {spec:?}");
            if let Some(truth) = truth {
                let (distance, span) =
                    (aabb.distance_along(&ray).unwrap(), aabb.span(&ray).unwrap());
                assert!(
                    (f64::from(distance) - truth).abs() <= 1e-6 * truth + 3e-45,
                    "{aabb:?} {spec:?}"
                );
                assert!(span.entry <= span.exit && span.entry <= distance && span.exit >= 0.0);
            }
            truth.is_some()
        },
    );
}

#[test]
fn the_midpoint_rule_agrees_with_the_cast() {
    let has_area = |shape: &Shape| matches!(shape, Shape::Hull(hull) if hull.vertices().len() > 2);
    for_each_case(has_area, |shape, exact, spec| {
        let Shape::Hull(hull) = shape else { unreachable!() };
        let explanation = hull.explain(&spec.ray());
        assert_eq!(explanation.hit.is_some(), exact.midpoint_is_inside(spec), "{hull:?} {spec:?}");
        if let Some(edge) = explanation.hit.and_then(|hit| hit.edge) {
            assert_eq!(explanation.last_inward, Some(edge as usize), "{hull:?} {spec:?}");
            assert_eq!(explanation.crossings[edge as usize].unwrap().facing, Facing::Inward);
        }
        explanation.hit.is_some()
    });
}

#[test]
fn line_of_sight_is_symmetric() {
    for_each_case(
        |_| true,
        |shape, _, spec| {
            let (RaySpec::Between(a, b) | RaySpec::Toward(a, b)) = spec;
            let is_hit =
                |from, to| Ray::between(from, to).is_ok_and(|ray| shape.cast(&ray).is_some());
            assert_eq!(is_hit(a, b), is_hit(b, a), "{shape:?} {spec:?}");
            is_hit(a, b)
        },
    );
}

#[test]
fn a_posed_hull_is_the_hull_of_its_posed_vertices() {
    for seed in 0..20 {
        let mut adversary = Adversary::new(seed);
        for _ in 0..300 {
            let Shape::Hull(hull) = adversary.shape() else { continue };
            let any_angle = 7.0 * adversary.rng.f32();
            let angle = adversary.pick(&[0.0, std::f32::consts::PI, any_angle]);
            let pose = Pose::new(adversary.point(), angle).unwrap();
            let expected = ConvexHull::from_points(
                hull.vertices().iter().map(|&vertex| pose.transform_point(vertex)),
            );
            assert_eq!(Shape::Hull(hull).posed(&pose), expected.map(Shape::Hull));
        }
    }
}

#[test]
fn casts_at_circles_keep_the_contract_and_sight_of_them_is_symmetric() {
    let mut outcomes = [0; 2];
    for seed in 0..6000 {
        let mut adversary = Adversary::new(seed);
        let shape = adversary.shape();
        let Shape::Circle(circle) = shape else { continue };
        let exact = ExactCircle::new(&circle);
        for _ in 0..40 {
            let spec = adversary.ray();
            let hit = shape.cast(&spec.ray());
            assert_eq!(exact.judge(spec, hit), Ok(()), "{circle:?} {spec:?} {hit:?}");
            assert_eq!(shape.contains(spec.ray().origin()), exact.distance(spec) == Some(0.0));
            if let RaySpec::Between(start, end) = spec {
                assert_eq!(shape.cast(&Ray::between(end, start).unwrap()).is_some(), hit.is_some());
            }
            outcomes[usize::from(hit.is_some())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 3000), "{outcomes:?}");
}

#[test]
fn casts_at_capsules_are_exact_and_sight_of_them_is_symmetric() {
    let mut outcomes = [0; 2];
    for seed in 0..6000 {
        let mut adversary = Adversary::new(seed);
        let shape = adversary.shape();
        let Shape::Capsule(capsule) = shape else { continue };
        let exact = ExactCapsule::new(&capsule);
        for _ in 0..40 {
            let spec = adversary.ray();
            let (hit, truth) = (shape.cast(&spec.ray()), exact.distance(spec));
            assert_eq!(hit.is_some(), truth.is_some(), "{capsule:?} {spec:?}");
            if let Some((hit, truth)) = hit.zip(truth) {
                let error = (f64::from(hit.distance) - truth).abs();
                assert!(error <= 1e-6 * truth + 3e-45, "{capsule:?} {spec:?} {hit:?} {truth}");
                assert_eq!(hit.started_inside, truth == 0.0);
            }
            assert_eq!(shape.contains(spec.ray().origin()), truth == Some(0.0));
            if let RaySpec::Between(start, end) = spec {
                assert_eq!(shape.cast(&Ray::between(end, start).unwrap()).is_some(), hit.is_some());
            }
            outcomes[usize::from(hit.is_some())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 3000), "{outcomes:?}");
}
