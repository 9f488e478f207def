//! The harness against a small model, over generated sequences of checks, campaigns, replays, audits
//! and merges, with kills, excuses, looser terms and changes of engine.
//!
//! There is one invariant: no PASS unless today's engine agreed, or was exactly excused, on every case
//! that the run owed. `PROPTEST_CASES` asks for more sequences.

mod engines;
mod model;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};

use self::engines::{Echo, Edit, Edited, KINDS, MISS, Number, Numbers, Question, Reply};
use self::model::{Heard, Ran};
use super::folder::case_files;
use super::folder::ledger::Ledger;
use super::folder::record::RECORDS;
use super::gate::Gate;
use super::goal::Goal;
use crate::base::error::Status;
use crate::base::json::to_value;
use crate::base::kill;
use crate::kind::registry::Registry;
use crate::kind::scope::Scope;
use crate::report::html::render;
use crate::store::{FINDINGS, REPORT};
use crate::subjects::engine::Engine;

const FOLDERS: usize = 3;
const CASES: u64 = 4;
const REPLAYED: [u8; 2] = [2, 5];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Job {
    Campaign,
    WholeCheck,
    FirstHalf,
    SecondHalf,
    Replay,
    /// Of a log with a miss, or without.
    Audit(bool),
}

#[derive(Clone, Copy, Debug)]
enum Excuse {
    None,
    Baseline(Edit),
    /// The folder so many after the run's own.
    Known(usize),
}

#[derive(Clone, Debug)]
struct Run {
    job: Job,
    edit: Edit,
    excuse: Excuse,
    seed: u64,
    build: &'static str,
    /// Whether it leaves out the field that engines get wrong, or else the kind.
    is_loose: bool,
    is_narrow: bool,
}

/// Only so many of a step's `changes` to the disk happen.
#[derive(Clone, Debug)]
enum Step {
    Run {
        run: Run,
        folder: usize,
        changes: usize,
    },
    /// One that is killed is run again.
    Merge {
        from: Vec<usize>,
        into: usize,
        changes: usize,
    },
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use {Edit::*, Job::*};
    const JOBS: &[Job] = &[
        Campaign,
        Campaign,
        WholeCheck,
        WholeCheck,
        WholeCheck,
        FirstHalf,
        SecondHalf,
        Replay,
        Audit(false),
        Audit(true),
    ];
    const STEADY: &[Edit] =
        &[Odd(1), Odd(1), Odd(2), Only(5), Only(6), Crashing("here"), Crashing("there")];
    let edit = prop_oneof![5 => Just(Right), 5 => select(STEADY), 2 => select(&[Declining(5), Flaky, Absent, Interrupted])];
    let excuse = prop_oneof![
        3 => Just(Excuse::None),
        1 => select(STEADY).prop_map(Excuse::Baseline),
        1 => (1..FOLDERS).prop_map(Excuse::Known),
    ];
    let (rarely, changes) =
        (|| prop::bool::weighted(0.15), || prop_oneof![4 => Just(usize::MAX), 1 => 0..16_usize]);
    let run = (select(JOBS), edit, excuse, (rarely(), rarely(), rarely(), rarely())).prop_map(
        |(job, edit, excuse, (other_seed, other_build, is_loose, is_narrow))| {
            let (seed, build) =
                (1 + u64::from(other_seed), if other_build { "new" } else { "old" });
            Run {
                job,
                edit,
                excuse,
                seed,
                build,
                is_loose,
                is_narrow: is_narrow && !matches!(job, Replay | Audit(_)),
            }
        },
    );
    let run = (run, 0..FOLDERS, changes()).prop_map(|(run, folder, changes)| Step::Run {
        run,
        folder,
        changes,
    });
    let merge = (prop::collection::vec(0..FOLDERS, 1..4), 0..FOLDERS, changes())
        .prop_map(|(from, into, changes)| Step::Merge { from, into, changes });
    prop::collection::vec(prop_oneof![3 => run, 1 => merge], 1..10)
}

