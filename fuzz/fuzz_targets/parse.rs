//! The reader of case files: whatever it accepts must run, and agree, on both sides.

#![no_main]

use twinstep::laws::registry;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz_text(&registry(), bytes));
