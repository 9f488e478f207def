//! An isolated engine is shrunk however it fails, and a plain one's failure names its case.

use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

use twinstep_harness::{Data, Draw, Generator, Property, Status};

use crate::run_ignored;

fn deep(depth: u64) -> u64 {
    if black_box(true) { black_box(deep(depth + 1)) + 1 } else { depth }
}

#[inline(never)]
fn planted_sum(list: &[u32]) -> u64 {
    println!("summing {list:?}");
    let sum = list.iter().map(|&it| u64::from(it)).sum();
    match std::env::var("FAULT").unwrap_or_default().as_str() {
        _ if list.iter().all(|&it| it < 900) => sum,
        "wrong" => sum + 1,
        "panic" => black_box(&[0][..])[1],
        "stack" => deep(0),
        "abort" => std::process::abort(),
        "exit" => std::process::exit(0),
        "torn" => {
            let pause = || std::thread::sleep(Duration::from_millis(10));
            eprint!("one whole ");
            pause();
            println!("a print");
            pause();
            eprintln!("message");
            std::process::abort()
        }
        "memory" => black_box(Vec::from_iter(
            std::iter::repeat_with(|| black_box(Vec::<u8>::with_capacity(64 << 20))).take(1 << 30),
        ))
        .len() as u64,
        "hang" => loop {
            std::thread::park();
        },
        _ => sum,
    }
}

fn sums() -> Property<Vec<u32>, u64> {
    let lists = Generator::from_fn(|u| Vec::from_iter((0..u.int(0..=20)).map(|_| u.int(0..=999))));
    Property::new(
        "sum",
        lists,
        |list| list.iter().map(|&it| u64::from(it)).sum(),
        |list| planted_sum(list),
    )
}

#[test]
#[ignore = "another test runs it"]
fn subject_isolated() {
    // The child must pass over these two, which have the same name and another engine.
    let right =
        || Property::new("sum", Generator::from_fn(|u| vec![u.int(0..=999_u32)]), |_| 0, |_| 0);
    let elsewhere = tempfile::tempdir().unwrap();
    right().gate().out(elsewhere.path()).assert();
    right().isolated().gate().out(elsewhere.path()).assert();
    sums().isolated().gate().timeout(Duration::from_secs(2)).cases(100).fail_fast(true).assert();
}

#[test]
#[ignore = "another test runs it"]
fn subject_plain() {
    sums().gate().jobs(1).timeout(Duration::ZERO).assert();
}

#[test]
#[ignore = "another test runs it"]
fn subject_innocent() {}

/// Runs a subject and then an innocent test, and gives all that they printed.
fn run(subject: &str, fault: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut tests = Command::new(std::env::current_exe().unwrap());
    tests
        .args(["--ignored", "--exact", "isolation::subject_innocent", subject])
        .env("FAULT", fault);
    let output = tests.current_dir(folder.path()).output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

#[track_caller]
fn assert_shrunk(fault: &str, words: &str) {
    let text = run("isolation::subject_isolated", fault);
    assert!(text.contains("1 passed; 1 failed") && text.contains(r#""$case": [900]"#), "{text}");
    assert!(text.contains(words), "{text}");
}

#[test]
fn a_right_engine_passes_whatever_it_prints() {
    assert!(run("isolation::subject_isolated", "").contains("2 passed; 0 failed"));
}

#[test]
fn each_way_of_dying_is_shrunk() {
    assert_shrunk("wrong", "once more, on the failing case of sum ----\nsumming [900]");
    assert_shrunk("panic", "isolation::planted_sum");
    assert_shrunk("stack", "overflowed its stack");
    assert_shrunk("abort", "summing [900]");
    assert_shrunk("exit", "crashed");
    if cfg!(target_os = "linux") {
        assert_shrunk("memory", "memory allocation of");
    }
}

#[test]
fn a_print_does_not_tear_the_message_of_a_crash() {
    assert_shrunk("torn", "crashed: one whole message");
}

#[test]
fn a_hang_is_shrunk() {
    assert_shrunk("hang", "the engine hung");
}

#[test]
fn without_isolation_the_message_names_the_case_and_the_remedy() {
    let text = run("isolation::subject_plain", "hang");
    assert!(text.contains("1 passed; 1 failed") && text.contains("The case:"), "{text}");
    assert!(text.contains("Property::isolated"), "{text}");
    for fault in ["abort", "stack"].into_iter().filter(|_| cfg!(unix)) {
        let text = run("isolation::subject_plain", fault);
        assert!(
            text.contains("Property::isolated") && text.contains(r#"{"seed":1,"index":"#),
            "{text}"
        );
    }
}

#[test]
fn the_failing_case_is_run_once_more_with_its_output_and_backtrace() {
    let folder = tempfile::tempdir().unwrap();
    let (_, text) = run_ignored("isolation::subject_plain", folder.path(), &[("FAULT", "panic")]);
    let (_, again) = text.split_once("the engine once more").expect(&text);
    assert!(again.contains("summing [900]") && again.contains("isolation::planted_sum"), "{again}");
}

fn status_of<C: Data, F: Data>(property: Property<C, F>) -> Status {
    let out = tempfile::tempdir().unwrap();
    let gate =
        property.isolated().gate().out(out.path()).shrink_budget(Duration::ZERO).fail_fast(true);
    gate.check().unwrap().status()
}

#[test]
fn what_json_loses_of_an_outcome_is_no_pass() {
    let numbers = Generator::from_fn(|u| u.int(0..=999_u32));
    let wrong =
        Property::new("lossy", numbers, |_| None::<Option<u8>>, |&n| (n > 500).then_some(None));
    assert_eq!(status_of(wrong), Status::Diverged);
}

#[test]
fn what_json_loses_of_a_rare_case_is_no_pass() {
    let cases = Generator::from_fn(|u| (u.int(0..=999), u.chance(1, 300).then_some(None::<u8>)));
    assert_eq!(
        status_of(Property::new("lossy", cases, |_| false, |it| it.1.is_some())),
        Status::Unverified
    );
}

#[test]
fn a_gate_on_another_thread_is_refused() {
    assert!(std::thread::spawn(|| drop(sums().isolated().gate())).join().is_err());
}
