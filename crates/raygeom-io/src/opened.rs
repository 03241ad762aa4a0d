use crate::atomic::write_buffered;
use crate::contents::Contents;
use crate::crs::Crs;
use crate::error::Error;
use crate::formats::Format;
use crate::frame::Frame;
use crate::framing::unit_of;
use crate::label::{Label, Marker};
use crate::report::Report;
use crate::scene_file::{Extras, objects_of, save_objects, write_objects};
use raygeom_scene::{BuildOptions, Scene, Split, Vec2};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The result of opening a scene file or a map: the scene, its coordinate frame and an import
/// report.
///
/// ```
/// use raygeom_io::{Format, Options};
/// use raygeom_scene::Ray;
/// use std::io::ErrorKind;
///
/// let file = r#"{"raygeom": 1, "objects": [{"box": [4, -1, 5, 1], "name": "door"}]}"#;
/// let no_files = |_: &_| Err(ErrorKind::NotFound.into());
/// let level = raygeom_io::open_bytes("level.json", file, &Options::default(), no_files)?;
/// assert_eq!(level.format, Format::Scene);
///
/// let hit = level.scene.cast(&Ray::new([0.0, 0.0], [1.0, 0.0])?).unwrap();
/// assert_eq!(level.scene[hit.object].data().name, "door");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opened {
    /// The solid objects, each with a [`Label`] as its data. Ids are in the file's order.
    pub scene: Scene<Label>,
    /// The conversion between the file's coordinates and the scene's.
    pub frame: Frame,
    /// The import report: what each layer contributed, what was skipped, and any warnings.
    pub report: Report,
    /// The format that the file was detected to have.
    pub format: Format,
    /// The map's labelled points, such as spawn points. They come from every layer, whichever
    /// layers the options select.
    pub markers: Vec<Marker>,
    /// The map's non-solid shapes, as a separate scene that supports every query.
    ///
    /// These are a Tiled map's triggers and paths, or a ROS map's unknown cells unless the options
    /// make them solid. They block nothing in [`scene`](Self::scene).
    pub regions: Scene<Label>,
    /// The width and height of one tile or cell, in scene units, or `None` if the map has no tiles
    /// or cells.
    pub tile_size: Option<Vec2>,
    /// The corners of a ROS map's image or another grid of cells, in scene coordinates, or `None`
    /// for other maps.
    ///
    /// The order is: start of the first row, end of the first row, end of the last row, start of
    /// the last row.
    pub grid_corners: Option<[Vec2; 4]>,
    /// The paths of the other files that the import read: a world's maps, tilesets, templates, a
    /// Tiled project or an image.
    pub named_files: Vec<PathBuf>,
    /// The `anchor` of each object of a scene file that has one, by the object's index: the source position that its
    /// local shape is measured from. Queries do not depend on it.
    pub anchors: BTreeMap<usize, [f64; 2]>,
}

impl Opened {
    pub(crate) fn new(contents: Contents, format: Format, named_files: Vec<PathBuf>) -> Self {
        let Contents {
            objects,
            frame,
            mut report,
            markers,
            regions,
            tile_size,
            grid_corners,
            anchors,
        } = contents;
        report.unit = unit_of(&frame, report.crs.as_deref().and_then(Crs::named));
        let scene = Scene::build_with(objects, get_map_build_options());
        Self {
            scene,
            frame,
            report,
            format,
            markers,
            regions: Scene::build(regions),
            tile_size,
            grid_corners,
            named_files,
            anchors,
        }
    }

    /// Returns the mask for [`Query::layers`](raygeom_scene::Query::layers) that selects the layer
    /// with this name, ignoring case.
    ///
    /// Returns `None` if the file has no such layer, and `Some(0)` if an imported layer contributed
    /// no objects.
    pub fn layer_mask(&self, name: &str) -> Option<u64> {
        find_layer_mask(self.report.layers.iter().map(|layer| (&*layer.name, layer.mask)), name)
    }

    /// Saves a raygeom scene file with the objects, frame, markers, regions, tile size, grid
    /// corners and coordinate system name.
    ///
    /// The save is atomic: if it fails or is interrupted, an existing file is left intact.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        save_objects(path.as_ref(), objects_of(&self.scene), &self.frame, &Extras::of(self))
    }

    /// Writes a raygeom scene file to any writer, with the objects, frame, markers, regions, tile
    /// size, grid corners and coordinate system name.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        write_buffered(out, |out| {
            write_objects(out, &objects_of(&self.scene), &self.frame, &Extras::of(self))
        })
    }
}

impl Extras {
    /// Returns those of a file that has been opened.
    pub fn of(opened: &Opened) -> Self {
        Self {
            markers: opened.markers.clone(),
            regions: objects_of(&opened.regions).into_iter().cloned().collect(),
            tile_size: opened.tile_size,
            grid_corners: opened.grid_corners,
            layers: (opened
                .report
                .layers
                .iter()
                .filter(|layer| layer.objects == 0 && layer.mask != 0))
            .map(|layer| (layer.name.clone(), layer.mask))
            .collect(),
            crs: opened.report.crs.clone(),
            anchors: opened.anchors.clone(),
        }
    }
}

/// Returns the BVH options for a map. Maps mix long walls with fine detail, so queries repay the slower build.
pub fn get_map_build_options() -> BuildOptions {
    BuildOptions::default().with_split(Split::Perimeter)
}

/// Returns the union of the masks of the `layers` that have this name, ignoring case, or `None` if none has it.
pub fn find_layer_mask<'a>(
    layers: impl Iterator<Item = (&'a str, u64)>,
    name: &str,
) -> Option<u64> {
    let name = name.to_lowercase();
    let matches = layers.filter(|(layer_name, _)| layer_name.to_lowercase() == name);
    matches.map(|(_, mask)| mask).reduce(|union, mask| union | mask)
}
