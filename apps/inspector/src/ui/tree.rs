//! The tree's panel: what to draw of it, and how to build it.

use super::counted;
use crate::editor::Editor;
use crate::overlay::{Aim, Palette};
use crate::request::Request;
use crate::settings::Settings;
use egui::{RichText, Slider, Ui};
use raygeom_bvh::Split;

pub fn show(
    ui: &mut Ui,
    editor: &Editor,
    aim: Option<&Aim>,
    settings: &mut Settings,
) -> Option<Request> {
    let stats = editor.document.scene().stats();
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut settings.shows_tree, "Boxes by depth");
        let palette = Palette::new(ui.visuals().dark_mode);
        ui.spacing_mut().item_spacing.x = 4.0;
        for depth in (0..=settings.tree_depth.min(stats.depth)).filter(|_| settings.shows_tree) {
            ui.label(RichText::new(depth.to_string()).color(palette.depth(depth)));
        }
    });
    let depth = Slider::new(&mut settings.tree_depth, 0..=stats.depth.max(1))
        .clamping(egui::SliderClamping::Edits);
    ui.add_enabled(settings.shows_tree, depth.text("Depth").update_while_editing(false));
    ui.checkbox(&mut settings.shows_visits, "Visited by the ray");
    if let Some(aim) = aim {
        let trace = editor.query().trace(aim.thick.ray());
        let (nodes, objects) = (counted(stats.nodes, "node"), counted(stats.objects, "object"));
        ui.label(format!(
            "It tested {} of {nodes} and {} of {objects}.",
            trace.nodes.len(),
            trace.objects.len()
        ));
    }

    let old = editor.document.scene().options();
    let (mut leaf, mut children, mut split) =
        (old.objects_per_leaf(), old.children_per_node(), old.split());
    ui.add(Slider::new(&mut leaf, 1..=16).text("Objects per leaf"));
    ui.add(Slider::new(&mut children, 2..=16).text("Children per node"));
    ui.horizontal(|ui| {
        ui.label("Split");
        ui.radio_value(&mut split, Split::Median, "Median");
        ui.radio_value(&mut split, Split::Perimeter, "Perimeter cost");
    });
    let new = old
        .with_split(split)
        .with_objects_per_leaf(leaf)
        .and_then(|options| options.with_children_per_node(children));
    new.ok().filter(|&new| new != old).map(Request::RebuildTree)
}
