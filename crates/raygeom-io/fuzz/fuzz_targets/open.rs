//! Every reader of scenes and maps. The seeds decide which one a run explores.
//!
//! What follows a line `=part=` is the file named `part`, which serves as a tileset, a template or an
//! image. The length of the input picks the options.

#![no_main]

use raygeom_io::{Options, Picture, Solid};
use raygeom_scene::Ray;
use std::io::ErrorKind;

const DIVIDER: &[u8] = b"\n=part=\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let end = bytes.windows(DIVIDER.len()).position(|window| window == DIVIDER);
    let read_named = |path: &std::path::Path| match end {
        Some(end) if path.ends_with("part") => Ok(bytes[end + DIVIDER.len()..].to_vec()),
        _ => Err(ErrorKind::NotFound.into()),
    };
    let options = match bytes.len() % 4 {
        0 => Options::default().with_resolution(0.5).with_unknown_cells().with_solid(Solid::Both),
        1 => Options::default().with_property("solid").with_property_value("name", "a"),
        _ => Options::default(),
    };
    if let Ok(opened) = raygeom_io::open_bytes("file", &bytes[..end.unwrap_or(bytes.len())], &options, read_named) {
        let mut saved = Vec::new();
        opened.write(&mut saved).unwrap();
        let again = raygeom_io::open_bytes("saved", saved, &Options::default(), read_named).unwrap();
        assert_eq!((again.scene.len(), again.markers.len()), (opened.scene.len(), opened.markers.len()));
        let ray = Ray::new([0.5, 0.25], [1.0, 2.0]).unwrap();
        assert_eq!(opened.scene.cast(&ray), opened.scene.query().linear().cast(&ray));
        let picture = Picture::with_names(&opened.scene, &opened.frame, |label| &label.name);
        assert!(picture.to_string().ends_with("</svg>\n"));
    }
});
