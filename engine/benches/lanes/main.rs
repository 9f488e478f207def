//! Times the lanes engine against its targets, for `docs/evidence/performance.md`.
//!
//!     cargo bench -p twinstep-engine --bench lanes [-- WORD]
//!
//! `WORD` keeps the rows whose name holds it. Two variables name paths, relative to the
//! workspace: `TWINSTEP_ROUTES` gives recorded routes, and `TWINSTEP_MATCHES` a folder of recorded matches.
//!
//! Every row is a ratio of two jobs. The jobs take turns in short rounds and a row is the median of
//! its rounds' ratios, so that a machine whose speed drifts moves both sides alike.

mod combat;
mod jobs;
mod matches;
mod report;
mod requests;
mod scenes;
mod training;
mod yardstick;

use std::collections::BTreeMap;
use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};

use twinstep_engine::lanes::InstructionSet;

use jobs::{Area, Job, Recorded};
use report::Measured;
use training::Drive;

const ROUNDS: usize = 21;

/// A line of the table: how many times faster `job` is than `baseline`.
struct Row {
    name: String,
    job: Job,
    baseline: Job,
    target: Option<f64>,
}

/// The rows that are held against the yardstick, which is `astar` on `source`.
fn yardstick_rows(source: requests::Source, matches: requests::Source) -> Vec<Row> {
    // The generated routes are much easier, so their Y says nothing about the targets.
    let applies = source == requests::Source::Recorded;
    let row = |name: &str, job, target| Row {
        name: name.into(),
        job,
        baseline: Job::Astar(source),
        target: applies.then_some(target),
    };
    let mut rows = vec![
        row(
            &format!("a tick of {matches} matches, no remembered routes"),
            Job::Matches(matches),
            65.0,
        ),
        row("a tick of 1000 matches, stepped together", Job::Training(Drive::Together), 90.0),
        Row {
            target: None,
            ..row("a tick of 1000 matches, one after another", Job::MatchesSharingRoutes, 0.0)
        },
        row(&format!("a {source} route, no reuse"), Job::Route(source), 5.5),
    ];
    let crowds = [
        (10, Area::Standard, 1350.0),
        (100, Area::Standard, 880.0),
        (1000, Area::Standard, 220.0),
        (40, Area::Packed, 275.0),
    ];
    for (units, area, target) in crowds {
        let job = Job::Contact { units, area, portable: false };
        rows.push(row(&format!("contact, {units} {area}"), job, target));
    }
    rows.extend([
        row("ten Knights, no remembered routes", Job::Battles { share_routes: false }, 25.0),
        row("ten Knights, 1000 battles sharing routes", Job::Battles { share_routes: true }, 50.0),
        row("cloning a world into another", Job::CloneFrom, 100.0),
    ]);
    rows
}

/// The rows that hold one job of the engine against another.
fn other_rows(matches: requests::Source) -> Vec<Row> {
    let row = |name: &str, job, baseline, target| Row { name: name.into(), job, baseline, target };
    let contact = |units, area, portable| Job::Contact { units, area, portable };
    let threads = |threads, ticks| Job::Threads { threads, ticks };
    let at_most_half_slower = Some(1.0 / 1.5);
    let generated = requests::Source::Generated;
    let together = Job::Training(Drive::Together);
    let mut rows = vec![
        row(
            "1000 matches, together against one by one",
            together,
            Job::Training(Drive::OneByOne),
            None,
        ),
        row(
            "1000 matches, all targets set every tick against only changes",
            Job::Training(Drive::Retargeting),
            together,
            None,
        ),
        row(
            "a generated route, against astar",
            Job::Route(generated),
            Job::Astar(generated),
            Some(4.0),
        ),
        row(
            "contact, 10000 units against 1000",
            contact(10_000, Area::Tenfold, false),
            contact(1000, Area::Standard, false),
            at_most_half_slower,
        ),
        row(
            "a unit-tick, 10000 units against 1000",
            Job::Horde(10_000),
            Job::Horde(1000),
            at_most_half_slower,
        ),
        row(
            "a short route, 1024 cells square against 128",
            Job::ShortRoute(1024),
            Job::ShortRoute(128),
            at_most_half_slower,
        ),
        row(
            "1000 worlds by 100 ticks, 2 threads against 1",
            threads(2, 100),
            threads(1, 100),
            Some(1.8),
        ),
        row("1000 worlds by 1 tick, 2 threads against 1", threads(2, 1), threads(1, 1), None),
    ];
    if InstructionSet::default() != InstructionSet::PORTABLE {
        let name =
            format!("{matches} matches, {} against portable", InstructionSet::default().name());
        rows.push(row(&name, Job::Matches(matches), Job::PortableMatches(matches), None));
        for (units, area) in [
            (10, Area::Standard),
            (100, Area::Standard),
            (1000, Area::Standard),
            (40, Area::Packed),
        ] {
            let name = format!(
                "contact, {units} {area}, {} against portable",
                InstructionSet::default().name()
            );
            rows.push(row(&name, contact(units, area, false), contact(units, area, true), None));
        }
    }
    rows
}

