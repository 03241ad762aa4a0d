//! The grid's step, and the picture under the scene.

use super::{field, slider};
use crate::camera::Camera;
use crate::request::Request;
use crate::underlay::Underlay;
use egui::{DragValue, Slider, Ui};

/// A step or a width outside this could be neither seen nor edited.
const SIZES: std::ops::RangeInclusive<f64> = 1e-6..=1e10;

pub fn show_grid(ui: &mut Ui, camera: &mut Camera, shows_markers: &mut bool) {
    let (mut step, mut follows_zoom) = (camera.grid_step(), camera.fixed_grid.is_none());
    ui.horizontal(|ui| {
        for (axis, label) in ["Step in x", "in y"].into_iter().enumerate() {
            let (speed, was_square) = (step[axis] / 50.0, step.x == step.y);
            let drag = DragValue::new(&mut step[axis]).range(SIZES).speed(speed);
            if field(ui, label, drag).changed() {
                follows_zoom = false;
                step.y = if axis == 0 && was_square { step.x } else { step.y };
            }
        }
    });
    ui.checkbox(&mut follows_zoom, "The step follows the zoom");
    camera.fixed_grid = (!follows_zoom).then_some(step);
    ui.checkbox(shows_markers, "Markers and regions");
}

pub fn show_underlay(ui: &mut Ui, underlay: Option<&mut Underlay>, pixel: f32) -> Option<Request> {
    let buttons = ui.horizontal_wrapped(|ui| {
        let mut request =
            ui.button("Picture underneath…").clicked().then_some(Request::ChooseUnderlay);
        if underlay.is_some() {
            request = ui.button("Remove").clicked().then_some(Request::RemoveUnderlay).or(request);
            request = ui
                .button("Open it as a map…")
                .clicked()
                .then_some(Request::ImportUnderlay)
                .or(request);
        }
        request
    });
    if let Some(Underlay { placement: underlay, .. }) = underlay {
        ui.horizontal_wrapped(|ui| {
            field(ui, "Left", DragValue::new(&mut underlay.corner[0]).speed(pixel));
            field(ui, "Top", DragValue::new(&mut underlay.corner[1]).speed(pixel));
            let mut width = underlay.width();
            if field(ui, "Wide", DragValue::new(&mut width).range(SIZES).speed(pixel)).changed() {
                underlay.set_width(width);
            }
        });
        slider(ui, "Opacity", Slider::new(&mut underlay.opacity, 0.0..=1.0));
    }
    buttons.inner
}
