//! A domain is called exhausted only when each of its cases was compared and agreed.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use tempfile::{TempDir, tempdir};
use twinstep_harness::{
    Answer, Case, Draw, Engine, Error, FiniteDomain, Gate, Greeting, Invalid, Kind, Observer,
    Progress, Registry, Rule, Scope, Status, Subject, Summary, Twin, Twins, Unstructured, fire,
    limits,
};

use crate::whole;

twinstep_harness::rules! {
    ALL {
        ODD = "odd", "1", "the number is odd";
    }
}

/// Doubling. Each `VERSION` means other numbers by the domain `low`.
struct Double<const VERSION: u32 = 0>;

impl<const VERSION: u32> Kind for Double<VERSION> {
    const BOUNDS: &[(&str, &str)] = &[("max_number", "the greatest number")];
    const NAME: &'static str = "double";
    type Case = u32;
    type Frame = Doubled;
    type Scratch = ();

    const CASES: u64 = 100;
    const RULES: &'static [&'static Rule] = ALL;
    const TWINS: Option<Twins<Self>> = Some(Twins::new(
        |&case| Some(Twin { case, exact: false }),
        |_, frame: &Doubled| frame.clone(),
    ));

    /// No sample ever fires the rule.
    fn generate(u: &mut Unstructured, _: &Scope) -> u32 {
        2 * u.int(0..=400)
    }

    fn reference<'a>(
        &number: &'a u32,
        observer: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = Doubled> {
        if number % 2 == 1 {
            fire!(observer, ODD);
        }
        [Doubled { of: number, is: number + number }]
    }

    fn engine<'a>((): &'a mut (), &number: &'a u32) -> impl IntoIterator<Item = Doubled> {
        [Doubled { of: number, is: number << 1 }]
    }

    fn validate(&number: &u32) -> Result<(), Invalid> {
        limits::within("number", number.into(), 0..=999)
    }

    fn fits(&number: &u32, scope: &Scope) -> bool {
        scope.most("max_number").is_none_or(|most| number as usize <= most)
    }

    fn domains() -> Vec<FiniteDomain<u32>> {
        vec![
            FiniteDomain::new("low", "", 100, |index| index as u32 + VERSION),
            FiniteDomain::new("high", "", 100, |index| index as u32 + 900),
            FiniteDomain::new("too-high", "", 100, |index| index as u32 + 901),
            FiniteDomain::new("empty", "", 0, |_| unreachable!()),
            FiniteDomain::new("twice", "", 1, |_| 0),
            FiniteDomain::new("twice", "", 1, |_| 1),
        ]
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Doubled {
    of: u32,
    is: u32,
}

/// It is off by what the function gives, and declines where that gives nothing.
#[derive(Clone)]
struct Port(Greeting, Arc<dyn Fn(u32) -> Option<u32> + Send + Sync>);

impl Subject for Port {
    fn greeting(&self) -> Greeting {
        self.0.clone()
    }

    fn reset(&mut self) {}

    fn answer(&mut self, case: &Case, _: &mut dyn Observer) -> Result<Answer<'_>, Error> {
        let of = *case.value().unwrap();
        Ok(match self.1(of) {
            Some(error) => Answer::of([Doubled { of, is: 2 * of + error }]),
            None => Answer::Unsupported("not that one".to_owned()),
        })
    }
}

fn greeting_as(
    greeting: Greeting,
    error: impl Fn(u32) -> Option<u32> + Send + Sync + 'static,
) -> Engine {
    let port = Port(greeting, Arc::new(error));
    Engine::subject(move || Ok(port.clone()))
}

fn port(error: impl Fn(u32) -> Option<u32> + Send + Sync + 'static) -> Gate {
    gate().engine(greeting_as(Greeting::new("port"), error))
}

fn wrong_at(number: u32) -> Gate {
    port(move |it| Some(u32::from(it == number)))
}

fn gate() -> Gate {
    Gate::of::<Double>()
}

fn shard(gate: Gate, shard: &str) -> Gate {
    gate.shard(shard.parse().unwrap())
}

/// The folder that `run` leaves, and its summary.
fn saved(gate: Gate, run: impl Fn(&Gate) -> Result<Summary, Error>) -> (TempDir, Summary) {
    let out = tempdir().unwrap();
    let gate = gate.out(out.path());
    let summary = run(&gate).unwrap();
    (out, summary)
}

