//! The engine against the reference, on a generated `skirmish-route` case and any twin.

#![no_main]

use twinstep::laws::skirmish::SkirmishRoute;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz::<SkirmishRoute>(bytes));
