//! Faults of the sorts that optimised engines have are caught within a slow port's run, and explained.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use twinstep::laws::lanes::adapter::{self, Scratch};
use twinstep::laws::lanes::{Battle, ReloadedBattle, Route};
use twinstep::laws::registry;
use twinstep_harness::{
    Answer, Case, Engine, Entry, Error, Finding, Gate, Greeting, Kind, Observer, Recurrence, Scope,
    Subject, Unstructured,
};
use twinstep_reference::lanes::battle::{self, Action, Mode};
use twinstep_reference::lanes::route;

/// An engine that is a function, with a state that a reset clears.
struct Faulty<S> {
    state: S,
    answer: fn(&mut S, &Case) -> Answer<'static>,
}

impl<S: Default + Send> Subject for Faulty<S> {
    fn greeting(&self) -> Greeting {
        Greeting::new("faulty")
    }

    fn reset(&mut self) {
        self.state = S::default();
    }

    fn answer(&mut self, case: &Case, _: &mut dyn Observer) -> Result<Answer<'_>, Error> {
        Ok((self.answer)(&mut self.state, case))
    }
}

/// The first finding within so many cases, and the text of its file.
fn first_finding<S: Default + Send + 'static>(
    kind: &str,
    cases: u64,
    answer: fn(&mut S, &Case) -> Answer<'static>,
) -> (Finding, Value) {
    let out = tempfile::tempdir().unwrap();
    let engine = Engine::subject(move || Ok(Faulty { state: S::default(), answer }));
    let gate = Gate::new(registry()).kinds([kind]).cases(cases).engine(engine);
    let finding = gate.fail_fast(true).jobs(1).out(out.path()).check().unwrap().findings.remove(0);
    let file =
        serde_json::from_slice(&std::fs::read(finding.file.as_ref().unwrap()).unwrap()).unwrap();
    (finding, file)
}

#[test]
fn a_memo_that_lacks_an_input_is_caught_with_the_case_that_filled_it() {
    type Memo = HashMap<String, route::Outcome>;
    let (finding, file) = first_finding("route", 400, |memo: &mut Memo, case| {
        let case = case.get::<Route>().unwrap();
        let key = format!("{:?}", route::Case { reach: 0, ..case.clone() });
        let outcome =
            memo.entry(key).or_insert_with(|| adapter::route(&mut Scratch::default(), case));
        Answer::of([outcome.clone()])
    });
    assert_eq!((finding.recurrence, finding.after_cases), (Recurrence::NeedsHistory, 1));
    assert_ne!(file["history"][0]["reach"], file["case"]["reach"], "{file}");
    assert_eq!(file["history"][0]["target"], file["case"]["target"], "{file}");
}

#[test]
fn a_fault_of_old_age_is_caught_early_and_shrinks_to_a_few_events() {
    let (finding, _) = first_finding("battle", 100, |scratch: &mut Scratch, case| {
        // Orders that come to a unit which is 1,000 ticks old are lost.
        let mut case = case.get::<Battle>().unwrap().clone();
        let spawns = case.script.iter().filter(|event| event.action.is_spawn());
        let born: HashMap<i64, i64> = spawns.map(|event| (event.id, event.tick)).collect();
        case.script.retain(|event| {
            let is_old = born.get(&event.id).is_some_and(|born| event.tick - born >= 1_000);
            !(is_old && matches!(event.action, Action::Targets { .. }))
        });
        Answer::of(Vec::from_iter(adapter::battle(scratch, &case)))
    });
    let small = Entry::parse(&registry(), &finding.case.to_string()).unwrap().case;
    let small = small.get::<Battle>().unwrap();
    assert!(small.script.len() <= 4 && small.ticks <= 1_010, "{}", finding.case);
}

#[test]
fn a_fault_in_the_very_tick_of_a_hop_is_caught() {
    let (finding, _) = first_finding("battle", 1_000, |scratch: &mut Scratch, case| {
        // A removal comes a tick late if someone who goes after that body starts a hop in its tick.
        let mut case = case.get::<Battle>().unwrap().clone();
        let (frames, script) =
            (Vec::from_iter(adapter::battle(scratch, &case)), case.script.clone());
        let mode =
            |tick: i64, id| Some(frames.get(tick as usize)?.iter().find(|it| it.id == id)?.mode);
        for event in case.script.iter_mut().filter(|event| event.action == Action::Remove) {
            let hunters = script.iter().filter(|it| matches!(&it.action, Action::Unit(unit) if unit.targets.first() == Some(&event.id)));
            let mut modes = hunters.map(|it| [0, 1].map(|later| mode(event.tick + later, it.id)));
            event.tick +=
                i64::from(modes.any(|it| it == [Some(Mode::Walking), Some(Mode::Leaping)]));
        }
        Answer::of(Vec::from_iter(adapter::battle(scratch, &case)))
    });
    assert!(finding.case["script"].as_array().unwrap().len() <= 5, "{}", finding.case);
}

#[test]
fn some_battles_have_a_side_with_nothing_and_some_a_side_with_only_buildings() {
    let mut counts = [0; 2];
    for index in 0..1_000 {
        let case = Battle::generate(
            &mut Unstructured::seeded(1, "lopsided", index),
            &Scope::default().at(80),
        );
        let owners = case.script.iter().filter_map(|event| match &event.action {
            Action::Unit(unit) => Some((unit.side, true)),
            Action::Building(building) => Some((building.side, false)),
            _ => None,
        });
        let owners = HashSet::<_>::from_iter(owners);
        if owners.contains(&(1, true)) && !owners.contains(&(0, true)) && owners.len() > 1 {
            counts[usize::from(owners.contains(&(0, false)))] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count >= 15), "{counts:?}");
}

#[test]
fn state_that_a_save_loses_shrinks_to_one_reload() {
    let out = tempfile::tempdir().unwrap();
    let gate = Gate::of::<ReloadedBattle>().engine(Engine::canaries(["unsaved-buffs"]));
    let summary = gate.fail_fast(true).out(out.path()).check().unwrap();
    let case = &summary.findings[0].case;
    assert_eq!(case["reloads"].as_array().unwrap().len(), 1, "{case}");
    assert!(case["script"].as_array().unwrap().len() <= 3, "{case}");
}

#[test]
fn the_first_hundred_battles_of_any_seed_have_a_whole_match_and_cheap_long_ones() {
    let count = |case: &battle::Case, is: fn(&Action) -> bool| {
        case.script.iter().filter(|event| is(&event.action)).count()
    };
    for seed in 1..=5 {
        let case = |index| {
            Battle::generate(
                &mut Unstructured::seeded(seed, Battle::NAME, index),
                &Scope::default().at(index),
            )
        };
        let cases = Vec::from_iter((0..100).map(case));
        let long = || cases.iter().filter(|case| case.ticks >= 3_600);
        assert!(long().any(|case| count(case, |it| *it == Action::Remove) >= 100), "seed {seed}");
        assert!(long().any(|case| count(case, Action::is_spawn) <= 12), "seed {seed}");
    }
}
