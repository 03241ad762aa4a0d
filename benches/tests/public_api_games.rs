//! The part of the public API for characters, projectiles, guards and rollback. It may only be added to.

use raygeom_character::{Character, Contact, Surface};
use raygeom_io::{Label, Properties, Value};
use raygeom_scene::{
    Aabb, Body, Capsule, Flight, GeometryError, Object, Polygon, Pose, Ray, Scene, Shape, Vec2,
    Viewpoint,
};

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn floor() -> Result<Scene, GeometryError> {
    Ok(Scene::build([Object::new(Aabb::new([-9.0, -1.0], [9.0, 0.0])?, ())]))
}

#[test]
fn characters() -> Outcome {
    let mut scene = floor()?;
    let body = Aabb::new([-0.5, 0.0], [0.5, 2.0])?;
    let own = scene.insert(Object::new(body, ()).with_layers(4));
    let mut hero = Character::new(body, [0.0, 1.0])?
        .with_up([0.0, 2.0])?
        .with_max_slope(0.5)?
        .with_step_height(0.25)?
        .with_snap_distance(0.25)?
        .with_solid_layers(1)
        .with_one_way_layers(2)
        .with_soft_layers(4)
        .with_object(own);
    hero.drop_through();
    hero.move_by(&scene, [1.0, -2.0])?;
    scene.set_pose(own, hero.pose())?;
    let Contact { object, normal, surface, .. } = *hero.floor().ok_or("in the air")?;
    assert_eq!(
        (hero.position(), object.index(), normal, surface),
        (Vec2::X, 0, Vec2::Y, Surface::Floor)
    );
    assert!(
        hero.is_on_floor() && !(hero.is_on_wall() || hero.is_on_ceiling() || hero.is_crushed())
    );
    assert_eq!((hero.contacts().len(), hero.remaining_velocity([1.0, -2.0])), (1, Vec2::X));
    assert_eq!(serde_json::from_str::<Character>(SAVED_CHARACTER)?, hero);

    hero.set_body(hero.body().clone());
    hero.set_position([0.0, 5.0])?;
    assert!(!hero.top_down().is_on_floor());
    Ok(())
}

#[test]
fn character_settings_change_during_play() -> Outcome {
    let mut hero = Character::new(Aabb::new([-0.5, 0.0], [0.5, 2.0])?, [0.0, 1.0])?;
    assert_eq!((hero.step_height(), hero.snap_distance()), (0.5, 0.5));
    hero.set_top_down();
    assert_eq!(hero.up(), None);
    hero.set_up([0.0, -2.0])?;
    hero.set_max_slope(0.5)?;
    hero.set_step_height(0.25)?;
    hero.set_snap_distance(0.125)?;
    hero.set_solid_layers(1);
    hero.set_one_way_layers(2);
    hero.set_soft_layers(4);
    assert_eq!((hero.up(), hero.floor_displacement()), (Some(Vec2::NEG_Y), Vec2::ZERO));
    assert_eq!([hero.max_slope(), hero.step_height(), hero.snap_distance()], [0.5, 0.25, 0.125]);
    assert_eq!([hero.solid_layers(), hero.one_way_layers(), hero.soft_layers()], [1, 2, 4]);
    Ok(())
}

const SAVED_CHARACTER: &str = concat!(
    r#"{"settings":{"body":{"shape":{"hull":[[-0.5,0.0],[0.5,0.0],[0.5,2.0],[-0.5,2.0]]},"angle":0.0},"#,
    r#""up":[0.0,1.0],"max_slope":0.5,"step_height":0.25,"snap_distance":0.25,"solid_layers":1,"one_way_layers":2,"soft_layers":4,"object":4294967297},"#,
    r#""pose":{"position":[1.0,0.0],"angle":0.0},"contacts":[{"object":4294967296,"point":[1.0,0.0],"normal":[0.0,1.0],"surface":"Floor"}],"#,
    r#""is_crushed":false,"support":{"object":4294967296,"point":[1.0,0.0],"pose":{"position":[0.0,0.0],"angle":0.0}},"#,
    r#""passing":[],"wants_to_drop":false,"dropped_from":null,"crowd":{"push":[0.0,0.0],"moves_left":0}}"#,
);

