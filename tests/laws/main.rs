//! The laws and the gates, through the library.

mod bridges;
mod choices;
mod gate;
mod lanes_battles;
mod lanes_both;
mod lanes_claims;
mod lanes_domains;
mod lanes_limits;
mod lanes_matches;
mod lanes_routes;
mod lanes_shrinking;
mod lanes_twins;
mod lanes_worked;
mod march;
mod own_law;
mod skirmish;
mod sorts;
mod traces;

use twinstep_harness::{Draw, Unstructured};

/// Random bytes, as a fuzzer might give them.
fn noise(index: u64, len: usize) -> Vec<u8> {
    let u = &mut Unstructured::seeded(1, "noise", index);
    (0..len).map(|_| u.int(0..=u8::MAX)).collect()
}
