//! Holding every tick of an engine's logs to the law.
//!
//! [`Gate::audit`] runs it, on the logs of a [`LogFormat`]. Jobs take stretches of ticks from the
//! logs and judge them, and nothing in the result depends on which job took which. A log cannot
//! be rerun or shrunk, so an audit has no triage.

mod earliest;
mod findings;
mod log_fields;
mod logs;
mod outcome;
mod stretch;
mod tally;

use std::path::PathBuf;
use std::sync::{Arc, MutexGuard, OnceLock};

use itertools::Itertools;

use self::findings::Saver;
use self::logs::Logs;
pub use self::outcome::{Audit, AuditFinding};
use self::stretch::Judge;
use self::tally::Tally;
use super::folder::ledger::Ledger;
use super::gate::Gate;
use crate::base::error::Error;
use crate::base::job::on_threads;
use crate::base::lock::Mutex;
use crate::base::text::one_line;
use crate::evidence::audit::Audited;
pub use crate::evidence::audit::{ListedMiss, Reading, Situation};
use crate::evidence::run::{Duty, Plan};
use crate::evidence::tally::KindTally;
pub use crate::kind::log_format::{
    Judgement, LogFormat, LogReader, LoggedTick, Miss, OBSERVED, UnitTick, Vocabulary,
};

/// An audit under way. Any thread can conclude it, which is how a signal gets its reports.
pub(crate) struct Auditing {
    gate: Gate,
    /// That gate once it has read what is known.
    informed: OnceLock<Gate>,
    at_least: f64,
    tally: Mutex<Tally>,
}

impl Auditing {
    pub fn new(gate: Gate, at_least: f64) -> Self {
        Self { gate, informed: OnceLock::new(), at_least, tally: Mutex::default() }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock()
    }

    pub fn run(&self, ledger: &Ledger, paths: &[PathBuf]) -> Result<(), Error> {
        let format: &Arc<_> = self.gate.registry.log_format()?;
        let audited = Audited {
            at_least: self.at_least,
            excepted: self.gate.excepted.clone(),
            ..Audited::default()
        };
        self.gate.enter_folder(ledger, false)?;
        self.gate.begin(ledger, Plan::Audit(audited), vec![Duty::new(format.kind().name, true)])?;
        self.check_settings(format.vocabulary())?;
        let informed = self.gate.meet_reference()?;
        let gate = self.informed.get_or_init(|| informed);
        let (judge, cases) = (Judge::new(format.as_ref(), gate), gate.known_cases()?);
        let unrecorded = cases.iter().filter_map(|it| gate.known_answers.unrecorded(&it.place));
        unrecorded.for_each(|warning| ledger.warn(warning));

        let mut pairs: Vec<_> = (0..gate.jobs).map(|_| gate.start_sides()).try_collect()?;
        pairs.iter_mut().for_each(|pair| pair.takes_answers = true);
        {
            let (record, greeting) = (&mut ledger.book().run, &pairs[0].engine.greeting);
            (record.engine, record.terms) = (Some(greeting.name.clone()), pairs[0].terms.clone());
            (record.duties[0].served, record.bounds) =
                (greeting.serves(format.kind().name), greeting.scope.bounds());
        }
        let (logs, watch) = (Logs::find(format, paths, &gate.out), gate.watch());
        gate.progress.begin("audit", None);
        let ends = on_threads(&mut pairs, |pair| {
            let mut current = None;
            while let Some((lines, mut tally)) = logs.next_stretch(&mut current) {
                let first = (lines.log, lines.ticks.first().map_or(0, |line| line.number));
                let stretch = (&lines, self.tally().listed.may_take(first));
                let ended = watch.go_on().and_then(|()| judge.stretch(stretch, pair, &mut tally));
                logs.note_judged(&lines, &tally);
                self.tally().add(tally);
                ended?;
                gate.progress.advance(lines.ticks.len() as u64);
            }
            Ok(())
        });
        pairs.iter_mut().flat_map(|pair| pair.finish()).for_each(|warning| ledger.warn(warning));
        ends.into_iter().collect::<Result<(), _>>()?;
        self.tally().shortfalls.extend(logs.unjudged());
        Ok(())
    }

