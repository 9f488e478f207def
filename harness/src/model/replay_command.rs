//! The command line that replays a finding.

use std::fmt;
use std::path::PathBuf;

const REPLAY: &str = "replay";

/// Findings hold it as the text that it displays as, which [`parse`](Self::parse) reads.
#[derive(Clone, Debug)]
pub struct ReplayCommand {
    pub program: String,
    pub file: PathBuf,
    /// The flags that choose the two sides, and how they are compared.
    pub flags: Vec<String>,
}

impl ReplayCommand {
    pub fn parse(line: &str) -> Option<Self> {
        match shell_words::split(line).ok()?.as_slice() {
            [program, command, file, flags @ ..] if command == REPLAY => {
                Some(Self { program: program.clone(), file: file.into(), flags: flags.to_vec() })
            }
            _ => None,
        }
    }
}

impl fmt::Display for ReplayCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let start = [&self.program, REPLAY, &self.file.to_string_lossy()];
        f.write_str(&shell_words::join(
            start.into_iter().chain(self.flags.iter().map(String::as_str)),
        ))
    }
}
