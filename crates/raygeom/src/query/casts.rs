//! Rays, sweeps, projectiles and scans.

use super::{MapPose, MapQuery, MapRay};
use crate::{
    Body, Chord, Circle, Fan, Frame, Hit, MapError, Object, ObjectId, Pose, Query, Ray, ThickRay,
    Vec2,
};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Where a ray or a swept body meets an object of a map.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapHit<'a> {
    /// The object that was hit.
    pub object: ObjectId,
    /// How far the ray or body travelled, in the unit of distance.
    pub distance: f32,
    /// The same hit in the scene's coordinates. It has the part and the edge, and whether the query started inside.
    pub local: Hit,
    frame: &'a Frame,
}

impl MapHit<'_> {
    /// Returns the point of contact, in the source's coordinates.
    #[inline]
    pub fn point(&self) -> [f64; 2] {
        self.frame.to_file(self.local.point)
    }

    /// Returns the surface's unit normal, which faces the ray. In lon/lat and Mercator it is (east, north).
    #[inline]
    pub fn normal(&self) -> Vec2 {
        self.frame.direction_to_file(self.local.point, self.local.normal)
    }
}

/// A projectile's state after [`MapQuery::advance`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapFlight<'a> {
    /// Its new position, in the source's coordinates.
    pub position: [f64; 2],
    /// Its unit direction, after any ricochets.
    pub direction: Vec2,
    /// The hit that stopped it, or `None` if it is still in flight.
    pub stopped_by: Option<MapHit<'a>>,
}

