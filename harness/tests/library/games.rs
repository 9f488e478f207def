//! A simulation in this process, with each sort of desync planted in it.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use twinstep_harness::{
    Class, Draw, Entry, Finding, GameTwin, Games, Gate, Mirror, Recurrence, Refusal, Registry,
    Simulation, Status, Unstructured,
};

use crate::check;

const NONE: u8 = 0;
const UNSAVED: u8 = 1;
const UNRESTORED: u8 = 2;
const FLOORS: u8 = 3;
const COUNTS_GAMES: u8 = 4;
const SELDOM_HASHES: u8 = 5;
const BAD_SUGGESTION: u8 = 6;
const BAD_SAVE: u8 = 7;
const LOSES_SIGN: u8 = 8;
const MUST_MOVE: u8 = 9;
const SUGGESTING_CHANGES: u8 = 10;
const STANDS_STILL: u8 = 11;
const CAPS_PUSH: u8 = 12;
const LONG_IDLE: u8 = 13;
const MANY_WITHOUT_REMOVAL: u8 = 14;
const WRONG_UNTIL_LOADED: u8 = 15;
const PANICS: u8 = 16;
const PANICS_AFTER_LONG_ROLLBACK: u8 = 17;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Input {
    Spawn(u8),
    Push(u8, i64),
    Remove(u8),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct State {
    places: BTreeMap<u8, i64>,
    drift: f64,
}

/// Pucks on a line. A push is halved, and helped by the push before it.
#[derive(Default, Serialize, Deserialize)]
struct Pucks<const BUG: u8> {
    state: State,
    start: i64,
    last_push: i64,
    idle: u32,
    has_removed: bool,
    #[serde(skip)]
    is_stale: std::cell::Cell<bool>,
}

impl<const BUG: u8> Simulation for Pucks<BUG> {
    type Setup = i64;
    type Input = Input;
    type State = State;

    const MIRROR: Option<Mirror<Self>> =
        match BUG {
            NONE | FLOORS => Some(Mirror {
                setup: |start| -start,
                inputs: |all| {
                    all.iter()
                        .map(|&it| {
                            if let Input::Push(name, by) = it { Input::Push(name, -by) } else { it }
                        })
                        .collect()
                },
                state: |it| State {
                    places: it.places.iter().map(|(&name, at)| (name, -at)).collect(),
                    ..*it
                },
            }),
            _ => None,
        };

    fn generate(u: &mut Unstructured) -> i64 {
        u.int(-50..=50)
    }

    fn start(&start: &i64) -> Result<Self, Refusal> {
        static GAMES: AtomicI64 = AtomicI64::new(0);
        let start = start + if BUG == COUNTS_GAMES { GAMES.fetch_add(1, Relaxed) } else { 0 };
        Ok(Self { start, state: State { drift: -0.0, ..State::default() }, ..Self::default() })
    }

    fn suggest(&self, u: &mut Unstructured) -> Vec<Input> {
        let name = u.int(0..=7);
        self.is_stale.set(self.is_stale.get() || BUG == SUGGESTING_CHANGES);
        match self.state.places.contains_key(&name)
            || BUG == BAD_SUGGESTION && self.state.places.len() == 2
        {
            true if u.chance(1, 2) => vec![Input::Remove(name)],
            true => vec![Input::Push(name, u.int(-9..=9))],
            false => vec![Input::Spawn(name)],
        }
    }

    fn step(&mut self, inputs: &[Input]) -> Result<(), Refusal> {
        assert!(BUG != PANICS_AFTER_LONG_ROLLBACK || !self.is_stale.get(), "a puck is left over");
        self.idle = if inputs.is_empty() { self.idle + 1 } else { 0 };
        if BUG == MUST_MOVE && inputs.is_empty() {
            return Err("one must move".into());
        }
        let places = &mut self.state.places;
        for &input in inputs {
            match input {
                Input::Spawn(name) if places.insert(name, self.start).is_some() => {
                    return Err("it is taken".into());
                }
                Input::Spawn(_) => {}
                Input::Remove(name) => {
                    places.remove(&name).ok_or("it is not there")?;
                    self.has_removed = true;
                    self.is_stale.set(self.is_stale.get() || BUG == UNRESTORED);
                }
                Input::Push(name, by) => {
                    let at = places.get_mut(&name).ok_or("it is not there")?;
                    assert!(BUG != PANICS || by < 7, "too hard");
                    let by = if BUG == CAPS_PUSH { by.min(5) } else { by };
                    *at += if BUG == FLOORS { by >> 1 } else { by / 2 }
                        + std::mem::replace(&mut self.last_push, by);
                    let is_first = |names: HashSet<u8>| names.into_iter().next() == Some(0);
                    *at += i64::from(BUG == SELDOM_HASHES && by == 9 && is_first([0, 1].into()));
                }
            }
        }
        let is_crowded = BUG == MANY_WITHOUT_REMOVAL && places.len() == 8 && !self.has_removed;
        self.state.drift -= f64::from(BUG == LONG_IDLE && self.idle == 200 || is_crowded);
        Ok(())
    }

    fn state(&self) -> State {
        match BUG {
            STANDS_STILL => State::default(),
            PANICS_AFTER_LONG_ROLLBACK => self.state.clone(),
            UNRESTORED if self.has_removed => self.state.clone(),
            WRONG_UNTIL_LOADED if self.idle == 0 => self.state.clone(),
            _ => State {
                drift: if self.is_stale.get() { 1.0 } else { self.state.drift },
                ..self.state.clone()
            },
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(self).ok()
    }

    fn load(&mut self, saved: &[u8]) -> Result<(), Refusal> {
        let loaded: Self = serde_json::from_slice(saved)?;
        if BUG == BAD_SAVE && loaded.state.places.len() > 1 {
            return Err("it is too long".into());
        }
        let last_push = if BUG == UNSAVED { 0 } else { loaded.last_push };
        let is_far_back = self.state.places.len() > loaded.state.places.len() + 1;
        let is_stale = (self.is_stale.get()
            || BUG == WRONG_UNTIL_LOADED && loaded.idle == 0
            || BUG == PANICS_AFTER_LONG_ROLLBACK && is_far_back)
            .into();
        *self = Self { last_push, is_stale, ..loaded };
        self.is_stale.set(self.is_stale.get() && (BUG != WRONG_UNTIL_LOADED || self.idle == 0));
        self.state.drift += if BUG == LOSES_SIGN { 0.0 } else { -0.0 };
        Ok(())
    }
}

fn gate<const BUG: u8>() -> Gate {
    Games::<Pucks<BUG>>::new("pucks").gate().cases(300)
}

fn against_right<const BUG: u8>() -> Gate {
    Games::<Pucks<BUG>>::new("pucks").against::<Pucks<NONE>>().gate()
}

/// The findings, once each saved game has been seen to fail in the same twin.
#[track_caller]
fn findings(gate: Gate) -> Vec<Finding> {
    let out = tempfile::tempdir().unwrap();
    let gate = gate.out(out.path());
    let findings = gate.check().unwrap().findings;
    for finding in findings.iter().filter(|it| it.recurrence == Recurrence::Steady) {
        let again = gate.replay(&finding.file).unwrap().findings;
        assert_eq!((again[0].twin, again[0].class), (finding.twin, finding.class));
        assert!(finding.page.as_ref().is_some_and(|page| page.exists()));
    }
    assert!(!findings.is_empty());
    findings
}

fn twins(findings: &[Finding]) -> Vec<GameTwin> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(findings.iter().flat_map(|it| it.twin)))
}