    /// A name that no unit has would leave nothing to compare.
    fn check_settings(
        &self,
        Vocabulary { fields, situations, .. }: Vocabulary,
    ) -> Result<(), Error> {
        if let Some(name) =
            self.gate.excepted.iter().find(|name| situations.contains(&name.as_str()))
        {
            return Err(Error::Usage(format!(
                "--except takes a situation that the log labels, and `{name}` is one of the law's own"
            )));
        }
        if !(0.0..=1.0).contains(&self.at_least) {
            return Err(Error::Usage("the share that must be exact is from 0 to 1".to_owned()));
        }
        let terms = &self.gate.terms;
        let mut named = terms.fields.iter().flatten().chain(terms.tolerances.keys());
        named.find(|name| !fields.contains(&name.as_str())).map_or(Ok(()), |name| {
            let (name, fields) = (one_line(name, 60), fields.join(", "));
            Err(Error::Usage(format!("an audit has no field `{name}`; it compares {fields}")))
        })
    }

    /// Saves the findings, and gives the result of an audit that `ended` so.
    pub fn conclude(&self, ledger: &Ledger, ended: &Result<(), Error>) -> Audit {
        let (mut tally, gate) = (self.tally(), self.informed.get().unwrap_or(&self.gate));
        let findings = gate.registry.log_format().map(|format| {
            let (judge, engine) =
                (Judge::new(format.as_ref(), gate), ledger.book().run.engine_name().to_owned());
            let saver =
                Saver { judge, ledger, triage: gate.triage(&engine), is_whole: ended.is_ok() };
            record(&saver, std::mem::take(&mut *tally))
        });
        Audit::new(ledger.book().close(ended), findings.unwrap_or_default())
    }
}

/// Puts all that an audit has counted in its record, and gives the findings and the excused ones.
fn record(saver: &Saver, mut tally: Tally) -> [Vec<AuditFinding>; 2] {
    let (Judge { gate, format, .. }, mut book) = (&saver.judge, saver.ledger.book());
    let run = &mut book.run;
    let Plan::Audit(mut audited) = run.plan.clone() else { return Default::default() };
    tally.count_into(&mut audited, format.vocabulary());
    let in_order = |said: &[(usize, String)]| {
        said.iter().sorted_by_key(|it| it.0).map(|it| it.1.clone()).collect_vec()
    };
    run.errors.extend(in_order(&tally.errors));
    run.shortfalls.extend(in_order(&tally.shortfalls));
    in_order(&tally.warnings).into_iter().for_each(|warning| run.warn(warning));
    run.passed_over = tally.passed_over;
    run.tallies = vec![KindTally { kind: format.kind().name.to_owned(), ..tally.engine.clone() }];
    if saver.is_whole {
        let named = gate.terms.fields.iter().flatten();
        run.unmet_fields = named.filter(|name| audited.left_out.contains(name)).cloned().collect();
        let is_seen =
            |place: &&str| tally.groups.keys().any(|it| it.excused_by.as_deref() == Some(place));
        let known = gate.known_answers.answers.values().map(|place| &**place).unique().sorted();
        run.mended = known.filter(|place| !is_seen(place)).map(str::to_owned).collect();
        for name in gate.excepted.iter().filter(|name| !tally.excepted.contains(*name)) {
            run.warn(format!(
                "--except names `{}`, which no log labels a unit-tick with",
                one_line(name, 60)
            ));
        }
    }
    drop(book);
    let misses = saver.misses(&mut tally);
    let findings = saver.findings(tally.groups, &misses);
    let (run, all) = (&mut saver.ledger.book().run, audited.judged - audited.exact);
    if (misses.len() as u64) < all {
        run.warn(format!(
            "of {all} misses, only the first {} are listed, and counted by field",
            misses.len()
        ));
    }
    let is_missing =
        |name: &&String| !misses.iter().any(|it| it.fields.contains_key(name.as_str()));
    for name in gate.grouped_by.iter().filter(|_| all > 0).filter(is_missing) {
        run.warn(format!("--by names `{}`, which no miss has", one_line(name, 60)));
    }
    run.plan = Plan::Audit(Audited { misses: misses.into(), ..audited });
    findings
}
