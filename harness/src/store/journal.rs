//! The file that holds the case under way, so that it is on disk if the process dies.
//!
//! Its run keeps it locked, and removes it at the end. So one that is not locked was left by a death.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::NamedTempFile;

use super::FINDINGS;
use super::entry::Entry;
use crate::base::digest::fingerprint;
use crate::base::error::Error;
use crate::base::lock::Mutex;
use crate::base::write::{remove, write_atomically};
use crate::kind::case::Case;
use crate::kind::recipe::Recipe;
use crate::kind::registry::Registry;
use crate::kind::tagging::whole_line;

const PREFIX: &str = "running-";
/// The least length of the file, which is room for a seed and an index.
const HEAD: usize = 128;

/// The folders that were made only to hold journals. A run that passes leaves none behind.
static MADE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub struct Journal {
    file: NamedTempFile,
    /// Its first bytes as memory, since a call to the system costs more than a quick case does.
    #[cfg(all(unix, target_pointer_width = "64"))]
    head: Option<vm_memory::MmapRegion>,
    /// What the file holds.
    text: Vec<u8>,
    /// Dropped after the file.
    _folders: Folders,
}

struct Folders(PathBuf);

impl Journal {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let (_folders, mut made) = (Folders(folder.into()), MADE.lock());
        made.extend(folder.ancestors().take_while(|it| !it.exists()).map(Path::to_owned));
        fs::create_dir_all(folder)?;
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(".json")
            .make_in(folder, |it| File::create_new(it))?;
        let text = vec![b' '; HEAD];
        file.as_file().write_all(&text)?;
        file.as_file().lock()?;
        Ok(Self {
            #[cfg(all(unix, target_pointer_width = "64"))]
            head: {
                let start = vm_memory::FileOffset::new(file.as_file().try_clone()?, 0);
                vm_memory::MmapRegion::from_file(start, HEAD).ok()
            },
            file,
            text,
            _folders,
        })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Replaces the case: by its seed and index, if those are all that it takes.
    pub fn write(&mut self, case: &Case) -> io::Result<()> {
        if let Some((seed, index)) = case.recipe().and_then(Recipe::seed_and_index) {
            return self.write_seeded(case.kind_name(), seed, index);
        }
        self.replace(|text| {
            text.write_all(whole_line(case.kind_name(), &case.data().to_json()).as_bytes())
        })
    }

    pub fn write_seeded(&mut self, kind: &str, seed: u64, index: u64) -> io::Result<()> {
        self.replace(|text| {
            text.extend(br#"{"kind":"#);
            serde_json::to_writer(&mut *text, kind)?;
            for (before, number) in [(r#","$draws":{"seed":"#, seed), (r#","index":"#, index)] {
                text.extend(before.as_bytes());
                serde_json::to_writer(&mut *text, &number)?;
            }
            text.write_all(b"}}")
        })
    }

    /// Spaces cover the rest of a longer text, which is quicker than cutting the file.
    fn replace(&mut self, fill: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        let (text, file) = (&mut self.text, self.file.as_file());
        let before = text.len();
        text.clear();
        fill(text)?;
        let needed = text.len();
        text.resize(needed.max(before), b' ');
        #[cfg(all(unix, target_pointer_width = "64"))]
        if let Some(head) = self.head.as_ref().filter(|_| text.len() == HEAD) {
            vm_memory::VolatileMemory::as_volatile_slice(head).copy_from(text);
            return Ok(());
        }
        #[cfg(unix)]
        std::os::unix::fs::FileExt::write_all_at(file, text, 0)?;
        #[cfg(windows)]
        std::os::windows::fs::FileExt::seek_write(file, text, 0)?;
        if before > HEAD && needed <= HEAD || before > 4 * needed + 8_192 {
            text.truncate(needed.max(HEAD));
            file.set_len(text.len() as u64)?;
        }
        Ok(())
    }
}

impl Drop for Folders {
    fn drop(&mut self) {
        let mut made = MADE.lock();
        for folder in self.0.ancestors() {
            // Only an empty folder can be removed.
            if made.contains(folder) && fs::remove_dir(folder).is_ok() {
                made.remove(folder);
            }
        }
    }
}

fn is_journal(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()))
}

/// Whether this is the journal of a run that is still going, or that has just ended.
pub fn is_in_use(file: &Path) -> bool {
    is_journal(file)
        && match File::open(file) {
            Ok(file) => matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        }
}

/// Moves the cases on which earlier runs in `out` died to its findings, and tells `warn` of each.
pub fn recover(out: &Path, registry: &Registry, warn: &dyn Fn(String)) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Journalled {
        kind: String,
    }
    let files = fs::read_dir(out).into_iter().flatten().flatten().map(|found| found.path());
    for file in files.filter(|file| is_journal(file) && !is_in_use(file)) {
        // Another run may have moved it since, and one that died before its first case left it empty.
        let text = fs::read_to_string(&file).unwrap_or_default().trim_end().to_owned() + "\n";
        let Ok(Journalled { kind, .. }) = serde_json::from_str(&text) else { continue };
        // A seed would mean another case once the generator changed.
        let whole = |entry: Entry| format!("{}\n", entry.case.to_editable_value());
        let text = Entry::parse(registry, &text).map_or(text, whole);
        let name =
            crate::base::text::file_name(&format!("{kind} unfinished {}", fingerprint(&text)));
        let path = out.join(FINDINGS).join(name + ".json");
        write_atomically(&path, text).and_then(|()| remove(&file))?;
        warn(format!("an earlier run died on the case in {}", path.display()));
    }
    Ok(())
}
