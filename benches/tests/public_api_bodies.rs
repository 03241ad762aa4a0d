//! The part of the public API for bodies, touching and saving. It is only ever added to: a line that
//! stops compiling, or changes its answer, is a broken promise.

use raygeom_io::{Frame, Picture};
use raygeom_scene::{
    Aabb, Body, BuildOptions, Capsule, Chord, Circle, Contact, ConvexHull, Hit, Object, ObjectId,
    Pose, Ray, Scene, Segment, Shape, Slide, Vec2,
};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// A scene with every kind of shape, whose second object has been removed.
const SAVED: &str = concat!(
    r#"{"objects":["#,
    r#"[4294967296,{"shape":{"box":[[4.0,-1.0],[6.0,1.0]]},"pose":{"position":[1.0,0.0],"angle":0.0},"layers":2,"data":"a"}],"#,
    r#"[4294967298,{"shape":{"hull":[[0.0,9.0],[1.0,9.0]]},"pose":{"position":[0.0,0.0],"angle":0.0},"layers":1,"data":"b"}],"#,
    r#"[4294967299,{"shape":{"polygon":[[[0.0,8.0],[1.0,8.0],[0.0,7.0]]]},"pose":{"position":[0.0,0.0],"angle":0.0},"layers":1,"data":"c"}],"#,
    r#"[4294967300,{"shape":{"polyline":[[0.0,6.0]]},"pose":{"position":[0.0,0.0],"angle":0.0},"layers":1,"data":"d"}],"#,
    r#"[4294967301,{"shape":{"circle":{"center":[0.0,4.0],"radius":1.0}},"pose":{"position":[0.0,0.0],"angle":0.0},"layers":1,"data":"e"}],"#,
    r#"[8589934598,{"shape":{"capsule":{"start":[0.0,-4.0],"end":[1.0,-4.0],"radius":1.0}},"pose":{"position":[0.0,0.0],"angle":0.5},"layers":1,"data":"f"}]"#,
    r#"],"free_ids":[8589934593],"#,
    r#""options":{"objects_per_leaf":8,"children_per_node":8,"splits_by_perimeter":false,"allows_edge_grid":false}}"#,
);

fn one_tile() -> Scene<char> {
    Scene::build([Object::new(Aabb::new([4.0, -1.0], [6.0, 1.0]).unwrap(), 'a')])
}

fn east() -> Ray {
    Ray::new(Vec2::ZERO, Vec2::X).unwrap()
}

#[test]
fn capsules() -> Outcome {
    let capsule = Capsule::new([4.0, -1.0], [4.0, 1.0], 0.5)?;
    assert_eq!((capsule.start().y, capsule.end().y, capsule.radius()), (-1.0, 1.0, 0.5));
    assert_eq!(Capsule::from(capsule.caps()[1]), Capsule::new([4.0, 1.0], [4.0, 1.0], 0.5)?);
    let shape = Shape::Capsule(capsule);
    assert_eq!(shape.cast(&east()).map(|hit| hit.distance), Some(3.5));
    assert_eq!(shape.nearest_point([0.0, 0.5]), Some((Vec2::new(3.5, 0.5), 3.5)));
    assert!(shape.overlaps(&Aabb::new([0.0, 0.0], [3.5, 0.5])?));
    assert!(!shape.overlaps(&Aabb::new([0.0, 1.4], [3.6, 2.0])?));

    let scene = Scene::build([Object::new(capsule, ())]);
    let mut picture = Picture::new(&scene, &Frame::default());
    picture.add_outline(capsule);
    assert_eq!(picture.to_string().matches('A').count(), 4);
    Ok(())
}

#[test]
fn every_kind_of_body_is_swept() -> Outcome {
    let (scene, mut hits) = (one_tile(), Vec::new());
    let mut bar = Body::from(Capsule::new([0.0, -0.5], [0.0, 0.5], 0.5)?).with_angle(1.0)?;
    bar.set_angle(std::f32::consts::FRAC_PI_2)?;
    assert_eq!(bar.angle(), std::f32::consts::FRAC_PI_2);
    let bodies = [
        bar,
        Circle::new(Vec2::ZERO, 1.0)?.into(),
        Aabb::new([-1.0, -1.0], [1.0, 1.0])?.into(),
        ConvexHull::from_points([[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]])?.into(),
        Segment::new([0.0, 0.0], [1.0, 0.0])?.into(),
    ];
    for body in &bodies {
        let hit: Hit = scene.query().sweep_body(body, &east()).unwrap();
        assert_eq!((hit.distance, hit.point, hit.normal), (3.0, Vec2::new(4.0, 0.0), Vec2::NEG_X));
        scene.query().sweep_body_all_into(body, &east(), &mut hits);
        assert_eq!(
            (&hits[..], scene.query().sweep_body_all(body, &east())),
            (&[hit][..], vec![hit])
        );
    }
    Ok(())
}

