//! A run's excused failures, in groups. The earliest case of each stands for it, and is drawn.

use super::ledger::{Book, Ledger};
use crate::compare::failure::Failure;
use crate::compare::pair::Pair;
use crate::evidence::finding::Finding;
use crate::kind::origin::Origin;
use crate::pages::Page;
use crate::store::entry::Entry;
use crate::store::name_of;
use crate::triage::Triage;

/// Excused failures past so many groups are counted with an earlier one.
const MAX_EXCUSED_GROUPS: usize = 64;

impl Ledger {
    /// Lists a failure that is excused `by` something. It is counted if it was `seen` among the run's
    /// own cases, with this index and origin.
    pub fn excuse(
        &self,
        (triage, pair): (&Triage, Option<&Pair>),
        (entry, failure): (&Entry, &Failure),
        by: &str,
        seen: Option<(u64, &Origin)>,
    ) {
        let mut listed = Finding {
            kind: entry.case.kind_name().to_owned(),
            index: seen.map_or(0, |(index, _)| index),
            field: failure.field(),
            class: failure.class(),
            twin: failure.twin(),
            count: seen.is_some().into(),
            sources: seen.iter().map(|(_, origin)| origin.to_string()).collect(),
            summary: failure.summary(entry.logged_tick),
            known_as: Some(by.to_owned()),
            ..Finding::default()
        };
        if self.book().is_to_be_drawn(&listed) {
            let notice =
                format!("This failure is excused: it is just as in {}.", name_of(by.as_ref()));
            let page = || triage.draw(entry, failure, pair);
            listed.page = self.sketch(triage.files.out(), || {
                page().map(|it| Page { notices: [vec![notice], it.notices].concat(), ..it })
            });
        }
        let answer = failure.answer_to(&entry.case);
        let mut book = self.book();
        book.add_excused(listed);
        book.add_answers(None, answer);
    }
}

/// Which of two excused failures stands for their group: one of the run's own cases, and the earliest.
fn rank(failure: &Finding) -> (bool, u64) {
    (failure.count == 0, failure.index)
}

impl Book {
    /// Whether an excused failure may come to stand for its group.
    fn is_to_be_drawn(&mut self, failure: &Finding) -> bool {
        let (group, has_room) = (failure.excuse_group(), self.drawn.len() < MAX_EXCUSED_GROUPS);
        match self.drawn.iter_mut().find(|it| it.excuse_group() == group) {
            Some(first) if rank(failure) <= rank(first) && failure.count > 0 => {
                *first = failure.clone()
            }
            None if has_room => self.drawn.push(failure.clone()),
            _ => return false,
        }
        true
    }

    /// Lists an excused failure with those that are like it. The earliest case stands for all.
    pub fn add_excused(&mut self, failure: Finding) {
        let (groups, group) = (&mut self.run.known, failure.excuse_group());
        let is_full = groups.len() >= MAX_EXCUSED_GROUPS;
        let alike = groups.iter().position(|it| it.excuse_group() == group);
        match alike.or_else(|| groups.iter().rposition(|it| is_full && it.kind == failure.kind)) {
            Some(at) if rank(&failure) < rank(&groups[at]) && alike.is_some() => {
                groups[at] = Finding { count: groups[at].count + failure.count, ..failure };
            }
            Some(at) => groups[at].count += failure.count,
            None => groups.push(failure),
        }
    }
}
