//! Sharing out the ticks of many logs among jobs.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;

use super::tally::Tally;
use crate::base::documents::Documents;
use crate::base::error::Error;
use crate::model::log_format::LogFormat;
use crate::model::store::FINDINGS;
use crate::model::store::read::{has_extension, walk};
use crate::model::store::ticks::{Line, Ticks};

/// A stretch ends at so many ticks, or at so much text.
const STRETCH_TICKS: usize = 64;
const STRETCH_BYTES: usize = 1 << 20;
/// A file of a folder that has one of these must be a log. Any other is passed over if it is none.
const LOG_EXTENSIONS: &[&str] = &["jsonl", "ndjson", "gz"];

/// Ticks that follow each other in one log.
#[derive(Default)]
pub struct Stretch {
    /// The log's place among all.
    pub log: usize,
    pub ticks: Vec<Line>,
}

/// A log that is being read, and its place. It is `None` once it has ended.
pub type Open = Arc<(usize, Mutex<Option<Ticks>>)>;

/// A file, and whether it must be a log.
type Listed = Result<(PathBuf, bool), Error>;

pub struct Logs<'a> {
    format: &'a Arc<dyn LogFormat>,
    /// Each file that has not been opened, with its place.
    unopened: Mutex<std::vec::IntoIter<(usize, Listed)>>,
    open: Mutex<Vec<Open>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Logs<'a> {
    /// The logs at `paths`. A folder that holds the folder `out` is read without it.
    pub fn find(format: &'a Arc<dyn LogFormat>, paths: &[PathBuf], out: &Path) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let findings = real(&out.join(FINDINGS));
        let files_of = |path: &PathBuf| {
            if !path.is_dir() {
                return vec![Ok((path.clone(), true))];
            }
            let is_asked_for = real(path).starts_with(real(out));
            let files = walk(path, |_| {});
            let files = files.filter_ok(|file| is_asked_for || !real(file).starts_with(&findings));
            files.map_ok(|file| (file.clone(), has_extension(&file, LOG_EXTENSIONS))).collect()
        };
        let files = paths.iter().flat_map(files_of).enumerate().collect_vec();
        Self { format, unopened: Mutex::new(files.into_iter()), open: Mutex::default() }
    }

    /// The next stretch for a job, and a tally of what went wrong in reading it. A job keeps to its
    /// `current` log, then opens another, and at last helps with those of other jobs.
    pub fn next_stretch(&self, current: &mut Option<Open>) -> Option<(Stretch, Tally)> {
        let mut tally = Tally::default();
        let Some(open) = current.clone() else {
            let unopened = locked(&self.unopened).next();
            *current = match unopened {
                Some((place, file)) => self.start(place, file, &mut tally),
                None => Some(locked(&self.open).first()?.clone()),
            };
            return Some((Stretch::default(), tally));
        };
        let (log, mut ticks) = (open.0, locked(&open.1));
        let (mut stretch, mut bytes) = (Stretch { log, ticks: Vec::new() }, 0);
        while stretch.ticks.len() < STRETCH_TICKS && bytes < STRETCH_BYTES {
            match ticks.as_mut().and_then(Iterator::next) {
                Some(Ok(line)) => {
                    bytes += line.bytes;
                    stretch.ticks.push(line);
                }
                Some(Err(error)) => tally.errors.push((log, error.to_string())),
                None => {
                    tally
                        .warnings
                        .extend(ticks.take().and_then(|it| it.warning).map(|it| (log, it)));
                    locked(&self.open).retain(|other| other.0 != log);
                    *current = None;
                    break;
                }
            }
        }
        Some((stretch, tally))
    }

    fn start(&self, place: usize, file: Listed, tally: &mut Tally) -> Option<Open> {
        match file.and_then(|(path, is_required)| self.ticks_of(&path, is_required)) {
            Ok(Some(ticks)) => {
                let open = Arc::new((place, Mutex::new(Some(ticks))));
                locked(&self.open).push(open.clone());
                tally.logs += 1;
                return Some(open);
            }
            Ok(None) => tally.passed_over += 1,
            Err(error) => tally.errors.push((place, error.to_string())),
        }
        None
    }

    fn ticks_of(&self, path: &Path, is_required: bool) -> Result<Option<Ticks>, Error> {
        const HEADER: &str = "expected a log, whose first line is a header such as {\"trace\": 1}";
        match Ticks::open(self.format, Documents::open(path, true)?.peekable()) {
            Ok(ticks) => Ok(Some(ticks)),
            Err(_) if !is_required => Ok(None),
            Err(mut documents) => Err(match documents.next().transpose()? {
                Some(first) => Error::input(first.place(), HEADER),
                None => Error::input(path.display(), format!("empty: {HEADER}")),
            }),
        }
    }
}
