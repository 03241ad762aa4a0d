//! Maps from files, and maps as files and pictures.

use super::origin::{OriginState, get_origin};
use super::{Map, Placement, TableSelection};
use crate::{
    Extras, FileError, Format, Label, Marker, Opened, Options, Output, Picture, Pose, Report,
    Scene, Vec2,
};
use glam::DVec2;
use raygeom_io::internal::map_bounds;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A labelled point of a [`Map`], such as a spawn point or an address. Markers block nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapMarker {
    /// The marker's position, in the source's coordinates.
    pub position: [f64; 2],
    /// The marker's name, class, layer and properties.
    pub label: Label,
}

/// What a map's file holds besides its objects. Clones of the map share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    report: Report,
    format: Option<Format>,
    markers: Vec<MapMarker>,
    pub regions: Scene<Label>,
    pub tile_size: Option<Vec2>,
    pub grid_corners: Option<[Vec2; 4]>,
    /// The map's own file, if it was opened from disk.
    path: Option<PathBuf>,
    /// The same path, if that is a scene file of which the import left something out.
    pub partial_file: Option<PathBuf>,
    named_files: Vec<PathBuf>,
}

/// Returns the anchor that a scene file implies for an object that has no `anchor` key.
fn get_implied_anchor(pose: Pose) -> Option<[f64; 2]> {
    (pose != Pose::IDENTITY).then_some([0.0; 2])
}

/// Each object of the file is an object of the map, with the same id.
impl From<Opened> for Map {
    fn from(opened: Opened) -> Self {
        let frame = opened.frame;
        let convert_marker = |marker: Marker| MapMarker {
            position: frame.to_file(marker.position),
            label: marker.label,
        };
        let is_blank =
            opened.scene.is_empty() && opened.regions.is_empty() && opened.grid_corners.is_none();
        let mut map = Self { frame, ..opened.scene.into() };
        if is_blank && frame.is_on_earth() {
            map.origin_state = OriginState::Unset;
        }
        map.layers.import(&opened.report.layers);
        let anchors = map.scene.iter().filter_map(|(id, object)| {
            Some((
                id,
                opened.anchors.get(&id.index()).copied().or(get_implied_anchor(object.pose()))?,
            ))
        });
        for (id, anchor) in anchors.collect::<Vec<_>>() {
            map.set_placement(id, Placement { anchor: Some(anchor), pose: None });
        }
        map.source = Arc::new(Source {
            report: opened.report,
            format: Some(opened.format),
            markers: opened.markers.into_iter().map(convert_marker).collect(),
            regions: opened.regions,
            tile_size: opened.tile_size,
            grid_corners: opened.grid_corners,
            path: None,
            partial_file: None,
            named_files: opened.named_files,
        });
        map
    }
}

