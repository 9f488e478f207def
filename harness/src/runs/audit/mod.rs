//! Holding every tick of an engine's logs to the law.
//!
//! [`Gate::audit`] runs it, on the logs of a [`LogFormat`]. Jobs take stretches of ticks from the
//! logs and judge them, and nothing in the result depends on which job took which.

mod findings;
mod logs;
mod outcome;
mod stretch;
mod tally;

use std::path::PathBuf;
use std::sync::{Arc, MutexGuard, OnceLock};

use itertools::Itertools;

use self::logs::Logs;
pub use self::outcome::{Audit, AuditFinding, Reading, Situation};
use self::stretch::Judge;
use self::tally::Tally;
use super::folder::ledger::Ledger;
use super::gate::Gate;
use crate::base::error::Error;
use crate::base::job::on_threads;
use crate::base::lock::Mutex;
use crate::base::text::one_line;
use crate::evidence::run::{Audited, Duty, Plan};
pub use crate::kind::log_format::{
    Judgement, LogFormat, LogReader, LoggedTick, Miss, OBSERVED, UnitTick, Vocabulary,
};

/// An audit under way. Any thread can conclude it, which is how a signal gets its reports.
pub(crate) struct Auditing {
    gate: Gate,
    /// That gate once it has read what is known.
    informed: OnceLock<Gate>,
    at_least: f64,
    pub ledger: Ledger,
    tally: Mutex<Tally>,
}

impl Auditing {
    pub fn new(gate: Gate, at_least: f64, ledger: Ledger) -> Self {
        Self { gate, informed: OnceLock::new(), at_least, ledger, tally: Mutex::default() }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock()
    }

    pub fn run(&self, paths: &[PathBuf]) -> Result<(), Error> {
        let format: &Arc<_> = self.gate.registry.log_format()?;
        let audited = Audited {
            at_least: self.at_least,
            excepted: self.gate.excepted.clone(),
            ..Audited::default()
        };
        self.gate.enter_folder(&self.ledger, false)?;
        self.gate.begin(
            &self.ledger,
            Plan::Audit(audited),
            vec![Duty::new(format.kind().name, true)],
        )?;
        self.check_settings(format.vocabulary())?;
        let informed = self.gate.meet_reference()?;
        let gate = self.informed.get_or_init(|| informed);
        let (judge, cases) = (Judge::new(format.as_ref(), gate), gate.known_cases()?);
        let unrecorded = cases.iter().filter_map(|it| gate.known_answers.unrecorded(&it.place));
        unrecorded.for_each(|warning| self.ledger.warn(warning));

        let mut pairs: Vec<_> = (0..gate.jobs).map(|_| gate.start_sides()).try_collect()?;
        pairs.iter_mut().for_each(|pair| pair.takes_answers = true);
        {
            let (record, greeting) = (&mut self.ledger.book().run, &pairs[0].engine.greeting);
            (record.engine, record.terms) = (Some(greeting.name.clone()), pairs[0].terms.clone());
            (record.duties[0].served, record.bounds) =
                (greeting.serves(format.kind().name), greeting.scope.bounds());
        }
        let (logs, watch) = (Logs::find(format, paths, &gate.out), gate.watch());
        gate.progress.begin("audit", None);
        let ends = on_threads(&mut pairs, |pair| {
            let mut current = None;
            while let Some((lines, mut tally)) = logs.next_stretch(&mut current) {
                let ended = watch.go_on().and_then(|()| judge.stretch(&lines, pair, &mut tally));
                logs.note_judged(&lines, &tally);
                self.tally().add(tally);
                ended?;
                gate.progress.advance(lines.ticks.len() as u64);
            }
            Ok(())
        });
        pairs
            .iter_mut()
            .flat_map(|pair| pair.finish())
            .for_each(|warning| self.ledger.warn(warning));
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
    pub fn conclude(&self, ended: Result<(), Error>) -> Audit {
        let (mut tally, mut audit) = (self.tally(), Audit::new(&self.gate.terms, self.at_least));
        let gate = self.informed.get().unwrap_or(&self.gate);
        if let Ok(format) = gate.registry.log_format() {
            let tally = std::mem::take(&mut *tally);
            audit.count(&tally, format.vocabulary());
            let judge = Judge::new(format.as_ref(), gate);
            findings::record(&mut audit, &self.ledger, &judge, tally, ended.is_ok());
        }
        let summary = self.ledger.book().close(&ended);
        audit.judged_by(summary)
    }
}
