//! Which of many targets a viewer sees, and which of many points see each other.

use super::{MapPoint, MapQuery, MapViewpoint};
use crate::{Aabb, MAX_COORDINATE, MapError, Object, ObjectId, Query, Scene, Vec2, Viewpoint};

/// An index of the points is used if a range covers under this fraction of their width.
const MAX_INDEXED_RANGE_RATIO: f32 = 0.125;
/// The search box exceeds the range by this factor, which covers the rounding of its corners.
const SEARCH_MARGIN: f32 = 1.01;

/// Points that have been prepared as the targets of many viewers. See [`MapQuery::prepare_targets`].
#[derive(Clone, Debug)]
pub struct Targets<'a> {
    points: Vec<MapPoint<'a>>,
    snapped: Vec<Vec2>,
}

impl<'a, T: Sync, F: Fn(ObjectId, &Object<T>) -> bool + Clone + Sync> MapQuery<'a, T, F> {
    /// Prepares points for [`find_visible`](Self::find_visible), and snaps them if touching is allowed.
    pub fn prepare_targets(&self, points: Vec<MapPoint<'a>>) -> Targets<'a> {
        Targets { snapped: points.iter().map(|point| self.snap(point.local)).collect(), points }
    }

    /// Overwrites `visible` with whether the viewer sees each target. See [`Query::sight_matrix`].
    pub fn find_visible(
        &self,
        viewer: &MapViewpoint<'_>,
        targets: &Targets<'_>,
        visible: &mut Vec<bool>,
    ) {
        let local = self.snap_viewpoint(viewer);
        let query = self.resolve_at(local.position());
        if self.map.is_floating() {
            let frame = self.map.get_frame_at(viewer.pose.point().position());
            let points: Vec<_> =
                targets.points.iter().map(|point| frame.to_scene(point.position())).collect();
            query.sight_matrix(&[local], &points, visible);
        } else {
            query.sight_matrix(&[local], &targets.snapped, visible);
        }
    }

    /// Prepares to find which pairs of `points` see each other within `max_distance`.
    ///
    /// # Errors
    /// If `max_distance` is negative or NaN.
    pub fn prepare_intervisibility(
        &self,
        points: Vec<MapPoint<'a>>,
        max_distance: f64,
    ) -> Result<Intervisibility<'a, T, F>, MapError> {
        let range = max_distance as f32;
        Viewpoint::new(Vec2::ZERO)
            .and_then(|viewer| viewer.with_range(range))
            .map_err(MapError::attribute_to("max_distance"))?;
        let targets = self.prepare_targets(points);
        let width = Aabb::from_points(targets.snapped.iter().copied())
            .map_or(0.0, |bounds| bounds.size().max_element());
        let index =
            (!self.map.is_floating() && range < MAX_INDEXED_RANGE_RATIO * width).then(|| {
                targets
                    .snapped
                    .iter()
                    .map(|&point| Object::new(create_square(point, 0.0), ()))
                    .collect()
            });
        let find_containers = |&point: &Vec2| self.list_owners(self.query.objects_at(point));
        let containers = if self.skip_inside {
            targets.snapped.iter().map(find_containers).collect()
        } else {
            Vec::new()
        };
        Ok(Intervisibility { query: self.clone(), targets, range, index, containers })
    }
}

fn create_square(center: Vec2, half_width: f32) -> Aabb {
    let [min, max] = [-half_width, half_width].map(|offset| {
        (center + offset).clamp(Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE))
    });
    Aabb::new(min, max).expect("the corners are in range and in order")
}

/// The lines of sight among a set of points. See [`MapQuery::prepare_intervisibility`].
///
/// A pair has no start, so with `skip_inside` it ignores the objects that contain either of its points.
#[derive(Debug)]
pub struct Intervisibility<'a, T, F = fn(ObjectId, &Object<T>) -> bool> {
    query: MapQuery<'a, T, F>,
    targets: Targets<'a>,
    range: f32,
    /// A scene of the points, which finds those that are in range of each other.
    index: Option<Scene>,
    /// With `skip_inside`, the objects that contain each point. Otherwise it is empty.
    containers: Vec<Vec<ObjectId>>,
}

impl<'a, T: Sync, F: Fn(ObjectId, &Object<T>) -> bool + Clone + Sync> Intervisibility<'a, T, F> {
    /// Returns the indices above `index` of the points that the point at `index` sees, in ascending order.
    ///
    /// # Panics
    /// If there is no point at `index`.
    pub fn find_later_neighbors(&self, index: usize) -> Vec<usize> {
        let Targets { points, snapped } = &self.targets;
        let mut candidates: Vec<_> = match &self.index {
            Some(scene) => {
                let ids = scene
                    .query()
                    .objects_in(&create_square(snapped[index], self.range * SEARCH_MARGIN));
                let mut later: Vec<_> =
                    ids.into_iter().map(ObjectId::index).filter(|&other| other > index).collect();
                later.sort_unstable();
                later
            }
            None => (index + 1..snapped.len()).collect(),
        };
        let targets: Vec<_> = if self.query.map.is_floating() {
            let frame = self.query.map.get_frame_at(points[index].position());
            candidates.iter().map(|&other| frame.to_scene(points[other].position())).collect()
        } else {
            candidates.iter().map(|&other| snapped[other]).collect()
        };
        let viewer =
            Viewpoint::new(snapped[index]).and_then(|viewer| viewer.with_range(self.range));
        let viewer = [viewer.expect("the point and the range were validated")];
        let mut visible = Vec::new();
        self.exclude_containers(&[index]).sight_matrix(&viewer, &targets, &mut visible);
        // A target inside an object needs a query of its own.
        let mut pair_result = Vec::new();
        for (position, &other) in
            candidates.iter().enumerate().take_while(|_| !self.containers.is_empty())
        {
            if !self.containers[other].is_empty() {
                self.exclude_containers(&[index, other]).sight_matrix(
                    &viewer,
                    &[targets[position]],
                    &mut pair_result,
                );
                visible[position] = pair_result[0];
            }
        }
        let mut visible = visible.into_iter();
        candidates.retain(|_| visible.next() == Some(true));
        candidates
    }

    fn exclude_containers(&self, indices: &[usize]) -> Query<'a, T, F> {
        let containers = indices.iter().filter_map(|&index| self.containers.get(index)).flatten();
        containers.fold(self.query.clone(), |query, &id| query.excluding(id)).query
    }
}