fn inputs(finding: &Finding) -> Value {
    finding.case["ticks"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it.as_array().unwrap().clone())
        .collect()
}

#[test]
fn a_right_one_passes_in_every_twin() {
    let summary = check(against_right::<NONE>().cases(300));
    summary.assert_agreed();
    assert!(
        summary.verdict().ends_with("twins: repeat, reload, rollback, mirror, reference"),
        "{}",
        summary.verdict()
    );
    assert!(summary.kinds[0].ticks.values().all(|&ticks| ticks > 5_000), "{:?}", summary.kinds);
    check(gate::<MUST_MOVE>()).assert_agreed();
}

#[test]
fn what_a_save_leaves_out() {
    let found = findings(gate::<UNSAVED>());
    assert_eq!(twins(&found), [GameTwin::Reload, GameTwin::Rollback]);
    let reload = found.iter().find(|it| it.twin == Some(GameTwin::Reload)).unwrap();
    let ticks = json!([[{"Spawn": 0}, {"Push": [0, 1]}], [{"Push": [0, 0]}]]);
    assert_eq!(
        reload.case,
        json!({"kind": "pucks", "twin": "reload", "setup": 0, "ticks": ticks, "reloads": [1]})
    );
    assert_eq!((reload.tick, reload.field.as_str()), (Some(2), "frames[2].places.0"));
}

