//! A subject of the user's own gets the whole gate.

use twinstep_harness::{
    Answer, Case, Class, Draw, Engine, Error, Fault, Gate, Generator, Greeting, Observer, Property,
    Recurrence, Registry, Subject,
};

use crate::{check, the_finding, whole};

/// It is told each number, and the one before it.
struct Doubler {
    last: u32,
    answer: fn(&Case, u32, u32) -> Answer<'static>,
}

impl Subject for Doubler {
    fn greeting(&self) -> Greeting {
        Greeting::new("the doubler").kinds(["double"])
    }

    fn reset(&mut self) {
        self.last = 0;
    }

    fn answer(&mut self, case: &Case, _: &mut dyn Observer) -> Result<Answer<'_>, Error> {
        let number = *case.value().expect("it is given only its own kind");
        Ok((self.answer)(case, number, std::mem::replace(&mut self.last, number)))
    }
}

fn gate(answer: fn(&Case, u32, u32) -> Answer<'static>) -> Gate {
    let double =
        Property::new("double", Generator::from_fn(|u| u.int(0..=99_u32)), |n| n + n, |_| 0);
    let other = Property::new("other", Generator::from_fn(|_| ()), |()| (), |()| ());
    let engine = Engine::subject(move || Ok(Doubler { last: 0, answer }));
    Gate::new(Registry::default().with_kind(double).with_kind(other)).engine(engine)
}

#[test]
fn a_right_one_passes_on_the_kinds_that_it_lists() {
    let summary = check(gate(|case, n, _| Answer::from_json(case, &format!("{}.0", 2 * n))));
    summary.assert_agreed();
    assert_eq!((summary.engine.as_str(), summary.compared), ("the doubler", 2_000));
    assert_eq!(summary.kinds_not_served, ["other"]);
}

#[test]
fn each_way_of_failing_is_shrunk_and_classed() {
    macro_rules! from_70 {
        ($case:pat, $n:ident, $answer:expr) => {
            gate(|$case, $n, _| if $n < 70 { Answer::of([2 * $n]) } else { $answer })
        };
    }
    for (gate, class) in [
        (from_70!(_, n, Answer::of([n])), Class::Divergence),
        (from_70!(_, n, Answer::of(["another type".to_owned()])), Class::Divergence),
        (from_70!(_, n, Answer::Failed(Fault::crash(format!("no room for {n}")))), Class::Crash),
        (from_70!(case, n, Answer::from_json(case, "true")), Class::Malformed),
        (from_70!(_, n, panic!("too large")), Class::EnginePanic),
    ] {
        let finding = the_finding(gate);
        assert_eq!((finding.class, whole(&finding)), (class, &70.into()));
    }
}

#[test]
fn its_stale_state_is_saved_as_a_history() {
    let finding = the_finding(gate(|_, n, last| Answer::of([2 * n + u32::from(last == 99)])));
    assert_eq!(finding.recurrence, Recurrence::NeedsHistory);
    assert_eq!(finding.case["history"][0]["$case"], 99);
}
