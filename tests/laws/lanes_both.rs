//! Runs a valid lanes case on both implementations, and gives the outcome on which they agree.

use twinstep::laws::lanes::adapter::{self, Scratch};
use twinstep_reference::lanes::{battle, contact, route};

pub fn route(case: &route::Case) -> route::Outcome {
    assert_eq!(case.validate(), Ok(()));
    let outcome = route::run(case, &mut ());
    assert_eq!(adapter::route(&mut Scratch::default(), case), outcome);
    outcome
}

pub fn contact(case: &contact::Case) -> contact::Outcome {
    assert_eq!(case.validate(), Ok(()));
    let outcome = contact::run(case, &mut ());
    assert_eq!(adapter::contact(&mut Scratch::default(), case), outcome);
    outcome
}

pub fn battle(case: &battle::Case) -> Vec<battle::Frame> {
    assert_eq!(case.validate(), Ok(()));
    let frames: Vec<_> = battle::run(case, &mut ()).collect();
    itertools::assert_equal(adapter::battle(&mut Scratch::default(), case), frames.iter().cloned());
    frames
}
