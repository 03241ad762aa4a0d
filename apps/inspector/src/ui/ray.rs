//! The panels for the ray and for the sensors.

use super::{counted, field, position_text, slider};
use crate::editor::Editor;
use crate::model::Document;
use crate::overlay::{Aim, Light, Subject};
use crate::settings::{Settings, Swept};
use egui::{DragValue, Grid, RichText, Slider, Ui};
use raygeom_scene::{Hit, MAX_COORDINATE};

const MOST_HITS_LISTED: usize = 8;
const MOST_RICOCHETS: usize = 50;

/// `pixel` is the size of one in the world, which is how fast a number is dragged.
pub fn show(ui: &mut Ui, editor: &Editor, aim: &Aim, settings: &mut Settings, pixel: f32) {
    // A widget's id counts the widgets before it. The scopes keep a field's id, and so its focus, while what
    // is typed in it changes the number of lines.
    ui.scope(|ui| show_first_hit(ui, &editor.document, aim));
    ui.add_space(4.0);
    show_swept(ui, settings, pixel);
    ui.checkbox(&mut settings.shows_all_hits, "All hits");
    ui.scope(|ui| show_further_hits(ui, &editor.document, aim));
    let subject = Subject::new(editor, aim);
    ui.checkbox(&mut settings.shows_planes, "Planes and midpoint")
        .on_hover_text("Red triangles are inward crossings, green diamonds outward ones. The shape is the selected one, or else the one that is hit or is missed most narrowly.");
    if let Some(subject) = subject.as_ref().filter(|_| settings.shows_planes) {
        ui.label(subject.verdict());
    }
    ui.checkbox(&mut settings.shows_slabs, "Slabs of its box");
    if let Some(subject) = subject.filter(|_| settings.shows_slabs) {
        ui.label(subject.slab_verdict());
    }
}

/// A name may end in numbers, as a tile's does, so no other number follows it on its line.
fn show_first_hit(ui: &mut Ui, document: &Document, aim: &Aim) {
    let Some(hit) = aim.hits.first() else {
        ui.label(RichText::new(format!("The {} hits nothing", aim.swept.name())).size(16.0));
        return;
    };
    let verb = if hit.started_inside { "Starts inside" } else { "Hits" };
    let name = document.name_of(document.id_of(hit.object));
    ui.label(RichText::new(format!("{verb} {name}")).strong().size(16.0));
    let edge = hit.edge.map_or(String::new(), |edge| format!(", edge {edge}"));
    let [x, y] = document.frame.direction_to_file(hit.point, hit.normal).to_array();
    let point = position_text(&document.frame, hit.point);
    ui.label(format!("Distance {:.3}\nPoint {point}\nNormal {x:.3}, {y:.3}{edge}", hit.distance));
}

fn show_further_hits(ui: &mut Ui, document: &Document, aim: &Aim) {
    let name_of = |hit: &Hit| document.name_of(document.id_of(hit.object));
    let further =
        aim.hits.iter().skip(1).map(|hit| format!("At {:.3}, then {}", hit.distance, name_of(hit)));
    let bounces = aim.ricochets.iter().filter_map(|(_, hit)| hit.as_ref());
    let mut lines = further.chain(
        bounces.map(|hit| format!("After {:.3}, bounces off {}", hit.distance, name_of(hit))),
    );
    lines.by_ref().take(MOST_HITS_LISTED).for_each(|line| _ = ui.label(line));
    if let unlisted @ 1.. = lines.count() {
        ui.label(format!("and {}", counted(unlisted, "more hit")));
    }
}

fn show_swept(ui: &mut Ui, settings: &mut Settings, pixel: f32) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (swept, name) in [
            (Swept::Point, "Thin"),
            (Swept::Circle, "A circle"),
            (Swept::Box, "A box"),
            (Swept::Capsule, "A capsule"),
        ] {
            ui.selectable_value(&mut settings.swept, swept, name).on_hover_text(
                "What moves along the ray. The planes and slabs explain its centre line.",
            );
        }
    });
    let sizes: &[&str] = match settings.swept {
        Swept::Point => &[],
        Swept::Circle => &["Diameter"],
        Swept::Box | Swept::Capsule => &["Body width", "Body height"],
    };
    if !sizes.is_empty() {
        ui.horizontal(|ui| {
            for (axis, label) in sizes.iter().enumerate() {
                field(
                    ui,
                    label,
                    DragValue::new(&mut settings.swept_size[axis])
                        .range(0.0..=MAX_COORDINATE)
                        .speed(pixel),
                );
            }
        });
    }
    if sizes.len() < 2 {
        slider(ui, "Ricochets", Slider::new(&mut settings.ricochets, 0..=MOST_RICOCHETS))
            .on_hover_text("The whole path is as long as the ray");
    }
}

fn show_sensor(ui: &mut Ui, settings: &mut Settings, pixel: f32) {
    let range = DragValue::new(&mut settings.sensor_range).range(0.0..=MAX_COORDINATE).speed(pixel);
    ui.horizontal(|ui| field(ui, "Range", range));
    slider(
        ui,
        "Field of view",
        Slider::new(&mut settings.sensor_field_of_view, 1.0..=360.0).suffix("°"),
    );
    slider(ui, "Heading", Slider::new(&mut settings.sensor_heading, -180.0..=180.0).suffix("°"));
}

pub fn show_lidar(ui: &mut Ui, settings: &mut Settings, pixel: f32) {
    show_sensor(ui, settings, pixel);
    slider(ui, "Beams", Slider::new(&mut settings.beams, 1..=4096).logarithmic(true));
}

pub fn show_light(ui: &mut Ui, settings: &mut Settings, light: Option<&Light>, pixel: f32) {
    show_sensor(ui, settings, pixel);
    let measures = light.map(|light| light.0.measures()).unwrap_or_default();
    ui.label(format!("It reaches {}.", counted(measures.objects, "object")));
    let rows = [
        [("Area", measures.area), ("Least radial", measures.min_radial)],
        [("Perimeter", measures.perimeter), ("Mean radial", measures.mean_radial)],
        [("Occlusivity", measures.occlusivity), ("Most radial", measures.max_radial)],
        [("Compactness", measures.compactness), ("Drift", measures.drift)],
    ];
    Grid::new("measures").show(ui, |ui| {
        for row in rows {
            for (name, value) in row {
                ui.label(format!("{name} {value:.0$}", if value < 100.0 { 2 } else { 0 }));
            }
            ui.end_row();
        }
    });
}
