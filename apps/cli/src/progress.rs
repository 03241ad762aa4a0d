//! A progress bar that shows only on a terminal, and only once a run has proved long.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::time::Duration;

pub struct Progress {
    bar: ProgressBar,
    is_shown: bool,
    noun: &'static str,
}

impl Progress {
    /// `total` is in whatever unit [`set`](Self::set) is given, if it is known. `noun` is
    /// what is counted, in the plural.
    pub fn new(total: Option<u64>, noun: &'static str) -> Self {
        let template = if total.is_some() {
            "{wide_bar} {percent}%  {msg}, {eta} left"
        } else {
            "{spinner} {msg}"
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        Self {
            bar: bar.with_style(style).with_finish(ProgressFinish::AndClear),
            is_shown: false,
            noun,
        }
    }

    pub fn set(&mut self, position: u64, count: u64) {
        if !self.is_shown && self.bar.elapsed() > Duration::from_millis(500) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.is_shown = true;
        }
        self.bar.set_message(format!("{} {}", indicatif::HumanCount(count), self.noun));
        self.bar.set_position(position);
    }
}
