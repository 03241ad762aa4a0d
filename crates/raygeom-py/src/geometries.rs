//! Geometries as the Python half passes them: flat tables of polygons, lines and circles.

use crate::arrays::Column;
use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use raygeom::Geometry;

/// Many geometries. It mirrors the Python class of the same name.
#[derive(FromPyObject)]
pub struct Parts<'py> {
    count: usize,
    coordinates: PyReadonlyArrayDyn<'py, f64>,
    /// How many coordinates each ring has.
    ring_sizes: PyReadonlyArrayDyn<'py, i64>,
    /// For each part, the number of its geometry, its number of rings, and whether it is solid.
    table: PyReadonlyArrayDyn<'py, i64>,
    /// If there are any, each part is one point, and a circle about that.
    radii: PyReadonlyArrayDyn<'py, f64>,
}

impl Parts<'_> {
    /// Returns the parts of each geometry.
    pub fn to_geometries(&self) -> PyResult<Vec<Vec<Geometry>>> {
        let mut coordinates = Column::<[f64; 2]>::new("coordinates", &self.coordinates)?.all();
        let mut ring_sizes = self.ring_sizes.as_slice()?.iter();
        let radii = self.radii.as_slice()?;
        let mut geometries = vec![Vec::new(); self.count];
        for &[row, ring_count, is_solid] in Column::<[i64; 3]>::new("table", &self.table)?.all() {
            let rings = ring_sizes.by_ref().take(ring_count as usize);
            let rings = rings.filter_map(|&size| {
                coordinates.split_off(..size as usize).filter(|ring| !ring.is_empty())
            });
            let mut rings: Vec<_> = rings.map(<[_]>::to_vec).collect();
            let parts = &mut geometries[row as usize];
            // Most geometries have one part, and the default growth would reserve four.
            parts.reserve_exact(usize::from(parts.is_empty()));
            parts.push(match radii.get(row as usize) {
                Some(&radius) => Geometry::Circle { center: rings[0][0], radius },
                None if is_solid != 0 => Geometry::Polygon(rings),
                None => Geometry::Polyline(rings.pop().unwrap_or_default()),
            });
        }
        Ok(geometries)
    }
}
