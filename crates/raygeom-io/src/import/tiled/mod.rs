//! Tiled maps, in XML or JSON, and worlds of them.
//!
//! A few bytes of a map can stand for millions of shapes. So the layers are first gone through to
//! make a [`plan`] of what is taken, which is held against the limits, and only then are shapes made.

mod data;
mod element;
mod figure;
mod gid;
mod layers;
mod layout;
mod library;
mod map;
mod mark;
mod object;
mod plan;
mod project;
mod properties;
mod tileset;
mod world;

use super::gather::Gather;
use super::importer::{Importer, Input};
use crate::advice::{Advice, Setting};
use crate::contents::Contents;
use crate::error::Result;
use crate::named_files::NamedFiles;
use crate::{Frame, Options, YAxis};
use element::Element;
use glam::DVec2;
use layers::Planner;
use library::Library;
use map::Map;
use mark::Mark;
use std::rc::Rc;

pub(crate) const IMPORTER: Importer = Importer { recognises, read };

fn recognises(input: &Input<'_>) -> bool {
    match &input.json {
        Some(file) => world::is_world(file) || (file.has("layers") && file.has("tilewidth")),
        None => input.root_tag() == Some("map"),
    }
}

fn read(input: Input<'_>, options: &Options, files: &mut NamedFiles<'_>) -> Result<Contents> {
    let mut library = Library::new(input.path, options, files)?;
    let maps = match input.json.filter(world::is_world) {
        Some(world) => world::read(world, input.path, &mut library)?,
        None => {
            let map = Map::new(Element::parse(input.text)?, input.path, &mut library)?;
            vec![(Rc::new(map), DVec2::ZERO)]
        }
    };
    let mut gather = Gather::new(options);
    let (mut plan, has_marks) = Planner::plan(&maps, Mark::Unmarked, &mut library, &mut gather)?;
    if !has_marks && !gather.has_picks() {
        gather = Gather::new(options);
        drop(plan);
        let has_shapes;
        (plan, has_shapes) = Planner::plan(&maps, Mark::Solid, &mut library, &mut gather)?;
        if has_shapes {
            gather
                .warn("nothing in the map is marked as solid, so all its shape objects are taken");
        }
    }
    library.warnings.into_iter().for_each(|warning| gather.warn(warning));
    let tile_size = maps.first().map(|(map, _)| map.layout.cell.as_vec2());
    gather.tile_size = tile_size.filter(|size| size.is_finite());
    plan.carry_out(&mut gather)?;
    let advice = Advice::new(Setting::ExtraLayer, "takes everything on a layer");
    gather.finish(Frame::new(YAxis::Down), advice)
}
