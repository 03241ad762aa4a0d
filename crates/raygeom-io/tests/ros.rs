//! ROS maps and other occupancy grids, with answers worked out on paper.

mod common;

use common::{assert_refused, assert_warns, bounds, distance, labels, open_files};
use raygeom_io::{ErrorKind, OccupancyGrid, Opened, Options};
use raygeom_scene::Ray;

fn ros(yaml: &str, image: &[u8], options: &Options) -> Opened {
    let yaml = format!(
        "image: 'kaart é.pgm' # by SLAM\nresolution: 0.5\noccupied_thresh: 0.65\nfree_thresh: 0.196\n{yaml}"
    );
    open_files(&[("map.yaml", yaml.as_bytes()), ("kaart é.pgm", image)], options).unwrap()
}

#[test]
fn a_ros_map_stands_on_its_origin() {
    // The top row is occupied, free; the bottom one is free, unknown.
    let (image, plain) = (b"P5\n# comment\n2 2\n255\n\x00\xfe\xfe\xcd", &Options::default());
    assert_eq!(bounds(&ros("origin: [10, 20, 0]", image, plain)), [[10.0, 20.5, 10.5, 21.0]]);
    assert_eq!(
        bounds(&ros("origin:\n- 10\n- 20\n- 1.5707963267948966", image, plain)),
        [[9.0, 20.0, 9.5, 20.5]]
    );
    assert_eq!(
        bounds(&ros("origin: [0, 0, 0]", image, &plain.clone().with_unknown_cells()))[1],
        [0.5, 0.0, 1.0, 0.5]
    );
    assert_eq!(
        bounds(&ros("origin: [0, 0, 0]\nnegate: 1", image, plain)),
        [[0.5, 0.0, 1.0, 1.0], [0.0, 0.0, 0.5, 0.5]]
    );
    assert_eq!(
        bounds(&ros("origin: [0, 0, 0]\nmode: raw", b"P2 3 1 255 0 100 255", plain)),
        [[0.5, 0.0, 1.0, 0.5]]
    );
    assert_refused(
        "image: a.pgm\nresolution: fine",
        "line 2: resolution: \"fine\" is not a finite number",
    );
}

#[test]
fn no_ray_leaves_a_ring_of_cells_that_touch_at_corners_even_when_turned() {
    let cells = (0..41i32 * 41)
        .map(|i| if ((i % 41 - 20).abs() + (i / 41 - 20).abs() / 2) == 9 { 0 } else { 254 });
    let opened = ros(
        "origin: [3.3, -7.7, 0.4]",
        &b"P5 41 41 255\n".iter().copied().chain(cells).collect::<Vec<_>>(),
        &Options::default(),
    );
    let middle = opened.scene.bounds().unwrap().center();
    for (_, object) in opened.scene.iter() {
        let raygeom_scene::Shape::Polygon(block) = object.shape() else { panic!("it is turned") };
        assert!(
            block.vertices().iter().all(|&corner| opened
                .scene
                .is_blocked(&Ray::new(middle, corner - middle).unwrap()))
        );
    }
}

fn open_map(yaml: &str, image: &[u8], options: &Options) -> Opened {
    open_files(&[("map.yaml", yaml.as_bytes()), ("m.img", image)], options).unwrap()
}

const USUAL: &str =
    "image: m.img\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.25\n";

/// The layer of each cell of a row that is not free, by its first letter.
fn classes(yaml: &str, image: &[u8]) -> String {
    let all = Options::default().with_unknown_cells().with_separate_tiles();
    let opened = open_map(yaml, image, &all);
    let opened = if opened.layer_mask("partial").is_some() {
        open_map(yaml, image, &all.with_extra_layer("partial"))
    } else {
        opened
    };
    labels(&opened)
        .iter()
        .filter_map(|label| Some(format!("{}{}", label.cell?[0], &label.layer[..1])))
        .collect()
}

#[test]
fn shades_are_read_as_nav2_reads_them() {
    // 102 is exactly on the upper threshold, and 192 is just under the lower.
    let shades = b"P2 4 1 255 102 103 191 192";
    assert_eq!(classes(USUAL, shades), "0o1u2u");
    assert_eq!(classes(&format!("{USUAL}mode: scale"), shades), "0o1p2p");
    assert_eq!(
        classes(&format!("{USUAL}mode: raw\nnegate: 1"), b"P2 4 1 255 25 26 60 101"),
        "1p2o3u"
    );
    // By luma, red is 76 and green is 150, though the channels of both have the mean 85.
    assert_eq!(classes(USUAL, b"P3 2 1 255 255 0 0 0 255 0"), "0o1u");
    let with_alpha = b"P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x00\xff\x00\xfe";
    assert_eq!(classes(USUAL, with_alpha), "0o1u");
    assert_eq!(classes(&format!("{USUAL}mode: raw"), with_alpha), "");
}

#[test]
fn grey_is_unknown_whatever_the_free_threshold() {
    assert_eq!(classes(USUAL, b"P2 3 1 255 254 205 206"), "1u");
    assert_eq!(classes(&format!("{USUAL}mode: scale"), b"P2 1 1 255 205"), "");
    let open_row = |image: &[u8]| open_map(USUAL, image, &Options::default());
    assert_warns(&open_row(b"P2 2 1 255 254 205"), "no cell is occupied");
    assert_eq!(open_row(b"P2 2 1 255 254 254").report.warnings, [""; 0]);
}

