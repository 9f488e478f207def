//! Each finite domain of the lanes law can fail, even on one case in millions.

use twinstep::laws::lanes::adapter::{self, Scratch};
use twinstep::laws::lanes::{Contact, Route};
use twinstep::laws::registry;
use twinstep_harness::{
    Answer, Case, Engine, Error, Gate, Greeting, Observer, Status, Subject, Summary,
};
use twinstep_reference::lanes::{Mover, contact, route};

/// The real engine, but for what these two do to a case before it gets it.
struct Planted {
    scratch: Scratch,
    route: fn(&mut route::Case),
    contact: fn(&mut contact::Case),
}

impl Subject for Planted {
    fn greeting(&self) -> Greeting {
        Greeting::new("planted")
    }

    fn reset(&mut self) {
        self.scratch = Scratch::default();
    }

    fn answer(&mut self, case: &Case, _: &mut dyn Observer) -> Result<Answer<'_>, Error> {
        if let Some(mut case) = case.get::<Route>().cloned() {
            (self.route)(&mut case);
            return Ok(Answer::of([adapter::route(&mut self.scratch, &case)]));
        }
        let mut case = case.get::<Contact>().unwrap().clone();
        (self.contact)(&mut case);
        Ok(Answer::of([adapter::contact(&mut self.scratch, &case)]))
    }
}

fn planted(route: fn(&mut route::Case), contact: fn(&mut contact::Case)) -> Engine {
    Engine::subject(move || Ok(Planted { scratch: Scratch::default(), route, contact }))
}

/// The summary of the small shard that has case `index`.
fn around(index: u64, domain: &str, engine: Engine) -> Summary {
    const SHARDS: u64 = 19_997;
    let out = tempfile::tempdir().unwrap();
    let shard = format!("{}/{SHARDS}", index % SHARDS + 1).parse().unwrap();
    let gate = Gate::new(registry()).engine(engine).shard(shard).fail_fast(true);
    gate.out(out.path()).exhaust(domain).unwrap()
}

/// The shrunk case of a fault that case `index` shows, where the real engine passes.
#[track_caller]
fn caught_at(index: u64, domain: &str, engine: Engine) -> serde_json::Value {
    around(index, domain, Engine::default()).assert_agreed();
    let mut summary = around(index, domain, engine);
    assert_eq!(summary.status(), Status::Diverged);
    assert_eq!(summary.findings[0].index, index);
    summary.findings.remove(0).case
}

#[test]
fn canaries_fail_the_routes_and_the_pairs() {
    for (domain, canary) in [("routes", "friendly-boxes"), ("pairs", "light-mass")] {
        assert_eq!(around(0, domain, Engine::canaries([canary])).status(), Status::Diverged);
    }
}

#[test]
fn one_wrong_route_is_caught() {
    let fault = |case: &mut route::Case| {
        if (case.mover, case.start, case.target) == (Mover::Jumper, [250, 250], [17_750, 31_750]) {
            case.start = [750, 750];
        }
    };
    let small = caught_at(2304 * 2304 + 2303, "routes", planted(fault, |_| {}));
    assert!(small.get("buildings").is_none(), "{small}");
}

#[test]
fn one_wrong_displacement_is_caught() {
    // The first disc is that of two Skeletons, and its second row is where they just touch.
    let fault = |case: &mut contact::Case| {
        for at in 1..case.bodies.len() {
            let [first, second] = [case.bodies[at - 1], case.bodies[at]];
            let apart = [0, 1].map(|axis| second.pos[axis] - first.pos[axis]);
            if (apart, first.mass, second.mass) == ([0, -1000], 1, 1) {
                case.bodies[at].radius = (second.radius - 1).max(1);
            }
        }
    };
    let small = caught_at(3, "pairs", planted(|_| {}, fault));
    assert_eq!(small["bodies"].as_array().unwrap().len(), 2);
}

#[test]
fn one_wrong_aim_is_caught() {
    let fault = |case: &mut contact::Case| {
        for contact::Body { pos: [x, y], motion, .. } in &mut case.bodies {
            let last = ([*x, *y + 2000], 120, -200);
            if let Some(it) = motion.as_mut().filter(|it| (it.aim, it.speed, it.offset) == last) {
                it.speed -= 10;
            }
        }
    };
    let small = caught_at(3_141_586, "steps", planted(|_| {}, fault));
    assert_eq!(small["bodies"].as_array().unwrap().len(), 1);
}