#[test]
fn overlaps_contacts_and_slides() -> Outcome {
    let (scene, ball) = (one_tile(), Body::from(Circle::new(Vec2::ZERO, 1.0)?));
    let (query, mut ids, mut contacts) = (scene.query(), Vec::new(), Vec::new());
    query.objects_overlapping_into(&ball, [3.0, 0.0], &mut ids);
    assert_eq!(ids.len(), 1);
    assert_eq!(scene.query().allowing_touch().objects_overlapping(&ball, [3.0, 0.0]), []);

    query.contacts_into(&ball, [3.5, 0.0], &mut contacts);
    assert_eq!(query.contacts(&ball, [3.5, 0.0]), contacts);
    let Contact { object, point, normal, depth, .. } = contacts[0];
    assert_eq!((object, point, normal, depth), (ids[0], Vec2::new(4.0, 0.0), Vec2::NEG_X, 0.5));

    let slide: Slide = query.slide(&ball, [3.5, 0.0], [0.0, 0.5])?;
    assert_eq!(
        (slide.position, slide.is_crushed, slide.contacts()),
        (Vec2::new(3.0, 0.5), false, &contacts[..])
    );
    assert!(query.slide(&ball, Vec2::ZERO, [f32::NAN, 0.0]).is_err());
    Ok(())
}

#[test]
fn crossings_and_filters_on_hits() {
    let (mut scene, mut chords) = (one_tile(), Vec::new());
    scene.query().crossings_into(&east(), &mut chords);
    assert_eq!(scene.query().crossings(&east()), chords);
    let Chord { object, enter, exit, enter_normal, exit_normal, .. } = chords[0];
    assert_eq!(
        (enter, exit, enter_normal, exit_normal),
        (4.0, 6.0, Some(Vec2::NEG_X), Some(Vec2::X))
    );

    assert_eq!(scene.query().accepting(|hit, _| hit.normal.x > 0.0).cast(&east()), None);
    if let Some(hit) = scene.query().accepting(|_, object| *object.data() == 'a').cast(&east()) {
        scene.remove(hit.object);
    }
    assert_eq!(scene.get(object), None);
}

#[test]
fn mint_points_go_in_and_come_out() -> Outcome {
    let ray = Ray::new(mint::Point2 { x: 0.0, y: 0.0 }, mint::Vector2 { x: 1.0, y: 0.0 })?;
    let point: mint::Point2<f32> = one_tile().cast(&ray).unwrap().point.into();
    assert_eq!((point.x, point.y), (4.0, 0.0));
    Ok(())
}

#[test]
fn a_saved_scene_opens_whole_and_saves_the_same() -> Outcome {
    let scene: Scene<String> = serde_json::from_str(SAVED)?;
    // The last field is ignored, and is always saved as true.
    assert_eq!(serde_json::to_string(&scene)?, SAVED.replace("false}}", "true}}"));
    assert_eq!(
        scene.options(),
        BuildOptions::default().with_objects_per_leaf(8)?.with_children_per_node(8)?
    );
    let hit = scene.query().layers(2).cast(&east()).unwrap();
    assert_eq!((hit.distance, serde_json::from_str::<ObjectId>("4294967296")?), (5.0, hit.object));

    for ray in [east(), east().with_max_distance(2.0)?, Ray::between([1.0, 2.0], [0.1, 0.2])?] {
        assert_eq!(serde_json::from_str::<Ray>(&serde_json::to_string(&ray)?)?, ray);
    }
    assert_eq!(serde_json::from_str::<Pose>(r#"{"position":[0,0],"angle":0}"#)?, Pose::IDENTITY);
    Ok(())
}

#[test]
fn a_restored_scene_refuses_and_gives_out_the_same_ids() -> Outcome {
    let object = || one_tile().into_iter().next().unwrap();
    let mut scene = Scene::build((0..6).map(|_| object()));
    let ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
    for number in [4, 1, 3] {
        scene.remove(ids[number]);
    }
    let mut restored: Scene<char> = serde_json::from_str(&serde_json::to_string(&scene)?)?;
    for _ in 0..5 {
        assert_eq!(restored.insert(object()), scene.insert(object()));
    }
    assert!(restored.iter().eq(&scene));
    assert_eq!(restored.get(ids[1]), None);
    Ok(())
}

#[test]
fn a_saved_scene_is_validated() {
    let faults = [
        ("[4.0,-1.0]", "[7.0,-1.0]", "the minimum 7 is above the maximum 6"),
        (r#""radius":1.0"#, r#""radius":-1.0"#, "the radius -1 is negative"),
        ("[[0.0,6.0]]", "[]", "there are no points"),
        ("[8589934593]", "[8589934594]", "repeat or skip an index"),
        ("[8589934593]", "[1]", "1 is not an object's id"),
        (r#""objects_per_leaf":8"#, r#""objects_per_leaf":0"#, "leaf"),
    ];
    for (good, bad, message) in faults {
        let error = serde_json::from_str::<Scene<String>>(&SAVED.replace(good, bad)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