#[test]
fn beyond_the_image_is_unknown_too() {
    let (free, plain) = (b"P2 3 2 255 254 254 254 254 254 254", Options::default());
    for options in [plain.clone().with_unknown_cells(), plain.with_extra_layer("unknown")] {
        let opened = open_map(USUAL, free, &options);
        let directions = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
        assert_eq!(
            directions.map(|way| distance(&opened, [0.5, 0.25], way)),
            [2.5, 1.75, 0.5, 0.25].map(Some)
        );
        assert_eq!(distance(&opened, [-900.0, 900.0], [1.0, 0.0]), Some(0.0));

        let turned = open_map(&USUAL.replace("0, 0, 0", "3.3, -7.7, 0.4"), free, &options);
        let corners = turned.grid_corners.unwrap();
        let middle = corners[0].midpoint(corners[2]);
        for corner in corners {
            let reach = distance(&turned, middle.into(), (corner - middle).into()).unwrap();
            assert!((reach - 13f32.sqrt() / 2.0).abs() < 1e-5);
        }
    }
}

fn doubling_aliases(levels: usize) -> String {
    let level = |i| format!("a{}: &a{} [*a{i}, *a{i}]\n", i + 1, i + 1);
    "a0: &a0 x\n".to_owned() + &(0..levels).map(level).collect::<String>()
}

#[test]
fn yaml_that_would_expand_without_bound_is_refused() {
    assert_refused(&(doubling_aliases(60) + USUAL), "line");
    assert_refused(&format!("{USUAL}a: {}", "[".repeat(100_000)), "line 6");
}

#[test]
fn any_yaml_gives_the_same_map() {
    for yaml in [
        USUAL.replace(':', " :"),
        format!("%YAML:1.0\n---\n{USUAL}negate: 0.0\n..."),
        format!("{{{}negate: no}}", USUAL.replace('\n', ", ")),
        USUAL.replace("0, 0, 0", "&zero 0, *zero, -nan").replace(" 1\n", " !!float 1\n"),
        format!("base: &base\n  resolution: 9\n  {}\n<<: *base\n'resolution': +1e0", USUAL.replace("resolution: 1\n", "").replace('\n', "\n  ")),
        r#"{"image": "m.img", "resolution": 1, "origin": [0, 0, 0], "occupied_thresh": 0.6, "free_thresh": 0.2}"#.to_owned(),
        doubling_aliases(8) + USUAL,
        USUAL.replace(' ', "\t").replace('\n', "\t# note\n") + "\t\n",
        format!("{USUAL}a: !!binary gAA=\nb: {{~: 1, [1]: 123456789012345678901234567890}}\n---\n- 1\n\0"),
        USUAL.replace("[0, 0, 0]", "\n\t- 0\n\t- 0\n\t- 0"),
        format!("robot: 1\n---\nresolution: 9\n{USUAL}"),
        format!("{USUAL}k: !!opencv-matrix\n  1: .nan\n").replace("0, 0, 0", "0, '0', .nan"),
    ] {
        assert_eq!(bounds(&open_map(&yaml, b"P2 2 1 255 255 0", &Options::default())), [[1.0, 0.0, 2.0, 1.0]], "{yaml}");
    }
}

#[test]
fn a_far_origin_gets_a_local_frame_and_a_near_one_does_not() {
    let at = |origin| {
        open_map(
            &USUAL.replace("0, 0, 0", origin).replace(" 1\n", " 0.0625\n"),
            b"P2 2 1 255 255 0",
            &Options::default(),
        )
    };
    let far = at("649990.01, 5769990, 0");
    assert_eq!(bounds(&far), [[0.0625, 0.0, 0.125, 0.0625]]);
    assert_eq!(far.frame.to_file([0.0, 0.0]), [649_990.01, 5_769_990.0]);
    assert!(at("-1000, -1000, 0").frame.is_identity());
}

#[test]
fn a_bare_image_needs_a_resolution_and_must_be_whole() {
    let (jpeg, options) =
        (include_bytes!("fixtures/half-black.jpg"), Options::default().with_resolution(0.5));
    assert_eq!(bounds(&open_files(&[("a", jpeg)], &options).unwrap()), [[0.0, 0.0, 2.0, 4.0]]);
    let refusal =
        |bytes: &[u8], options: &Options| open_files(&[("a", bytes)], options).unwrap_err();
    assert!(refusal(jpeg, &Options::default()).to_string().contains("with_resolution"));
    assert!(refusal(&jpeg[..jpeg.len() - 4], &options).to_string().contains("cut short"));
    assert!(refusal(b"P3 0 5 255 ", &options).to_string().contains("no pixels"));
    assert_eq!(refusal(b"P6 16384 16384 65535 ", &options).kind(), ErrorKind::TooLarge);
}

#[test]
fn a_grid_in_memory_has_its_first_row_at_the_origin() {
    let grid = OccupancyGrid::new(3, [100i8, 65, 64, 0, -1, 19])
        .with_cell_size(2.0)
        .with_origin([10.0, 20.0], 0.0);
    assert_eq!(
        bounds(&grid.clone().open(&Options::default()).unwrap()),
        [[10.0, 20.0, 14.0, 22.0]]
    );
    assert_eq!(
        bounds(&grid.open(&Options::default().with_unknown_cells()).unwrap())[1],
        [12.0, 22.0, 14.0, 24.0]
    );
    let ragged = OccupancyGrid::new(2, [true; 3]).open(&Options::default()).unwrap_err();
    assert_eq!(ragged.to_string(), "3 cells do not fill rows of 2");
}
