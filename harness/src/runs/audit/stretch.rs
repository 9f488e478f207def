//! Judging a stretch of a log: its unit-ticks against the law, and its ticks against the engine.

use std::cell::LazyCell;
use std::collections::HashMap;

use itertools::Itertools;

use super::log_fields::Lister;
use super::logs::{STRETCH_BYTES, Stretch};
use super::tally::{Cause, Counts, Example, Group, Tally};
use crate::base::contrast;
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::text::one_line;
use crate::compare::failure::{Counterpart, Failure};
use crate::compare::pair::{Gap, Pair, Verdict};
use crate::evidence::audit::ListedMiss;
use crate::kind::case::Frame;
use crate::kind::log_format::{Judgement, LogFormat, Miss, UnitTick};
use crate::kind::terms::Extent;
use crate::runs::gate::Gate;
use crate::store::entry::Entry;
use crate::store::ticks::Line;

/// The reason of a unit-tick whose log has none of the fields that are compared.
const NO_FIELD: &str = "no_field";
/// The reason of one that the log labels with a situation which the user excepts.
const EXCEPTED: &str = "excepted";

/// Other readings are tried on so many of a stretch's ticks that have a miss, and on one that has none.
const REREAD_TICKS: usize = 4;
/// Large ticks make short stretches, which get one try for so many ticks.
const TICKS_FOR_A_TRY: usize = 16;
/// The least that a tick weighs among those that are drawn, which bounds the number of pages.
const LEAST_DRAWN_BYTES: usize = 8 << 10;

pub struct Judge<'a> {
    pub format: &'a dyn LogFormat,
    pub gate: &'a Gate,
    /// A bit for each field that is to be compared.
    fields: u32,
}

/// What a miss comes to on the audit's terms.
pub struct Blame {
    pub field: &'static str,
    pub cause: &'static str,
}

impl<'a> Judge<'a> {
    pub fn new(format: &'a dyn LogFormat, gate: &'a Gate) -> Self {
        let is_compared = |name: &&str| gate.terms.fields.iter().all(|names| names.contains(*name));
        let fields =
            format.vocabulary().fields.iter().positions(is_compared).map(|at| 1 << at).sum();
        Self { format, gate, fields }
    }

    fn judgement<'u>(&self, unit: &'u UnitTick) -> Result<&'u Judgement, &'static str> {
        let judgement = unit.judgement.as_ref().map_err(|&reason| reason)?;
        match judgement.fields & self.fields {
            0 => Err(NO_FIELD),
            _ if self.excepted(unit).next().is_some() => Err(EXCEPTED),
            _ => Ok(judgement),
        }
    }

    /// The excepted situations that the unit-tick is in.
    fn excepted(&self, unit: &UnitTick) -> impl Iterator<Item = &String> {
        let is_in = |name: &&String| {
            unit.judgement.as_ref().is_ok_and(|it| it.situations.iter().any(|it| it == *name))
        };
        self.gate.excepted.iter().filter(is_in)
    }

    /// `None` unless the unit-tick misses by more than the terms excuse.
    pub fn blame<'u>(&self, unit: &'u UnitTick) -> Option<(Blame, &'u Miss)> {
        let miss = self.judgement(unit).ok()?.miss.as_deref()?;
        let [law, log] = [&miss.law, &miss.log].map(|value| Frame::new(value.clone()));
        let log = self.gate.terms.reconcile(&law, &log, &mut Extent::default()).to_value();
        let differs = |field: &str| miss.law[field] != log[field];
        let uncaused = self.format.vocabulary().fields.iter().map(|&field| (field, field));
        let (field, cause) =
            miss.causes.iter().copied().chain(uncaused).find(|it| differs(it.0))?;
        Some((Blame { field, cause }, miss))
    }

    /// Its misses are counted, and listed too if it `may_be_listed`.
    pub fn stretch(
        &self,
        (stretch, may_be_listed): (&Stretch, bool),
        pair: &mut Pair,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let (mut with_miss, mut without, mut lister) = (Vec::new(), None, Lister::default());
        for (at, line) in stretch.ticks.iter().enumerate() {
            let (outcome, units) = self.format.judge(&line.tick.case);
            let before = tally.all;
            tally.ticks += 1;
            let case = LazyCell::new(|| Digest::of(line.tick.case.canonical_json()));
            let misses =
                units.iter().filter_map(|it| self.count(stretch, line, &|| *case, it, tally));
            let misses = misses.collect_vec();
            if !misses.is_empty() {
                if may_be_listed {
                    self.list((stretch.log, line), misses, &mut lister, tally);
                }
                with_miss.push((at, units));
            } else if tally.all.judged > before.judged {
                without = Some((at, units));
            }
            if line.tick.is_paired {
                compare_engine(stretch, line, outcome, pair, tally)?;
            }
        }
        let tries = match stretch.ticks.iter().map(|it| it.bytes).sum::<usize>() < STRETCH_BYTES {
            true => REREAD_TICKS,
            // A log's first tick has no tick before it.
            false => stretch
                .ticks
                .iter()
                .filter(|it| (it.number - it.header) % TICKS_FOR_A_TRY == 2)
                .count(),
        };
        if with_miss.is_empty() || tries == 0 {
            return Ok(());
        }
        let stride = with_miss.len().div_ceil(tries);
        for (at, units) in with_miss.into_iter().step_by(stride).chain(without) {
            self.reread(&stretch.ticks[at..], &units, tally);
        }
        Ok(())
    }

    /// Keeps the misses of a line with the log's fields, and its tick to be drawn.
    fn list(
        &self,
        (log, line): (usize, &Line),
        mut misses: Vec<ListedMiss>,
        lister: &mut Lister,
        tally: &mut Tally,
    ) {
        let ids = misses.iter().map(|it| it.id).collect();
        let of_units = |units| lister.of_units(&line.written, units, &ids, &self.gate.grouped_by);
        let mut fields = self.format.units_field().map(of_units).unwrap_or_default();
        misses.iter_mut().for_each(|it| it.fields = fields.remove(&it.id).unwrap_or_default());
        let order = (log, line.number);
        tally.listed.put(order, misses.len(), misses);
        tally.drawn.put(order, line.bytes.max(LEAST_DRAWN_BYTES), (line.header, line.tick.clone()));
    }

    /// Counts a unit-tick, and gives its miss.
    fn count(
        &self,
        stretch: &Stretch,
        line: &Line,
        case: &dyn Fn() -> Digest,
        unit: &UnitTick,
        tally: &mut Tally,
    ) -> Option<ListedMiss> {
        tally.excepted.extend(self.excepted(unit).cloned());
        let not_judged = |reason| *tally.not_judged.entry(reason).or_default() += 1;
        let judgement = self.judgement(unit).map_err(not_judged).ok()?;
        let blame = self.blame(unit);
        let counts = Counts { judged: 1, exact: blame.is_none().into() };
        tally.all.add(counts);
        tally.judged_logs.insert(line.header);
        tally.fields |= judgement.fields & self.fields;
        let listed = self.format.vocabulary().situations;
        for name in &judgement.situations {
            let place = listed.iter().position(|it| it == name).unwrap_or(listed.len());
            tally.situations.entry((place, name.clone())).or_default().add(counts);
        }
        let (Blame { field, cause }, miss) = blame?;
        let [law, log] = contrast::values([&miss.law, &miss.log].map(|it| it.get(field)), 160);
        let summary = format!("{field}: the law has {law}, the log {log}");
        let first = || example(stretch, line, Some(unit.id), field.to_owned(), summary.clone());
        let answer = answer(case(), unit.id, miss);
        let known_as = self.gate.known_answers.answers.get(&answer).cloned();
        add(tally, Cause { miss: Some(cause), excused_by: known_as.clone() }, Some(answer), first);
        Some(ListedMiss {
            log: one_line(&line.written.file, 4_096).into(),
            line: line.number,
            tick: line.tick.tick,
            id: unit.id,
            cause,
            summary,
            known_as,
            page: None,
            fields: Default::default(),
        })
    }

    /// Tries the other readings of the first of `lines`, whose `units` these are.
    fn reread(&self, lines: &[Line], units: &[UnitTick], tally: &mut Tally) {
        let is_exact =
            |unit: &UnitTick| self.judgement(unit).ok().map(|_| self.blame(unit).is_none());
        let next = lines.get(1).map(|line| &line.tick).filter(|next| next.is_paired);
        for (reading, reread) in &self.format.reread(&lines[0].tick, next) {
            let reread: HashMap<_, _> = reread.iter().map(|it| (it.id, is_exact(it))).collect();
            let trial = tally.readings.entry(reading).or_default();
            for unit in units {
                let (was, is) = (is_exact(unit), reread.get(&unit.id).copied().flatten());
                trial.misses += u64::from(was == Some(false));
                trial.mended += u64::from((was, is) == (Some(false), Some(true)));
                trial.broken += u64::from((was, is) == (Some(true), Some(false)));
            }
        }
    }
}