#[test]
fn what_a_load_does_not_put_back() {
    let found = findings(gate::<UNRESTORED>());
    assert_eq!((twins(&found), found.len()), (vec![GameTwin::Rollback], 1));
    assert_eq!(found[0].case["rollbacks"][0]["ticks"].to_string().matches("Remove").count(), 1);
    assert!(inputs(&found[0]).as_array().unwrap().len() <= 1, "{}", found[0]);
}

#[test]
fn a_rounding_that_favours_a_seat() {
    let found = findings(gate::<FLOORS>());
    assert_eq!(
        (twins(&found), inputs(&found[0])),
        (vec![GameTwin::Mirror], json!([{"Spawn": 0}, {"Push": [0, 1]}]))
    );
}

#[test]
fn a_model_that_differs() {
    let found = findings(against_right::<CAPS_PUSH>());
    assert_eq!(
        (twins(&found), inputs(&found[0])),
        (vec![GameTwin::Reference], json!([{"Spawn": 0}, {"Push": [0, 6]}]))
    );
}

#[test]
fn a_game_that_does_not_repeat_is_reported_as_that_alone() {
    assert_eq!(twins(&findings(gate::<COUNTS_GAMES>().jobs(1))), [GameTwin::Repeat]);
    for seed in 1..=5 {
        let gate = gate::<SELDOM_HASHES>().seed(seed).shrink_budget(Duration::from_secs(2));
        // A game that fails nine times in ten can look steady, so no replay is asked of it.
        assert_eq!(twins(&check(gate).findings), [GameTwin::Repeat]);
    }
}

#[test]
fn a_suggestion_must_be_legal_and_change_nothing() {
    let refused = findings(gate::<BAD_SUGGESTION>()).remove(0);
    assert_eq!((refused.class, inputs(&refused).as_array().unwrap().len()), (Class::Refusal, 2));
    assert!(refused.summary.starts_with("the engine refused its own suggestion [{"), "{refused}");
    let changed = findings(gate::<SUGGESTING_CHANGES>());
    assert!(
        twins(&changed) == [GameTwin::Repeat]
            && changed[0].summary.contains("suggestion changed the game"),
        "{changed:#?}"
    );
}

#[test]
fn a_save_that_cannot_be_loaded_and_a_panic() {
    let found = findings(gate::<BAD_SAVE>()).remove(0);
    assert!(
        found.class == Class::Refusal && found.summary.contains("to load its own save in tick 1"),
        "{found}"
    );
    let found = findings(gate::<PANICS>()).into_iter().find(|it| it.twin.is_none()).unwrap();
    assert_eq!(
        (found.class, inputs(&found)),
        (Class::EnginePanic, json!([{"Spawn": 0}, {"Push": [0, 7]}]))
    );
}

#[test]
fn floats_are_compared_bit_for_bit_unless_there_is_a_tolerance() {
    assert_eq!(findings(gate::<LOSES_SIGN>())[0].field, "frames[0].drift");
    check(gate::<LOSES_SIGN>().tolerance("drift", 0.0)).assert_agreed();
}

#[test]
fn a_state_that_never_changes_is_no_pass() {
    let summary = check(gate::<STANDS_STILL>());
    assert_eq!(summary.shortfalls, ["pucks: vacuous, because its state never changes in any game"]);
}

#[test]
fn games_have_long_idle_stretches_and_leave_sorts_out() {
    assert_eq!(
        findings(against_right::<LONG_IDLE>())[0].case["ticks"].as_array().unwrap().len(),
        200
    );
    assert_eq!(
        inputs(&findings(against_right::<MANY_WITHOUT_REMOVAL>())[0]).as_array().unwrap().len(),
        8
    );
}

