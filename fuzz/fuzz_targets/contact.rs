//! The engine against the reference, on a generated `contact` case and any twin.

#![no_main]

use twinstep::laws::lanes::Contact;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz::<Contact>(bytes));
