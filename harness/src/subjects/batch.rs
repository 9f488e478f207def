//! How many cases a batched program gets next, and finding the one that stopped a batch.

use super::fault::Fault;
use super::reply::Reply;

pub struct Batching {
    most: usize,
    /// After a fault it starts again at 1 and doubles, since halving a full batch is dear.
    size: usize,
    search: Option<Search>,
}

/// The search for the case behind a fault, among the first of the unanswered cases.
struct Search {
    suspects: usize,
    /// Whether the first has been tried alone. That finds a program that answers as it goes, and one
    /// that answers nothing, in one step.
    has_tried_first: bool,
    fault: Fault,
    /// The size of the smallest batch that has had the fault.
    batch: usize,
}

impl Batching {
    pub fn new(most: usize) -> Self {
        Self { most, size: most, search: None }
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub fn next_size(&self, waiting: usize) -> usize {
        match &self.search {
            Some(search) if search.has_tried_first => search.suspects.div_ceil(2),
            Some(_) => 1,
            None => self.size.min(waiting),
        }
    }

    pub fn went_well(&mut self) {
        self.size = self.most.min(self.size * 2);
    }

    /// Hears that a batch of `batch` cases ended in `fault`, with `suspects` of them unanswered.
    pub fn suspect(&mut self, suspects: usize, batch: usize, fault: Fault) {
        let has_tried_first = self.is_searching() && suspects == batch;
        // Only the first batch was waited for long enough to tell slow from hung.
        let fault = self.search.take().map_or(fault, |search| search.fault);
        self.search = Some(Search { suspects, has_tried_first, fault, batch });
    }

    /// Hears of the next case's answer, and gives the answer that stands. If no part of a batch fails
    /// on its own, the batch's fault goes to its last case, whose history the others then are.
    pub fn answered(&mut self, reply: Reply) -> Reply {
        if reply.fault().is_some() {
            (self.search, self.size) = (None, 1);
        }
        let Some(search) = &mut self.search else { return reply };
        (search.suspects, search.has_tried_first) = (search.suspects - 1, true);
        match self.search.take_if(|search| search.suspects == 0) {
            None => reply,
            Some(Search { mut fault, batch, .. }) => {
                fault.detail += &format!("; in a batch of {batch}, whose parts do not fail so");
                Reply::Failed(fault)
            }
        }
    }
}
