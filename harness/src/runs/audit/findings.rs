//! Saving an audit's findings, and drawing its misses.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::take;

use itertools::Itertools;

use super::log_fields;
use super::outcome::{AuditFinding, Groupings};
use super::stretch::{Judge, answer};
use super::tally::{Cause, Example, Group, Tally};
use crate::base::digest::Digest;
use crate::base::panic::catch;
use crate::base::text::{one_line, some_of};
use crate::evidence::audit::{ListedMiss, by_value, field_names};
use crate::evidence::class::Class;
use crate::evidence::finding::Finding;
use crate::pages::Page;
use crate::runs::folder::ledger::Ledger;
use crate::store::entry::Entry;
use crate::store::read::in_memory;
use crate::subjects::engine::Wording;
use crate::triage::Triage;

/// Unless the user names them, a finding counts its misses by so many fields.
const MAX_GROUPINGS: usize = 6;

pub struct Saver<'a> {
    pub judge: Judge<'a>,
    pub ledger: &'a Ledger,
    pub triage: Triage<'a>,
    /// Only an audit that has come to its end takes the time to shrink a case, and to draw every miss.
    pub is_whole: bool,
}

impl Saver<'_> {
    /// Takes the misses that are listed, and gives each log a page with the ticks that have one.
    pub fn misses(&self, tally: &mut Tally) -> Vec<ListedMiss> {
        let (gate, mut listed) =
            (self.judge.gate, BTreeMap::from_iter(take(&mut tally.listed).into_items()));
        let drawn =
            take(&mut tally.drawn).into_items().filter(|(order, _)| listed.contains_key(order));
        let drawn = drawn.filter(|_| self.is_whole).collect_vec();
        for ticks in drawn
            .chunk_by(|(one, (header, _)), (next, (other, _))| (one.0, header) == (next.0, other))
        {
            let entries =
                ticks.iter().flat_map(|(_, (_, tick))| Entry::logged(tick.clone())).collect_vec();
            let title = &listed[&ticks[0].0][0].log;
            let page = self.ledger.sketch(&gate.out, || self.draw(title, &entries));
            for (order, _) in ticks {
                listed
                    .get_mut(order)
                    .into_iter()
                    .flatten()
                    .for_each(|miss| miss.page.clone_from(&page));
            }
        }
        listed.into_values().flatten().collect()
    }

    /// Puts the groups in the record, the engine's failure first and then the largest, and gives the
    /// findings and the excused ones.
    pub fn findings(
        &self,
        groups: BTreeMap<Cause, Group>,
        misses: &[ListedMiss],
    ) -> [Vec<AuditFinding>; 2] {
        let order = |(cause, it): &(Cause, Group)| {
            (cause.miss.is_some(), Reverse(it.count), it.first.order)
        };
        let (mut findings, mut known, mut recorded) = (Vec::new(), Vec::new(), Vec::new());
        for (cause, mut group) in groups.into_iter().sorted_by_key(order) {
            let is_own =
                |it: &&ListedMiss| Some(it.cause) == cause.miss && it.known_as == cause.excused_by;
            let by = self.groupings(&misses.iter().filter(is_own).collect_vec());
            let finding = self.save(self.described(&cause, &group, &by), &mut group);
            let (mut book, listed) =
                (self.ledger.book(), AuditFinding::new(&finding, &group.first, by));
            book.add_answers(cause.excused_by.is_none().then_some(findings.len()), group.answers);
            if cause.excused_by.is_some() {
                known.push(listed);
                book.run.known.push(finding);
            } else {
                findings.push(listed);
                recorded.push(finding);
            }
        }
        let mut book = self.ledger.book();
        book.set_findings(&recorded);
        book.run.errors.extend(self.triage.files.take_errors());
        [findings, known]
    }

    /// How many of `misses` have each value of the fields that were asked for, or else of those in words.
    fn groupings(&self, misses: &[&ListedMiss]) -> Groupings {
        let asked = &self.judge.gate.grouped_by;
        let is_wanted = |&(name, is_word): &(&str, bool)| match asked.is_empty() {
            true => is_word,
            false => asked.iter().any(|it| it == name),
        };
        let counts = |name| {
            by_value(misses, name)
                .into_iter()
                .map(|(value, all)| (value.to_owned(), all.len() as u64))
        };
        let names =
            field_names(misses).into_iter().filter(is_wanted).take(MAX_GROUPINGS.max(asked.len()));
        names.map(|(name, _)| (name.to_owned(), counts(name).collect())).collect()
    }

    fn described(
        &self,
        cause: &Cause,
        Group { count, first, .. }: &Group,
        by: &Groupings,
    ) -> Finding {
        let unit = first.id.map(|id| format!("unit {id} in ")).unwrap_or_default();
        let line = |(name, counts): (&String, &BTreeMap<String, u64>)| {
            let counts = counts.iter().sorted_by_key(|it| Reverse(it.1));
            format!(
                "by {name}: {}",
                some_of(counts.map(|(value, count)| format!("{value} ({count})")))
            )
        };
        Finding {
            kind: self.judge.format.kind().name.to_owned(),
            class: first.failure.as_ref().map_or(Class::Recording, |it| it.class()),
            cause: Some(cause.miss.unwrap_or("the engine and the reference").to_owned()),
            index: first.tick.tick,
            field: first.field.clone(),
            count: *count,
            sources: vec![format!(
                "{unit}tick {}, at {}",
                first.tick.tick,
                one_line(&first.place, 300)
            )],
            summary: first.summary.clone(),
            explanation: by.iter().map(line).collect(),
            known_as: cause.excused_by.as_deref().map(str::to_owned),
            ..Finding::default()
        }
    }

    /// The finding, with the page of the group's first failure, and its file unless it is excused.
    fn save(&self, mut finding: Finding, Group { first, answers, .. }: &mut Group) -> Finding {
        let (gate, files) = (self.judge.gate, &self.triage.files);
        let (ending, text, page) = match &first.failure {
            None => {
                let text = self.excerpt(first);
                let ticks =
                    in_memory(&gate.registry, text.clone().into()).flatten().map(|it| it.entry);
                let ticks = ticks.collect_vec();
                answers.extend(
                    ticks
                        .iter()
                        .filter(|_| finding.known_as.is_none())
                        .flat_map(|it| self.answers_in(it)),
                );
                (".jsonl", text, self.draw(&one_line(&first.place, 300), &ticks))
            }
            Some(failure) => {
                let (mut entry, mut failure) =
                    (Entry::from(first.tick.case.clone()), failure.clone());
                if self.is_whole
                    && finding.known_as.is_none()
                    && let Ok(Some(shrunk)) = gate.shrink(&entry)
                {
                    (finding.class, finding.summary) =
                        (shrunk.finding.class, shrunk.finding.summary);
                    (entry, failure) = (shrunk.entry, shrunk.failure);
                }
                (".json", entry.to_text(), self.triage.draw(&entry, &failure, None))
            }
        };
        if finding.known_as.is_some() {
            return Finding { page: self.ledger.sketch(&gate.out, || page), ..finding };
        }
        let file = files.save_text(finding.cause.as_deref().unwrap_or_default(), ending, &text);
        let page = file.as_ref().zip(page).and_then(|(file, page)| files.save_page(file, page));
        Finding { file, page, ..finding }.replayed_by(gate.replay_command(Wording::Runnable))
    }

    /// A kind's own drawing may panic, and the misses must stand.
    fn draw(&self, title: &str, ticks: &[Entry]) -> Option<Page> {
        ticks
            .first()
            .and_then(|_| catch(|| Page::of_log(title, ticks, &self.judge.gate.terms)).ok())
    }

    fn excerpt(&self, first: &Example) -> String {
        let (format, place) = (self.judge.format, one_line(&first.place, 4_096));
        let text = format.excerpt(&first.tick.case, first.id.unwrap_or_default(), &place);
        format
            .units_field()
            .map(|units| log_fields::restore(&text, &first.written, units))
            .unwrap_or(text)
    }

    /// The misses of a saved excerpt's tick, which are known wherever its finding is.
    fn answers_in(&self, Entry { case, .. }: &Entry) -> Vec<Digest> {
        let (judge, digest) = (&self.judge, Digest::of(case.canonical_json()));
        let (about, units) = (judge.format.excerpted_unit(case), judge.format.judge(case).1);
        let units = units.iter().filter(|unit| about.is_none_or(|id| id == unit.id));
        units.filter_map(|unit| Some(answer(digest, unit.id, judge.blame(unit)?.1))).collect()
    }
}
