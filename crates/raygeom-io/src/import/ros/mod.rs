//! ROS occupancy maps: a YAML file that describes an image. Pixels are read as Nav2's map server reads them.

mod image;
mod yaml;

use super::importer::{Importer, Input};
use super::occupancy::{FirstRow, Occupancy, OccupancyGrid, USUAL_FREE, USUAL_OCCUPIED};
use crate::advice::{Advice, Setting};
use crate::contents::Contents;
use crate::error::{Error, Result};
use crate::named_files::NamedFiles;
use crate::options::Options;
use image::Image;
use yaml::Yaml;

pub(crate) const IMPORTER: Importer = Importer { recognises, read };

/// The shade that `map_saver` gives to unknown cells.
const UNKNOWN_GREY: u8 = 205;

fn recognises(input: &Input<'_>) -> bool {
    match &input.json {
        // JSON is YAML too. A Universal VTT map has both keys, but its resolution is an object.
        Some(keys) => {
            keys.has("image") && keys.raw("resolution").is_some_and(|value| !value.starts_with('{'))
        }
        None if input.starts_with(&['<']) => false,
        None if input.starts_with(&['{']) => input.has_key("image") && input.has_key("resolution"),
        None => input.is_image() || input.has_line("image:") || input.has_key("resolution"),
    }
}

fn read(input: Input<'_>, options: &Options, files: &mut NamedFiles<'_>) -> Result<Contents> {
    if input.is_image() {
        return read_bare_image(input.bytes, options);
    }
    let yaml = Yaml::parse(input.text)?;
    let resolution = yaml.number("resolution")?;
    if resolution <= 0.0 {
        return Err(yaml.error("resolution", "it must be above zero"));
    }
    let ([x, y, yaw], legend) = (yaml.origin()?, Legend::of(&yaml)?);
    let image_name = yaml.image.as_ref().ok_or_else(|| yaml.error("image", "it is missing"))?;
    let image_path = files.beside(input.path, image_name);
    let image = Image::decode(&files.read(&image_path, "image")?)
        .map_err(|error| error.in_file(&image_path))?;
    let grid = legend.grid(image).with_cell_size(resolution).with_origin([x, y], yaw);
    let mut contents = grid.into_contents(options, FirstRow::AtTop)?;
    if legend.occupied > 1.0 {
        contents.report.warn(format!(
            "no cell can reach an occupied_thresh of {}, since it is a share from 0 to 1",
            legend.occupied
        ));
    }
    Ok(contents)
}

fn read_bare_image(bytes: &[u8], options: &Options) -> Result<Contents> {
    let resolution = options.resolution.ok_or_else(|| {
        Error::unsupported(
            "this is an image. If it is a ROS map, open the .yaml file that names it",
        )
        .with_advice(Advice::new(Setting::Resolution, "opens it alone, given a pixel's width"))
    })?;
    let legend = Legend {
        mode: Mode::Trinary,
        is_negated: false,
        free: USUAL_FREE,
        occupied: USUAL_OCCUPIED,
    };
    let grid = legend.grid(Image::decode(bytes)?).with_cell_size(resolution);
    grid.into_contents(options, FirstRow::AtTop)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// A shade between the thresholds is unknown.
    Trinary,
    /// A shade between the thresholds is partly occupied, and only transparency means unknown.
    Scale,
    /// A shade is the occupancy in percent, and one above 100 is unknown.
    Raw,
}

/// What each shade of grey stands for.
struct Legend {
    mode: Mode,
    is_negated: bool,
    free: f64,
    occupied: f64,
}

impl Legend {
    fn of(yaml: &Yaml) -> Result<Self> {
        let mode = match yaml.word("mode")?.map(|word| word.to_lowercase()).as_deref() {
            None | Some("trinary") => Mode::Trinary,
            Some("scale") => Mode::Scale,
            Some("raw") => Mode::Raw,
            _ => return Err(yaml.error("mode", "expected trinary, scale or raw")),
        };
        let (occupied, free) = (yaml.number("occupied_thresh")?, yaml.number("free_thresh")?);
        Ok(Self { mode, is_negated: yaml.flag("negate")?, free, occupied })
    }

    /// The arithmetic is in `f32`, as Nav2's is, so that a shade on a threshold falls the same way.
    fn occupancy(&self, shade: u8) -> Occupancy {
        let share = match self.mode {
            Mode::Raw if shade > 100 => return Occupancy::Unknown,
            Mode::Raw => f32::from(shade) / 100.0,
            _ if self.is_negated => f32::from(shade) / 255.0,
            _ => 1.0 - f32::from(shade) / 255.0,
        };
        match Occupancy::of_share(share, self.free, self.occupied) {
            Occupancy::Partial if self.mode == Mode::Trinary => Occupancy::Unknown,
            // Some versions of Nav2 save a `free_thresh` of 0.25, which would read their own grey as free.
            Occupancy::Free if self.mode == Mode::Trinary && shade == UNKNOWN_GREY => {
                Occupancy::Unknown
            }
            other => other,
        }
    }

    fn grid(&self, image: Image) -> OccupancyGrid {
        let of_shade: [_; 256] = std::array::from_fn(|shade| self.occupancy(shade as u8));
        let width = image.width();
        let cells = image.into_cells(|shade, is_opaque| {
            if is_opaque || self.mode == Mode::Raw {
                of_shade[usize::from(shade)]
            } else {
                Occupancy::Unknown
            }
        });
        OccupancyGrid::new(width, cells)
    }
}
