//! Building, editing and each kind of query, on scattered polygons.

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use raygeom_benches::workload::{Shot, Workload, scene_of};
use raygeom_scene::{
    Aabb, Body, BuildOptions, Capsule, Fan, Pose, Ray, Split, ThickRay, Viewpoint,
};

fn each_ray<R>(
    c: &mut Criterion,
    name: &str,
    workload: &Workload,
    mut query: impl FnMut(&Ray) -> R,
) {
    let rays: Vec<_> = workload.rays.iter().map(Shot::ray).collect();
    let mut rays = rays.iter().cycle();
    c.bench_function(name, |b| b.iter(|| query(rays.next().unwrap())));
}

fn building(c: &mut Criterion) {
    let workload = Workload::named("scatter-10k", None).unwrap();
    let mut scene = scene_of(&workload.shapes);
    for split in [Split::Median, Split::Perimeter] {
        let options = BuildOptions::default().with_split(split);
        c.bench_function(&format!("build 10k/{split:?}"), |b| {
            b.iter_batched_ref(
                || scene.clone(),
                |scene| scene.rebuild(options),
                BatchSize::LargeInput,
            );
        });
    }
    let ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
    let mut ids = ids.iter().cycle();
    each_ray(c, "set_pose", &workload, |ray| {
        scene.set_pose(*ids.next().unwrap(), Pose::new(ray.direction(), 0.0).unwrap())
    });
}

fn queries(c: &mut Criterion) {
    let workload = &Workload::named("scatter-10k", None).unwrap();
    let scene = scene_of(&workload.shapes);
    let query = scene.query();
    each_ray(c, "cast", workload, |ray| query.cast(ray));
    each_ray(c, "is_blocked", workload, |ray| query.is_blocked(ray));
    each_ray(c, "cast_all", workload, |ray| query.cast_all(ray));
    each_ray(c, "sweep", workload, |ray| query.sweep(&ThickRay::new(*ray, 0.3).unwrap()));
    each_ray(c, "cast, allowing touch", workload, |ray| scene.query().allowing_touch().cast(ray));
    each_ray(c, "crossings", workload, |ray| query.crossings(ray));
    let body = &Body::from(Capsule::new([0.0, -0.5], [0.0, 0.5], 0.5).unwrap());
    each_ray(c, "contacts", workload, |ray| query.contacts(body, ray.origin()));
    each_ray(c, "slide", workload, |ray| query.slide(body, ray.origin(), ray.direction()));
    each_ray(c, "cast and bounce", workload, |ray| query.bounce(ray, &query.cast(ray)?));
    each_ray(c, "objects_at", workload, |ray| query.objects_at(ray.point_at(3.0)));
    each_ray(c, "objects_in", workload, |ray| {
        query.objects_in(&Aabb::new(ray.origin(), ray.origin() + 10.0).unwrap())
    });
    each_ray(c, "nearest", workload, |ray| query.nearest(ray.origin()));

    let fan = Fan::full_circle(1024).unwrap().with_range(0.0, 100.0).unwrap();
    let (mut hits, mut ranges, mut blocked) = (Vec::new(), Vec::new(), Vec::new());
    let pose = |ray: &Ray| Pose::new(ray.origin(), 1.0).unwrap();
    each_ray(c, "scan 1024", workload, |ray| query.scan(&fan, pose(ray), &mut hits));
    each_ray(c, "scan_ranges 1024", workload, |ray| {
        query.scan_ranges(&fan, pose(ray), &mut ranges)
    });

    let rays: Vec<_> = workload.rays[..16_384].iter().map(Shot::ray).collect();
    c.bench_function("cast_batch 16384", |b| b.iter(|| query.cast_batch(&rays, &mut hits)));
    c.bench_function("is_blocked_batch 16384", |b| {
        b.iter(|| query.is_blocked_batch(&rays, &mut blocked))
    });
}

/// A particle filter and a fleet, on one thread.
fn many_sensors(c: &mut Criterion) {
    let workload = Workload::named("scatter-10k", None).unwrap();
    let (scene, mut ranges) = (scene_of(&workload.shapes), Vec::new());
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (count, beams) in [(4000, 60), (256, 1080)] {
        let fan = Fan::new(beams, 4.7).unwrap().with_range(0.0, 100.0).unwrap();
        let pose = |shot: &Shot| Pose::new(shot.origin, shot.direction.to_angle()).unwrap();
        let poses: Vec<_> = workload.rays[..count].iter().map(pose).collect();
        c.bench_function(&format!("scan_ranges_batch {count} of {beams}"), |b| {
            b.iter(|| {
                one_thread.install(|| scene.query().scan_ranges_batch(&fan, &poses, &mut ranges))
            });
        });
    }
}

fn filters(c: &mut Criterion) {
    let workload = &Workload::named("scatter-10k", None).unwrap();
    let mut scene = scene_of(&workload.shapes);
    let ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
    ids[..10].iter().for_each(|&id| scene.set_layers(id, 0b10).unwrap());
    each_ray(c, "cast on a layer of 10", workload, |ray| scene.query().layers(0b10).cast(ray));
    c.bench_function("excluding 10,000", |b| {
        b.iter(|| ids.iter().rev().fold(scene.query(), |query, &id| query.excluding(id)));
    });
}

/// At one density and one range, the size of the scene should hardly matter.
fn views(c: &mut Criterion) {
    for name in ["scatter-10k", "scatter-1m"] {
        let workload = Workload::named(name, None).unwrap();
        let scene = scene_of(&workload.shapes);
        each_ray(c, &format!("view 50/{name}"), &workload, |ray| {
            scene.query().view(&Viewpoint::new(ray.origin()).unwrap().with_range(50.0).unwrap())
        });
    }
}

criterion_group!(all, building, queries, many_sensors, filters, views);
criterion_main!(all);
