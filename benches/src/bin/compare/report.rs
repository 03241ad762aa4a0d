//! Prints the measurements.

use crate::mode::Mode;
use raygeom_benches::workload::{CONVEX_PIECES, REAL_MAPS};

pub struct Measurement {
    pub workload: String,
    pub mode: Mode,
    pub contender: &'static str,
    /// The median time of a ray, an object or a frame.
    pub ns: f64,
    /// On how many rays it disagrees with raygeom.
    pub differ: usize,
}

pub fn print_json(measurements: &[Measurement]) {
    for Measurement { workload, mode, contender, ns, differ } in measurements {
        let mode = mode.name();
        println!(
            r#"{{"workload": "{workload}", "mode": "{mode}", "contender": "{contender}", "ns": {ns:.1}, "differ": {differ}}}"#
        );
    }
}

/// Each ratio is the best of some rivals' times over raygeom's with the default options.
const RIVALS: [(&str, &[&str]); 4] = [
    ("× 2D peers", &["box2d", "parry2d"]),
    ("× Embree", &["embree"]),
    ("× single", &["single"]),
    ("× among-moves", &["among-moves"]),
];

/// A Markdown table for each mode.
pub fn print_tables(measurements: &[Measurement]) {
    for mode in Mode::all() {
        let rows: Vec<_> = measurements.iter().filter(|m| m.mode == mode).collect();
        if !rows.is_empty() {
            print_table(mode, &rows);
        }
    }
    println!(
        "In brackets: rays that differ from raygeom's. The oracle sided with raygeom on all that it can judge."
    );
}

fn print_table(mode: Mode, rows: &[&Measurement]) {
    let (workloads, contenders) =
        (distinct(rows.iter().map(|m| &*m.workload)), distinct(rows.iter().map(|m| m.contender)));
    let find = |workload: &str, contender: &str| {
        rows.iter().find(|m| m.workload == workload && m.contender == contender)
    };
    let best = |workload: &str, names: &[&str]| {
        names.iter().filter_map(|name| find(workload, name)).map(|m| m.ns).reduce(f64::min)
    };
    let ratio =
        |workload: &str, rivals| Some(best(workload, rivals)? / best(workload, &["raygeom"])?);
    let rivals: Vec<_> =
        RIVALS.iter().filter(|(_, names)| ratio(workloads[0], names).is_some()).collect();
    let (unit, scale) = match mode {
        Mode::Build => ("ns an object", 1.0),
        Mode::Frame | Mode::FrameAll => ("µs a frame", 1e-3),
        Mode::View => ("ns a 1,024th of a view", 1.0),
        Mode::SightMatrix => ("ns a pair", 1.0),
        _ => ("ns a ray", 1.0),
    };

    let titles = contenders
        .iter()
        .chain(rivals.iter().map(|(title, _)| title))
        .map(|title| title.to_string());
    let mut table =
        vec![[format!("{}, {unit}", mode.name())].into_iter().chain(titles).collect::<Vec<_>>()];
    for &workload in &workloads {
        let times = contenders.iter().map(|contender| match find(workload, contender) {
            Some(Measurement { ns, differ: 0, .. }) => format!("{:.1}", ns * scale),
            Some(Measurement { ns, differ, .. }) => format!("{:.1} [{differ}]", ns * scale),
            None => String::new(),
        });
        let ratios = rivals
            .iter()
            .map(|(_, names)| ratio(workload, names).map_or(String::new(), |r| format!("{r:.2}")));
        table.push([workload.to_owned()].into_iter().chain(times).chain(ratios).collect());
    }
    for (title, group) in
        [("mean, real maps", &REAL_MAPS[..]), ("mean, convex pieces", &CONVEX_PIECES)]
    {
        let members: Vec<_> = workloads.iter().filter(|name| group.contains(name)).collect();
        if members.len() > 1 && !rivals.is_empty() {
            let means = rivals.iter().map(|(_, names)| {
                let logs =
                    members.iter().filter_map(|workload| ratio(workload, names)).map(f64::ln);
                format!("{:.2}", (logs.sum::<f64>() / members.len() as f64).exp())
            });
            let blanks = vec![String::new(); contenders.len()];
            table.push([title.to_owned()].into_iter().chain(blanks).chain(means).collect());
        }
    }
    print_markdown(table);
}

fn print_markdown(mut table: Vec<Vec<String>>) {
    let width =
        |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..table[0].len()).map(width).collect();
    table.insert(1, widths.iter().map(|width| format!("{}:", "-".repeat(width - 1))).collect());
    for row in table {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
        println!("| {} |", cells.join(" | "));
    }
    println!();
}

pub fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = Vec::new();
    for name in names {
        if !seen.contains(&name) {
            seen.push(name);
        }
    }
    seen
}
