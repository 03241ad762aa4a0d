//! A program that uses what a map keeps, and files in memory. It may only be added to.

use raygeom_io::{
    Advice, Format, Frame, Label, Marker, Occupancy, OccupancyGrid, Options, Properties, Setting,
    Value, Wording,
};
use raygeom_scene::Vec2;
use std::io::ErrorKind;

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn properties() {
    let values =
        [Value::from(true), 3.into(), 4i64.into(), 0.5.into(), "a".into(), String::new().into()];
    let inner = Properties::from_iter([("list", Value::List(vec![Value::Null]))]);
    let named = ["a", "b", "c", "d", "e", "f"].into_iter().zip(values);
    let properties: Properties = named.chain([("g", Value::Group(inner))]).collect();
    assert_eq!(properties.len(), 7);
    assert!(Properties::default().is_empty());
    assert_eq!(properties.iter().next(), Some(("a", &Value::Bool(true))));
    assert_eq!(properties.get("a").and_then(Value::as_bool), Some(true));
    assert_eq!(properties.get("b").and_then(Value::as_i64), Some(3));
    assert_eq!(properties.get("c"), Some(&Value::Integer(4)));
    assert_eq!(properties.get("d").and_then(Value::as_f64), Value::Float(0.5).as_f64());
    assert_eq!(properties.get("e").and_then(Value::as_str), Value::Text("a".to_owned()).as_str());
    assert_eq!(properties.get("g.list").map(Value::to_string).as_deref(), Some("[null]"));
}

#[test]
fn grids_markers_and_files_in_memory() -> Outcome {
    let cells = [
        Occupancy::Free,
        Occupancy::Partial,
        Occupancy::Unknown,
        Occupancy::Occupied,
        true.into(),
        0i8.into(),
    ];
    let grid = OccupancyGrid::new(3, cells).with_cell_size(2.0).with_origin([0.0, 0.0], 0.0);
    let mut opened =
        grid.open(&Options::default().with_separate_tiles().with_extra_layer("partial"))?;
    assert_eq!(opened.format, Format::Grid);
    assert_eq!(opened.scene.len(), 3);
    assert_eq!(opened.tile_size, Some(Vec2::splat(2.0)));
    assert_eq!(opened.grid_corners.map(|corners| corners[2]), Some(Vec2::new(6.0, 4.0)));
    assert_eq!(opened.layer_mask("partial"), Some(1));

    let mut label = Label::named("spawn");
    (label.id, label.row, label.cell, label.properties) =
        ("1".to_owned(), Some(0), Some([1, 2]), Properties::default());
    opened.markers.push(Marker::new([1.0, 2.0], label.clone()));
    let mut bytes = Vec::new();
    opened.write(&mut bytes)?;
    let options = Options::default()
        .with_property("name")
        .with_property_value("class", "a")
        .with_resolution(1.0);
    let again =
        raygeom_io::open_bytes("a.json", bytes, &options, |_| Err(ErrorKind::NotFound.into()))?;
    assert_eq!(again.markers[0].position, Vec2::new(1.0, 2.0));
    assert_eq!(again.markers[0].label, label);
    assert_eq!(again.report.layers.iter().map(|layer| layer.markers).sum::<usize>(), 1);
    assert!(again.named_files.is_empty());

    let (file, mut plain) = (tempfile::NamedTempFile::new()?, Vec::new());
    again.save(&file)?;
    assert_eq!(raygeom_io::open(&file)?.markers, again.markers);
    raygeom_io::write(&mut plain, &again.scene, &Frame::default())?;
    assert!(plain.starts_with(b"{\"raygeom\": 1"));
    Ok(())
}

#[test]
fn advice_units_and_projects() -> Outcome {
    let open = |text: &str| {
        let options = Options::default().with_tiled_project("game.tiled-project");
        raygeom_io::open_bytes("a", text, &options, |_| Err(ErrorKind::NotFound.into()))
    };
    let wording: Wording =
        |advice: &Advice| Some(format!("{:?} {:?}", advice.setting, advice.name));
    let error = open("P2 1 1 255 0").unwrap_err();
    assert!(error.advice().is_some_and(|advice| advice.effect.contains("opens")));
    assert!(error.worded(wording).to_string().contains("Resolution None"));

    let mut opened = open(r#"{"type": "LineString", "coordinates": [[0, 0], [1, 1]]}"#)?;
    assert!(opened.frame.is_on_earth() && opened.report.unit.as_deref() == Some("metres"));
    let others =
        [Setting::ExtraLayer, Setting::Property, Setting::UnknownCells, Setting::Resolution];
    assert!(
        opened.report.advice[&0].setting == Setting::Planar && !others.contains(&Setting::Planar)
    );
    opened.report.word_advice(wording);
    assert!(opened.report.warnings[0].contains("Planar None"));
    raygeom_io::Picture::new(&opened.scene, &opened.frame).set_bounds(opened.scene.bounds());
    Ok(())
}

#[test]
fn regions_and_empty_maps() -> Outcome {
    let text =
        r#"{"raygeom": 1, "objects": [], "regions": [{"box": [0, 0, 2, 2], "layer": "pond"}]}"#;
    let options = Options::default().with_property("name").allowing_empty();
    let opened =
        raygeom_io::open_bytes("a.json", text, &options, |_| Err(ErrorKind::NotFound.into()))?;
    assert!(opened.scene.is_empty());
    assert_eq!(opened.regions.query().objects_at([1.0, 1.0]).len(), 1);
    assert_eq!(opened.report.layers[0].regions, 1);
    Ok(())
}