fn gate(out: &Path) -> Gate {
    let registry = Registry::of::<Echo<0>>().with::<Echo<1>>().with_logs(Numbers);
    let gate = Gate::new(registry).out(out).jobs(1).cases(CASES).shrink_budget(Duration::MAX);
    Gate { is_command: true, ..gate }
}

/// A change to every run's settings, which the model should notice.
type Sabotage = fn(Gate) -> Gate;

/// The folders on disk and in the model.
struct World<'a> {
    root: tempfile::TempDir,
    heard: [Heard; FOLDERS],
    runs: BTreeMap<usize, Ran>,
    sabotage: Sabotage,
    /// How often each status has come.
    seen: &'a [AtomicU64; 4],
}

impl World<'_> {
    fn path(&self, folder: usize) -> PathBuf {
        self.root.path().join(folder.to_string())
    }

    /// The cases in a folder's files, other than a log's.
    fn saved(&self, folder: usize) -> BTreeSet<Question> {
        let (registry, files) =
            (gate(Path::new("")).registry, case_files(&self.path(folder).join(FINDINGS)));
        let entries =
            files.flat_map(|file| registry.read(&file.unwrap()).map(Result::unwrap).collect_vec());
        entries
            .filter(|it| it.logged_tick.is_none())
            .map(|it| (it.case.kind_name(), it.case.typed::<Number>().n))
            .collect()
    }

    fn owed(&self, run: &Run, folder: usize) -> BTreeSet<Question> {
        let (kinds, registry) =
            (&KINDS[..if run.is_narrow { 1 } else { 2 }], gate(Path::new("")).registry);
        let indices = match run.job {
            Job::Replay => return REPLAYED.map(|n| (KINDS[1], n)).into(),
            Job::Audit(has_miss) => return log(has_miss).map(|n| (KINDS[2], n)).into(),
            // It may stop at any time, and its cases depend on the folder's past.
            Job::Campaign => (0..0).step_by(1),
            Job::WholeCheck => (0..CASES).step_by(1),
            Job::FirstHalf => (0..CASES).step_by(2),
            Job::SecondHalf => (1..CASES).step_by(2),
        };
        let generated = itertools::iproduct!(kinds, indices).map(|(&kind, index)| {
            let case = registry.kind(kind).unwrap().seeded(run.seed, index, &Scope::default());
            (kind, case.unwrap().typed::<Number>().n)
        });
        generated
            .chain(self.saved(folder).into_iter().filter(|(kind, _)| kinds.contains(kind)))
            .collect()
    }

    fn execute(&self, run: &Run, folder: usize, engine: Edited) -> Status {
        let subject = |engine: Edited| Engine::subject(move || engine.start());
        let mut gate = gate(&self.path(folder))
            .seed(run.seed)
            .build(run.build)
            .progress(Arc::new(engine.clone()));
        gate = gate
            .engine(subject(engine))
            .fields(run.is_loose.then_some("parity"))
            .kinds(run.is_narrow.then_some(KINDS[0]));
        gate = match run.excuse {
            Excuse::Baseline(edit) => gate.baseline(subject(Edited::new(edit))),
            Excuse::Known(after) if self.has_record((folder + after) % FOLDERS) => {
                gate.known(self.path((folder + after) % FOLDERS))
            }
            _ => gate,
        };
        let (gate, ledger, input) = (
            (self.sabotage)(gate),
            Ledger::new(render, |_| {}),
            self.root.path().join("input.jsonl"),
        );
        let check =
            |shard: &str| gate.clone().shard(shard.parse().unwrap()).pursue(&Goal::Check, &ledger);
        let ended = match run.job {
            Job::Campaign => gate
                .clone()
                .cases(2)
                .pursue(&Goal::Fuzz(std::time::Duration::from_secs(3_600)), &ledger),
            Job::WholeCheck => check("1/1"),
            Job::FirstHalf => check("1/2"),
            Job::SecondHalf => check("2/2"),
            Job::Replay => {
                fs::write(
                    &input,
                    REPLAYED.map(|n| format!("{{\"kind\": \"second\", \"n\": {n}}}\n")).concat(),
                )
                .unwrap();
                gate.replay_in(&ledger, [input])
            }
            Job::Audit(has_miss) => {
                fs::write(&input, format!("{{}}\n{}\n", log(has_miss).iter().join("\n"))).unwrap();
                return gate.audit([input], 1.0).status();
            }
        };
        ledger.book().close(&ended).status()
    }

    fn run(
        &mut self,
        step: usize,
        run: &Run,
        folder: usize,
        changes: usize,
    ) -> Result<(), TestCaseError> {
        let known = match run.excuse {
            Excuse::Known(after) => self.heard[(folder + after) % FOLDERS].clone(),
            _ => Heard::default(),
        };
        // After a kill, or in a merge with a stale copy, the answers on record may be an earlier run's.
        let known = known
            .current
            .union(&known.superseded)
            .map(|step| self.runs[step].clone())
            .collect_vec();
        let (engine, mut owed, saved) =
            (Edited::new(run.edit), self.owed(run, folder), self.saved(folder));
        let (status, disk) =
            kill::after(changes, &self.path(folder), || self.execute(run, folder, engine.clone()));
        let is_record = |file: &PathBuf| RECORDS.iter().any(|name| file.ends_with(name));
        let replies = engine.replies.lock().unwrap().clone();
        if run.job == Job::Campaign {
            owed.extend(
                replies
                    .iter()
                    .map(|(question, _)| *question)
                    .filter(|_| !matches!(run.excuse, Excuse::Known(_))),
            );
        }
        let is_miss_known = known.iter().any(|it| it.run.job == Job::Audit(true));
        let ran = Ran {
            run: run.clone(),
            owed,
            replies,
            known: known.into_iter().flat_map(|it| it.replies).collect(),
            has_new_miss: run.job == Job::Audit(true) && !run.is_loose && !is_miss_known,
            // Its record says that it has ended once the last copy but one is written.
            was_killed: !disk.lost.is_empty() && !self.says_pass(folder, &RECORDS),
        };
        if disk.lost.is_empty() {
            self.observe(
                status,
                ran.may_pass(),
                ran.must_pass() && !self.owes_other_kinds(run, &saved),
                folder,
            )?;
        } else if !disk.made.is_empty() {
            prop_assert!(
                !self.says_pass(folder, &[REPORT]) || ran.may_pass(),
                "an old PASS outlives a kill"
            );
        }
        let now_saved = self.saved(folder);
        let heard = &mut self.heard[folder];
        heard.failures.extend(now_saved.difference(&saved).map(|&question| (question, step)));
        if disk.made.iter().any(is_record) {
            heard.follow_with(step);
            let agreed =
                |question: &&Question| ran.replies.contains(&(**question, Reply::OffBy(0)));
            heard.mended.extend(saved.iter().filter(agreed).map(|&question| (question, step)));
        }
        self.runs.insert(step, ran);
        Ok(())
    }

    /// A campaign also runs the standing failures of kinds that it does not test.
    fn owes_other_kinds(&self, run: &Run, saved: &BTreeSet<Question>) -> bool {
        run.job == Job::Campaign && run.edit != Edit::Right && !saved.is_empty()
    }

    fn merge(&mut self, from: &[usize], into: usize, changes: usize) -> Result<(), TestCaseError> {
        let paths = from.iter().map(|&folder| self.path(folder)).collect_vec();
        let merge = || gate(&self.path(into)).merge(&paths);
        let _ = kill::after(changes, &self.path(into), merge);
        let summary = merge()?;
        for file in summary.findings.iter().flat_map(|it| [&it.file, &it.original]).flatten() {
            prop_assert!(file.exists(), "{file:?} is lost");
        }
        let heard = self.heard[into].merged(from.iter().map(|&folder| &self.heard[folder]));
        self.observe(
            summary.status(),
            heard.may_pass(&self.runs),
            heard.must_pass(&self.runs),
            into,
        )?;
        self.heard[into] = heard;
        Ok(())
    }

    fn observe(
        &self,
        status: Status,
        may_pass: bool,
        must_pass: bool,
        folder: usize,
    ) -> Result<(), TestCaseError> {
        let passes = status == Status::Agreed;
        prop_assert!(may_pass || !passes, "a false PASS");
        prop_assert!(passes || !must_pass, "{status:?}, where a PASS is due");
        prop_assert_eq!(
            self.says_pass(folder, &[REPORT]),
            passes,
            "the report has another verdict"
        );
        self.seen[status as usize].fetch_add(1, Relaxed);
        Ok(())
    }

    fn has_record(&self, folder: usize) -> bool {
        !self.heard[folder].current.is_empty()
    }

    /// Whether the report, or a record, among these files has a PASS.
    fn says_pass(&self, folder: usize, names: &[&str]) -> bool {
        names.iter().flat_map(|name| fs::read_to_string(self.path(folder).join(name))).any(|text| {
            let record: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
            let lists =
                ["findings", "errors", "shortfalls"].map(|name| record["summary"][name].as_array());
            text.contains("<title>Twinstep: PASS")
                || lists.iter().all(|list| list.is_some_and(Vec::is_empty))
        })
    }
}

