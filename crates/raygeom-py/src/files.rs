//! Scenes from files and grids, and scenes as files and pictures.

use crate::arrays::{Array, read};
use crate::errors::{convert_file_error, get_keyword};
use crate::scene::Scene;
use crate::world::World;
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use raygeom::{Condition, Label, Map, MapMarker, OccupancyGrid, Options};
use serde_json::{Value, json};
use std::path::PathBuf;

fn parse_options(json: &str) -> PyResult<Options> {
    serde_json::from_str(json).map_err(|error| PyValueError::new_err(error.to_string()))
}

pub fn convert_markers(markers: &[MapMarker]) -> Value {
    markers.iter().map(|marker| json!([marker.position, marker.label.to_json()])).collect()
}

/// Returns the scene, and as JSON what else the file says.
fn create_scene(mut map: Map) -> (Scene, String) {
    map.report_mut().word_advice(get_keyword::<true>);
    let details = json!({
        "warnings": map.report().warnings,
        "markers": convert_markers(map.markers()),
        "tile_size": map.tile_size().map(|size| size.to_array()),
        "corners": map.get_extent().map(|extent| extent.corners()),
        "crs": map.report().crs,
        "report": map.report().to_string(),
    });
    (Scene::of(World::new(map, 0..)), details.to_string())
}

/// `options` is JSON, and `conditions` are more of its conditions, as text.
#[pyfunction]
pub fn open(
    py: Python<'_>,
    path: PathBuf,
    options: &str,
    conditions: Vec<String>,
) -> PyResult<(Scene, String)> {
    let mut options = parse_options(options)?;
    options.conditions.extend(conditions.iter().map(|text| Condition::from(text.as_str())));
    py.detach(|| Map::open_with(path, &options).map(create_scene)).map_err(convert_file_error)
}

#[pyfunction]
pub fn from_occupancy(
    cells: Array<'_, i8>,
    width: usize,
    resolution: f64,
    origin: [f64; 3],
    options: &str,
) -> PyResult<(Scene, String)> {
    let [x, y, yaw] = origin;
    let options = parse_options(options)?;
    let grid = OccupancyGrid::new(width, read(&cells)?.as_slice()?.iter().copied())
        .with_cell_size(resolution)
        .with_origin([x, y], yaw);
    cells
        .py()
        .detach(|| grid.open(&options).map(Map::from).map(create_scene))
        .map_err(convert_file_error)
}

/// An object's label, as JSON.
#[pyfunction]
pub fn label(scene: &Scene, index: i64) -> PyResult<String> {
    let world = scene.snapshot();
    let label = world.get_id(index, "index", 0)?.map(|id| world.map.scene()[id].data());
    Ok(label.unwrap_or(&Label::default()).to_json().to_string())
}

#[pyfunction]
pub fn save(py: Python<'_>, scene: &Scene, path: PathBuf, crs: Option<String>) -> PyResult<()> {
    if scene.snapshot().map.report().crs != crs {
        scene.edit(|world| world.map.report_mut().crs = crs);
    }
    let world = scene.snapshot();
    py.detach(|| world.map.save(path)).map_err(convert_file_error)
}

/// Returns the row in each object's label, by index, or -1.
#[pyfunction]
pub fn rows<'py>(py: Python<'py>, scene: &Scene) -> Bound<'py, PyArray1<i64>> {
    let world = scene.snapshot();
    let mut rows = vec![-1; world.next_index as usize];
    for id in world.map.ids() {
        rows[world.get_index(id) as usize] = world.map.scene()[id].data().row.map_or(-1, i64::from);
    }
    PyArray1::from_vec(py, rows)
}

#[pyfunction]
pub fn picture(scene: &Scene) -> String {
    scene.snapshot().map.create_picture().to_string()
}
