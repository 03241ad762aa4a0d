//! Moving and removing. An edit that fails changes nothing.

use crate::arrays::{Array, Column, RowResult, read};
use crate::scene::Scene;
use pyo3::prelude::*;

#[pyfunction]
pub fn set_poses(scene: &Scene, indices: Array<'_, i64>, poses: Array<'_, f64>) -> PyResult<()> {
    let arrays = (read(&indices)?, read(&poses)?);
    let (indices, poses) = (arrays.0.as_slice()?, Column::<[f64; 3]>::new("poses", &arrays.1)?);
    Ok(scene.edit(|world| {
        let mut rows = Vec::with_capacity(indices.len());
        let mut edits = Vec::with_capacity(indices.len());
        for (row, &index) in indices.iter().enumerate() {
            if let Some(id) = world.get_id(index, "indices", row)? {
                rows.push(row);
                edits.push((id, poses.get(row)));
            }
        }
        world
            .map
            .set_poses(&edits)
            .or_else(|error| poses.check(rows[error.index().unwrap_or(0)], Err(error)))
    })?)
}

#[pyfunction]
pub fn remove(scene: &Scene, indices: Array<'_, i64>) -> PyResult<()> {
    let indices = read(&indices)?;
    let indices = indices.as_slice()?;
    Ok(scene.edit(|world| -> RowResult<()> {
        indices
            .iter()
            .enumerate()
            .try_for_each(|(row, &index)| world.get_id(index, "indices", row).map(drop))?;
        for id in indices.iter().filter_map(|index| world.ids.remove(index)?) {
            world.map.remove(id);
        }
        Ok(())
    })?)
}
