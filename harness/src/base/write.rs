//! Writing a file so that it is there whole or not at all.

use std::hash::Hasher;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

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
        let mut file = Some(file);
        while_in_use(cfg!(windows), || {
            let attempt = file.take().expect("a failed attempt gives it back").persist(&path);
            attempt.map(drop).map_err(|failed| {
                file = Some(failed.file);
                failed.error
            })
        })
    };
    write().map_err(Error::io(path))
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<(), Error> {
    #[cfg(test)]
    kill::before_change(path).map_err(Error::io(path))?;
    match while_in_use(cfg!(windows), || fs::remove_file(path)) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io(path)(cause)),
        _ => Ok(()),
    }
}

/// Windows refuses to replace or remove a file that a virus scanner, an indexer or a reader has
/// open. That soon passes, so there the change is tried again, for about ten seconds.
fn while_in_use(is_windows: bool, mut change: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    for pause in (0..10).map(|doublings| Duration::from_millis(10 << doublings)) {
        match change() {
            Err(error)
                if is_windows
                    && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) =>
            {
                thread::sleep(pause)
            }
            ended => return ended,
        }
    }
    change()
}

/// Eight hex digits that tell this text from others, for a file's name.
pub fn fingerprint(text: impl AsRef<[u8]>) -> String {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_ref());
    format!("{:08x}", hasher.finish() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_in_use_on_windows_is_tried_again() {
        let outcome = |is_windows, codes: &[i32]| {
            let mut errors = codes.iter().map(|&code| io::Error::from_raw_os_error(code));
            while_in_use(is_windows, || errors.next().map_or(Ok(()), Err)).is_ok()
        };
        assert_eq!(
            [outcome(true, &[5, 32, 5]), outcome(true, &[2]), outcome(false, &[5])],
            [true, false, false]
        );
    }
}
