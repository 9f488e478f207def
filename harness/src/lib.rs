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
//! A stateful system needs no second implementation. Make it a [`Simulation`], and [`Games`] compares
//! each game with itself: repeated, reloaded, rolled back and mirrored.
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
//! | `cli` | `cli::main`: the whole command line, for your kinds|

#![forbid(unsafe_code)]

// The layers, from the bottom up. Each uses only those before it.
mod base;

mod edit;

mod kind;

mod store;

mod evidence;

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
pub use api::drivers::{assert_gate, fuzz};
pub use api::fuzz_target::FuzzTarget;
pub use api::games::Games;
pub use api::generator::Generator;
pub use api::property::Property;
pub use base::error::{Error, Status};
pub use base::job::{Progress, Watch};
pub use edit::data::Data;
pub use edit::draws::{DEFAULT_SEED, Draw, Int, Unstructured};
pub use edit::moves;
pub use evidence::class::Class;
pub use evidence::finding::Finding;
pub use evidence::life::{Life, MendedFinding, Moment};
pub use evidence::recurrence::{Recurrence, Reruns};
pub use evidence::shard::Shard;
pub use evidence::summary::{DomainSummary, RunSummary, Summary};
pub use evidence::tally::{About, KindTally, MarginTally, RuleTally};
pub use kind::agreement::Disagreement;
pub use kind::case::{Case, Frame, Frames};
pub use kind::definition::AnyKind;
pub use kind::finite::FiniteDomain;
pub use kind::game::GameTwin;
pub use kind::game::simulation::{Mirror, Refusal, Simulation};
pub use kind::law::{Canary, Kind, Recorded, Schemas, Twin, Twins};
pub use kind::registry::Registry;
pub use kind::scene;
pub use kind::scope::Scope;
pub use runs::audit;
pub use runs::gate::Gate;
pub use runs::shrink::Shrunk;
pub use store::entry::Entry;
pub use subjects::engine::Engine;
pub use subjects::fault::Fault;
pub use subjects::process::Timeouts;
pub use subjects::protocol::Greeting;
pub use subjects::{Answer, Subject};
pub use twinstep_observe::limits::{self, Invalid};
pub use twinstep_observe::{
    Bearing, Boundary, Event, MAX_RULES, Observer, Question, Rule, Value, boundaries, fire, rules,
};

// For Twinstep's own laws, fuzz targets and Python package. They may change in any release.
#[doc(hidden)]
pub use {
    api::drivers::{compare, fuzz_text, seeded},
    api::input,
    runs::score,
    subjects::guest::{Guest, Link, Stop},
};
