//! Formats that people have but raygeom does not read. Each is refused by name, with a way to convert it.

use crate::advice::{Advice, Setting};
use crate::error::{Error, Result};
use crate::import::importer::Input;
use crate::json::Members;

fn refusal(format: &str, remedy: &str) -> Error {
    Error::unsupported(format!("this is {format}, which raygeom does not read. {remedy}"))
}

/// Refuses a format that GDAL can convert. `arguments` are those of `ogr2ogr` after the output.
fn convertible(format: &str, arguments: &str) -> Error {
    let remedy = "Save it as GeoJSON in QGIS, or with GDAL: ogr2ogr map.geojson";
    refusal(format, &format!("{remedy} {arguments}"))
}

fn open_street_map(form: &str) -> Error {
    convertible(&format!("OpenStreetMap data in {form}"), "FILE multipolygons")
}

fn dxf() -> Error {
    convertible("a DXF drawing", "FILE")
        .with_advice(Advice::new(Setting::Planar, "then opens that"))
}

fn tiled_part() -> Error {
    Error::unsupported("this is a Tiled tileset, template or project; open the map that uses it")
}

/// Refuses a binary format by its signature.
pub(crate) fn refuse_binary(bytes: &[u8]) -> Result<()> {
    let starts = |signature: &str| bytes.starts_with(signature.as_bytes());
    Err(match bytes {
        [0, 0, 0x27, 0x0a, ..] => convertible("a shapefile", "FILE.shp"),
        _ if starts("SQLite format 3\0") => {
            convertible("a GeoPackage or another SQLite database", "FILE LAYER")
        }
        _ if starts("fgb\x03") => convertible("FlatGeobuf", "FILE"),
        _ if starts("PAR1") => convertible("Parquet", "FILE"),
        [0, 0, 0, _, 0x0a, 9, rest @ ..] if rest.starts_with(b"OSMHeader") => {
            open_street_map("PBF")
        }
        _ if starts("AutoCAD Binary DXF") => dxf(),
        _ if starts("AC10") => refusal("a DWG drawing", "Export it as SVG"),
        _ if starts("%PDF-") => refusal("a PDF", "Save its page as SVG, for instance in Inkscape"),
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
            refusal("a compressed file", "Unpack it first")
        }
        [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] | [b'G', b'I', b'F', b'8', ..] => {
            refusal("a TIFF or GIF image", "Save it as PNG")
        }
        _ => return Ok(()),
    })
}

/// Refuses a text format, once no importer has recognised the file.
pub(crate) fn refuse_text(input: &Input<'_>) -> Result<()> {
    if let Some(members) = &input.json {
        return refuse_json(members);
    }
    let text = input.text.trim_start();
    Err(match input.root_tag() {
        Some("tileset" | "template") => tiled_part(),
        Some("osm") => open_street_map("XML"),
        Some("kml") => convertible("KML", "FILE"),
        None if input.has_line("SECTION") && (text.starts_with('0') || text.starts_with("999")) => {
            dxf()
        }
        None if text.lines().take(2).any(has_wkt) => convertible(
            "well-known text (WKT)",
            "FILE.csv, where that has the geometries in a column named WKT",
        ),
        _ => return Ok(()),
    })
}

fn refuse_json(members: &Members<'_>) -> Result<()> {
    let has_any = |keys: &[&str]| keys.iter().any(|key| members.has(key));
    Err(match members.kind() {
        Some("tileset" | "template") => tiled_part(),
        _ if members.has("propertyTypes") => tiled_part(),
        Some("Topology") => convertible("TopoJSON", "FILE"),
        _ if has_any(&["__header__", "jsonVersion", "layerInstances"]) => refusal(
            "an LDtk project or level",
            "Turn on the export to Tiled in LDtk's project settings, and open a .tmx file that it writes",
        ),
        _ if has_any(&["osm3s", "elements"]) => refusal(
            "OpenStreetMap data in Overpass JSON",
            "Export it as GeoJSON from Overpass Turbo, or convert it with osmtogeojson",
        ),
        _ if members.has("line_of_sight") => refusal(
            "a Universal VTT map",
            "Its walls are the lists in \"line_of_sight\"; write each as a polyline in a scene file",
        ),
        _ => return Ok(()),
    })
}

/// Whether a line has a WKT geometry, by itself or in a cell of a table.
fn has_wkt(line: &str) -> bool {
    let start = line.chars().take(1000).collect::<String>().to_uppercase();
    let before_bracket = start.split_once('(').map_or("", |(before, _)| before);
    let keyword = before_bracket.trim_end_matches([' ', 'Z', 'M']);
    ["POLYGON", "LINESTRING", "POINT", "GEOMETRYCOLLECTION"]
        .iter()
        .any(|end| keyword.ends_with(end))
}

/// Says as much as can be said of a file in no known format.
pub(crate) fn describe(input: &Input<'_>) -> Result<String> {
    let text = input.text.trim_start();
    Ok(match input.root_tag() {
        Some(tag) => format!("XML that starts with <{tag:.40}>"),
        None if text.starts_with('{') => {
            let members = Members::of(input.text, input.text)?.members;
            let keys: Vec<_> =
                members.iter().take(6).map(|(key, _)| format!("{key:.40}")).collect();
            format!("JSON with the keys {keys:?}")
        }
        None if input.is_image() => "an image".to_owned(),
        None if text.is_empty() => return Err(Error::invalid("the file is empty")),
        None => {
            let first: String = text.chars().take_while(|&c| c != '\n').take(40).collect();
            format!("a file of unknown kind, which starts with {first:?}")
        }
    })
}
