//! The harness against a small model of its verdict, over generated sequences of checks, campaigns,
//! merges, kills and changes of engine.
//!
//! Where a kill leaves room for doubt, each world that is possible is kept, and the real verdicts must
//! go on fitting one of them. `PROPTEST_CASES` asks for more sequences.

mod engines;
mod model;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};
use serde::Deserialize;
use serde_json::Value;

use self::engines::{Echo, Edit, Edited};
use self::model::{ModelFolder, World, merged};
use super::campaign::Length;
use super::check::Folder;
use super::gate::Gate;
use crate::base::error::{Error, Status};
use crate::base::json::{to_line, to_value};
use crate::base::kill;
use crate::model::registry::Registry;
use crate::model::store::read::{CAMPAIGN_FILE, SUMMARY_FILE};
use crate::model::summary::Summary;
use crate::subjects::engine::Engine;

const FOLDERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    Campaign,
    WholeCheck,
    FirstHalf,
    SecondHalf,
}

#[derive(Clone, Debug)]
enum Step {
    /// A run, of whose changes to the disk only so many happen.
    Run { job: Job, folder: usize, edit: Edit, changes: usize },
    /// A merge. One that is killed is run again.
    Merge { from: Vec<usize>, into: usize, changes: usize },
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use {Edit::*, Job::*};
    let job = prop::sample::select(&[Campaign, Campaign, WholeCheck, FirstHalf, SecondHalf]);
    let edits = &[Right, Right, Right, Right, Wrong, Flaky, Declining, Absent, Interrupted];
    let changes = || prop_oneof![2 => Just(usize::MAX), 1 => 0..9_usize];
    let run = (job, 0..FOLDERS, prop::sample::select(edits), changes())
        .prop_map(|(job, folder, edit, changes)| Step::Run { job, folder, edit, changes });
    let merge = (prop::collection::vec(0..FOLDERS, 1..4), 0..FOLDERS, changes())
        .prop_map(|(from, into, changes)| Step::Merge { from, into, changes });
    prop::collection::vec(prop_oneof![3 => run, 1 => merge], 1..10)
}

type Merge = fn(&[PathBuf], &Path) -> Result<Summary, Error>;

fn gate(out: &Path) -> Gate {
    let registry = Registry::of::<Echo<true>>().with::<Echo<false>>();
    Gate::new(registry).out(out).jobs(1).cases(4).seed(1).shrink_budget(Duration::MAX)
}

fn merge(folders: &[PathBuf], out: &Path) -> Result<Summary, Error> {
    gate(out).merge(folders)
}

fn run(job: Job, edit: Edit, out: &Path) -> Result<Summary, Error> {
    let engine = Edited::new(edit);
    let gate = gate(out).progress(Arc::new(engine.clone()));
    let gate = gate.engine(Engine::subject(move || engine.start()));
    let shard = match job {
        Job::FirstHalf => "1/2",
        Job::SecondHalf => "2/2",
        _ => "1/1",
    };
    let (gate, ledger) = (gate.shard(shard.parse().unwrap()), Default::default());
    let ended = match job {
        Job::Campaign => gate.fuzz_in(&ledger, Length::Cases(2)),
        _ => gate.check_in(&ledger, Folder::Own),
    };
    Ok(Gate::conclude(&ledger, &ended))
}

