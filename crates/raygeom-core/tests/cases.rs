//! Geometric cases with answers worked out on paper.

use raygeom_core::{
    Aabb, Circle, ConvexHull, Facing, GeometryError, Plane, Polygon, Polyline, Pose, Ray, Segment,
    Shape, ThickRay, Vec2,
};
use std::f32::consts::FRAC_PI_2;

fn ray(origin: [f32; 2], direction: [f32; 2]) -> Ray {
    Ray::new(origin, direction).unwrap()
}

fn square() -> Aabb {
    Aabb::new([0.0, 0.0], [10.0, 10.0]).unwrap()
}

/// One square as each kind of solid, with the polygon clockwise, closed and padded.
fn squares() -> [Shape; 3] {
    let padded =
        [[0.0, 0.0], [0.0, 10.0], [0.0, 10.0], [4.0, 10.0], [10.0, 10.0], [10.0, 0.0], [0.0, 0.0]];
    [
        square().into(),
        ConvexHull::from_points(padded).unwrap().into(),
        Polygon::new(padded).unwrap().into(),
    ]
}

fn distance(shape: &Shape, ray: Ray) -> Option<f32> {
    shape.cast(&ray).map(|hit| hit.distance)
}

#[test]
fn running_along_a_face_is_a_hit_and_a_hair_off_it_is_not() {
    let cases = [
        (ray([0.0, -5.0], [0.0, 1.0]), Some(5.0)),
        (ray([10.0, 15.0], [-0.0, -1.0]), Some(5.0)),
        (ray([-5.0, 10.0], [250.0, -0.0]), Some(5.0)),
        (ray([-5.0, 10f32.next_up()], [1.0, 0.0]), None),
    ];
    for (ray, expected) in cases {
        assert_eq!(square().distance_along(&ray), expected);
        assert_eq!(squares().map(|shape| distance(&shape, ray)), [expected; 3]);
    }
}

#[test]
fn passing_a_corner_by_less_than_f64_resolves_is_a_miss() {
    let tile = Aabb::new([1.0, 0.0], [2.0, 1.0]).unwrap();
    for (lift, is_hit) in [(1e-20, false), (0.0, true)] {
        let ray = ray([0.0, lift], [1.0, 1.0]);
        assert_eq!(tile.is_hit_by(&ray), is_hit);
        assert_eq!(Shape::from(tile).cast(&ray).is_some(), is_hit);
    }
}

#[test]
fn starting_in_or_on_a_shape_hits_at_the_origin() {
    for (shape, origin) in
        squares().iter().flat_map(|s| [[5.0, 5.0], [10.0, 5.0], [10.0, 10.0]].map(|o| (s, o)))
    {
        let hit = shape.cast(&ray(origin, [2.0, 0.0])).unwrap();
        assert!(hit.started_inside);
        assert_eq!(
            (hit.distance, hit.point, hit.normal, hit.edge),
            (0.0, origin.into(), Vec2::NEG_X, None)
        );
    }
}

#[test]
fn a_span_is_not_clamped() {
    let span = square().span(&ray([1.0, 5.0], [3.0, 0.0])).unwrap();
    assert_eq!((span.entry, span.exit), (-1.0, 9.0));
}

#[test]
fn the_far_clip_is_inclusive() {
    let at = |limit| ray([-10.0, 5.0], [3.0, 0.0]).with_max_distance(limit).unwrap();
    assert!(square().is_hit_by(&at(10.0)) && !square().is_hit_by(&at(10f32.next_down())));
}

#[test]
fn at_a_corner_the_lowest_edge_that_faces_the_ray_wins() {
    let edge =
        |origin, direction| Shape::from(square()).cast(&ray(origin, direction)).unwrap().edge;
    assert_eq!(edge([-3.0, -7.0], [3.0, 7.0]), Some(0));
    assert_eq!(edge([-3.0, 7.0], [3.0, -7.0]), Some(3), "edge 0 faces away");
}

#[test]
fn a_segment_met_end_on_pushes_straight_back() {
    let hit =
        Segment::new([0.0, 1.0], [0.0, -1.0]).unwrap().cast(&ray([0.0, -2.0], [0.0, 1.0])).unwrap();
    assert_eq!((hit.distance, hit.normal, hit.edge), (1.0, Vec2::NEG_Y, Some(0)));
}

#[test]
fn a_closed_polyline_has_no_inside_and_a_courtyard_is_outside() {
    let wall = Polyline::new(square().corners().into_iter().chain([Vec2::ZERO])).unwrap();
    let grounds = Aabb::new([-5.0, -5.0], [20.0, 20.0]).unwrap();
    let house = Polygon::from_rings([grounds.corners(), square().corners()]).unwrap();
    for (shape, edge) in [(Shape::from(wall), 1), (house.into(), 5)] {
        let hit = shape.cast(&ray([4.0, 4.0], [1.0, 0.0])).unwrap();
        assert_eq!((hit.distance, hit.normal, hit.edge), (6.0, Vec2::NEG_X, Some(edge)));
    }
}

