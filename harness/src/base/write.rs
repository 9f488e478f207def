//! Writing a file so that it is there whole or not at all.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use super::error::Error;

#[cfg(test)]
use super::kill;

/// How the names of files that are still being written start.
pub const UNFINISHED: &str = ".unfinished-";

/// The path with no links in it, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved =
        |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolved).unwrap_or(path.clone())
}

/// Where what is written to a path ends up.
enum Target {
    File(PathBuf),
    /// A device, a pipe, or a file that this process was given open, as by `/dev/stdout`.
    Stream(PathBuf),
}

impl Target {
    /// Follows links, even to a file that is not there yet.
    fn of(path: &Path) -> io::Result<Self> {
        const MAX_LINKS: usize = 40;
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let folder = path.parent().unwrap_or(&path);
            let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
            {
                return Ok(Self::Stream(path));
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder.join(next),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Stream(path)),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("too many levels of links"))
    }
}

/// Whether a write to `path` adds to what is there, and so cannot be taken back.
pub fn is_stream(path: &Path) -> bool {
    matches!(Target::of(path), Ok(Target::Stream(_)))
}

/// Replaces the file at `path` in one step, making its folder if need be. A stream is added to.
pub fn write_atomically(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Error> {
    let text = text.as_ref();
    let write = || -> io::Result<()> {
        #[cfg(test)]
        kill::before_change(path)?;
        let path = match Target::of(path)? {
            Target::File(path) => path,
            // Opened anew, these would have a position of their own, and lose what is printed.
            Target::Stream(path) if path.ends_with("fd/1") => return io::stdout().write_all(text),
            Target::Stream(path) if path.ends_with("fd/2") => return io::stderr().write_all(text),
            Target::Stream(path) => {
                return fs::File::options().append(true).open(path)?.write_all(text);
            }
        };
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

/// Like [`write_atomically`], for a report. One that cannot be replaced is emptied, which even a full
/// disk allows, so that its verdict is not taken for this run's.
pub fn write_report(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Error> {
    write_atomically(path, text).inspect_err(|_| empty(path))
}

/// Empties a file, if it is there and that can be done.
pub fn empty(path: &Path) {
    #[cfg(test)]
    if kill::before_change(path).is_err() {
        return;
    }
    if !is_stream(path) {
        let _ = fs::File::options().write(true).truncate(true).open(path);
    }
}

/// Renames the file that `path` leads to, which even a full disk allows.
pub fn move_aside(path: &Path, to: &Path) -> io::Result<()> {
    #[cfg(test)]
    kill::before_change(path)?;
    fs::rename(path.canonicalize()?, to)
}

/// Refuses to go on where a file that the user has not named is someone else's: where it has text,
/// and its start lacks the `mark` that each of ours has.
pub fn refuse_unless_ours(path: &Path, mark: &str) -> Result<(), Error> {
    const START_BYTES: u64 = 1 << 16;
    let mut start = Vec::new();
    if path.is_file() {
        let read = fs::File::open(path).and_then(|it| it.take(START_BYTES).read_to_end(&mut start));
        read.map_err(Error::io(path))?;
    }
    if start.is_empty() || String::from_utf8_lossy(&start).contains(mark) {
        return Ok(());
    }
    let problem = "Twinstep did not write this file, and so does not replace it; move it, or give another --out";
    Err(Error::input(path.display(), problem))
}

/// The first of `paths` at which `text` would replace no other text, and whether it is there already.
pub fn place_for(text: &str, paths: impl IntoIterator<Item = PathBuf>) -> Option<(PathBuf, bool)> {
    paths.into_iter().find_map(|path| match fs::read(&path) {
        Ok(present) => (present == text.as_bytes()).then_some((path, true)),
        Err(_) => Some((path, false)),
    })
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
