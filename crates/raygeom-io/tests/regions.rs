//! Shapes that are not solid.

mod common;

use common::{assert_warns, names, open, open_with};
use raygeom_io::{Opened, Options, Value};

fn map(layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="10" tileheight="10">
        <tileset firstgid="1" tilewidth="10" tileheight="10"/>{layers}</map>"#
    )
}

fn square(attributes: &str, children: &str) -> String {
    format!(r#"<object x="1" y="2" width="3" height="4" {attributes}>{children}</object>"#)
}

fn layer(attributes: &str, objects: &[String]) -> String {
    format!("<objectgroup {attributes}>{}</objectgroup>", objects.concat())
}

fn regions(opened: &Opened) -> Vec<&str> {
    opened.regions.iter().map(|(_, region)| &*region.data().name).collect()
}

#[test]
fn what_is_not_solid_is_a_region_unless_it_is_scenery() {
    let path = r#"<object name="patrol" x="5" y="5"><polyline points="0,0 9,0"/></object>"#.into();
    let events = [
        square(r#"name="pond" type="water""#, ""),
        path,
        square(r#"name="coin" gid="1""#, ""),
        square(r#"gid="1""#, ""),
    ];
    let text = map(&[
        layer(r#"name="Walls""#, &[square(r#"name="rock""#, "")]),
        layer(r#"name="Events" offsetx="100""#, &events),
        layer(r#"name="Clouds" parallaxx="0.5""#, &[square(r#"name="cloud""#, "")]),
    ]
    .concat());
    let opened = open(&text);
    assert_eq!((names(&opened), regions(&opened)), (vec!["rock"], vec!["pond", "patrol", "coin"]));
    let [pond] = opened.regions.query().objects_at([102.0, 4.0])[..] else { panic!() };
    let label = opened.regions[pond].data();
    assert_eq!((&*label.class, &*label.layer), ("water", "Events"));
    assert_eq!((opened.report.layers[1].regions, opened.report.warnings.len()), (3, 0));

    let taken = open_with(&text, &Options::default().with_layer("Events"));
    assert_eq!((taken.scene.len(), taken.regions.len()), (4, 0));
}

#[test]
fn a_trigger_among_walls_is_not_solid() {
    let flag = |value| {
        format!(
            r#"<properties><property name="isSensor" type="bool" value="{value}"/></properties>"#
        )
    };
    let objects = [
        square(r#"name="door_trigger""#, ""),
        square(r#"name="a" type="ExitSensor""#, ""),
        square(r#"name="b""#, &flag(true)),
        square(r#"name="c""#, &flag(false)),
        square(r#"name="triggerfish""#, ""),
    ];
    let opened = open(&map(&layer(r#"name="Collision""#, &objects)));
    assert_eq!(
        (names(&opened), regions(&opened)),
        (vec!["c", "triggerfish"], vec!["door_trigger", "a", "b"])
    );
}

#[test]
fn where_nothing_is_marked_paths_and_zones_are_still_not_walls() {
    let opened = open(&map(&[
        layer(
            r#"name="Objects""#,
            &[square(r#"name="rock""#, ""), square(r#"name="PatrolPath""#, "")],
        ),
        layer(r#"name="Zones 2""#, &[square(r#"name="shop""#, "")]),
    ]
    .concat()));
    assert_eq!((names(&opened), regions(&opened)), (vec!["rock"], vec!["PatrolPath", "shop"]));
}

#[test]
fn regions_are_kept_in_a_scene_file() {
    let text = include_str!("fixtures/version-2-regions.json");
    let mut saved = Vec::new();
    open(text).write(&mut saved).unwrap();
    for opened in [open(text), open(std::str::from_utf8(&saved).unwrap())] {
        assert_eq!((regions(&opened), opened.report.warnings.len()), (vec!["pond", "patrol"], 0));
        let [pond] = opened.regions.query().objects_at([3.0, 5.5])[..] else { panic!() };
        assert_eq!(opened.regions[pond].data().properties.get("depth"), Some(&Value::Integer(2)));
    }
    let damaged = open(&text.replace("[2, 4, 4, 6]", "[2, 4]"));
    assert_warns(&damaged, "region 0");
    assert_eq!((damaged.scene.len(), regions(&damaged)), (1, vec!["patrol"]));
}
