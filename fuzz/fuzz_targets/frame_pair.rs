//! The engine against the reference, on a generated `frame-pair` case.

#![no_main]

use twinstep::laws::lanes::FramePair;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz::<FramePair>(bytes));
