//! `raygeom._core`, the native half of the Python package.
//!
//! The Python half checks types and shapes, broadcasts, and allocates results. This half is handed flat
//! arrays in C order, and runs the queries of a `raygeom::Map` on them.

#![cfg(feature = "python")]

mod add;
mod arrays;
mod edit;
mod errors;
mod files;
mod filters;
mod footprints;
mod geometries;
mod outlines;
mod parallel;
mod pickle;
mod points;
mod rays;
mod sampling;
mod scans;
mod scene;
mod sight;
mod views;
mod world;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        add::{add, is_tag_key},
        edit::{remove, set_poses},
        files::{from_occupancy, label, open, picture, rows, save},
        footprints::{overlaps, sweep},
        outlines::lines,
        pickle::{pickled, unpickled},
        points::{contains, nearest},
        rays::{cast, is_blocked},
        sampling::{facade_points, free_points},
        scans::{Fan, scan, scan_hits, scan_one},
        scene::Scene,
        sight::{sight_matrix, visibility, visible_pairs},
        views::{Outlines, list_measure_names, view},
    };
}