#[test]
fn projectiles_guards_and_margins() -> Outcome {
    let scene = floor()?;
    let query = scene.query().matching(|_, _| true).accepting(|_, _| true).clone();
    let Flight { position, direction, stopped_by, .. } =
        query.advance(Ray::new([0.0, 1.0], [0.0, -1.0])?, 3.0, |_| true)?;
    assert!((position.y - 2.0).abs() < 1e-5 && direction == Vec2::Y && stopped_by.is_none());

    let view = query.view_from(&Viewpoint::new([0.0, 1.0])?.with_range(3.0)?);
    assert!(view.contains([1.0, 1.0]) && !view.contains([0.0, -0.5]));
    assert_eq!(query.objects_in_view(&view).len(), 1);

    let body = Body::from(Aabb::new([0.0, 0.0], [1.0, 1.0])?);
    assert_eq!(query.contacts_within(&body, [0.0, 0.25], 0.5)[0].depth, -0.25);
    assert!(query.overlaps_any(&body, [0.0, 0.0]) && !query.overlaps_any(&body, [0.0, 0.25]));
    assert_eq!(body.support_point([1.0, 1.0]), Vec2::ONE);
    Ok(())
}

#[test]
fn poses_and_bodies() -> Outcome {
    let pose = Pose::new([3.0, 4.0], std::f32::consts::FRAC_PI_2)?;
    assert_eq!(pose.inverse().transform_point([3.0, 6.0]), Vec2::new(2.0, 0.0));

    let mut scene = floor()?;
    let id = scene.iter().next().ok_or("empty")?.0;
    assert_eq!(scene.center_origin(id)?.position(), Vec2::new(0.0, -0.5));

    let triangle = Shape::from(Polygon::new([[0.0, 0.0], [0.0, 2.0], [3.0, 0.0]])?);
    assert_eq!(Body::try_from(&triangle)?.support_point([1.0, 0.0]), Vec2::new(3.0, 0.0));
    let dart = Shape::from(Polygon::new([[0.0, 0.0], [1.0, 1.0], [2.0, 0.0], [1.0, 3.0]])?);
    assert_eq!(Body::try_from(&dart), Err(GeometryError::NotConvex));

    let body = Body::from(Capsule::new([0.0, 0.0], [0.0, 1.0], 0.5)?).with_angle(0.25)?;
    let saved =
        r#"{"shape":{"capsule":{"start":[0.0,0.0],"end":[0.0,1.0],"radius":0.5}},"angle":0.25}"#;
    assert_eq!(
        (serde_json::to_string(&body)?.as_str(), serde_json::from_str(saved)?),
        (saved, body)
    );
    Ok(())
}

#[test]
fn a_label_is_saved_with_the_types_of_its_properties() -> Outcome {
    let saved = concat!(
        r#"{"name":"a","class":"b","layer":"c","id":"4","row":5,"cell":[6,7],"properties":[["all",{"list":["#,
        r#""null",{"bool":true},{"integer":1},{"float":1.0},{"text":"1"},{"group":[]}]}]]}"#
    );
    let label: Label = serde_json::from_str(saved)?;
    let items = vec![
        Value::Null,
        true.into(),
        1.into(),
        1.0.into(),
        "1".into(),
        Value::Group(Properties::default()),
    ];
    assert_eq!(
        (label.properties.get("all"), label.cell),
        (Some(&Value::List(items)), Some([6, 7]))
    );
    assert_eq!(serde_json::to_string(&label)?, saved);
    Ok(())
}

#[test]
fn buffers_surfaces_and_slopes() -> Outcome {
    let (scene, body) = (floor()?, Body::from(Aabb::new([0.0, 0.0], [1.0, 1.0])?));
    let (mut contacts, mut ids) = (Vec::new(), Vec::new());
    scene.query().contacts_within_into(&body, [0.0, 0.25], 0.5, &mut contacts);
    let view = scene.query().view_from(&Viewpoint::new([0.0, 1.0])?);
    scene.query().objects_in_view_into(&view, &mut ids);
    assert_eq!(ids, [contacts[0].object]);

    let mut hero = Character::new(body, [0.0, -3.0])?;
    hero.move_by(&scene, [0.0, 2.0])?;
    assert_eq!(hero.contacts()[0].surface, Surface::Ceiling);
    let saved = r#"["Floor","Wall","Ceiling"]"#;
    assert_eq!(
        serde_json::from_str::<[Surface; 3]>(saved)?,
        [Surface::Floor, Surface::Wall, Surface::Ceiling]
    );
    assert_eq!(hero.with_max_slope(2.0), Err(GeometryError::Slope(2.0)));
    Ok(())
}
