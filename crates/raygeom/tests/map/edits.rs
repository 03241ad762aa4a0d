use crate::*;

#[test]
fn rejected_edits_change_nothing() {
    let mut map = Map::new();
    let id = map.insert(create_feature([create_box([4.0, -1.0], 2.0)])).unwrap();
    let features = vec![
        create_feature([create_box([1.0, -1.0], 2.0)]),
        create_feature([create_box([f64::NAN, 0.0], 1.0)]),
    ];
    let mut options = AddOptions::default();
    options.layer = Some("crates");
    let error = map.add(features, &options).unwrap_err();
    assert_eq!(error.to_string(), "geometry 1: (NaN, 0.0) is not finite");
    let error =
        map.set_poses(&[(id, [1.0, 0.0, 0.0]), (id, [0.0, 0.0, f64::INFINITY])]).unwrap_err();
    assert_eq!(error.to_string(), "pose 1: angle is inf, which is not finite");
    assert_eq!((map.len(), map.layers(), cast_east(&map, [0.0; 2])), (1, &[][..], Some((id, 4.0))));
}

#[test]
fn edits_apply_to_every_part() {
    let mut map = Map::new();
    let id = map
        .insert(create_feature([create_box([1.0, 0.0], 1.0), create_box([4.0, 0.0], 1.0)]))
        .unwrap();
    map.set_poses(&[(id, [1.0, 0.0, 0.0])]).unwrap();
    assert_eq!([0.0, 4.0].map(|x| cast_east(&map, [x, 0.5])), [Some((id, 2.0)), Some((id, 1.0))]);
    map.set_layers(id, 4).unwrap();
    assert!(map.scene().iter().all(|(_, part)| part.layers() == 4));
    assert_eq!((map.len(), map.remove(id), map.scene().len()), (1, true, 0));
}

#[test]
fn replaced_geometry_keeps_the_pose() {
    let mut map = Map::new();
    let id = map
        .insert(create_feature([
            create_box(UTM, 1.0),
            create_box(offset_position(UTM, 3.0, 0.0), 1.0),
        ]))
        .unwrap();
    map.set_poses(&[(id, [0.25, 0.0, 0.0])]).unwrap();
    map.set_geometry(id, &create_box(offset_position(UTM, 7.0, 0.0), 1.0)).unwrap();
    assert_near(cast_east(&map, offset_position(UTM, 0.0, 0.5)).unwrap().1, 7.25, 1e-5);
    assert_eq!(map.get_pose(id), Some([0.25, 0.0, 0.0]));
}

#[test]
fn centered_object_rotates_about_its_center() {
    let mut map = Map::new();
    let plank = Geometry::Box {
        min: offset_position(UTM, -4.0, -1.0),
        max: offset_position(UTM, 4.0, 1.0),
    };
    let id = map.insert(create_feature([plank])).unwrap();
    map.center_origin(id).unwrap();
    let [x, y, _] = map.get_pose(id).unwrap();
    map.set_poses(&[(id, [x, y, std::f64::consts::FRAC_PI_2])]).unwrap();
    assert_near(cast_east(&map, offset_position(UTM, -5.0, 3.0)).unwrap().1, 4.0, 1e-5);
}

/// The reference is a list of the objects in the order of adding, each with the x of its parts.
#[test]
fn random_edits_agree_with_a_list() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut map = Map::new();
    let mut objects: Vec<(ObjectId, Vec<f64>)> = Vec::new();
    for _ in 0..600 {
        match rng.u8(..10) {
            0 => {
                map.compact();
                objects.iter_mut().zip(map.ids()).for_each(|(object, id)| object.0 = id);
            }
            1..5 if !objects.is_empty() => {
                assert!(map.remove(objects.remove(rng.usize(..objects.len())).0));
            }
            _ => {
                let xs: Vec<_> = (0..rng.u8(1..4)).map(|_| f64::from(2 * rng.u8(1..40))).collect();
                let parts: Vec<_> = xs.iter().map(|&x| create_box([x, 0.0], 1.0)).collect();
                map.retire_removed_ids();
                objects.push((map.insert(create_feature(parts)).unwrap(), xs));
                map.optimize();
            }
        }
        let start = f64::from(2 * rng.u8(..40)) - 0.5;
        let ahead = objects.iter().flat_map(|(id, xs)| {
            xs.iter().filter(|&&x| x > start).map(|x| (*id, (x - start) as f32))
        });
        assert_eq!(cast_east(&map, [start, 0.5]), ahead.min_by(|a, b| a.1.total_cmp(&b.1)));
        assert_eq!(map.len(), objects.len());
    }
}

#[test]
fn layer_names_ignore_case() {
    let mut map = Map::new();
    for name in ["Walls", "Robots"] {
        let mut options = AddOptions::default();
        options.layer = Some(name);
        map.add(vec![create_robot()], &options).unwrap();
    }
    assert_eq!(map.get_layer_mask(&["robots", "WALLS"]).unwrap(), 0b11);
    assert_eq!(
        map.get_layer_mask(&["lava"]).unwrap_err().to_string(),
        r#"layer: there is no layer named "lava"; the layers are ["Walls", "Robots"]"#
    );
}

#[test]
fn replaced_geometry_keeps_its_precision() {
    let mut map = Map::new();
    let id = map.insert(create_feature([create_box(UTM, 10.0)])).unwrap();
    map.set_geometry(id, &create_box([-0.1, -0.1], 0.2)).unwrap();
    map.set_poses(&[(id, [UTM[0] + 3.0, UTM[1], 0.0])]).unwrap();
    assert_near(cast_east(&map, offset_position(UTM, 0.0, 0.09)).unwrap().1, 2.9, 1e-5);
}
