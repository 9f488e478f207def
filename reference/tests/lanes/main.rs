//! The lanes law on cases whose outcomes are worked out from `docs/laws/lanes.md`, and its limits.

mod limits;
mod rivals;
mod worked;

/// What `worked` is run on. The harness's tests run it on the engine too.
mod subject {
    use twinstep_reference::lanes::{battle, contact, route};

    pub fn route(case: &route::Case) -> route::Outcome {
        route::run(case, &mut ())
    }

    pub fn contact(case: &contact::Case) -> contact::Outcome {
        contact::run(case, &mut ())
    }

    pub fn battle(case: &battle::Case) -> Vec<battle::Frame> {
        battle::run(case, &mut ()).collect()
    }
}
