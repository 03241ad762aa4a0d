//! Times raygeom beside its peers, in one process, and checks their answers against each other.

#[cfg(feature = "peers")]
mod box2d;
mod chart;
mod contender;
mod disputes;
#[cfg(feature = "embree")]
mod embree;
mod entrant;
mod mode;
mod ours;
#[cfg(feature = "peers")]
mod parry;
mod report;
mod tasks;
mod textbook;

use anyhow::{Result, ensure};
use clap::Parser;
use entrant::{Entrant, enter};
use mode::Mode;
use raygeom_benches::workload::{CONVEX_PIECES, REAL_MAPS, SPECIAL_CASES, Workload};
use report::Measurement;
use std::path::PathBuf;
use tasks::Tasks;

/// Times raygeom beside its peers. Run nothing else meanwhile.
#[derive(Parser)]
struct Args {
    /// A folder with the public maps in it or below it; without it they are left out
    #[arg(long, value_name = "DIR")]
    scenes: Option<PathBuf>,
    /// Only these workloads; scatter-10k can be named too
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Only these modes
    #[arg(long, value_name = "MODE", value_delimiter = ',')]
    mode: Vec<Mode>,
    /// Only these contenders, besides raygeom
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    with: Vec<String>,
    /// How many rounds each median is taken over
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print a line of JSON for each measurement
    #[arg(long)]
    json: bool,
    /// Also draw the single casts as an SVG chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let is_at_hand = |name: &&str| args.scenes.is_some() || !Workload::needs_file(name);
    let names = match &args.only[..] {
        [] => [&REAL_MAPS[..], &CONVEX_PIECES, &SPECIAL_CASES]
            .concat()
            .into_iter()
            .filter(is_at_hand)
            .collect(),
        only => only.iter().map(String::as_str).collect::<Vec<_>>(),
    };
    // Everything runs on a pool of one thread, which a batch respects.
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let mut measurements = Vec::new();
    for name in names {
        let workload = Workload::named(name, args.scenes.as_deref())?;
        measurements.extend(one_thread.install(|| race(&workload, &args))?);
    }
    if args.json {
        report::print_json(&measurements);
    } else {
        report::print_tables(&measurements);
    }
    if let Some(path) = args.chart {
        std::fs::write(path, chart::draw(&measurements))?;
    }
    Ok(())
}

fn entrants<'a>(tasks: &'a Tasks<'a>, args: &Args) -> Vec<Box<dyn Entrant + 'a>> {
    let entries = [
        enter::<ours::Raygeom<ours::Defaults>>,
        enter::<ours::Raygeom<ours::Perimeter>>,
        enter::<ours::Raygeom<ours::Linear>>,
        enter::<textbook::Textbook>,
        #[cfg(feature = "peers")]
        enter::<box2d::Box2d>,
        #[cfg(feature = "peers")]
        enter::<parry::Parry>,
        #[cfg(feature = "embree")]
        enter::<embree::Embree>,
    ];
    let is_wanted = |name: &str| {
        args.with.is_empty() || name == "raygeom" || args.with.iter().any(|with| with == name)
    };
    entries
        .into_iter()
        .map(|enter| enter(tasks))
        .filter(|entrant| is_wanted(entrant.name()))
        .filter(|entrant| {
            entrant.name() != "textbook" || CONVEX_PIECES.contains(&&*tasks.workload.name)
        })
        .collect()
}

fn race(workload: &Workload, args: &Args) -> Result<Vec<Measurement>> {
    let tasks = Tasks::new(workload);
    let mut entrants = entrants(&tasks, args);
    let mut measurements = Vec::new();
    let is_wanted = |mode: &Mode| {
        if args.mode.is_empty() { mode.suits(&workload.name) } else { args.mode.contains(mode) }
    };
    for mode in Mode::all().filter(is_wanted) {
        // Taking turns within each round spreads the machine's drift over all of them.
        let mut times = vec![Vec::new(); entrants.len()];
        let mut controls = Vec::new();
        if mode == Mode::Filtered {
            controls =
                vec![("single", Mode::Single, vec![]), ("among-moves", Mode::AmongMoves, vec![])];
        }
        for _ in 0..args.rounds {
            controls.iter_mut().for_each(|(_, mode, times)| times.extend(entrants[0].time(*mode)));
            entrants
                .iter_mut()
                .zip(&mut times)
                .for_each(|(entrant, times)| times.extend(entrant.time(mode)));
        }
        let measurement = |contender, mut times: Vec<f64>, differ| {
            times.sort_by(f64::total_cmp);
            Measurement {
                workload: workload.name.clone(),
                mode,
                contender,
                ns: times[times.len() / 2],
                differ,
            }
        };
        let ours = entrants[0].answers().to_vec();
        for (entrant, times) in entrants.iter().zip(times).filter(|(_, times)| !times.is_empty()) {
            let disputed = disputes::find(&ours, entrant.answers());
            let lost = disputes::count_lost(&tasks, mode, &ours, &disputed);
            ensure!(
                lost == 0,
                "the oracle says that raygeom is wrong on {lost} rays of {}",
                workload.name
            );
            measurements.push(measurement(entrant.name(), times, disputed.len()));
        }
        measurements
            .extend(controls.into_iter().map(|(name, _, times)| measurement(name, times, 0)));
    }
    Ok(measurements)
}
