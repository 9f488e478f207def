//! The `twinstep` command.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    twinstep::cli::main(twinstep::laws::registry())
}
