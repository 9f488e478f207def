//! A test for each file of a folder of cases.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use itertools::Itertools;
use libtest_mimic::{Arguments, Failed, Trial};

use crate::base::documents::read_text;
use crate::kind::registry::Registry;
use crate::runs::folder::case_files;
use crate::runs::gate::Gate;
use crate::store::entry::Entry;

/// The `main` of a test target with `harness = false`. Each file of cases under `folder` becomes a
/// test, which replays it. Where `promote` has left a `.snap` beside it, the reference must still
/// give that outcome. A folder with no such file fails. It needs the feature `corpus`.
pub fn test_corpus(registry: Registry, folder: impl AsRef<Path>) -> ExitCode {
    test_corpus_with(registry, folder, |file, outcomes| {
        let path = file.with_extension("snap");
        if fs::exists(&path).unwrap_or(true) {
            let text = read_text(&path).unwrap_or_else(|error| panic!("{error}"));
            let stored = text.splitn(3, "---").last().unwrap_or_default();
            let is_same = stored.trim().lines().eq(outcomes.lines());
            assert!(
                is_same,
                "{} has another outcome than the reference:\n{outcomes}",
                path.display()
            );
        }
    })
}

/// Like [`test_corpus`], for a snapshot library such as insta. `check_snapshot` gets each file, and
/// the reference's outcomes of those of its cases that have none stored. It panics to fail the test.
pub fn test_corpus_with(
    registry: Registry,
    folder: impl AsRef<Path>,
    check_snapshot: fn(&Path, &str),
) -> ExitCode {
    let folder = folder.as_ref();
    let failing = |why: String| Trial::test(folder.display().to_string(), || Err(why.into()));
    let trials = case_files(folder).map(|file| match file {
        Ok(file) => {
            let name = file.strip_prefix(folder).unwrap_or(&file).display().to_string();
            let registry = registry.clone();
            Trial::test(name, move || holds(&registry, &file, check_snapshot))
        }
        Err(error) => failing(error.to_string()),
    });
    let trials = trials.pad_using(1, |_| failing("it holds no file of cases".to_owned()));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn holds(registry: &Registry, file: &Path, check_snapshot: fn(&Path, &str)) -> Result<(), Failed> {
    Gate::new(registry.clone()).jobs(1).replay([file])?.assert_agreed();
    let cases = registry.read(file).filter_ok(|entry| !entry.has_outcome());
    let outcomes: Vec<_> = cases.map_ok(|entry| Entry::snapshot(&entry)).try_collect()?;
    if !outcomes.is_empty() {
        check_snapshot(file, &outcomes.join("\n"));
    }
    Ok(())
}
