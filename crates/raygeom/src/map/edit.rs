//! Moving, changing and removing objects.

use super::add::{build_scene, get_initial_id};
use super::origin::{OriginState, choose_posed_frame, get_origin, rotate};
use super::{Geometry, Map, MapError, Placement, get_heading};
use crate::{Frame, Object, ObjectId, Pose, Vec2};
use glam::DVec2;
use raygeom_io::internal::create_offset_frame;
use raygeom_scene::internal::retire_free_ids;
use smallvec::SmallVec;

impl<T> Map<T> {
    /// Removes an object with all of its parts. Returns false if it was not in the map.
    pub fn remove(&mut self, id: ObjectId) -> bool {
        let is_present = self.contains(id);
        if is_present {
            self.remove_secondary_parts(id);
            self.remove_part(id);
        }
        if self.outlier == Some(id) {
            let middle = self.ids().nth(self.len() / 2);
            self.outlier = middle;
            middle.into_iter().for_each(|middle| self.follow_object(middle));
        }
        is_present
    }

    fn remove_secondary_parts(&mut self, id: ObjectId) {
        self.parts.detach(id).into_iter().for_each(|part| self.remove_part(part));
    }

    fn remove_part(&mut self, part: ObjectId) {
        self.scene.remove(part);
        self.set_placement(part, Placement::default());
        self.growth = self.growth.saturating_sub(1);
        self.has_removals = true;
    }

    /// Sets each object's x, y and heading in radians. Its geometry, as it was added, is rotated about (0, 0) and then
    /// moved. If all objects end up far from the origin, the origin follows them.
    ///
    /// # Errors
    /// If an id is not in the map or a pose is invalid. Nothing moves then.
    pub fn set_poses(&mut self, poses: &[(ObjectId, [f64; 3])]) -> Result<(), MapError> {
        let get_placement =
            |&(id, pose): &(_, _)| (id, Placement { pose: Some(pose), ..self.get_placement(id) });
        let placements: SmallVec<[_; 1]> = poses.iter().map(get_placement).collect();
        self.apply_placements(&placements, self.frame)?;
        poses.last().into_iter().for_each(|&(id, _)| self.follow_object(id));
        Ok(())
    }

    /// Sets the frame and some objects' placements in it, or changes nothing.
    pub(super) fn apply_placements(
        &mut self,
        placements: &[(ObjectId, Placement)],
        frame: Frame,
    ) -> Result<(), MapError> {
        let mut old_poses = SmallVec::<[_; 1]>::new();
        let mut apply = |id, placement: Placement| {
            self.check_id(id)?;
            let pose = placement.to_local_pose(&frame)?;
            self.parts.list(id).try_for_each(|part| {
                old_poses.push((part, self.scene[part].pose()));
                self.scene.set_pose(part, pose).map_err(MapError::attribute_to("pose"))
            })
        };
        let result = placements.iter().enumerate().try_for_each(|(index, &(id, placement))| {
            apply(id, placement).map_err(|error: MapError| error.with_index(index))
        });
        if result.is_ok() {
            self.frame = frame;
            placements.iter().for_each(|&(id, placement)| self.set_placement(id, placement));
        } else {
            for (part, pose) in old_poses.into_iter().rev() {
                self.scene.set_pose(part, pose).expect("the part had this pose before");
            }
        }
        result
    }

    /// Returns an object's x, y and heading, as [`set_poses`](Self::set_poses) takes them, or `None` if it is not in the map.
    pub fn get_pose(&self, id: ObjectId) -> Option<[f64; 3]> {
        let local = self.scene.get(id)?.pose();
        let placement = self.get_placement(self.get_owner(id));
        let anchor = placement.get_anchor(&self.frame);
        // With a distant anchor, the rounding of the local angle would be magnified.
        if anchor != DVec2::ZERO && (placement.pose.is_some() || local == Pose::IDENTITY) {
            return Some(placement.pose.unwrap_or_default());
        }
        let heading =
            f64::from(local.angle()) + get_heading(&self.frame, local.position(), Vec2::X);
        let position = DVec2::from(self.frame.to_file(local.position())) - rotate(anchor, heading);
        Some([position.x, position.y, placement.pose.map_or(heading, |pose| pose[2])])
    }

