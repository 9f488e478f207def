//! What a full check must exercise of a law, so that its pass is not an empty one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tally::KindTally;

/// Every rule must fire, and more may be asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Floors {
    /// The percentage of the cases in which certain rules must fire.
    pub percentages: BTreeMap<String, u64>,
    /// Whether every margin of every boundary must be landed on.
    pub margins: bool,
}

impl Floors {
    /// The floors that the tally of a whole check misses.
    pub fn missed(&self, tally: &KindTally) -> Vec<String> {
        let unfired = tally.unfired().map(|rule| format!("the rule {rule} never fired"));
        let rare = self.percentages.iter().filter_map(|(rule, &percent)| {
            let fired = tally.rules.iter().find(|t| t.name == *rule).map_or(0, |t| t.cases);
            (fired.saturating_mul(100) < percent.saturating_mul(tally.cases))
                .then(|| format!("the rule {rule} fired in {fired} cases, under {percent}%"))
        });
        let unlanded = tally.unlanded().filter(|_| self.margins);
        let unlanded = unlanded.map(|margin| format!("no case landed on the boundary {margin}"));
        unfired.chain(rare).chain(unlanded).collect()
    }
}
