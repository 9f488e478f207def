//! Joining the folders of several campaigns or checks.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::folder::record::Record;
use super::folder::{Lock, POOL, case_files, load_or_warn, strays};
use super::gate::Gate;
use crate::base::error::Error;
use crate::base::write::{fingerprint, remove, write_atomically};
use crate::model::evidence::{Claim, Evidence};
use crate::model::store::read::{CAMPAIGN_FILE, SUMMARY_FILE, files_in};
use crate::model::store::{FINDINGS, PAGES, name_of};
use crate::model::summary::Summary;

/// The merge of the folders that can be read.
pub struct Merged {
    pub summary: Summary,
    /// Why the others cannot.
    pub refusals: Vec<Error>,
    /// Keeps other runs out of the folder until its report is written.
    pub lock: Lock,
}

impl Gate {
    pub(crate) fn join_folders(
        &self,
        folders: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Merged, Error> {
        let warn = |warning| self.progress.announce(&format!("warning: {warning}"));
        let read = |folder: &Path| Ok((folder.to_owned(), read_folder(folder, &warn)?));
        let (parts, mut refusals): (Vec<_>, Vec<_>) =
            folders.into_iter().map(|folder| read(folder.as_ref())).partition_result();
        if parts.is_empty() && !refusals.is_empty() && !self.out.join(CAMPAIGN_FILE).exists() {
            return Err(refusals.remove(0));
        }
        let lock = Lock::take(&self.out)?;
        let mut whole = Record::load(&self.out, CAMPAIGN_FILE, &warn)?.unwrap_or_default();
        remove(&self.report_path())?;
        // The folder's own strays count too, but not what a check there has a record of.
        let mut known = load_or_warn(&self.out, SUMMARY_FILE, &warn);
        known.join(whole.evidence.clone());
        whole.evidence.strays.extend(strays(&self.out, &known, &warn)?);
        let mut folders = Vec::new();
        for (folder, mut part) in parts {
            if whole.evidence.has_runs_of(&part) {
                self.progress
                    .announce(&format!("{}: its cases are counted already", folder.display()));
            }
            part.relocate(&self.out.join(FINDINGS));
            whole.evidence.join(part);
            folders.push(folder);
        }
        let mut summary = whole.evidence.summary(Claim::Merge);
        summary.errors.extend(refusals.iter().map(Error::to_string));
        // The record goes first here, or a kill would leave copies that look like untriaged failures.
        whole.save(&self.out, CAMPAIGN_FILE, &summary)?;
        for (folder, inner) in folders.iter().cartesian_product([FINDINGS, POOL]) {
            let from = folder.join(inner);
            self.copy(case_files(&from), &from, &self.out.join(inner), &warn)?;
        }
        for pages in folders.iter().map(|folder| folder.join(PAGES)).filter(|it| it.is_dir()) {
            self.copy(files_in(&pages, vec!["html"]), &pages, &self.out.join(PAGES), &warn)?;
        }
        Ok(Merged { summary, refusals, lock })
    }

    fn copy(
        &self,
        files: impl Iterator<Item = Result<PathBuf, Error>>,
        from: &Path,
        to: &Path,
        warn: &dyn Fn(String),
    ) -> Result<(), Error> {
        for file in files {
            self.watch().go_on()?;
            let read = file.and_then(|file| Ok((fs::read(&file).map_err(Error::io(&file))?, file)));
            let Ok((bytes, file)) = read.inspect_err(|error| warn(format!("not copied: {error}")))
            else {
                continue;
            };
            // Files are named by what they hold, so one is replaced only where it is damaged.
            let copy = to.join(file.strip_prefix(from).unwrap_or(&file));
            let is_sound = name_of(&file).contains(&fingerprint(&bytes));
            if fs::read(&copy).ok().is_none_or(|present| is_sound && present != bytes) {
                write_atomically(&copy, bytes)?;
            }
        }
        Ok(())
    }
}

/// All that `folder` knows: its records, and the saved cases that they do not name.
fn read_folder(folder: &Path, warn: &dyn Fn(String)) -> Result<Evidence, Error> {
    let records = [CAMPAIGN_FILE, SUMMARY_FILE].map(|name| Record::load(folder, name, warn));
    let records: Vec<_> = records.into_iter().flatten_ok().try_collect()?;
    if records.is_empty() {
        let problem = format!(
            "no {CAMPAIGN_FILE} or {SUMMARY_FILE}: expected the --out of `fuzz` or `check`"
        );
        return Err(Error::input(folder.display(), problem));
    }
    let mut whole = Evidence::default();
    records.into_iter().for_each(|record| whole.join(record.evidence));
    whole.strays.extend(strays(folder, &whole, warn)?);
    Ok(whole)
}
