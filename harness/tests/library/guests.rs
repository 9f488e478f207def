//! An engine that speaks the protocol from a thread.

use std::sync::Arc;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::Value;
use twinstep_harness::{
    Class, Draw, Engine, Gate, Generator, Guest, Link, Property, Status, Stop, Timeouts,
};

use crate::{check, the_finding};

#[derive(Clone, Copy)]
enum From500 {
    Right,
    Fails,
    Hangs,
}

impl Guest for From500 {
    fn name(&self) -> String {
        "the doubler".to_owned()
    }

    fn start(&self, link: Link) -> Stop {
        let (habit, (running, stopped)) = (*self, mpsc::channel::<()>());
        thread::spawn(move || {
            link.write(r#"{"protocol": 1, "name": "doubler", "kinds": ["double"]}"#);
            while let Some(line) = link.read() {
                let n = serde_json::from_str::<Value>(&line).unwrap()["$case"].as_u64().unwrap();
                match habit {
                    Self::Fails if n >= 500 => {
                        return link.fail(format!("in double\n{n} is too big"));
                    }
                    Self::Hangs if n >= 500 => return stopped.recv().unwrap_or_default(),
                    _ => link.write(&(2 * n).to_string()),
                }
            }
        });
        Box::new(move || {
            drop(running);
            "it was waiting".to_owned()
        })
    }
}

fn gate(guest: From500, case: Duration) -> Gate {
    let numbers = Generator::from_fn(|u| u.int(0..=1_000_u64));
    let engine = Engine::guest(Arc::new(guest), Timeouts { case, ..Timeouts::default() });
    Property::new("double", numbers, |&n| n + n, |&n| n << 1).gate().engine(engine).cases(100)
}

#[test]
fn a_guest_that_is_right_passes() {
    let summary = check(gate(From500::Right, Timeouts::default().case));
    assert_eq!((summary.status(), summary.compared), (Status::Agreed, 100));
}

#[test]
fn a_guests_failure_is_shrunk_and_has_its_report() {
    let finding = the_finding(gate(From500::Fails, Timeouts::default().case));
    assert_eq!(finding.class, Class::Crash);
    assert_eq!(finding.stderr, "in double\n500 is too big");
}

#[test]
fn a_guest_that_hangs_is_left_behind() {
    let gate = gate(From500::Hangs, Duration::from_millis(200));
    let summary = check(gate.fail_fast(true).shrink_budget(Duration::ZERO));
    assert_eq!(summary.findings[0].class, Class::Hang);
    assert_eq!(summary.findings[0].stderr, "it was waiting");
}
