//! Where the scene's origin is, and where each object is in the source's coordinates.

use super::{Geometry, Map, MapError, convert_pose, convert_position};
use crate::{Body, Frame, MapPoint, ObjectId, Pose, Vec2};
use glam::DVec2;
use raygeom_io::internal::center_frame;

/// The origin follows objects that have all moved this many times their batch's width away from it.
/// Until then, their positions round by at most 1/30,000 of that width.
const WIDTHS_BEFORE_FOLLOWING: f64 = 256.0;
/// It follows them only if that gains this factor in precision, so it does not move at every edit.
const MIN_PRECISION_GAIN: f64 = 16.0;

/// Whether a map's origin may move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OriginState {
    /// Nothing has been added.
    Unset,
    /// It suits the widest batch so far, which has this width.
    Fitted(f64),
    /// Something else depends on it, such as a file's regions or a character's position.
    Fixed,
}

/// Where an object is in the source's coordinates, so that it loses no precision when the origin moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The position that the object's local shapes are measured from, or `None` for the scene's origin.
    pub anchor: Option<[f64; 2]>,
    /// The x, y and heading that the object was last given, if any.
    pub pose: Option<[f64; 3]>,
}

impl Placement {
    pub(super) fn get_anchor(&self, frame: &Frame) -> DVec2 {
        self.anchor.map_or_else(|| get_origin(frame), DVec2::from)
    }

    /// Returns where the pose takes the anchor.
    ///
    /// A shape that is measured from o has the source's point g at s = g - o. The pose takes that to
    /// R·g + p = R·s + (R·o + p), so the local shape is rotated, and then moved to R·o + p.
    fn get_position(&self, frame: &Frame) -> DVec2 {
        let [x, y, heading] = self.pose.unwrap_or_default();
        rotate(self.get_anchor(frame), heading) + DVec2::new(x, y)
    }

    /// Returns the pose of the object's parts in the scene.
    pub(super) fn to_local_pose(self, frame: &Frame) -> Result<Pose, MapError> {
        if self.anchor.is_none() && frame.is_on_earth() {
            let cause = "an object that was added in lon/lat or Mercator cannot be moved; add it in metres about zero, with a pose";
            return Err(MapError::new("pose", cause));
        }
        let point = convert_position(frame, self.get_position(frame).into());
        let point = point.map_err(|error| error.with_parameter("pose"))?;
        convert_pose(frame, point, self.pose.unwrap_or_default()[2])
            .map_err(MapError::attribute_to("pose"))
    }
}

/// Rotates a vector. An angle that is not finite is left for [`Pose::new`] to reject.
pub(super) fn rotate(vector: DVec2, angle: f64) -> DVec2 {
    if vector == DVec2::ZERO || !angle.is_finite() {
        return vector;
    }
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin).rotate(vector)
}

/// Returns the source position of the scene's (0, 0).
pub(super) fn get_origin(frame: &Frame) -> DVec2 {
    frame.to_file(Vec2::ZERO).into()
}

/// Returns the frame in which to measure a posed shape that has this vertex: the map's if the shape is drawn where it
/// lies in the map, or else the identity. On the earth, a posed shape is always in metres about (0, 0).
pub(super) fn choose_posed_frame(vertex: Option<[f64; 2]>, frame: &Frame) -> Frame {
    let is_nearer_origin = |vertex: DVec2| vertex.distance(get_origin(frame)) < vertex.length();
    if !frame.is_on_earth() && vertex.map(DVec2::from).is_some_and(is_nearer_origin) {
        *frame
    } else {
        Frame::default()
    }
}

impl<T> Map<T> {
    pub(super) fn get_placement(&self, id: ObjectId) -> Placement {
        self.placements.get(id.index()).copied().unwrap_or_default()
    }

    pub(super) fn set_placement(&mut self, id: ObjectId, placement: Placement) {
        if id.index() >= self.placements.len() && placement != Placement::default() {
            self.placements.resize(id.index() + 1, Placement::default());
        }
        if let Some(slot) = self.placements.get_mut(id.index()) {
            *slot = placement;
        }
    }

    /// True if any object has been given no pose, and so has a shape in the source's coordinates.
    pub fn has_unposed_objects(&self) -> bool {
        self.ids().any(|id| self.get_placement(id).pose.is_none())
    }

    /// True if nothing determines the origin, so that each query is computed about its own position.
    #[inline]
    pub(crate) fn is_floating(&self) -> bool {
        self.is_empty() && self.origin_state != OriginState::Fixed
    }

    /// Returns the frame for a query at a position.
    pub(crate) fn get_frame_at(&self, position: [f64; 2]) -> Frame {
        if self.is_floating() {
            center_frame(&self.frame, [position.into()].into_iter())
        } else {
            self.frame
        }
    }

    /// Moves the origin to the object `id`, if that is far from it and every other object is near that one.
    pub(super) fn follow_object(&mut self, id: ObjectId) {
        let OriginState::Fitted(width) = self.origin_state else { return };
        let get_position = |id| self.get_placement(id).get_position(&self.frame);
        let position = get_position(id);
        let distance = position.distance(get_origin(&self.frame));
        let is_outlier = |&other: &ObjectId| {
            self.contains(other)
                && get_position(other).distance(position) * MIN_PRECISION_GAIN >= distance
        };
        if self.frame.is_on_earth()
            || distance <= WIDTHS_BEFORE_FOLLOWING * width
            || self.outlier.as_ref().is_some_and(is_outlier)
        {
            return;
        }
        let outliers: Vec<_> = self.ids().filter(is_outlier).collect();
        if outliers.is_empty() {
            let frame = center_frame(
                &self.frame,
                self.ids().map(get_position).collect::<Vec<_>>().into_iter(),
            );
            // On an error the origin stays, which is valid too.
            _ = self.move_origin(frame);
        }
        // If the objects are moved one by one in order, the middle one halves the outliers before the next pass.
        self.outlier = outliers.get(outliers.len() / 2).copied();
    }

    /// Returns a body and its point, for a convex `geometry` that is rotated by `angle` and then moved by `position`.
    ///
    /// The geometry is usually drawn about (0, 0). One that is drawn where it lies in the map keeps its precision too.
    ///
    /// # Errors
    /// If the geometry is invalid or is not convex, or the angle or the position is invalid.
    pub fn locate_body(
        &self,
        geometry: &Geometry,
        angle: f64,
        position: [f64; 2],
    ) -> Result<(Body, MapPoint<'_>), MapError> {
        let anchor_frame = choose_posed_frame(geometry.positions().next(), &self.frame);
        let body = Body::try_from(&geometry.to_shape(&anchor_frame)?)
            .and_then(|body| body.with_angle(angle as f32));
        let point =
            self.locate((rotate(get_origin(&anchor_frame), angle) + DVec2::from(position)).into())?;
        Ok((body.map_err(MapError::attribute_to("geometry"))?, point))
    }

    /// Changes the frame. The objects keep their local shapes, and get new poses.
    pub(super) fn move_origin(&mut self, frame: Frame) -> Result<(), MapError> {
        if frame == self.frame {
            return Ok(());
        }
        let pin_anchor = |id| {
            let placement = self.get_placement(id);
            (id, Placement { anchor: Some(placement.get_anchor(&self.frame).into()), ..placement })
        };
        let placements: Vec<_> = self.ids().map(pin_anchor).collect();
        self.apply_placements(&placements, frame)
    }
}