#[test]
fn a_tangent_touches_a_circle() {
    let circle = Circle::new([10.0, 0.0], 2.0).unwrap().into();
    let distances = [0.0, 2.0, 2.001].map(|y| distance(&circle, ray([0.0, y], [1.0, 0.0])));
    assert_eq!(distances, [Some(8.0), Some(10.0), None]);
}

#[test]
fn a_swept_circle_clips_a_corner() {
    let thick = ThickRay::new(ray([-10.0, 13.0], [1.0, 0.0]), 5.0).unwrap();
    let hit = Shape::from(square()).sweep(&thick).unwrap();
    assert_eq!(
        (hit.distance, hit.point, hit.normal),
        (6.0, Vec2::new(0.0, 10.0), Vec2::new(-0.8, 0.6))
    );
}

#[test]
fn a_plane_has_its_inside_on_the_left() {
    let floor = Plane::through([0.0, 0.0], [4.0, 0.0]).unwrap();
    assert_eq!((floor.normal(), floor.signed_distance([9.0, -3.0])), (Vec2::NEG_Y, 3.0));
    let crossing = floor.crossing(&ray([0.0, -4.0], [3.0, 4.0])).unwrap();
    assert_eq!(
        (crossing.distance, crossing.point, crossing.facing),
        (5.0, Vec2::new(3.0, 0.0), Facing::Inward)
    );
    assert_eq!(floor.crossing(&ray([0.0, 1.0], [1.0, 0.0])), None);
}

#[test]
fn the_midpoint_of_a_miss_is_outside() {
    let hull = ConvexHull::from_points(square().corners()).unwrap();
    let miss = hull.explain(&ray([-4.0, 8.0], [1.0, 1.0]));
    assert_eq!((miss.last_inward, miss.first_outward, miss.hit), (Some(3), Some(2), None));
    assert!(miss.midpoint.unwrap().abs_diff_eq(Vec2::new(-1.0, 11.0), 1e-5));
    assert_eq!(hull.explain(&ray([-4.0, 8.0], [1.0, 0.0])).midpoint, Some(Vec2::new(5.0, 8.0)));
}

#[test]
fn a_quarter_turn_is_exact() {
    let turned =
        Shape::from(square()).posed(&Pose::new([1.0, 0.0], 3.0 * FRAC_PI_2).unwrap()).unwrap();
    assert_eq!(turned.bounds(), Aabb::new([1.0, -10.0], [11.0, 0.0]).unwrap());
}

#[test]
fn constructors_name_the_cause() {
    use GeometryError::*;
    assert_eq!(Ray::new([0.0, 0.0], [0.0, -0.0]), Err(ZeroDirection));
    std::assert_matches!(ConvexHull::from_points([[f32::NAN, 1.0]]), Err(NotFinite(_)));
    assert_eq!(ConvexHull::from_points([[0.0, 2e12]]), Err(OutOfRange(2e12)));
    assert_eq!(ConvexHull::from_points([Vec2::ZERO; 0]), Err(NoPoints));
    assert_eq!(Aabb::new([0.0, 3.0], [1.0, 2.0]), Err(Inverted(3.0, 2.0)));
    assert_eq!(Circle::new([0.0, 0.0], -1.0), Err(NegativeRadius(-1.0)));
}

#[test]
fn errors_name_the_parameter_and_value() {
    let east = ray([0.0, 0.0], [1.0, 0.0]);
    let cases = [
        (Ray::new([0.0; 2], [f32::NAN, 1.0]).err(), "direction is (NaN, 1.0), which is not finite"),
        (Ray::between([0.0; 2], [-2e20, 0.0]).err(), "end is (-2e20, 0.0), which is beyond ±1e12"),
        (east.with_max_distance(-1.0).err(), "max_distance is -1.0, which is negative"),
        (ThickRay::new(east, 2e20).err(), "radius is 2e20, which is beyond ±1e12"),
        (Pose::new([0.0; 2], f32::INFINITY).err(), "angle is inf, which is not finite"),
    ];
    for (error, expected) in cases {
        assert_eq!(error.unwrap().to_string(), expected);
    }
}

#[test]
fn points_that_are_not_finite_are_nowhere() {
    for shape in squares() {
        assert!(!shape.contains([f32::NAN, 5.0]) && !shape.contains([5.0, f32::INFINITY]));
        assert_eq!(shape.nearest_point([f32::NAN, 5.0]), None);
    }
}

#[test]
fn a_segment_of_no_length_stays_a_point_whatever_its_maximum() {
    let ahead = Aabb::new([4.0, -1.0], [6.0, 1.0]).unwrap();
    for maximum in [10.0, f32::INFINITY] {
        let point =
            Ray::between([0.0, 0.0], [0.0, 0.0]).unwrap().with_max_distance(maximum).unwrap();
        assert_eq!(point.max_distance(), 0.0);
        assert!(!ahead.is_hit_by(&point));
        assert_eq!(Shape::from(ahead).cast(&point), None);
        assert_eq!(Shape::from(ahead).sweep(&ThickRay::new(point, 1.0).unwrap()), None);
    }
}
