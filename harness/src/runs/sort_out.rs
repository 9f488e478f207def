//! After a round: its failures go through triage, and the findings into the record.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::run::Run;
use super::worker::Worker;
use crate::base::error::Error;
use crate::compare::failure::Failure;
use crate::evidence::tally::KindTally;
use crate::subjects::fault::Side;
use crate::triage::FailedCase;
use crate::triage::examine::Examiner;

impl Run<'_> {
    /// Triages the round's failures in the order of their cases.
    pub(super) fn sort_out(&mut self) -> Result<(), Error> {
        let mut seen = Vec::new();
        for (number, worker) in self.workers.iter_mut().enumerate() {
            seen.extend(worker.seen.drain(..).map(|seen| (number, seen)));
            worker.has_news = false;
        }
        seen.sort_by_key(|(_, seen)| seen.item);
        let partial = self.partial_side(seen.iter().map(|(_, seen)| &seen.failed));
        // Shrinking such an answer would restart the program for each try, and show nothing.
        let budget = if partial.is_some() { Duration::ZERO } else { self.gate.shrink_budget };
        let (mut ended, mut watch, mut lenders) = (Ok(()), self.watch.clone(), Vec::new());
        let has_failures = !seen.is_empty();
        for (number, mut seen) in seen {
            if self.has_failed_fast() {
                break;
            }
            let alike = || self.triage.with_symptom(&seen.failed).filter(|_| self.is_hopeless);
            let place = self.triage.place_of(&seen.failed).or_else(alike);
            seen.failed.doubted = place
                .filter(|&place| ended.is_ok() && self.triage.doubts(place, &seen.failed, budget));
            if let Some(place) = place.filter(|_| seen.failed.doubted.is_none()) {
                self.triage.count(place, seen.failed);
                continue;
            }
            let Worker { pair, log, .. } = &mut self.workers[number];
            let pair = pair.as_mut().expect("it was this engine that failed");
            let mut examiner = Examiner::new(pair, &watch, budget);
            let before = self.triage.findings.len();
            let earlier = log.stretch(seen.earlier, &seen.batch[seen.rest_of_batch..]);
            let admit = || self.triage.admit(seen.failed, &earlier, &mut examiner);
            let admitted = self.supervisor.run_one(number, admit);
            drop(earlier);
            lenders.push(number);
            if admitted.is_err() {
                // The others are still recorded, as they were seen.
                watch = watch.until(Instant::now());
            }
            ended = ended.and(admitted);
            if self.triage.findings.len() > before {
                ended = ended.and(self.publish());
            }
        }
        for number in lenders.into_iter().unique() {
            let worker = &mut self.workers[number];
            worker.pair.iter_mut().for_each(|pair| pair.reset());
            worker.log.restart();
        }
        self.workers.iter_mut().for_each(|worker| worker.log.trim());
        let ended = if has_failures { ended.and(self.end_triage()) } else { ended };
        let why = |side| {
            format!("stopped early, because the answers of {side} lack a field; see `fields`")
        };
        ended.and(partial.map_or(Ok(()), |side| Err(Error::Unverified(why(side)))))
    }

    /// The side of which nearly every answer to some kind has lacked a field. One with no entry in a list lacks none.
    fn partial_side<'f>(&self, failures: impl Iterator<Item = &'f FailedCase>) -> Option<Side> {
        let lacking = failures.filter_map(|failed| match &failed.failure {
            Failure::Fault(side, fault) if fault.lacks_field => {
                Some((failed.entry.case.kind_name(), *side))
            }
            _ => None,
        });
        let record = &self.ledger.book().run;
        let is_most = |kind, count: u64| {
            let compared = record.tally(kind).map_or(0, |tally| tally.compared);
            count > 1 && 4 * count >= 3 * (compared + self.compared_elsewhere)
        };
        lacking
            .counts()
            .into_iter()
            .find(|&((kind, _), count)| is_most(kind, count as u64))
            .map(|((_, side), _)| side)
    }

    fn publish(&self) -> Result<(), Error> {
        let mut book = self.ledger.book();
        book.set_findings(&self.triage.findings);
        book.save()
    }

    /// Records that no failure waits for triage, and only then removes the spare files.
    pub fn end_triage(&mut self) -> Result<(), Error> {
        self.gate.progress.doing("");
        for (FailedCase { entry, failure, index, origin, .. }, by) in
            std::mem::take(&mut self.triage.excused)
        {
            let drawn_by = (&self.triage, self.workers.iter().find_map(|it| it.pair.as_ref()));
            self.ledger.excuse(drawn_by, (&entry, &failure), &by, Some((index, &origin)));
            let tallies = &mut self.ledger.book().run.tallies;
            KindTally::of(tallies, entry.case.kind()).excused += 1;
        }
        let mut book = self.ledger.book();
        for (place, answer) in self.triage.answers.drain(..) {
            book.add_answers(Some(place), [answer]);
        }
        for error in self.triage.files.take_errors() {
            book.run.warn(format!("not saved: {error}"));
        }
        // A simulation that has been told to stop draws nothing more.
        for game in self.triage.findings.iter_mut().filter(|it| it.untriaged && it.twin.is_some()) {
            let held = book.untriaged.iter().find(|it| it.original == game.original);
            game.page = held.and_then(|it| it.page.clone()).or(game.page.take());
        }
        let is_news = book.set_findings(&self.triage.findings) | !book.untriaged.is_empty();
        book.untriaged.clear();
        if is_news {
            book.save()?;
        }
        if book.is_open() {
            self.triage.sweep();
        }
        Ok(())
    }
}
