//! The command line that replays a finding.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// What stands for a command that is not stored. The user's shell fills it in.
pub const ENGINE_VARIABLE: &str = "$ENGINE";
pub const REFERENCE_VARIABLE: &str = "$REFERENCE";

/// All of it but the file, which moves with its folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplayCommand {
    pub program: String,
    /// The flags that choose the two sides, and how they are compared.
    pub flags: Vec<String>,
}

impl ReplayCommand {
    pub fn line(&self, file: &Path) -> String {
        let start = [&self.program, "replay", &file.to_string_lossy()];
        let quoted = |word| match word {
            ENGINE_VARIABLE | REFERENCE_VARIABLE => format!("\"{word}\"").into(),
            _ => shell_words::quote(word),
        };
        itertools::join(
            start.into_iter().chain(self.flags.iter().map(String::as_str)).map(quoted),
            " ",
        )
    }
}
