//! The start of a run on a cluster: its record, its job, its engine and where its stages begin.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::driver::Driver;
use super::identity::Files;
use super::roster::Roster;
use super::slices::{Key, Part, SharedPool, Slices};
use super::standing::Standing;
use super::wire::{Job, Link, Opening, Parcel};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::json;
use crate::evidence::run::RunRecord;
use crate::runs::campaign::pulse::Pulse;
use crate::runs::folder::ledger::Ledger;
use crate::runs::gate::Gate;
use crate::runs::goal::Goal;
use crate::runs::known::{Known, cases_in};
use crate::runs::stage::Patience;
use crate::store::ANSWERS;
use crate::store::read::walk;

/// The way to the agents.
pub struct Cluster {
    pub link: Arc<Link>,
    pub events: Receiver<String>,
    /// The command line, for the agents to make the same gate of.
    pub args: Vec<String>,
    /// The file that holds Twinstep's code.
    pub own: PathBuf,
    /// How long to do without an agent.
    pub patience: Duration,
}

impl Cluster {
    /// Like [`Gate::pursue`], on the agents.
    pub fn pursue(self, gate: &Gate, goal: &Goal, ledger: &Ledger) -> Result<(), Error> {
        gate.begin_record(goal, ledger)?;
        let job = job(gate, ledger, &self.args)?;
        let (own, line) = (
            Files::of(gate, &self.own, false).identity(),
            serde_json::to_string(&job).expect("a job is plain data"),
        );
        let mut roster =
            Roster::new(gate, ledger, (&self.link, self.events), line, own, self.patience);
        gate.progress.doing("waiting for workers");
        let Opening { identity, is_vague, record, stages } = roster.elect()?;
        let identity = Digest::of(json::to_line(&(identity, record.command_digest)));
        ledger.book().adopt(RunRecord { identity: Some(identity), ..record });

        let standing = Standing { patience: Patience::for_generated(gate), ..Standing::default() };
        let mut driver = Driver {
            gate,
            ledger,
            roster,
            slices: Slices::default(),
            standing,
            checkpoint: None,
            campaign: None,
        };
        if let Goal::Fuzz(duration) = goal {
            for stage in stages {
                let next = ledger.book().next_case(&stage.kind);
                let (end, pool) =
                    (next + stage.count, SharedPool::open(&gate.out, &stage.kind, ledger));
                driver.slices.add_course(stage, next, end, Some(pool));
            }
            driver
                .slices
                .parts
                .extend([Key::Known, Key::RetestFirst].map(|key| (key, Part::default())));
            gate.progress.begin("fuzz", None);
            let pulse = Pulse::new(gate, ledger, *duration);
            return pulse.beat_during(|| Driver { campaign: Some(&pulse), ..driver }.drive());
        }
        let checkpoint =
            Checkpoint::new(&gate.out, &self.args, identity.and(json::to_line(&job.parcels)));
        driver.standing =
            checkpoint.resume(&mut ledger.book(), is_vague).unwrap_or(driver.standing);
        driver.checkpoint = Some(checkpoint);
        for (course, stage) in stages.into_iter().enumerate() {
            let (end, at) = (stage.count, driver.standing.at);
            let next = match at {
                Key::Slice(at, next) if at == course => next,
                _ if at > Key::Slice(course, 0) => end,
                _ => 0,
            };
            driver.slices.add_course(stage, next, end, None);
        }
        driver.check()
    }
}

fn job(gate: &Gate, ledger: &Ledger, args: &[String]) -> Result<Job, Error> {
    Known::read(&gate.known)?;
    let record = ledger.book().run.clone();
    let mut job = Job {
        args: args.to_vec(),
        record,
        known: Vec::new(),
        parcels: Vec::new(),
        folders: Vec::new(),
    };
    let prefix = |folder: &Path| folder.join("").to_string_lossy().into_owned();
    for (number, path) in gate.known.iter().filter_map(|it| cases_in(it)).enumerate() {
        let there = format!("known/{number}");
        let (folder, files): (_, Vec<_>) = match path.is_file() {
            true => (
                path.with_file_name(""),
                [path.clone(), path.with_file_name(ANSWERS)]
                    .into_iter()
                    .filter(|it| it.exists())
                    .collect(),
            ),
            false => (path.clone(), walk(&path, |_| {}).collect::<Result<_, _>>()?),
        };
        let within = |file: &Path| {
            format!("{there}/{}", file.strip_prefix(&folder).unwrap_or(file).display())
        };
        for file in &files {
            job.parcels.push(Parcel::of(within(file), file)?);
        }
        job.known.extend((!files.is_empty()).then(|| within(&path)));
        job.folders.push((there, prefix(&folder)));
    }
    job.folders.push((String::new(), prefix(&gate.out)));
    Ok(job)
}
