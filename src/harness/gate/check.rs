//! The gate proper: generated cases and their twins, and the floors that keep a pass from being empty.

use itertools::Itertools;

use super::round::{Source, Ticket};
use super::run::Run;
use super::summary::Summary;
use super::tally::KindTally;
use super::{DEFAULT_SEED, Gate, Shard};
use crate::harness::erased::KindRef;
use crate::harness::error::Error;
use crate::harness::generate::Scope;

/// One shard of a kind's seeded cases.
pub(crate) struct Seeded {
    pub kind: KindRef,
    pub seed: u64,
    pub shard: Shard,
    pub scope: Scope,
}

impl Source for Seeded {
    fn ticket(&self, number: u64) -> Ticket {
        let index = self.shard.index(number);
        Ticket {
            entry: self.kind.seeded(self.seed, index, &self.scope).into(),
            index,
            with_twin: true,
        }
    }

    fn describe(&self, number: u64) -> String {
        format!("case {} of seed {}", self.shard.index(number), self.seed)
    }
}

impl Gate {
    /// Generates cases and their twins, compares, and shrinks and saves what fails.
    ///
    /// A run of at least a kind's default count must also exercise that kind's whole law.
    pub fn check(&self) -> Result<Summary, Error> {
        let kinds = self.registry.select(&self.kinds)?;
        let mut run = Run::open(self)?;
        let (seed, scope) = (self.seed.unwrap_or(DEFAULT_SEED), run.greeting.scope);
        run.summary.seed = Some(seed);
        let kinds = run.served(kinds);
        let ended = kinds.iter().try_for_each(|&kind| {
            let count = self.shard.share_of(self.cases.unwrap_or(kind.cases));
            self.progress.begin(kind.name, Some(count));
            run.stage(kind.name, &Seeded { kind, seed, shard: self.shard, scope }, count)
        });
        let mut summary = run.close(ended)?;
        if scope == Scope::default() && self.shard == Shard::WHOLE {
            let missed = kinds
                .iter()
                .zip(&summary.kinds)
                .flat_map(|(k, tally)| missed_floors(k, tally, seed));
            summary.shortfalls.extend(missed.collect_vec());
        }
        Ok(summary)
    }
}

fn missed_floors(kind: KindRef, tally: &KindTally, seed: u64) -> Vec<String> {
    if tally.cases < kind.cases || tally.unsupported + tally.failed > 0 {
        return Vec::new();
    }
    let mut missed =
        tally.unfired().map(|rule| format!("the rule {rule} never fired")).collect_vec();
    for (rule, percent) in kind.floors {
        let fired = tally.rules.iter().find(|t| t.name == rule.name).map_or(0, |t| t.cases);
        if fired * 100 < percent * tally.cases {
            missed.push(format!("the rule {} fired in {fired} cases, under {percent}%", rule.name));
        }
    }
    // The rarest margins are missed on some seeds, and that is no reason to fail someone's build.
    if seed == DEFAULT_SEED {
        missed.extend(
            tally.unlanded().map(|margin| format!("no case landed on the boundary {margin}")),
        );
    }
    missed.into_iter().map(|floor| format!("{}: {floor}", kind.name)).collect()
}
