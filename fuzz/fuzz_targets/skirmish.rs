//! The engine against the reference, on a generated `skirmish` case and any twin.

#![no_main]

use twinstep::laws::skirmish::Skirmish;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz::<Skirmish>(bytes));
