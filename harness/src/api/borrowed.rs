//! Comparing two functions that borrow, or whose types have no JSON.
//!
//! Their values never leave the caller's thread. The gate runs on another, where a case is its draws
//! and its debug text, and an outcome is its debug text.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, TryLockError};
use std::time::Duration;
use std::{panic, thread};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use twinstep_observe::limits::Invalid;

use super::generator::Generator;
use super::property::Property;
use crate::base::panic::{Panic, catch, rethrow};
use crate::base::text::say;
use crate::edit::draws::{Choice, Unstructured};
use crate::edit::moves::structural_size;
use crate::kind::scope::Scope;
use crate::subjects::fault::Side;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Described {
    case: String,
    draws: Vec<i128>,
}

/// How long the calling thread has to come back for the verdict.
const PATIENCE: Duration = Duration::from_secs(5);

enum Request {
    Answer(Side, Vec<i128>, Sender<Result<String, Panic>>),
    End,
}

/// Like [`Property::assert`], for functions that borrow, and for types with no more than `Debug` and,
/// for the outcome, `PartialEq`. Both functions run on the calling thread.
///
/// A failure is saved as its generator's draws, so it stops fitting when the generator changes.
///
/// ```
/// use twinstep_harness::{Draw, Generator, assert_agree};
///
/// let words = vec!["7", "-1", "seven"];
/// let places = Generator::from_fn(|u| u.int(0..=2_usize));
/// assert_agree("parse", places, |&at| words[at].parse(), |&at| i8::from_str_radix(words[at], 10));
/// ```
#[track_caller]
pub fn assert_agree<C: Debug + 'static, F: Debug + PartialEq>(
    name: &str,
    generator: Generator<C>,
    reference: impl Fn(&C) -> F,
    mut engine: impl FnMut(&C) -> F,
) {
    let (requests, heard) = mpsc::channel();
    let remake = {
        let make = generator.make.clone();
        move |draws: &[i128]| {
            let draws = draws.iter().copied().map(Choice::from).collect_vec();
            make(&mut Unstructured::edited(&draws), &Scope::default())
        }
    };
    let gate = described(name, generator, remake.clone(), &requests).gate().jobs(1);
    let (listening, has_stopped_listening) = mpsc::channel::<()>();
    let run = thread::spawn(move || {
        let verdict = panic::catch_unwind(panic::AssertUnwindSafe(|| gate.verdict_of_test()));
        let _ = requests.send(Request::End);
        if has_stopped_listening.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout)
            && let Ok(Err(failure)) = &verdict
        {
            // The test's own thread is the one that hangs, so no caller is left to tell.
            say(failure);
            std::process::exit(101);
        }
        verdict
    });
    // Equal outcomes of a case get the same text, and unequal ones never do.
    let (mut outcomes, mut last) = (HashMap::<_, Vec<(F, String)>>::new(), Vec::new());
    while let Ok(Request::Answer(side, draws, reply)) = heard.recv() {
        let answer = catch(|| {
            let case = remake(&draws);
            let outcome = if side == Side::Engine { engine(&case) } else { reference(&case) };
            // A case that has failed is asked about again.
            let before = std::mem::replace(&mut last, draws.clone());
            if before != draws && outcomes.get(&before).is_some_and(|it| it.len() < 2) {
                outcomes.remove(&before);
            }
            let seen = outcomes.entry(draws).or_default();
            let mut text = format!("{outcome:?}");
            #[expect(clippy::eq_op, reason = "only what holds a NaN is unequal to itself")]
            let is_same = |(other, its): &&(F, String)| {
                *other == outcome || outcome != outcome && *other != *other && *its == text
            };
            if let Some((_, text)) = seen.iter().find(is_same) {
                return text.clone();
            }
            while seen.iter().any(|(_, other)| *other == text) {
                text += " (not equal)";
            }
            seen.push((outcome, text.clone()));
            text
        });
        let _ = reply.send(answer);
    }
    drop(listening);
    if let Err(failure) =
        run.join().and_then(|it| it).unwrap_or_else(|cause| panic::resume_unwind(cause))
    {
        panic!("{failure}");
    }
}

fn described<C: Debug + 'static>(
    name: &str,
    Generator { make, editing }: Generator<C>,
    remake: impl Fn(&[i128]) -> C + Send + Sync + 'static,
    requests: &Sender<Request>,
) -> Property<Described, String> {
    let describe = move |u: &mut Unstructured, scope: &Scope| {
        let is_kept = u.record.replace(Vec::new()).is_some();
        let case = format!("{:?}", make(u, scope));
        let draws = u.record.iter().flatten().map(|draw| draw.value).collect();
        u.record.take_if(|_| !is_kept);
        Described { case, draws }
    };
    let turn = Arc::new(std::sync::Mutex::new(()));
    let ask = |side| {
        let (requests, turn) = (requests.clone(), turn.clone());
        move |case: &Described| {
            // There is one job, so a second question is for the report on a hang.
            let turn = turn.try_lock();
            assert!(!matches!(turn, Err(TryLockError::WouldBlock)), "the calling thread hangs");
            let (reply, answer) = mpsc::channel();
            let _ = requests.send(Request::Answer(side, case.draws.clone(), reply));
            answer
                .recv()
                .expect("the caller answers until the run ends")
                .unwrap_or_else(|it| rethrow(it))
        }
    };
    let generator = Generator { make: Arc::new(describe), editing };
    let mut property = Property::new(name, generator, ask(Side::Reference), ask(Side::Engine));
    property.definition.unequal = None;
    property.definition.size = |case| structural_size(&case.typed::<Described>().draws);
    property.definition.validate = Box::new(move |case| {
        let Described { case, draws } = case.typed();
        match catch(|| is_among(case, || format!("{:?}", remake(draws)))).unwrap_or(false) {
            true => Ok(()),
            false => Err(Invalid::new("draws", "the generator makes another case of them now")),
        }
    });
    property
}

/// Whether `text` may be one that `print` gives. Addresses change from run to run, and a hashed map prints
/// in any order.
fn is_among(text: &str, print: impl Fn() -> String) -> bool {
    let steady = |text: &str| {
        let mut parts = text.split("0x");
        let first = parts.next().into_iter();
        first
            .chain(parts.map(|it| it.trim_start_matches(|it: char| it.is_ascii_hexdigit())))
            .join("0x")
    };
    let (text, first) = (steady(text), steady(&print()));
    text == first
        || text.chars().sorted().eq(first.chars().sorted())
            && (0..32).any(|_| steady(&print()) != first)
}
