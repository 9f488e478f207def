//! Sharing out the ticks of many logs among jobs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::tally::Tally;
use crate::base::documents::{Document, Documents};
use crate::base::error::Error;
use crate::base::lock::Mutex;
use crate::base::write::real;
use crate::kind::log_format::LogFormat;
use crate::runs::folder::POOL;
use crate::runs::folder::lock::LOCK;
use crate::store::read::{SUMMARY_FILE, has_extension, walk};
use crate::store::ticks::{Line, NoLog, Ticks};
use crate::store::{FINDINGS, MISSES, PAGES, REPORT};

/// A stretch ends at so many ticks, or at so much text.
const STRETCH_TICKS: usize = 64;
pub const STRETCH_BYTES: usize = 1 << 20;
/// A file of a folder that has one of these must be a log. Any other is passed over if it has
/// nothing like one.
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
    /// The name of each log that has been opened, until one of its unit-ticks is judged.
    unjudged: Mutex<BTreeMap<(usize, usize), String>>,
}

impl<'a> Logs<'a> {
    /// The logs at `paths`. A folder is read without what a run has saved in `out`, unless it is a part of that.
    pub fn find(format: &'a Arc<dyn LogFormat>, paths: &[PathBuf], out: &Path) -> Self {
        // An audit that keeps aside is within another run's folder.
        let folders = out.ancestors().take(2).filter(|it| *it == out || it.join(LOCK).exists());
        let names = [FINDINGS, PAGES, REPORT, MISSES, SUMMARY_FILE, POOL];
        let saved = folders.flat_map(|out| names.map(|it| real(&out.join(it)))).collect_vec();
        let is_saved = |path: &Path| {
            let path = real(path);
            saved.iter().any(|it| path.starts_with(it))
        };
        let files_of = |path: &PathBuf| {
            if !path.is_dir() {
                return vec![Ok((path.clone(), true))];
            }
            let files = walk(path, |_| {}).filter_ok(|file| is_saved(path) || !is_saved(file));
            files.map_ok(|file| (file.clone(), has_extension(&file, LOG_EXTENSIONS))).collect()
        };
        let files = paths.iter().flat_map(files_of).enumerate().collect_vec();
        let unopened = Mutex::new(files.into_iter());
        Self { format, unopened, open: Mutex::default(), unjudged: Mutex::default() }
    }

    /// Hears of the `tally` of a stretch.
    pub fn note_judged(&self, stretch: &Stretch, tally: &Tally) {
        for &header in &tally.judged_logs {
            self.unjudged.lock().remove(&(stretch.log, header));
        }
    }

    /// A shortfall for each log in which nothing was judged. Other logs do not make up for it.
    pub fn unjudged(self) -> impl Iterator<Item = (usize, String)> {
        let names = std::mem::take(&mut *self.unjudged.lock());
        names.into_iter().map(|((log, _), name)| (log, format!("{name}: no unit-tick was judged")))
    }

    /// The next stretch for a job, and a tally of what went wrong in reading it. A job keeps to its
    /// `current` log, then opens another, and at last helps with those of other jobs.
    pub fn next_stretch(&self, current: &mut Option<Open>) -> Option<(Stretch, Tally)> {
        let mut tally = Tally::default();
        let Some(open) = current.clone() else {
            let unopened = self.unopened.lock().next();
            *current = match unopened {
                Some((place, file)) => self.start(place, file, &mut tally),
                None => Some(self.open.lock().first()?.clone()),
            };
            return Some((Stretch::default(), tally));
        };
        let (log, mut ticks) = (open.0, open.1.lock());
        let (mut stretch, mut bytes) = (Stretch { log, ticks: Vec::new() }, 0);
        while stretch.ticks.len() < STRETCH_TICKS && bytes < STRETCH_BYTES {
            let next = ticks.as_mut().and_then(Iterator::next);
            if let Some(ticks) = ticks.as_mut() {
                for header in ticks.headers.drain(..) {
                    let file = &ticks.written.file;
                    let name =
                        if header == 1 { file.to_string() } else { format!("{file}:{header}") };
                    self.unjudged.lock().insert((log, header), name);
                }
            }
            match next {
                Some(Ok(line)) => {
                    bytes += line.bytes;
                    stretch.ticks.push(line);
                }
                Some(Err(error)) => note(&mut tally, log, error),
                None => {
                    tally
                        .warnings
                        .extend(ticks.take().and_then(|it| it.warning).map(|it| (log, it)));
                    self.open.lock().retain(|other| other.0 != log);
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
                self.open.lock().push(open.clone());
                tally.logs += 1;
                return Some(open);
            }
            Ok(None) => tally.passed_over += 1,
            Err(error) => note(tally, place, error),
        }
        None
    }

    fn ticks_of(&self, path: &Path, is_required: bool) -> Result<Option<Ticks>, Error> {
        const HEADER: &str = "expected a log, which starts with a header such as {\"trace\": 1} on a line of its own";
        let NoLog { text, rest } =
            match Ticks::open(self.format, Documents::open(path, true)?, |_| false) {
                Ok(ticks) => return Ok(Some(ticks)),
                Err(other) => *other,
            };
        let is_telling = |line: &Result<Document, Error>| match line {
            _ if is_required => true,
            Ok(line) => self.format.resembles(&line.text),
            Err(error) => matches!(error, Error::Unverified(_)),
        };
        // Text may be a banner, so it is blamed only where nothing follows it.
        match rest.chain(text.map(Ok)).find(is_telling).transpose()? {
            Some(line) => Err(Error::input(line.place(), HEADER)),
            None if is_required => Err(Error::input(path.display(), format!("empty: {HEADER}"))),
            None => Ok(None),
        }
    }
}

fn note(tally: &mut Tally, log: usize, error: Error) {
    match error {
        Error::Unverified(cut) => tally.shortfalls.push((log, cut)),
        refusal => tally.errors.push((log, refusal.to_string())),
    }
}
