//! From an audit's groups of misses to its findings: saved in files, or known already.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::outcome::{Audit, AuditFinding};
use super::stretch::Judge;
use super::tally::{Group, Tally};
use crate::base::error::Error;
use crate::base::write::{fingerprint, write_atomically};
use crate::model::store::FINDINGS;
use crate::model::store::entry::Entry;
use crate::model::store::read::entries;
use crate::runs::gate::Gate;

/// The causes of known misses, each with where one such miss is saved.
#[derive(Default)]
pub struct Known(BTreeMap<&'static str, String>);

impl Known {
    pub fn learn(gate: &Gate, judge: &Judge) -> Result<Self, Error> {
        let (kind, mut known) = (judge.format.kind(), Self::default());
        for located in gate.known.iter().flat_map(|path| entries(&gate.registry, path, &[])) {
            let located = located?;
            let case = &located.entry.case;
            if case.kind_name() != kind.name {
                continue;
            }
            let (about, (_, units)) = (judge.format.excerpted_unit(case), judge.format.judge(case));
            let units = units.iter().filter(|unit| about.is_none_or(|id| id == unit.id));
            for (blame, _) in units.filter_map(|unit| judge.blame(unit)) {
                known.0.entry(blame.cause).or_insert_with(|| located.place.clone());
            }
        }
        Ok(known)
    }
}

/// Gives the audit a finding for each group. Only an audit that `is_whole` shrinks the engine's case,
/// and can say that a known miss is gone.
pub fn add(
    audit: &mut Audit,
    gate: &Gate,
    judge: &Judge,
    tally: Tally,
    known: &Known,
    is_whole: bool,
) {
    let unseen = known.0.iter().filter(|(cause, _)| is_whole && !tally.misses.contains_key(*cause));
    audit.mended = unseen.map(|(_, place)| place.clone()).collect();
    if let Some(group) = tally.engine_failures {
        let entry = Entry::from(group.first.case.clone());
        let shrunk = is_whole.then(|| gate.shrink(&entry).ok()).flatten().flatten();
        let mut finding = described("divergence", "the engine and the reference", &group);
        let class =
            shrunk.as_ref().map(|it| (it.finding.class.clone(), it.finding.summary.clone()));
        (finding.class, finding.summary) = class.unwrap_or((finding.class, finding.summary));
        let text = shrunk.map_or(entry, |it| it.entry).to_text();
        save(audit, gate, finding, "json", &text);
    }
    let groups =
        tally.misses.into_iter().sorted_by_key(|(_, it)| (Reverse(it.count), it.first.order));
    for (cause, group) in groups {
        let finding = described(AuditFinding::MISS, cause, &group);
        match (known.0.get(cause), group.first.id) {
            (None, Some(id)) => {
                let text = judge.format.excerpt(&group.first.case, id, &group.first.place);
                save(audit, gate, finding, "jsonl", &text);
            }
            (known_as, _) => {
                audit.known.push(AuditFinding { known_as: known_as.cloned(), ..finding })
            }
        }
    }
}

fn described(class: &str, cause: &str, Group { count, first }: &Group) -> AuditFinding {
    AuditFinding {
        class: class.to_owned(),
        cause: cause.to_owned(),
        count: *count,
        tick: first.tick,
        id: first.id,
        field: first.field.clone(),
        summary: first.summary.clone(),
        seen_in: first.place.clone(),
        file: None,
        known_as: None,
    }
}

fn save(audit: &mut Audit, gate: &Gate, finding: AuditFinding, extension: &str, text: &str) {
    let name = format!("{}-{}.{extension}", slug::slugify(&finding.cause), fingerprint(text));
    let file: PathBuf = gate.out.join(FINDINGS).join(name);
    let saved = write_atomically(&file, text).map_err(|error| audit.errors.push(error.to_string()));
    audit.findings.push(AuditFinding { file: saved.ok().map(|()| file), ..finding });
}