impl Map {
    /// Opens a scene file or imports a map, with the default [`Options`].
    ///
    /// # Errors
    /// As for [`open`](crate::open).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::open_with(path, &Options::default())
    }

    /// Opens a scene file or imports a map, with options that select what is solid.
    ///
    /// # Errors
    /// As for [`open_with`](crate::open_with).
    pub fn open_with(path: impl AsRef<Path>, options: &Options) -> Result<Self, FileError> {
        let mut map = Self::from(crate::open_with(&path, options)?);
        // The working directory may change before the map is saved.
        let source = Arc::make_mut(&mut map.source);
        source.path = std::path::absolute(path).ok();
        let is_partial = source.format == Some(Format::Scene)
            && source.report.layers.iter().any(|layer| !layer.skipped.is_empty());
        source.partial_file = source.path.clone().filter(|_| is_partial);
        Ok(map)
    }

    /// Saves a scene file atomically. In the file, each part is an object of its own.
    ///
    /// # Errors
    /// If the file cannot be written, or [`check_overwrite`](Self::check_overwrite) refuses it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        self.check_overwrite(path.as_ref(), Output::Scene)?;
        crate::write_atomically(path.as_ref(), |out| self.write(out))
    }

    /// Writes the text of a scene file.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut extras = Extras::default();
        let source = &self.source;
        let convert_marker = |marker: &MapMarker| {
            Marker::new(self.frame.to_scene(marker.position), marker.label.clone())
        };
        extras.markers = source
            .markers
            .iter()
            .map(convert_marker)
            .filter(|marker| marker.position.is_finite())
            .collect();
        extras.regions = source.regions.iter().map(|(_, region)| region.clone()).collect();
        extras.tile_size = source.tile_size;
        extras.grid_corners = source.grid_corners;
        extras.crs = source.report.crs.clone();
        let empty_layers =
            source.report.layers.iter().filter(|layer| layer.objects == 0 && layer.mask != 0);
        extras.layers = empty_layers.map(|layer| (layer.name.clone(), layer.mask)).collect();
        let origin = get_origin(&self.frame);
        for (index, (id, part)) in self.scene.iter().enumerate() {
            let anchor = self.get_placement(self.get_owner(id)).anchor.map_or(origin, DVec2::from);
            if anchor != get_implied_anchor(part.pose()).map_or(origin, DVec2::from) {
                extras.anchors.insert(index, anchor.into());
            }
        }
        let parts: Vec<_> = self.scene.iter().map(|(_, part)| part).collect();
        crate::write_objects(out, &parts, &self.frame, &extras)
    }

    /// Returns a picture of the map, whose objects have their names as tooltips. It takes local coordinates.
    pub fn create_picture(&self) -> Picture<'_> {
        let mut picture = Picture::with_names(&self.scene, &self.frame, |label| &label.name);
        picture.set_bounds(map_bounds(&self.scene));
        picture
    }
}

impl<T> Map<T> {
    /// Checks that writing `output` to `path` would lose no work.
    ///
    /// # Errors
    /// If `path` holds anything but that kind of output, or the map was read from it. The one exception is a scene
    /// file that was loaded whole, which may be saved again.
    pub fn check_overwrite(&self, path: &Path, output: Output) -> Result<(), FileError> {
        let Source { format, named_files, partial_file, .. } = &*self.source;
        let own_file = if *format == Some(Format::Scene) && output == Output::Scene {
            partial_file
        } else {
            &self.source.path
        };
        output.check_overwrite(path, named_files.iter().chain(own_file).map(PathBuf::as_path))
    }

    /// Returns the import report: what each layer contributed, what was skipped, and any warnings.
    pub fn report(&self) -> &Report {
        &self.source.report
    }

    /// Returns the report for editing, as to word its advice or to name the coordinate system that is saved.
    pub fn report_mut(&mut self) -> &mut Report {
        &mut Arc::make_mut(&mut self.source).report
    }

    /// Returns the format that the map was read from, or `None` if it began empty.
    pub fn format(&self) -> Option<Format> {
        self.source.format
    }

    /// Returns the map's labelled points.
    pub fn markers(&self) -> &[MapMarker] {
        &self.source.markers
    }

    /// Adds a table's markers. As in a file, any that is too far to locate is skipped, and `selection` then counts it.
    pub fn add_markers(&mut self, selection: &mut TableSelection) {
        let distant_count = selection
            .markers
            .extract_if(.., |marker| self.locate(marker.position).is_err())
            .count();
        if distant_count > 0 {
            selection.skipped.insert("points that are too far from the rest", distant_count);
        }
        if !selection.markers.is_empty() {
            Arc::make_mut(&mut self.source).markers.extend_from_slice(&selection.markers);
        }
    }

    /// Returns the width and height of one tile or cell, or `None` if the map has none.
    pub fn tile_size(&self) -> Option<Vec2> {
        self.source.tile_size
    }

    /// Returns a copy of the shapes that are not solid, such as triggers or unknown cells, as a map in the same frame.
    pub fn copy_regions(&self) -> Map {
        let Source { tile_size, grid_corners, .. } = *self.source;
        let source = Arc::new(Source { tile_size, grid_corners, ..Source::default() });
        Map { frame: self.frame, source, ..self.source.regions.clone().into() }
    }
}
