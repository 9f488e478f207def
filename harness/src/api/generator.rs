//! The generators that a [`Property`](crate::Property) takes.

use std::sync::Arc;

use arbitrary::Arbitrary;

use crate::edit::draws::Unstructured;
use crate::kind::definition::Editing;
use crate::kind::scope::Scope;

type Make<C> = dyn Fn(&mut Unstructured, &Scope) -> C + Send + Sync;

/// Makes cases of the type `C`.
pub struct Generator<C> {
    pub(super) make: Arc<Make<C>>,
    pub(super) editing: Editing,
}

impl<C: 'static> Generator<C> {
    /// A function that makes a case from any draws. See [`Draw`](crate::Draw).
    pub fn from_fn(make: impl Fn(&mut Unstructured) -> C + Send + Sync + 'static) -> Self {
        Self { make: Arc::new(move |u, _| make(u)), editing: Editing::Draws }
    }

    /// The type's implementation of [`arbitrary::Arbitrary`]. Bytes that it rejects are replaced.
    pub fn arbitrary() -> Self
    where
        C: for<'a> Arbitrary<'a>,
    {
        const TRIES: u64 = 10_000;
        // Edited draws are matched by their site, so every try has this one.
        let draw = |u: &mut Unstructured| u.arbitrary();
        Self::from_fn(move |u| {
            draw(u).unwrap_or_else(|error| {
                // Some case must be given, but in place of edited bytes it is of no use.
                u.is_rejected |= !u.is_random();
                let seed = u.up_to(u64::MAX.into()) as u64;
                let made = (0..TRIES).find_map(|index| {
                    let mut other = Unstructured::seeded(seed, "rejected", index);
                    other.record = u.record.as_ref().map(|_| Vec::new());
                    draw(&mut other).ok().inspect(|_| u.record = other.record)
                });
                made.unwrap_or_else(|| panic!("`Arbitrary` made no case in {TRIES} tries: {error}"))
            })
        })
    }
}
