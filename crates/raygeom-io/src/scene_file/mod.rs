//! raygeom's own file: JSON with a version, and a list of objects.

mod json;
mod read;
mod write;

pub(crate) use read::{is_scene_file, read};
pub use write::{Extras, save, write, write_objects};
pub(crate) use write::{objects_of, save_objects};
