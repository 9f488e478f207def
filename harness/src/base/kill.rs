//! For tests: what `kill -9` does to a folder. From some change on, no change reaches the disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

static DOOMED: Mutex<Vec<Changes>> = Mutex::new(Vec::new());

/// The files of one folder that were written or removed, and those that would have been.
pub struct Changes {
    folder: PathBuf,
    allowed: usize,
    pub made: Vec<PathBuf>,
    pub lost: Vec<PathBuf>,
}

/// Runs `work`, and lets only its first `allowed` changes under `folder` happen.
pub fn after<T>(allowed: usize, folder: &Path, work: impl FnOnce() -> T) -> (T, Changes) {
    let changes = Changes { folder: folder.into(), allowed, made: Vec::new(), lost: Vec::new() };
    DOOMED.lock().unwrap().push(changes);
    let result = work();
    let mut doomed = DOOMED.lock().unwrap();
    let ours = doomed.iter().position(|changes| changes.folder == folder).unwrap();
    (result, doomed.swap_remove(ours))
}

pub fn before_change(file: &Path) -> io::Result<()> {
    let mut doomed = DOOMED.lock().unwrap();
    match doomed.iter_mut().find(|changes| file.starts_with(&changes.folder)) {
        Some(changes) if changes.made.len() == changes.allowed => {
            changes.lost.push(file.into());
            return Err(io::Error::other("killed"));
        }
        Some(changes) => changes.made.push(file.into()),
        None => {}
    }
    Ok(())
}
