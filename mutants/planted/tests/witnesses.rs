//! Each fault is real: on its witness the faulty port answers differently, crashes or hangs.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

const PORT: &str = env!("CARGO_BIN_EXE_planted");

fn faults() -> Vec<Value> {
    let list = Command::new(PORT).arg("--list").output().unwrap().stdout;
    String::from_utf8(list)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The history as lines of the protocol, and the case.
fn witness(fault: &Value) -> (String, Value) {
    let name = fault["name"].as_str().unwrap();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("witnesses/{name}.json"));
    let witness: Value = serde_json::from_slice(&std::fs::read(path).expect(name)).unwrap();
    let case_of = |item: &Value| item.get("case").unwrap_or(item).clone();
    let lines = |item: &Value| {
        format!("{}\n", case_of(item)).repeat(item["repeat"].as_u64().unwrap_or(1) as usize)
    };
    (witness["history"].as_array().into_iter().flatten().map(lines).collect(), case_of(&witness))
}

/// What a fresh port answers to the case, or `None` if it crashes or hangs.
fn answer(args: &[&str], history: &str, case: &Value) -> Option<Value> {
    let mut port = Command::new(PORT)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut stdin, mut stdout) = (port.stdin.take().unwrap(), port.stdout.take().unwrap());
    let input = format!("{history}{case}\n");
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut text = String::new();
        stdout.read_to_string(&mut text).unwrap();
        _ = sender.send(text);
    });
    let text = receiver.recv_timeout(Duration::from_secs(15)).inspect_err(|_| port.kill().unwrap());
    let status = port.wait().unwrap();
    assert_ne!(status.code(), Some(2), "bad usage: {args:?}");
    text.ok()
        .filter(|_| status.success())
        .map(|text| serde_json::from_str(text.lines().last().unwrap()).unwrap())
}

#[test]
fn every_fault_shows_on_its_witness() {
    for fault in faults() {
        let name = fault["name"].as_str().unwrap();
        let (history, case) = witness(&fault);
        assert_eq!(case["kind"], fault["kind"], "{name}");
        let right = answer(&[], &history, &case).expect(name);
        assert!(right.get("unsupported").is_none(), "{name}: {right}");
        assert!(answer(&["--fault", name], &history, &case) != Some(right), "{name} does not show");
    }
}

#[test]
fn a_fault_with_a_history_needs_it() {
    for fault in faults() {
        let name = fault["name"].as_str().unwrap();
        let (history, case) = witness(&fault);
        if !history.is_empty() {
            assert_eq!(
                answer(&["--fault", name], "", &case),
                answer(&[], &history, &case),
                "{name}"
            );
        }
    }
}

#[test]
fn reloads_change_nothing_without_a_fault_of_theirs() {
    for fault in faults().iter().filter(|fault| fault["kind"].as_str().unwrap().ends_with("battle"))
    {
        let name = fault["name"].as_str().unwrap();
        let (_, mut case) = witness(fault);
        case["kind"] = json!("battle");
        case.as_object_mut().unwrap().remove("reloads");
        let plain = answer(&[], "", &case);
        if fault["sort"] == "reload" {
            assert!(
                answer(&["--fault", name], "", &case) == plain,
                "{name} shows without a reload"
            );
        }
        case["kind"] = json!("reloaded-battle");
        case["reloads"] = (0..case["ticks"].as_u64().unwrap()).collect();
        assert!(answer(&[], "", &case) == plain, "{name}");
    }
}
