//! A port of the laws, written from their specs alone, with faults that can be switched on one at a time.

mod catalogue;
mod fault;
mod json;
mod lanes;
mod march;
mod math;
mod protocol;
mod skirmish;

use std::process::ExitCode;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {}
        ["--list"] => {
            for entry in catalogue::ENTRIES {
                println!("{}", serde_json::to_string(entry).expect("an entry is plain text"));
            }
            return ExitCode::SUCCESS;
        }
        ["--fault", name] => {
            if !fault::switch_on(name) {
                eprintln!("no fault is named `{name}`; --list prints them");
                return ExitCode::from(2);
            }
        }
        _ => {
            eprintln!("usage: planted [--fault NAME | --list]");
            return ExitCode::from(2);
        }
    }
    match protocol::serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
