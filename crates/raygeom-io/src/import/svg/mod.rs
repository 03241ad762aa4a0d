//! SVG drawings, in four steps:
//!
//! 1. [`display`] walks the document, with the styles that [`css`] computes, into a display list.
//! 2. [`background`] and [`tint`] find which paint is floor, and [`role`] which figures are solids or walls.
//! 3. [`areas`] and [`occlusion`] find what clips and erases each figure.
//! 4. [`objects`] cuts the figures with [`geometry`], and adds what is left to the scene.

mod areas;
mod background;
mod css;
mod display;
mod document;
mod geometry;
mod limits;
mod objects;
mod occlusion;
mod role;
mod tint;

use super::gather::Gather;
use super::importer::Importer;
use super::xml;
use crate::advice::{Advice, Setting};
use crate::{Frame, YAxis};

pub(crate) const IMPORTER: Importer = Importer {
    recognises: |input| input.root_tag() == Some("svg"),
    read: |input, options, _| {
        let (document, mut gather) = (xml::parse(input.text)?, Gather::new(options));
        let drawing = display::walk::display_list(document.root_element(), &mut gather)?;
        objects::add(&drawing, input.text.len(), &mut gather)?;
        let advice = Advice::new(Setting::ExtraLayer, "takes everything on a layer");
        gather.finish(Frame::new(YAxis::Down), advice)
    },
};