/// Takes the steps in the model and on disk, and counts the verdicts that they have in common.
fn follow(steps: &[Step], merge: Merge, seen: &[AtomicU64; 4]) -> Result<(), TestCaseError> {
    let root = tempfile::tempdir().unwrap();
    let path = |folder: usize| root.path().join(folder.to_string());
    let paths = |folders: &[usize]| folders.iter().map(|&folder| path(folder)).collect_vec();
    let has_record = |&folder: &usize| {
        [CAMPAIGN_FILE, SUMMARY_FILE].iter().any(|it| path(folder).join(it).exists())
    };
    let mut worlds = BTreeSet::from([World::default()]);
    let observe = |expected: Vec<(World, Status)>, real: Option<&Summary>| {
        let fits = |(_, status): &&(World, Status)| real.is_none_or(|it| it.status() == *status);
        let fitting: BTreeSet<World> =
            expected.iter().filter(fits).map(|it| it.0.clone()).collect();
        let statuses = expected.iter().map(|(_, status)| status).dedup().collect_vec();
        let said = real.map(|real| (real.verdict(), &real.shortfalls, &real.errors));
        prop_assert!(!fitting.is_empty(), "the model has {statuses:?}, the harness {said:?}");
        real.inspect(|real| _ = seen[real.status() as usize].fetch_add(1, Relaxed));
        Ok(fitting)
    };
    for (number, step) in steps.iter().enumerate() {
        match *step {
            Step::Run { job, folder, edit, changes } => {
                let (real, disk) =
                    kill::after(changes, &path(folder), || run(job, edit, &path(folder)));
                let expected = worlds.iter().flat_map(|world| {
                    world[folder].after_run(number, job, edit, &disk).into_iter().map(
                        |(next, status)| {
                            let mut world = world.clone();
                            world[folder] = next;
                            (world, status)
                        },
                    )
                });
                worlds = observe(expected.collect(), disk.lost.is_empty().then_some(&real?))?;
            }
            Step::Merge { ref from, into, changes } => {
                let from = from.iter().copied().filter(has_record).collect_vec();
                if from.is_empty() {
                    continue;
                }
                let _ = kill::after(changes, &path(into), || merge(&paths(&from), &path(into)));
                let real = merge(&paths(&from), &path(into))?;
                let expected = worlds.into_iter().map(|mut world| {
                    world[into].campaign = merged(&world, &from, &world[into]);
                    let status = world[into].campaign.verdict(true);
                    (world, status)
                });
                worlds = observe(expected.collect(), Some(&real))?;
                for file in real.findings.iter().flat_map(|it| [&it.file, &it.original]).flatten() {
                    prop_assert!(file.exists(), "{file:?} is lost");
                }
            }
        }
    }

    // What each folder says alone, and then all together, in two orders and with repeats.
    let all = (0..FOLDERS).filter(has_record).collect_vec();
    let out = root.path().join("merged");
    let mut merge_anew = |from: &[usize]| {
        let _ = std::fs::remove_dir_all(&out);
        let real = merge(&paths(from), &out)?;
        let verdict = |world: &World| merged(world, from, &ModelFolder::default()).verdict(true);
        let expected = worlds.iter().map(|world| (world.clone(), verdict(world))).collect();
        worlds = observe(expected, Some(&real))?;
        Ok::<Value, TestCaseError>(to_value(&real))
    };
    for &folder in &all {
        merge_anew(&[folder])?;
    }
    if !all.is_empty() {
        let backward = all.iter().rev().chain(&all).copied().collect_vec();
        prop_assert_eq!(merge_anew(&all)?, merge_anew(&backward)?);
    }
    Ok(())
}

fn explore(cases: u32, merge: Merge) -> Result<[u64; 4], TestError<Vec<Step>>> {
    let config = Config { failure_persistence: None, ..Config::with_cases(cases) };
    let seeded = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let seen = Default::default();
    TestRunner::new_with_rng(config, seeded).run(&steps(), |steps| follow(&steps, merge, &seen))?;
    Ok(seen.map(AtomicU64::into_inner))
}

#[test]
fn every_verdict_is_the_models() {
    let cases = std::env::var("PROPTEST_CASES").map_or(400, |cases| cases.parse().unwrap());
    let [agreed, diverged, _, unverified] = explore(cases, merge).unwrap_or_else(|e| panic!("{e}"));
    assert!(agreed.min(diverged).min(unverified) > 300, "{agreed}, {diverged}, {unverified}");
}

/// The verdict of `merge` in release 0.1.0. It added up the stored summaries, and of one that shared
/// a run's name with those before it took only the findings.
fn merge_of_summaries(folders: &[PathBuf], out: &Path) -> Result<Summary, Error> {
    let files = folders.iter().flat_map(|it| [it.join(CAMPAIGN_FILE), it.join(SUMMARY_FILE)]);
    let texts =
        [out.join(CAMPAIGN_FILE)].into_iter().chain(files).flat_map(std::fs::read_to_string);
    let (mut whole, mut names) = (Summary::default(), Vec::new());
    for record in texts.map(|text| serde_json::from_str::<Value>(&text).unwrap()).collect_vec() {
        let part = Summary::deserialize(&record["summary"]).unwrap();
        let runs = record["runs"].as_array().unwrap();
        whole.findings.extend(part.findings.into_iter().map(|mut finding| {
            finding.relocate(&out.join("findings"));
            finding
        }));
        if !runs.iter().any(|run| names.contains(run)) {
            whole.shortfalls.extend(part.shortfalls);
            names.extend(runs.iter().cloned());
        }
    }
    // It grouped findings, which is not what is tested here.
    whole.findings = Vec::from_iter(whole.findings.into_iter().min_by_key(to_line));
    whole.shortfalls = whole.shortfalls.into_iter().sorted().dedup().collect();
    merge(folders, out).map(|_| whole)
}

#[test]
fn the_model_rejects_a_merge_of_summaries() {
    let Err(TestError::Fail(why, steps)) = explore(400, merge_of_summaries) else {
        panic!("the model has let it pass");
    };
    assert!(why.message().starts_with("the model has"), "{why}");
    assert!(steps.len() <= 3, "{steps:?}");
}
