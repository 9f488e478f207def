//! Joining the folders of several campaigns or checks.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::folder::record::Record;
use super::folder::saved::{add_unrecorded, forget_deleted};
use super::folder::{Folder, POOL, RenderReport, sketches};
use super::gate::Gate;
use crate::base::digest::fingerprint;
use crate::base::error::Error;
use crate::base::write::write_atomically;
use crate::evidence::run::{Ending, Plan, RunRecord};
use crate::evidence::summary::Summary;
use crate::evidence::{Claim, Evidence};
use crate::store::read::{CAMPAIGN_FILE, SUMMARY_FILE, walk};
use crate::store::{ANSWERS, FINDINGS, PAGES, REPORT, answers};

impl Gate {
    /// The merge of those `folders` that can be read, and why the others cannot.
    ///
    /// It passes on their runs alone. Of what the output folder knew, only the failures are kept.
    pub(crate) fn join_folders(
        &self,
        folders: impl IntoIterator<Item: AsRef<Path>>,
        render: RenderReport,
    ) -> Result<(Summary, Vec<Error>), Error> {
        let warn = |warning| self.progress.announce(&format!("warning: {warning}"));
        let folders = Vec::from_iter(folders.into_iter().map(|folder| folder.as_ref().to_owned()));
        let take = || Folder::take(&self.out, CAMPAIGN_FILE, false, &warn);
        let mut taken = Folder::is_in_use(&self.out).then(take).transpose()?;
        let is_given =
            folders.iter().any(|it| it.canonicalize().ok() == self.out.canonicalize().ok());
        if let Some((out, record)) = taken.as_mut().filter(|_| !is_given) {
            // Reading may take long, and the last verdict must not outlive a kill.
            let mut past = record.clone();
            past.evidence.supersede_all();
            out.save(past, Claim::Merge, render)?;
        }
        let (mut whole, mut read, mut refusals) = (Evidence::default(), Vec::new(), Vec::new());
        for folder in folders {
            match self.read_folder(&folder, &warn) {
                Ok(part) => {
                    whole.join(part);
                    whole.sum_the_finished();
                    read.push(folder);
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
        if read.is_empty() && !refusals.is_empty() && taken.is_none() {
            return Err(refusals.remove(0));
        }
        let (mut out, Record { evidence: mut own, cursor }) = taken.map_or_else(take, Ok)?;
        let given = HashSet::<_>::from_iter(whole.runs.values().flat_map(RunRecord::ids));
        own.runs.retain(|_, run| !run.ids().iter().all(|id| given.contains(id)));
        own.supersede_all();
        forget_deleted(&mut own, &self.out, true);
        whole.join(Evidence { saved: own.saved, builds: own.builds, ..Evidence::default() });
        whole.relocate(&self.out.join(FINDINGS));
        refusals.extend(add_unrecorded(&mut whole, &self.out, &self.registry, &warn).err());
        refusals.extend(self.copy_files(&read, &warn).err());

        let mut summary = whole.summary(Claim::Merge);
        summary.errors.extend(refusals.iter().map(Error::to_string));
        // So that a merge of this merge does not pass either.
        refusals.iter().for_each(|refusal| whole.join(Evidence::of(unread(refusal))));
        let record = Record { evidence: whole, cursor };
        out.write(&record, &summary, render)?;
        sketches::prune(&self.out, &record.evidence, None);
        Ok((Summary { report: Some(self.out.join(REPORT)), ..summary }, refusals))
    }

    /// All that `folder` knows: its record, and the saved cases that this does not name.
    fn read_folder(&self, folder: &Path, warn: &dyn Fn(String)) -> Result<Evidence, Error> {
        let mut evidence = Record::load(folder, warn)?.evidence;
        if evidence.current().next().is_none() {
            let problem = format!(
                "no {CAMPAIGN_FILE} or {SUMMARY_FILE} with a run in it: expected the --out of `fuzz` or `check`"
            );
            return Err(Error::input(folder.display(), problem));
        }
        add_unrecorded(&mut evidence, folder, &self.registry, warn).map(|()| evidence)
    }

    fn copy_files(&self, folders: &[PathBuf], warn: &dyn Fn(String)) -> Result<(), Error> {
        for (folder, inner) in folders.iter().cartesian_product([FINDINGS, POOL, PAGES]) {
            let from = folder.join(inner);
            for file in from.is_dir().then(|| walk(&from, |_| {})).into_iter().flatten() {
                self.watch().go_on()?;
                let read =
                    file.and_then(|file| Ok((fs::read(&file).map_err(Error::io(&file))?, file)));
                let Ok((bytes, file)) =
                    read.inspect_err(|error| warn(format!("not copied: {error}")))
                else {
                    continue;
                };
                // Files are named by what they hold, so one that is there is the same, or is the user's.
                let copy = self.out.join(inner).join(file.strip_prefix(&from).unwrap_or(&file));
                if !file.ends_with(ANSWERS)
                    && !copy.metadata().is_ok_and(|present| present.len() > 0)
                {
                    write_atomically(&copy, bytes)?;
                }
            }
        }
        let all = folders.iter().map(|folder| answers::read(&folder.join(FINDINGS)));
        let all: Vec<_> = all.flatten_ok().try_collect()?;
        answers::write(&self.out.join(FINDINGS), &all.into_iter().sorted().dedup().collect_vec())
    }
}

/// What stands in the record for a folder that could not be read.
fn unread(refusal: &Error) -> RunRecord {
    let why = refusal.to_string();
    let id = format!("unread {}", fingerprint(&why));
    RunRecord {
        id,
        plan: Plan::Joined(Vec::new()),
        ending: Ending::Stopped(why),
        ..RunRecord::default()
    }
}
