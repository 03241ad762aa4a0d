//! A program that uses the whole public API. It is only ever added to: a line that stops
//! compiling, or changes its answer, is a broken promise.

use raygeom_bvh::Bvh;
use raygeom_io::{
    ErrorKind, Format, Frame, Label, LayerReport, Opened, Options, Picture, Report, Solid, YAxis,
};
use raygeom_scene::{
    Aabb, BuildOptions, Circle, ConvexHull, Crossing, EditError, Explanation, Facing, Fan,
    GeometryError, Hit, MAX_COORDINATE, Nearest, Object, ObjectId, OptionsError, Plane, Polygon,
    Polyline, Pose, Query, Ray, Scene, Segment, Shape, ShapeHit, Span, Split, ThickRay, Trace,
    TreeBox, TreeStats, Vec2, Viewpoint,
};
use std::fmt::Debug;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const CORNERS: [[f32; 2]; 4] = [[4.0, -1.0], [6.0, -1.0], [6.0, 1.0], [4.0, 1.0]];

fn tile() -> Aabb {
    Aabb::new(CORNERS[0], CORNERS[2]).unwrap()
}

fn east() -> Ray {
    Ray::new([0.0, 0.0], Vec2::X).unwrap()
}

#[test]
fn traits() {
    fn value<T: Clone + Debug + PartialEq + Send + Sync + 'static>() {}
    fn copied<T: Copy + Debug + PartialEq + Send + Sync + 'static>() {}
    fn store<T: Clone + Debug + Default + Send + Sync + 'static>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    fn key<T: Copy + Ord + std::hash::Hash>() {}
    value::<(
        Shape,
        ConvexHull,
        Polygon,
        Polyline,
        Explanation,
        Object,
        Fan,
        Trace,
        Label,
        Report,
        Options,
    )>();
    copied::<(
        Ray,
        ThickRay,
        Aabb,
        Circle,
        Segment,
        Plane,
        Pose,
        Span,
        Crossing,
        Facing,
        ShapeHit,
        Hit,
    )>();
    copied::<(
        Nearest,
        Viewpoint,
        BuildOptions,
        Split,
        TreeBox,
        TreeStats,
        Frame,
        YAxis,
        Format,
        Solid,
        ErrorKind,
    )>();
    store::<(
        Scene<String>,
        Bvh,
        Pose,
        BuildOptions,
        Split,
        Frame,
        Label,
        Options,
        Report,
        LayerReport,
    )>();
    error::<GeometryError>();
    error::<EditError>();
    error::<OptionsError>();
    error::<raygeom_io::Error>();
    key::<ObjectId>();
    assert_eq!(bytemuck::cast::<Aabb, [f32; 4]>(tile()), [4.0, -1.0, 6.0, 1.0]);
}

#[test]
fn rays_and_poses() -> Outcome {
    let ray = Ray::between([0.0, 0.0], [8.0, 0.0])?.with_max_distance(5.0)?;
    assert_eq!(
        (ray.origin(), ray.direction(), ray.max_distance(), ray.point_at(1.0)),
        (Vec2::ZERO, Vec2::X, 5.0, Vec2::X)
    );
    let thick = ThickRay::new(ray, 0.0)?;
    assert_eq!((*thick.ray(), thick.radius(), thick), (ray, 0.0, ThickRay::from(ray)));
    let pose = Pose::new([1.0, 0.0], 0.0)?;
    assert_eq!(
        (pose.position(), pose.angle(), pose.transform_point([0.0, 1.0])),
        (Vec2::X, 0.0, Vec2::ONE)
    );
    assert_eq!((Pose::IDENTITY, MAX_COORDINATE), (Pose::default(), 1e12));
    Ok(())
}

#[test]
fn errors() {
    use GeometryError::*;
    let numbers: [fn(f32) -> GeometryError; 6] =
        [NotFinite, OutOfRange, NegativeRange, NegativeRadius, FieldOfView, Tolerance];
    let all = numbers.map(|error| error(-1.0)).into_iter().chain([
        ZeroDirection,
        NoPoints,
        Inverted(1.0, 0.0),
        BeamCount(0),
    ]);
    assert!(
        all.map(EditError::from)
            .all(|error| matches!(error, EditError::Geometry(_)) && error != EditError::StaleId)
    );
    assert_ne!(OptionsError::ObjectsPerLeaf(0), OptionsError::ChildrenPerNode(0));
}

