//! How far a campaign had come at each moment.

use serde::{Deserialize, Serialize};

/// A timeline that grows past this is thinned, so that the record stays small.
const MAX_SAMPLES: usize = 400;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Timeline(pub Vec<Sample>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub seconds: f64,
    pub compared: u64,
    /// Rules fired, and margins of boundaries landed on.
    pub covered: u64,
    /// Pairs of rules that fired in one turn.
    pub pairs: u64,
    pub findings: u64,
}

impl Timeline {
    /// Adds a sample, keeping the early ones, where coverage moves, closer than the late ones.
    pub fn push(&mut self, sample: Sample) {
        const GROWTH: f64 = 1.03;
        if let [.., before, last] = self.0[..]
            && (last.seconds < before.seconds * GROWTH || self.0.len() >= MAX_SAMPLES)
        {
            self.0.pop();
        }
        self.0.push(sample);
    }

    /// Lays `next` after its end. Each may reach what the other did not, so coverage is a floor.
    pub fn append(&mut self, next: &Self) {
        let before = self.0.last().copied();
        for &sample in &next.0 {
            self.push(before.map_or(sample, |before| Sample {
                seconds: before.seconds + sample.seconds,
                compared: before.compared.saturating_add(sample.compared),
                covered: before.covered.max(sample.covered),
                pairs: before.pairs.max(sample.pairs),
                findings: before.findings.max(sample.findings),
            }));
        }
    }
}
