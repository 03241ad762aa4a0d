//! The panels for the experiment, and for filling the scene at random.

use super::{doubling_count, field, grouped, slider};
use crate::experiment::{Experiment, Outcome};
use crate::model::MOST_KEPT_ITEMS;
use crate::request::Request;
use crate::settings::Settings;
use egui::{DragValue, Grid, ProgressBar, Slider, Ui};

const MOST_RAYS: usize = 133_120_000;
const MOST_POLYGONS: usize = MOST_KEPT_ITEMS / 4;
/// Fewer rays than this take less time than a browser's clock can tell.
const FEWEST_TIMED_RAYS: usize = 1000;

pub fn show_generator(ui: &mut Ui, settings: &mut Settings) -> Option<Request> {
    let is_resized = doubling_count(ui, "Polygons", &mut settings.polygon_count, 1..=MOST_POLYGONS);
    let row = ui.horizontal(|ui| {
        field(ui, "Seed", DragValue::new(&mut settings.polygon_seed));
        ui.button("Generate")
            .on_hover_text("Replaces the polygons generated before, unless you have edited them")
            .clicked()
    });
    (is_resized || row.inner).then_some(Request::Generate)
}

pub fn show(ui: &mut Ui, experiment: &mut Experiment, has_just_ended: bool) -> Option<Request> {
    doubling_count(ui, "Rays", &mut experiment.setup.rays, 1..=MOST_RAYS);
    slider(ui, "Spread", Slider::new(&mut experiment.setup.spread, 0.0..=1.0))
        .on_hover_text("The share of the scene over which the rays start");
    slider(ui, "Length", Slider::new(&mut experiment.setup.length, 0.001..=1.0).logarithmic(true))
        .on_hover_text("As a share of the scene's diagonal");
    let buttons = ui.horizontal(|ui| match experiment.progress() {
        Some(share) => {
            let request = ui.button("Cancel").clicked().then_some(Request::CancelExperiment);
            ui.add(ProgressBar::new(share).show_percentage());
            request
        }
        None => {
            let start = ui.button("Cast rays").clicked().then_some(Request::StartExperiment);
            start.or((experiment.outcome.is_some() && ui.button("Clear").clicked())
                .then_some(Request::CancelExperiment))
        }
    });
    if let Some(outcome) = &experiment.outcome {
        let shown = ui.scope(|ui| show_outcome(outcome, ui)).response;
        if has_just_ended {
            shown.scroll_to_me(Some(egui::Align::Center));
        }
    }
    buttons.inner
}

fn show_outcome(outcome: &Outcome, ui: &mut Ui) {
    let [tree, scan] = [outcome.with_tree, outcome.without_tree].map(|time| time.as_secs_f64());
    if outcome.rays < FEWEST_TIMED_RAYS || tree.min(scan) == 0.0 {
        ui.label("That was too quick to time. Cast more rays.");
    } else {
        Grid::new("outcome").show(ui, |ui| {
            for (route, seconds) in [("With the tree", tree), ("Without", scan)] {
                ui.label(route);
                ui.label(format!("{:.1} ms", seconds * 1e3));
                ui.label(format!("{} rays/s", grouped((outcome.rays as f64 / seconds) as usize)));
                ui.end_row();
            }
        });
        ui.strong(format!("Speed-up {:.1}×", scan / tree));
    }
    ui.label(format!("{} of {} rays hit.", grouped(outcome.hits), grouped(outcome.rays)));
    if outcome.routes_agree {
        ui.label("Both routes agree, bit for bit.");
    } else {
        ui.colored_label(
            ui.visuals().error_fg_color,
            "The routes disagree, which is a bug in raygeom.",
        );
    }
}