fn replayed(gate: Gate, game: Value) -> twinstep_harness::Summary {
    let out = tempfile::tempdir().unwrap();
    std::fs::write(out.path().join("game.json"), game.to_string()).unwrap();
    gate.out(out.path().join("out")).replay([out.path().join("game.json")]).unwrap()
}

#[test]
fn a_load_does_not_hide_the_state_before_it() {
    let game = json!({"kind": "pucks", "twin": "reload", "setup": 0, "ticks": [[], []], "reloads": [0, 1, 2]});
    assert_eq!(replayed(gate::<WRONG_UNTIL_LOADED>(), game).status(), Status::Diverged);
}

#[test]
fn a_recorded_game_gets_every_twin_and_is_shrunk() {
    let tick = |at: usize| match at {
        0 => json!([{"Spawn": 3}]),
        70_000 => json!([{"Push": [3, 5]}]),
        _ => json!([{"Push": [3, 2 * (at % 3)]}]),
    };
    let game =
        json!({"kind": "pucks", "setup": 4, "ticks": Vec::from_iter((0..100_000).map(tick))});
    let summary = replayed(gate::<NONE>(), game.clone());
    summary.assert_agreed();
    assert_eq!(Vec::from_iter(summary.kinds[0].ticks.values().copied()), [100_000; 4]);

    let registry = Registry::default().with_kind(Games::<Pucks<FLOORS>>::new("pucks"));
    let entry = Entry::parse(&registry, &game.to_string()).unwrap();
    let shrunk = Gate::new(registry)
        .shrink_budget(Duration::from_secs(600))
        .shrink(&entry)
        .unwrap()
        .unwrap();
    assert_eq!(inputs(&shrunk.finding), json!([{"Spawn": 0}, {"Push": [0, 1]}]));
}

#[test]
fn a_saved_game_that_cannot_be_played_is_no_pass() {
    let illegal = json!({"kind": "pucks", "setup": 0, "ticks": [[], [{"Remove": 1}]]});
    let summary = replayed(gate::<NONE>(), illegal);
    assert_eq!(summary.status(), Status::Unverified);
    assert!(summary.kinds[0].reasons.contains_key("tick 2 is refused: it is not there"));
    for twin in ["mirror", "reference"] {
        let game = json!({"kind": "pucks", "twin": twin, "setup": 0, "ticks": [[]]});
        assert_eq!(replayed(gate::<UNSAVED>(), game).status(), Status::Unverified);
    }
    let late = json!({"kind": "pucks", "setup": 0, "ticks": [[]], "reloads": [2]});
    assert!(
        replayed(gate::<NONE>(), late).errors[0]
            .ends_with("reloads: expected ticks from 0 to 1, in rising order")
    );
}

#[test]
fn what_is_known_is_excused_and_a_campaign_mutates() {
    let [first, second, night] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    assert_eq!(gate::<UNSAVED>().out(first.path()).check().unwrap().status(), Status::Diverged);
    gate::<UNSAVED>().known(first.path()).out(second.path()).check().unwrap().assert_agreed();
    assert_eq!(check(gate::<UNSAVED>().known(first.path()).seed(2)).status(), Status::Diverged);

    gate::<NONE>()
        .seed(1)
        .out(night.path())
        .fuzz(Duration::from_secs(600))
        .unwrap()
        .assert_agreed();
    gate::<NONE>().replay([night.path().join("pool")]).unwrap().assert_agreed();
}

#[test]
fn isolated_it_speaks_the_protocol() {
    let found = findings(
        Games::<Pucks<UNRESTORED>>::new("pucks").isolated().gate().cases(30).fail_fast(true),
    );
    assert_eq!(twins(&found), [GameTwin::Rollback]);
}

#[test]
fn a_panic_in_the_second_play_of_a_rollback_keeps_the_ticks_of_the_first() {
    let found = findings(gate::<PANICS_AFTER_LONG_ROLLBACK>().fail_fast(true));
    assert_eq!(
        (found[0].twin, found[0].recurrence),
        (Some(GameTwin::Rollback), Recurrence::Steady)
    );
}
