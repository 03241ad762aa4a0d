//! The tilesets, templates and project of a map. Each is read once, and a cycle is an error.

use super::element::Element;
use super::layout::Layout;
use super::mark::{Mark, Marks};
use super::object::MapObject;
use super::project::Project;
use super::properties::PropertyReader;
use super::tileset::{Tile, Tileset, Tilesets};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::NESTING;
use crate::named_files::NamedFiles;
use crate::{Label, Options};
use glam::{DAffine2, DVec2};
use std::collections::HashMap;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// An object may have a class for objects, or the class of its tile.
const OBJECT_CLASSES: &[&str] = &["object", "tile"];

pub(super) struct Library<'f, 'r> {
    pub files: &'f mut NamedFiles<'r>,
    pub properties: PropertyReader,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Rc<MapObject>>,
    /// The files that are being read, outermost first.
    open_files: Vec<PathBuf>,
    /// A number for each class and set of properties that a tile has had, written as JSON.
    kinds: HashMap<String, usize>,
    pub warnings: Vec<String>,
}

impl<'f, 'r> Library<'f, 'r> {
    pub fn new(map: &Path, options: &Options, files: &'f mut NamedFiles<'r>) -> Result<Self> {
        let mut warnings = Vec::new();
        let read = |path: &Path, files: &mut NamedFiles<'_>| {
            Project::parse(&(files.decode)(&files.read(path, "project")?))
                .map_err(|error| error.in_file(path))
        };
        let project = match (&options.tiled_project, &nearest_projects(map, files)[..]) {
            (Some(path), _) => read(path, files)?,
            (None, []) => Project::default(),
            (None, [first, others @ ..]) => {
                if !others.is_empty() {
                    let name = first.display();
                    warnings.push(format!("one folder has several projects, and {name} is taken"));
                }
                // The map does not name this file, and may not belong to it.
                read(first, files).unwrap_or_else(|error| {
                    warnings.push(format!("{error}, so the defaults of classes are not known"));
                    Project::default()
                })
            }
        };
        Ok(Self {
            open_files: vec![files.identity(map)],
            files,
            properties: PropertyReader::new(project),
            tilesets: HashMap::new(),
            templates: HashMap::new(),
            kinds: HashMap::new(),
            warnings,
        })
    }

    pub fn read<T>(
        &mut self,
        path: &Path,
        what: &str,
        interpret: impl FnOnce(&mut Self, Element) -> Result<T>,
    ) -> Result<T> {
        let identity = self.files.identity(path);
        if self.open_files.contains(&identity) {
            return Err(Error::invalid(format!(
                "the {what} {} leads back to itself, in a cycle",
                path.display()
            )));
        }
        NESTING.check(self.open_files.len())?;
        let bytes = self.files.read(path, what)?;
        self.open_files.push(identity);
        let outcome =
            Element::parse(&(self.files.decode)(&bytes)).and_then(|root| interpret(self, root));
        self.open_files.pop();
        outcome.map_err(|error| error.in_file(path))
    }

    /// The tilesets that an element of `file` holds or names. One that is missing is an error only
    /// once a tile of it is needed.
    pub fn tilesets_of(&mut self, element: &Element, file: &Path) -> Result<Tilesets> {
        let tilesets = element.all("tileset").map(|tileset| {
            let found = match self.tileset(tileset, file) {
                Err(error) if error.kind() == ErrorKind::Io(NotFound) && error.path().is_none() => {
                    Err(error.to_string())
                }
                other => Ok(other?),
            };
            Ok((tileset.required_whole("firstgid")?, found))
        });
        Ok(Tilesets::new(tilesets.collect::<Result<_>>()?, file))
    }

    fn tileset(&mut self, element: &Element, file: &Path) -> Result<Rc<Tileset>> {
        let Some(path) = element.get("source").map(|source| self.files.beside(file, source)) else {
            let tileset =
                element.required("tilewidth").and_then(|_| self.read_tileset(element, file));
            return tileset.map(Rc::new).map_err(|error| error.at(element.place("tileset")));
        };
        let identity = self.files.identity(&path);
        if let Some(tileset) = self.tilesets.get(&identity) {
            return Ok(tileset.clone());
        }
        let tileset = self.read(&path, "tileset", |library, root| library.tileset(&root, &path))?;
        self.tilesets.insert(identity, tileset.clone());
        Ok(tileset)
    }

    fn read_tileset(&mut self, element: &Element, file: &Path) -> Result<Tileset> {
        let size = element.pair(["tilewidth", "tileheight"])?;
        let (layout, mut tiles) = (Layout::of_tileset(element)?, HashMap::new());
        for tile in element.all("tile") {
            let id = tile.required_whole("id")?;
            let tile = self.read_tile(tile, size, layout, file);
            tiles.insert(id, tile.map_err(|error| error.at(format_args!("tile {id}")))?);
        }
        let plain = Tile { size, kind: self.kind_of(&Label::default()), ..Tile::default() };
        Tileset::new(element, tiles, plain)
    }

    fn read_tile(
        &mut self,
        tile: &Element,
        usual_size: DVec2,
        layout: Layout,
        file: &Path,
    ) -> Result<Tile> {
        let image_size =
            tile.child("image").map_or(tile.pair(["imagewidth", "imageheight"]), |image| {
                image.pair(["width", "height"])
            })?;
        let sizes = [tile.pair(["width", "height"])?, image_size, usual_size];
        let size = sizes.into_iter().find(|size| size.min_element() > 0.0).unwrap_or(DVec2::ONE);
        // An isometric tile's shapes lie on a cell at the foot of its image.
        let foot = DAffine2::from_translation(
            DVec2::Y * if layout.is_isometric() { size.y - layout.cell.y } else { 0.0 },
        );

        let (mut figures, mut from_shapes) = (Vec::new(), Mark::Unmarked);
        for element in tile.all("objectgroup").flat_map(|group| group.all("object")) {
            let object = match self.object(element, file) {
                Err(error)
                    if error.path().is_none()
                        && matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Io(NotFound)) =>
                {
                    let place =
                        format!("tile {}: object {:.20}", tile.word("id"), element.word("id"));
                    self.warnings
                        .push(format!("{}, so it is skipped", error.at(place).in_file(file)));
                    continue;
                }
                other => other?,
            };
            match object.figure() {
                Some(_) if self.mark_of(&object, &Tile::default()) == Mark::Passable => {
                    from_shapes = Mark::Passable;
                }
                Some(figure) => {
                    figures.push((
                        figure,
                        foot * layout.place_figure(object.position, object.degrees),
                    ));
                }
                None => {}
            }
        }
        let (class_name, own_properties) =
            (tile.class().unwrap_or_default(), self.properties.own(tile)?);
        let own_marks = Marks::new(tile.word("name"), class_name, &own_properties)
            .implying(if figures.is_empty() { from_shapes } else { Mark::Solid });
        let class = self.properties.project.class(class_name, &["tile"]);
        let mark = own_marks.over(class.marks).result();
        let properties = own_properties.over(&class.members, &mut self.properties.copied_bytes)?;
        let label = Label { class: class_name.to_owned(), properties, ..Label::default() };
        let (kind, figures) = (self.kind_of(&label), figures.into());
        Ok(Tile { mark, label, own_marks, own_properties, kind, size, figures })
    }

    /// Whether a layer or a group is solid.
    pub fn mark_of_layer(&mut self, layer: &Element) -> Result<Mark> {
        let class = layer.class().unwrap_or_default();
        let own = Marks::new(layer.word("name"), class, &self.properties.own(layer)?);
        Ok(own.over(self.properties.project.class(class, &["layer"]).marks).result())
    }

    /// Whether an object that shows this tile is solid.
    pub fn mark_of(&self, object: &MapObject, tile: &Tile) -> Mark {
        let class = self.properties.project.class(object.class_or(tile), OBJECT_CLASSES);
        let marks = object.marks.over(tile.own_marks).over(class.marks);
        marks.implying(tile.own_marks.implied()).result()
    }

    /// The label of an object that shows this tile. Its properties resolve in Tiled's order: its own, its
    /// template's, its tile's, and then its class's.
    pub fn label_of(&mut self, object: &MapObject, tile: &Tile) -> Result<Label> {
        let (id, class) = (object.id.clone(), object.class_or(tile).to_owned());
        let mut properties = self.properties.project.class(&class, OBJECT_CLASSES).members.clone();
        for nearer in object.properties.iter().chain([&tile.own_properties]).rev() {
            properties = nearer.over(&properties, &mut self.properties.copied_bytes)?;
        }
        let name =
            if object.name.is_empty() { format!("object {id}") } else { object.name.to_string() };
        Ok(Label { name, class, id, properties, ..Label::default() })
    }

    /// An object of `file`, with what its template adds.
    pub fn object(&mut self, element: &Element, file: &Path) -> Result<MapObject> {
        let template = element
            .get("template")
            .map(|name| self.template(&self.files.beside(file, name)))
            .transpose()?;
        MapObject::new(element, self.properties.own(element)?, &template.unwrap_or_default())
    }

    fn template(&mut self, path: &Path) -> Result<Rc<MapObject>> {
        let identity = self.files.identity(path);
        if let Some(template) = self.templates.get(&identity) {
            return Ok(template.clone());
        }
        let template = self.read(path, "template", |library, root| {
            let element =
                root.child("object").ok_or_else(|| Error::invalid("the template has no object"))?;
            let (object, own) =
                (library.object(element, path)?, Rc::new(library.tilesets_of(&root, path)?));
            Ok(Rc::new(MapObject { tilesets: object.tilesets.clone().or(Some(own)), ..object }))
        })?;
        self.templates.insert(identity, template.clone());
        Ok(template)
    }

    fn kind_of(&mut self, label: &Label) -> usize {
        let (text, next) = (
            serde_json::to_string(&(&label.class, &label.properties)).unwrap_or_default(),
            self.kinds.len(),
        );
        *self.kinds.entry(text).or_insert(next)
    }
}

/// The project files in the map's folder, or else in the nearest folder above it that has any.
fn nearest_projects(map: &Path, files: &NamedFiles<'_>) -> Vec<PathBuf> {
    let projects_in = |folder: &Path| {
        let mut paths = files.list(folder)?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "tiled-project"));
        Some(paths).filter(|paths| !paths.is_empty())
    };
    files.identity(map).ancestors().skip(1).find_map(projects_in).unwrap_or_default()
}
