//! What a scene file does not keep of a map, for an application that needs an exact copy.

use super::origin::OriginState;
use super::{Map, MapError, Placement};
use crate::Opened;
use std::path::PathBuf;
use std::sync::Arc;

/// The state of a [`Map`] that [`Map::write`] omits. With that text, [`Map::restore`] makes a map that answers every
/// query and takes every edit as the original does.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MapState {
    /// Each object, in the order of [`Map::ids`].
    pub objects: Vec<ObjectState>,
    /// See [`Map::layers`].
    pub layers: Vec<(String, u64)>,
    /// The width of the widest batch that has been added. It is infinite if the origin is fixed.
    pub widest_batch: Option<f64>,
    /// The scene file that the map holds only a part of, if any, which it must not be saved over.
    pub partial_file: Option<PathBuf>,
}

/// One object of a [`MapState`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ObjectState {
    /// The indices of its parts among the scene file's objects.
    pub parts: Vec<usize>,
    /// Its anchor and pose.
    pub placement: Placement,
}

impl Map {
    /// Returns the state that a scene file omits.
    pub fn get_state(&self) -> MapState {
        let part_ids: Vec<_> = self.scene.iter().map(|(id, _)| id).collect();
        let get_object_state = |id| ObjectState {
            parts: self
                .parts
                .list(id)
                .map(|part| part_ids.partition_point(|&other| other < part))
                .collect(),
            placement: self.get_placement(id),
        };
        let widest_batch = match self.origin_state {
            OriginState::Unset => None,
            OriginState::Fitted(width) => Some(width),
            OriginState::Fixed => Some(f64::INFINITY),
        };
        MapState {
            objects: self.ids().map(get_object_state).collect(),
            layers: self.layers().to_vec(),
            widest_batch,
            partial_file: self.source.partial_file.clone(),
        }
    }

    /// Restores a map from its scene file and its state. Ids are renumbered, as by [`compact`](Self::compact).
    ///
    /// # Errors
    /// If the state does not list each object of the file exactly once.
    pub fn restore(opened: Opened, state: MapState) -> Result<Self, MapError> {
        let mut map = Self::from(opened);
        let part_ids: Vec<_> = map.scene.iter().map(|(id, _)| id).collect();
        let mut indices: Vec<_> =
            state.objects.iter().flat_map(|object| &object.parts).copied().collect();
        indices.sort_unstable();
        if !indices.into_iter().eq(0..part_ids.len()) {
            let cause = format!("its parts are not the file's {} objects", part_ids.len());
            return Err(MapError::new("state", cause));
        }
        for ObjectState { parts, placement } in state.objects {
            let Some((&first, others)) = parts.split_first() else { continue };
            others.iter().for_each(|&index| map.parts.attach(part_ids[first], part_ids[index]));
            map.set_placement(part_ids[first], placement);
        }
        Arc::make_mut(&mut map.source).partial_file = state.partial_file;
        map.layers.named = Arc::new(state.layers);
        map.origin_state = match state.widest_batch {
            None => OriginState::Unset,
            Some(f64::INFINITY) => OriginState::Fixed,
            Some(width) => OriginState::Fitted(width),
        };
        Ok(map)
    }
}
