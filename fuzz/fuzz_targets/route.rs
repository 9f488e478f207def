//! The engine against the reference, on a generated `route` case and any twin. The engine remembers
//! routes, so it is kept from input to input.

#![no_main]

use std::sync::LazyLock;

use twinstep::laws::lanes::Route;
use twinstep_harness::{AnyKind, FuzzTarget};

static TARGET: LazyLock<FuzzTarget> = LazyLock::new(|| FuzzTarget::new(AnyKind::of::<Route>()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET.run(bytes));