/// Runs the jobs of `rows` by turns, and returns the nanoseconds of each in each round.
fn measure<'a>(
    rows: impl Iterator<Item = &'a Row>,
    recorded: &Recorded,
) -> BTreeMap<Job, Vec<f64>> {
    let mut times: BTreeMap<_, _> =
        rows.flat_map(|row| [row.job, row.baseline]).map(|job| (job, Vec::new())).collect();
    let mut runners: Vec<_> = times.keys().map(|job| job.prepare(recorded)).collect();
    // A first round, which is not counted, warms every scratch.
    runners.iter_mut().for_each(|run| _ = run());
    for _ in 0..ROUNDS {
        times.values_mut().zip(&mut runners).for_each(|(times, run)| times.push(run()));
    }
    times
}

fn file_named_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(|path| Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path))
}

fn main() -> Result<(), Box<dyn Error>> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let word = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    // Before any other job leaves freed memory about for these worlds to hide in.
    let megabytes =
        "the memory of 10000 worlds".contains(&word).then(jobs::megabytes_of_worlds).flatten();
    let routes =
        file_named_by("TWINSTEP_ROUTES").map(|path| requests::recorded(&path)).transpose()?;
    let matches =
        file_named_by("TWINSTEP_MATCHES").map(|path| matches::recorded(&path)).transpose()?;
    let [source, match_source] = [routes.is_some(), matches.is_some()].map(|is_given| {
        if is_given { requests::Source::Recorded } else { requests::Source::Generated }
    });
    let recorded =
        Recorded { routes: routes.unwrap_or_default(), matches: matches.unwrap_or_default() };

    let mut tables = [yardstick_rows(source, match_source), other_rows(match_source)];
    tables.iter_mut().for_each(|rows| rows.retain(|row| row.name.contains(&word)));
    let times = measure(tables.iter().flatten(), &recorded);
    let [against_y, others] = tables.map(|rows| {
        rows.into_iter()
            .map(|row| Measured::new(row.name, &times[&row.job], &times[&row.baseline], row.target))
            .collect::<Vec<_>>()
    });

    if let Some(y) = times.get(&Job::Astar(source)) {
        println!(
            "Y, the mean time of `astar` on the {source} routes: {}\n",
            report::duration(report::quartiles(y)[1])
        );
    }
    if recorded.routes.is_empty() {
        println!(
            "The targets are set against the recorded routes; give those in TWINSTEP_ROUTES to see them.\n"
        );
    }
    report::print_table("Work", &against_y, |ratio| format!("Y / {}", report::number(ratio)));
    report::print_table("Comparison", &others, |ratio| format!("{ratio:.2} ×"));
    if let Some(megabytes) = megabytes {
        println!(
            "The memory of 10000 worlds: {megabytes:.0} MB, of at most 200: {}",
            report::verdict(megabytes <= 200.0)
        );
    }
    Ok(())
}
