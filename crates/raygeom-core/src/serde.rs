//! `serde` support. Values are saved as constructor arguments and restored through the constructor,
//! so validation cannot be bypassed. The formats are stable across releases.

use crate::pose::{is_character_pose, mark_as_character};
use crate::{
    Aabb, Body, Capsule, Circle, ConvexHull, GeometryError, Polygon, Polyline, Pose, Ray, Segment,
    Shape,
};
use alloc::vec::Vec;
use glam::Vec2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

type Point = [f32; 2];

fn points(vertices: &[Vec2]) -> Vec<Point> {
    vertices.iter().map(Vec2::to_array).collect()
}

/// Implements `Serialize` and `Deserialize` for `$kind` by converting to and from `$form`.
macro_rules! saved_as {
    ($kind:ty, $form:ty, $save:expr, $restore:expr) => {
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let save: fn(&$kind) -> $form = $save;
                save(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let restore: fn($form) -> Result<$kind, GeometryError> = $restore;
                restore(Deserialize::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    };
}

#[derive(Deserialize, Serialize)]
struct SavedCircle {
    center: Point,
    radius: f32,
}

#[derive(Deserialize, Serialize)]
struct SavedCapsule {
    start: Point,
    end: Point,
    radius: f32,
}

#[derive(Deserialize, Serialize)]
struct SavedPose {
    position: Point,
    angle: f32,
}

/// An infinite maximum distance is saved as `None`, since some formats have no infinity.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum SavedRay {
    Toward { origin: Point, direction: Point, max_distance: Option<f32> },
    Between { start: Point, end: Point, max_distance: f32 },
}

fn save_ray(ray: &Ray) -> SavedRay {
    let (origin, max_distance) = (ray.origin().into(), ray.max_distance());
    match ray.end() {
        Some(end) => SavedRay::Between { start: origin, end: end.into(), max_distance },
        None => {
            let max_distance = Some(max_distance).filter(|distance| distance.is_finite());
            SavedRay::Toward { origin, direction: ray.vector().head.into(), max_distance }
        }
    }
}

fn restore_ray(saved: SavedRay) -> Result<Ray, GeometryError> {
    match saved {
        SavedRay::Between { start, end, max_distance } => {
            Ray::between(start, end)?.with_max_distance(max_distance)
        }
        SavedRay::Toward { origin, direction, max_distance } => {
            Ray::new(origin, direction)?.with_max_distance(max_distance.unwrap_or(f32::INFINITY))
        }
    }
}

saved_as!(Ray, SavedRay, save_ray, restore_ray);
saved_as!(Aabb, [Point; 2], |b| [b.min().into(), b.max().into()], |[min, max]| Aabb::new(min, max));
saved_as!(Segment, [Point; 2], |line| line.points().map(Point::from), |[a, b]| Segment::new(a, b));
saved_as!(ConvexHull, Vec<Point>, |hull| points(hull.vertices()), ConvexHull::from_points);
saved_as!(Polyline, Vec<Point>, |line| points(line.vertices()), Polyline::new);
saved_as!(
    Polygon,
    Vec<Vec<Point>>,
    |shape| shape.rings().map(points).collect(),
    Polygon::from_rings
);
saved_as!(
    Circle,
    SavedCircle,
    |circle| SavedCircle { center: circle.center().into(), radius: circle.radius() },
    |saved| Circle::new(saved.center, saved.radius)
);
saved_as!(
    Capsule,
    SavedCapsule,
    |c| SavedCapsule { start: c.start().into(), end: c.end().into(), radius: c.radius() },
    |saved| Capsule::new(saved.start, saved.end, saved.radius)
);
saved_as!(
    Pose,
    SavedPose,
    |pose| SavedPose {
        position: pose.position().into(),
        angle: if is_character_pose(pose) { -0.0 } else { pose.angle() },
    },
    |saved| {
        let pose = Pose::new(saved.position, saved.angle)?;
        let is_marked = saved.angle == 0.0 && saved.angle.is_sign_negative();
        Ok(if is_marked { mark_as_character(pose) } else { pose })
    }
);

#[derive(Deserialize, Serialize)]
struct SavedBody {
    shape: Shape,
    angle: f32,
}

saved_as!(
    Body,
    SavedBody,
    |body| SavedBody {
        shape: body.unrotated_shape().expect("it was made from a valid shape"),
        angle: body.angle()
    },
    |saved| Body::try_from(&saved.shape)?.with_angle(saved.angle)
);
