//! Opening a file, by handing it to the reader for its kind.

use crate::contents::Contents;
use crate::error::{Error, Result};
use crate::foreign::refuse_binary;
use crate::formats::{Format, recognise};
use crate::import::importer::{Input, is_image};
use crate::import::occupancy::{FirstRow, OccupancyGrid};
use crate::named_files::NamedFiles;
use crate::opened::Opened;
use crate::options::Options;
use crate::source::{decode, read_bytes};
use std::io;
use std::path::Path;

/// Opens a scene file or imports a map, with the default [`Options`].
///
/// The format is detected from the content: a raygeom scene file, Tiled, GeoJSON, SVG, a ROS map or
/// a Moving AI grid. The file's own names and properties decide what is solid.
///
/// # Errors
/// If the file, or one that it refers to, is unreadable, malformed, in an unsupported format or
/// over a size limit, or if a map has nothing solid.
pub fn open(path: impl AsRef<Path>) -> Result<Opened, Error> {
    open_with(path, &Options::default())
}

/// Opens a scene file or imports a map, with options that select what is imported as solid. The
/// format is detected from the content.
///
/// # Errors
/// If the file, or one that it refers to, is unreadable, malformed, in an unsupported format or
/// over a size limit. Also if the options name a layer that the file lacks, or a map has nothing
/// solid and [`Options::allowing_empty`] is not set.
pub fn open_with(path: impl AsRef<Path>, options: &Options) -> Result<Opened, Error> {
    let path = path.as_ref();
    read_bytes(path)
        .and_then(|bytes| read(path, bytes, options, NamedFiles::new(None, decode)))
        .map_err(|error| error.in_file(path))
}

/// Opens a scene file or imports a map from memory, without accessing the disk. The format is
/// detected from the content.
///
/// `path` names the file in errors. `read_named` is called to read each tileset, template or image
/// that the map refers to, with that reference resolved against the folder of `path`.
///
/// ```
/// use raygeom_io::Options;
/// use std::io::ErrorKind;
///
/// let level = r#"{"raygeom": 1, "objects": [{"box": [0, 0, 4, 1]}]}"#;
/// let no_files = |_: &_| Err(ErrorKind::NotFound.into());
/// let opened = raygeom_io::open_bytes("level.json", level, &Options::default(), no_files)?;
/// assert_eq!(opened.scene.len(), 1);
/// # Ok::<(), raygeom_io::Error>(())
/// ```
///
/// # Errors
/// If `read_named` fails for a file that is needed, or any file is malformed, in an unsupported
/// format or over a size limit. Also if the options name a layer that the file lacks, or a map has
/// nothing solid and [`Options::allowing_empty`] is not set.
pub fn open_bytes(
    path: impl AsRef<Path>,
    bytes: impl Into<Vec<u8>>,
    options: &Options,
    mut read_named: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Opened, Error> {
    let (path, files) = (path.as_ref(), NamedFiles::new(Some(&mut read_named), decode));
    read(path, bytes.into(), options, files).map_err(|error| error.in_file(path))
}

/// Opens a file in memory as [`open_bytes`] does, if every file is in UTF-8 with no byte-order mark.
/// That leaves 280 KB of other encodings out of a WebAssembly module.
///
/// # Errors
/// As for [`open_bytes`].
pub fn open_utf8(
    path: &Path,
    bytes: Vec<u8>,
    options: &Options,
    mut read_named: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Opened, Error> {
    let files = NamedFiles::new(Some(&mut read_named), String::from_utf8_lossy);
    read(path, bytes, options, files).map_err(|error| error.in_file(path))
}

fn read(
    path: &Path,
    bytes: Vec<u8>,
    options: &Options,
    mut files: NamedFiles<'_>,
) -> Result<Opened> {
    let (format, contents) = import(path, &bytes, options, &mut files)?;
    // The file may be large, and so is the scene about to be built.
    drop(bytes);
    Ok(Opened::new(contents, format, files.paths))
}

fn import(
    path: &Path,
    bytes: &[u8],
    options: &Options,
    files: &mut NamedFiles<'_>,
) -> Result<(Format, Contents)> {
    refuse_binary(bytes)?;
    let text = (files.decode)(if is_image(bytes) { &[] } else { bytes });
    let input = Input::new(path, bytes, &text);
    let (format, importer) = recognise(&input)?;
    let mut contents = (importer.read)(input, options, files)?;
    if options.resolution.is_some() && !is_image(bytes) {
        contents
            .report
            .warn(format!("a resolution is for a bare image, and is ignored for this {format}"));
    }
    Ok((format, contents))
}

impl OccupancyGrid {
    /// Converts the grid to a scene in which occupied cells are solid. By default, adjacent cells
    /// are merged into rectangles.
    ///
    /// # Errors
    /// If the cells do not fill whole rows, there are over 2²⁸ of them, the origin is not finite,
    /// or the cell size is not finite and positive. Also if the options name a missing layer, or
    /// select layers or properties that leave nothing solid.
    pub fn open(self, options: &Options) -> Result<Opened, Error> {
        Ok(Opened::new(self.into_contents(options, FirstRow::AtOrigin)?, Format::Grid, Vec::new()))
    }
}
