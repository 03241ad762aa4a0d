//! SVG drawings, with answers worked out on paper.

mod common;
#[path = "svg/painting.rs"]
mod painting;
#[path = "svg/random.rs"]
mod random;

use common::{assert_refused, assert_warns, bounds, distance, names, open, open_with, properties};
use raygeom_io::{Options, Solid, YAxis};

fn svg(content: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="5cm" height="5cm" viewBox="-20 -20 200 200">{content}</svg>"#
    )
}

#[test]
fn nested_transforms_end_in_the_view_box_units() {
    let opened = open(&svg(r##"<defs><rect id="r" width="2" height="1"/></defs>
        <g transform="translate(10 20)"><g transform="scale(2 3)"><use href="#r" x="1" transform="matrix(0 1 -1 0 0 0)"/></g></g>"##));
    assert_eq!(
        (bounds(&opened), opened.frame.y_axis()),
        (vec![[8.0, 23.0, 10.0, 29.0]], YAxis::Down)
    );
}

#[test]
fn svg_fill_rules_decide_holes() {
    let has_hole = |inner: &str, rule: &str| {
        let opened = open(&svg(&format!(r#"<path fill-rule="{rule}" d="M0 0H9V9H0Z {inner}"/>"#)));
        distance(&opened, [4.0, 4.0], [1.0, 0.0]) == Some(2.0)
    };
    let (same_way, other_way) = ("M3 3H6V6H3Z", "M3 3V6H6V3Z");
    assert!(
        has_hole(same_way, "evenodd")
            && has_hole(other_way, "nonzero")
            && !has_hole(same_way, "nonzero")
    );
}

#[test]
fn strokes_are_walls_fills_are_solid_and_names_win() {
    let plan = r#"<rect id="paper" x="-20" y="-20" width="200" height="200" fill="ivory"/>
        <rect id="room" width="10" height="10" stroke="red"/><circle id="post" cx="50" r="5"/><text>hi</text>
        <g style="display: none"><rect id="draft" width="1" height="1"/></g>"#;
    let opened = open(&svg(plan));
    assert_eq!(
        (names(&opened), distance(&opened, [5.0, 5.0], [1.0, 0.0])),
        (vec!["room", "post"], Some(5.0))
    );
    assert!((distance(&opened, [20.0, -3.0], [1.0, 0.0]).unwrap() - 26.0).abs() < 0.01);
    assert!(
        ["backgrounds", "hidden", "text"]
            .iter()
            .all(|part| opened.report.to_string().contains(part))
    );
    let with = |solid| open_with(&svg(plan), &Options::default().with_solid(solid));
    assert_eq!(distance(&with(Solid::Fill), [5.0, 5.0], [1.0, 0.0]), Some(0.0));
    assert_eq!(names(&with(Solid::Stroke)), ["room"]);

    let marked = r#"<style>.off{display:none}</style><g class="off Walls"><rect x="70" width="1" height="1" fill="none"/></g>"#;
    assert_eq!(bounds(&open(&svg(&format!("{plan}{marked}")))), [[70.0, 0.0, 71.0, 1.0]]);
}

#[test]
fn no_svg_wall_goes_missing() {
    let copies = r##"<rect id="wall" width="1" height="1"/><use href="#wall" x="10"/>
        <rect id="a" width="9" height="9"/><rect id="a" class="solid" x="20" width="1" height="1"/><polygon points="a b"/>"##;
    let opened = open(&svg(copies));
    assert_eq!(bounds(&opened), [0.0, 10.0, 20.0].map(|x| [x, 0.0, x + 1.0, 1.0]));
    assert!(opened.report.to_string().contains("skipped 1 (empty or malformed shapes)"));

    let frame = r#"<svg width="1in" height="1in"><rect width="96" height="96" fill="ivory"/><path fill-rule="evenodd" d="M0 0H96V96H0z M2 2H94V94H2z"/></svg>"#;
    assert_eq!(distance(&open(frame), [50.0, 50.0], [1.0, 0.0]), Some(44.0));
}

#[test]
fn entities_cannot_blow_up() {
    let declare = |entities: &str| {
        format!("<!DOCTYPE svg [{entities}]>{}", svg(r#"<rect width="&a;" height="1"/>"#))
    };
    assert_eq!(bounds(&open(&declare(r#"<!ENTITY a "3">"#))), [[0.0, 0.0, 3.0, 1.0]]);
    assert_refused(&declare(r#"<!ENTITY b "3"><!ENTITY a "&b;&b;">"#), "another entity");
}

/// Whether a square with these attributes is taken, inside a group with those, under a sheet.
fn shows(sheet: &str, group: &str, square: &str) -> bool {
    let text = format!(
        r#"<style>{sheet}</style><g {group}><rect id="a" width="1" height="1" {square}/></g><rect id="b" width="2" height="2"/>"#
    );
    names(&open(&svg(&text))).contains(&"a")
}

#[test]
fn display_and_visibility_follow_the_cascade() {
    assert!(!shows("", r#"style="display:none""#, r#"style="visibility:visible; display:inline""#));
    assert!(shows("", r#"visibility="hidden""#, r#"visibility="visible""#));
    assert!(!shows("", r#"visibility="collapse""#, ""));
    assert!(shows(".c{display:none}", r#"class="c" style="display:inline""#, ""));
    assert!(!shows(".c{display:none!important}", r#"class="c" style="display:inline""#, ""));
    assert!(shows("g{display:inline}", r#"display="none""#, ""));
    assert!(shows("#a{display:inline} g>rect{display:none}", "", ""));
    assert!(!shows("g rect{display:inline} /* later */ g rect{DISPLAY: None}", "", ""));
    assert!(!shows("@media screen{#a{display:none}}", "", ""));
    assert!(shows("@media print{#a{display:none}} #a:hover{display:none}", "", ""));
    assert!(!shows(":root{--d:none} #a{--unrelated:rgb(0,0,0);display:var(--d)}", "", ""));
}

#[test]
fn what_has_no_opacity_does_not_show() {
    assert!(!shows("", r#"opacity="0""#, ""));
    assert!(!shows("", "", r#"fill-opacity="0""#));
    assert!(!shows("", "", r#"fill="transparent""#));
    assert!(shows("", r#"opacity="0.01""#, ""));
    assert!(shows("", r#"fill-opacity="0""#, r#"stroke="red""#));
    assert!(shows("", r#"class="walls" opacity="0""#, ""));
}

#[test]
fn css_transforms_have_units_and_origins() {
    let placed = |style: &str| {
        bounds(&open(&svg(&format!(
            r#"<rect x="20" y="40" width="10" height="20" transform="scale(3)" style="{style}"/>"#
        ))))[0]
            .map(f32::round)
    };
    assert_eq!(placed("transform: none"), [20.0, 40.0, 30.0, 60.0]);
    assert_eq!(placed("transform: translate(30px, 0.25in)"), [50.0, 64.0, 60.0, 84.0]);
    assert_eq!(placed("transform: translateX(10%) scaleY(0.5)"), [40.0, 20.0, 50.0, 30.0]);
    assert_eq!(
        placed("transform: rotate(0.25turn); transform-origin: 20px 40px"),
        [0.0, 40.0, 20.0, 50.0]
    );
    assert_eq!(
        placed("transform: rotate(90deg); transform-box: fill-box; transform-origin: center"),
        [15.0, 45.0, 35.0, 55.0]
    );
    assert_eq!(placed("translate: 5px -1px"), [65.0, 119.0, 95.0, 179.0]);
}

#[test]
fn a_symbol_is_placed_once_and_quietly() {
    for overflow in ["visible", "hidden"] {
        let opened = open(&svg(&format!(
            r##"<symbol id="a" viewBox="0 0 1 2" overflow="{overflow}"><rect width="1" height="2"/></symbol>
            <use href="#a" x="1" width="10" height="20" transform="translate(20 40)"/>"##
        )));
        assert_eq!(bounds(&opened), [[21.0, 40.0, 31.0, 60.0]]);
        assert_eq!(opened.report.warnings, [""; 0]);
    }
}

#[test]
fn a_marker_is_a_shape() {
    let opened = open(&svg(
        r#"<marker id="m" markerUnits="userSpaceOnUse"><rect width="2" height="1"/></marker>
        <g style="marker-end: url(#m)"><path d="M0 0H9" stroke="red"/></g>"#,
    ));
    assert_eq!(bounds(&opened), [[0.0, 0.0, 9.0, 0.0], [9.0, 0.0, 11.0, 1.0]]);
}

#[test]
fn what_cannot_be_resolved_is_taken_with_a_warning() {
    let square = r#"<rect width="1" height="1""#;
    for (content, expected) in [
        (format!(r#"{square} fill="none" style="stroke: var(--gone)"/>"#), "variable --gone"),
        (format!(r#"{square} style="--a: var(--a) var(--a); fill: var(--a)"/>"#), "variable --a"),
        (
            format!(r#"<pattern id="p"><image/></pattern>{square} fill="url(#p)"/>"#),
            "painted with an image",
        ),
        (format!(r#"{square} style="transform: perspective(9px) rotateX(9deg)"/>"#), "perspective"),
        (
            format!(r#"<style>@media (min-width:9px){{rect{{fill:none}}}}</style>{square}/>"#),
            "min-width",
        ),
        (format!(r#"<style>@import "plan.css";</style>{square}/>"#), "plan.css"),
        (format!(r#"{square} fill="url(other.svg#p)"/>"#), "another file"),
        (format!(r#"{square} mask="url(mask.png)"/>"#), "mask.png"),
        (
            format!(r#"<clipPath id="c"><text>A</text></clipPath>{square} clip-path="url(#c)"/>"#),
            "text",
        ),
    ] {
        let opened = open(&svg(&content));
        assert_eq!(bounds(&opened), [[0.0, 0.0, 1.0, 1.0]], "{content}");
        assert_warns(&opened, expected);
    }
}

#[test]
fn a_name_that_leaves_most_out_is_given_and_layers_can_be_added() {
    let plan = svg(
        r#"<circle id="wall_lamp" r="1"/><g id="rooms" data-floor="2"><path id="a" data-use="hall" d="M0 0H9V9z"/><path id="b" d="M0 0H9V9z"/></g>"#,
    );
    assert_refused(&plan, "\"wall_lamp\" marks a solid");
    assert_refused(&plan, "\"rooms\"");
    assert_warns(&open(&plan.replace("wall_lamp", "walls")), "\"walls\"");
    let more = open_with(&plan, &Options::default().with_extra_layer("Rooms"));
    assert_eq!(names(&more), ["wall_lamp", "a", "b"]);
    assert_eq!(properties(&more)[1], r#"{"floor":"2","use":"hall"}"#);
    assert_eq!(more.report.warnings, [""; 0]);
}

#[test]
fn what_would_expand_without_bound_is_refused_by_a_limit() {
    let refused = |content: &str, limit| {
        assert_refused(&svg(content), &format!("{limit}, which is the limit"));
    };
    let levels = |level: &dyn Fn(usize) -> String, count| (0..count).map(level).collect::<String>();
    let tenfold = levels(
        &|i| {
            format!(r#"<g id="a{}">{}</g>"#, i + 1, format!(r##"<use href="#a{i}"/>"##).repeat(10))
        },
        7,
    );
    refused(
        &format!(r##"<defs><g id="a0"/>{tenfold}</defs><use href="#a7"/>"##),
        "elements once copies are made",
    );
    refused(
        &format!(r##"<defs><circle id="a0" r="200"/>{tenfold}</defs><use href="#a4"/>"##),
        "for each byte of the file",
    );
    let long = format!(r#"<path id="a0" d="M0 0{}"/>"#, "h1".repeat(5000));
    refused(
        &format!(r##"<defs>{long}{tenfold}</defs><use href="#a4"/>"##),
        "path segments in copies and markers",
    );
    let markers = levels(
        &|i| {
            format!(
                r#"<marker id="m{i}"><path d="M0 0h1h1h1h1h1h1h1h1h1" marker-mid="url(#m{})"/></marker>"#,
                i + 1
            )
        },
        12,
    );
    assert_refused(
        &svg(&format!(r#"{markers}<path d="M0 0h1h1" marker-mid="url(#m0)"/>"#)),
        "which is the limit",
    );
    let chain = levels(&|i| format!(r##"<use id="u{i}" href="#u{}"/>"##, i + 1), 5000);
    refused(&chain, "levels of nesting");

    refused(
        &format!("<style>g{}{{fill:red}}</style>", "{&amp;&amp;".repeat(20)),
        "that it is nested in",
    );
    let star = levels(
        &|i| {
            format!(
                "{} {} ",
                80.0 + 80.0 * (3.0 * i as f64).cos(),
                80.0 + 80.0 * (3.0 * i as f64).sin()
            )
        },
        20_000,
    );
    refused(&format!(r#"<polygon points="{star}"/>"#), "crossings of edges in one shape");
}

#[test]
fn an_arc_of_any_size_takes_few_curves() {
    for huge in [
        r#"<path d="M0 0A1e38 1e38 0 1 1 1e38 1"/>"#,
        r#"<path d="M0 0a1e12 1e-4 0 1 1 0 1e12"/>"#,
        r#"<circle font-size="1e20" r="1e9em"/>"#,
        r#"<circle r="1e15in"/>"#,
        r#"<path d="M1e20 0A1e300 1e300 0 0 0 0 0A1 1 0 0 0 5 5"/>"#,
    ] {
        assert_refused(&svg(huge), "coordinate");
    }
    for command in ["z", "a1e300 1e300 0 0 0 0 0"] {
        let opened = open(&svg(&format!(r#"<path d="M0 0h1v1{}"/>"#, command.repeat(100_000))));
        assert_eq!(bounds(&opened), [[0.0, 0.0, 1.0, 1.0]]);
    }
}

/// The box of the one object in a drawing that gives no warning.
#[track_caller]
fn only_box(content: &str) -> [f32; 4] {
    let opened = open(&svg(content));
    assert_eq!((opened.scene.len(), &opened.report.warnings[..]), (1, &[][..]), "{content}");
    bounds(&opened)[0]
}

#[test]
fn path_commands_follow_the_specification() {
    let extent =
        |data: &str| only_box(&format!(r#"<path d="{data}"/>"#)).map(|x| (x * 20.0).round() / 20.0);
    assert_eq!(extent("M10 10a5 5 0 0 1 10 0z"), [10.0, 5.0, 20.0, 10.0]);
    assert_eq!(extent("M10 10A1 2 0 0 0 20 10z"), [10.0, 10.0, 20.0, 20.0]);
    // A quadratic reaches half way to its control point, and a symmetric cubic three quarters.
    assert_eq!(extent("M0 0q5 8 10 0t10 0V9H0"), [0.0, -4.0, 20.0, 9.0]);
    assert_eq!(extent("M0 0c0 8 10 8 10 0s10 -8 10 0V9H0"), [0.0, -6.0, 20.0, 9.0]);
    assert_eq!(extent("M5 5h2v2zh2v-2z"), [5.0, 3.0, 7.0, 7.0]);
    let rounded = open(&svg(r#"<rect width="20" height="10" rx="9"/>"#));
    // The corner is a quarter ellipse of 9 by 5, and (3/5)² + (4/5)² is 1.
    assert!((distance(&rounded, [-1.0, 2.0], [1.0, 0.0]).unwrap() - 2.8).abs() < 0.01);
}

#[test]
fn every_css_unit_and_font_size_gives_its_length() {
    let width = |group: &str, length: &str| {
        only_box(&format!(r#"<g style="{group}"><rect width="{length}" height="1"/></g>"#))[2]
    };
    for (length, expected) in [
        ("2em", 32.0),
        ("2ex", 16.0),
        ("2ch", 16.0),
        ("1in", 96.0),
        ("2.54cm", 96.0),
        ("25.4MM", 96.0),
        ("101.6Q", 96.0),
        ("72pt", 96.0),
        ("6pc", 96.0),
        ("10%", 20.0),
        ("1e1px", 10.0),
        ("25.4vw", 48.0),
        ("25.4dvmin", 48.0),
        ("calc(50% - 2 * (1em + 4px))", 60.0),
        ("clamp(1px, 9em, min(7px, 1in))", 7.0),
    ] {
        assert_eq!(width("", length), expected, "{length}");
    }
    for (font, expected) in [
        ("font-size: 10px", 20.0),
        ("font-size: 150%", 48.0),
        ("font-size: 2em", 64.0),
        ("font-size: x-large", 48.0),
        ("font: italic 700 12pt/2 Arial", 32.0),
        ("font-size: 5px; font: 9px serif", 18.0),
        ("font-size: bogus", 32.0),
    ] {
        assert_eq!((width(font, "2em"), width(font, "2rem")), (expected, 32.0), "{font}");
    }
    let copy =
        r##"<defs><rect id="r" width="2em" height="1"/></defs><use href="#r" font-size="4"/>"##;
    assert_eq!(only_box(copy)[2], 8.0);
}

#[test]
fn modern_css_is_applied_without_a_warning() {
    let is_hidden = |sheet: &str| {
        let opened = open(&svg(&format!(
            r#"<style>{sheet}</style><g class="k:1"><rect id="b" width="2" height="2"/><rect id="a" data-k="wall-x" width="1" height="1"/></g>"#
        )));
        assert_eq!(opened.report.warnings, [""; 0], "{sheet}");
        !names(&opened).contains(&"a")
    };
    for sheet in [
        r#"a{content:"/*"} #a{display:none} a{content:"*/}"}"#,
        "a{background:url(/*.png)} #a{display:/**/none}",
        "rect:nth-child(2n){display:none}",
        "#b ~ rect{display:none}",
        "rect:not(#b, :hover){display:none}",
        ":root :is(g, a):has(> #b) [data-k^=wall]{display:none}",
        r".k\:1 > :last-child{display:none}",
        "g{ rect:last-of-type{display:none} }",
        "#a{ g > &amp;{ @media screen{display:none} } }",
        "@media not print{#a{display:none}}",
        "@media print, (prefers-color-scheme: light){#a{display:none}}",
        "@supports (display:grid){#a{display:none}}",
        "@layer x{#a{display:inline}} rect + rect{display:none}",
        "@layer x, y; @layer y{#a{display:none}} @layer x{#a{display:inline}}",
        "#a{fill:oklch(100% 0 0)}",
        "#a{color:white; fill:currentColor}",
        "#a{fill:url(#missing)}",
    ] {
        assert!(is_hidden(sheet), "{sheet}");
    }
    for sheet in [
        "@media (prefers-color-scheme: dark){#a{display:none}}",
        "@media print and (min-width: 9px){#a{display:none}}",
        "@media (min-width: 9px){text{display:none} #a{cursor:help}}",
        "@supports not (display:grid){#a{display:none}}",
        "@import url(https://fonts.example/css); #a::before{display:none}",
        ":where(#a){display:none} rect{display:inline}",
    ] {
        assert!(!is_hidden(sheet), "{sheet}");
    }
}

#[test]
fn a_copy_has_its_own_box_and_its_own_names() {
    let turned = r##"<defs><rect id="r" width="4" height="2" style="rotate: 90deg; transform-box: fill-box; transform-origin: center"/></defs><use href="#r" x="10"/>"##;
    assert_eq!(only_box(turned), [11.0, -1.0, 13.0, 3.0]);
    let tilted = r#"<rect width="4" height="8" style="transform: rotateX(60deg)"/>"#;
    assert_eq!(only_box(tilted), [0.0, 0.0, 4.0, 4.0]);
    let named = r##"<defs><g id="r"><rect class="wall" width="1" height="1"/><circle r="2"/></g></defs><use href="#r"/>"##;
    assert_eq!(only_box(named), [0.0, 0.0, 1.0, 1.0]);
    let looped = r##"<g id="a"><rect width="1" height="1"/><use href="#a" x="5"/></g>"##;
    assert_eq!(only_box(looped), [0.0, 0.0, 1.0, 1.0]);
    let switch = r#"<switch><rect systemLanguage="fr" width="3" height="1"/><rect width="2" height="1"/><rect width="1" height="1"/></switch>"#;
    assert_eq!(only_box(switch), [0.0, 0.0, 2.0, 1.0]);
}

#[test]
fn a_marker_is_turned_scaled_and_clipped() {
    let opened = open(&svg(
        r#"<marker id="m" orient="auto-start-reverse" viewBox="0 0 8 4" markerWidth="4" markerHeight="2" refY="2"><rect width="99" height="4"/></marker>
        <path d="M50 50V90" stroke="red" stroke-width="2" style="marker: url(#m)"/>"#,
    ));
    assert_eq!(bounds(&opened)[1..], [[48.0, 42.0, 52.0, 50.0], [48.0, 90.0, 52.0, 98.0]]);
}

#[test]
fn a_path_ends_at_its_first_error() {
    for stray in ["?", "'", "&amp;", "&lt;", "\u{7f}", "\u{85}"] {
        let opened = open(&svg(&format!(r#"<path d="M0 0h2v3{stray}h5"/>"#)));
        assert_eq!(bounds(&opened), [[0.0, 0.0, 2.0, 3.0]], "{stray:?}");
    }
}

#[test]
fn a_shape_inside_a_text_shows_only_as_a_copy() {
    let opened =
        open(&svg(r##"<text><rect id="r" width="1" height="1"/></text><use href="#r" x="5"/>"##));
    assert_eq!(bounds(&opened), [[5.0, 0.0, 6.0, 1.0]]);
}

#[test]
fn long_chains_of_references_and_many_classes_are_read() {
    const COUNT: usize = 20_000;
    let each = |part: &dyn Fn(usize) -> String| (0..COUNT).map(part).collect::<String>();
    let clips = each(&|i| {
        format!(
            r#"<clipPath id="c{i}" clip-path="url(#c{})"><rect width="1" height="1"/></clipPath>"#,
            i + 1
        )
    });
    let sheet = each(&|i| format!(".k{i}{{display:{}}}", ["none", "inline"][i % 2]));
    let shapes =
        each(&|i| format!(r#"<rect class="k{i}" width="2" height="1" clip-path="url(#c0)"/>"#));
    // Trying every rule on every shape would pass the limit on steps.
    let opened = open(&svg(&format!("<style>{sheet}</style>{clips}{shapes}")));
    assert_eq!(bounds(&opened), [[0.0, 0.0, 1.0, 1.0]; COUNT / 2]);
    assert_eq!(opened.report.warnings, [""; 0]);
}

#[test]
fn a_long_chain_of_clipped_clip_paths_is_read() {
    let link = |i: usize| {
        format!(
            r#"<clipPath id="c{}"><rect width="1" height="1" clip-path="url(#c{i})"/></clipPath><g clip-path="url(#c{i})"/>"#,
            i + 1
        )
    };
    let chain: String = (0..20_000).map(link).collect();
    let content = chain + r#"<rect width="2" height="2" clip-path="url(#c20000)"/>"#;
    assert_eq!(only_box(&content), [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn xml_that_would_swamp_its_parser_is_refused() {
    assert_refused(
        &format!("<!DOCTYPE svg [<!ELEMENT a \">]><svg>{}", "<g>".repeat(100_000)),
        "levels of nesting",
    );
    assert_refused("<!DOCTYPE svg [<!ENTITY a '<svg/>'>]><svg>&a;</svg>", "holds markup");
    let numbered = |part: &str, count| {
        (0..count).map(|i: usize| part.replace('N', &i.to_string())).collect::<String>()
    };
    assert_refused(
        &svg(&format!("<g {}/>", numbered("xmlns:aN='b' ", 300))),
        "namespaces in scope",
    );
    assert_refused(
        &svg(&format!("<g {}/>", numbered("aN='=' ", 1001))),
        "attributes on one XML element",
    );
    let entities = "<!ENTITY e ''>".repeat(20_000);
    assert_refused(
        &format!("<!DOCTYPE svg [{entities}]>{}", svg(&"&e;".repeat(10_000))),
        "expanding entities",
    );
}

#[test]
fn a_variable_that_a_copy_may_set_is_not_replaced_by_its_fallback() {
    let opened = open(&svg(
        r##"<defs><rect id="r" width="1" height="1" style="fill: var(--c, none)"/></defs>
        <use href="#r" style="--c: red"/><rect width="2" height="2" style="fill: var(--c, none)"/><use href="other.svg#r"/>"##,
    ));
    assert_eq!(bounds(&opened), [[0.0, 0.0, 1.0, 1.0]]);
    assert_eq!(opened.report.warnings, [""; 0]);
    assert!(opened.report.to_string().contains("skipped 1 (copies of what"));
}

#[test]
fn a_value_that_is_not_valid_is_ignored() {
    assert!(!shows("", "", r#"style="display: none; display: bogus""#));
    assert!(!shows("", r#"fill="none""#, r#"fill="""#));
    assert!(!shows("", r#"fill="none""#, r#"fill="bogus""#));
}

#[test]
fn a_hole_may_reach_out_of_its_outline() {
    let opened = open(&svg(r#"<path d="M0 0H50V50H0Z M10 10V40H60V10Z"/>"#));
    assert_eq!(distance(&opened, [25.0, 25.0], [1.0, 0.0]), Some(25.0));
}

#[test]
fn light_dark_is_its_light_color() {
    let create_plan = |black: &str, white: &str| {
        svg(&format!(
            r#"<rect x="4" width="1" height="9" style="fill: {black}; stroke: {black}"/>
            <rect x="3" y="3" width="3" height="2" style="fill: {white}"/>"#
        ))
    };
    let themed = open(&create_plan(
        "light-dark(#000, #fff)",
        "LIGHT-DARK(rgb(255, 255, 255), rgb(18, 18, 18))",
    ));
    assert_eq!(bounds(&themed), bounds(&open(&create_plan("#000", "#fff"))));
    assert_eq!(themed.scene.len(), 2);
}

#[test]
fn unstyled_open_lines_among_walls_are_not_filled() {
    let cases = [("<polyline", false), ("<polyline fill='#000'", true), ("<polygon", true)];
    for (element, expected) in cases {
        let plan =
            open(&svg(&format!("<g class='walls'>{element} points='1,1 8,1 8,8 1,8'/></g>")));
        assert_eq!(!plan.scene.query().objects_at([5.0, 5.0]).is_empty(), expected, "{element}");
    }
}
