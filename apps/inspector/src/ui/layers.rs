//! The layers: their colours and names, which are shown, which is drawn on, and what a map left out.

use super::{gesture, grouped};
use crate::editor::Editor;
use crate::overlay::Palette;
use crate::request::Request;
use egui::accesskit::Role;
use egui::{Button, Sense, Stroke, StrokeKind, TextEdit, Ui, WidgetInfo};
use raygeom::LayerReport;

pub fn show(ui: &mut Ui, editor: &Editor) -> Vec<Request> {
    let mut requests = Vec::new();
    for (bit, items) in editor.document.counts() {
        let name = editor.document.layers().title(bit);
        ui.horizontal(|ui| {
            let radio = ui
                .radio(bit == editor.active_layer, "")
                .on_hover_text("New shapes go on this layer");
            radio.widget_info(|| {
                WidgetInfo::selected(
                    Role::RadioButton,
                    true,
                    bit == editor.active_layer,
                    format!("Draw on {name}"),
                )
            });
            requests.extend(radio.clicked().then_some(Request::ActivateLayer(bit)));
            swatch(ui, bit);
            let mut is_shown = editor.hidden_layers >> bit & 1 == 0;
            let tick = ui.checkbox(&mut is_shown, format!("{name} ({})", grouped(items)));
            requests.extend(tick.changed().then_some(Request::ToggleLayer(bit)));
        });
    }
    ui.horizontal(|ui| {
        requests.extend(ui.button("New layer").clicked().then_some(Request::AddLayer));
        let delete = ui.add_enabled(editor.can_delete_layer(), Button::new("Delete layer"));
        requests.extend(
            delete
                .on_disabled_hover_text("Only an empty layer can be deleted")
                .clicked()
                .then_some(Request::DeleteLayer),
        );
    });
    ui.horizontal(|ui| {
        let caption = ui.label("Layer name");
        let mut name = editor.document.layers().name_of(1 << editor.active_layer).to_owned();
        let response = ui
            .add(TextEdit::singleline(&mut name).desired_width(f32::INFINITY))
            .labelled_by(caption.id);
        requests.extend(gesture(&response, || Request::PreviewLayerName(name)));
    });
    requests
}

fn swatch(ui: &mut Ui, bit: u32) {
    let (colors, (rect, _)) = (
        Palette::new(ui.visuals().dark_mode).layer(bit),
        ui.allocate_exact_size([14.0, 12.0].into(), Sense::hover()),
    );
    ui.painter().rect(rect, 2.0, colors.fill, Stroke::new(1.2, colors.outline), StrokeKind::Inside);
}

/// Lists what the map's layers left out, which can be taken.
pub fn show_report<'a>(
    ui: &mut Ui,
    layers: impl Iterator<Item = &'a LayerReport>,
    warnings: &[String],
) -> Option<Request> {
    const MOST_LISTED: usize = 100;
    let mut request = None;
    for layer in layers.take(MOST_LISTED) {
        ui.horizontal_wrapped(|ui| {
            let button =
                ui.small_button("Take").on_hover_text("Takes everything on this layer as solid");
            button.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Take {}", layer.name))
            });
            request =
                button.clicked().then(|| Request::TakeLayer(layer.name.clone())).or(request.take());
            let reasons: Vec<_> = layer
                .skipped
                .iter()
                .map(|(reason, &count)| format!("{} ({reason})", grouped(count)))
                .collect();
            ui.label(format!("{:.40}: skipped {}", layer.name, reasons.join(", ")));
        });
    }
    warnings.iter().for_each(|warning| _ = ui.colored_label(ui.visuals().warn_fg_color, warning));
    request
}