impl<'a, T, F: Fn(ObjectId, &Object<T>) -> bool + Clone> MapQuery<'a, T, F> {
    #[inline(always)]
    pub(crate) fn convert_hit(&self, local: Hit) -> MapHit<'a> {
        MapHit {
            object: self.map.get_owner(local.object),
            distance: local.distance,
            local,
            frame: self.map.frame(),
        }
    }

    /// Converts hits that are in order, and keeps the first on each object.
    fn convert_hits(&self, hits: Vec<Hit>) -> Vec<MapHit<'a>> {
        let mut objects = BTreeSet::new();
        let is_first =
            |hit: &MapHit<'_>| self.map.parts.secondary_count() == 0 || objects.insert(hit.object);
        hits.into_iter().map(|hit| self.convert_hit(hit)).filter(is_first).collect()
    }

    #[inline(always)]
    fn snap_ray(&self, ray: &MapRay<'_>) -> Ray {
        ray.to_snapped(|point| self.snap(point))
    }

    /// Returns the ray's closest hit, or `None` for a miss. See [`Query::cast`].
    #[inline(always)]
    pub fn cast(&self, ray: &MapRay<'_>) -> Option<MapHit<'a>> {
        let ray = self.snap_ray(ray);
        self.resolve_at(ray.origin()).cast(&ray).map(|hit| self.convert_hit(hit))
    }

    /// True if the ray hits any object.
    #[inline(always)]
    pub fn is_blocked(&self, ray: &MapRay<'_>) -> bool {
        let ray = self.snap_ray(ray);
        self.resolve_at(ray.origin()).is_blocked(&ray)
    }

    /// Returns the ray's first hit on each object, the closest first.
    pub fn cast_all(&self, ray: &MapRay<'_>) -> Vec<MapHit<'a>> {
        let ray = self.snap_ray(ray);
        self.convert_hits(self.resolve_at(ray.origin()).cast_all(&ray))
    }

    /// Returns where the ray enters and leaves each object. See [`Query::crossings`].
    pub fn crossings(&self, ray: &MapRay<'_>) -> Vec<Chord> {
        let ray = self.snap_ray(ray);
        let mut chords = self.resolve_at(ray.origin()).crossings(&ray);
        chords.iter_mut().for_each(|chord| chord.object = self.map.get_owner(chord.object));
        chords
    }

    fn resolve_for_body(&self, body: &Body, start: Vec2) -> Cow<'_, Query<'a, T, F>> {
        self.resolve(|query| query.objects_overlapping(body, start))
    }

    /// Returns the first hit of a body whose (0, 0) moves along `path`. A body has a slop, so it is never snapped.
    pub fn sweep(&self, body: &Body, path: &MapRay<'_>) -> Option<MapHit<'a>> {
        let hit = self.resolve_for_body(body, path.origin.local).sweep_body(body, &path.to_local());
        hit.map(|hit| self.convert_hit(hit))
    }

    /// Returns the swept body's first hit on each object, the closest first.
    pub fn sweep_all(&self, body: &Body, path: &MapRay<'_>) -> Vec<MapHit<'a>> {
        self.convert_hits(
            self.resolve_for_body(body, path.origin.local).sweep_body_all(body, &path.to_local()),
        )
    }

    /// Advances a projectile of this `radius` by `length` along `path`. It bounces off the hits that `ricochets` accepts.
    /// It is never snapped, which could move it through a thin wall. See [`Query::advance`].
    ///
    /// # Errors
    /// If `radius` or `length` is negative or is not finite.
    pub fn advance(
        &self,
        path: &MapRay<'_>,
        radius: f64,
        length: f64,
        mut ricochets: impl FnMut(&MapHit<'a>) -> bool,
    ) -> Result<MapFlight<'a>, MapError> {
        let invalid_radius = MapError::attribute_to("radius");
        let projectile = ThickRay::new(path.to_local(), radius as f32).map_err(&invalid_radius)?;
        let body = Circle::new(Vec2::ZERO, projectile.radius()).map_err(invalid_radius)?.into();
        let flight = self
            .resolve_for_body(&body, path.origin.local)
            .advance(projectile, length as f32, |&hit| ricochets(&self.convert_hit(hit)))
            .map_err(MapError::attribute_to("length"))?;
        let frame = self.map.get_frame_at(path.origin.position());
        Ok(MapFlight {
            position: frame.to_file(flight.position),
            direction: frame.direction_to_file(flight.position, flight.direction),
            stopped_by: flight.stopped_by.map(|hit| self.convert_hit(hit)),
        })
    }
}

/// With the `parallel` feature, these run on the current rayon pool.
impl<'a, T: Sync, F: Fn(ObjectId, &Object<T>) -> bool + Clone + Sync> MapQuery<'a, T, F> {
    /// Calls `run` with the scene's query and the items that it serves: all at once if possible, or else one by one.
    pub(super) fn split_batch<I>(
        &self,
        items: &[I],
        get_start: impl Fn(&I) -> Vec2,
        mut run: impl FnMut(&Query<'a, T, F>, &[I]),
    ) {
        let batch_size = if self.depends_on_start() { 1 } else { items.len().max(1) };
        items
            .chunks(batch_size)
            .for_each(|batch| run(&self.resolve_at(get_start(&batch[0])), batch));
    }

    /// Casts many rays, which is faster than one at a time, and calls `visit` with each one's closest hit in order.
    pub fn cast_batch(&self, rays: &[MapRay<'_>], mut visit: impl FnMut(Option<MapHit<'a>>)) {
        let rays: Vec<_> = rays.iter().map(|ray| self.snap_ray(ray)).collect();
        let mut hits = Vec::new();
        self.split_batch(&rays, Ray::origin, |query, rays| {
            query.cast_batch(rays, &mut hits);
            hits.iter().for_each(|hit| visit(hit.map(|hit| self.convert_hit(hit))));
        });
    }

    #[inline]
    fn snap_poses(&self, poses: &[MapPose<'_>]) -> SmallVec<[Pose; 1]> {
        let snap_pose = |&MapPose { local, .. }: &MapPose<'_>| match self.snap(local.position()) {
            position if position == local.position() => local,
            position => Pose::new(position, local.angle()).unwrap_or(local),
        };
        poses.iter().map(snap_pose).collect()
    }

    /// Scans from each pose, and calls `visit` with each beam's closest hit in order. See [`Query::scan`].
    pub fn scan(
        &self,
        fan: &Fan,
        poses: &[MapPose<'_>],
        mut visit: impl FnMut(Option<MapHit<'a>>),
    ) {
        let mut hits = Vec::new();
        self.split_batch(&self.snap_poses(poses), Pose::position, |query, poses| {
            query.scan_batch(fan, poses, &mut hits);
            hits.iter().for_each(|hit| visit(hit.map(|hit| self.convert_hit(hit))));
        });
    }

    /// Overwrites `ranges` with each beam's range from each pose, as in ROS. See [`Query::scan_ranges`].
    pub fn scan_ranges(&self, fan: &Fan, poses: &[MapPose<'_>], ranges: &mut Vec<f32>) {
        match &self.snap_poses(poses)[..] {
            &[pose] => self.resolve_at(pose.position()).scan_ranges(fan, pose, ranges),
            poses if self.depends_on_start() => {
                let mut pose_ranges = Vec::new();
                ranges.clear();
                for &pose in poses {
                    self.resolve_at(pose.position()).scan_ranges(fan, pose, &mut pose_ranges);
                    ranges.extend(&pose_ranges);
                }
            }
            poses => self.resolve_at(Vec2::ZERO).scan_ranges_batch(fan, poses, ranges),
        }
    }
}
