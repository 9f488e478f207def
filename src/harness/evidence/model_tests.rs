//! The harness against a small model of its verdict, over generated sequences of checks, campaigns,
//! merges, kills and changes of engine.
//!
//! The model knows only which runs a folder has heard of, and which of them left a failure. Where a
//! kill leaves room for doubt it keeps each world that is possible, and the real verdicts must go on
//! fitting one of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::harness::campaign::Length;
use crate::harness::case::{Case, Frame};
use crate::harness::gate::check::Folder;
use crate::harness::json::{to_line, to_value};
use crate::harness::store::kill::{self, Changes};
use crate::harness::store::read::{CAMPAIGN_FILE, SUMMARY_FILE};
use crate::harness::subject::protocol::Greeting;
use crate::harness::subject::{Answer, Script, Subject};
use crate::{
    Draw, Engine, Error, Gate, Kind, Observer, Progress, Registry, Scope, Status, Summary,
};

const FOLDERS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Number {
    n: u8,
}

struct Echo<const IS_FIRST: bool>;

impl<const IS_FIRST: bool> Kind for Echo<IS_FIRST> {
    const NAME: &str = if IS_FIRST { "first" } else { "second" };
    type Case = Number;
    type Frame = u8;
    type Scratch = ();
    const ENTROPY_BYTES: usize = 8;

    /// There are few cases, so different runs save the same files.
    fn generate(u: &mut crate::Unstructured, _: &Scope) -> Number {
        Number { n: u.int(0..=3) }
    }

    fn reference(case: &Number, _: &mut dyn Observer) -> impl IntoIterator<Item = u8> {
        [case.n]
    }

    fn engine(_: &mut (), case: &Number) -> impl IntoIterator<Item = u8> {
        [case.n]
    }
}

/// Each has the same name and the same command, as an engine has that is being edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Edit {
    Right,
    Wrong,
    /// Wrong on every other case of the second kind.
    Flaky,
    Declining,
    Absent,
    /// Right, but the run is interrupted at its first case of the second kind.
    Interrupted,
}

#[derive(Clone, Debug)]
struct Edited {
    edit: Edit,
    greeting: Greeting,
    answers: Arc<AtomicU64>,
    interrupted: Arc<AtomicBool>,
}

impl Script for Edited {
    fn start(&self) -> Result<Box<dyn Subject>, Error> {
        match self.edit {
            Edit::Absent => Err(Error::Unverified("it did not start".to_owned())),
            _ => Ok(Box::new(self.clone())),
        }
    }
}

impl Progress for Edited {
    fn interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }
}

impl Subject for Edited {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn reset(&mut self) {}

    fn answer<'a>(&'a mut self, case: &'a Case) -> Result<Answer<'a>, Error> {
        let is_wrong = match self.edit {
            Edit::Declining => return Ok(Answer::Unsupported("not yet".to_owned())),
            _ if case.kind_name() == "first" => false,
            Edit::Interrupted => {
                self.interrupted.store(true, Relaxed);
                return Err(Error::Interrupted);
            }
            Edit::Flaky => self.answers.fetch_add(1, Relaxed).is_multiple_of(2),
            edit => edit == Edit::Wrong,
        };
        let wrong = Box::new([Frame::new(u8::MAX)].into_iter());
        Ok(Answer::Frames(if is_wrong { wrong } else { crate::harness::compare::reference(case) }))
    }
}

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

// The model.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ModelRun {
    job: Job,
    /// Whether it got to its last case.
    has_finished: bool,
    /// Whether the engine answered each kind.
    has_compared: bool,
}

/// What one record knows. Runs and their failures go by the number of their step.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Known {
    runs: BTreeMap<usize, ModelRun>,
    superseded: BTreeSet<usize>,
    findings: BTreeSet<usize>,
    /// Failures that were saved, and never got into a record.
    strays: BTreeSet<usize>,
    settled: BTreeSet<usize>,
}

impl Known {
    fn with(mut self, other: &Self) -> Self {
        self.runs.extend(&other.runs);
        self.superseded.extend(&other.superseded);
        self.findings.extend(&other.findings);
        self.strays.extend(&other.strays);
        self.settled.extend(&other.settled);
        self
    }

