//! The reference's working, in words.

use itertools::Itertools;

use super::difference::Difference;
use super::working::{Step, Working};
use crate::model::case::Case;
use crate::model::moves::Site;

/// A rule that fires more often than this in one turn is an inner loop, and is only sampled.
const MOST_REPEATS: u32 = 24;
const SAMPLE: usize = 3;

/// How the working is told.
#[derive(Clone, Copy, Default)]
pub struct Narration {
    /// Whether every step is wanted, and not only those that bear on the difference.
    pub is_full: bool,
    /// Whether a program is the reference, so that the working is only the built-in law's.
    pub is_beside_program: bool,
}

/// The working that led to a difference.
pub fn leading_to(case: &Case, difference: &Difference, narration: Narration) -> Vec<String> {
    working(case, difference.site(), narration)
}

/// The reference's working at a site, under a heading; nothing if it did none there.
pub fn working(case: &Case, site: Site, narration: Narration) -> Vec<String> {
    let Working { mut steps, mut omitted } = Working::at(case, site, MOST_REPEATS);
    let totals = steps.iter().counts_by(Step::feature);
    let mut shown = std::collections::HashMap::<String, usize>::new();
    steps.retain(|step| {
        let most = match step {
            Step::Met(..) => 1,
            Step::Fired(..) if totals[&step.feature()] == MOST_REPEATS as usize => SAMPLE,
            Step::Fired(..) => usize::MAX,
        };
        let count = shown.entry(step.feature()).or_default();
        *count += 1;
        let keep = *count <= most;
        omitted += u64::from(!keep);
        keep
    });
    if steps.is_empty() {
        return Vec::new();
    }
    let unit = site.unit.map(|unit| format!(" for unit {unit}")).unwrap_or_default();
    let tick = site.frame.filter(|_| case.kind().framed);
    let tick = tick.map(|tick| format!(" in tick {tick}")).unwrap_or_default();
    let author = if narration.is_beside_program { "The built-in law" } else { "The reference" };
    let mut lines = vec![format!("{author}'s working{unit}{tick}:")];
    lines.extend(steps.iter().map(line_of));
    lines.extend((omitted > 0).then(|| format!("  ({omitted} repeats of these are left out)")));
    lines
}

pub fn line_of(step: &Step) -> String {
    match step.values() {
        values if values.is_empty() => format!("  {}", step.law()),
        values => format!("  {} — {values}", step.law()),
    }
}
