//! Scene files, whole or as far as the options choose.

use super::gather::Gather;
use super::importer::{Importer, Input};
use crate::advice::{Advice, Setting};
use crate::contents::Contents;
use crate::error::Result;
use crate::json::Members;
use crate::named_files::NamedFiles;
use crate::options::Options;
use crate::report::Report;
use crate::scene_file;
use std::collections::BTreeMap;

pub(crate) const IMPORTER: Importer = Importer { recognises, read };

fn recognises(input: &Input<'_>) -> bool {
    match &input.json {
        Some(file) => file.has("raygeom") || (file.has("objects") && !file.has("type")),
        None => input.starts_with(&['{']) && input.has_key("raygeom"),
    }
}

fn read(input: Input<'_>, options: &Options, _: &mut NamedFiles<'_>) -> Result<Contents> {
    let members = input.json.map_or_else(|| Members::of(input.text, input.text), Ok)?;
    let whole = scene_file::read(members)?;
    if !options.selects_objects() {
        return Ok(whole);
    }
    let mut gather = Gather::new(options);
    gather.report = Report { layers: Vec::new(), ..whole.report };
    (gather.tile_size, gather.grid_corners) = (whole.tile_size, whole.grid_corners);
    let mut anchors = BTreeMap::new();
    let mut kept_count = 0;
    for (index, object) in whole.objects.into_iter().enumerate() {
        let layer = gather.layer(&object.data().layer);
        if gather.takes(layer, 1) && gather.admits(layer, object.data(), 1) {
            gather.add_object(layer, object)?;
            anchors.extend(whole.anchors.get(&index).map(|&anchor| (kept_count, anchor)));
            kept_count += 1;
        }
    }
    for marker in whole.markers {
        let layer = gather.layer(&marker.label.layer);
        gather.add_marker(layer, marker.position, marker.label)?;
    }
    for region in whole.regions {
        let layer = gather.layer(&region.data().layer);
        gather.add_region(layer, region)?;
    }
    let advice = Advice::new(Setting::ExtraLayer, "takes another layer");
    Ok(Contents { anchors, ..gather.finish(whole.frame, advice)? })
}