#[test]
fn boxes_and_planes() -> Outcome {
    let aabb = Aabb::from_points(CORNERS)?;
    assert_eq!(
        (aabb.min(), aabb.max(), aabb.corners()),
        (CORNERS[0].into(), CORNERS[2].into(), CORNERS.map(Vec2::from))
    );
    assert_eq!((aabb.size(), aabb.union(&aabb)), (Vec2::splat(2.0), tile()));
    assert!(aabb.contains(aabb.center()) && aabb.overlaps(&aabb) && aabb.is_hit_by(&east()));
    let Span { entry, exit, .. } = aabb.span(&east()).unwrap();
    assert_eq!((entry, exit, aabb.distance_along(&east())), (4.0, 6.0, Some(4.0)));
    assert_eq!(aabb.slab_spans(&east())[0], aabb.span(&east()));

    let plane = Plane::through(CORNERS[3], CORNERS[0])?;
    assert_eq!(
        (plane.points()[0], plane.normal(), plane.signed_distance([0.0, 0.0])),
        (CORNERS[3].into(), Vec2::NEG_X, 4.0)
    );
    let Crossing { distance, point, facing, .. } = plane.crossing(&east()).unwrap();
    assert_eq!((distance, point.x, Some(facing)), (4.0, 4.0, plane.facing(&east())));
    assert!(match facing {
        Facing::Inward => true,
        Facing::Outward => false,
    });
    Ok(())
}

#[test]
fn shapes() -> Outcome {
    let hull = ConvexHull::from_points(CORNERS)?;
    assert_eq!(
        (hull.vertices().len(), hull.planes().count(), hull.bounds(), hull.contains([5.0, 0.0])),
        (4, 4, tile(), true)
    );
    let Explanation { crossings, last_inward, first_outward, midpoint, hit, .. } =
        hull.explain(&east());
    assert_eq!(
        (crossings.len(), last_inward, first_outward, midpoint),
        (4, Some(3), Some(1), Some(tile().center()))
    );
    let ShapeHit { distance, point, normal, edge, started_inside, .. } = hit.unwrap();
    assert_eq!(
        (distance, point.x, normal.x, edge, started_inside, hit),
        (4.0, 4.0, -1.0, Some(3), false, hull.cast(&east()))
    );

    let (polygon, polyline) = (Polygon::new(CORNERS)?, Polyline::new([CORNERS[0], CORNERS[3]])?);
    assert_eq!(
        (polygon.rings().next(), &polygon),
        (Some(polygon.vertices()), &Polygon::from_rings([CORNERS])?)
    );
    let (segment, circle) = (Segment::new(CORNERS[0], CORNERS[3])?, Circle::new([5.0, 0.0], 1.0)?);
    assert_eq!(
        (&segment.points()[..], Polyline::from(segment)),
        (polyline.vertices(), polyline.clone())
    );
    assert_eq!(
        (segment.cast(&east()).unwrap().distance, circle.center().x, circle.radius()),
        (4.0, 5.0, 1.0)
    );

    for shape in [
        Shape::from(tile()),
        hull.into(),
        polygon.into(),
        polyline.into(),
        segment.into(),
        circle.into(),
    ] {
        assert!(matches!(
            shape,
            Shape::Box(_)
                | Shape::Hull(_)
                | Shape::Polygon(_)
                | Shape::Polyline(_)
                | Shape::Circle(_)
        ));
        assert!(
            shape.contains([4.0, 0.0])
                && shape.overlaps(&shape.bounds())
                && shape.posed(&Pose::IDENTITY)? == shape
        );
        assert_eq!(shape.cast(&east()), shape.sweep(&east().into()));
        assert_eq!(shape.nearest_point([0.0, 0.0]), Some((Vec2::new(4.0, 0.0), 4.0)));
    }
    Ok(())
}

