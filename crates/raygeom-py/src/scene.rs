//! The native scene, which threads share, and its plain properties.

use crate::errors::create_value_error;
use crate::world::World;
use pyo3::prelude::*;
use raygeom::YAxis;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A query works on the world as it was when the query began, and an edit that comes meanwhile makes a
/// copy. So neither waits for the other, and no lock is held across a fork or a signal handler.
#[derive(Debug)]
#[pyclass(frozen, module = "raygeom._core")]
pub struct Scene(Mutex<Arc<World>>);

impl Scene {
    pub fn of(world: World) -> Self {
        Self(Mutex::new(Arc::new(world)))
    }

    fn lock(&self) -> MutexGuard<'_, Arc<World>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn snapshot(&self) -> Arc<World> {
        self.lock().clone()
    }

    /// `edit` must not call into Python, which could hand the GIL to a thread that wants the lock.
    pub fn edit<R>(&self, edit: impl FnOnce(&mut World) -> R) -> R {
        edit(Arc::make_mut(&mut self.lock()))
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Self {
        Self::of(World::default())
    }

    fn __len__(&self) -> usize {
        self.lock().ids.len()
    }

    fn indices(&self) -> Vec<i64> {
        let mut indices: Vec<_> = self.lock().ids.keys().copied().collect();
        indices.sort_unstable();
        indices
    }

    fn layers(&self) -> Vec<(String, u64)> {
        self.lock().map.layers().to_vec()
    }

    fn is_geographic(&self) -> bool {
        self.lock().map.frame().is_lon_lat()
    }

    fn is_y_down(&self) -> bool {
        self.lock().map.frame().y_axis() == YAxis::Down
    }

    fn next_index(&self) -> i64 {
        self.lock().next_index
    }

    fn has_unposed_objects(&self) -> bool {
        self.lock().map.has_unposed_objects()
    }

    fn get_layer_mask(&self, name: String) -> PyResult<u64> {
        self.snapshot().map.get_layer_mask(&[name]).map_err(create_value_error("layers"))
    }

    fn diagnose_position(&self, x: f64, y: f64) -> Option<&'static str> {
        self.lock().map.diagnose_position([x, y])
    }

    fn get_bounds(&self) -> Option<[f64; 4]> {
        self.snapshot().map.get_bounds()
    }

    fn get_extent_corners(&self) -> Option<[[f64; 2]; 4]> {
        self.snapshot().map.get_extent().map(|extent| extent.corners())
    }
}