fn log(has_miss: bool) -> [u8; 2] {
    [3, if has_miss { MISS } else { 4 }]
}

fn follow(steps: &[Step], sabotage: Sabotage, seen: &[AtomicU64; 4]) -> Result<(), TestCaseError> {
    let root = tempfile::tempdir().unwrap();
    let mut world =
        World { root, heard: Default::default(), runs: BTreeMap::new(), sabotage, seen };
    for (number, step) in steps.iter().enumerate() {
        // Folders that know nothing of each other order their runs by the clock alone.
        std::thread::sleep(Duration::from_millis(2));
        match step {
            Step::Run { run, folder, changes } => world.run(number, run, *folder, *changes)?,
            Step::Merge { from, into, changes } => {
                let from = from.iter().copied().filter(|&it| world.has_record(it)).collect_vec();
                if !from.is_empty() {
                    world.merge(&from, *into, *changes)?;
                }
            }
        }
    }
    // All together, in two orders and with repeats.
    let all =
        (0..FOLDERS).filter(|&it| world.has_record(it)).map(|it| world.path(it)).collect_vec();
    let merge_anew = |from: Vec<&PathBuf>| {
        let _ = fs::remove_dir_all(world.path(FOLDERS));
        gate(&world.path(FOLDERS)).merge(from).map(|summary| to_value(&summary))
    };
    prop_assert_eq!(
        merge_anew(all.iter().collect())?,
        merge_anew(all.iter().rev().chain(&all).collect())?
    );
    Ok(())
}

