//! One job of a run: its engine, and the comparison of a block of cases, with their echoes and twins.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;

use super::log::{Given, Log};
use super::round::{Item, Round, Source};
use super::stage::Toll;
use super::vet;
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::compare::audit::asymmetry;
use crate::compare::failure::Failure;
use crate::compare::in_flight::InFlight;
use crate::compare::pair::{Gap, Pair, Verdict};
use crate::compare::twins::{Compared, Played};
use crate::evidence::tally::KindTally;
use crate::evidence::variety::Census;
use crate::kind::case::{Case, Frame};
use crate::kind::law::Twin;
use crate::kind::origin::Relative;
use crate::kind::trace::Trace;
use crate::store::entry::Entry;
use crate::subjects::fault::Side;
use crate::triage::FailedCase;

/// A failure, until it is triaged.
pub struct Seen {
    /// The number of its item.
    pub item: u64,
    pub failed: FailedCase,
    /// The stretch of its worker's log that the engine had been given before it.
    pub earlier: Range<usize>,
    /// The cases that went with it to a side that works in batches, and where those after it begin.
    pub batch: Arc<[Case]>,
    pub rest_of_batch: usize,
}

/// A generated case, for the census.
pub struct Sampled {
    pub number: u64,
    pub kind: &'static str,
    /// `None` if it was not compared.
    pub case: Option<Digest>,
    /// Whether it is within bounds, and no rule had anything to act on in it.
    pub is_idle: bool,
}

#[derive(Default)]
pub struct Worker {
    /// Started when it is first needed.
    pub pair: Option<Pair>,
    pub tallies: Vec<KindTally>,
    pub seen: Vec<Seen>,
    pub sampled: Vec<Sampled>,
    pub log: Log,
    pub toll: Toll,
    /// Whether a failure of this round may be a new bug.
    pub has_news: bool,
    /// The cases that are under way, where they go in batches.
    batch: Arc<[Case]>,
    /// Whether the next case has to wait for the engine to start again.
    is_restarting: bool,
}

/// An item, ready to be sent.
struct Task {
    number: u64,
    item: Item,
    echo: Option<Case>,
    twin: Option<Twin<Case>>,
}

impl Task {
    fn new(source: &dyn Source, number: u64) -> Result<Self, Error> {
        let item = source.item(number)?;
        if item.stored_bytes.is_some() {
            return Ok(Self { number, item, echo: None, twin: None });
        }
        vet::generated(&item.entry.case, || source.origin(number))?;
        if !source.is_sample() {
            return Ok(Self { number, item, echo: None, twin: None });
        }
        let task = Self { number, echo: source.echo(&item), twin: item.entry.case.twin(), item };
        for (relative, case) in task.relatives() {
            vet::generated(case, || source.origin(number).of(Some(relative)))?;
        }
        Ok(task)
    }

    /// Whether it is among the generated cases whose variety is counted.
    fn is_sampled(&self, round: &Round) -> bool {
        round.source.is_sample()
            && self.item.stored_bytes.is_none()
            && !self.item.is_mutation
            && round.run.census.get(self.item.entry.case.kind_name()).is_none_or(Census::is_open)
    }

    fn given(&self, round: &Round, relative: Option<Relative>) -> Given {
        match self.item.stored_bytes {
            Some(bytes) => Given::Stored { case: self.item.entry.case.clone(), bytes },
            None => {
                Given::Generated { source: round.source.clone(), number: self.number, relative }
            }
        }
    }

    /// The cases that follow the item's own, in the order in which the engine gets them.
    fn relatives(&self) -> impl Iterator<Item = (Relative, &Case)> {
        let echo = self.echo.iter().map(|echo| (Relative::Echo, echo));
        echo.chain(self.twin.iter().map(|twin| (Relative::Twin, &twin.case)))
    }

    /// Which relative `case` is, or none if it is the item's own.
    fn relative(&self, case: &Case) -> Option<Relative> {
        self.relatives().find(|(_, other)| other.is_clone_of(case)).map(|(relative, _)| relative)
    }
}

impl Worker {
    /// Compares the items numbered `block`, and hands back those that it does not get to.
    pub fn work(
        &mut self,
        round: &Round,
        block: Range<u64>,
        in_flight: &Option<Arc<InFlight>>,
    ) -> Result<(), Error> {
        let mut pair = match self.pair.take() {
            Some(pair) => pair,
            None => round.run.gate.start_further_sides(round.run.watch)?,
        };
        pair.in_flight.clone_from(in_flight);
        pair.takes_answers = true;
        let mut rest = block;
        let ended = self.work_through(round, &mut pair, &mut rest);
        if !matches!(ended, Ok(true)) {
            // The engine has cases under way that will not be asked for.
            pair.reset();
            self.log.restart();
            round.hand_back(rest);
        }
        self.pair = Some(pair);
        ended.map(drop)
    }

