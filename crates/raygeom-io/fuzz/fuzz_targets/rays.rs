//! The command line's readers of rays, poses and points.

#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../../../apps/cli/src/readers/mod.rs"]
mod readers;

use raygeom::Map;
use readers::{PointFile, PoseFile, RayFile, Source};
use std::sync::LazyLock;

static MAP: LazyLock<Map> = LazyLock::new(Map::new);

fn tell(_: impl std::fmt::Display) {}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = || Source::new(String::new(), std::io::Cursor::new(bytes.to_vec()));
    if let Ok(mut file) = RayFile::new(source(), &MAP) {
        let mut batch = Vec::new();
        while file.read_batch(&mut batch, 4).is_ok() && !batch.is_empty() {}
    }
    if let Ok(mut file) = PoseFile::new(source(), &MAP) {
        let mut batch = Vec::new();
        while file.read_batch(&mut batch, 4, 0.0).is_ok() && !batch.is_empty() {}
    }
    if let Ok(mut file) = PointFile::new(source(), &MAP, 0.0, true) {
        let mut batch = Vec::new();
        while file.read_batch(&mut batch, 4).is_ok() && !batch.is_empty() {}
    }
});
