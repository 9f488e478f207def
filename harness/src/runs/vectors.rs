//! Outcomes with no comparison: the engine's, or the reference's as vectors.

use std::sync::Arc;

use super::gate::Gate;
use crate::base::error::Error;
use crate::kind::case::Frames;
use crate::store::entry::{Author, Entry};
use crate::store::outcome::write_outcome;
use crate::subjects::fault::Side;
use crate::subjects::protocol::Greeting;
use crate::subjects::reply::Reply;
use crate::subjects::running::{NoOutcome, Running};

/// How many cases go ahead to a program that does not ask for batches.
const SENT_AHEAD: usize = 32;

/// The reference, as a source of outcomes.
pub struct VectorMaker {
    reference: Running,
    /// `None` for the kinds' own reference.
    author: Option<Arc<Author>>,
}

impl Gate {
    /// The engine's outcome for one case, as JSON. An interruption ends it between two frames.
    pub fn outcome(&self, entry: &Entry) -> Result<String, Error> {
        let (watch, mut text) = (self.watch(), Vec::new());
        let write = |frames: Frames| {
            let frames = frames.take_while(|_| !watch.is_over());
            write_outcome(&mut text, entry.case.kind(), frames, "").expect("memory takes any text")
        };
        let answered = self.start_sides()?.read_after_history(entry, write)?;
        watch.go_on()?;
        answered.map_err(|lack| Error::Unverified(lack.describe(Side::Engine)))?;
        Ok(String::from_utf8(text).expect("JSON is text"))
    }

    pub(crate) fn vector_maker(&self) -> Result<VectorMaker, Error> {
        let program = self.start_reference(&self.watch())?;
        let author = |it: &Running| {
            Arc::new(Author { name: it.greeting.name.clone(), fields: it.greeting.fields.clone() })
        };
        Ok(VectorMaker {
            author: program.as_ref().map(author),
            reference: program.unwrap_or_else(Running::own_reference),
        })
    }
}

impl VectorMaker {
    pub fn greeting(&self) -> &Greeting {
        &self.reference.greeting
    }

    /// How many entries it likes at once.
    pub fn batch(&self) -> usize {
        self.greeting().batch.unwrap_or(SENT_AHEAD)
    }

    /// Each entry as a vector, or why the reference has no outcome for it.
    pub fn vectors(
        &mut self,
        entries: Vec<Entry>,
    ) -> impl Iterator<Item = Result<Result<Entry, NoOutcome>, Error>> {
        entries.iter().for_each(|entry| self.reference.send(&entry.case));
        entries.into_iter().map(|entry| {
            Ok(match self.reference.reply(&entry.case)? {
                Reply::Frames(frames, _) => {
                    Ok(Entry { outcome: Some(frames), author: self.author.clone(), ..entry.bare() })
                }
                Reply::Unsupported(why) => Err(NoOutcome::Unsupported(why)),
                Reply::Failed(fault) => Err(NoOutcome::Failed(fault)),
            })
        })
    }

    /// The entry as a vector.
    pub fn vector(&mut self, entry: Entry) -> Result<Entry, Error> {
        let made = self.vectors(vec![entry]).next().expect("each entry has an answer")?;
        made.map_err(|lack| Error::Unverified(lack.describe(Side::Reference)))
    }
}
