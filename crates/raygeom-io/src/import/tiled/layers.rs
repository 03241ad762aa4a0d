//! Going through a map's layers, to decide what is taken.

use super::data::{self, Chunk};
use super::element::Element;
use super::figure::{Figure, Outline};
use super::gid::Gid;
use super::library::Library;
use super::map::Map;
use super::mark::Mark;
use super::object::MapObject;
use super::plan::{Plan, Tiles};
use super::tileset::Tile;
use crate::advice::{Advice, Setting};
use crate::error::{Error, ErrorKind, Result};
use crate::import::gather::{Gather, Layer};
use crate::import::names::suggests_region;
use crate::printable::excerpt;
use glam::{DAffine2, DVec2};
use raygeom_scene::Pose;
use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind::NotFound;
use std::rc::Rc;

/// What a layer has from itself, and from the groups and the map round it.
#[derive(Clone, Copy)]
struct Context<'m> {
    map: &'m Map,
    offset: DVec2,
    /// How fast it scrolls, as a multiple of the camera's speed.
    parallax: DVec2,
    mark: Mark,
    is_picked: bool,
    layer_name: &'m str,
}

/// The tiles of one layer, counted by why they are solid or not.
#[derive(Default)]
struct Census {
    /// Those that only a collision polygon makes solid.
    slopes: usize,
    other_solids: usize,
    unmarked: usize,
}

/// True if an object that was not taken is a region: it is not solid, and is not scenery.
fn is_region(own: Mark, context: Context<'_>) -> bool {
    own.max(context.mark) != Mark::Solid && context.parallax == DVec2::ONE
}

pub(super) struct Planner<'m, 'a, 'f, 'r, 'g> {
    library: &'a mut Library<'f, 'r>,
    gather: &'a mut Gather<'g>,
    plan: Plan<'m>,
    /// What a shape object is, if nothing says.
    usual_mark: Mark,
    /// Whether anything has been solid by its marks, whatever the options made of it.
    has_solids: bool,
}

impl<'m, 'a, 'f, 'r, 'g> Planner<'m, 'a, 'f, 'r, 'g> {
    /// The plan for maps at their offsets, and whether anything in them is solid.
    pub fn plan(
        maps: &'m [(Rc<Map>, DVec2)],
        usual_mark: Mark,
        library: &'a mut Library<'f, 'r>,
        gather: &'a mut Gather<'g>,
    ) -> Result<(Plan<'m>, bool)> {
        let mut planner =
            Self { library, gather, plan: Plan::new(), usual_mark, has_solids: false };
        for &(ref map, offset) in maps {
            let (parallax, mark) = (DVec2::ONE, Mark::Unmarked);
            let context = Context { map, offset, parallax, mark, is_picked: false, layer_name: "" };
            planner.add_layers(&map.root, context).map_err(|error| error.in_file(&map.path))?;
            for fault in map.tilesets.missing() {
                planner.gather.warn(format!("{fault}; nothing that is taken uses it"));
            }
        }
        Ok((planner.plan, planner.has_solids))
    }

    fn add_layers(&mut self, group: &'m Element, outer: Context<'m>) -> Result<()> {
        let is_layer = |child: &&Element| {
            matches!(&*child.tag, "layer" | "objectgroup" | "imagelayer" | "group")
        };
        for layer in group.children.iter().filter(is_layer) {
            self.add_layer(layer, outer).map_err(|error| error.at(layer.place("layer")))?;
        }
        Ok(())
    }

    fn add_layer(&mut self, element: &'m Element, outer: Context<'m>) -> Result<()> {
        let factor = |key| element.number(key).map(|factor| factor.unwrap_or(1.0));
        let context = Context {
            map: outer.map,
            parallax: outer.parallax * DVec2::new(factor("parallaxx")?, factor("parallaxy")?),
            offset: outer.offset + element.pair(["offsetx", "offsety"])?,
            mark: outer.mark.max(self.library.mark_of_layer(element)?),
            is_picked: self.gather.picks(element.word("name")) || outer.is_picked,
            layer_name: element.word("name"),
        };
        if element.tag == "group" {
            return self.add_layers(element, context);
        }
        let layer = self.gather.layer(element.word("name"));
        match &*element.tag {
            "layer" => self.add_tile_layer(element, layer, context),
            "objectgroup" => element.all("object").try_for_each(|object| {
                let outcome = self.add_object(object, layer, context);
                outcome.or_else(|error| self.skip_faulty(object, element, layer, context, error))
            }),
            _ => {
                self.gather.skip(layer, "images", 1);
                Ok(())
            }
        }
    }