#[test]
fn the_tree() -> Outcome {
    let options = BuildOptions::default()
        .with_objects_per_leaf(1)?
        .with_children_per_node(2)?
        .with_split(Split::Perimeter);
    assert_eq!(
        (options.objects_per_leaf(), options.children_per_node(), options.split()),
        (1, 2, Split::Perimeter)
    );
    assert!(
        Bvh::new().is_empty()
            && Bvh::with_options(options).options() == options
            && Split::default() == Split::Median
    );
    for mut tree in [Bvh::build([tile()]), Bvh::build_with([tile()], options)] {
        let key = tree.insert(tile());
        assert_eq!(
            [tree.replace(key, tile()), tree.get(key), tree.remove(key), tree.bounds()],
            [Some(tile()); 4]
        );
        assert_eq!(
            (tree.len(), tree.cast(&east(), |_| Some(4.0)), tree.is_blocked(&east(), |_| true)),
            (1, Some((0, 4.0)), true)
        );
        let mut keys: Vec<u32> = Vec::new();
        tree.for_each_along(&east(), |key| keys.push(key));
        tree.for_each_overlapping(&tile(), |key| keys.push(key));
        tree.visit_boxes(|TreeBox { bounds, depth, object, .. }| {
            keys.extend(object);
            bounds == tile() && depth == 0
        });
        let (
            Trace { nodes: visited, objects: tested, .. },
            TreeStats { objects, nodes, depth, .. },
        ) = (tree.trace(&east(), |_| None), tree.stats());
        assert_eq!((keys, tested, objects), (vec![0; 3], vec![0], 1));
        assert!(visited.len() <= nodes && depth > 0);
    }
    Ok(())
}

#[test]
fn the_scene() -> Outcome {
    let object = Object::new(tile(), 7).with_layers(2).with_pose(Pose::IDENTITY)?;
    assert_eq!(
        (object.shape(), object.pose(), object.layers(), object.data()),
        (object.world_shape(), Pose::IDENTITY, 2, &7)
    );
    let mut scene: Scene<i32> =
        Scene::build_with(Scene::build([object.clone()]), BuildOptions::default())
            .into_iter()
            .collect();
    let id = scene.insert(object);
    scene.set_pose(id, Pose::IDENTITY)?;
    scene.set_layers(id, 1)?;
    scene.rebuild(scene.options());
    *scene.data_mut(id).unwrap() += 1;
    assert_eq!(
        (scene.replace_shape(id, tile())?, scene.get(id).cloned()),
        (tile().into(), Some(scene[id].clone()))
    );
    assert_eq!(
        (id.index(), scene.len(), scene.iter().len(), scene.stats().objects, scene.bounds()),
        (1, 2, 2, 2, Some(tile()))
    );
    assert_eq!((scene.remove(id).unwrap().into_data(), Scene::<()>::new().is_empty()), (8, true));
    scene.visit_boxes(|found: TreeBox<ObjectId>| found.object.is_none());

    let Hit { object, distance, point, normal, edge, started_inside, .. } =
        scene.cast(&east()).unwrap();
    assert_eq!(
        (object.index(), distance, point.x, normal.x, edge, started_inside),
        (0, 4.0, 4.0, -1.0, Some(3), false)
    );
    assert!(scene.is_blocked(&east()));
    Ok(())
}

