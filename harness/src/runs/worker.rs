//! One job of a run: its engine, and the comparison of a block of cases and their twins.

use std::hash::Hasher;
use std::ops::Range;
use std::time::Instant;

use itertools::Itertools;
use rustc_hash::FxHasher;

use super::log::{Given, Log};
use super::round::{Round, Ticket};
use crate::base::error::Error;
use crate::compare::failure::Failure;
use crate::compare::{Verdict, asymmetry, audit, judge, judge_entry};
use crate::model::case::{Case, Frame};
use crate::model::kind::Twin;
use crate::model::store::entry::Entry;
use crate::model::tally::KindTally;
use crate::model::trace::Trace;
use crate::subjects::Subject;
use crate::triage::Sighting;

/// A sighting, until it is triaged.
pub struct Seen {
    /// The number of its ticket.
    pub ticket: u64,
    pub sighting: Sighting,
    /// The stretch of its worker's log that the engine had been given before it.
    pub earlier: Range<usize>,
}

#[derive(Default)]
pub struct Worker {
    /// Started when it is first needed.
    pub subject: Option<Box<dyn Subject>>,
    pub tallies: Vec<KindTally>,
    pub seen: Vec<Seen>,
    pub log: Log,
    /// How many cases the engine has answered in time, rightly or not.
    pub answers: u64,
    /// How many it has not.
    pub losses: u64,
    /// Whether the next case has to wait for the engine to start again.
    is_restarting: bool,
}

/// A ticket, ready to be sent.
struct Task {
    number: u64,
    ticket: Ticket,
    twin: Option<Twin<Case>>,
}

impl Worker {
    /// Compares the tickets numbered `block`, and hands back those that it does not get to.
    pub fn work(&mut self, round: &Round, block: Range<u64>) -> Result<(), Error> {
        let mut subject = match self.subject.take() {
            Some(subject) => subject,
            None => round.run.gate.start_further_engine(round.run.watch)?,
        };
        let mut rest = block;
        let ended = self.work_through(round, &mut *subject, &mut rest);
        if !matches!(ended, Ok(true)) {
            // The engine has cases under way that will not be asked for.
            subject.reset();
            self.log.restart();
            round.hand_back(rest);
        }
        self.subject = Some(subject);
        ended.map(drop)
    }