    /// Takes each item off `rest` as it is done, and says whether the engine got through all.
    fn work_through(
        &mut self,
        round: &Round,
        pair: &mut Pair,
        rest: &mut Range<u64>,
    ) -> Result<bool, Error> {
        while let Some(answers) = pair.in_flight.as_ref().and_then(|it| self.skim(round, it, rest))
        {
            let task = Task::new(&**round.source, rest.start)?;
            pair.answered = Some(answers);
            if !self.complete(round, pair, &task, rest)?
                || round.run.gate.fail_fast && self.has_news
            {
                return Ok(false);
            }
        }
        let tasks: Vec<_> =
            rest.clone().map(|number| Task::new(&**round.source, number)).try_collect()?;
        // A case with a history needs a fresh engine, so nothing is sent past it.
        let is_plain = |task: &Task| task.item.entry.history.is_empty();
        for tasks in tasks.chunk_by(|one, next| is_plain(one) && is_plain(next)) {
            for task in tasks.iter().filter(|task| is_plain(task)) {
                pair.send(&task.item.entry);
                task.relatives().for_each(|(_, case)| pair.send(&case.clone().into()));
            }
            let batched = tasks.iter().filter(|_| pair.batch().is_some());
            self.batch = batched.map(|task| task.item.entry.case.clone()).collect();
            for task in tasks {
                // A fault that has cost its time already would cost it again.
                let is_called_off = round.is_called_off() && !pair.has_fault_ahead();
                if is_called_off || round.run.gate.fail_fast && self.has_news {
                    return Ok(false);
                }
                if !self.complete(round, pair, task, rest)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Compares the first task of `rest`, counts it and takes it off.
    fn complete(
        &mut self,
        round: &Round,
        pair: &mut Pair,
        task: &Task,
        rest: &mut Range<u64>,
    ) -> Result<bool, Error> {
        let start = Instant::now();
        let is_whole = self.compare(round, pair, task)?;
        let tally = KindTally::of(&mut self.tallies, task.item.entry.case.kind());
        tally.seconds += start.elapsed().as_secs_f64();
        tally.count_case(&task.item.entry.case, round.run.gate.statistics);
        tally.left_out.append(&mut pair.extent.left_out);
        round.run.gate.progress.advance(1);
        rest.start += 1;
        Ok(is_whole)
    }

    /// Compares a case, its echo and its twin. It says no if the engine must start afresh before the next.
    fn compare(
        &mut self,
        round: &Round,
        pair: &mut Pair,
        task @ Task { number, item, echo, twin }: &Task,
    ) -> Result<bool, Error> {
        let (entry, start) = (&item.entry, Instant::now());
        let kind = entry.case.kind();
        if !entry.history.is_empty() {
            self.log.restart();
            let verdict = pair.judge_entry(entry)?;
            self.time(round, pair, &verdict, start);
            self.count(round, pair, task, entry, verdict);
            pair.reset();
            return Ok(true);
        }
        if entry.case.is_game() && pair.engine.greeting.refusal(&entry.case).is_none() {
            return self.compare_twins(round, pair, task);
        }
        let wants_turns = round.source.wants_turns();
        let is_traced = round.source.is_sample() && (wants_turns || kind.has_rules());
        let mut mirrored = Vec::new();
        let mut trace = is_traced.then(|| Box::new(Trace::new(kind, wants_turns)));
        // Only the kind's own reference is held to the law's symmetry.
        let is_own = pair.against().is_none();
        let is_sampled = task.is_sampled(round);
        let may_be_idle = is_sampled && round.run.is_bounded && !kind.rules.listed.is_empty();
        let mut is_empty = may_be_idle;
        let mirror = |frame: &Frame| {
            is_empty = is_empty && holds_nothing(&frame.to_value());
            mirrored
                .extend(twin.iter().filter(|_| is_own).map(|_| (kind.mirror)(&entry.case, frame)))
        };
        let observer = trace.as_deref_mut().map(|trace| trace as _);
        let mut verdict = pair.judge(entry, observer, mirror)?;
        self.time(round, pair, &verdict, start);
        let case_agreed = matches!(verdict, Verdict::Agreed);
        if is_sampled {
            let has_fired = trace.as_ref().is_some_and(|trace| trace.rules.len() > 0);
            let is_idle = may_be_idle && case_agreed && (is_empty || !has_fired);
            let is_compared = !matches!(verdict, Verdict::Unsupported(..));
            let case = is_compared.then(|| Digest::of(entry.case.canonical_json()));
            self.sampled.push(Sampled { number: *number, kind: kind.name, case, is_idle });
        }
        let is_hang = |verdict: &Verdict| verdict.seen().is_some_and(Failure::is_hang);
        let mut has_hung = is_hang(&verdict);
        let is_answered = case_agreed || verdict.seen().is_some_and(|it| !it.is_fatal());
        if let Some(trace) = trace.as_ref().filter(|_| is_answered) {
            KindTally::of(&mut self.tallies, kind).record(kind, trace);
        }
        if let Some(trace) = trace.as_mut().filter(|_| case_agreed) {
            trace.note(entry.case.data());
            pair.expected.iter().flatten().for_each(|frame| trace.note(frame.data()));
            round.source.agreed(&entry.case, trace);
        }
        let given = |relative| task.given(round, relative);
        if item.stored_bytes.is_some() {
            verdict = pair.with_reference_checked(entry, verdict)?;
        }
        self.count(round, pair, task, entry, verdict);
        self.note_given(pair, &entry.case, given(None));
        // After a hang a relative would most likely cost as long again, and show nothing new.
        if let Some(echo) = echo {
            if has_hung {
                return Ok(false);
            }
            let (echo, start) = (echo.clone().into(), Instant::now());
            let verdict = pair.judge(&echo, None, |_| {})?;
            self.time(round, pair, &verdict, start);
            has_hung = is_hang(&verdict);
            match verdict {
                Verdict::Agreed => KindTally::of(&mut self.tallies, kind).echoes += 1,
                Verdict::Unsupported(Gap::ReferenceDeclined | Gap::OutOfScope, _) => {}
                verdict => self.count(round, pair, task, &echo, verdict),
            }
            self.note_given(pair, &echo.case, given(Some(Relative::Echo)));
        }
        let Some(twin) = twin else { return Ok(true) };
        if has_hung {
            return Ok(false);
        }

        let start = Instant::now();
        let (mut mirrored, mut is_mirrored) = (mirrored.iter(), true);
        let twin_entry = twin.case.clone().into();
        let verdict = pair.judge(&twin_entry, None, |frame| {
            is_mirrored = is_mirrored
                && mirrored.next().is_some_and(|ours| twin.case.agree(ours, frame).is_ok());
        })?;
        self.time(round, pair, &verdict, start);
        let both_agreed = case_agreed && matches!(verdict, Verdict::Agreed);
        self.count(round, pair, task, &twin_entry, verdict);
        self.note_given(pair, &twin.case, given(Some(Relative::Twin)));
        if both_agreed && is_own {
            let is_mirrored = is_mirrored && mirrored.next().is_none();
            let tally = KindTally::of(&mut self.tallies, kind);
            tally.exact_twins += u64::from(twin.exact && is_mirrored);
            tally.free_twins += u64::from(!twin.exact);
            tally.biased_twins += u64::from(!twin.exact && !is_mirrored);
            if let Some(failure) = (!is_mirrored).then(|| asymmetry(&entry.case)).flatten() {
                tally.failed += 1;
                self.report(round, pair, task, entry, failure);
            }
        }
        Ok(true)
    }

    /// Like [`compare`](Self::compare), for a game. Each of its twins counts as a case that is compared.
    fn compare_twins(
        &mut self,
        round: &Round,
        pair: &mut Pair,
        task: &Task,
    ) -> Result<bool, Error> {
        let (entry, start) = (&task.item.entry, Instant::now());
        let Played { game, twins, end } = pair.play_twins(entry, None, true)?;
        let (kind, filled) =
            (entry.case.kind(), || entry.case.with_script(&game.clone().without_saves()));
        let failed = twins.iter().map(|it| &it.verdict).find(|it| it.seen().is_some());
        self.time(round, pair, failed.unwrap_or(&Verdict::Agreed), start);
        if task.is_sampled(round) {
            let case = Some(Digest::of(filled().canonical_json()));
            self.sampled.push(Sampled {
                number: task.number,
                kind: kind.name,
                case,
                is_idle: end.is_none(),
            });
        }
        if round.source.wants_turns()
            && twins.iter().all(|it| matches!(it.verdict, Verdict::Agreed))
        {
            let (case, mut trace) = (filled(), Trace::new(kind, true));
            end.iter().map(Frame::data).chain([case.data()]).for_each(|it| trace.note(it));
            round.source.agreed(&case, &trace);
        }
        for Compared { twin, ticks, verdict, entry: own } in twins {
            // The pool may hold games of a build with other rules.
            if !(task.item.is_mutation && matches!(verdict, Verdict::Unsupported(..))) {
                *KindTally::of(&mut self.tallies, kind).ticks.entry(twin).or_default() += ticks;
                self.count(round, pair, task, own.as_ref().unwrap_or(entry), verdict);
            }
        }
        self.note_given(pair, &entry.case, task.given(round, None));
        Ok(true)
    }

    /// Counts the time since `start` as lost if it went on a time-out, a crash or a restart.
    fn time(&mut self, round: &Round, pair: &Pair, verdict: &Verdict, start: Instant) {
        let failure = verdict.seen();
        let loss = failure.filter(|failure| failure.is_loss());
        if loss.is_some() || self.is_restarting || pair.has_fault_ahead() {
            round.lose(start.elapsed());
        }
        *(if loss.is_some() { &mut self.toll.losses } else { &mut self.toll.answers }) += 1;
        self.toll.losses_by_reference +=
            u64::from(matches!(loss, Some(Failure::Fault(Side::Reference, _))));
        self.is_restarting = failure.is_some_and(Failure::is_fatal);
    }

    fn note_given(&mut self, pair: &Pair, case: &Case, given: Given) {
        if self.is_restarting {
            self.log.restart();
        } else if pair.engine.greeting.refusal(case).is_none() {
            self.log.push(given);
        }
    }

    /// Counts the verdict on `entry`, which is the task's case or a relative.
    fn count(&mut self, round: &Round, pair: &Pair, task: &Task, entry: &Entry, verdict: Verdict) {
        let tally = KindTally::of(&mut self.tallies, entry.case.kind());
        match verdict {
            Verdict::Agreed => tally.compared += 1,
            Verdict::Unsupported(Gap::ReferenceDeclined, _)
                if task.item.is_mutation && entry.case.kind().is_foreign => {}
            Verdict::Unsupported(gap, reason) => {
                let by = if gap == Gap::ReferenceDeclined { "by the reference: " } else { "" };
                tally.decline(format!("{by}{reason}"), 1);
                tally.not_owed += u64::from(gap != Gap::EngineDeclined);
            }
            Verdict::Excused(failure, by) => {
                tally.count_failure(true, failure.is_fatal());
                let origin = round.source.origin(task.number).of(task.relative(&entry.case));
                let seen = Some((task.item.index, &origin));
                let drawn_by = (round.run.triage, Some(pair));
                round.run.ledger.excuse(drawn_by, (entry, &failure), &by, seen);
            }
            Verdict::Failed(failure) => {
                tally.count_failure(false, failure.is_fatal());
                self.report(round, pair, task, entry, failure);
            }
        }
    }

    /// Keeps a failure for triage. One that may be new is on disk, and in the record, at once.
    fn report(&mut self, round: &Round, pair: &Pair, task: &Task, entry: &Entry, failure: Failure) {
        let origin = round.source.origin(task.number).of(task.relative(&entry.case));
        let failed = FailedCase::new(entry.clone(), failure, task.item.index, origin);
        let triage = round.run.triage;
        if triage.place_of(&failed).or_else(|| triage.unsteady_like(&failed)).is_none() {
            round.close();
            self.has_news = true;
            if !self.seen.iter().any(|seen| seen.failed.symptom == failed.symptom) {
                round.run.ledger.hold(triage, &failed, Some(pair));
            }
        }
        let at = self.batch.iter().position(|case| case.is_clone_of(&task.item.entry.case));
        let (batch, rest_of_batch) = (self.batch.clone(), at.map_or(self.batch.len(), |at| at + 1));
        self.seen.push(Seen {
            item: task.number,
            failed,
            earlier: self.log.since_start(),
            batch,
            rest_of_batch,
        });
    }
}

/// Whether there are only empty lists and objects in it.
fn holds_nothing(value: &serde_json::Value) -> bool {
    let entries = value.as_array().into_iter().flatten();
    let mut within = entries.chain(value.as_object().into_iter().flat_map(|it| it.values()));
    (value.is_array() || value.is_object() || value.is_null()) && within.all(holds_nothing)
}
