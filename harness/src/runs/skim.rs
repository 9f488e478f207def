//! Passing over the seeded cases on which a plain property's two sides are equal, with their types known.
//!
//! Forgetting a case's types costs several times what a quick case does. The first outcomes that are
//! not equal go to the usual comparison as they are, so nothing is asked twice.

use std::ops::Range;
use std::time::Instant;

use super::check::Seeded;
use super::log::Given;
use super::round::{Round, Shared, Source};
use super::worker::Worker;
use crate::compare::in_flight::{InFlight, UnderWay};
use crate::edit::draws::Unstructured;
use crate::evidence::tally::KindTally;
use crate::kind::definition::Answers;

impl Shared<'_> {
    /// The seeded cases of `source`, if all that is left to learn of one is whether both sides agree.
    pub fn skimmable<'a>(&self, source: &'a dyn Source) -> Option<&'a Seeded> {
        let (seeded, gate) = (source.seeded()?, self.gate);
        let is_varied = self.census.get(seeded.kind.name).is_some_and(|census| !census.is_open());
        let is_plain = gate.engine.is_own() && gate.against.is_none() && gate.terms.is_exact();
        (seeded.kind.unequal.is_some() && is_varied && is_plain && !gate.statistics)
            .then_some(seeded)
    }
}

impl Worker {
    /// Takes equal cases off `rest`, and gives both answers to the first that is not.
    pub(super) fn skim(
        &mut self,
        round: &Round,
        in_flight: &InFlight,
        rest: &mut Range<u64>,
    ) -> Option<Answers> {
        let Seeded { kind, seed, shard, scope } = round.run.skimmable(&**round.source)?;
        let (unequal, start, mut answers) = (kind.unequal.as_ref()?, rest.start, None);
        let began = Instant::now();
        while answers.is_none() && !rest.is_empty() && !round.is_called_off() {
            let (number, index) = (rest.start, shard.index(rest.start));
            let busy = in_flight.begin(UnderWay::Seeded(kind.clone(), *seed, index));
            busy.set_in_reference(true);
            let u = &mut Unstructured::seeded(*seed, kind.name, index);
            answers = unequal(u, &scope.at(index), &|| busy.set_in_reference(false));
            if answers.is_none() {
                self.log.push(Given::Generated {
                    source: round.source.clone(),
                    number,
                    relative: None,
                });
                rest.start += 1;
            }
        }
        let (equal, tally) = (rest.start - start, KindTally::of(&mut self.tallies, kind));
        (tally.cases, tally.compared) = (tally.cases + equal, tally.compared + equal);
        tally.seconds += began.elapsed().as_secs_f64();
        self.toll.answers += equal;
        round.run.gate.progress.advance(equal);
        answers
    }
}
