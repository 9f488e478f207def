//! Whether a failure comes back, and how often.

use serde::{Deserialize, Serialize};

/// Whether a failure comes back on a fresh engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recurrence {
    /// Every time, on the case alone.
    #[default]
    Steady,
    /// Every time, but only after certain earlier cases, or after so many of them.
    NeedsHistory,
    /// It comes and goes.
    Flaky,
}

/// How often a failure came back when its case was run again, each time on a fresh engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reruns {
    /// The runs that failed.
    pub failed: u32,
    /// All the runs.
    pub of: u32,
}

impl Reruns {
    pub(crate) fn all_failed(self) -> bool {
        self.failed == self.of
    }

    pub(crate) fn add(&mut self, has_failed: bool) {
        self.failed += u32::from(has_failed);
        self.of += 1;
    }

    /// How many tries it takes until the chance that all of them pass is only `risk`.
    pub(crate) fn tries_to_see(self, risk: f64) -> u32 {
        let rate = (f64::from(self.failed) + 1.0) / (f64::from(self.of) + 2.0);
        (risk.ln() / (1.0 - rate.min(0.99)).ln()).ceil() as u32
    }
}
