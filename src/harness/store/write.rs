//! Writing a file so that it is there whole or not at all.

use std::fs;
use std::hash::Hasher;
use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHasher;

use crate::harness::error::Error;

/// How the names of files that are still being written start.
pub const UNFINISHED: &str = ".unfinished-";

/// Replaces the file at `path` in one step, making its folder if need be.
pub fn write_atomically(path: &Path, text: &str) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        // Renaming over a device, a pipe or a link would replace it, not write to it.
        if path.exists() && !path.is_file() {
            return fs::write(path, text);
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_data()?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::io(path))
}

/// Eight hex digits that tell this text from others, for a file's name.
pub fn fingerprint(text: &str) -> String {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    format!("{:08x}", hasher.finish() as u32)
}
