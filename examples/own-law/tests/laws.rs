//! Both tests fail, until the feature `mended` is on.

use own_law::queue::{self, Operation};
use own_law::variance;
use twinstep_harness::{Disagreement, Draw, Generator, Property};

#[test]
fn one_pass_gives_the_variance() {
    let samples = Generator::from_fn(|u| {
        let centre = 10_f64.powi(u.int(0..=8));
        Vec::from_iter((0..u.int(1..=20)).map(|_| centre + f64::from(u.int(-999..=999)) / 7.0))
    });
    Property::new("variance", samples, |it| variance::obvious(it), |it| variance::fast(it))
        .agree_if(|_, obvious, fast| (obvious - fast).abs() <= 1e-3 * (1.0 + obvious))
        .assert();
}

#[test]
fn buckets_give_a_cheapest_job() {
    let scripts = Generator::from_fn(|u| {
        let mut operation =
            || if u.chance(2, 3) { Operation::Push(u.int(0..=9)) } else { Operation::Pop };
        Vec::from_iter((0..40).map(|_| operation()))[..u.int(0..=40)].to_vec()
    });
    Property::new("queue", scripts, |it| queue::obvious(it), |it| queue::fast(it))
        .agree(|script, obvious, fast| {
            // Of equally cheap jobs any will do, but each only once.
            let pushes = |jobs: &[usize]| Vec::from_iter(jobs.iter().map(|&job| script[job]));
            let is_once = (0..fast.len()).all(|at| !fast[..at].contains(&fast[at]));
            match (pushes(obvious), pushes(fast)) {
                _ if !is_once => Err(Disagreement::at("repeat")),
                (ours, theirs) if ours == theirs => Ok(()),
                (ours, theirs) => {
                    Err(Disagreement::at("costs").because(format!("{ours:?} against {theirs:?}")))
                }
            }
        })
        .assert();
}
