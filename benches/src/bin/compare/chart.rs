//! Draws the single casts as an SVG bar chart.

use crate::mode::Mode;
use crate::report::{Measurement, distinct};
use raygeom_benches::workload::SPECIAL_CASES;

const BARS: [(&str, &str); 4] =
    [("raygeom", "#d97400"), ("embree", "#35495e"), ("box2d", "#7f95ad"), ("parry2d", "#b9c6d6")];
/// In pixels.
const ROW: usize = 13;
const LONGEST_BAR: f64 = 520.0;

/// Each workload has its own scale, since their times span two orders of magnitude.
pub fn draw(measurements: &[Measurement]) -> String {
    let singles: Vec<_> = measurements
        .iter()
        .filter(|m| m.mode == Mode::Single && !SPECIAL_CASES.contains(&&*m.workload))
        .collect();
    let mut body = String::from(
        r#"<text x="10" y="20" font-size="13">Single casts, ns a ray (shorter is better)</text>"#,
    );
    let mut y = 36;
    for workload in distinct(singles.iter().map(|m| &*m.workload)) {
        let time = |name| {
            singles.iter().find(|m| m.workload == workload && m.contender == name).map(|m| m.ns)
        };
        let bars: Vec<_> =
            BARS.iter().filter_map(|&(name, color)| Some((name, color, time(name)?))).collect();
        let slowest = bars.iter().map(|bar| bar.2).fold(0.0, f64::max);
        body += &format!("\n<text x=\"10\" y=\"{}\" font-size=\"13\">{workload}</text>", y + ROW);
        for (name, color, ns) in bars {
            let width = LONGEST_BAR * ns / slowest;
            body += &format!(
                "\n<rect x=\"100\" y=\"{y}\" width=\"{width:.0}\" height=\"{}\" fill=\"{color}\"/>",
                ROW - 2
            );
            body += &format!(
                "<text x=\"{:.0}\" y=\"{}\">{ns:.0} {name}</text>",
                105.0 + width,
                y + ROW - 4
            );
            y += ROW;
        }
        y += ROW;
    }
    let root = format!(
        r#"xmlns="http://www.w3.org/2000/svg" width="720" height="{y}" font-family="sans-serif" font-size="10""#
    );
    format!("<svg {root}>\n<rect width=\"720\" height=\"{y}\" fill=\"white\"/>\n{body}\n</svg>\n")
}
