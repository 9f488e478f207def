//! Twinstep shows that a fast deterministic engine does exactly what a slow, obvious one does. When
//! it does not, Twinstep hands back the smallest case that shows it, with the reason.
//!
//! A [`Property`] is a generator and the two functions:
//!
//! ```
//! use twinstep_harness::{Draw, Generator, Property};
//!
//! let numbers = Generator::from_fn(|u| u.int(0..=1_000_u64));
//! Property::new("sum", numbers, |&n| (1..=n).sum::<u64>(), |&n| n * (n + 1) / 2).assert();
//! ```
//!
//! Implement [`Kind`] instead for outcomes of many ticks, coverage of a law's rules, twins and
//! pictures. Either gives you the gate with every setting ([`Gate`]), shrinking, saved cases
//! ([`Gate::replay`]) and a libFuzzer target ([`FuzzTarget`]). A [`Subject`] is an engine of any
//! other sort.
//!
//! | Feature | Adds |
//! |---|---|
//! | `proptest`, `quickcheck` | a [`Generator`] from either library's |
//! | `corpus` | `test_corpus`: a test for each file of a folder |
//! | `schemas` | JSON Schemas of a kind's types |
//! | `gzip` | reading gzipped cases and logs |
//! | `cli` | `cli::main`: the whole command line, for your kinds; `cli::Call`: the same from another language |

#![forbid(unsafe_code)]
// Parts of the core have the command line as their only caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

// The layers, from the bottom up. Each uses only those before it.
mod base;

mod model;

mod subjects;

mod compare;

mod pages;

mod triage;

mod runs;

mod report;

mod api;

#[cfg(feature = "cli")]
pub mod cli;

pub use api::borrowed::assert_agree;
#[cfg(feature = "corpus")]
pub use api::corpus::{test_corpus, test_corpus_with};
pub use api::drivers::{assert_gate, compare, fuzz, fuzz_text, seeded};
pub use api::fuzz_target::FuzzTarget;
pub use api::generator::Generator;
pub use api::input;
pub use api::property::Property;
pub use base::error::{Error, Status};
pub use base::job::{Progress, Watch};
pub use model::agreement::Disagreement;
pub use model::case::{Case, Frame, Frames};
pub use model::class::Class;
pub use model::data::Data;
pub use model::definition::AnyKind;
pub use model::draws::{DEFAULT_SEED, Draw, Int, Unstructured};
pub use model::finding::Finding;
pub use model::finite::FiniteDomain;
pub use model::kind::{Canary, Kind, Recorded, Schemas, Twin, Twins};
pub use model::recurrence::{Recurrence, Reruns};
pub use model::registry::Registry;
pub use model::scope::Scope;
pub use model::shard::Shard;
pub use model::store::entry::Entry;
pub use model::summary::{DomainSummary, RunSummary, Summary};
pub use model::tally::{KindTally, MarginTally, RuleTally};
pub use model::{moves, scene};
pub use runs::audit;
pub use runs::gate::Gate;
pub use runs::inspect::Shrunk;
pub use runs::score;
pub use subjects::engine::Engine;
pub use subjects::fault::Fault;
pub use subjects::guest::{Guest, Link, Stop};
pub use subjects::process::Timeouts;
pub use subjects::protocol::Greeting;
pub use subjects::{Answer, Subject};
pub use twinstep_observe::limits::{self, Invalid};
pub use twinstep_observe::{
    Bearing, Boundary, Event, Observer, Question, Rule, Value, boundaries, fire, rules,
};
