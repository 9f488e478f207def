//! Twinstep shows that a fast deterministic engine does exactly what a slow, obvious one does. When
//! it does not, Twinstep hands back the smallest case that shows it, with the reason.
//!
//! Implement [`Kind`] for your own law: a case, an outcome, a generator and the two functions. That
//! gives you the gate in `cargo test` ([`assert_gate`], or [`Gate`] for every setting), shrinking,
//! corpus files ([`Gate::replay`]), a libFuzzer target ([`fuzz`]) and the command line (`cli::main`).
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use twinstep_harness::{Draw, Kind, Observer, Scope, Unstructured};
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
//! twinstep_harness::assert_gate::<Sum>();
//! ```

#![forbid(unsafe_code)]
// Parts of the core have the command line as their only caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

// The layers, from the bottom up. Each uses only those before it.
mod base;

mod model;

mod subjects;

mod compare;

mod triage;

mod runs;

mod report;

mod api;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(feature = "corpus")]
pub use api::corpus::{test_corpus, test_corpus_with};
pub use api::drivers::{assert_gate, compare, fuzz, fuzz_text, seeded};
pub use api::fuzz_target::FuzzTarget;
pub use api::generator::Generator;
pub use api::input;
pub use api::property::Property;
pub use arbitrary::Unstructured;
pub use base::error::{Error, Status};
pub use base::job::{Progress, Watch};
pub use model::agreement::Disagreement;
pub use model::any_kind::AnyKind;
pub use model::case::{Case, Frame, Frames};
pub use model::class::Class;
pub use model::data::Data;
pub use model::finding::Finding;
pub use model::generate::{DEFAULT_SEED, Draw, Scope, entropy};
pub use model::kind::{Canary, Kind, Recorded, Schemas, Twin, Twins};
pub use model::recurrence::{Recurrence, Reruns};
pub use model::registry::Registry;
pub use model::shard::Shard;
pub use model::store::entry::Entry;
pub use model::summary::{RunSummary, Summary};
pub use model::tally::{KindTally, MarginTally, RuleTally};
pub use model::{moves, scene};
pub use runs::gate::Gate;
pub use runs::inspect::Shrunk;
pub use runs::score;
pub use subjects::engine::Engine;
pub use subjects::fault::Fault;
pub use subjects::process::Timeouts;
pub use subjects::protocol::Greeting;
pub use subjects::{Answer, Subject};
pub use twinstep_observe::limits::{self, Invalid};
pub use twinstep_observe::{Boundary, Observer, Rule, Value, boundaries, fire, rules};
