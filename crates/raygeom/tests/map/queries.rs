use crate::*;
use raygeom::{Aabb, Body, Fan, Filters, Footprint, MapPose, MapQuery, MapViewpoint};

fn create_filters(allow_touch: bool, skip_inside: bool) -> Filters {
    let mut filters = Filters::default();
    filters.allow_touch = allow_touch;
    filters.skip_inside = skip_inside;
    filters
}

/// Returns the distance to the east by each kind of query that has a thin ray.
fn measure_east(map: &Map, query: &MapQuery<'_>, position: [f64; 2]) -> Vec<f32> {
    let point = map.locate(position).unwrap();
    let ray = MapRay::new(point, EAST).unwrap();
    let fan = Fan::from_angles([0.0]).unwrap();
    let mut hits = vec![query.cast(&ray), query.cast_all(&ray).first().copied()];
    query.cast_batch(&[ray; 2], |hit| hits.push(hit));
    query.scan(&fan, &[point.into(); 2], |hit| hits.push(hit));
    let mut distances = Vec::new();
    query.scan_ranges(&fan, &[point.into(); 2], &mut distances);
    distances.extend(hits.iter().map(|hit| hit.map_or(f32::INFINITY, |hit| hit.distance)));
    distances.push(query.crossings(&ray).first().map_or(f32::INFINITY, |chord| chord.enter));
    distances
}

/// Returns a map with a building of two parts, and a wall beyond it at x = 9.
fn create_building_map() -> (Map, ObjectId, ObjectId) {
    let mut map = Map::new();
    let building = map
        .insert(create_feature([create_box([0.0, 0.0], 2.0), create_box([4.0, 0.0], 2.0)]))
        .unwrap();
    let wall = map.insert(create_feature([create_box([9.0, 0.0], 2.0)])).unwrap();
    (map, building, wall)
}

#[test]
fn skip_inside_skips_every_part() {
    let (map, _, wall) = create_building_map();
    let query = map.query_with(&create_filters(false, true));
    assert_eq!(measure_east(&map, &query, [1.0, 1.0]), [8.0; 9]);

    let point = map.locate([1.0, 1.0]).unwrap();
    let ray = MapRay::new(point, EAST).unwrap();
    let square = Aabb::new([-0.5, -0.5], [0.5, 0.5]).unwrap();
    let mut footprint = Footprint::new(&[square.into()]).unwrap();
    let objects = [
        query.sweep(&Body::from(square), &ray).unwrap().object,
        query.sweep_footprint(&mut footprint, &point.into(), [20.0, 0.0]).unwrap().unwrap().object,
        query.advance(&ray, 0.0, 20.0, |_| false).unwrap().stopped_by.unwrap().object,
        query.nearest(point).unwrap().object,
        query.view(&MapViewpoint::new(point)).objects()[0].object,
    ];
    assert_eq!(objects, [wall; 5]);
}

#[test]
fn results_name_an_object_once() {
    let (map, building, wall) = create_building_map();
    let ray = MapRay::new(map.locate([-1.0, 1.0]).unwrap(), EAST).unwrap();
    let hits: Vec<_> =
        map.query().cast_all(&ray).iter().map(|hit| (hit.object, hit.distance)).collect();
    assert_eq!(hits, [(building, 1.0), (wall, 10.0)]);
    // From between the parts, the building shows two sides of length 2, and hides the wall.
    let view = map.query().view(&MapViewpoint::new(map.locate([3.0, 1.0]).unwrap()));
    assert_eq!((view.measures().objects, view.objects()[0].length), (1, 4.0));
    assert_eq!(map.query().excluding(building).cast(&ray).unwrap().object, wall);
}

#[test]
fn allow_touch_lets_every_query_leave_a_slanted_facade() {
    for (corner, scale) in [([0.0, 0.0], 1.0), (UTM, 1.0), ([5.1, 52.09], 1e-5)] {
        let get_position = |x: f64, y: f64| offset_position(corner, x * scale, y * scale);
        let house = create_feature([Geometry::Hull(vec![
            corner,
            get_position(37.0, 100.0),
            get_position(0.0, 100.0),
        ])]);
        let mut map = if scale < 1.0 { create_lon_lat_map(Vec::new()) } else { Map::new() };
        map.insert(house).unwrap();
        let query = map.query_with(&create_filters(true, false));
        let far_point = map.locate(get_position(90.0, 0.0)).unwrap();
        for step in 1..100 {
            let position = get_position(0.37 * f64::from(step), step.into());
            assert_eq!(measure_east(&map, &query, position), [f32::INFINITY; 9]);
            let point = map.locate(position).unwrap();
            assert!(!query.is_blocked(&MapRay::between(far_point, point)));
            assert!(query.view(&MapViewpoint::new(point)).measures().area > 0.0);
        }
    }
}

/// The reference is one line of sight for each pair, which ignores the objects that contain either end.
#[test]
fn intervisibility_agrees_with_single_lines_of_sight() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut create_position = || [rng.f64() * 100.0, rng.f64() * 100.0];
    let mut map = Map::new();
    for _ in 0..15 {
        map.insert(create_feature([0, 1].map(|_| create_box(create_position(), 9.0)))).unwrap();
    }
    let points: Vec<_> = (0..150).map(|_| map.locate(create_position()).unwrap()).collect();
    for (skip_inside, range) in [(false, 10.0), (true, 10.0), (true, f64::INFINITY)] {
        let lines = map
            .query_with(&create_filters(false, skip_inside))
            .prepare_intervisibility(points.clone(), range)
            .unwrap();
        for (index, &start) in points.iter().enumerate() {
            let is_visible = |&other: &usize| {
                let containers = [start, points[other]]
                    .into_iter()
                    .flat_map(|point| map.query().objects_at(point));
                let query =
                    containers.filter(|_| skip_inside).fold(map.query(), MapQuery::excluding);
                f64::from(start.local().distance(points[other].local())) <= range
                    && !query.is_blocked(&MapRay::between(start, points[other]))
            };
            assert_eq!(
                lines.find_later_neighbors(index),
                (index + 1..points.len()).filter(is_visible).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn errors_name_the_parameter_and_value() {
    let map = create_lon_lat_map(vec![create_feature([create_box([5.1, 52.09], 0.001)])]);
    let point = map.locate([5.0, 52.0]).unwrap();
    let cases = [
        (
            map.locate([5.0, 95.0]).err(),
            "position: (5.0, 95.0) is not a longitude and a latitude near this map",
        ),
        (MapRay::new(point, [0.0; 2]).err(), "direction: (0.0, 0.0) is zero or is not finite"),
        (
            MapRay::between(point, point).with_max_distance(-1.0).err(),
            "max_distance: -1 is negative or NaN",
        ),
        (MapPose::new(point, f64::NAN).err(), "heading: angle is NaN, which is not finite"),
        (MapViewpoint::new(point).with_range(-2.0).err(), "range: the range -2 is negative"),
    ];
    for (error, expected) in cases {
        assert_eq!(error.unwrap().to_string(), expected);
    }
}
