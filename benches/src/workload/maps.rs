//! The workloads that are read from public files, which are not part of the project.

use super::{Aim, Plan};
use anyhow::{Context, Result};
use raygeom_scene::BuildOptions;
use std::path::{Path, PathBuf};

pub(super) struct Map {
    file: &'static str,
    range: f32,
    aim: Aim,
}

pub(super) fn find(workload: &str) -> Option<Map> {
    let (file, range, aim) = match workload {
        "berlin-map" => ("Berlin_1_256.map", 100.0, Aim::Anywhere),
        "den520d" => ("den520d.map", 100.0, Aim::Anywhere),
        "tb3" => ("tb3_sandbox.yaml", 12.0, Aim::Anywhere),
        "stata" => ("stata_basement.yaml", 30.0, Aim::NearVertex(2.0)),
        "utrecht-map" => ("overture-utrecht.geojson", 200.0, Aim::NearVertex(30.0)),
        "floor-plan" => ("hobbyshop-n51.svg", 10_000.0, Aim::Anywhere),
        "berlin" => ("berlin.json", 100.0, Aim::Anywhere),
        "utrecht" => ("utrecht.json", 200.0, Aim::NearVertex(30.0)),
        _ => return None,
    };
    Some(Map { file, range, aim })
}

impl Map {
    pub fn open(&self, folder: &Path) -> Result<(Plan, BuildOptions)> {
        let path = look_for(self.file, folder)
            .with_context(|| format!("there is no {} under {}", self.file, folder.display()))?;
        let scene = raygeom_io::open(path)?.scene;
        let bounds = scene.bounds().context("the map is empty")?;
        let plan = Plan {
            shapes: scene.iter().map(|(_, object)| object.world_shape().clone()).collect(),
            field: [bounds.min(), bounds.max()],
            range: self.range,
            aim: self.aim,
        };
        Ok((plan, scene.options()))
    }
}

fn look_for(file: &str, folder: &Path) -> Option<PathBuf> {
    let here = folder.join(file);
    if here.is_file() {
        return Some(here);
    }
    folder.read_dir().ok()?.flatten().find_map(|entry| look_for(file, &entry.path()))
}
