//! The arguments that the commands share.

use crate::tell;
use anyhow::{Context, Result, anyhow};
use raygeom::{Advice, Condition, Filters, Map, MapError, MapQuery, Options, Setting, Solid};
use std::path::PathBuf;
use std::thread;

#[derive(clap::Args)]
pub struct SceneArgs {
    /// A scene file, Tiled map or world, GeoJSON, SVG, ROS map (.yaml), image or Moving AI grid
    #[arg(value_name = "SCENE")]
    pub path: PathBuf,
    /// Take everything on this layer, and only the layers named; `info` lists them
    #[arg(long, value_name = "NAME", help_heading = "Importing")]
    layer: Vec<String>,
    /// Take everything on this layer, as well as what would be taken without it
    #[arg(long, value_name = "NAME", help_heading = "Importing")]
    add_layer: Vec<String>,
    /// Take only features and objects with this property; repeats are alternatives
    #[arg(long = "where", value_name = "KEY[=VALUE]", help_heading = "Importing")]
    conditions: Vec<Condition>,
    /// Keep each tile or cell as an object of its own, instead of merging neighbours
    #[arg(long, help_heading = "Importing")]
    separate_tiles: bool,
    /// Open a bare image as a ROS map whose pixels are this wide
    #[arg(long, value_name = "R", allow_hyphen_values = true, help_heading = "Importing")]
    resolution: Option<f64>,
    /// SVG: which part of a shape blocks rays. GeoJSON: fill makes closed lines solid
    #[arg(long, value_enum, help_heading = "Importing")]
    solid: Option<Paint>,
    /// ROS: take unknown cells, and what lies beyond the image, as solid too
    #[arg(long, help_heading = "Importing")]
    unknown: bool,
    /// GeoJSON: take positions as plain x and y, not as lon/lat or Mercator
    #[arg(long, help_heading = "Importing")]
    planar: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Paint {
    Fill,
    Stroke,
    Both,
}

impl SceneArgs {
    fn to_options(&self) -> Options {
        let mut options = Options::default();
        options.layers.clone_from(&self.layer);
        options.extra_layers.clone_from(&self.add_layer);
        options.conditions.clone_from(&self.conditions);
        options.solid =
            self.solid.map(|paint| [Solid::Fill, Solid::Stroke, Solid::Both][paint as usize]);
        options.resolution = self.resolution;
        options.separate_tiles = self.separate_tiles;
        options.unknown_cells = self.unknown;
        options.planar = self.planar;
        options
    }

    /// Opens the map, for a command that prints the report itself. It lives until the process exits.
    pub fn open_quietly(&self) -> Result<&'static Map> {
        let mut map = Map::open_with(&self.path, &self.to_options())
            .map_err(|error| error.worded(flag_for))?;
        map.report_mut().word_advice(flag_for);
        Ok(Box::leak(map.into()))
    }

    pub fn open(&self) -> Result<&'static Map> {
        let map = self.open_quietly()?;
        for warning in &map.report().warnings {
            tell(format_args!("warning: {}: {warning}", self.path.display()));
        }
        Ok(map)
    }
}

/// Returns a function that attributes an error to a flag.
pub fn attribute_to(flag: &str) -> impl Fn(MapError) -> anyhow::Error {
    move |error| anyhow!("{flag}: {}", error.into_cause(flag_for))
}

#[derive(clap::Args)]
pub struct FilterArgs {
    /// See only the objects on this layer; repeats are alternatives
    #[arg(long, value_name = "NAME", help_heading = "Filters")]
    on_layer: Vec<String>,
    /// Ignore the object with this number
    #[arg(long, value_name = "OBJECT", value_delimiter = ',', help_heading = "Filters")]
    exclude: Vec<usize>,
    /// A touch is not a hit, and a viewer on an outline sees outward
    #[arg(long, help_heading = "Filters")]
    pub allow_touch: bool,
    /// Ignore the objects that a query starts in or on
    #[arg(long, help_heading = "Filters")]
    skip_inside: bool,
    /// Test every object instead of using the tree
    #[arg(long, help_heading = "Filters")]
    linear: bool,
}

impl FilterArgs {
    pub fn create_query(&self, map: &'static Map) -> Result<MapQuery<'static>> {
        let mut filters = Filters::default();
        if !self.on_layer.is_empty() {
            filters.layers =
                Some(map.get_layer_mask(&self.on_layer).map_err(attribute_to("--on-layer"))?);
        }
        for &index in &self.exclude {
            let id = map.ids().nth(index);
            filters.exclude.push(id.with_context(|| {
                format!("--exclude: there is no object {index} among {}", map.len())
            })?);
        }
        filters.allow_touch = self.allow_touch;
        filters.skip_inside = self.skip_inside;
        filters.linear = self.linear;
        Ok(map.query_with(&filters))
    }
}

fn flag_for(advice: &Advice) -> Option<String> {
    let name =
        |usual: &str| advice.name.as_ref().map_or(usual.to_owned(), |name| format!("{name:?}"));
    Some(match advice.setting {
        Setting::ExtraLayer => format!("--add-layer {}", name("NAME")),
        Setting::Property => format!("--where {}", name("KEY")),
        Setting::UnknownCells => "--unknown".to_owned(),
        Setting::Resolution => "--resolution".to_owned(),
        Setting::Planar => "--planar".to_owned(),
        _ => return None,
    })
}

#[derive(clap::Args)]
pub struct Threads {
    /// The most threads to use; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
}

impl Threads {
    pub fn start(&self) -> Result<()> {
        // Idle threads spin as they look for work, so more of them than cores starve those that have some.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(cores.min(self.threads.into()))
            .build_global()?)
    }
}
