//! Writing a file so that it is there whole or not at all.

use std::fs;
use std::hash::Hasher;
use std::io::{self, Write};
use std::path::Path;

use rustc_hash::FxHasher;

use super::error::Error;

#[cfg(test)]
use super::kill;

/// How the names of files that are still being written start.
pub const UNFINISHED: &str = ".unfinished-";

/// Replaces the file at `path` in one step, making its folder if need be.
pub fn write_atomically(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Error> {
    let text = text.as_ref();
    let write = || -> io::Result<()> {
        #[cfg(test)]
        kill::before_change(path)?;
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
        file.write_all(text)?;
        // Unit tests write thousands of files, and never cut the power.
        if cfg!(not(test)) {
            file.as_file().sync_data()?;
        }
        file.persist(&path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::io(path))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<(), Error> {
    #[cfg(test)]
    kill::before_change(path).map_err(Error::io(path))?;
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io(path)(cause)),
        _ => Ok(()),
    }
}

/// Eight hex digits that tell this text from others, for a file's name.
pub fn fingerprint(text: impl AsRef<[u8]>) -> String {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_ref());
    format!("{:08x}", hasher.finish() as u32)
}
