//! Adding geometries.

use crate::arrays::{Array, Column, read};
use crate::errors::{convert_file_error, create_value_error, get_cause, get_keyword};
use crate::files::convert_markers;
use crate::geometries::Parts;
use crate::scene::Scene;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use raygeom::{
    AddOptions, Crs, Extent, Feature, Geometry, Label, MapError, Properties, TableSelection,
    select_solids,
};
use serde_json::json;

/// What some geometries are, and where they go. It mirrors the Python class of the same name.
#[derive(FromPyObject)]
pub struct Batch {
    argument: String,
    layer: String,
    /// The PROJ string of their coordinate system, if the scene is to take that on.
    crs: Option<String>,
    /// True if they are a table, whose rows their labels then have.
    is_table: bool,
    /// For a `GeoDataFrame`, the tags of its rows as a JSON list.
    tags: Option<String>,
}

impl Batch {
    fn select_solids(&self, features: &mut [Feature]) -> PyResult<TableSelection> {
        let Some(tags) = &self.tags else { return Ok(TableSelection::default()) };
        let tags = Properties::parse_rows(tags).map_err(convert_file_error)?;
        let selection = select_solids(features, tags).map_err(|error| {
            PyValueError::new_err(format!(
                "geometries: {}; pass the table's .geometry to take them all",
                get_cause(error)
            ))
        })?;
        if !selection.skipped.is_empty() && features.iter().all(|feature| feature.parts.is_empty())
        {
            return Err(PyValueError::new_err(format!(
                "geometries: no row is solid by its OpenStreetMap tags: {}; pass the table's .geometry to take them all",
                describe_skipped(&selection)
            )));
        }
        Ok(selection)
    }

    fn convert_error(&self, error: MapError) -> PyErr {
        let argument = match error.parameter() {
            "pose" => "poses",
            "layer" => "layer",
            _ => &self.argument,
        };
        let row = error.index().map_or_default(|row| format!(": row {row}"));
        create_value_error(&format!("{argument}{row}"))(error)
    }
}

fn describe_skipped(selection: &TableSelection) -> String {
    let counts =
        selection.skipped.iter().map(|(reason, count)| format!("skipped {count} ({reason})"));
    counts.collect::<Vec<_>>().join("; ")
}

/// Adds the geometries under new indices. Returns the first of those and, as JSON, anything else that there is to report.
#[pyfunction]
pub fn add(
    scene: &Scene,
    parts: Parts<'_>,
    poses: Option<Array<'_, f64>>,
    batch: Batch,
) -> PyResult<(i64, Option<String>)> {
    let poses = poses.as_ref().map(read).transpose()?;
    let poses = poses.as_ref().map(|array| Column::new("poses", array)).transpose()?;
    let mut label = Label::default();
    label.layer.clone_from(&batch.layer);
    let create_feature = |(row, parts)| {
        let mut feature = Feature::from_parts(parts, label.clone());
        feature.data.row = batch.is_table.then_some(row as u32);
        feature.pose = poses.map(|poses| poses.get(row));
        feature
    };
    let mut features: Vec<_> =
        parts.to_geometries()?.into_iter().enumerate().map(create_feature).collect();
    let mut selection = batch.select_solids(&mut features)?;
    let geometries = features.iter().filter(|_| batch.is_table).flat_map(|feature| &feature.parts);
    let positions: Vec<_> = geometries.flat_map(Geometry::positions).collect();

    let mut options = AddOptions::default();
    options.layer = Some(&batch.layer);
    options.crs = batch.crs.as_deref().and_then(Crs::named);
    let added = scene.edit(|world| {
        let first_index = world.next_index;
        let report = world.add(features, &options)?;
        world.map.add_markers(&mut selection);
        Ok((first_index, report, *world.map.frame()))
    });
    let (first_index, mut report, frame) = added.map_err(|error| batch.convert_error(error))?;
    report.word_advice(get_keyword::<false>);
    let describe = || {
        json!({
            "warnings": report.warnings,
            "unit": report.unit,
            "skipped": describe_skipped(&selection),
            "markers": convert_markers(&selection.markers),
            "corners": Extent::enclose(positions.iter().copied(), &frame).map(|extent| extent.corners()),
        })
    };
    let has_details = batch.is_table || batch.crs.is_some() || !report.warnings.is_empty();
    Ok((first_index, has_details.then(|| describe().to_string())))
}

/// True if a table's column of this name can decide which rows are solid.
#[pyfunction]
pub fn is_tag_key(key: &str) -> bool {
    raygeom::is_tag_key(key)
}
