//! A built-in engine that hangs or dies in the command line's campaign is a finding, and the
//! campaign goes on.
//!
//! A campaign starts its own program again for the engine, so this one is both the tests and that
//! command line.

use std::hint::black_box;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use signal_hook::consts::SIGSEGV;
use twinstep_harness::{Draw, Generator, Property, Registry, cli};

const FAULT: &str = "PLANTED_FAULT";
/// The one case on which the engine fails.
const FATAL: u32 = 77;

/// Each fault, the class of its finding, and words that the finding has.
const FAULTS: [(&str, &str, &str); 6] = [
    ("wrong", "divergence", "155"),
    ("panic", "crash", "a planted panic"),
    ("abort", "crash", "SIGABRT"),
    ("segfault", "crash", "SIGSEGV"),
    ("overflow", "crash", "overflowed its stack"),
    ("hang", "hang", "no answer"),
];

fn engine(fault: &str, n: u32) -> u32 {
    match fault {
        _ if n != FATAL => n.wrapping_mul(2),
        "panic" => panic!("a planted panic"),
        "abort" => std::process::abort(),
        "segfault" => signal_hook::low_level::emulate_default_handler(SIGSEGV).map_or(0, |()| 1),
        "overflow" => black_box(engine(black_box(fault), n)) + 1,
        "hang" => loop {
            thread::park();
        },
        _ => 2 * n + 1,
    }
}

/// A campaign that a failed test does not leave running.
struct Campaign(Child);

impl Drop for Campaign {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn is_found(fault: &str, class: &str, words: &str) {
    let folder = tempfile::tempdir().unwrap();
    let command = |line: &str| {
        let mut this = Command::new(env::current_exe().unwrap());
        this.args(line.split(' ')).args(["--timeout", "1s"]).stderr(Stdio::null());
        this.env(FAULT, fault).current_dir(folder.path()).stdout(Stdio::null());
        this
    };
    let json = |file: &str| {
        let text = fs::read_to_string(folder.path().join(file));
        text.map_or(Value::Null, |text| serde_json::from_str(&text).unwrap())
    };
    let mut fuzz = command("fuzz --for 1h --seed 1 --jobs 2 --out night --json");
    fuzz.stdout(fs::File::create(folder.path().join("report.json")).unwrap());
    let (mut campaign, start) = (Campaign(fuzz.spawn().unwrap()), Instant::now());
    // Each job can meet it once before the first triage, so a third time is after that.
    while json("night/campaign.json")["summary"]["findings"][0]["count"].as_u64() < Some(3) {
        assert!(campaign.0.try_wait().unwrap().is_none(), "the campaign has ended");
        assert!(start.elapsed() < Duration::from_secs(300), "the campaign has not gone on");
        thread::sleep(Duration::from_millis(50));
    }
    Command::new("kill").args(["-INT", &campaign.0.id().to_string()]).status().unwrap();
    assert_eq!(campaign.0.wait().unwrap().code(), Some(1));

    let report = json("report.json");
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert!(finding["class"] == class && finding["recurrence"] == "steady", "{finding:#}");
    assert!(finding.to_string().contains(words), "{finding:#}");
    let file = finding["file"].as_str().unwrap();
    assert_eq!(json(file)["$case"], FATAL);
    assert!(report["compared"].as_u64() > finding["count"].as_u64().map(|count| 10 * count));
}

fn main() -> ExitCode {
    if let Ok(fault) = env::var(FAULT) {
        let cases = Generator::from_fn(|u| u.int(0..=500_u32));
        let double =
            Property::new("double", cases, |&n| n.wrapping_add(n), move |&n| engine(&fault, n));
        return cli::main(Registry::default().with_kind(double));
    }
    let trials = FAULTS.map(|(fault, class, words)| {
        let test = move || {
            is_found(fault, class, words);
            Ok(())
        };
        Trial::test(fault, test).with_ignored_flag(cfg!(not(unix)))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}
