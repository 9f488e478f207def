//! From an audit's counts to its record, with each group of misses saved as a finding.

use std::cmp::Reverse;

use itertools::Itertools;

use super::outcome::{Audit, AuditFinding};
use super::stretch::{Judge, answer};
use super::tally::{Cause, Group, Tally};
use crate::base::digest::Digest;
use crate::base::text::one_line;
use crate::evidence::class::Class;
use crate::evidence::finding::Finding;
use crate::evidence::run::Plan;
use crate::evidence::tally::KindTally;
use crate::runs::folder::ledger::Ledger;
use crate::store::entry::Entry;
use crate::store::read::in_memory;
use crate::triage::files::FindingFiles;

/// Only an audit that `is_whole` shrinks the engine's case, and can say what it has not seen.
pub fn record(audit: &mut Audit, ledger: &Ledger, judge: &Judge, tally: Tally, is_whole: bool) {
    let (gate, kind) = (judge.gate, judge.format.kind().name);
    let (files, mut findings) = (FindingFiles::new(&gate.out), Vec::new());
    let order =
        |(cause, it): &(Cause, Group)| (cause.miss.is_some(), Reverse(it.count), it.first.order);
    for (cause, mut group) in tally.groups.into_iter().sorted_by_key(order) {
        let (mut finding, mut class) = (described(&cause, &group), Class::Divergence);
        if cause.excused_by.is_some() {
            ledger.book().add_answers(None, group.answers);
            audit.known.push(finding);
            continue;
        }
        let (ending, text) = match group.first.id.filter(|_| finding.is_miss()) {
            Some(id) => {
                let text = judge.format.excerpt(&group.first.case, id, &group.first.place);
                group.answers.extend(answers_in(judge, &text));
                (".jsonl", text)
            }
            None => {
                let entry = Entry::from(group.first.case.clone());
                let shrunk = is_whole.then(|| gate.shrink(&entry).ok()).flatten().flatten();
                if let Some(shrunk) = &shrunk {
                    class = shrunk.finding.class;
                    (finding.class, finding.summary) =
                        (class.to_string(), shrunk.finding.summary.clone());
                }
                (".json", shrunk.map_or(entry, |it| it.entry).to_text())
            }
        };
        finding.file = files.save_text(&finding.cause, ending, &text);
        ledger.book().add_answers(Some(findings.len()), group.answers);
        findings.push(as_recorded(&finding, kind, class));
        audit.findings.push(finding);
    }

    let mut book = ledger.book();
    book.set_findings(&findings);
    let run = &mut book.run;
    run.known = audit.known.iter().map(|it| as_recorded(it, kind, Class::Divergence)).collect();
    run.errors.extend(audit.errors.drain(..).chain(files.take_errors()));
    run.shortfalls.append(&mut audit.shortfalls);
    audit.warnings.drain(..).for_each(|warning| run.warn(warning));
    run.passed_over = tally.passed_over;
    run.tallies = vec![KindTally { kind: kind.to_owned(), ..tally.engine }];
    if let Plan::Audit(audited) = &mut run.plan {
        (audited.exact, audited.judged) = (audit.exact, audit.judged);
        audited.left_out.clone_from(&audit.left_out);
        audited.not_judged = audit.not_judged.values().sum();
        audited.excused = audit.known.iter().filter(|it| it.is_miss()).map(|it| it.count).sum();
    }
    if is_whole {
        let named = gate.terms.fields.iter().flatten();
        run.unmet_fields = named.filter(|name| audit.left_out.contains(name)).cloned().collect();
        let is_seen =
            |place: &&str| audit.known.iter().any(|it| it.known_as.as_deref() == Some(place));
        let known = gate.known_answers.answers.values().map(|place| &**place).unique().sorted();
        audit.mended = known.filter(|place| !is_seen(place)).map(str::to_owned).collect();
        for name in gate.excepted.iter().filter(|name| !tally.excepted.contains(*name)) {
            run.warn(format!(
                "--except names `{}`, which no log labels a unit-tick with",
                one_line(name, 60)
            ));
        }
    }
}

/// The misses of a saved excerpt, which are known wherever its finding is.
fn answers_in(judge: &Judge, excerpt: &str) -> Vec<Digest> {
    let mut answers = Vec::new();
    for located in in_memory(&judge.gate.registry, excerpt.into()).flatten() {
        let case = &located.entry.case;
        let about = judge.format.excerpted_unit(case);
        for unit in judge
            .format
            .judge(case)
            .1
            .into_iter()
            .filter(|unit| about.is_none_or(|id| id == unit.id))
        {
            answers.extend(
                judge
                    .blame(&unit)
                    .map(|(_, miss)| answer(Digest::of(case.canonical_json()), unit.id, miss)),
            );
        }
    }
    answers
}

fn described(cause: &Cause, Group { count, first, .. }: &Group) -> AuditFinding {
    AuditFinding {
        class: cause.miss.map_or(Class::Divergence.to_string(), |_| AuditFinding::MISS.to_owned()),
        cause: cause.miss.unwrap_or("the engine and the reference").to_owned(),
        count: *count,
        tick: first.tick,
        id: first.id,
        field: first.field.clone(),
        summary: first.summary.clone(),
        seen_in: first.place.clone(),
        file: None,
        known_as: cause.excused_by.as_deref().map(str::to_owned),
    }
}

/// `class` is that of the engine's failure, if it is no miss.
fn as_recorded(finding: &AuditFinding, kind: &str, class: Class) -> Finding {
    Finding {
        kind: kind.to_owned(),
        class: if finding.is_miss() { Class::Recording } else { class },
        index: finding.tick,
        field: finding.field.clone(),
        count: finding.count,
        sources: vec![finding.seen_in.clone()],
        summary: format!("{}: {}", finding.cause, finding.summary),
        file: finding.file.clone(),
        known_as: finding.known_as.clone(),
        ..Finding::default()
    }
}
