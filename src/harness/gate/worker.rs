//! One job of a run: its engine, and the comparison of a block of cases and their twins.

use std::hash::Hasher;
use std::ops::Range;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::FxHasher;

use super::round::{Round, Ticket};
use super::tally::KindTally;
use crate::harness::case::{Case, Frame};
use crate::harness::compare::{Failure, Verdict, asymmetry, audit, judge, judge_entry};
use crate::harness::error::Error;
use crate::harness::kind::Twin;
use crate::harness::observe::trace::Trace;
use crate::harness::store::entry::{Entry, MAX_HISTORY};
use crate::harness::subject::Subject;
use crate::harness::triage::Sighting;

/// How many of an engine's latest cases are kept from round to round, in case a failure needs them.
const REMEMBERED: usize = 4_096;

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
    /// The cases that the engine has been given.
    pub log: Vec<Case>,
    /// Where in the log the engine last started afresh.
    fresh_from: usize,
}

impl Worker {
    /// Compares the tickets numbered `block`, unless the round is called off first.
    pub fn work(&mut self, round: &Round, block: Range<u64>) -> Result<(), Error> {
        let mut subject = self.subject.take().map_or_else(|| round.gate.engine.start(), Ok)?;
        let with_twin = |ticket: Ticket| {
            let twin = ticket.with_twin.then(|| ticket.entry.case.law().twin()).flatten();
            (ticket, twin)
        };
        let tickets =
            block.clone().map(|number| with_twin(round.source.ticket(number))).collect_vec();
        for (ticket, twin) in tickets.iter().filter(|(ticket, _)| ticket.entry.history.is_empty()) {
            subject.send(&ticket.entry.case);
            twin.iter().for_each(|twin| subject.send(&twin.case));
        }
        for (number, (ticket, twin)) in block.zip(tickets) {
            if round.is_called_off() || round.gate.fail_fast && !self.seen.is_empty() {
                // The engine has cases under way that will never be asked for, so it is let go.
                self.fresh_from = self.log.len();
                return Ok(());
            }
            self.compare(round, &mut *subject, number, &ticket, twin)?;
            round.gate.progress.advance(1);
        }
        self.subject = Some(subject);
        Ok(())
    }

    /// Drops the part of the log that no failure can need any more.
    pub fn trim_log(&mut self) {
        self.log.drain(..self.log.len().saturating_sub(REMEMBERED).max(self.fresh_from));
        self.fresh_from = 0;
    }

    fn compare(
        &mut self,
        round: &Round,
        subject: &mut dyn Subject,
        number: u64,
        ticket: &Ticket,
        twin: Option<Twin<Case>>,
    ) -> Result<(), Error> {
        let (entry, start) = (&ticket.entry, Instant::now());
        let (kind, law) = (entry.case.kind(), entry.case.law());
        KindTally::of(&mut self.tallies, kind).cases += 1;
        let sighting = |entry: &Entry, failure, source| {
            Sighting::new(entry.clone(), failure, ticket.index, source)
        };
        let of_case = |failure| sighting(entry, failure, round.source.describe(number));
        if !entry.history.is_empty() {
            let verdict = judge_entry(&mut *round.gate.engine.start()?, entry)?;
            self.count(round, number, &entry.case, verdict, of_case);
            return Ok(());
        }
        // The twin's outcome is compared by hash, so that neither outcome is kept or worked out twice.
        let (mut mirrored, mut twinned) = (FxHasher::default(), FxHasher::default());
        let mut trace = Trace::new(round.source.wants_turns());
        let hash_mirrored = |frame: &Frame| {
            twin.iter().for_each(|_| mirrored.write_u64(law.digest(&law.mirror(frame))))
        };
        let mut verdict = judge(subject, &entry.case, &mut trace, hash_mirrored)?;
        if matches!(verdict, Verdict::Agreed)
            || matches!(&verdict, Verdict::Failed(f) if !f.is_fatal())
        {
            KindTally::of(&mut self.tallies, kind).record(kind, &trace);
        }
        if matches!(verdict, Verdict::Agreed) {
            round.source.agreed(&entry.case, &trace);
        }
        if !ticket.with_twin {
            verdict = audit(entry).map_or(verdict, Verdict::Failed);
        }
        let case_agreed = self.log_and_count(round, number, &entry.case, verdict, start, of_case);
        let Some(twin) = twin else { return Ok(()) };

        let start = Instant::now();
        let verdict =
            judge(subject, &twin.case, &mut (), |frame| twinned.write_u64(law.digest(frame)))?;
        let source = || format!("the twin of {}", round.source.describe(number));
        let of_twin = |failure| sighting(&twin.case.clone().into(), failure, source());
        if self.log_and_count(round, number, &twin.case, verdict, start, of_twin) && case_agreed {
            let is_mirrored = mirrored.finish() == twinned.finish();
            let tally = KindTally::of(&mut self.tallies, kind);
            tally.exact_twins += u64::from(twin.exact && is_mirrored);
            tally.free_twins += u64::from(!twin.exact);
            tally.biased_twins += u64::from(!twin.exact && !is_mirrored);
            if let Some(failure) = (!is_mirrored).then(|| asymmetry(&entry.case)).flatten() {
                tally.failed += 1;
                self.report(round, number, of_case(failure));
            }
        }
        Ok(())
    }

    /// Counts the verdict on a case that this worker's own engine was given, and says if it agreed.
    fn log_and_count(
        &mut self,
        round: &Round,
        number: u64,
        case: &Case,
        verdict: Verdict,
        start: Instant,
        sighting: impl FnOnce(Failure) -> Sighting,
    ) -> bool {
        let agreed = matches!(verdict, Verdict::Agreed);
        let is_fatal = matches!(&verdict, Verdict::Failed(failure) if failure.is_fatal());
        let was_restarted = self.fresh_from > 0 && self.fresh_from == self.log.len();
        round.lose(if is_fatal || was_restarted { start.elapsed() } else { Duration::ZERO });
        self.count(round, number, case, verdict, sighting);
        self.log.push(case.clone());
        if is_fatal {
            self.fresh_from = self.log.len();
        }
        agreed
    }

    fn count(
        &mut self,
        round: &Round,
        number: u64,
        case: &Case,
        verdict: Verdict,
        sighting: impl FnOnce(Failure) -> Sighting,
    ) {
        let tally = KindTally::of(&mut self.tallies, case.kind());
        match verdict {
            Verdict::Agreed => tally.compared += 1,
            Verdict::Unsupported(reason) => tally.decline(reason, 1),
            Verdict::Failed(failure) => {
                tally.compared += 1;
                tally.failed += 1;
                self.report(round, number, sighting(failure));
            }
        }
    }

    fn report(&mut self, round: &Round, ticket: u64, sighting: Sighting) {
        if round.triage.place_of(&sighting).is_none() {
            round.close();
            if !self.seen.iter().any(|seen| seen.sighting.symptom == sighting.symptom) {
                round.triage.save_original(&sighting);
            }
        }
        let from = self.fresh_from.max(self.log.len().saturating_sub(MAX_HISTORY));
        self.seen.push(Seen { ticket, sighting, earlier: from..self.log.len() });
    }
}