    fn verdict(&self, is_merge: bool) -> Status {
        let current = self.runs.iter().filter(|(step, _)| !self.superseded.contains(step));
        let current = current.map(|(_, run)| run).collect_vec();
        let is_done = |job| current.iter().any(|run| run.job == job && run.has_finished);
        let is_made_up_for =
            |job| job != Job::Campaign && (is_done(job) || is_done(Job::WholeCheck));
        let owes = |run: &&ModelRun| match run.has_finished {
            true => !run.has_compared,
            false => !is_made_up_for(run.job),
        };
        let lacks_a_half = is_done(Job::FirstHalf) != is_done(Job::SecondHalf);
        if !self.findings.is_subset(&self.settled) {
            Status::Diverged
        } else if !self.strays.is_subset(&self.settled)
            || current.iter().any(owes)
            || is_merge && lacks_a_half && !is_done(Job::WholeCheck)
        {
            Status::Unverified
        } else {
            Status::Agreed
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct ModelFolder {
    campaign: Known,
    check: Known,
    /// Its own strays, which neither record has heard of.
    disk: Known,
}

impl ModelFolder {
    fn all(&self) -> Known {
        self.campaign.clone().with(&self.check).with(&self.disk)
    }

    /// Each state in which a run can leave it, with the run's own verdict.
    fn after_run(&self, step: usize, job: Job, edit: Edit, disk: &Changes) -> Vec<(Self, Status)> {
        let is_record =
            |file: &PathBuf| file.ends_with(CAMPAIGN_FILE) || file.ends_with(SUMMARY_FILE);
        if !disk.made.iter().any(is_record) {
            return vec![(self.clone(), Status::Unverified)];
        }
        let was_killed = disk.lost.iter().any(is_record);
        let is_wrong = matches!(edit, Edit::Wrong | Edit::Flaky);
        let has_saved = disk.made.iter().any(|file| file.parent().unwrap().ends_with("findings"));
        let perhaps = |it: bool| if was_killed && it { vec![false, true] } else { vec![it] };
        let all = self.all();
        let mut states = Vec::new();
        for (has_finding, has_mended) in
            itertools::iproduct!(perhaps(is_wrong), perhaps(edit == Edit::Right))
        {
            let run = ModelRun {
                job,
                has_finished: !was_killed && !matches!(edit, Edit::Absent | Edit::Interrupted),
                has_compared: edit != Edit::Declining,
            };
            let mut own = Known { runs: [(step, run)].into(), ..Known::default() };
            own.findings.extend(has_finding.then_some(step));
            let mut next = self.clone();
            next.disk.strays.extend((has_saved && !has_finding).then_some(step));
            let record = if job == Job::Campaign { &mut next.campaign } else { &mut next.check };
            record.superseded.extend(record.runs.keys());
            record.strays.extend(&all.strays);
            record.settled.extend(&all.settled);
            if has_mended {
                record.settled.extend(all.findings.union(&all.strays));
            }
            *record = record.clone().with(&own);
            let verdict = if job == Job::Campaign { &*record } else { &own }.verdict(false);
            states.push((next, verdict));
        }
        states
    }
}

type World = [ModelFolder; FOLDERS];

fn merged(world: &World, from: &[usize], into: &ModelFolder) -> Known {
    let own = into.campaign.clone().with(&into.disk);
    from.iter().fold(own, |whole, &folder| whole.with(&world[folder].all()))
}

// The real thing.

type Merge = fn(&[PathBuf], &Path) -> Result<Summary, Error>;

fn gate(out: &Path) -> Gate {
    let registry = Registry::of::<Echo<true>>().with::<Echo<false>>();
    Gate::new(registry).out(out).jobs(1).cases(4).seed(1).shrink_budget(Duration::MAX)
}

fn merge(folders: &[PathBuf], out: &Path) -> Result<Summary, Error> {
    gate(out).merge(folders)
}

fn run(job: Job, edit: Edit, out: &Path) -> Result<Summary, Error> {
    let greeting = Greeting::of_every_kind("edited".to_owned());
    let engine = Edited { edit, greeting, answers: Arc::default(), interrupted: Arc::default() };
    let gate = gate(out).engine(Engine::scripted(engine.clone())).progress(Arc::new(engine));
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
