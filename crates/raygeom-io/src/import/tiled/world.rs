//! A world: maps, each at an offset in pixels.

use super::library::Library;
use super::map::Map;
use crate::error::{Error, Result};
use crate::json::Members;
use crate::limits::{CELLS, Limit, Tally};
use crate::printable::excerpt;
use glam::DVec2;
use regex_lite::Regex;
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const PATTERNS: Limit = Limit::new(100, "patterns in a world");
const ELEMENTS: Limit = Limit::new(20_000_000, "elements in the maps of a world");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    file_name: String,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
}

/// Places each map in the world's folder whose name matches, by the two numbers that it captures.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    #[serde(default)]
    offset_x: f64,
    #[serde(default)]
    offset_y: f64,
}

pub(super) fn is_world(file: &Members<'_>) -> bool {
    file.kind() == Some("world") || file.raw("maps").is_some_and(|maps| maps.contains("fileName"))
}

pub(super) fn read(
    mut world: Members<'_>,
    path: &Path,
    library: &mut Library<'_, '_>,
) -> Result<Vec<(Rc<Map>, DVec2)>> {
    let entries: Vec<Entry> = world.take("maps")?.unwrap_or_default();
    let place =
        |Entry { file_name, x, y }| (library.files.beside(path, &file_name), DVec2::new(x, y));
    let mut places: Vec<_> = entries.into_iter().map(place).collect();
    let patterns: Vec<Pattern> = world.take("patterns")?.unwrap_or_default();
    PATTERNS.check(patterns.len())?;
    for pattern in patterns {
        let files = library.files.list(path.parent().unwrap_or(path)).ok_or_else(|| {
            Error::unsupported(
                "a world with patterns needs its folder to be listed; open it from the disk",
            )
        })?;
        places.extend(pattern.matches(files).map_err(|error| error.at("\"patterns\""))?);
    }

    // A map that is placed many times is read once, but counts each time.
    let mut known = HashMap::<PathBuf, (Rc<Map>, usize)>::new();
    let (mut maps, mut cells, mut elements) =
        (Vec::new(), Tally::new(&CELLS), Tally::new(&ELEMENTS));
    for (path, offset) in places {
        let identity = library.files.identity(&path);
        if !known.contains_key(&identity) {
            let map = library.read(&path, "map", |library, root| Map::new(root, &path, library))?;
            let size = map.root.count();
            known.insert(identity.clone(), (Rc::new(map), size));
        }
        let (map, size) = &known[&identity];
        cells.add(map.cells)?;
        elements.add(*size)?;
        maps.push((map.clone(), offset));
    }
    Ok(maps)
}

impl Pattern {
    fn matches(&self, files: Vec<PathBuf>) -> Result<Vec<(PathBuf, DVec2)>> {
        let invalid = |cause: &str| Error::invalid(cause).at(excerpt(&self.regexp));
        let regex = Regex::new(&self.regexp).map_err(|error| invalid(&error.to_string()))?;
        if regex.captures_len() != 3 {
            return Err(invalid("a pattern must capture two numbers"));
        }
        let scale = DVec2::new(self.multiplier_x.unwrap_or(1.0), self.multiplier_y.unwrap_or(1.0));
        let place = |file: PathBuf| {
            // A pattern need not match the whole name, so it would also find backups and Unity's `.meta` files.
            ["tmx", "tmj", "json", "xml"].contains(&file.extension()?.to_str()?).then_some(())?;
            let captures = regex.captures(file.file_name()?.to_str()?)?;
            let [x, y] = [1, 2].map(|group| captures.get(group)?.as_str().parse::<f64>().ok());
            Some((file, DVec2::new(x?, y?) * scale + DVec2::new(self.offset_x, self.offset_y)))
        };
        Ok(files.into_iter().filter_map(place).collect())
    }
}
