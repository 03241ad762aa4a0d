//! A program that uses the public API of views. It may only be added to.

use raygeom_io::{Frame, Picture, Report};
use raygeom_scene::{
    Aabb, Measures, Object, ObjectId, Scene, SideKind, Sighting, Vec2, View, ViewSide, Viewpoint,
};

/// The view of a unit box from two units before its left face, within a range of 10.
fn view_of_a_box() -> (Scene, ObjectId, View) {
    let mut scene = Scene::new();
    let id = scene.insert(Object::new(Aabb::new([2.0, -0.5], [3.0, 0.5]).unwrap(), ()));
    let viewpoint = Viewpoint::new([0.0, 0.0]).unwrap().with_range(10.0).unwrap();
    let (mut view, mut views) = (View::default(), Vec::new());
    scene.query().view_into(&viewpoint, &mut view);
    scene.query().view_batch(&[viewpoint], &mut views);
    assert_eq!(views, [view.clone()]);
    assert_eq!(view.outline(), scene.query().view(&viewpoint));
    (scene, id, view)
}

#[test]
fn a_view_has_sides() {
    let (_, id, view) = view_of_a_box();
    assert_eq!(view.position(), Vec2::ZERO);
    assert!(!view.is_empty());
    assert_eq!(view.sides().len(), view.outline().len());
    let ViewSide { start, end, kind, .. } =
        view.sides().find(|side| side.kind.object() == Some(id)).unwrap();
    assert_eq!([start, end], [Vec2::new(2.0, -0.5), Vec2::new(2.0, 0.5)]);
    let SideKind::Wall { object, edge, normal, .. } = kind else { panic!("{kind:?}") };
    assert_eq!(object, id);
    assert_eq!(edge, Some(3));
    assert_eq!(normal, Vec2::NEG_X);
    let has = |kind| view.sides().any(|side| side.kind == kind);
    assert_eq!(
        [SideKind::Occluding, SideKind::Range, SideKind::Cone].map(has),
        [true, true, false]
    );
    assert!(view.triangles().any(|triangle: [Vec2; 3]| triangle == [Vec2::ZERO, start, end]));
}

#[test]
fn a_view_has_objects() {
    let (_, id, view) = view_of_a_box();
    assert!(view.sees(id));
    let mut sightings = Vec::new();
    view.objects_into(&mut sightings);
    assert_eq!(sightings, view.objects());
    let Sighting { object, angle, length, .. } = sightings[0];
    assert_eq!(object, id);
    assert!((angle - 2.0 * 0.25f64.atan()).abs() < 1e-12);
    assert_eq!(length, 1.0);
}

#[test]
fn a_view_has_measures() {
    let Measures {
        area,
        perimeter,
        occlusivity,
        compactness,
        min_radial,
        mean_radial,
        max_radial,
        drift,
        objects,
        ..
    } = view_of_a_box().2.measures();
    let tenths = |value: f64| (value * 10.0).round() / 10.0;
    assert_eq!(tenths(area), 290.6);
    assert_eq!(tenths(perimeter), 74.8);
    assert_eq!(tenths(occlusivity), 15.9);
    assert_eq!(tenths(compactness), 0.7);
    assert_eq!(min_radial, 2.0);
    assert_eq!(tenths(mean_radial), 9.4);
    assert_eq!(tenths(max_radial), 10.0);
    assert_eq!(tenths(drift), 0.6);
    assert_eq!(objects, 1);
    assert_eq!(View::default().measures(), Measures::default());
}

#[test]
fn a_picture_is_coloured_by_a_value() {
    let (scene, ..) = view_of_a_box();
    let mut picture = Picture::new(&scene, &Frame::default());
    picture.colour_by("Light & shade", Some(1.0), [(Vec2::ZERO, 1.0), (Vec2::ONE, 2.0)]);
    assert!(picture.to_string().contains("Light &amp; shade"));
}

#[test]
fn a_report_may_name_a_coordinate_system() {
    let crs: Option<String> = Report::default().crs;
    assert_eq!(crs, None);
}

#[test]
fn a_view_says_whether_it_is_open() {
    let (scene, _, mut view) = view_of_a_box();
    assert!(!view.is_open());
    scene.query().view_into(&Viewpoint::new([0.0, 0.0]).unwrap(), &mut view);
    let Measures { is_open, .. } = view.measures();
    assert!(view.is_open() && is_open);
}

#[test]
fn a_position_snaps_to_an_outline() {
    let (scene, ..) = view_of_a_box();
    let snapped: Vec2 = scene.query().snap_to_outline([2f32.next_up(), 0.25], 0.0);
    assert_eq!(snapped, Vec2::new(2.0, 0.25));
    assert_eq!(scene.query().snap_to_outline(Vec2::new(2.01, 0.25), 0.02), snapped);
}

#[test]
fn a_sight_matrix_has_a_row_for_each_viewer() {
    let (scene, ..) = view_of_a_box();
    let viewers = [[0.0, 0.0], [9.0, 0.0]].map(|position| Viewpoint::new(position).unwrap());
    let mut visible = Vec::new();
    scene.query().sight_matrix(&viewers, &[Vec2::new(1.0, 0.0), Vec2::new(5.0, 9.0)], &mut visible);
    assert_eq!(visible, [true, true, false, true]);
}