#[test]
fn queries() -> Outcome {
    let mut scene = Scene::new();
    let (id, other) =
        (scene.insert(Object::new(tile(), ())), scene.insert(Object::new(tile(), ())));
    let plain: Query<'_> = scene.query().layers(1).excluding(other).skipping_started_inside();
    let (ray, query) = (east(), plain.clone().linear().matching(|_: ObjectId, _: &Object| true));
    let hit = query.cast(&ray).unwrap();
    assert_eq!(
        (query.cast_all(&ray), query.sweep_all(&ray.into()), query.sweep(&ray.into())),
        (vec![hit], vec![hit], Some(hit))
    );
    assert!(query.is_blocked(&ray) && plain.trace(&ray).objects.contains(&id));
    assert_eq!(query.point_before(&ray, &hit), query.bounce(&ray, &hit).map(|ray| ray.origin()));
    assert_eq!(
        (query.objects_in(&tile()), scene.query().objects_at(tile().center()).len()),
        (vec![id], 2)
    );
    let Nearest { object, point, distance, .. } = query.nearest([0.0, 0.0]).unwrap();
    assert_eq!((object, point, distance), (id, hit.point, 4.0));

    let (mut hits, mut blocked, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
    query.cast_batch(&[ray], &mut hits);
    query.is_blocked_batch(&[ray], &mut blocked);
    assert_eq!((hits[0], blocked[0]), (Some(hit), true));
    let fan = Fan::new(1, 0.0)?.with_range(0.0, 9.0)?;
    query.scan(&fan, Pose::IDENTITY, &mut hits);
    query.scan_ranges(&Fan::full_circle(1)?, Pose::IDENTITY, &mut ranges);
    assert_eq!(
        (hits[0], ranges[0], fan.beams(), fan.rays(Pose::IDENTITY).len()),
        (Some(hit), 4.0, 1, 1)
    );
    let outline: Vec<Vec2> = query.view(
        &Viewpoint::new([0.0, 0.0])?.with_range(9.0)?.with_cone(0.0, 0.1)?.with_tolerance(0.1)?,
    );
    assert_eq!(outline.len(), 3);
    Ok(())
}

#[test]
fn files() -> Outcome {
    let folder = tempfile::tempdir()?;
    let (path, frame, mut label) =
        (folder.path().join("a.json"), Frame::new(YAxis::Down), Label::named("tile"));
    (label.class, label.layer) = (label.name.clone(), "ground".to_owned());
    raygeom_io::save(&path, &Scene::build([Object::new(tile(), label)]), &frame)?;
    let options =
        Options::default().with_layer("ground").with_unknown_cells().with_planar_coordinates();
    let options =
        [Solid::Fill, Solid::Stroke, Solid::Both].into_iter().fold(options, Options::with_solid);
    let Opened { scene, frame, report, format, .. } = raygeom_io::open_with(&path, &options)?;
    let LayerReport { name, mask, objects, skipped, .. } = &report.layers[0];
    assert_eq!(
        (&**name, *mask, *objects, skipped.get("hidden"), report.warnings.len()),
        ("ground", 1, 1, None, 0)
    );
    assert!(
        format == Format::Scene
            && ![Format::Tiled, Format::GeoJson, Format::Svg, Format::Ros, Format::MovingAi]
                .contains(&format)
    );
    assert!(format!("{format} {frame} {report} {}", report.layers[0]).contains("ground"));

    assert!(frame.is_identity() && !frame.is_lon_lat() && frame.y_axis() != YAxis::Up);
    assert_eq!(frame.to_file(frame.to_scene([1.0, 2.0])), [1.0, 2.0]);
    assert_eq!(
        frame.direction_to_file(Vec2::ZERO, frame.direction_to_scene(Vec2::ZERO, Vec2::X)),
        Vec2::X
    );

    let mut picture = Picture::new(&scene, &frame);
    picture.focus_on(tile());
    picture.add_ray(east(), scene.cast(&east()).as_slice());
    picture.add_view([0.0, 0.0], &tile().corners());
    picture.save(&path)?;
    assert_eq!(std::fs::read_to_string(&path)?, picture.to_string());

    let error = raygeom_io::open(folder.path().join("none")).unwrap_err();
    assert_eq!(
        (error.kind(), error.path().is_some()),
        (ErrorKind::Io(std::io::ErrorKind::NotFound), true)
    );
    assert!(
        ![ErrorKind::Invalid, ErrorKind::Unsupported, ErrorKind::TooLarge, ErrorKind::NothingSolid]
            .contains(&error.kind())
    );
    Ok(())
}

#[test]
fn sweeps_sensors_and_data() -> Outcome {
    let (thick, tree) = (raygeom_bvh::ThickRay::new(east(), 1.0)?, Bvh::build([tile()]));
    assert_eq!(
        [tree.sweep(&thick, |_| Some(3.0)), tree.nearest([1.0, 0.0], |_| Some(3.0))],
        [Some((0, 3.0)); 2]
    );
    let fan = Fan::new(3, 1.0)?.with_range(1.0, 2.0)?;
    assert_eq!(
        [fan.first_angle(), fan.angle_step(), fan.min_range(), fan.max_range()],
        [-0.5, 0.5, 1.0, 2.0]
    );

    let mut scene = Scene::build([Object::new(tile(), ()).map_data(|()| "old")]);
    let (query, hit) = (scene.query(), scene.query().sweep(&thick).unwrap());
    let stop = query.point_before_sweep(&thick, &hit).unwrap();
    assert!(stop.x < 3.0 && query.bounce_sweep(&thick, &hit).unwrap().ray().origin() == stop);
    drop(query);
    scene.iter_data_mut().for_each(|(_, data)| *data = "new");
    assert!(
        Picture::with_names(&scene, &Frame::default(), |data| data).to_string().contains("new")
    );
    scene.retain(|_, object| *object.data() == "old");
    assert!(scene.is_empty() && !scene.is_blocked(&east()));
    Ok(())
}

#[test]
fn many_sensors_and_any_angles() -> Outcome {
    let scene = Scene::build([Object::new(tile(), ())]);
    let (id, _) = scene.iter().next().unwrap();
    let fan = Fan::from_angles([3.0, 0.0])?;
    assert_eq!(fan.angle_step(), -3.0);

    let (mut hits, mut ranges) = (Vec::new(), Vec::new());
    scene.query().scan_ranges_batch(&fan, &[Pose::IDENTITY], &mut ranges);
    assert_eq!(ranges, [f32::INFINITY, 4.0]);
    let sensors = [raygeom_scene::Sensor::new(Pose::IDENTITY).excluding(id), Pose::IDENTITY.into()];
    scene.query().scan_batch(&fan, &sensors, &mut hits);
    assert_eq!(hits, [None, None, None, scene.cast(&east())]);
    Ok(())
}

#[test]
fn an_object_can_be_removed_while_its_query_is_still_a_temporary() {
    let mut scene = Scene::build([Object::new(tile(), ())]);
    if let Some(hit) = scene.query().layers(1).matching(|_, _| true).cast(&east()) {
        scene.remove(hit.object);
    }
    assert!(scene.is_empty());
}

#[test]
fn a_scene_is_a_collection() {
    let mut scene = Scene::new();
    scene.extend([Object::new(tile(), 'a'), Object::new(tile(), 'b')]);
    let objects: raygeom_scene::Iter<'_, char> = (&scene).into_iter();
    assert_eq!(objects.map(|(_, object)| *object.data()).collect::<String>(), "ab");

    let id = scene.cast(&east()).unwrap().object;
    assert_eq!(ObjectId::from_bits(id.to_bits()), Some(id));
    assert_eq!(ObjectId::from_bits(0), None);

    scene.clear();
    assert_eq!(scene.cast(&east()), None);
    scene.extend([Object::new(tile(), 'c'), Object::new(tile(), 'd')]);
    assert_eq!(scene.get(id), None);
}

#[test]
fn lists_can_go_into_the_callers_buffer() -> Outcome {
    let scene = Scene::build([Object::new(tile(), ())]);
    let (query, hit) = (scene.query(), scene.cast(&east()).unwrap());
    let (mut hits, mut ids) = (vec![hit; 3], vec![hit.object; 3]);
    query.cast_all_into(&east(), &mut hits);
    assert_eq!(hits, [hit]);
    query.sweep_all_into(&ThickRay::new(east(), 1.0)?, &mut hits);
    assert_eq!(hits.iter().map(|hit| hit.distance).collect::<Vec<_>>(), [3.0]);
    query.objects_in_into(&tile(), &mut ids);
    assert_eq!(ids, [hit.object]);
    query.objects_at_into([f32::NAN, 0.0], &mut ids);
    assert_eq!(ids, []);
    Ok(())
}

#[test]
fn rays_and_viewpoints_give_back_what_they_were_made_from() -> Outcome {
    let (a, b) = (Vec2::new(1.0, 2.0), Vec2::new(3.0, 0.1));
    assert_eq!(Ray::new(a, b)?.given_direction(), Some(b));
    assert_eq!(Ray::new(a, b)?.end(), None);
    assert_eq!(Ray::between(a, b)?.end(), Some(b));
    assert_eq!(Ray::between(a, a)?.end(), Some(a));
    assert_eq!(Ray::between(a, a)?.given_direction(), None);

    let viewpoint = Viewpoint::new(a)?.with_range(5.0)?.with_cone(7.0, 1.0)?.with_tolerance(0.5)?;
    assert_eq!(viewpoint.position(), a);
    assert_eq!(viewpoint.range(), 5.0);
    assert_eq!(viewpoint.cone(), Some((7.0, 1.0)));
    assert_eq!(viewpoint.tolerance(), Some(0.5));
    Ok(())
}
