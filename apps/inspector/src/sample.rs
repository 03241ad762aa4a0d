//! The scene that the inspector opens on.

use crate::model::{Document, Figure, Item, Kind};
use raygeom::{Frame, Label};
use raygeom_bvh::BuildOptions;
use raygeom_scene::Vec2;

fn figure(kind: Kind, points: &[[f32; 2]]) -> Figure {
    Figure::new(kind, points.iter().copied().map(Vec2::from).collect::<Vec<_>>())
}

/// A small courtyard, under the binary tree, so that each median split can be seen.
pub fn courtyard() -> Document {
    let hull = |points| figure(Kind::Hull, points);
    let mut keep = figure(
        Kind::Polygon,
        &[[44.0, 29.0], [58.0, 29.0], [58.0, 43.0], [48.0, 43.0], [44.0, 39.0]],
    );
    keep.rings.extend(
        figure(Kind::Polygon, &[[48.0, 32.0], [55.0, 32.0], [55.0, 40.0], [48.0, 37.0]]).rings,
    );
    let figures = [
        (
            "boulder",
            hull(&[
                [24.5, 25.0],
                [24.0, 17.5],
                [33.5, 16.5],
                [36.5, 23.0],
                [33.5, 29.0],
                [28.0, 29.0],
            ]),
        ),
        ("keep", keep),
        (
            "stable",
            figure(
                Kind::Polygon,
                &[[2.0, 32.0], [7.0, 32.0], [7.0, 38.0], [16.0, 38.0], [16.0, 43.0], [2.0, 43.0]],
            ),
        ),
        ("well", Figure::circle(Vec2::new(14.0, 29.0), 2.5)),
        (
            "tower",
            hull(&[
                [25.0, 39.0],
                [27.0, 35.5],
                [31.0, 35.5],
                [33.0, 39.0],
                [31.0, 42.5],
                [27.0, 42.5],
            ]),
        ),
        ("tent", hull(&[[12.0, 2.0], [21.0, 3.0], [16.0, 9.0]])),
        ("crate", Figure::boxed(Vec2::new(2.0, 2.0), Vec2::new(7.0, 6.0))),
        ("cart", hull(&[[29.0, 4.0], [36.0, 1.5], [37.2, 4.9], [30.2, 7.4]])),
        ("fence", figure(Kind::Wall, &[[43.0, 2.0], [52.0, 2.0], [58.0, 7.0], [58.0, 13.0]])),
        ("shed", Figure::boxed(Vec2::new(44.0, 7.0), Vec2::new(50.0, 12.0))),
        ("rock", hull(&[[49.0, 19.0], [53.0, 17.0], [57.0, 20.0], [54.0, 24.0], [50.0, 23.0]])),
        ("barrel", Figure::circle(Vec2::new(4.0, 23.0), 1.5)),
    ];
    let items = figures.map(|(name, figure)| {
        Item::new(figure, Label::named(name), 1).expect("the sample is valid")
    });
    let mut document = Document::new(
        items,
        Frame::default(),
        Default::default(),
        [Vec2::new(6.0, 13.0), Vec2::new(47.0, 31.0)],
    );
    let binary = BuildOptions::default()
        .with_children_per_node(2)
        .and_then(|options| options.with_objects_per_leaf(1));
    document.rebuild_scene(binary.expect("both are in range"));
    document
}
