//! Starting the two sides of a gate, and settling which kinds and fields they are compared on.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::gate::Gate;
use super::known::Known;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::json::places;
use crate::base::text::one_line;
use crate::compare::excuse::{Baseline, Excuses};
use crate::compare::pair::Pair;
use crate::kind::definition::AnyKind;
use crate::kind::registry::Registry;
use crate::kind::terms::Terms;
use crate::subjects::fault::Side;
use crate::subjects::running::Running;

impl Gate {
    /// This gate once it has read what is known, and its reference has greeted: with that program's
    /// kinds, if it generates.
    pub(crate) fn meet_reference(&self) -> Result<Self, Error> {
        let (mut gate, watch) = (self.clone(), self.watch());
        gate.known_answers = Known::read(&self.known)?;
        let Some(against) = &self.against else { return Ok(gate) };
        self.progress.doing("starting the reference");
        let reference = against.start(Side::Reference, &self.registry.kinds, &watch)?;
        if let Some(generator) = against.generator(&watch).filter(|_| reference.greeting.generates)
        {
            gate.registry.kinds = generator.kinds(&reference.greeting, &self.registry)?;
        }
        gate.hear(&reference);
        gate.met = Arc::new(Some(reference).into());
        Ok(gate)
    }

    /// Like [`meet_reference`](Self::meet_reference), once the engine has greeted too.
    pub(crate) fn meet_sides(&self) -> Result<Self, Error> {
        let mut gate = self.meet_reference()?;
        if gate.engine.is_program() {
            gate.registry.select(&gate.kinds)?;
            gate.progress.doing("starting the engine");
            let engine = gate.engine.start(Side::Engine, &gate.registry.kinds, &gate.watch())?;
            gate.hear(&engine);
            gate.met_engine = Arc::new(Some(engine).into());
        }
        Ok(gate)
    }

    /// A program that simulates has only its games.
    fn hear(&mut self, side: &Running) {
        if side.greeting.simulates.is_some() && self.registry.only_simulation().is_none() {
            self.registry = Registry::default().with_kind(AnyKind::of_programs_games().clone());
        }
    }

    pub(crate) fn start_reference(&self, watch: &Watch) -> Result<Option<Running>, Error> {
        let met = self.met.lock().take();
        let start = || {
            self.against.as_ref().map(|it| it.start(Side::Reference, &self.registry.kinds, watch))
        };
        met.map(Ok).or_else(start).transpose()
    }

    pub(crate) fn start_sides(&self) -> Result<Pair, Error> {
        self.check_canaries()?;
        self.progress.doing("starting the engine");
        let pair = self.start_pair(&self.watch())?;
        self.progress.doing("");
        self.check_terms(pair.engine.greeting.simulates.is_some()).map(|()| pair)
    }

    /// Starts both sides beside a pair that is running.
    pub(crate) fn start_further_sides(&self, watch: &Watch) -> Result<Pair, Error> {
        self.start_pair(watch).map_err(|error| match error {
            Error::Unverified(why) => Error::Unverified(
                why + "\nIt started once. If only one of it can run at a time, use --jobs 1.",
            ),
            other => other,
        })
    }

    fn start_pair(&self, watch: &Watch) -> Result<Pair, Error> {
        let against = self.start_reference(watch)?;
        let met = self.met_engine.lock().take();
        let engine =
            met.map_or_else(|| self.engine.start(Side::Engine, &self.registry.kinds, watch), Ok)?;
        let mut pair = Pair::new(engine, against, self.terms.clone());
        let baseline = self.baseline.clone().map(|engine| Baseline::new(engine, watch));
        pair.takes_answers = baseline.is_some() || !self.known.is_empty();
        pair.excuses = Excuses { known: self.known_answers.answers.clone(), baseline };
        Ok(pair)
    }

    pub(crate) fn check_canaries(&self) -> Result<(), Error> {
        let known = self.registry.canaries().into_iter().map(|(name, _)| name).collect_vec();
        let mut named = self.baseline.iter().chain([&self.engine]).flat_map(|it| it.canary_names());
        if let Some(name) = named.find(|name| !known.contains(&name.as_str())) {
            let known = known.join(", ");
            return Err(Error::Usage(format!("unknown canary `{name}`, expected one of {known}")));
        }
        Ok(())
    }

    fn check_terms(&self, is_simulation: bool) -> Result<(), Error> {
        let Terms { fields, tolerances } = &self.terms;
        if let Some((name, most)) =
            tolerances.iter().find(|(_, most)| !(0.0..f64::INFINITY).contains(*most))
        {
            return Err(Error::Usage(format!(
                "the tolerance of `{name}` is {most}, expected a finite number from 0 up"
            )));
        }
        let unknown = self.unknown_field(fields.iter().flatten().chain(tolerances.keys()));
        unknown.filter(|_| !is_simulation).map_or(Ok(()), |complaint| Err(Error::Usage(complaint)))
    }

    /// The names in `--fields` that no schema vouches for, so that some outcome must have them.
    pub(crate) fn unproven_fields(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::from_iter(self.terms.fields.iter().flatten().cloned());
        for kind in &self.registry.kinds {
            if !names.is_empty() {
                names = &names - &field_names(kind).unwrap_or_default();
            }
        }
        names
    }

    /// A complaint about the first of `names` that no outcome can have, as far as schemas tell.
    pub(crate) fn unknown_field<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Option<String> {
        let mut names = names.into_iter().peekable();
        names.peek()?;
        let known: Vec<_> = self.registry.kinds.iter().map(field_names).collect::<Option<_>>()?;
        let known = BTreeSet::from_iter(known.into_iter().flatten());
        let name = one_line(names.find(|name| !known.contains(*name))?, 60);
        Some(format!(
            "no outcome has a field `{name}`, expected one of {}",
            known.iter().join(", ")
        ))
    }
}

/// Whether the schema of `kind` shows that `terms` leave nothing of its outcomes to compare.
pub fn has_nothing_to_compare(kind: &AnyKind, terms: &Terms) -> bool {
    terms
        .fields
        .iter()
        .any(|wanted| field_names(kind).is_some_and(|names| names.is_disjoint(wanted)))
}

/// The name of every field that the kind's frames can have, if it has a schema.
fn field_names(kind: &AnyKind) -> Option<BTreeSet<String>> {
    let schema = (kind.schemas)()?.frame;
    let within = places(&schema).into_iter().filter(|place| place.ends_with("/properties"));
    let fields = within.filter_map(|place| schema.pointer(&place)?.as_object());
    Some(fields.flat_map(|fields| fields.keys().cloned()).collect())
}
