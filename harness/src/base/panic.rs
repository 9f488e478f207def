//! Catching a panic quietly, with its message and place, so that it can be reported as a finding.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Panic> = RefCell::default();
}

/// What a panic said, and where.
#[derive(Clone, Debug, Default)]
pub struct Panic {
    pub message: String,
    pub place: String,
}

/// Runs `work`, turning a panic into an error. Panics elsewhere still reach the usual hook.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CATCHING.get() {
                return usual(info);
            }
            let payload = info.payload();
            let message = (payload.downcast_ref::<&str>().copied())
                .or(payload.downcast_ref::<String>().map(String::as_str));
            CAUGHT.set(Panic {
                message: message.unwrap_or("no message").to_owned(),
                place: info.location().map(ToString::to_string).unwrap_or_default(),
            });
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(|_| CAUGHT.take())
}