    /// Takes each ticket off `rest` as it is done, and says whether the engine got through all.
    fn work_through(
        &mut self,
        round: &Round,
        subject: &mut dyn Subject,
        rest: &mut Range<u64>,
    ) -> Result<bool, Error> {
        let task = |number| {
            let ticket = round.source.ticket(number);
            let is_generated = ticket.stored_bytes.is_none();
            let twin = is_generated.then(|| ticket.entry.case.law().twin()).flatten();
            Task { number, ticket, twin }
        };
        let tasks = rest.clone().map(task).collect_vec();
        // A case with a history needs a fresh engine, so nothing is sent past it.
        let is_plain = |task: &Task| task.ticket.entry.history.is_empty();
        for tasks in tasks.chunk_by(|one, next| is_plain(one) && is_plain(next)) {
            for Task { ticket, twin, .. } in tasks.iter().filter(|task| is_plain(task)) {
                subject.send(&ticket.entry.case);
                twin.iter().for_each(|twin| subject.send(&twin.case));
            }
            for task in tasks {
                if round.is_called_off() || round.run.gate.fail_fast && !self.seen.is_empty() {
                    return Ok(false);
                }
                let is_whole = self.compare(round, subject, task)?;
                KindTally::of(&mut self.tallies, task.ticket.entry.case.kind()).cases += 1;
                round.run.gate.progress.advance(1);
                rest.start += 1;
                if !is_whole {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Compares a case and its twin. It says no if the engine must start afresh before the next.
    fn compare(
        &mut self,
        round: &Round,
        subject: &mut dyn Subject,
        task @ Task { number, ticket, twin }: &Task,
    ) -> Result<bool, Error> {
        let (entry, start) = (&ticket.entry, Instant::now());
        let (kind, law) = (entry.case.kind(), entry.case.law());
        if !entry.history.is_empty() {
            self.log.restart();
            let verdict = judge_entry(subject, entry)?;
            self.time(round, &verdict, start);
            self.count(round, task, entry, verdict);
            subject.reset();
            return Ok(true);
        }
        // The twin's outcome is compared by hash, so that neither outcome is kept or worked out twice.
        let (mut mirrored, mut twinned) = (FxHasher::default(), FxHasher::default());
        let mut trace = Trace::new(round.source.wants_turns());
        let hash_mirrored = |frame: &Frame| {
            twin.iter().for_each(|_| mirrored.write_u64(law.digest(&law.mirror(frame))))
        };
        let mut verdict = judge(subject, &entry.case, &mut trace, hash_mirrored)?;
        self.time(round, &verdict, start);
        let case_agreed = matches!(verdict, Verdict::Agreed);
        let has_hung = matches!(&verdict, Verdict::Failed(f) if f.is_fatal() && f.is_time_out());
        if case_agreed || matches!(&verdict, Verdict::Failed(f) if !f.is_fatal()) {
            KindTally::of(&mut self.tallies, kind).record(kind, &trace);
        }
        if case_agreed {
            round.source.agreed(&entry.case, &trace);
        }
        let given = |is_twin| match ticket.stored_bytes {
            Some(bytes) => Given::Stored { case: entry.case.clone(), bytes },
            None => Given::Generated { source: round.source.clone(), number: *number, is_twin },
        };
        if ticket.stored_bytes.is_some() {
            verdict = audit(entry).map_or(verdict, Verdict::Failed);
        }
        self.count(round, task, entry, verdict);
        self.note_given(subject, &entry.case, given(false));
        let Some(twin) = twin else { return Ok(true) };
        if has_hung {
            // The twin would most likely cost as long again, and show nothing new.
            return Ok(false);
        }

        let start = Instant::now();
        let verdict =
            judge(subject, &twin.case, &mut (), |frame| twinned.write_u64(law.digest(frame)))?;
        self.time(round, &verdict, start);
        let both_agreed = case_agreed && matches!(verdict, Verdict::Agreed);
        self.count(round, task, &twin.case.clone().into(), verdict);
        self.note_given(subject, &twin.case, given(true));
        if both_agreed {
            let is_mirrored = mirrored.finish() == twinned.finish();
            let tally = KindTally::of(&mut self.tallies, kind);
            tally.exact_twins += u64::from(twin.exact && is_mirrored);
            tally.free_twins += u64::from(!twin.exact);
            tally.biased_twins += u64::from(!twin.exact && !is_mirrored);
            if let Some(failure) = (!is_mirrored).then(|| asymmetry(&entry.case)).flatten() {
                tally.failed += 1;
                self.report(round, task, entry, failure);
            }
        }
        Ok(true)
    }

    /// Counts the time since `start` as lost if it went on a time-out, a crash or a restart.
    fn time(&mut self, round: &Round, verdict: &Verdict, start: Instant) {
        let is_fatal = matches!(verdict, Verdict::Failed(failure) if failure.is_fatal());
        let is_loss = is_fatal || matches!(verdict, Verdict::Failed(f) if f.is_time_out());
        if is_loss || self.is_restarting {
            round.lose(start.elapsed());
        }
        *(if is_loss { &mut self.losses } else { &mut self.answers }) += 1;
        self.is_restarting = is_fatal;
    }

    fn note_given(&mut self, subject: &dyn Subject, case: &Case, given: Given) {
        if self.is_restarting {
            self.log.restart();
        } else if subject.greeting().refusal(case).is_none() {
            self.log.push(given);
        }
    }

    /// Counts the verdict on `entry`, which is the task's case or its twin.
    fn count(&mut self, round: &Round, task: &Task, entry: &Entry, verdict: Verdict) {
        let tally = KindTally::of(&mut self.tallies, entry.case.kind());
        match verdict {
            Verdict::Agreed => tally.compared += 1,
            Verdict::Unsupported(reason) => tally.decline(reason, 1),
            Verdict::Failed(failure) => {
                tally.compared += 1;
                tally.failed += 1;
                self.report(round, task, entry, failure);
            }
        }
    }

    /// Keeps a failure for triage. One that may be new is on disk, and in the record, at once.
    fn report(&mut self, round: &Round, task: &Task, entry: &Entry, failure: Failure) {
        let is_twin = !entry.case.is_clone_of(&task.ticket.entry.case);
        let source = if is_twin { "the twin of " } else { "" }.to_owned()
            + &round.source.describe(task.number);
        let sighting = Sighting::new(entry.clone(), failure, task.ticket.index, source);
        let triage = round.run.triage;
        if triage.place_of(&sighting).or_else(|| triage.unsteady_like(&sighting)).is_none() {
            round.close();
            if !self.seen.iter().any(|seen| seen.sighting.symptom == sighting.symptom) {
                let untriaged = triage.save_untriaged(&sighting);
                let mut book = round.run.ledger.book();
                book.add_untriaged(untriaged);
                // If it cannot be saved now it cannot after triage either, which then says so.
                let _ = book.save();
            }
        }
        self.seen.push(Seen { ticket: task.number, sighting, earlier: self.log.since_start() });
    }
}
