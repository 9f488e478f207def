//! Twinstep shows that a fast deterministic engine does exactly what a slow, obvious one does. When
//! it does not, Twinstep hands back the smallest case that shows it, with the reason.
//!
//! Implement [`Kind`] for your own law: a case, an outcome, a generator and the two functions. That
//! gives you the gate in `cargo test` ([`assert_gate`], or [`Gate`] for every setting), shrinking,
//! corpus files ([`Gate::replay`]), a libFuzzer target ([`fuzz`]) and the command line (`cli::main`).
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use twinstep::{Draw, Kind, Observer, Scope, Unstructured};
//!
//! #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
//! struct Upto {
//!     n: u64,
//! }
//!
//! struct Sum;
//!
//! impl Kind for Sum {
//!     const NAME: &str = "sum";
//!     type Case = Upto;
//!     type Frame = u64;
//!     type Scratch = ();
//!
//!     fn generate(u: &mut Unstructured, _: &Scope) -> Upto {
//!         Upto { n: u.int(0..=1_000) }
//!     }
//!
//!     fn reference(case: &Upto, _: &mut dyn Observer) -> impl IntoIterator<Item = u64> {
//!         [(1..=case.n).sum()]
//!     }
//!
//!     fn engine(_: &mut (), case: &Upto) -> impl IntoIterator<Item = u64> {
//!         [case.n * (case.n + 1) / 2]
//!     }
//! }
//!
//! twinstep::assert_gate::<Sum>();
//! ```
//!
//! [`laws`] holds the kinds that Twinstep ships with.

#![forbid(unsafe_code)]
// Parts of the core have the command line as their only caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

#[cfg(feature = "cli")]
pub mod cli;
mod harness;
pub mod laws;

pub use arbitrary::Unstructured;
pub use harness::case::Case;
pub use harness::driver::{assert_gate, compare, fuzz, fuzz_text, seeded};
pub use harness::error::{Error, Status};
pub use harness::gate::summary::{RunSummary, Summary};
pub use harness::gate::tally::{KindTally, MarginTally, RuleTally};
pub use harness::gate::{DEFAULT_SEED, Gate, Shard};
pub use harness::generate::{Draw, Scope};
pub use harness::inspect::Shrunk;
pub use harness::job::Progress;
pub use harness::kind::{Canary, Data, Kind, Recorded, Schemas, Twin, Twins};
pub use harness::registry::Registry;
pub use harness::score;
pub use harness::shrink::moves;
pub use harness::store::entry::Entry;
pub use harness::subject::{Engine, Timeouts};
pub use harness::triage::finding::Finding;
pub use harness::triage::recurrence::{Recurrence, Reruns};
pub use harness::view::scene;
pub use twinstep_reference::limits::{self, Invalid};
pub use twinstep_reference::observe::{Boundary, Observer, Rule, Value};
pub use twinstep_reference::{boundaries, fire, rules};