fn low(gate: Gate) -> (TempDir, Summary) {
    saved(gate, |gate| gate.exhaust("low"))
}

fn merged(parts: &[&(TempDir, Summary)]) -> Summary {
    let out = tempdir().unwrap();
    gate().out(out.path()).merge(parts.iter().map(|(folder, _)| folder.path())).unwrap()
}

#[track_caller]
fn assert_exhausted(summary: &Summary) {
    summary.assert_agreed();
    assert!(matches!(&summary.domains[..], [domain] if domain.exhausted), "{summary:#?}");
    assert!(summary.verdict().contains("the domain low (100 cases) is exhausted"));
}

#[track_caller]
fn assert_not_exhausted(summary: &Summary, status: Status) {
    assert_eq!(summary.status(), status, "{summary:#?}");
    assert!(!summary.domains.iter().any(|domain| domain.exhausted), "{summary:#?}");
    assert!(!summary.verdict().contains("is exhausted"));
}

#[test]
fn the_engine_gets_each_case_once_whatever_the_jobs_and_shards() {
    for (jobs, shards) in [(1, 1), (3, 1), (2, 7), (1, 101)] {
        let given = Arc::new(Mutex::new(Vec::new()));
        let part = |which| {
            let given = given.clone();
            let gate = port(move |number| {
                given.lock().unwrap().push(number);
                Some(0)
            });
            low(shard(gate.jobs(jobs), &format!("{which}/{shards}")))
        };
        let parts = Vec::from_iter((1..=shards).map(part));
        let summary = merged(&Vec::from_iter(&parts));
        assert_exhausted(&summary);
        assert_eq!(summary.compared, 100);
        given.lock().unwrap().sort();
        assert_eq!(*given.lock().unwrap(), Vec::from_iter(0..100));
    }
}

#[test]
fn one_wrong_case_that_no_sample_has_is_found_and_saved() {
    assert!(saved(wrong_at(99), Gate::check).1.findings.is_empty());
    for number in [0, 51, 99] {
        let (_out, summary) = low(wrong_at(number));
        assert_not_exhausted(&summary, Status::Diverged);
        let finding = &summary.findings[0];
        assert_eq!((whole(finding), finding.index), (&number.into(), number.into()));
        let replayed = saved(wrong_at(number), |gate| gate.replay(&finding.file)).1;
        assert_eq!(replayed.status(), Status::Diverged);
    }
}

#[test]
fn a_finding_is_shrunk_even_out_of_its_domain() {
    let (_out, summary) = saved(port(|it| Some(u32::from(it >= 70))), |it| it.exhaust("high"));
    assert_eq!(whole(&summary.findings[0]), 70);
}

#[test]
fn a_part_that_was_asked_for_passes_and_exhausts_nothing() {
    for gate in [gate().cases(99), shard(gate(), "1/2"), shard(gate(), "101/101").cases(500)] {
        let (_, summary) = low(gate);
        let status = if summary.compared == 0 { Status::Unverified } else { Status::Agreed };
        assert_not_exhausted(&summary, status);
        assert!(summary.verdict().contains("the domain low (100 cases) is not exhausted"));
    }
    assert_exhausted(&low(gate().cases(500).seed(9)).1);
    let [one, two] = ["1/2", "2/2"].map(|it| low(shard(gate(), it).cases(99)));
    assert_not_exhausted(&merged(&[&one, &two]), Status::Agreed);
    assert_not_exhausted(&merged(&[&low(shard(gate(), "1/2")), &two]), Status::Unverified);
}

#[test]
fn one_case_that_is_not_compared_is_no_pass() {
    let scope = Scope::default().at_most("max_number", 98);
    let greeted = |greeting| greeting_as(greeting, |_| Some(0));
    for gate in [
        port(|number| (number != 7).then_some(0)).max_unsupported(1.0),
        gate().against(greeting_as(Greeting::new("old"), |number| (number != 7).then_some(0))),
        gate().engine(greeted(Greeting::new("small").scope(scope.clone()))),
        gate().against(greeted(Greeting::new("small").scope(scope.clone()))),
        gate().engine(greeted(Greeting::new("other").kinds(["treble"]))),
    ] {
        let part = low(gate);
        assert_not_exhausted(&part.1, Status::Unverified);
        assert_not_exhausted(&merged(&[&part]), Status::Unverified);
    }
    assert_not_exhausted(&saved(gate(), |gate| gate.exhaust("empty")).1, Status::Unverified);
}

