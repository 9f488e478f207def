//! Reports as the runtimes print them, cut down.

use super::*;
use crate::base::panic::Panic;

const PYTHON: &str = r#"Traceback (most recent call last):
  File "/old/port.py", line 9, in <module>
    step(3)
  File "/old/port.py", line 4, in step
    json.loads(text)
    ^^^^^^^^^^^^^^^^
  File "/usr/lib/python3.11/json/decoder.py", line 353, in raw_decode
    obj, end = self.scan_once(s, idx)
ValueError: <Body object at 0x7f3a5c2b1e50> has 5 sides
and no speed"#;
const FAULT_HANDLER: &str = r#"Fatal Python error: Segmentation fault

Current thread 0x00007f8370839b80 (most recent call first):
  File "/usr/lib/python3.11/ctypes/__init__.py", line 519 in string_at
  File "/old/port.py", line 4 in step"#;
const RUST: &str = "
thread 'main' (15554) panicked at old/main.rs:1:27:
index out of bounds: the len is 1 but the index is 5
stack backtrace:
   0: <io::Error as Debug>::fmt
             at /rustc/5980/library/std/src/panicking.rs:689:5

thread 'main' (15554) panicked at library/core/src/panicking.rs:225:5:
panic in a function that cannot unwind";
const ASAN: &str = "=================================================================
==15554==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x602000000014 at pc 0x7f3a5c2b1e50
WRITE of size 5 at 0x7f3a5c2b1e50 thread T0
    #0 0x7f3a5c2b1e50 in __interceptor_memcpy ../../src/libsanitizer/interceptors.inc:827
    #1 0x55ee9ce894d3 in World::step(int, int) /old/port.cc:8:3
    #2 0x55ee9ce89150 in _start (/old/port+0x1150)

SUMMARY: AddressSanitizer: heap-buffer-overflow ../../src/libsanitizer/interceptors.inc:827
==15554==ABORTING";
const STRIPPED: &str = "==15554==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000000
==15554==The signal is caused by a READ memory access.
    #0 0x7f3a5c2b1e50  (/lib/x86_64-linux-gnu/libasan.so.8+0x48060)
    #1 0x565303f7f4d3  (/old/engine+0x14d3) (BuildId: 15554f)";
const TSAN: &str = "WARNING: ThreadSanitizer: data race (pid=15554)
  Read of size 4 at 0x7f3a5c2b1e50 by main thread:
    #0 step /old/port.c:8 (port+0x1413)";
const UBSAN: &str = "old/port.c:7:12: runtime error: division of 5 by zero
    #0 0x7f3a5c2b1e50 in step /old/port.c:7";
