use crate::*;
use raygeom::MapViewpoint;

#[test]
fn origin_follows_robots_that_are_posed_far_away() {
    for batch_size in [1, 2] {
        let mut map = Map::new();
        let robots = [0, 1].map(|_| map.insert(create_robot().with_pose([0.0; 3])).unwrap());
        let poses =
            [(robots[0], [UTM[0] + 2.1, UTM[1], 0.0]), (robots[1], [UTM[0], UTM[1] + 5.0, 1.0])];
        poses.chunks(batch_size).for_each(|batch| map.set_poses(batch).unwrap());
        assert_near(cast_east(&map, UTM).unwrap().1, 1.8, 1e-5);
    }
}

#[test]
fn order_of_adding_costs_no_precision() {
    let wall = create_feature([create_box(offset_position(UTM, 10.03, -50.0), 100.0)]);
    let robot = create_robot().with_pose([UTM[0] - 1.23, UTM[1], 0.0]);
    for features in [[wall.clone(), robot.clone(), create_robot()], [create_robot(), robot, wall]] {
        let mut map = Map::new();
        features.into_iter().for_each(|feature| _ = map.insert(feature).unwrap());
        assert_near(cast_east(&map, UTM).unwrap().1, 10.03, 1e-4);
        assert_near(cast_east(&map, offset_position(UTM, -2.0, 0.0)).unwrap().1, 0.47, 1e-4);
    }
}

/// Returns whether a viewer with this range sees a target.
fn is_visible(map: &Map, viewer: [f64; 2], target: [f64; 2], range: f64) -> bool {
    let query = map.query();
    let points = [viewer, target].map(|position| map.locate(position).unwrap());
    let mut visible = Vec::new();
    let viewpoint = MapViewpoint::new(points[0]).with_range(range).unwrap();
    query.find_visible(&viewpoint, &query.prepare_targets(vec![points[1]]), &mut visible);
    let neighbors =
        query.prepare_intervisibility(points.to_vec(), range).unwrap().find_later_neighbors(0);
    assert_eq!(visible[0], neighbors == [1]);
    visible[0]
}

#[test]
fn empty_lon_lat_map_measures_ground_metres() {
    // 0.003° of longitude is 253.5 m at a latitude of 40.7°, and 285.6 m at 31.3°.
    let map = create_lon_lat_map(Vec::new());
    for (viewer, distance) in [([-74.0, 40.7], 253.5), ([120.6, 31.3], 285.6)] {
        let target = offset_position(viewer, 0.003, 0.0);
        assert!(is_visible(&map, viewer, target, distance + 0.2));
        assert!(!is_visible(&map, viewer, target, distance - 0.2));
        let view = map
            .query()
            .view(&MapViewpoint::new(map.locate(viewer).unwrap()).with_range(distance).unwrap());
        let east = view.outline().vertices().map(|[x, _]| x).fold(f64::MIN, f64::max);
        assert_near(east, target[0], 2e-6);
    }
}

#[test]
fn empty_planar_map_does_not_round_queries() {
    let target = offset_position(UTM, 0.0, 1.13);
    assert!(is_visible(&Map::new(), UTM, target, 1.1301));
    assert!(!is_visible(&Map::new(), UTM, target, 1.1299));
}

#[test]
fn empty_lon_lat_map_stays_in_lon_lat_when_objects_are_added() {
    let mut map = create_lon_lat_map(Vec::new());
    map.insert(create_feature([create_box([-73.997, 40.6999], 0.0002)])).unwrap();
    assert_near(cast_east(&map, [-74.0, 40.7]).unwrap().1, 253.5, 0.2);
}

#[test]
fn positions_in_another_system_get_a_hint() {
    let town = create_lon_lat_map(vec![create_feature([create_box([5.1, 52.09], 0.001)])]);
    assert_eq!(town.diagnose_position([5.2, 52.0]), None);
    assert!(town.diagnose_position([52.09, 5.1]).unwrap().contains("latitude first"));
    let mut projected = Map::new();
    projected.insert(create_feature([create_box(UTM, 10.0)])).unwrap();
    assert!(projected.diagnose_position([5.1, 52.09]).unwrap().contains("looks like lon/lat"));
}

#[test]
fn origin_follows_once_the_last_outlier_is_removed() {
    let mut map = Map::new();
    let [moved, parked] = [0, 1].map(|_| map.insert(create_robot()).unwrap());
    map.set_poses(&[(moved, [UTM[0] + 2.1, UTM[1], 0.0])]).unwrap();
    map.remove(parked);
    assert_near(cast_east(&map, UTM).unwrap().1, 1.8, 1e-5);
}
