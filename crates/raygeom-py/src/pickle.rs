//! The pickled form of a scene, which must open in every later release.

use crate::errors::{convert_file_error, create_value_error};
use crate::scene::Scene;
use crate::world::World;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use raygeom::{Map, MapState, ObjectState, Options, Placement};
use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

/// The scene file, each part's index, each object's index and whether it has an anchor, the layers, the next index, and
/// whether the frame has been fitted to anything.
type Pickle = (Vec<u8>, Vec<i64>, Vec<(i64, bool)>, Vec<(String, u64)>, i64, bool);

/// The widest batch, and the index, anchor and pose of each object that has a placement. The first pickles lack this.
type Placements = (Option<f64>, Vec<(i64, Option<[f64; 2]>, Option<[f64; 3]>)>);

/// The path is that of a scene file that was only partly loaded, which a copy must not overwrite either.
#[pyfunction]
pub fn pickled(scene: &Scene) -> PyResult<(Pickle, Placements, Option<PathBuf>)> {
    let world = scene.snapshot();
    let mut file = Vec::new();
    world.map.write(&mut file)?;
    let state = world.map.get_state();
    let part_indices =
        world.map.scene().iter().map(|(id, _)| world.get_index(world.map.get_owner(id))).collect();
    let objects = || {
        world
            .map
            .ids()
            .map(|id| world.get_index(id))
            .zip(state.objects.iter().map(|object| object.placement))
    };
    let empty_objects =
        world.ids.iter().filter(|(_, id)| id.is_none()).map(|(&index, _)| (index, false));
    let mut indices: Vec<_> = objects()
        .map(|(index, placement)| (index, placement.anchor.is_some()))
        .chain(empty_objects)
        .collect();
    indices.sort_unstable();
    let placed = objects().filter(|(_, placement)| *placement != Placement::default());
    let placements =
        placed.map(|(index, placement)| (index, placement.anchor, placement.pose)).collect();
    let pickle =
        (file, part_indices, indices, state.layers, world.next_index, state.widest_batch.is_some());
    Ok((pickle, (state.widest_batch, placements), state.partial_file))
}

#[pyfunction]
pub fn unpickled(
    pickle: Pickle,
    placements: Option<Placements>,
    partial_file: Option<PathBuf>,
) -> PyResult<Scene> {
    let (file, mut part_indices, indices, layers, next_index, is_framed) = pickle;
    let mut opened = raygeom::open_bytes("the pickle", file, &Options::default(), |_| {
        Err(io::ErrorKind::NotFound.into())
    })
    .map_err(convert_file_error)?;
    if opened.scene.len() != part_indices.len()
        || !part_indices.iter().all(|index| (0..next_index).contains(index))
    {
        return Err(PyValueError::new_err(
            "the pickle is damaged: its indices do not match its objects",
        ));
    }
    // In the first form, the parts need not be in the order of their indices.
    if !part_indices.is_sorted() {
        let mut parts: Vec<_> = part_indices.iter().zip(opened.scene).collect();
        parts.sort_by_key(|(index, _)| **index);
        opened.scene = parts.into_iter().map(|(_, part)| part).collect();
        part_indices.sort_unstable();
    }
    // The first form has no exact poses, so its origin cannot move.
    let (widest_batch, placements) = placements.unwrap_or_else(|| {
        let anchored = indices.iter().filter(|(_, has_anchor)| *has_anchor);
        (
            is_framed.then_some(f64::INFINITY),
            anchored.map(|&(index, _)| (index, Some([0.0; 2]), None)).collect(),
        )
    });
    let placements: HashMap<_, _> =
        placements.into_iter().map(|(index, anchor, pose)| (index, (anchor, pose))).collect();

    let mut state = MapState::default();
    state.layers = layers;
    state.partial_file = partial_file;
    state.widest_batch = widest_batch;
    let mut positions = 0..;
    for parts in part_indices.chunk_by(PartialEq::eq) {
        let mut object = ObjectState::default();
        object.parts.extend(positions.by_ref().take(parts.len()));
        (object.placement.anchor, object.placement.pose) =
            placements.get(&parts[0]).copied().unwrap_or_default();
        state.objects.push(object);
    }
    part_indices.dedup();
    let mut world = World::new(
        Map::restore(opened, state).map_err(create_value_error("the pickle"))?,
        part_indices,
    );
    world.next_index = next_index;
    indices.into_iter().for_each(|(index, _)| _ = world.ids.entry(index).or_default());
    Ok(Scene::of(world))
}
