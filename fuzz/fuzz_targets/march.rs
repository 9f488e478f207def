//! The engine against the reference, on a generated `march` case and any twin.

#![no_main]

use twinstep::laws::march::March;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz::<March>(bytes));