    /// One object that makes no sense is no reason to refuse the map, but a fault in another file is.
    fn skip_faulty(
        &mut self,
        object: &Element,
        parent: &Element,
        layer: Layer,
        context: Context<'m>,
        error: Error,
    ) -> Result<()> {
        let place = format!("object {}", excerpt(object.word("id")));
        let is_solid_layer =
            (context.mark == Mark::Solid || context.is_picked) && !self.is_left_out(context);
        match error.kind() {
            ErrorKind::Io(NotFound) if error.path().is_none() && !is_solid_layer => {
                let template = excerpt(object.word("template"));
                self.gather.warn(format!(
                    "the template {template} is missing, so the objects made from it are skipped"
                ));
                self.gather.skip(layer, "missing template", 1);
            }
            ErrorKind::Invalid if error.path().is_none() => {
                self.gather.skip_faulty(layer, &error.at(place).at(parent.place("layer")));
            }
            _ => return Err(error.at(place)),
        }
        Ok(())
    }

    fn is_left_out(&self, context: Context<'m>) -> bool {
        self.gather.has_picks() && !context.is_picked
    }

    /// Whether to take `count` things with this mark of their own. If not, the report says why.
    fn takes(&mut self, own: Mark, layer: Layer, context: Context<'m>, count: usize) -> bool {
        let is_scenery = context.parallax != DVec2::ONE && context.mark != Mark::Solid;
        self.has_solids |= own.max(context.mark) == Mark::Solid && !is_scenery;
        let reason = match own.max(if context.is_picked { Mark::Solid } else { context.mark }) {
            _ if self.is_left_out(context) => "layer not chosen",
            _ if is_scenery && !context.is_picked => "scenery on a parallax layer",
            Mark::Solid => return true,
            Mark::Unmarked => "not marked as solid",
            Mark::Passable => "marked as not solid",
        };
        self.gather.skip(layer, reason, count);
        false
    }

    fn add_tile_layer(
        &mut self,
        element: &Element,
        layer: Layer,
        context: Context<'m>,
    ) -> Result<()> {
        let mut census = Census::default();
        for chunk in data::chunks_of(element, context.map.is_infinite) {
            self.add_chunk(chunk, layer, context, &mut census)?;
        }
        // Some engines take every tile of a layer, and need shapes only for slopes. Others take only shapes.
        if census.slopes > 0 && census.other_solids == 0 && census.unmarked > census.slopes {
            let name = element.word("name");
            let warning = format!(
                "on the layer {:?} only the slopes are marked as solid, and {} plain tiles are left out",
                excerpt(name),
                census.unmarked
            );
            self.gather
                .warn_with(warning, Advice::new(Setting::ExtraLayer, "takes them").naming(name));
        }
        Ok(())
    }

    fn add_chunk(
        &mut self,
        chunk: Chunk<'_>,
        layer: Layer,
        context: Context<'m>,
        census: &mut Census,
    ) -> Result<()> {
        let (mut gids, mut counts) = (chunk.decode()?, BTreeMap::<u32, usize>::new());
        for run in gids.chunk_by(|a, b| a == b).filter(|run| Gid(run[0]).number() != 0) {
            *counts.entry(Gid(run[0]).number()).or_default() += run.len();
        }
        if self.is_left_out(context) {
            self.takes(Mark::Unmarked, layer, context, counts.values().sum());
            return Ok(());
        }
        let mut taken = HashSet::new();
        for (number, count) in counts {
            let tile = context.map.tilesets.find(Gid(number))?.1;
            let is_taken = self.takes(tile.mark, layer, context, count);
            match tile.mark {
                Mark::Unmarked if !is_taken => census.unmarked += count,
                _ if !is_taken => {}
                _ if tile.is_slope() => census.slopes += count,
                _ => census.other_solids += count,
            }
            if is_taken && self.gather.admits(layer, &tile.label, count) {
                self.plan.count_tiles(tile, count, context.map.layout, layer, self.gather)?;
                taken.insert(number);
            }
        }
        if !taken.is_empty() {
            for run in gids
                .chunk_by_mut(|a, b| a == b)
                .filter(|run| !taken.contains(&Gid(run[0]).number()))
            {
                run.fill(0);
            }
            let (width, first_cell) = (chunk.size()?[0], chunk.first_cell()?);
            self.plan.add_tiles(Tiles {
                layer,
                layout: context.map.layout,
                tilesets: &context.map.tilesets,
                gids,
                width,
                first_cell,
                offset: context.offset,
            });
        }
        Ok(())
    }

