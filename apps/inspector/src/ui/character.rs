//! The panel for the character: what it stands on and touches, and its settings.

use super::{field, slider};
use crate::editor::Editor;
use crate::player::Player;
use egui::{DragValue, RichText, Slider, Ui};
use raygeom::character::{Character, Contact, Surface};

pub fn show(ui: &mut Ui, player: &mut Player, editor: &Editor, pixel: f32) {
    let setup = &mut player.setup;
    ui.horizontal_wrapped(|ui| {
        field(ui, "Tall", DragValue::new(&mut setup.height).range(1e-3..=1e6).speed(pixel));
        ui.checkbox(&mut setup.is_capsule, "Round ends");
        ui.checkbox(&mut setup.is_top_down, "Top-down");
    });
    ui.add_enabled_ui(!setup.is_top_down, |ui| {
        slider(ui, "Jump, in heights", Slider::new(&mut setup.jump_height, 0.1..=6.0));
        slider(
            ui,
            "Steepest floor",
            Slider::new(&mut setup.max_slope_degrees, 0.0..=89.0).suffix("°"),
        );
        ui.menu_button("One-way layers", |ui| {
            for &bit in editor.document.layers().names.keys() {
                if ui
                    .checkbox(
                        &mut (setup.one_way_layers >> bit & 1 == 1),
                        editor.document.layers().title(bit),
                    )
                    .changed()
                {
                    setup.one_way_layers ^= 1 << bit;
                }
            }
        });
    });
    // A fixed height keeps the sections below from jumping as contacts come and go.
    ui.scope(|ui| {
        ui.set_min_height(88.0);
        match player.character() {
            Some(character) => show_state(ui, player, character, editor),
            None => _ = ui.weak("Click in the scene to drop it in."),
        }
    });
}

fn show_state(ui: &mut Ui, player: &Player, character: &Character, editor: &Editor) {
    const MOST_LISTED: usize = 3;
    let document = &editor.document;
    let name_of = |contact: &Contact| {
        document
            .scene()
            .get(contact.object)
            .map_or(String::new(), |object| document.name_of(object.data().item))
    };
    let state = match character.floor() {
        _ if character.is_crushed() => "Stuck inside something".to_owned(),
        Some(floor) => format!(
            "On {}, at {:.0}°",
            name_of(floor),
            floor.normal.x.abs().min(1.0).asin().to_degrees()
        ),
        None if player.setup.is_top_down => "Free to walk".to_owned(),
        None => "In the air".to_owned(),
    };
    ui.label(RichText::new(state).strong().size(16.0));
    let touches = character.contacts().iter().filter_map(|contact| match contact.surface {
        Surface::Floor => None,
        Surface::Wall => Some(format!("Against a wall of {}", name_of(contact))),
        Surface::Ceiling => Some(format!("Under a ceiling of {}", name_of(contact))),
    });
    let body = player
        .setup
        .shape()
        .and_then(|shape| shape.posed(&character.pose()).ok())
        .map(|shape| shape.bounds());
    let regions = document.extras.regions.iter().filter(|region| {
        !region.data().name.is_empty()
            && body.is_some_and(|body| region.world_shape().overlaps(&body))
    });
    let lines =
        touches.chain(regions.map(|region| format!("In the region {:.40}", region.data().name)));
    lines.take(MOST_LISTED).for_each(|line| _ = ui.label(line));
}
