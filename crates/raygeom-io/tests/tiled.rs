//! Tiled maps, with answers worked out on paper.

mod common;

use common::{
    assert_refused, assert_warns, bounds, labels, names, open, open_files, open_with, properties,
};
use raygeom_io::{ErrorKind, Options};
use raygeom_scene::{Shape, Vec2};

const H: u32 = 1 << 31;
const V: u32 = 1 << 30;
const D: u32 = 1 << 29;

/// Tile 1 has a box near its top-left corner, from (1, 2) to (4, 3). Tile 2 is plain.
fn tileset(attributes: &str, children: &str) -> String {
    format!(
        r#"<tileset firstgid="1" tilewidth="10" {attributes}>{children}<tile id="0"><objectgroup>
        <object x="1" y="2" width="3" height="1"/></objectgroup></tile></tileset>"#
    )
}

fn map(content: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="10" tileheight="10">{content}</map>"#
    )
}

fn one_tile(tileset: &str, gid: u32) -> [f32; 4] {
    let layer = format!(r#"<layer width="1" height="1"><data encoding="csv">{gid}</data></layer>"#);
    bounds(&open(&map(&format!("{tileset}{layer}"))))[0]
}

#[test]
fn all_eight_flips_apply_diagonal_first() {
    let cases = [
        (0, [1.0, 2.0, 4.0, 3.0]),
        (H, [6.0, 2.0, 9.0, 3.0]),
        (V, [1.0, 7.0, 4.0, 8.0]),
        (H | V, [6.0, 7.0, 9.0, 8.0]),
        (D, [2.0, 1.0, 3.0, 4.0]),
        (D | H, [7.0, 1.0, 8.0, 4.0]),
        (D | V, [2.0, 6.0, 3.0, 9.0]),
        (D | H | V, [7.0, 6.0, 8.0, 9.0]),
    ];
    for (flips, expected) in cases {
        assert_eq!(one_tile(&tileset(r#"tileheight="10""#, ""), 1 | flips), expected, "{flips:#x}");
    }
}

#[test]
fn a_tall_tile_stands_on_its_cell() {
    let tall = tileset(r#"tileheight="30""#, r#"<tileoffset x="100" y="0"/>"#);
    assert_eq!(one_tile(&tall, 1), [101.0, -18.0, 104.0, -17.0]);
    assert_eq!(one_tile(&tall, 1 | D | H), [127.0, 1.0, 128.0, 4.0]);
}

#[test]
fn tile_objects_hang_from_their_anchor() {
    let place = |alignment: &str, object: &str| {
        let tileset = tileset(&format!(r#"tileheight="10" objectalignment="{alignment}""#), "");
        let layer = format!(
            r#"<objectgroup name="walls"><object x="100" y="50" width="20" height="40" {object}/></objectgroup>"#
        );
        bounds(&open(&map(&format!("{tileset}{layer}"))))[0]
    };
    assert_eq!(place("unspecified", r#"gid="2""#), [100.0, 10.0, 120.0, 50.0]);
    assert_eq!(place("topleft", r#"gid="2""#), [100.0, 50.0, 120.0, 90.0]);
    assert_eq!(place("center", r#"gid="2""#), [90.0, 30.0, 110.0, 70.0]);
    assert_eq!(place("bottomright", r#"gid="2""#), [80.0, 10.0, 100.0, 50.0]);
    assert_eq!(place("bottomleft", r#"gid="2" rotation="90""#), [100.0, 50.0, 140.0, 70.0]);
    assert_eq!(place("bottomleft", r#"gid="1""#), [102.0, 18.0, 108.0, 22.0]);
    assert_eq!(place("bottomleft", &format!(r#"gid="{}""#, 1 | H)), [112.0, 18.0, 118.0, 22.0]);
}

#[test]
fn groups_pass_down_offsets_and_marks_and_false_wins() {
    let opened = open(&map(
        r#"<group name="Collision" offsetx="100"><objectgroup name="a" offsety="7" visible="0">
            <object name="disc" x="2" width="4" height="4"><ellipse/></object>
            <object name="ghost" width="1" height="1"><properties><property name="Solid" value="false"/></properties></object>
        </objectgroup></group><objectgroup name="b"><object name="rug" width="1" height="1"/></objectgroup>"#,
    ));
    assert_eq!((names(&opened), bounds(&opened)), (vec!["disc"], vec![[102.0, 7.0, 106.0, 11.0]]));
    std::assert_matches!(opened.scene.iter().next().unwrap().1.shape(), Shape::Circle(_));
    let report = "layer \"a\": 1 object, 1 region; skipped 1 (marked as not solid)\nlayer \"b\": 0 objects, 1 region; skipped 1 (not marked as solid)\n";
    assert_eq!(opened.report.to_string(), report);
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let encodings = [
        r#"<data encoding="csv">2,2,
        0,0</data>"#,
        r#"<data><tile gid="2"/><tile gid="2"/><tile/><tile/></data>"#,
        r#"<data encoding="base64">AgAAAAIAAAAAAAAAAAAAAA==</data>"#,
        r#"<data encoding="base64" compression="zlib">eJxjYmBgYGJAAAAASAAF</data>"#,
        r#"<data encoding="base64" compression="gzip">H4sIAAAAAAACA2NiYGBgYkAAAKnwIIcQAAAA</data>"#,
        r#"<data encoding="base64" compression="zstd">KLUv/SAQgQAAAgAAAAIAAAAAAAAAAAAAAA==</data>"#,
        r#"<data encoding="csv"><chunk x="0" y="-1" width="2" height="2">0,0,2,2</chunk></data>"#,
    ];
    for data in encodings {
        let layer = format!(r#"<layer name="walls" width="2" height="2">{data}</layer>"#);
        let opened = open(&map(&(tileset(r#"tileheight="10""#, "") + &layer)));
        assert_eq!(bounds(&opened), [[0.0, 0.0, 20.0, 10.0]], "{data}");
    }
}

#[test]
fn an_isometric_map_is_in_drawn_pixels() {
    let opened = open(
        r#"<map orientation="isometric" width="2" height="2" tilewidth="20" tileheight="10">
        <tileset firstgid="1" tilewidth="20" tileheight="10"/>
        <layer name="walls" width="2" height="2"><data encoding="csv">0,1,0,0</data></layer>
        <objectgroup name="walls"><object x="10" y="0" width="10" height="10"/></objectgroup></map>"#,
    );
    assert_eq!(bounds(&opened), [[20.0, 5.0, 40.0, 15.0]; 2]);
}

#[test]
fn json_and_xml_files_mix() {
    let map = br#"{"tilewidth": 10, "tileheight": 10, "tilesets": [{"firstgid": 5, "source": "sets\\t.tsx"}], "layers": [
        {"type": "tilelayer", "name": "t", "width": 2, "height": 1, "data": [0, 5]},
        {"type": "objectgroup", "name": "o", "objects": [
            {"id": 1, "template": "sets/post.tj", "x": 50, "y": 50},
            {"id": 2, "template": "gone.tx"},
            {"id": 3, "type": "Wall", "x": 1, "y": 1, "polyline": [{"x": 0, "y": 0}, {"x": 4, "y": -1}]}]}]}"#;
    let template = br#"{"type": "template", "tileset": {"firstgid": 1, "source": "t.tsx"}, "object": {"gid": 1, "name": "post"}}"#;
    let set = tileset(r#"tileheight="10""#, "");
    let opened = open_files(
        &[("m.tmj", map), ("sets/t.tsx", set.as_bytes()), ("sets/post.tj", template)],
        &Options::default(),
    )
    .unwrap();
    assert_eq!(names(&opened), ["tile at 1, 0", "post", "object 3"]);
    assert_eq!(
        bounds(&opened),
        [[11.0, 2.0, 14.0, 3.0], [51.0, 42.0, 54.0, 43.0], [1.0, 0.0, 5.0, 1.0]]
    );
    assert!(opened.report.warnings[0].contains("gone.tx is missing"));
}

#[test]
fn an_unmarked_map_falls_back_or_says_what_would_help() {
    let ground = tileset(r#"tileheight="10""#, "")
        + r#"<layer name="Ground" width="1" height="1"><data encoding="csv">2</data></layer>"#;
    assert_refused(
        &map(&ground),
        "Found: [layer \"Ground\": 0 objects; skipped 1 (not marked as solid)]; Options::with_extra_layer",
    );
    assert_eq!(
        bounds(&open_with(&map(&ground), &Options::default().with_layer("ground"))),
        [[0.0, 0.0, 10.0, 10.0]]
    );
    let opened = open(&map(r#"<objectgroup><object width="1" height="1"/></objectgroup>"#));
    assert!(
        opened.scene.len() == 1
            && opened.report.warnings[0].contains("all its shape objects are taken")
    );
}

#[test]
fn missing_parts_cycles_and_outsized_maps_are_refused() {
    let uses_set = map(r#"<tileset firstgid="1" source="a.tsx"/>"#);
    assert_refused(
        &uses_set.replace("</map>", &(walls("0,1") + "</map>")),
        "cannot read the tileset",
    );
    let cycle = open_files(
        &[("m.tmx", uses_set.as_bytes()), ("a.tsx", br#"<tileset source="./a.tsx"/>"#)],
        &Options::default(),
    );
    assert!(cycle.unwrap_err().to_string().contains("in a cycle"));
    assert_refused(
        &map("").replace("orthogonal", "spiral"),
        "the orientation \"spiral\" is not read",
    );
    assert_refused(
        &map(r#"<layer name="l" width="2" height="2"><data encoding="csv">0</data></layer>"#),
        "layer \"l\": there are 1 tiles",
    );

    assert_refused(
        &map(r#"<layer width="2" height="2"><data encoding="csv"/></layer>"#),
        "there are 0 tiles",
    );

    let huge = map(
        r#"<layer width="4000000000" height="4000000000"><data encoding="csv">0</data></layer>"#,
    );
    for text in [huge, map(&"<group>".repeat(100_000))] {
        assert_eq!(
            open_files(&[("m", text.as_bytes())], &Options::default()).unwrap_err().kind(),
            ErrorKind::TooLarge
        );
    }
}

/// A solid layer of one row.
fn walls(gids: &str) -> String {
    let width = gids.split(',').count();
    format!(
        r#"<layer name="walls" width="{width}.0" height="1"><data encoding="csv">{gids}</data></layer>"#
    )
}

fn with_properties(tag: &str, attributes: &str, properties: &str) -> String {
    format!("<{tag} {attributes}><properties>{properties}</properties></{tag}>")
}

/// Tiles 1 and 2 are plain, and 3 and 4 are lethal.
fn hazards() -> String {
    let lethal =
        |id| with_properties("tile", id, r#"<property name="lethal" type="bool" value="true"/>"#);
    format!(
        r#"<tileset firstgid="1" tilewidth="10" tileheight="10">{}{}</tileset>"#,
        lethal("id='2'"),
        lethal("id='3'")
    )
}

#[test]
fn tiles_merge_only_when_their_properties_agree() {
    let level = map(&(hazards() + &walls("1,2,3,4,1")));
    let opened = open(&level);
    assert_eq!(
        bounds(&opened),
        [[0.0, 0.0, 20.0, 10.0], [20.0, 0.0, 40.0, 10.0], [40.0, 0.0, 50.0, 10.0]]
    );
    assert_eq!(properties(&opened), ["{}", r#"{"lethal":true}"#, "{}"]);
    assert_eq!(opened.tile_size, Some(Vec2::splat(10.0)));

    let apart =
        open_with(&level, &Options::default().with_separate_tiles().with_property("lethal"));
    assert_eq!(
        labels(&apart).iter().map(|label| label.cell).collect::<Vec<_>>(),
        [Some([2, 0]), Some([3, 0])]
    );
}

#[test]
fn hundreds_of_classes_stay_apart() {
    let tiles: String = (0..300).map(|id| format!(r#"<tile id="{id}" class="c{id}"/>"#)).collect();
    let gids: Vec<_> = (1..=300).map(|gid| gid.to_string()).collect();
    let opened = open(&map(&format!(
        r#"<tileset firstgid="1" tilewidth="10">{tiles}</tileset>{}"#,
        walls(&gids.join(","))
    )));
    assert_eq!(labels(&opened)[299].class, "c299");
}

#[test]
fn properties_have_the_same_types_in_xml_and_json() {
    let xml = with_properties(
        "object",
        r#"id="4" width="1" height="1""#,
        r#"<property name="hp" type="int" value="3"/><property name="note">a
b</property><property name="body" type="class"><properties><property name="solid" type="bool" value="true"/></properties></property>
        <property name="path" type="list"><item type="float" value="0.5"/></property>"#,
    );
    let json = r#"{"tilewidth": 1, "tileheight": 1, "layers": [{"type": "objectgroup", "objects": [{"id": 4, "width": 1, "height": 1, "properties": [
        {"name": "hp", "type": "int", "value": 3}, {"name": "note", "type": "string", "value": "a\nb"},
        {"name": "body", "type": "class", "value": {"solid": true}}, {"name": "path", "type": "list", "value": [{"type": "float", "value": 0.5}]}]}]}]}"#;
    for opened in [open(&map(&format!("<objectgroup>{xml}</objectgroup>"))), open(json)] {
        assert_eq!(
            properties(&opened),
            [r#"{"body":{"solid":true},"hp":3,"note":"a\nb","path":[0.5]}"#]
        );
        assert_eq!(labels(&opened)[0].id, "4");
        assert_eq!(opened.report.warnings, [""; 0], "the member of a class marks it");
    }
}

#[test]
fn an_object_inherits_from_its_template_and_its_tile() {
    let text = |name, value| format!(r#"<property name="{name}" value="{value}"/>"#);
    let object = with_properties("object", r#"template="t.tx" gid="3""#, &text("a", "own"));
    let template = format!(
        "<template>{}</template>",
        with_properties("object", "class='wall'", &(text("a", "") + &text("b", "shared")))
    );
    let level = map(&format!("{}<objectgroup>{object}</objectgroup>", hazards()));
    let opened =
        open_files(&[("m", level.as_bytes()), ("t.tx", template.as_bytes())], &Options::default())
            .unwrap();
    assert_eq!(properties(&opened), [r#"{"a":"own","b":"shared","lethal":true}"#]);
}

#[test]
fn points_are_markers_and_a_layer_can_join_the_defaults() {
    let things = r#"<objectgroup name="Things" offsetx="1"><object name="spawn" x="2" y="3"><point/></object>
        <object name="crate" width="4" height="2"><capsule/></object></objectgroup>"#;
    let level = map(&format!(
        "{}{}{}{things}",
        hazards(),
        walls("1"),
        walls("1").replace("walls", "Wallpaper")
    ));
    let opened = open(&level);
    assert_eq!(opened.scene.len(), 1);
    assert_eq!(
        (opened.markers[0].position, &*opened.markers[0].label.layer),
        (Vec2::splat(3.0), "Things")
    );

    let more = open_with(&level, &Options::default().with_extra_layer("things"));
    assert_eq!(names(&more), ["", "crate"]);
    let Shape::Capsule(capsule) = more.scene.iter().last().unwrap().1.shape() else {
        panic!("it is a capsule")
    };
    assert_eq!(
        (capsule.start(), capsule.end(), capsule.radius()),
        (Vec2::new(2.0, 1.0), Vec2::new(4.0, 1.0), 1.0)
    );
}

#[test]
fn staggered_cells_interlock() {
    let cells = |orientation: &str, axis: &str, index: &str| {
        bounds(&open(&format!(
            r#"<map orientation="{orientation}" hexsidelength="4" staggeraxis="{axis}" staggerindex="{index}" tilewidth="12" tileheight="8">
            <tileset firstgid="1" tilewidth="12"/><layer name="walls" width="2" height="2"><data encoding="csv">0,1,1,0</data></layer></map>"#
        )))
    };
    assert_eq!(cells("hexagonal", "y", "odd"), [[12.0, 0.0, 24.0, 8.0], [6.0, 6.0, 18.0, 14.0]]);
    assert_eq!(cells("hexagonal", "x", "even"), [[8.0, 0.0, 20.0, 8.0], [0.0, 12.0, 12.0, 20.0]]);
    assert_eq!(cells("staggered", "y", "even"), [[18.0, 0.0, 30.0, 8.0], [0.0, 4.0, 12.0, 12.0]]);
    assert_eq!(cells("staggered", "x", "odd"), [[6.0, 4.0, 18.0, 12.0], [0.0, 8.0, 12.0, 16.0]]);
}

#[test]
fn a_hexagonal_tile_turns_by_sixths() {
    let half_turn = 1 | D | 1 << 28;
    let level = map(&(tileset(r#"tileheight="10""#, "") + &walls(&half_turn.to_string())));
    assert_eq!(bounds(&open(&level.replace("orthogonal", "hexagonal"))), [[6.0, 7.0, 9.0, 8.0]]);
}

#[test]
fn a_bad_object_and_an_unused_missing_tileset_are_warnings() {
    let opened = open(&map(
        r#"<tileset firstgid="1" source="gone.tsx"/><objectgroup name="walls"><object id="1"><polygon points=""/></object>
        <object id="2" x="west" width="1"/><object id="3" width="1" height="1"/></objectgroup>"#,
    ));
    assert_eq!(names(&opened), ["object 3"]);
    for expected in
        ["object 1: there are no points", "object 2: \"west\" is not a valid x", "gone.tsx"]
    {
        assert_warns(&opened, expected);
    }
}

#[test]
fn copies_are_counted_before_they_are_made() {
    let many = |gid: &str| walls(&vec![gid; 20_000].join(","));
    let tile = |shapes: String| {
        format!(
            r#"<tileset firstgid="1" tilewidth="10"><tile id="0"><objectgroup>{shapes}</objectgroup></tile></tileset>"#
        )
    };
    assert_refused(
        &map(&(tile(r#"<object width="1"/>"#.repeat(1000)) + &many("1"))),
        "objects, which is the limit",
    );
    let polygon = format!(r#"<object><polygon points="{}"/></object>"#, "1,2 ".repeat(20_000));
    assert_refused(&map(&(tile(polygon) + &many("1"))), "vertices, which is the limit");
    let long_name = many("1,0").replace("walls", &"walls ".repeat(10_000));
    assert_refused(
        &map(&(hazards() + &long_name)),
        "bytes of names and properties to copy, which is the limit",
    );
}

fn flag(name: &str, value: bool) -> String {
    format!(r#"<property name="{name}" type="bool" value="{value}"/>"#)
}

const PROJECT: &str = r#"{"folders": ["maps"], "propertyTypes": [
    {"type": "enum", "name": "Kind", "values": ["a"]},
    {"type": "class", "name": "Crate", "useAs": ["object"], "members": [
        {"name": "body", "type": "class", "propertyType": "Body", "value": {"mass": 9.5}}]},
    {"type": "class", "name": "Body", "useAs": ["property"], "members": [
        {"name": "solid", "type": "bool", "value": true}, {"name": "mass", "type": "float", "value": 1}]},
    {"type": "class", "name": "Stone", "useAs": ["tile", "layer"], "members": [{"name": "collides", "type": "bool", "value": true}]},
    {"type": "class", "name": "Trigger", "members": [{"name": "collides", "type": "bool", "value": false}]}]}"#;

#[test]
fn classes_have_the_defaults_of_the_nearest_project() {
    let object = |name: &str, class: &str, properties: &str| {
        with_properties("object", &format!("name='{name}' class='{class}' width='1'"), properties)
    };
    let level = map(&format!(
        r#"<tileset firstgid="1" tilewidth="10"><tile id="0" class="Stone"/></tileset>{}
        <objectgroup>{}{}{}{}</objectgroup><objectgroup class="Stone">{}{}</objectgroup>"#,
        walls("1,2").replace("walls", "World"),
        object("crate", "Crate", ""),
        object("wrong use", "Body", ""),
        object("member", "", r#"<property name="p" type="class" propertytype="Body"/>"#),
        object("shut", "Trigger", &flag("collides", true)),
        object("plain", "", ""),
        object("trigger", "Trigger", ""),
    ));
    let files = [
        ("game/maps/a.tmx", level.as_bytes()),
        ("game/a.tiled-project", PROJECT.as_bytes()),
        ("b.tiled-project", b"{}"),
    ];
    let opened = open_files(&files, &Options::default()).unwrap();
    assert_eq!(names(&opened), ["", "crate", "member", "shut", "plain"]);
    assert_eq!(
        properties(&opened)[..3],
        [
            r#"{"collides":true}"#,
            r#"{"body":{"mass":9.5,"solid":true}}"#,
            r#"{"p":{"mass":1.0,"solid":true}}"#
        ]
    );
    assert_eq!(opened.report.warnings, [""; 0]);

    let options = Options::default().with_tiled_project("a.tiled-project");
    let in_memory =
        raygeom_io::open_bytes("a.tmx", level, &options, |_| Ok(PROJECT.into())).unwrap();
    assert_eq!(names(&in_memory), names(&opened));
}

#[test]
fn a_project_that_cannot_be_read_is_warned_of() {
    let class = |i: usize, next: usize| {
        let member =
            |name| format!(r#"{{"name": "{name}", "propertyType": "c{next}", "value": {{}}}}"#);
        format!(r#"{{"name": "c{i}", "members": [{}, {}]}}"#, member("a"), member("b"))
    };
    let doubling = (0..60).map(|i| class(i, i + 1)).collect::<Vec<_>>().join(",");
    for classes in [doubling, class(0, 0), "{".to_owned()] {
        let (level, project) =
            (map(&(hazards() + &walls("1"))), format!(r#"{{"propertyTypes": [{classes}]}}"#));
        let files = [("a.tmx", level.as_bytes()), ("a.tiled-project", project.as_bytes())];
        assert_warns(
            &open_files(&files, &Options::default()).unwrap(),
            "defaults of classes are not known",
        );
    }
}

#[test]
fn the_nearest_of_object_template_tile_and_class_decides() {
    for choice in 0..81 {
        let says = [1, 3, 9, 27].map(|digit| [None, Some(true), Some(false)][choice / digit % 3]);
        let set = |level: usize, key| says[level].map_or(String::new(), |value| flag(key, value));
        let level = map(&format!(
            r#"<tileset firstgid="1" tilewidth="10">{}</tileset><objectgroup>{}<object class="wall" width="1"/></objectgroup>"#,
            with_properties("tile", "id='0' class='C'", &set(2, "solid")),
            with_properties("object", "template='t.tx' gid='1'", &set(0, "collides")),
        ));
        let template =
            format!("<template>{}</template>", with_properties("object", "", &set(1, "collides")));
        let member = says[3]
            .map_or(String::new(), |value| format!(r#"{{"name": "collides", "value": {value}}}"#));
        let project = format!(r#"{{"propertyTypes": [{{"name": "C", "members": [{member}]}}]}}"#);
        let files = [
            ("m", level.as_bytes()),
            ("t.tx", template.as_bytes()),
            ("a.tiled-project", project.as_bytes()),
        ];
        let is_taken = open_files(&files, &Options::default()).unwrap().scene.len() == 2;
        assert_eq!(is_taken, says.into_iter().flatten().next() == Some(true), "{says:?}");
    }
}

#[test]
fn a_parallax_layer_is_scenery_unless_it_is_named_solid() {
    let layer = |name: &str, factor: f32| {
        format!(
            r#"<objectgroup name="{name}" parallaxy="{factor}"><object name="{name}" class="wall" width="1"/></objectgroup>"#
        )
    };
    let grouped = layer("cancelled", 2.0) + &layer("inherited", 1.0);
    let level = map(&format!(
        r#"{}{}<group parallaxy="0.5">{grouped}</group>"#,
        layer("hills", 0.25),
        layer("walls", 0.5)
    ));
    assert_eq!(names(&open(&level)), ["walls", "cancelled"]);
    assert!(open(&level).report.to_string().contains("skipped 1 (scenery on a parallax layer)"));
    assert_eq!(names(&open_with(&level, &Options::default().with_layer("hills"))), ["hills"]);
}

#[test]
fn an_oblique_map_shears_cells_and_shapes_but_not_images() {
    let things = r#"<objectgroup name="walls"><object x="10" y="10" width="10" height="10"/><object gid="2" x="10" y="10"/></objectgroup>"#;
    let level = map(&(tileset(r#"tileheight="10""#, "") + &walls("2,1") + things));
    assert_eq!(
        bounds(&open(&level.replace(r#""orthogonal""#, r#""oblique" skewx="4" skewy="-2""#))),
        [
            [15.0, 0.0, 18.0, 1.0],
            [0.0, -2.0, 14.0, 10.0],
            [14.0, 6.0, 28.0, 18.0],
            [14.0, -2.0, 24.0, 8.0]
        ]
    );
}

#[test]
fn a_world_places_its_maps_by_list_and_by_pattern() {
    let marked = map(&(hazards() + &walls("1")));
    let unmarked = map(r#"<objectgroup><object width="1" height="1"/></objectgroup>"#);
    let open_world = |world: &str| {
        let files = [
            ("w", world.as_bytes()),
            ("m-2-3.tmx", marked.as_bytes()),
            ("m-2-3.tmx.meta", b"guid: 1"),
            ("b/b.tmx", unmarked.as_bytes()),
        ];
        open_files(&files, &Options::default())
    };
    let opened = open_world(
        r#"{"maps": [{"fileName": "m-2-3.tmx", "x": -50, "y": 0}, {"fileName": "b/b.tmx"}],
        "patterns": [{"regexp": "m-(\\d+)-(\\d+)\\.tmx", "multiplierX": 100, "multiplierY": 10, "offsetY": 1}]}"#,
    );
    assert_eq!(bounds(&opened.unwrap()), [[-50.0, 0.0, -40.0, 10.0], [200.0, 31.0, 210.0, 41.0]]);
    for (world, expected) in [
        (r#"{"maps": [{"fileName": "gone.tmx"}]}"#, "cannot read the map"),
        (r#"{"maps": [{"fileName": "w"}]}"#, "in a cycle"),
        (r#"{"maps": [{"fileName": "b/b.tmx", "x": null}]}"#, "line 1: invalid type: null"),
        (r#"{"type": "world", "patterns": [{"regexp": "m-(.)"}]}"#, "must capture two numbers"),
    ] {
        let message = open_world(world).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_null_is_not_taken_for_zero() {
    let opened = open(
        r#"{"tilewidth": 1, "tileheight": 1, "layers": [{"type": "objectgroup", "name": "walls", "objects": [
        {"id": 1, "x": null, "width": 1}, {"id": 2, "name": null, "gid": null, "width": 1}]}]}"#,
    );
    assert_eq!(names(&opened), ["object 2"]);
    assert_warns(&opened, "object 1: x is null");
}

#[test]
fn a_floor_that_only_its_slopes_mark_is_warned_of() {
    let floor = |shape: &str| {
        open(&map(&format!(
            r#"<tileset firstgid="1" tilewidth="10"><tile id="0"><objectgroup>{shape}</objectgroup></tile></tileset>{}"#,
            walls("2,2,1").replace("walls", "Platforms")
        )))
    };
    assert_warns(
        &floor(r#"<object><polygon points="0,9 9,0 9,9"/></object>"#),
        "\"Platforms\" only the slopes",
    );
    assert_eq!(floor(r#"<object width="10" height="10"/>"#).report.warnings, [""; 0]);
}

#[test]
fn missing_template_on_a_solid_layer_is_an_error() {
    let map = r#"<map tilewidth="1" tileheight="1"><objectgroup name="Walls">
        <object id="1" template="wall.tx"/><object id="2" width="1" height="1"/></objectgroup></map>"#;
    assert_refused(map, "object 1: cannot read the template");
}