const NODE: &str = "node:fs:573
  return binding.open(
                 ^

Error: ENOENT: no such file or directory, open 'map'
    at Object.openSync (node:fs:573:18)
    at load (/old/port.js:1:171)
    at Socket.emit (node:events:524:28) {
  errno: -2
}

Node.js v20.20.2";
const NODE_STRING: &str = "/old/a.js:3\n  throw 'no map'\n  ^\nno map\n\nNode.js v20.20.2";
const JAVA: &str = "Exception in thread \"pool-15554\" java.lang.RuntimeException: wrapped
\tat Port.main(Port.java:1)
Caused by: java.lang.IllegalStateException: Body@7f3a5c2b has 5 sides
\tat java.base/java.util.ArrayList.get(ArrayList.java:427)
\tat Port.step(Port.java:12)
\t... 1 more";
const DOTNET: &str = "Unhandled exception. System.Exception: wrapped
 ---> System.DivideByZeroException: Attempted to divide by zero.
   at Port.Step(Int32 n) in C:\\old\\Port.cs:line 12
   --- End of inner exception stack trace ---
   at Port.Main() in C:\\old\\Port.cs:line 3";
const GO: &str = "panic: runtime error: index out of range [5] with length 1

goroutine 15554 [running]:
panic({0x4a, 0xc000012345})
\t/usr/local/go/src/runtime/panic.go:770 +0x132
main.(*World).step(0x7f3a5c2b1e50)
\t/old/port.go:12 +0x1d
exit status 2";
const ASSERT: &str = "port: old/port.c:7: step: Assertion `n > 5' failed.\nAborted (core dumped)";
const TERMINATE: &str =
    "terminate called after throwing an instance of 'std::out_of_range'\n  what():  no body 5";
const PLAIN: &str = "2025-03-01T10:15:54.15554Z fatal: pid 15554 has 5 sides\nbye
run.sh: line 3: 15554 Aborted                 ./port";

/// Each with its error and its place.
const SAMPLES: [(&str, &str, &str); 16] = [
    (PYTHON, "ValueError: <Body object at 0x7f3a5c2b1e50> has 5 sides", "step: json.loads(text)"),
    (FAULT_HANDLER, "Segmentation fault", "step:4"),
    (RUST, "index out of bounds: the len is 1 but the index is 5", "main.rs:1:27"),
    (ASAN, "AddressSanitizer: heap-buffer-overflow", "World::step(int, int):8:3"),
    (STRIPPED, "AddressSanitizer: SEGV", "engine+0x14d3"),
    (TSAN, "ThreadSanitizer: data race", "step:8"),
    (UBSAN, "division of 5 by zero", "step:7"),
    (NODE, "Error: ENOENT: no such file or directory, open 'map'", "load:1:171"),
    (NODE_STRING, "no map", "a.js:3"),
    (JAVA, "java.lang.IllegalStateException: Body@7f3a5c2b has 5 sides", "Port.step:12"),
    (DOTNET, "System.DivideByZeroException: Attempted to divide by zero.", "Port.Step(Int32 n):12"),
    (GO, "panic: runtime error: index out of range [5] with length 1", "main.(*World).step:12"),
    (ASSERT, "Assertion `n > 5' failed", "step:7"),
    (TERMINATE, "std::out_of_range: no body 5", ""),
    (PLAIN, "2025-03-01T10:15:54.15554Z fatal: pid 15554 has 5 sides", ""),
    ("loading\n\u{1b}[31mno map\u{1b}[0m\n", "no map", ""),
];

fn ended(how: &str, manner: Manner, report: &str) -> Fault {
    Crash::new(Some(Exit { how: how.to_owned(), manner }), report.to_owned()).into()
}

/// Its constant and its identity.
fn keys(report: &str) -> (String, String) {
    let fault = ended("exit status: 1", Manner::GaveUp, report);
    (fault.constant.into(), fault.identity)
}

/// Whether each key stays the same when `from` becomes `to`.
fn survives(report: &str, from: &str, to: &str) -> (bool, bool) {
    assert!(report.contains(from));
    let (before, after) = (keys(report), keys(&report.replace(from, to)));
    (before.0 == after.0, before.1 == after.1)
}

#[test]
fn each_runtimes_error_and_place_are_found() {
    for (report, error, place) in SAMPLES {
        let told = read(&format!("tick 1\n{report}"), Manner::GaveUp).unwrap();
        assert_eq!((told.error.as_str(), told.place.as_str()), (error, place));
    }
}

#[test]
fn a_report_that_is_cut_anywhere_is_still_shown() {
    for (report, ..) in SAMPLES {
        for (at, _) in report.char_indices().skip(2) {
            assert!(!ended("", Manner::GaveUp, &report[..at]).stderr.is_empty());
        }
    }
}

#[test]
fn addresses_ids_folders_and_chatter_change_no_key() {
    for (report, ..) in SAMPLES {
        let other = report.replace("7f3a5c2b", "55d0ffee").replace("15554", "207");
        let other = other.replace("old", "new").replace("port.", "fast.");
        assert_eq!(keys(report), keys(&format!("tick 1\n{other}")));
    }
    assert_eq!(survives(PYTHON, "line 4", "line 40"), (true, true));
    let ids = "job 123e4567-e89b-12d3-a456-426614174000 at 1740824154.25 in Thread-3, at 0x10";
    assert_eq!(without_ids(ids), "job # at # in Thread-#, at 0x10");
}

#[test]
fn a_number_in_the_message_changes_only_the_identity() {
    for report in [PYTHON, RUST, ASAN, UBSAN, JAVA, TERMINATE, PLAIN] {
        assert_eq!(survives(report, " 5", " -7, 8"), (true, false), "{report}");
    }
    assert_eq!(survives(PYTHON, "no speed", "no mass"), (true, false));
}

#[test]
fn another_error_place_or_status_is_another_crash() {
    for (report, from, to) in [
        (PYTHON, "ValueError", "TypeError"),
        (PYTHON, "loads(text)", "loads(name)"),
        (RUST, ":1:27", ":1:28"),
        (ASAN, "heap-buffer-overflow", "heap-use-after-free"),
        (STRIPPED, "0x14d3", "0x14d4"),
        (NODE, "at load", "at save"),
    ] {
        assert_eq!(survives(report, from, to), (false, false), "{from}");
    }
    let [one, two] = ["exit status: 1", "exit status: 2"].map(|it| ended(it, Manner::GaveUp, ""));
    assert!(one.constant != two.constant && one.identity != two.identity);
}

#[test]
fn a_stack_overflow_is_one_bug_wherever_it_strikes() {
    let overflow = JAVA.replace("IllegalStateException", "StackOverflowError");
    assert_eq!(survives(&overflow, "Port.java:12", "Port.java:13"), (true, false));
}

#[test]
fn what_comes_before_a_signal_is_chatter() {
    let detail = |report| ended("signal: 11 (core dumped)", Manner::Struck, report).detail;
    assert_eq!([detail(PYTHON), detail(PLAIN)], ["signal: 11", "signal: 11"]);
    assert_eq!(detail(FAULT_HANDLER), "Segmentation fault, at step:4 (signal: 11)");
}

#[test]
fn the_start_of_a_long_report_is_shown_with_its_error() {
    let chatter = "tick\n".repeat(50);
    let fault = ended("", Manner::GaveUp, &format!("{chatter}{ASAN}\n{chatter}"));
    assert!(fault.stderr.starts_with("==15554==ERROR") && fault.report.starts_with(&chatter));
    let deep = PYTHON.replace("    step(3)\n", &"  File \"a.py\", line 1, in f\n".repeat(50));
    let shown = ended("", Manner::Reported, &format!("{chatter}{deep}")).stderr;
    assert!(shown.starts_with("Traceback") && shown.ends_with("has 5 sides"), "{shown}");
    assert_eq!(shown.lines().count(), SHOWN_LINES);
}

#[test]
fn a_guests_traceback_has_the_rest_of_its_message_above_the_error() {
    let report = "Traceback (most recent call last):
  File \"port.py\", line 4, in step
    check(n)
  and no speed
ValueError: too far";
    let fault = ended("ValueError: too far", Manner::Reported, report);
    assert_eq!(fault.detail, "ValueError: too far, at step: check(n)");
    assert_eq!(survives(report, "speed", "mass"), (true, false));
}

#[test]
fn a_panic_is_the_same_by_its_place_and_message() {
    let identity = |place: &str, message: &str| {
        Fault::panic(Panic {
            backtrace: String::new(),
            place: place.into(),
            message: message.into(),
        })
        .identity
    };
    assert_eq!(identity("old/a.rs:1:2", "index 5"), identity("new/a.rs:1:2", "index 5"));
    assert_ne!(identity("a.rs:1:2", "index 5"), identity("a.rs:1:2", "index 7"));
    assert_ne!(identity("a.rs:1:2", "index 5"), identity("a.rs:1:3", "index 5"));
}

#[test]
fn a_python_exception_is_told_with_its_causes() {
    let report = "Traceback (most recent call last):
  File \"port.py\", line 2, in lookup
    return table[n]
KeyError: 'mass'

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File \"port.py\", line 9, in step
    raise RuntimeError(\"no step\") from error
RuntimeError: no step";
    assert_eq!(survives(report, "KeyError", "IndexError"), (false, false));
    assert_eq!(survives(report, "lookup", "divide"), (false, false));
    assert_eq!(survives(report, "port.py", "old.py"), (true, true));
}

#[test]
fn a_traceback_that_the_program_survived_is_not_its_crash() {
    let caught = "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    import b\nImportError: b\n";
    let report = format!("{caught}{}fatal: the table is full", "loading\n".repeat(70));
    assert!(
        ended("exit status: 1", Manner::GaveUp, &report).detail.starts_with("fatal: the table")
    );
}
