//! The engine against the reference, on a generated `battle` case and any twin.

#![no_main]

use twinstep::laws::lanes::Battle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz::<Battle>(bytes));
