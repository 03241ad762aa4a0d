//! The objects' outlines.

use crate::arrays::Vector;
use crate::scene::Scene;
use numpy::PyArray1;
use pyo3::prelude::*;

/// Returns the lines of the "objects", of the same "merged" for drawing, or of the "regions": the x and y of their
/// vertices, and for each line its object's index, its part's number, its number of vertices, and whether it is solid.
#[pyfunction]
pub fn lines<'py>(
    py: Python<'py>,
    scene: &Scene,
    of: &str,
) -> (Vector<'py, f64>, Vector<'py, i64>) {
    let world = &*scene.snapshot();
    let mut coordinates = Vec::new();
    let mut table = Vec::new();
    py.detach(|| {
        let add_no_index =
            |parts: Vec<_>| parts.into_iter().map(|outlines| (-1, outlines)).collect();
        let parts: Vec<_> = match of {
            "merged" => add_no_index(world.map.merge_outlines()),
            "regions" => add_no_index(world.map.copy_regions().merge_outlines()),
            _ => world
                .map
                .list_outlines()
                .map(|(id, outlines)| (world.get_index(id), outlines))
                .collect(),
        };
        for (number, (index, outlines)) in (0..).zip(parts) {
            for outline in outlines {
                table.extend([
                    index,
                    number,
                    outline.vertices.len() as i64,
                    outline.is_solid.into(),
                ]);
                coordinates.extend(outline.vertices.as_flattened());
            }
        }
    });
    (PyArray1::from_vec(py, coordinates), PyArray1::from_vec(py, table))
}
