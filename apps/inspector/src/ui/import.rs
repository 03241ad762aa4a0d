//! The options for reading a map.

use super::field;
use crate::files::ImportForm;
use egui::{DragValue, ScrollArea, TextEdit, Ui};
use raygeom::{Condition, Solid};

pub fn show(ui: &mut Ui, ImportForm { options, conditions, layers, problem, .. }: &mut ImportForm) {
    if !problem.is_empty() {
        ui.colored_label(ui.visuals().warn_fg_color, &*problem);
    }
    if let Some(resolution) = &mut options.resolution {
        ui.horizontal(|ui| {
            field(ui, "Width of a pixel", DragValue::new(resolution).range(1e-6..=1e6).speed(0.001))
        });
    }
    if !layers.is_empty() {
        ui.label("Take everything on these layers:");
        let mut is_exclusive = !options.layers.is_empty();
        let mut selected =
            [options.layers.split_off(0), options.extra_layers.split_off(0)].concat();
        ScrollArea::vertical().max_height(140.0).show(ui, |ui| {
            for name in layers.iter() {
                let mut is_selected = selected.contains(name);
                if ui.checkbox(&mut is_selected, format!("{name:.40}")).changed() {
                    selected.retain(|other| other != name);
                    selected.extend(is_selected.then(|| name.clone()));
                }
            }
        });
        ui.add_enabled(
            !selected.is_empty(),
            egui::Checkbox::new(&mut is_exclusive, "And nothing else"),
        );
        *(if is_exclusive { &mut options.layers } else { &mut options.extra_layers }) = selected;
        ui.separator();
    }
    ui.horizontal(|ui| {
        let caption = ui.label("Keep only");
        let text = TextEdit::singleline(conditions).hint_text("key; key=value");
        ui.add(text.desired_width(f32::INFINITY)).labelled_by(caption.id);
    });
    options.conditions =
        conditions.split(';').filter(|text| !text.trim().is_empty()).map(Condition::from).collect();
    let mut fills = matches!(options.solid, Some(Solid::Fill | Solid::Both));
    let mut strokes = matches!(options.solid, Some(Solid::Stroke | Solid::Both));
    for (value, label, hint) in [
        (
            &mut options.separate_tiles,
            "Separate tiles",
            "Each tile or cell is an object of its own",
        ),
        (&mut options.unknown_cells, "Unknown cells are solid", "In a robot's map"),
        (
            &mut fills,
            "Fills are solid",
            "In SVG and GeoJSON. With neither this nor the next, the file decides",
        ),
        (&mut strokes, "Strokes are walls", "In SVG and GeoJSON"),
        (
            &mut options.planar,
            "Plain x and y",
            "In GeoJSON, positions are not longitude and latitude",
        ),
    ] {
        ui.checkbox(value, label).on_hover_text(hint);
    }
    options.solid = match (fills, strokes) {
        (true, true) => Some(Solid::Both),
        (true, false) => Some(Solid::Fill),
        (false, true) => Some(Solid::Stroke),
        (false, false) => None,
    };
}
