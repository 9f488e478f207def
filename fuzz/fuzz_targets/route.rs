//! The engine against the reference, on a generated `route` case and any twin.

#![no_main]

use twinstep::laws::lanes::Route;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep::fuzz::<Route>(bytes));
