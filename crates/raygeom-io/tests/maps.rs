//! Moving AI grids, and what holds for files of every kind.

mod common;

use common::{assert_refused, bounds, names, open, open_files, open_with};
use raygeom_io::{Options, Setting};
use std::io::ErrorKind;
use std::path::Path;

const GRID: &str = "type octile\nheight 3\nwidth 4\nmap\n@@.T\n@@.W\n..O.\n";

#[test]
fn a_grid_merges_its_cells() {
    assert_eq!(
        bounds(&open(GRID)),
        [[0.0, 0.0, 2.0, 2.0], [3.0, 0.0, 4.0, 1.0], [2.0, 2.0, 3.0, 3.0]]
    );
    assert_eq!(
        bounds(&open_with(GRID, &Options::default().with_layer("water"))),
        [[3.0, 1.0, 4.0, 2.0]]
    );
    assert_refused(&GRID.replace("..O.", "..O"), "line 7: the row has 3 cells");
    assert_refused(&GRID.replace('W', "?"), "line 6: column 4: '?' is not a kind of cell");
    assert_refused(&GRID.replace("height 3", "height 999999999999"), "which is the limit");
    let error =
        open_files(&[("a", GRID.as_bytes())], &Options::default().with_layer("lava")).unwrap_err();
    assert!(error.to_string().contains("no layer named \"lava\"; its layers are: \"walls\""));
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let tiled = r#"<map tilewidth="1" tileheight="1"><objectgroup name="wall"><object name="é" width="1" height="2"/></objectgroup></map>"#;
    let geojson = "{\"type\": \"LineString\",\n\"coordinates\": [[1, 2], [1.001, 2]]}";
    for text in [
        GRID,
        tiled,
        geojson,
        "<svg>\n<rect id=\"é\" width=\"1\" height=\"2\"/></svg>",
        include_str!("fixtures/version-1.json"),
    ] {
        let (plain, windows) = (open(text), format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1: Vec<_> = text.chars().map(|letter| letter as u8).collect();
        let old_mac = text.replace('\n', "\r");
        for bytes in [windows.as_bytes(), old_mac.as_bytes(), &utf16, &latin1] {
            let saved = open_files(&[("地図 1.TXT", bytes)], &Options::default()).unwrap();
            assert_eq!((bounds(&saved), names(&saved)), (bounds(&plain), names(&plain)));
        }
    }
}

#[test]
fn a_warehouse_grid_opens_and_takes_more_layers() {
    let warehouse = GRID.replace("height 3", "height 3.0").replace('.', "E").replace("3E0", "3.0");
    assert_eq!(bounds(&open(&warehouse)), bounds(&open(GRID)));
    let wet = open_with(GRID, &Options::default().with_extra_layer("Water"));
    assert_eq!(wet.scene.len(), 4);
    assert_eq!(
        ["walls", "WATER", "swamp", "lava"].map(|name| wet.layer_mask(name)),
        [Some(1), Some(4), Some(0), None]
    );
}

#[test]
fn other_formats_are_named_with_a_way_in() {
    for (start, format, way) in [
        ("\0\0\x27\x0a", "a shapefile", "ogr2ogr"),
        ("SQLite format 3\0", "a GeoPackage", "ogr2ogr"),
        ("<?xml version='1.0'?><osm>", "OpenStreetMap", "ogr2ogr"),
        ("\0\0\0\x0d\x0a\x09OSMHeader", "OpenStreetMap", "ogr2ogr"),
        ("  0\nSECTION\n  2\nHEADER", "a DXF drawing", "with_planar_coordinates"),
        (r#"{"__header__": {}, "levels": []}"#, "LDtk", "export to Tiled"),
        (r#"{"elements": [{"type": "node"}]}"#, "Overpass JSON", "osmtogeojson"),
        (r#"{"resolution": {}, "line_of_sight": [], "image": ""}"#, "Universal VTT", "polyline"),
        ("SRID=4326;MultiPolygon Z (((0 0 0, 9 0 0, 0 0 0)))", "WKT", "ogr2ogr"),
        ("id,WKT\n1,\"LINESTRING (0 0, 1 1)\"", "WKT", "ogr2ogr"),
        (r#"{"propertyTypes": []}"#, "project", "open the map that uses it"),
    ] {
        assert_refused(start, format);
        assert_refused(start, way);
    }
}

#[test]
fn control_characters_in_a_file_are_written_out() {
    assert_refused("type a\nheight \x1b[2J\nmap", "the height \\u{1b}[2J is not");
    let map = "{\"tilewidth\": 1, \"tileheight\": 1, \"layers\": [{\"type\": \"objectgroup\", \"name\": \"\\u009b\", \"objects\": [{\"template\": \"\\u001b\\n\"}, {\"width\": 1}]}]}";
    let report = open(map).report.to_string();
    assert!(
        report.contains("\\u{9b}") && report.contains("template \\u{1b}\\n is missing"),
        "{report}"
    );
}

#[test]
fn a_map_in_memory_asks_for_the_files_that_it_names() {
    let map = r#"<map tilewidth="2" tileheight="3"><tileset firstgid="1" source="..\art\.\t.tsx"/>
        <layer name="walls" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    let read = |path: &Path| match path == Path::new("art/t.tsx") {
        true => Ok(br#"<tileset tilewidth="2" tileheight="3"/>"#.to_vec()),
        false => Err(ErrorKind::NotFound.into()),
    };
    let opened = raygeom_io::open_bytes("maps/a.tmx", map, &Options::default(), read).unwrap();
    assert_eq!(bounds(&opened), [[0.0, 0.0, 2.0, 3.0]]);
    assert_eq!(opened.named_files, [Path::new("art/t.tsx")]);
    let error = raygeom_io::open_bytes("a.tmx", map, &Options::default(), read).unwrap_err();
    assert!(error.to_string().starts_with("a.tmx: cannot read the tileset"), "{error}");
}

#[test]
fn advice_is_put_in_a_front_ends_own_words_or_left_out() {
    let image = || open_files(&[("a", b"P2 1 1 255 0")], &Options::default()).unwrap_err();
    assert_eq!(image().advice().map(|advice| advice.setting), Some(Setting::Resolution));
    assert!(image().worded(|_| Some("Scale".into())).to_string().contains("; Scale opens it"));
    assert!(image().worded(|_| None).to_string().ends_with("the .yaml file that names it"));

    let mut report = open(r#"{"type": "LineString", "coordinates": [[0, 0], [2, 0]]}"#).report;
    assert_eq!(report.advice[&0].setting, Setting::Planar);
    report.word_advice(|_| Some("Flat".into()));
    assert!(report.warnings[0].ends_with("earth; Flat takes them as plain x and y, as in a room"));
}