#[test]
fn an_interrupted_run_is_no_pass_until_it_is_run_again() {
    struct StopAt(u64, AtomicU64);
    impl Progress for StopAt {
        fn advance(&self, cases: u64) {
            self.1.fetch_add(cases, Relaxed);
        }
        fn interrupted(&self) -> bool {
            self.1.load(Relaxed) >= self.0
        }
    }
    let cut = low(gate().jobs(1).progress(Arc::new(StopAt(99, 0.into()))));
    assert_eq!(cut.1.compared, 99);
    assert_not_exhausted(&cut.1, Status::Unverified);
    assert_not_exhausted(&merged(&[&cut]), Status::Unverified);
    assert_exhausted(&merged(&[&cut, &low(gate())]));
}

#[test]
fn a_merge_needs_every_shard_of_one_domain_on_one_engine() {
    let right = || port(|_| Some(0));
    let first = low(shard(right(), "1/2"));
    let second = |gate| shard(gate, "2/2");
    let engine = || greeting_as(Greeting::new("port"), |_| Some(0));
    for other in [
        low(shard(right(), "1/2")),
        low(shard(right(), "2/3")),
        low(shard(right(), "2/4")),
        low(second(gate())),
        low(second(right().against(engine()))),
        low(second(right().fields(["of"]))),
        low(second(right().tolerance("is", 1.0))),
        low(second(Gate::of::<Double<1>>().engine(engine()))),
        saved(second(right()), |gate| gate.exhaust("high")),
        saved(second(right()), Gate::check),
    ] {
        let summary = merged(&[&first, &other]);
        assert_not_exhausted(&summary, Status::Unverified);
        assert!(summary.shortfalls.iter().any(|it| it.starts_with("missing shards")));
    }
    let [two, four] = ["2/4", "4/4"].map(|it| low(shard(right(), it)));
    let summary = merged(&[&four, &first, &two, &first]);
    assert_exhausted(&summary);
    assert_eq!(summary.compared, 100);
}

#[test]
fn a_failure_outweighs_a_pass_of_the_same_engine_and_of_no_other() {
    let (passed, failed) = (low(wrong_at(100)), low(shard(wrong_at(50), "1/2")));
    assert_not_exhausted(&merged(&[&passed, &failed]), Status::Diverged);
    let verdict = merged(&[&low(gate()), &failed]).verdict();
    assert!(verdict.contains("is not exhausted on port") && verdict.contains("is exhausted on "));
}

#[test]
fn a_domain_and_a_seed_do_nothing_for_each_other() {
    let unfired = |summary: &Summary| summary.shortfalls == ["double: the rule odd never fired"];
    let (domain, sample) = (low(gate()), saved(gate(), Gate::check));
    assert_exhausted(&domain.1);
    assert!(unfired(&sample.1) && sample.1.domains.is_empty());
    let both = merged(&[&domain, &sample]);
    assert!(unfired(&both));
    assert_eq!(both.compared, 100 + 200);
}

#[test]
fn what_was_excused_is_said() {
    let (_, summary) = low(wrong_at(5).fields(["of"]));
    assert!(summary.verdict().ends_with("is exhausted; left out: is"), "{}", summary.verdict());
    let (_, summary) = low(wrong_at(5).tolerance("is", 1.0));
    assert!(summary.verdict().ends_with("is exhausted; tolerated: is within 1"));

    let (bugs, _) = low(wrong_at(5));
    let (_, summary) = low(wrong_at(5).known(bugs.path()));
    assert_not_exhausted(&summary, Status::Agreed);
    assert!(summary.verdict().starts_with("PASS: 0 new findings and 1 known"));
}

#[test]
fn a_domain_that_cannot_be_run_is_refused() {
    let out = tempdir().unwrap();
    let refusal = |gate: Gate, name| {
        let error = gate.out(out.path()).exhaust(name).unwrap_err();
        assert_eq!(error.status(), Status::BadInput);
        error.to_string()
    };
    assert!(refusal(gate(), "lo").starts_with("unknown domain `lo`, expected one of low, high"));
    assert!(refusal(Gate::new(Registry::default()), "low").ends_with("these kinds have none"));
    assert!(refusal(gate(), "twice").starts_with("more than one domain"));
    assert!(refusal(gate(), "too-high").contains("case 99 of the domain too-high"));
}
