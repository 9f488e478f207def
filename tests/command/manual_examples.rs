//! The manual's Rust, as it stands there. A program that follows the manual must keep working, so an
//! example changes here only along with an upgrade step in the changelog.

#[path = "../../examples/broad_phase.rs"]
#[expect(dead_code, reason = "it has a `main`")]
mod broad_phase;

#[rustfmt::skip]
#[expect(clippy::useless_vec, clippy::from_str_radix_10)]
mod shown {
    use std::sync::LazyLock;

    use twinstep_harness::{Disagreement, FiniteDomain, FuzzTarget, Registry, assert_agree, test_corpus};

    use super::broad_phase::BroadPhase;

    fn obvious(samples: &[f64]) -> f64 {
        let mean = |all: Vec<f64>| all.iter().sum::<f64>() / all.len() as f64;
        let centre = mean(samples.to_vec());
        mean(samples.iter().map(|it| (it - centre).powi(2)).collect())
    }

    fn fast(samples: &[f64]) -> f64 {
        obvious(&Vec::from_iter(samples.iter().map(|it| it - samples[0])))
    }

    fn variance() -> Property<f64, f64> {
        Property::new("variance", Generator::from_fn(|u| u.int(0..=9).into()), |&it| obvious(&[it]), |_| 0.0)
    }

    use twinstep_harness::{Draw, Generator, Property};

    #[test]
    fn one_pass_gives_the_variance() {
        let samples = Generator::from_fn(|u| {
            Vec::from_iter((0..u.int(1..=20)).map(|_| 1e8 + f64::from(u.int(-999..=999)) / 7.0))
        });
        Property::new("variance", samples, |it| obvious(it), |it| fast(it))
            .agree_if(|_, obvious, fast| (obvious - fast).abs() <= 1e-3 * (1.0 + obvious))
            .assert();
    }

    mod readme {
        use twinstep_harness::{Draw, Generator, Property};

        #[test]
        fn the_formula_gives_the_sum() {
            let numbers = Generator::from_fn(|u| u.int(0..=1_000_u64));
            Property::new("sum", numbers, |&n| (1..=n).sum::<u64>(), |&n| n * (n + 1) / 2).assert();
        }
    }

    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Map(u8);

    impl Map {
        fn cost(&self, route: &[u8; 2]) -> u8 {
            route[0] + route[1]
        }
    }

    #[test]
    fn a_rule_of_agreement() {
        let maps = Generator::from_fn(|u| Map(u.int(0..=99)));
        let property = Property::new("routes", maps, |map| [map.0, 1], |map| [1, map.0]);
        // Routes of one cost are equally good.
        property.agree(|map, obvious, fast| match [obvious, fast].map(|route| map.cost(route)) {
            [least, cost] if least == cost => Ok(()),
            [least, cost] => Err(Disagreement::at("cost").because(format!("{cost:?} for {least:?}"))),
        })
        .assert();
    }

    #[test]
    fn functions_that_borrow() {
        let words = vec!["7", "-1", "seven"];
        let places = Generator::from_fn(|u| u.int(0..=2_usize));
        assert_agree("parse", places, |&at| words[at].parse(), |&at| i8::from_str_radix(words[at], 10));
    }

    mod libfuzzer_sys {
        macro_rules! fuzz_target {
            ($target:expr) => { [&[][..], &[7; 9]].into_iter().for_each($target) };
        }
        pub(super) use fuzz_target;
    }

    #[test]
    fn fuzz_targets() {
        // Each input gets a fresh engine, so the fuzzer's crash file is the whole case.
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinstep_harness::fuzz::<BroadPhase>(bytes));

        // Or one engine gets them all. A failure is shrunk, and saved with the earlier cases that it needs.
        static TARGET: LazyLock<FuzzTarget> = LazyLock::new(|| FuzzTarget::new(variance()));
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET.run(bytes));
    }

    /// These fail on purpose or take over the process, so they are only compiled.
    #[expect(dead_code)]
    mod compiled {
        use super::*;

        // tests/corpus.rs, with `harness = false` for it in Cargo.toml.
        fn main() -> std::process::ExitCode {
            test_corpus(Registry::default().with_kind(variance()).with::<BroadPhase>(), "corpus")
        }

        fn domains() -> Vec<FiniteDomain<[u8; 2]>> {
            vec![FiniteDomain::new("bytes", "every pair of bytes", 1 << 16, |index| (index as u16).to_be_bytes())]
        }

        // A test within a function is not run.
        #[expect(unnameable_test_items)]
        fn program() {
            #[test]
            fn grid_matches_all_pairs() {
                twinstep_harness::assert_gate::<BroadPhase>();
            }

            // src/main.rs: check, replay, shrink, explain, view, promote, fuzz, merge, generate and serve.
            fn main() -> std::process::ExitCode {
                twinstep_harness::cli::main(Registry::of::<BroadPhase>())
            }
        }
    }

    #[test]
    fn the_engine() -> Result<(), Box<dyn std::error::Error>> {
        use twinstep_engine::lanes::{Board, Building, Rules, Scratch, Side, UnitSpec, Vec2, World};

        let mut scratch = Scratch::new();
        let mut world = World::new(Board::standard(), Rules::default());
        for (id, tower) in (0..).zip(Building::standard_towers()) {
            world.add_building(id, tower)?;
        }
        let knight = UnitSpec::new(Side::Zero, Vec2::new(3499, 8500), 500, 60);
        world.add_unit(10, UnitSpec { mass: 6, range: 1200, ..knight })?;
        world.set_targets(10, &[4, 3]);

        world.step(&mut scratch);
        for unit in world.units() {
            println!("{} is {:?} at {:?}", unit.id(), unit.mode(), unit.pos());
        }
        assert_ne!(world.units().next().unwrap().pos(), knight.pos);
        Ok(())
    }
}
