//! What `cargo test` and a fuzzer see of a property.

use std::panic::{AssertUnwindSafe, catch_unwind};

use twinstep_harness::{
    Draw, Entry, FuzzTarget, Generator, Property, Registry, Status, assert_agree,
};

use crate::run_ignored;

#[test]
#[ignore = "it fails, and other tests run it"]
fn wrong_on_a_rare_number() {
    let is_mended = std::env::var_os("MENDED").is_some();
    let numbers = Generator::from_fn(|u| u.int(0..=9_999_u32));
    let gate = Property::new("rare", numbers, |_| false, move |&n| n >= 9_990 && !is_mended).gate();
    gate.cases(5).assert();
}

#[test]
fn a_saved_finding_fails_the_next_run_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let run = |variables: &[_]| {
        let (output, text) =
            run_ignored("testing::wrong_on_a_rare_number", folder.path(), variables);
        (output.status.success(), text)
    };
    assert!(run(&[]).0);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0, "a pass leaves nothing");

    let (passed, text) = run(&[("TWINSTEP_CASES", "20000"), ("TWINSTEP_SEED", "7")]);
    assert!(!passed && text.contains(" of seed 7") && text.contains(r#""$case": 9990"#), "{text}");
    let findings = folder.path().join("twinstep-out/findings");
    std::fs::write(findings.join("rare-other.json"), r#"{"kind": "rare-other"}"#).unwrap();
    let (passed, text) = run(&[]);
    assert!(!passed && text.contains("seen in   twinstep-out/findings/rare-"), "{text}");
    assert!(!text.contains("warning"), "{text}");
    assert!(run(&[("MENDED", "1"), ("TWINSTEP_SEED", "random")]).0);
    let (passed, text) = run(&[]);
    assert!(!passed && text.contains("rare outcome, returned"), "{text}");

    let (passed, text) = run(&[("TWINSTEP_CASES", "many")]);
    assert!(!passed && text.contains("TWINSTEP_CASES: expected a whole number, and found `many`"));
    assert!(!run(&[("MENDED", "1"), ("TWINSTEP_CASES", "0")]).0, "no case is no pass");
}

#[test]
fn a_fuzz_target_keeps_its_scratch_and_saves_the_history() {
    let property = || {
        let engine = |last: &mut u8, &n: &u8| std::mem::replace(last, n) == 7;
        Property::with_scratch("stale", Generator::from_fn(|u| u.int(0..=255)), |_| false, engine)
    };
    let out = tempfile::tempdir().unwrap();
    let target = FuzzTarget::new(property()).out(out.path());
    [1, 2, 7].into_iter().for_each(|byte| target.run(&[byte]));
    let panic = catch_unwind(AssertUnwindSafe(|| target.run(&[3]))).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("needs earlier cases"));
    let replayed = property().gate().out(out.path()).replay([out.path()]).unwrap();
    assert_eq!(replayed.status(), Status::Diverged);
    assert_eq!(
        replayed.findings[0].case["history"],
        serde_json::json!([{ "kind": "stale", "$case": 7 }])
    );
}

#[test]
fn a_regression_is_one_small_file_that_is_enough_and_must_fit() {
    let folder = tempfile::tempdir().unwrap();
    let run = |variables: &[_]| {
        let _ = std::fs::remove_dir_all(folder.path().join("twinstep-out"));
        let (output, text) =
            run_ignored("testing::wrong_on_a_rare_number", folder.path(), variables);
        (output.status.success(), text)
    };
    assert!(run(&[("TWINSTEP_CASES", "20000")]).1.contains("Commit twinstep-regressions/rare/"));
    let (passed, text) = run(&[]);
    assert!(!passed && text.contains("seen in   twinstep-regressions/rare/"), "{text}");
    let files = std::fs::read_dir(folder.path().join("twinstep-regressions/rare")).unwrap();
    let [file] = &Vec::from_iter(files.map(|it| it.unwrap().path()))[..] else { panic!() };
    assert_eq!(
        std::fs::read_to_string(file).unwrap(),
        "{\n  \"kind\": \"rare\",\n  \"$case\": 9990\n}\n"
    );
    let (passed, text) = run(&[("MENDED", "1"), ("TWINSTEP_STATISTICS", "1")]);
    assert!(passed && text.contains("rare: 5 cases"), "{text}");

    for stale in [r#"{"kind": "rare", "len": 9990}"#, r#"{"kind": "renamed", "$case": 1}"#, ""] {
        std::fs::write(file, stale).unwrap();
        let (passed, text) = run(&[("MENDED", "1")]);
        assert!(!passed && text.contains("edit the file to fit them; or delete it"), "{text}");
    }
}

#[test]
#[ignore = "it fails, and another test runs it"]
fn wrong_with_a_borrowed_table() {
    #[derive(Debug)]
    struct Opaque(std::rc::Rc<Vec<usize>>);
    let (words, mut calls) = (Vec::from(["7", "x", "300"].map(String::from)), 0);
    let change = std::env::var("CHANGE").unwrap_or_default();
    let offset = usize::from(change == "generator");
    let places = Generator::from_fn(move |u| {
        Opaque(Vec::from_iter((0..u.int(0..=9) + offset).map(|_| u.int(0..=2))).into())
    });
    let parsed = |case: &Opaque| {
        std::collections::HashMap::<_, _>::from_iter(
            case.0.iter().map(|&at| (at, words[at].parse::<u8>())),
        )
    };
    assert_agree("opaque", places, parsed, |case| {
        calls += 1;
        assert!(change != "panic" || case.0.len() < 2, "planted");
        let mut outcome = parsed(case);
        outcome.retain(|&at, _| at != 2 || !change.is_empty());
        outcome
    });
    assert!(calls >= 2_000);
}

#[test]
fn functions_may_borrow_and_types_need_no_json() {
    let folder = tempfile::tempdir().unwrap();
    let run = |change| {
        let (output, text) = run_ignored(
            "testing::wrong_with_a_borrowed_table",
            folder.path(),
            &[("CHANGE", change)],
        );
        (output.status.success(), text)
    };
    let (passed, text) = run("");
    assert!(
        !passed && text.contains(r#""case": "Opaque([2])""#) && text.contains("PosOverflow"),
        "{text}"
    );
    let (passed, text) = run("mended");
    assert!(passed, "{text}");
    let (passed, text) = run("generator");
    assert!(!passed && text.contains("the generator makes another case of them now"), "{text}");
    let (passed, text) = run("panic");
    assert!(
        !passed && text.contains(r#""case": "Opaque([0, 0])""#) && text.contains("testing.rs"),
        "{text}"
    );
}

#[test]
fn a_saved_case_with_a_field_that_is_gone_is_refused() {
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Query {
        cap: Option<u8>,
    }
    let queries = Generator::from_fn(|_| vec![Query { cap: None }]);
    let registry = Registry::default().with_kind(Property::new("query", queries, |_| (), |_| ()));
    let read = |field| {
        Entry::parse(&registry, &format!(r#"{{"kind": "query", "$case": [{{"{field}": 7.0}}]}}"#))
    };
    assert!(read("cap").is_ok());
    assert_eq!(read("limit").unwrap_err().to_string(), "0.limit: unknown field");
}

#[test]
#[ignore = "it fails, and another test runs it"]
fn wrong_on_one_pair() {
    let is_swapped = std::env::var_os("SWAPPED").is_some();
    let pairs = Generator::from_fn(move |u| {
        let pair = (u.int(0..=20), u.int(0..=20));
        (if is_swapped { (pair.1, pair.0) } else { pair }, wrong_on_one_pair as fn())
    });
    assert_agree(
        "pair",
        pairs,
        |_| false,
        |it| it.0 == (3, 17) && std::env::var_os("MENDED").is_none(),
    );
}

#[test]
fn saved_draws_fit_only_while_they_make_the_same_case() {
    let folder = tempfile::tempdir().unwrap();
    let run = |variables: &[_]| run_ignored("testing::wrong_on_one_pair", folder.path(), variables);
    assert!(!run(&[]).0.status.success());
    assert!(run(&[("MENDED", "1")]).0.status.success());
    let (output, text) = run(&[("MENDED", "1"), ("SWAPPED", "1")]);
    assert!(!output.status.success() && text.contains("makes another case"), "{text}");
}

#[test]
#[ignore = "it ends the process, and another test runs it"]
fn hangs_with_a_borrowed_table() {
    let numbers = Generator::from_fn(|u| u.int(0..=999));
    assert_agree(
        "stuck",
        numbers,
        |_| (),
        |&n| (n..999).take_while(|_| n > 900).for_each(|_| std::thread::park()),
    );
}

#[test]
fn a_hang_on_the_tests_own_thread_is_saved_and_printed() {
    let folder = tempfile::tempdir().unwrap();
    let (output, text) = run_ignored("testing::hangs_with_a_borrowed_table", folder.path(), &[]);
    assert!(
        !output.status.success() && text.contains("Commit twinstep-regressions/stuck/"),
        "{text}"
    );
}
