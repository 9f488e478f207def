//! The engine against the reference, on a generated `reloaded-battle` case and any twin.

#![no_main]

use twinstep::laws::lanes::ReloadedBattle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz::<ReloadedBattle>(bytes));
