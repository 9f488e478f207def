//! The equivalence gate through each of its drivers, and the proof that it can fail.

use twinstep::laws::lanes::{Battle, Contact, FramePair, ReloadedBattle, Route};
use twinstep::laws::march::March;
use twinstep::laws::registry;
use twinstep::laws::skirmish::{Skirmish, SkirmishRoute};
use twinstep_harness::{Engine, Entry, Gate, Kind, Recurrence, Status, Summary};

fn check(gate: Gate) -> Summary {
    let out = tempfile::tempdir().unwrap();
    gate.out(out.path()).check().unwrap()
}

/// A kind joins every driver with one line.
macro_rules! drivers {
    ($module:ident, $kind:ty) => {
        mod $module {
            use super::*;

            /// At the default count and seed, a pass includes every rule, floor and boundary.
            #[test]
            fn seeded_engine_matches_reference() {
                let summary = check(Gate::of::<$kind>());
                summary.assert_agreed();
                assert_eq!(summary.kinds[0].cases, <$kind>::CASES);
                assert_eq!(summary.kinds[0].unlanded().count(), 0);
            }

            #[test]
            fn empty_and_short_inputs_make_valid_cases() {
                for bytes in [&[][..], &[0], &[255], &[255; 7], &[0; 64], &[255; 4_096]] {
                    twinstep_harness::fuzz::<$kind>(bytes);
                }
                for length in (0..128).map(|step| step * 64) {
                    twinstep_harness::fuzz::<$kind>(&crate::noise(length as u64, length));
                }
            }

            #[test]
            fn every_canary_is_rejected_with_a_case_that_only_it_fails() {
                assert!(!<$kind>::CANARIES.is_empty());
                for canary in <$kind>::CANARIES {
                    let gate = Gate::of::<$kind>().engine(Engine::canaries([canary.name]));
                    let summary = check(gate.fail_fast(true));
                    assert_eq!(summary.status(), Status::Diverged, "{}", canary.name);
                    let finding = &summary.findings[0];
                    assert_eq!(finding.recurrence, Recurrence::Steady);
                    let small = Entry::parse(&registry(), &finding.case.to_string()).unwrap();
                    assert_eq!(twinstep_harness::compare(&small.case), Ok(()));
                }
            }
        }
    };
}

drivers!(route, Route);
drivers!(contact, Contact);
drivers!(battle, Battle);
drivers!(reloaded_battle, ReloadedBattle);
drivers!(frame_pair, FramePair);
drivers!(march, March);
drivers!(skirmish_route, SkirmishRoute);
drivers!(skirmish, Skirmish);

#[test]
fn a_second_seed_of_crowded_worlds_agrees_and_is_not_empty() {
    let summary = check(Gate::of::<Contact>().seed(2).cases(20_000));
    summary.assert_agreed();
    let tally = &summary.kinds[0];
    let fired = |name| tally.rules.iter().find(|rule| rule.name == name).unwrap().cases;
    assert_eq!(tally.cases, 20_000);
    assert!(fired("nonzero_offset") >= 15_000);
    assert!(fired("separation_alone") >= 4_000);
    assert!(tally.exact_twins > 1_000 && tally.biased_twins > 1_000);
}

#[test]
fn findings_do_not_depend_on_the_number_of_jobs() {
    let findings = |jobs| {
        let wrong = Engine::canaries(Contact::CANARIES.iter().map(|canary| canary.name));
        let summary = check(Gate::of::<Contact>().engine(wrong).cases(300).jobs(jobs));
        summary.findings.into_iter().map(|f| (f.index, f.count, f.case)).collect::<Vec<_>>()
    };
    let alone = findings(1);
    assert!(!alone.is_empty());
    assert_eq!(findings(5), alone);
}
