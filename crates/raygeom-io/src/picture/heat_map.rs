//! Places coloured by a value, and their legend.

use super::page::{MARGIN, Page};
use crate::svg::Escaped;
use raygeom_scene::Vec2;
use std::fmt;

/// The scale has this many colours, so that each can be one path however many places there are.
const SHADES: usize = 48;
/// These sizes are in pixels.
const DOT_SIZE: f32 = 9.0;
const BAR: Vec2 = Vec2::new(480.0, 14.0);
const LEGEND_HEIGHT: f32 = 72.0;

#[derive(Clone, Debug)]
pub(super) struct HeatMap {
    title: String,
    cell_size: Option<f32>,
    /// The places of each shade.
    shades: Vec<Vec<Vec2>>,
    /// The values at the two ends of the scale.
    least: f64,
    most: f64,
}

impl HeatMap {
    pub fn new(
        title: &str,
        cell_size: Option<f32>,
        values: impl IntoIterator<Item = (Vec2, f64)>,
    ) -> Self {
        let values: Vec<_> = values
            .into_iter()
            .filter(|(place, value)| place.is_finite() && value.is_finite())
            .collect();
        let [least, most] = [f64::min, f64::max]
            .map(|pick| values.iter().map(|&(_, value)| value).reduce(pick).unwrap_or(0.0));
        let mut shades = vec![Vec::new(); SHADES];
        for (place, value) in values {
            // If all values are equal, the share is NaN, which makes the first shade.
            let shade = ((value - least) / (most - least) * SHADES as f64) as usize;
            shades[shade.min(SHADES - 1)].push(place);
        }
        Self { title: title.to_owned(), cell_size, shades, least, most }
    }

    pub fn places(&self) -> impl Iterator<Item = Vec2> {
        self.shades.iter().flatten().copied()
    }

    pub fn size_with_legend(page: &Page) -> Vec2 {
        Vec2::new(page.size.x.max(BAR.x + 2.0 * MARGIN), page.size.y + LEGEND_HEIGHT)
    }

    pub fn write_places(&self, f: &mut fmt::Formatter<'_>, page: &Page) -> fmt::Result {
        for (shade, places) in
            self.shades.iter().enumerate().filter(|(_, places)| !places.is_empty())
        {
            let (colour, places) =
                (colour_of(shade), places.iter().map(|&place| page.place(place)));
            if let Some(size) = self.cell_size.map(|size| size * page.scale) {
                // Smoothed edges would show as pale lines between the squares.
                write!(f, r##"<path fill="#{colour:x}" shape-rendering="crispEdges" d=""##)?;
                for place in places {
                    let (low, high) = (place - size / 2.0, place + size / 2.0);
                    write!(
                        f,
                        "M{:.2} {:.2}H{:.2}V{:.2}H{:.2}Z",
                        low.x, low.y, high.x, high.y, low.x
                    )?;
                }
            } else {
                write!(f, r##"<path stroke="#{colour:x}" stroke-width="{DOT_SIZE}" d=""##)?;
                for place in places {
                    write!(f, "M{:.2} {:.2}h0", place.x, place.y)?;
                }
            }
            writeln!(f, r#""/>"#)?;
        }
        Ok(())
    }

    pub fn write_legend(&self, f: &mut fmt::Formatter<'_>, page: &Page) -> fmt::Result {
        const TICKS: u8 = 4;
        let (width, top) = (Self::size_with_legend(page).x, page.size.y);
        let (left, bar_top, step) = ((width - BAR.x) / 2.0, top + 24.0, BAR.x / SHADES as f32);
        writeln!(
            f,
            r##"<rect y="{top}" width="{width}" height="{LEGEND_HEIGHT}" fill="#fbfaf7"/>"##
        )?;
        writeln!(
            f,
            r##"<g font-family="sans-serif" font-size="14" fill="#22303c" shape-rendering="crispEdges">"##
        )?;
        writeln!(f, r#"<text x="{left}" y="{}">{}</text>"#, bar_top - 8.0, Escaped(&self.title))?;
        for shade in 0..SHADES {
            let x = left + step * shade as f32;
            writeln!(
                f,
                r##"<rect x="{x}" y="{bar_top}" width="{step}" height="{}" fill="#{:x}"/>"##,
                BAR.y,
                colour_of(shade)
            )?;
        }
        for tick in 0..=TICKS {
            let share = f32::from(tick) / f32::from(TICKS);
            let anchor = match tick {
                0 => "start",
                TICKS => "end",
                _ => "middle",
            };
            let label = self.label(self.least + (self.most - self.least) * f64::from(share));
            writeln!(
                f,
                r#"<text x="{}" y="{}" text-anchor="{anchor}">{label}</text>"#,
                left + BAR.x * share,
                bar_top + BAR.y + 18.0
            )?;
        }
        writeln!(f, "</g>")
    }

    /// A value with enough digits to tell a hundredth of the scale.
    fn label(&self, value: f64) -> String {
        let span =
            if self.most > self.least { self.most - self.least } else { self.most.abs().max(1.0) };
        match 2.0 - span.log10().floor() {
            decimals @ -7.0..=6.0 => format!("{value:.*}", decimals as usize),
            _ => format!("{value:.3e}"),
        }
    }
}

fn colour_of(shade: usize) -> colorous::Color {
    colorous::VIRIDIS.eval_rational(shade, SHADES)
}