fn explore(cases: u32, sabotage: Sabotage) -> Result<[u64; 4], TestError<Vec<Step>>> {
    let config =
        Config { failure_persistence: None, max_shrink_iters: 300, ..Config::with_cases(cases) };
    let seeded = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let seen = Default::default();
    TestRunner::new_with_rng(config, seeded)
        .run(&steps(), |steps| follow(&steps, sabotage, &seen))?;
    Ok(seen.map(AtomicU64::into_inner))
}

#[test]
fn no_run_passes_on_less_than_it_owes() {
    let cases = std::env::var("PROPTEST_CASES").map_or(500, |cases| cases.parse().unwrap());
    let [agreed, diverged, _, unverified] =
        explore(cases, |gate| gate).unwrap_or_else(|e| panic!("{e}"));
    assert!(agreed.min(diverged).min(unverified) > 200, "{agreed}, {diverged}, {unverified}");
}

#[test]
fn the_model_notices_each_way_of_letting_a_case_go() {
    let forgets_saved_cases: Sabotage = |gate| Gate { is_out_named: false, ..gate };
    let lets_the_engine_decline: Sabotage = |gate| gate.max_unsupported(0.5);
    let excuses_a_like_answer: Sabotage = |gate| match gate.baseline {
        Some(_) => gate.clone().baseline(gate.engine),
        None => gate,
    };
    for sabotage in [forgets_saved_cases, lets_the_engine_decline, excuses_a_like_answer] {
        let Err(TestError::Fail(why, _)) = explore(500, sabotage) else {
            panic!("the model has let it pass")
        };
        assert!(
            ["a false PASS", "the report has"].iter().any(|it| why.message().contains(it)),
            "{why}"
        );
    }
}
