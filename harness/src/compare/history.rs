//! Giving both sides cases for the state that this leaves in them, and not for their answers.

use super::failure::Failure;
use super::in_flight::UnderWay;
use super::pair::Pair;
use crate::base::error::Error;
use crate::kind::case::Case;
use crate::store::entry::Entry;
use crate::subjects::fault::Side;
use crate::subjects::reply::Reply;
use crate::subjects::running::NoOutcome;

impl Pair {
    /// What `read` makes of the engine's frames for a stored case. See [`Running::read`].
    #[cfg(feature = "cli")]
    pub fn read_after_history<T>(
        &mut self,
        entry: &Entry,
        read: impl FnOnce(crate::kind::case::Frames) -> T,
    ) -> Result<Result<(T, Option<crate::subjects::fault::Fault>), NoOutcome>, Error> {
        if let Some((_, Failure::Fault(_, fault))) = self.play(entry, false)? {
            return Ok(Err(NoOutcome::Failed(fault)));
        }
        self.relayed()?;
        self.engine.read(&entry.case, read)
    }

    /// Has fresh sides work through the entry's history, for the state that this leaves in them, and
    /// sends its case in one batch with the last of it. The answers are not compared. If a side does
    /// not get through, this gives the case's place and why.
    pub fn play(
        &mut self,
        entry: &Entry,
        needs_reference: bool,
    ) -> Result<Option<(usize, Failure)>, Error> {
        const SENT_AHEAD: usize = 256;
        if entry.history.is_empty() {
            return Ok(None);
        }
        self.reset();
        let (ahead, mut played) = (self.batch().map_or(SENT_AHEAD, |batch| batch.max(2) - 1), 0);
        for cases in entry.history.rchunks(ahead).rev() {
            cases.iter().for_each(|case| self.send_case(case, entry.author.is_none()));
            if played + cases.len() == entry.history.len() {
                self.send_case(&entry.case, needs_reference);
            }
            if let Some((at, failure)) = self.discard(cases)? {
                return Ok(Some((played + at, failure)));
            }
            played += cases.len();
        }
        Ok(None)
    }

    /// Reads the answers to `cases`, which have been sent. At a fault it starts afresh, and says where.
    pub(super) fn discard<'a>(
        &mut self,
        cases: impl IntoIterator<Item = &'a Case>,
    ) -> Result<Option<(usize, Failure)>, Error> {
        for (at, case) in cases.into_iter().enumerate() {
            if case.is_game() {
                // Its twins leave their state too.
                self.play_twins(&case.clone().into(), None, true)?;
                continue;
            }
            let (side, fault) = match self.relayed()? {
                Some(Reply::Unsupported(_)) => continue,
                Some(Reply::Failed(fault) | Reply::Frames(_, Some(fault))) => {
                    (Side::Reference, fault)
                }
                None | Some(Reply::Frames(_, None)) => {
                    let _busy = self
                        .in_flight
                        .as_deref()
                        .map(|in_flight| in_flight.begin(UnderWay::Case(case.clone())));
                    match self.engine.read(case, |frames| frames.count())? {
                        Ok((_, Some(fault))) | Err(NoOutcome::Failed(fault)) => {
                            (Side::Engine, fault)
                        }
                        _ => continue,
                    }
                }
            };
            self.reset();
            return Ok(Some((at, Failure::Fault(side, fault))));
        }
        Ok(None)
    }
}
