//! The evidence of a run while it goes on.
//!
//! Any thread may add to it or close it, so a run that is stuck can still be saved and reported.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;
use std::time::Instant;

use super::record::{Cursor, Record};
use super::{Folder, RenderReport, sketches};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::lock::Mutex;
use crate::compare::pair::Pair;
use crate::evidence::finding::Finding;
use crate::evidence::run::{Ending, RunRecord};
use crate::evidence::summary::Summary;
use crate::evidence::{Claim, Evidence};
use crate::pages::Page;
use crate::store::answers::{self, Answers, MAX_ANSWERS};
use crate::store::read::SUMMARY_FILE;
use crate::store::{FINDINGS, REPORT, name_of};
use crate::triage::{FailedCase, Triage};

pub struct Ledger(Mutex<Book>);

/// What a [`Ledger`] guards.
pub struct Book {
    pub run: RunRecord,
    /// Failures that are on disk, and wait for triage.
    pub untriaged: Vec<Finding>,
    pub cursor: Option<Cursor>,
    /// What earlier runs left in the folder.
    pub earlier: Evidence,
    pub home: Home,
    /// The wrong answers by the position of their finding, where the excused ones have none.
    pub answers: BTreeMap<Option<usize>, Vec<Digest>>,
    /// How many there were when they were last written.
    answers_written: Option<usize>,
    /// The names of the [sketches] that the run has saved.
    pub sketches: BTreeSet<String>,
    /// The excused failures that have been drawn: of each group, the earliest so far.
    pub(super) drawn: Vec<Finding>,
    /// The report, if the last save wrote it.
    report: Option<PathBuf>,
    pub render: RenderReport,
    /// Keeps the reports that the user named current, so that a kill leaves true ones.
    on_save: Box<dyn Fn(&Summary) + Send>,
    start: Option<Instant>,
    is_closed: bool,
}

/// Where the record is kept.
pub enum Home {
    Nowhere,
    /// In the default folder, which is not made until there is a finding.
    IfFailed(PathBuf),
    /// The same, or else when the run ends.
    AtLast(PathBuf),
    In(Folder),
}

impl Ledger {
    pub fn new(render: RenderReport, on_save: impl Fn(&Summary) + Send + 'static) -> Self {
        Self(Mutex::new(Book {
            run: RunRecord::default(),
            untriaged: Vec::new(),
            cursor: None,
            earlier: Evidence::default(),
            home: Home::Nowhere,
            answers: BTreeMap::new(),
            answers_written: None,
            sketches: BTreeSet::new(),
            drawn: Vec::new(),
            report: None,
            render,
            on_save: Box::new(on_save),
            start: None,
            is_closed: false,
        }))
    }

    pub fn book(&self) -> MutexGuard<'_, Book> {
        self.0.lock()
    }

    pub fn warn(&self, warning: String) {
        self.book().run.warn(warning);
    }

    /// Saves a [sketch](sketches) in the output folder, unless the run may never make that.
    pub fn sketch(&self, out: &Path, page: impl FnOnce() -> Option<Page>) -> Option<PathBuf> {
        let is_wanted = !matches!(self.book().home, Home::IfFailed(_));
        let path = sketches::save(out, is_wanted.then(page)??)?;
        self.book().sketches.insert(name_of(&path));
        Some(path)
    }

    /// Puts a failure on disk and in the record as it was seen, and only then takes the time to draw it.
    /// It says whether the case could be saved.
    pub fn hold(&self, triage: &Triage, failed: &FailedCase, pair: Option<&Pair>) -> bool {
        let (finding, mut book) = (triage.save_untriaged(failed), self.book());
        let (file, place) = (finding.file.clone(), book.untriaged.len());
        book.untriaged.push(finding);
        // If it cannot be saved now it cannot after triage either, which then says so.
        let _ = book.save();
        drop(book);
        let page = self.sketch(triage.files.out(), || {
            triage.draw_untriaged(&failed.entry, &failed.failure, pair)
        });
        let mut book = self.book();
        if let Some(finding) = book.untriaged.get_mut(place).filter(|it| it.file == file) {
            finding.page = page;
            let _ = book.save();
        }
        file.is_some()
    }
}

impl Book {
    /// Starts the run's record and its clock.
    pub fn begin(&mut self, run: RunRecord) {
        let warnings = std::mem::take(&mut self.run.warnings);
        let started = run.started.max(self.earlier.latest().saturating_add(1));
        (self.run, self.start) = (RunRecord { warnings, started, ..run }, Some(Instant::now()));
    }

    /// Goes on from a record that was made elsewhere, under this run's name and with its warnings.
    #[cfg(feature = "cli")]
    pub fn adopt(&mut self, run: RunRecord) {
        let own = std::mem::replace(&mut self.run, run);
        (self.run.id, self.run.revision, self.run.started) = (own.id, own.revision, own.started);
        own.warnings.into_iter().for_each(|warning| self.run.warn(warning));
    }

    /// The number of the campaign's next case of `kind`.
    pub fn next_case(&self, kind: &str) -> u64 {
        self.cursor.as_ref().and_then(|at| at.next.get(kind).copied()).unwrap_or(0)
    }

    /// Records the findings as triage has them now, and says whether they have other files.
    pub fn set_findings(&mut self, findings: &[Finding]) -> bool {
        let is_news = Finding::files_of(findings) != Finding::files_of(&self.run.findings);
        self.run.findings = findings.iter().map(|it| self.marked(it.clone())).collect();
        is_news
    }

