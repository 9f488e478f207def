//! A program as the reference. It hears each case first, and the engine gets only those that it has
//! answered: a case that it declines may be invalid, and no engine need survive that.

use std::collections::VecDeque;

use crate::base::error::Error;
use crate::kind::case::Case;
use crate::subjects::reply::Reply;
use crate::subjects::running::Running;

/// The cases that have been sent ahead, on their way through the reference to the engine.
#[derive(Default)]
pub struct Relay {
    /// Those that the engine has not had, each with whether the reference has been asked.
    waiting: VecDeque<(Case, bool)>,
    /// What the reference said to those before them.
    heard: VecDeque<Option<Reply>>,
}

impl Relay {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.heard.is_empty()
    }

    /// Takes in a case, which goes to the `reference` if one is given.
    pub fn send(&mut self, case: &Case, reference: Option<&mut Running>) {
        self.waiting.push_back((case.clone(), reference.is_some()));
        reference.into_iter().for_each(|reference| reference.send(case));
    }

    /// The reference's reply to the next case, if it was asked. The engine has by then been sent all
    /// that the reference answered before its first fault, so that its batches are full too.
    pub fn next(
        &mut self,
        reference: &mut Running,
        engine: &mut Running,
    ) -> Result<Option<Reply>, Error> {
        let is_due = self.heard.is_empty();
        while is_due
            && !self.has_fault_ahead()
            && let Some((case, is_asked)) = self.waiting.pop_front()
        {
            let reply = is_asked.then(|| reference.reply(&case)).transpose()?;
            if matches!(reply, None | Some(Reply::Frames(..))) {
                engine.send(&case);
            }
            self.heard.push_back(reply);
        }
        Ok(self.heard.pop_front().flatten())
    }

    pub fn has_fault_ahead(&self) -> bool {
        matches!(self.heard.back(), Some(Some(reply)) if reply.fault().is_some())
    }
}
