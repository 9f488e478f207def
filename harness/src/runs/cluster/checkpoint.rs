//! The file from which the same command resumes an unfinished check.

use std::borrow::Borrow;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::standing::Standing;
use crate::base::digest::{Digest, fingerprint};
use crate::base::json;
use crate::base::text::counted;
use crate::base::write::{remove, write_atomically};
use crate::evidence::finding::Finding;
use crate::evidence::run::RunRecord;
use crate::runs::folder::ledger::Book;
use crate::store::FINDINGS;

const SAVE_EVERY: Duration = Duration::from_secs(1);

pub struct Checkpoint {
    out: PathBuf,
    file: PathBuf,
    /// The digest of all that decides the answers.
    question: Digest,
    due: Instant,
}

#[derive(Serialize, Deserialize)]
struct Stored<S: Borrow<Standing>> {
    question: Digest,
    standing: S,
    run: RunRecord,
    untriaged: Vec<Finding>,
    answers: Vec<(Option<usize>, Vec<Digest>)>,
}

impl Checkpoint {
    /// Checks may share a folder, so each command line has a file of its own.
    pub fn new(out: &Path, args: &[String], question: Digest) -> Self {
        let file = out.join(format!(".slices-{}", fingerprint(json::to_line(&&args[1..]))));
        Self { out: out.to_owned(), file, question, due: Instant::now() }
    }

    /// Has `book` go on from the file, if there is one and nothing has changed. That cannot be told of an
    /// engine that `is_vague`.
    pub fn resume(&self, book: &mut Book, is_vague: bool) -> Option<Standing> {
        let text = fs::read(&self.file).ok()?;
        if is_vague && book.run.build.is_none() {
            let why = "the engine's command names no file; give --build to have it resumed";
            book.run.warn(format!("an unfinished check starts over, since {why}"));
            return None;
        }
        let is_whole = |it: &Stored<Standing>| {
            let files = Finding::files_of(it.standing.findings.iter().chain(&it.untriaged));
            it.question == self.question
                && files.iter().all(|name| self.out.join(FINDINGS).join(name).exists())
        };
        let Some(Stored { standing, run, untriaged, answers, .. }) =
            serde_json::from_slice(&text).ok().filter(is_whole)
        else {
            book.run.warn(
                "an unfinished check starts over, since its engine or its files have changed"
                    .to_owned(),
            );
            return None;
        };
        book.adopt(run);
        let earlier = counted(book.run.compared(), "case");
        book.run.warnings.retain(|it| !it.starts_with("resumed: "));
        book.run.warn(format!("resumed: {earlier} compared before, on an engine with the same build, greeting and files"));
        (book.untriaged, book.answers) = (untriaged, answers.into_iter().collect());
        // They are this run's own, and no earlier one's.
        book.earlier.saved.0.retain(|name, _| !standing.made.contains(name));
        Some(standing)
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub fn save(&mut self, standing: &Standing, book: &mut Book) {
        let (start, answers) = (Instant::now(), book.answers.clone().into_iter().collect());
        let stored = Stored {
            question: self.question,
            standing,
            run: RunRecord { seconds: book.seconds(), ..book.run.clone() },
            untriaged: book.untriaged.clone(),
            answers,
        };
        if let Err(error) =
            write_atomically(&self.file, serde_json::to_vec(&stored).unwrap_or_default())
        {
            book.run.warn(format!("it cannot be resumed: {error}"));
        }
        self.due = Instant::now() + SAVE_EVERY.max(20 * start.elapsed());
    }

    pub fn discard(&self) {
        // One that stays is refused by the next check, or gives it the same result.
        let _ = remove(&self.file);
    }
}
