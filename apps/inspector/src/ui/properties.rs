//! The selection's name, layers, properties, size and coordinates.

use super::{counted, field, gesture};
use crate::editor::Editor;
use crate::model::{Item, ItemId, Kind};
use crate::request::Request;
use egui::{DragValue, Response, ScrollArea, TextEdit, Ui};
use raygeom::{Frame, Label};
use raygeom_scene::GeometryError;

/// `pixel` is the size of one in the world, which is how fast a number is dragged.
pub fn show(ui: &mut Ui, editor: &Editor, pixel: f32) -> Vec<Request> {
    let Some((id, item)) = editor.only_selected() else {
        if editor.selection.is_empty() {
            ui.weak("Nothing is selected.");
            return Vec::new();
        }
        ui.label(format!("{} selected", counted(editor.selection.len(), "object")));
        return layers(ui, editor).into_iter().collect();
    };
    let mut form = Form { id, item, pixel, requests: Vec::new() };
    ui.push_id(id, |ui| {
        form.name(ui);
        describe_label(ui, item.object().data());
        form.requests.extend(layers(ui, editor));
        form.size_and_angle(ui);
        form.coordinates(ui, &editor.document.frame);
    });
    form.requests
}

/// Shows what a file said about a thing, besides its names.
pub fn describe_label(ui: &mut Ui, label: &Label) {
    const MOST_LISTED: usize = 40;
    let places = [
        (!label.id.is_empty()).then(|| format!("id {:.60}", label.id)),
        label.row.map(|row| format!("row {row}")),
        label.cell.map(|[column, row]| format!("cell ({column}, {row})")),
    ];
    let places: Vec<_> = places.into_iter().flatten().collect();
    if !places.is_empty() {
        ui.label(places.join("; "));
    }
    for (name, value) in label.properties.iter().take(MOST_LISTED) {
        ui.label(format!("{name:.60}: {:.200}", value.to_string()));
    }
}

/// Shows the menus that move the selection to a layer, and that put it on several.
fn layers(ui: &mut Ui, editor: &Editor) -> Option<Request> {
    let shared = editor.selected().fold(u64::MAX, |mask, (_, item)| mask & item.object().layers());
    let (layers, mut request) = (editor.document.layers(), None);
    ui.horizontal(|ui| {
        ui.menu_button("Move to layer", |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                for &bit in layers.names.keys() {
                    if ui.selectable_label(shared >> bit & 1 == 1, layers.title(bit)).clicked() {
                        request = Some(Request::MoveSelectionToLayer(bit));
                    }
                }
            });
        });
        ui.menu_button("Also on layers", |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                for &bit in layers.names.keys() {
                    let mut is_on = shared >> bit & 1 == 1;
                    if ui.checkbox(&mut is_on, layers.title(bit)).changed() {
                        request = Some(Request::SetSelectionLayer { bit, is_on });
                    }
                }
            });
        });
    });
    request
}

/// A number field. Leaving one reads its text back, so it counts as changed only if the text did.
fn number(
    ui: &mut Ui,
    label: &str,
    value: &mut f64,
    speed: f32,
    text: impl Fn(f64) -> String,
) -> Response {
    let old = text(*value);
    let drag = DragValue::new(&mut *value).speed(speed).custom_formatter(|value, _| text(value));
    let mut response = field(ui, label, drag);
    if text(*value) == old {
        response.flags.remove(egui::response::Flags::CHANGED);
    }
    response
}

fn exact(value: f64) -> String {
    (value as f32).to_string()
}

/// The fields of one item.
struct Form<'a> {
    id: ItemId,
    item: &'a Item,
    pixel: f32,
    requests: Vec<Request>,
}

impl Form<'_> {
    fn edit(
        &mut self,
        response: &Response,
        name: &'static str,
        item: impl FnOnce() -> Result<Item, GeometryError>,
    ) {
        self.requests.extend(gesture(response, || Request::Preview(name, self.id, item().into())));
    }

    fn name(&mut self, ui: &mut Ui) {
        let (item, mut label) = (self.item, self.item.object().data().clone());
        let kind = [item.figure().kind.name(), &label.class, &label.layer]
            .into_iter()
            .filter(|part| !part.is_empty());
        ui.label(kind.collect::<Vec<_>>().join(" / "));
        ui.horizontal(|ui| {
            let caption = ui.label("Name");
            let response = ui
                .add(TextEdit::singleline(&mut label.name).desired_width(f32::INFINITY))
                .labelled_by(caption.id);
            self.edit(&response, "rename", || item.with_properties(label, item.object().layers()));
        });
    }

    fn size_and_angle(&mut self, ui: &mut Ui) {
        let (item, figure) = (self.item, self.item.figure());
        // A turned figure's points are rounded, so its size and angle are shown to fewer digits.
        let rounded = |value: f64| exact(format!("{value:.4e}").parse().unwrap_or(value));
        ui.horizontal_wrapped(|ui| {
            if figure.is_round() {
                let mut radius = figure.radius.into();
                let response = number(ui, "Radius", &mut radius, self.pixel, exact);
                self.edit(&response, "resize", || {
                    item.with_figure(figure.with_radius(radius as f32))
                });
            }
            for (axis, label) in
                ["Width", "Height"].into_iter().enumerate().filter(|_| !figure.is_round())
            {
                let mut size = figure.size();
                let response = number(ui, label, &mut size[axis], self.pixel, rounded);
                self.edit(&response, "resize", || item.with_figure(figure.with_size(size)));
            }
        });
        if figure.kind != Kind::Circle {
            let mut degrees = figure.angle().to_degrees();
            // Adding zero keeps a tiny negative angle from being shown as -0.00.
            let text = |degrees: f64| format!("{:.2}", (degrees * 100.0).round() / 100.0 + 0.0);
            let response = (ui.horizontal(|ui| number(ui, "Angle", &mut degrees, 0.5, text)).inner)
                .on_hover_text("The direction along which the width is measured, in degrees.");
            self.edit(&response, "rotate", || {
                item.with_figure(figure.with_angle(degrees.to_radians()))
            });
        }
    }

    fn coordinates(&mut self, ui: &mut Ui, frame: &Frame) {
        let (item, figure) = (self.item, self.item.figure());
        let (step, decimals) =
            if frame.is_lon_lat() { (self.pixel * 1e-5, 8) } else { (self.pixel, 3) };
        let text = |value: f64| {
            if frame.is_identity() { exact(value) } else { format!("{value:.decimals$}") }
        };

        // A box is given by two opposite corners.
        let corners: Vec<_> =
            figure.corners().step_by(if figure.kind == Kind::Box { 2 } else { 1 }).collect();
        let mut show_row = |ui: &mut Ui, row: usize| {
            let (corner, point) = corners[row];
            for (axis, letter) in ["x", "y"].into_iter().enumerate() {
                let mut position = frame.to_file(point);
                let response =
                    number(ui, &format!("{letter}{row}"), &mut position[axis], step, text);
                self.edit(&response, "move vertex", || {
                    item.with_figure(figure.with_corner_at(corner, frame.to_scene(position)))
                });
            }
        };
        let height = ui.spacing().interact_size.y;
        let list = ScrollArea::vertical().max_height(5.5 * height).auto_shrink([false, true]);
        list.show_rows(ui, height, corners.len(), |ui, rows| {
            rows.for_each(|row| _ = ui.horizontal(|ui| show_row(ui, row)));
        });
    }
}
