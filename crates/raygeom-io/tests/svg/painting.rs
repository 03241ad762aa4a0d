//! What a person sees: clips, the page, fill rules and floor, on a page of 100 by 100.

use crate::common::{assert_warns, bounds, distance, names, open, open_with};
use raygeom_io::{Opened, Options, Solid};

pub fn page(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{content}</svg>"#)
}

fn rect([x, y, width, height]: [i32; 4], attributes: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {attributes}/>"#)
}

#[track_caller]
fn quietly(content: &str) -> Opened {
    let opened = open(&page(content));
    assert_eq!(opened.report.warnings, [""; 0], "{content}");
    opened
}

/// How far a ray goes to the right from a point.
#[track_caller]
fn reach(content: &str, from: [f32; 2]) -> Option<f32> {
    distance(&quietly(content), from, [1.0, 0.0])
}

const WHITE: &str = r#"fill="white""#;
const WALL: &str = r#"<path d="M50 0V100" stroke="black" stroke-width="4"/>"#;
const POST: &str = r#"<rect x="90" width="5" height="100"/>"#;

#[test]
fn the_page_cuts_what_reaches_past_it() {
    let content = rect([-9, 10, 20, 5], "") + r#"<path d="M50 50H150M0 -5V105" stroke="red"/>"#;
    let expected = [[0.0, 10.0, 11.0, 15.0], [50.0, 50.0, 100.0, 50.0], [0.0, 0.0, 0.0, 100.0]];
    assert_eq!(bounds(&quietly(&content)), expected);
    // Part of this stroke's width shows, though its centre line is off the page.
    let frame = r#"<path d="M101 -900V100" stroke="red" stroke-width="4"/>"#;
    assert_eq!(bounds(&quietly(frame)), [[101.0, 0.0, 101.0, 100.0]]);
    let border = rect([-9, 0, 9, 100], r#"id="wall""#);
    assert_eq!(bounds(&quietly(&border)), [[-9.0, 0.0, 0.0, 100.0]]);
    let wide =
        page(&rect([-90, 0, 99, 9], "")).replace("viewBox", r#"width="20" height="10" viewBox"#);
    assert_eq!(bounds(&open(&wide)), [[-50.0, 0.0, 9.0, 9.0]]);
}

#[test]
fn what_is_left_out_is_counted_and_can_be_named() {
    let clip = format!(r#"<clipPath id="c">{}</clipPath>"#, rect([0, 0, 1, 1], ""));
    for (left_out, over, reason) in [
        (rect([-20, 5, 9, 9], ""), String::new(), "outside the page"),
        (rect([5, 5, 9, 9], r#"clip-path="url(#c)""#), String::new(), "clipped away"),
        (rect([5, 5, 9, 9], WHITE), String::new(), "floor"),
        (rect([5, 5, 9, 9], ""), rect([5, 5, 9, 9], WHITE), "covered by floor"),
        (rect([0, 0, 100, 100], r#"fill="tan""#), String::new(), "backgrounds"),
    ] {
        let plan = page(&format!(r#"{clip}<g id="extra">{left_out}</g>{over}{POST}"#));
        let report = open(&plan).report.layers[0].to_string();
        assert_eq!(report, format!(r#"layer "extra": 0 objects; skipped 1 ({reason})"#));
        assert_eq!(names(&open_with(&plan, &Options::default().with_layer("extra"))), ["extra"]);
        assert_eq!(
            names(&open_with(&plan, &Options::default().with_extra_layer("extra"))),
            ["extra", ""]
        );
    }
}

#[test]
fn clip_paths_have_units_transforms_and_clips_of_their_own() {
    let clipped = |clips: &str, group: &str| {
        let shape = rect([10, 20, 40, 60], r#"clip-path="url(#c)""#);
        bounds(&quietly(&format!("{clips}<g {group}>{shape}</g>")))
    };
    let clip = |id: &str, attributes: &str, content: &str| {
        format!(r#"<clipPath id="{id}" {attributes}>{content}</clipPath>"#)
    };
    let (right, top) = (rect([30, 0, 70, 100], ""), clip("t", "", &rect([0, 0, 100, 50], "")));
    let to_top = r#"clip-path="url(#t)""#;
    assert_eq!(
        clipped(&clip("c", "", &right), r#"transform="translate(5)""#),
        [[35.0, 20.0, 55.0, 80.0]]
    );
    assert_eq!(
        clipped(&clip("c", r#"transform="scale(1.5)""#, &right), ""),
        [[45.0, 20.0, 50.0, 80.0]]
    );
    let boxed = clip(
        "c",
        r#"clipPathUnits="objectBoundingBox""#,
        r#"<rect x=".25" width=".5" height=".5"/>"#,
    );
    assert_eq!(clipped(&boxed, ""), [[20.0, 20.0, 40.0, 50.0]]);
    for (clips, group) in [
        (clip("c", "", &right), to_top),
        (clip("c", to_top, &right), ""),
        (clip("c", "", &rect([30, 0, 70, 100], to_top)), ""),
    ] {
        assert_eq!(clipped(&(clips + &top), group), [[30.0, 20.0, 50.0, 50.0]]);
    }
    let parts = rect([0, 0, 20, 99], r#"fill="none""#)
        + &rect([20, 0, 5, 99], "")
        + &rect([25, 0, 9, 99], r#"display="none""#);
    assert_eq!(clipped(&clip("c", "", &parts), ""), [[10.0, 20.0, 25.0, 80.0]]);
    let rings = r#"<path d="M0 0H99V99H0Z M0 0H30V99H0Z"/>"#;
    assert_eq!(
        clipped(&clip("c", r#"clip-rule="evenodd""#, rings), ""),
        [[30.0, 20.0, 50.0, 80.0]]
    );
    for whole in [clip("c", r#"fill-rule="evenodd""#, rings), String::new()] {
        assert_eq!(clipped(&whole, ""), [[10.0, 20.0, 50.0, 80.0]]);
    }
}

#[test]
fn css_shapes_clip() {
    for (shape, expected) in [
        ("inset(10% 4px)", [14.0, 26.0, 46.0, 74.0]),
        ("circle(5px at left top)", [10.0, 20.0, 15.0, 25.0]),
        ("ellipse(closest-side 10%)", [10.0, 44.0, 50.0, 56.0]),
        ("polygon(0 0, 50% 0, 0 50%)", [10.0, 20.0, 30.0, 50.0]),
        ("xywh(0 0 20px 30px) view-box", [10.0, 20.0, 20.0, 30.0]),
    ] {
        let opened = quietly(&rect([10, 20, 40, 60], &format!(r#"style="clip-path: {shape}""#)));
        assert_eq!(bounds(&opened), [expected], "{shape}");
    }
}

#[test]
fn viewports_and_masks_clip() {
    let big = rect([-50, -50, 500, 500], "");
    let symbol = format!(
        r##"<symbol id="s" viewBox="0 0 1 1">{big}</symbol><use href="#s" x="10" y="20" width="30" height="5"/>"##
    );
    let nested = format!(r#"<svg x="10" y="20" width="30" height="5">{big}</svg>"#);
    let masked = |mask: &str, content: &str| {
        format!(
            r#"<mask id="m" {mask}>{content}</mask>{}"#,
            rect([10, 20, 60, 5], r#"mask="url(#m)""#)
        )
    };
    for content in [
        symbol,
        nested,
        masked("", &(rect([0, 0, 99, 99], WHITE) + &rect([40, 0, 99, 99], ""))),
        masked(r#"mask-type="alpha""#, &rect([0, 0, 40, 99], "")),
        masked(r#"x="0" width="50%""#, &rect([0, 0, 99, 99], WHITE)),
        masked("", r#"<path d="M20 0V99" stroke="white" stroke-width="40"/>"#),
    ] {
        assert_eq!(bounds(&quietly(&content)), [[10.0, 20.0, 40.0, 25.0]], "{content}");
    }
}

#[test]
fn floor_erases_only_what_is_painted_before_it() {
    let (block, room) = (rect([10, 10, 60, 60], ""), |paint: &str| rect([12, 12, 56, 56], paint));
    let inside = |content: String| reach(&content, [40.0, 40.0]);
    for floor in [
        WHITE,
        r##"fill="#fdfdfd""##,
        r#"fill="white" stroke="black""#,
        r#"fill="wheat" stroke="black""#,
    ] {
        assert_eq!(inside(block.clone() + &room(floor)), Some(28.0), "{floor}");
        assert_eq!(inside(room(floor) + &block), Some(0.0), "{floor}");
    }
    for ink in [r#"fill="gray""#, r#"fill="white" opacity=".5""#, r##"fill="#fff8""##] {
        assert_eq!(inside(block.clone() + &room(ink)), Some(0.0), "{ink}");
    }
    let room = room(WHITE);
    assert_eq!(inside(format!("{block}{room}{}", rect([50, 30, 5, 20], ""))), Some(10.0));
    assert_eq!(inside(format!(r#"<g opacity=".5">{block}{room}</g>"#)), Some(28.0));
    assert_eq!(inside(format!(r#"<g id="walls">{block}{room}</g>"#)), Some(28.0));
    assert_eq!(inside(format!(r#"<g id="walls">{room}</g>{block}"#)), Some(0.0));
    assert_eq!(inside(rect([10, 10, 60, 60], r#"stroke="black""#) + &room), Some(28.0));
    let fills = open_with(&page(&(block + &room)), &Options::default().with_solid(Solid::Fill));
    assert_eq!(distance(&fills, [40.0, 40.0], [1.0, 0.0]), Some(28.0));
}

#[test]
fn a_gap_opens_a_wall_only_if_it_covers_the_whole_stroke() {
    let line = |width| format!(r#"<path d="M50 40V60" stroke="white" stroke-width="{width}"/>"#);
    for gap in [
        rect([48, 40, 4, 20], WHITE),
        line(4),
        rect([40, 40, 10, 20], WHITE) + &rect([50, 40, 9, 20], WHITE),
    ] {
        let expected = [[50.0, 0.0, 50.0, 40.0], [50.0, 60.0, 50.0, 100.0]];
        assert_eq!(bounds(&quietly(&format!("{WALL}{gap}"))), expected);
        assert_eq!(bounds(&quietly(&format!(r#"<g id="walls">{WALL}{gap}</g>"#))), expected);
    }
    for cover in [rect([10, 40, 41, 20], WHITE), line(3)] {
        assert_eq!(bounds(&quietly(&format!("{WALL}{cover}"))), [[50.0, 0.0, 50.0, 100.0]]);
    }
}

#[test]
fn a_dark_background_has_light_walls_and_dark_rooms() {
    let plan = rect([10, 10, 60, 60], r#"fill="silver""#)
        + &rect([12, 12, 56, 56], r##"fill="#123""##)
        + &rect([90, 0, 3, 99], WHITE);
    let inkscape = r##"<namedview xmlns:i="http://www.inkscape.org/namespaces/inkscape" pagecolor="#123" i:pageopacity="1"/>"##;
    for background in [
        rect([0, 0, 100, 100], r##"fill="#123""##),
        rect([1, 1, 98, 98], r##"fill="#123""##),
        "<style>svg{background: #123}</style>".to_owned(),
        inkscape.to_owned(),
    ] {
        let reaches = [40.0, 80.0].map(|x| reach(&format!("{background}{plan}"), [x, 40.0]));
        assert_eq!(reaches, [Some(28.0), Some(10.0)], "{background}");
    }
    assert_eq!(reach(&rect([90, 0, 3, 99], WHITE), [80.0, 40.0]), Some(10.0));
    let hall =
        rect([0, 0, 100, 100], "") + &rect([10, 10, 80, 80], WHITE) + &rect([12, 12, 76, 76], "");
    assert_eq!(reach(&hall, [40.0, 40.0]), Some(48.0));
}

#[test]
fn a_block_that_covers_the_page_is_solid_round_its_rooms() {
    let rooms = rect([5, 5, 40, 90], WHITE) + &rect([50, 5, 45, 90], WHITE);
    for plan in [
        rect([0, 0, 100, 100], "") + &rooms,
        rect([2, 2, 96, 96], "") + &rooms,
        rect([2, 2, 96, 96], "") + &rect([20, 20, 25, 25], WHITE),
        r#"<path d="M0 0H100V100H0Z M20 20V45H45V20Z"/>"#.to_owned(),
    ] {
        assert_eq!(
            [30.0, 47.0].map(|x| reach(&plan, [x, 30.0])),
            [Some(15.0), Some(0.0)],
            "{plan}"
        );
    }
    // This could as well be a white table in a dark hall.
    assert_warns(
        &open(&page(&(rect([0, 0, 100, 100], "") + &rect([9, 9, 60, 60], WHITE)))),
        "background",
    );
    let swatch = format!(
        r#"<clipPath id="c">{}</clipPath>{}"#,
        rect([9, 9, 9, 9], ""),
        rect([0, 0, 100, 100], r#"clip-path="url(#c)""#)
    );
    assert_eq!(bounds(&quietly(&swatch)), [[9.0, 9.0, 18.0, 18.0]]);
}

#[test]
fn a_pale_fill_is_floor_only_if_it_is_outlined_or_things_stand_on_it() {
    let room = rect([10, 10, 60, 60], r#"fill="silver""#);
    assert_eq!(reach(&format!("{room}{POST}"), [20.0, 40.0]), Some(0.0));
    let ring = r#"<path d="M9 9H71V71H9Z M11 11V69H69V11Z"/>"#;
    assert_eq!(reach(&format!("{room}{ring}"), [20.0, 40.0]), Some(49.0));
    let diagonal = r#"<path d="M10 10L70 70" stroke="black"/>"#;
    assert_eq!(reach(&format!("{room}{diagonal}"), [20.0, 40.0]), Some(0.0));
    let furnished = open(&page(&(room + &rect([50, 30, 5, 20], ""))));
    assert_eq!(distance(&furnished, [20.0, 40.0], [1.0, 0.0]), Some(30.0));
    assert_warns(&furnished, "#c0c0c0");
}

#[test]
fn a_door_in_a_group_of_walls_is_an_opening() {
    let swing = r#"<path d="M50 30Q20 30 20 70" fill="none" stroke="red"/>"#;
    let plan = |name: &str, door: &str| {
        format!(r#"<g class="Wall">{WALL}<g class="{name}">{door}</g></g>"#)
    };
    for name in ["Door", "doors", "front-door", "FrontDoor2", "Swing Beside"] {
        assert_eq!(reach(&plan(name, swing), [0.0, 50.0]), Some(50.0), "{name}");
    }
    assert_eq!(reach(&plan("Door", &rect([45, 40, 10, 20], WHITE)), [0.0, 50.0]), None);
    assert_eq!(quietly(&plan("outdoor", swing)).scene.len(), 2);
    assert!(quietly(&plan("Door", swing)).report.to_string().contains("skipped 1 (doors)"));
    let shut = open_with(&page(&plan("Door", swing)), &Options::default().with_extra_layer("door"));
    assert_eq!(shut.scene.len(), 2);
    let furniture = rect([9, 9, 5, 5], "").repeat(9);
    assert_eq!(quietly(&format!(r#"<g id="walls">{WALL}</g>{furniture}"#)).scene.len(), 1);
}

#[test]
fn a_door_as_thick_as_its_wall_is_open_at_any_angle() {
    let wall = rect([20, 48, 60, 4], "");
    let clip = format!(
        r#"<clipPath id="c">{}</clipPath>"#,
        rect([20, 52, 60, 9], "") + &rect([20, 40, 20, 20], "")
    );
    for degrees in (0..360).step_by(7) {
        for door in [
            wall.clone() + &rect([45, 48, 10, 4], WHITE),
            wall.clone() + &rect([45, 40, 10, 10], WHITE) + &rect([42, 50, 17, 10], WHITE),
            r#"<path d="M20 48H80V52H20Z M45 48V52H55V48Z"/>"#.to_owned(),
            r#"<path fill-rule="evenodd" d="M20 48H80V52H20Z M45 48H55V52H45Z"/>"#.to_owned(),
            clip.clone() + &rect([30, 48, 45, 4], r#"clip-path="url(#c)""#),
        ] {
            let opened = quietly(&format!(r#"<g transform="rotate({degrees} 50 50)">{door}</g>"#));
            let (sin, cos) = (degrees as f32).to_radians().sin_cos();
            let through = distance(&opened, [50.0 + 9.0 * sin, 50.0 - 9.0 * cos], [-sin, cos]);
            assert_eq!(through, None, "{degrees}: {door}");
            let jamb = distance(&opened, [50.0 + sin, 50.0 - cos], [-cos, -sin]).unwrap();
            assert!([5.0, 10.0].iter().any(|gap| (jamb - gap).abs() < 1e-3), "{degrees}: {jamb}");
        }
    }
}

#[test]
fn many_rooms_and_many_copies_stay_far_from_the_limits() {
    let cells = || (0..100).flat_map(|x| (0..100).map(move |y| (x, y)));
    let rooms: String = cells()
        .map(|(x, y)| {
            format!(r#"<rect x="{x}.125" y="{y}.125" width=".75" height=".75" {WHITE}/>"#)
        })
        .collect();
    assert_eq!(reach(&(rect([0, 0, 100, 100], "") + &rooms), [41.5, 73.5]), Some(0.375));
    let copies: String = cells()
        .map(|(x, y)| format!(r##"<use href="#s" x="{x}" y="{y}" width=".5" height=".5"/>"##))
        .collect();
    let symbol = format!(r#"<symbol id="s">{}</symbol>"#, rect([0, 0, 9, 9], ""));
    assert_eq!(reach(&(symbol + &copies), [41.75, 73.25]), Some(0.25));
}