    fn add_object(&mut self, element: &Element, layer: Layer, context: Context<'m>) -> Result<()> {
        let object = self.library.object(element, &context.map.path)?;
        if let Some(gid) = object.gid {
            return self.add_tile_object(&object, gid, layer, context);
        }
        let placement = DAffine2::from_translation(context.offset)
            * context.map.layout.place_figure(object.position, object.degrees);
        let no_tile = &Tile::default();
        let names = [&object.name, &object.class, context.layer_name];
        let usual_mark =
            if names.into_iter().any(suggests_region) { Mark::Unmarked } else { self.usual_mark };
        let mark = self.library.mark_of(&object, no_tile).max(usual_mark);
        match object.figure() {
            Some(figure) if self.takes(mark, layer, context, 1) => {
                let label = self.library.label_of(&object, no_tile)?;
                self.plan.add_object(
                    layer,
                    label,
                    Rc::new([(figure, DAffine2::IDENTITY)]),
                    placement,
                    self.gather,
                )?;
            }
            Some(figure) if is_region(mark, context) => {
                let label = self.library.label_of(&object, no_tile)?;
                self.plan.add_region(layer, label, figure, placement, self.gather)?;
            }
            Some(_) => {}
            None if matches!(object.outline, Some(Outline::Text)) => {
                self.gather.skip(layer, "pieces of text", 1);
            }
            None => {
                let position = Pose::new(placement.translation.as_vec2(), 0.0)?.position();
                self.gather.add_marker(
                    layer,
                    position,
                    self.library.label_of(&object, no_tile)?,
                )?;
            }
        }
        Ok(())
    }

    fn add_tile_object(
        &mut self,
        object: &MapObject,
        gid: Gid,
        layer: Layer,
        context: Context<'m>,
    ) -> Result<()> {
        let found = object.tilesets.as_deref().unwrap_or(&context.map.tilesets).find(gid);
        if found.is_err() && self.is_left_out(context) {
            self.takes(Mark::Unmarked, layer, context, 1);
            return Ok(());
        }
        let (tileset, tile) = found?;
        let mark = self.library.mark_of(object, tile);
        let is_taken = self.takes(mark, layer, context, 1);
        // A picture that has a name or a class is something like a coin or a door. Any other is decoration.
        let is_labelled = !(object.name.is_empty() && object.class_or(tile).is_empty());
        if !(is_taken || (is_labelled && is_region(mark, context))) {
            return Ok(());
        }
        let (layout, size) = (
            context.map.layout,
            Some(object.size).filter(|size| size.min_element() > 0.0).unwrap_or(tile.size),
        );
        let to_bottom_left =
            (DVec2::Y - tileset.alignment.unwrap_or(layout.usual_alignment())) * size;
        let placement = DAffine2::from_translation(context.offset)
            * layout.place_image(object.position, object.degrees)
            * DAffine2::from_translation(to_bottom_left)
            * tileset.fit(tile, layout.flip(gid, size), size);
        let label = self.library.label_of(object, tile)?;
        if !is_taken {
            return self.plan.add_region(
                layer,
                label,
                Figure::Rectangle(tile.size),
                placement,
                self.gather,
            );
        }
        let figures = if tile.figures.is_empty() {
            Rc::new([(Figure::Rectangle(tile.size), DAffine2::IDENTITY)])
        } else {
            tile.figures.clone()
        };
        self.plan.add_object(layer, label, figures, placement, self.gather)
    }
}
