//! What is at a point, and what is nearest to it.

use super::{MapPoint, MapQuery};
use crate::{Body, Nearest, Object, ObjectId};

/// The closest point in a map to a query point. See [`MapQuery::nearest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapNearest {
    /// The object that the closest point belongs to.
    pub object: ObjectId,
    /// The closest point in the source's coordinates, which is the query point itself if that is in or on the object.
    pub point: [f64; 2],
    /// The distance from the query point.
    pub distance: f32,
}

impl<T, F: Fn(ObjectId, &Object<T>) -> bool + Clone> MapQuery<'_, T, F> {
    /// Returns the objects that contain the point, outline included, in ascending order.
    pub fn objects_at(&self, point: MapPoint<'_>) -> Vec<ObjectId> {
        self.list_owners(self.resolve_at(point.local).objects_at(point.local))
    }

    /// Returns the objects that a body overlaps or touches when its (0, 0) is at `point`, in ascending order.
    pub fn objects_overlapping(&self, body: &Body, point: MapPoint<'_>) -> Vec<ObjectId> {
        self.list_owners(self.resolve_at(point.local).objects_overlapping(body, point.local))
    }

    /// Returns the closest point on any object, or `None` if no object passes the filters.
    pub fn nearest(&self, point: MapPoint<'_>) -> Option<MapNearest> {
        let nearest = self.resolve_at(point.local).nearest(point.local)?;
        Some(MapNearest {
            object: self.map.get_owner(nearest.object),
            point: if nearest.distance == 0.0 {
                point.position()
            } else {
                point.frame.to_file(nearest.point)
            },
            distance: nearest.distance,
        })
    }

    /// True if a point is outside every object by at least `clearance`. A grid's unknown cells are not free, whether or
    /// not they were loaded as solid.
    pub fn is_free(&self, point: MapPoint<'_>, clearance: f64) -> bool {
        let is_clear = |nearest: Option<Nearest>| {
            nearest.is_none_or(|nearest| {
                nearest.distance > 0.0 && nearest.distance >= clearance as f32
            })
        };
        // A grid's regions are its unknown cells. Those of any other map are triggers and the like.
        let source = &self.map.source;
        is_clear(self.query.nearest(point.local))
            && (source.grid_corners.is_none()
                || is_clear(source.regions.query().nearest(point.local)))
    }
}
