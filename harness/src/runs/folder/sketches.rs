//! A *sketch* is the page of a failure that is no finding's shrunk case: one that is excused, one that
//! waits for triage, or a log's misses. It is kept only while a report links to it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::digest::Digest;
use crate::base::write::remove;
use crate::evidence::Evidence;
use crate::pages::Page;
use crate::pages::html::{check_ours, save_unasked};
use crate::store::{PAGES, name_of};

const PREFIX: &str = "seen-";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Saves `page` in the output folder, under a name that stands for what it holds. A failure stands
/// without its sketch.
pub fn save(out: &Path, page: Page) -> Option<PathBuf> {
    let html = page.in_report().html();
    let path = out.join(PAGES).join(format!("{PREFIX}{}.html", Digest::of(&html)));
    (path.is_file() || save_unasked(&path, html).is_ok()).then_some(path)
}

/// Removes the sketches that `evidence` does not name. Where other runs share the folder, it takes
/// only those that are the run's `own`, or a day old.
pub fn prune(out: &Path, evidence: &Evidence, own: Option<&BTreeSet<String>>) {
    let wanted = evidence.known_pages();
    for page in fs::read_dir(out.join(PAGES)).into_iter().flatten().flatten().map(|it| it.path()) {
        let name = name_of(&page);
        let is_spare = name.starts_with(PREFIX) && !wanted.contains(&name);
        let age = || page.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_spare && own.is_none_or(|own| own.contains(&name) || age() > Some(DAY)) {
            // A spare page that stays does no harm.
            let _ = check_ours(&page).and_then(|()| remove(&page));
        }
    }
}