    fn marked(&self, finding: Finding) -> Finding {
        let returned = finding.returned || self.earlier.saved.had_mended(&finding);
        Finding { returned, life: self.earlier.life_of(&finding, &self.run), ..finding }
    }

    /// Records wrong answers of the finding at `place`, or excused ones.
    pub fn add_answers(&mut self, place: Option<usize>, answers: impl IntoIterator<Item = Digest>) {
        let (room, mut answers) = (MAX_ANSWERS - self.answer_count(), answers.into_iter());
        self.answers.entry(place).or_default().extend(answers.by_ref().take(room));
        if answers.next().is_some() {
            self.run.warn(format!(
                "only the first {MAX_ANSWERS} wrong answers are recorded for --known"
            ));
        }
    }

    fn answer_count(&self) -> usize {
        self.answers.values().map(Vec::len).sum()
    }

    /// The time that the run has had, with that of a record which it has adopted.
    pub fn seconds(&self) -> f64 {
        self.run.seconds + self.start.map_or(0.0, |start| start.elapsed().as_secs_f64())
    }

    /// The folder's evidence, with this run as far as it has come.
    fn evidence(&self) -> Evidence {
        let mut run = RunRecord { seconds: self.seconds(), ..self.run.clone() };
        run.known.sort_by(|a, b| (&a.kind, a.index, &a.field).cmp(&(&b.kind, b.index, &b.field)));
        let triaged = Finding::files_of(&run.findings);
        let is_waiting = |it: &&Finding| !it.file_names().iter().any(|name| triaged.contains(name));
        run.findings
            .extend(self.untriaged.iter().filter(is_waiting).map(|it| self.marked(it.clone())));
        let mut evidence = self.earlier.clone();
        evidence.join(Evidence::of(run));
        evidence
    }

    pub fn summary(&self) -> Summary {
        Summary { report: self.report.clone(), ..self.evidence().summary(Claim::Run) }
    }

    /// Saves the record and the reports. Only a campaign cannot do without.
    pub fn save(&mut self) -> Result<(), Error> {
        if self.is_closed {
            return Ok(());
        }
        (self.on_save)(&self.summary());
        self.save_in_folder()
    }

    fn save_in_folder(&mut self) -> Result<(), Error> {
        self.run.revision = self.run.revision.saturating_add(1);
        match self.write() {
            Err(error) if !self.run.plan.is_campaign() => {
                self.run.warn(format!("not saved: {error}"));
                Ok(())
            }
            saved => saved,
        }
    }

    fn write(&mut self) -> Result<(), Error> {
        let has_failed = !self.run.findings.is_empty() || !self.untriaged.is_empty();
        let was_refused = self.run.engine.is_none() && !self.run.errors.is_empty();
        let is_due = matches!(self.home, Home::AtLast(_)) && self.is_closed && !was_refused;
        self.report = None;
        // Another run may have made the folder since this one began.
        if let Home::IfFailed(path) | Home::AtLast(path) = &self.home
            && (has_failed || is_due || Folder::is_in_use(path))
        {
            self.home = Home::In(Folder::take(path, SUMMARY_FILE, true, &drop)?.0);
        }
        let record = Record { evidence: self.evidence(), cursor: self.cursor.clone() };
        let answers = self.answers_due();
        let Home::In(folder) = &mut self.home else { return Ok(()) };
        let evidence = folder.save(record, Claim::Run, self.render)?;
        self.report = Some(folder.path().join(REPORT));
        if self.is_closed {
            sketches::prune(folder.path(), &evidence, folder.is_shared().then_some(&self.sketches));
        }
        let Some(answers) = answers else { return Ok(()) };
        let standing = evidence.standing().into_iter().map(|(file, _)| file).collect();
        answers::update(&folder.path().join(FINDINGS), answers, &standing)?;
        self.answers_written = Some(self.answer_count());
        Ok(())
    }

    /// The wrong answers, if it is time to write them: at the start, at the end, and as they double.
    fn answers_due(&self) -> Option<Vec<Answers>> {
        let count = self.answer_count();
        let is_due = |written| self.is_closed || count > written && count >= 2 * written;
        let of_finding = |(place, answers): (&Option<usize>, &Vec<Digest>)| Answers {
            files: place
                .and_then(|at| self.run.findings.get(at))
                .map(Finding::file_names)
                .unwrap_or_default(),
            wrong_answers: answers.clone(),
        };
        let all = self.answers.iter().filter(|(_, answers)| !answers.is_empty()).map(of_finding);
        self.answers_written.is_none_or(is_due).then(|| all.collect())
    }

    /// Whether the record can still change.
    pub fn is_open(&self) -> bool {
        !self.is_closed
    }

    /// Records how the run ended, saves it, lets go of the folder, and gives the verdict.
    pub fn close(&mut self, ended: &Result<(), Error>) -> Summary {
        match ended {
            Ok(()) if self.run.ending == Ending::Unknown => self.run.ending = Ending::Finished,
            Ok(()) => {}
            Err(Error::Interrupted) => self.run.ending = Ending::Interrupted,
            Err(Error::Unverified(why)) => self.run.ending = Ending::Stopped(why.clone()),
            Err(error) => {
                self.run.ending = Ending::Stopped("the run ended on an error".to_owned());
                self.run.errors.push(error.to_string());
            }
        }
        self.is_closed = true;
        if let Err(error) = self.save_in_folder() {
            self.run.errors.push(error.to_string());
        }
        self.home = Home::Nowhere;
        self.summary()
    }
}