fn compare_engine(
    stretch: &Stretch,
    line: &Line,
    outcome: Frame,
    pair: &mut Pair,
    tally: &mut Tally,
) -> Result<(), Error> {
    let entry = Entry::answered(line.tick.case.clone(), vec![outcome]);
    let verdict = pair.judge(&entry, None, |_| {})?;
    tally.engine.cases += 1;
    if pair.engine.greeting.fields.is_some() {
        tally.engine.left_out.append(&mut pair.extent.left_out);
    }
    let (failure, excused_by) = match verdict {
        Verdict::Agreed => {
            tally.engine.compared += 1;
            return Ok(());
        }
        Verdict::Unsupported(gap, why) => {
            tally.engine.decline(why, 1);
            tally.engine.not_owed += u64::from(gap != Gap::EngineDeclined);
            return Ok(());
        }
        Verdict::Failed(failure) => (failure, None),
        Verdict::Excused(failure, by) => (failure, Some(by)),
    };
    tally.engine.count_failure(excused_by.is_some(), failure.is_fatal());
    let answer = failure.answer_to(&entry.case);
    // The entry's outcome is the reference's own.
    let failure = match failure {
        Failure::Differs(_, difference) => Failure::Differs(Counterpart::Engine, difference),
        fault => fault,
    };
    let first = || {
        let seen =
            example(stretch, line, failure.site().unit, failure.field(), failure.to_string());
        Example { failure: Some(failure), ..seen }
    };
    add(tally, Cause { miss: None, excused_by }, answer, first);
    Ok(())
}

/// What stands for this very miss of a unit in a tick.
pub fn answer(case: Digest, unit: u64, miss: &Miss) -> Digest {
    case.and(unit.to_le_bytes()).and(miss.law.to_string()).and(miss.log.to_string())
}

fn add(tally: &mut Tally, cause: Cause, answer: Option<Digest>, first: impl FnOnce() -> Example) {
    let group = tally.groups.entry(cause).or_insert_with(|| Group {
        count: 0,
        answers: Vec::new(),
        first: first(),
    });
    group.count += 1;
    group.answers.extend(answer);
}

fn example(
    stretch: &Stretch,
    line: &Line,
    id: Option<u64>,
    field: String,
    summary: String,
) -> Example {
    let (order, place) = ((stretch.log, line.number), line.place.clone());
    let (tick, written) = (line.tick.clone(), line.written.clone());
    Example { order, place, tick, written, failure: None, id, field, summary }
}