    /// Sets an object's pose in local coordinates, as [`Character::pose`](crate::Character::pose) returns it. The origin
    /// never moves after this, since the caller holds local positions.
    ///
    /// # Errors
    /// If the id is not in the map, or the posed shape would extend beyond ±10¹².
    pub fn set_local_pose(&mut self, id: ObjectId, pose: Pose) -> Result<(), MapError> {
        self.check_single_part(id)?;
        self.scene.set_pose(id, pose).map_err(MapError::attribute_to("pose"))?;
        self.set_placement(id, Placement { pose: None, ..self.get_placement(id) });
        self.origin_state = OriginState::Fixed;
        Ok(())
    }

    /// Replaces all of an object's parts with one geometry. The object keeps its id and its pose.
    ///
    /// # Errors
    /// If the id is not in the map, or the geometry is invalid.
    pub fn set_geometry(&mut self, id: ObjectId, geometry: &Geometry) -> Result<(), MapError> {
        self.check_id(id)?;
        let old = self.get_placement(id);
        let anchor_frame = if self.frame.is_on_earth() || self.frame.is_identity() {
            old.anchor.map_or(self.frame, create_offset_frame)
        } else {
            choose_posed_frame(geometry.positions().next(), &self.frame)
        };
        let pose = self.get_pose(id).filter(|&pose| old.pose.is_some() || pose != [0.0; 3]);
        let old_shape = self
            .scene
            .replace_shape(id, geometry.to_shape(&anchor_frame)?)
            .map_err(MapError::attribute_to("geometry"))?;
        let anchor = get_origin(&anchor_frame);
        if anchor != old.get_anchor(&self.frame) {
            let placement = Placement { anchor: Some(anchor.into()), pose };
            self.apply_placements(&[(id, placement)], self.frame).inspect_err(|_| {
                self.scene.replace_shape(id, old_shape).expect("the part had this shape before");
            })?;
        }
        self.remove_secondary_parts(id);
        Ok(())
    }

    /// Sets an object's layer mask.
    ///
    /// # Errors
    /// If the id is not in the map.
    pub fn set_layers(&mut self, id: ObjectId, layers: u64) -> Result<(), MapError> {
        self.check_id(id)?;
        self.layers.used_mask |= layers;
        self.parts.list(id).try_for_each(|part| {
            self.scene.set_layers(part, layers).map_err(MapError::attribute_to("id"))
        })
    }

    /// Makes the centre of an object's bounding box its (0, 0), so that a pose rotates it about that. It does not move.
    ///
    /// # Errors
    /// If the id is not in the map, or the object has several parts.
    pub fn center_origin(&mut self, id: ObjectId) -> Result<(), MapError> {
        self.check_single_part(id)?;
        self.scene.center_origin(id).map_err(MapError::attribute_to("id"))?;
        let placement = Placement { anchor: Some([0.0; 2]), pose: None };
        self.set_placement(id, placement);
        self.set_placement(id, Placement { pose: self.get_pose(id), ..placement });
        Ok(())
    }

    fn check_single_part(&self, id: ObjectId) -> Result<(), MapError> {
        self.check_id(id)?;
        match self.parts.list(id).count() {
            1 => Ok(()),
            count => Err(MapError::new(
                "id",
                format_args!("{id:?} has {count} parts, and must have one"),
            )),
        }
    }

    /// Stops the ids of removed objects from being reused, so that an object that is added later has a higher id, and
    /// loses ties. [`compact`](Self::compact) frees their memory.
    pub fn retire_removed_ids(&mut self) {
        retire_free_ids(&mut self.scene);
    }

    /// Renumbers the parts from 0 in their present order, and rebuilds the BVH. Every earlier id becomes invalid.
    pub fn compact(&mut self) {
        self.scene = build_scene(self.take_parts());
        self.growth = 0;
        self.has_removals = false;
    }

    /// Empties the scene and returns its parts. The other tables are renumbered for a scene that is built from them.
    pub(super) fn take_parts(&mut self) -> std::vec::IntoIter<Object<T>> {
        let old_ids: Vec<_> = self.scene.iter().map(|(id, _)| id).collect();
        self.parts.renumber(|id| get_initial_id(old_ids.partition_point(|&other| other < id)));
        self.placements =
            old_ids.iter().map_while(|id| self.placements.get(id.index()).copied()).collect();
        std::mem::take(&mut self.scene).into_iter()
    }
}
