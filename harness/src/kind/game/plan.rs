//! Generating games: how long they are, what they leave out, and where their twins save.

use itertools::Itertools;
use serde_json::Value;

use super::{Game, Generate, Rollback};
use crate::base::json::exact::as_text;
use crate::edit::draws::{Draw, Unstructured};

/// The most saves of a twin in a game that names none.
const MAX_USUAL_SAVES: usize = 1_000;

/// Every language has an integer of 31 bits.
fn seed(u: &mut Unstructured) -> u32 {
    u.int(0..=i32::MAX as u32)
}

impl<S, T> Game<S, T> {
    /// A game that is all seeds. `size` is from 1 to 100.
    pub(super) fn planned(u: &mut Unstructured, size: u8) -> Self {
        // A generator may take the size for an exact count, so not all later set-ups are full.
        let asked = if size == 100 && u.chance(1, 2) { u.int(1..=100) } else { size };
        let game = Self {
            twin: None,
            setup: None,
            generate: Some(Generate { seed: seed(u), size: asked }),
            ticks: Vec::new(),
            suggest: Vec::new(),
            leave_out: None,
            reloads: None,
            rollbacks: None,
            fresh: false,
        };
        game.played_on(u, usize::from(size).pow(2))
    }

    /// A short game that is always the same.
    pub fn another() -> Self {
        let game = Self::planned(&mut Unstructured::seeded(0, "another", 0), 50);
        Self { suggest: (0..20).map(Some).collect(), leave_out: None, ..game.without_saves() }
    }

    /// A game that begins as this one does. Its other ticks are suggested, and so are legal.
    pub fn mutant(mut self, u: &mut Unstructured) -> Self {
        let len = self.ticks.len();
        self.ticks.truncate(u.int(0..=len).max(u.int(0..=len)));
        Self { twin: None, ..self }.played_on(u, usize::MAX)
    }

    fn played_on(mut self, u: &mut Unstructured, most: usize) -> Self {
        let longest = u.weighted(&[(16, 20), (15, 100), (1, 1_200)]).min(most);
        let (count, pauses) = (u.int(1..=longest), u.pick(&[0, 0, 1, 4]));
        self.suggest.clear();
        while self.suggest.len() < count {
            let idle = if u.chance(pauses, 32) { 1 << u.int(0..=count.ilog2()) } else { 0 };
            self.suggest.extend((0..u.int(0..=idle)).map(|_| None).chain([Some(seed(u))]));
        }
        self.suggest.truncate(count);
        (self.leave_out, self.fresh) = (u.chance(1, 2).then(|| seed(u)), u.chance(1, 32));
        let mut reloads = saves(u, self.len());
        // Each then costs the start of a process.
        reloads.truncate(if self.fresh { 2 } else { usize::MAX });
        let rollbacks = saves(u, self.len()).into_iter().map(|tick| rollback(u, tick)).collect();
        Self { reloads: Some(reloads), rollbacks: Some(rollbacks), ..self }
    }

    /// Has each twin for which the game names no saves save all through it.
    pub fn spread_saves(&mut self) {
        // An odd stride keeps to no beat of two or four ticks.
        let ticks = (0..=self.len()).step_by(self.len().div_ceil(MAX_USUAL_SAVES) | 1);
        self.reloads.get_or_insert_with(|| ticks.clone().collect());
        let u = &mut Unstructured::seeded(0, "rollbacks", 0);
        self.rollbacks.get_or_insert_with(|| ticks.map(|tick| rollback(u, tick)).collect());
    }

    /// The game without the saves of any twin.
    pub fn without_saves(self) -> Self {
        Self { twin: None, reloads: None, rollbacks: None, fresh: false, ..self }
    }
}

/// A few states, or a run of them, as netcode saves.
fn saves(u: &mut Unstructured, last: usize) -> Vec<usize> {
    if u.chance(1, 4) {
        let first = u.int(0..=last - 1);
        return (first..=last).take(u.int(2..=24)).collect();
    }
    (0..u.int(1..=4)).map(|_| u.int(0..=last - 1)).sorted().dedup().collect()
}

fn rollback<T>(u: &mut Unstructured, tick: usize) -> Rollback<T> {
    let longest = u.weighted(&[(12, 3), (3, 8), (1, 40)]);
    let suggest = (0..u.int(0..=longest)).map(|_| Some(seed(u))).collect();
    Rollback { tick, ticks: Vec::new(), suggest }
}

/// Whether a game with this `leave_out` does without such an input. It does without a third of the sorts.
pub fn is_left_out(input: &Value, leave_out: u32) -> bool {
    sort_of(input).is_some_and(|sort| Unstructured::seeded(leave_out.into(), sort, 0).chance(1, 3))
}

/// Its variant, or its first text.
fn sort_of(input: &Value) -> Option<&str> {
    match input {
        Value::Object(fields) if fields.len() == 1 => fields
            .iter()
            .next()
            .map(|(name, only)| as_text(only).filter(|_| !is_variant(name)).unwrap_or(name)),
        Value::Object(fields) => fields.values().find_map(sort_of),
        Value::Array(entries) => entries.iter().find_map(sort_of),
        _ => as_text(input),
    }
}

fn is_variant(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_sort_is_a_variant_or_the_first_text() {
        for input in [
            json!("Go"),
            json!({"Go": "north"}),
            json!({"op": "Go"}),
            json!({"player": 1, "op": "Go", "to": "x"}),
            json!({"player": 1, "action": {"Go": [1, 2]}}),
            json!([0, "Go", 3]),
        ] {
            assert_eq!(sort_of(&input), Some("Go"), "{input}");
        }
        assert_eq!(sort_of(&json!({"dx": 1, "dy": 2})), None);
    }
}
