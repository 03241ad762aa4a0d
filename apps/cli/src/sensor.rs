//! The arguments that `raygeom scan` and `raygeom view` share.

use crate::input::{FilterArgs, SceneArgs, Threads};
use crate::overwrite;
use crate::readers::{locate, pose_at};
use anyhow::{Context, Result, anyhow};
use raygeom::{Aabb, Map, MapPose, Picture, Vec2};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct SensorArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// Where it stands, in the file's own coordinates
    #[arg(long, value_name = "X,Y", value_parser = parse_pair, allow_hyphen_values = true)]
    pub at: Option<[f64; 2]>,
    /// The field of view, centred on the heading
    #[arg(long, value_name = "DEG", default_value_t = 360.0, allow_hyphen_values = true)]
    pub fov: f64,
    /// The way it faces, from +x toward +y; it is added to the headings in a file
    #[arg(long, value_name = "DEG", default_value_t = 0.0, allow_hyphen_values = true)]
    pub heading: f64,
    /// How far it sees
    #[arg(long, value_name = "R", default_value_t = f32::INFINITY, allow_hyphen_values = true)]
    pub range: f32,
    #[command(flatten)]
    pub filters: FilterArgs,
    /// Also draw the scene and the result
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

pub fn parse_pair(text: &str) -> Result<[f64; 2]> {
    let numbers = text
        .split_once(',')
        .and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    numbers.ok_or_else(|| anyhow!("expected two numbers with a comma between, such as -3,4.5"))
}

impl SensorArgs {
    /// Opens the scene, and makes sure that the picture would replace neither that nor `other_input`.
    pub fn open(&self, other_input: Option<&Path>) -> Result<&'static Map> {
        self.threads.start()?;
        let map = self.scene.open()?;
        self.svg.iter().try_for_each(|path| overwrite::check_picture(path, map, other_input))?;
        Ok(map)
    }

    /// The pose of `--at`, if that was given.
    pub fn pose(&self, map: &'static Map) -> Result<Option<MapPose<'static>>> {
        let create_pose =
            |at| pose_at(locate(map, at).context("--at")?, self.heading).context("--heading");
        self.at.map(create_pose).transpose()
    }

    /// A picture, if one is wanted: of the whole scene, or of as much as is within range of `at`.
    pub fn picture<'a>(&self, map: &'a Map, at: Option<Vec2>) -> Option<Picture<'a>> {
        self.svg.as_ref()?;
        let mut picture = map.create_picture();
        let is_part = map
            .get_local_bounds()
            .is_none_or(|bounds| 2.0 * self.range < bounds.size().max_element());
        if let Some(area) = at.and_then(|at| Aabb::new(at - self.range, at + self.range).ok())
            && is_part
        {
            picture.focus_on(area);
        }
        Some(picture)
    }

    pub fn save(&self, picture: &Picture<'_>) -> Result<()> {
        self.svg.iter().try_for_each(|path| Ok(picture.save(path)?))
    }
}
