//! Each file of `corpus/` is a test: both crates must agree on it, and a case that has no stored
//! outcome must still have the outcome of its snapshot.

use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use twinstep::laws::registry;
use twinstep::{Entry, Gate};
use walkdir::WalkDir;

fn main() -> ExitCode {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let found = WalkDir::new(&corpus).sort_by_file_name().into_iter();
    let files = found.map(|found| found.expect("corpus/ can be read").into_path());
    let trials: Vec<_> = files
        .filter(|file| file.extension().is_some_and(|e| e == "json" || e == "jsonl"))
        .map(|file| {
            let name = file.strip_prefix(&corpus).unwrap().display().to_string();
            Trial::test(name, move || holds(&file))
        })
        .collect();
    assert!(!trials.is_empty(), "corpus/ holds no case");
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn holds(file: &Path) -> Result<(), Failed> {
    let out = tempfile::tempdir()?;
    Gate::new(registry()).jobs(1).out(out.path()).replay([file])?.assert_agreed();

    let entries: Vec<Entry> = registry().read(file).collect::<Result<_, _>>()?;
    let outcomes: Vec<_> =
        entries.iter().filter(|e| !e.has_outcome()).map(Entry::snapshot).collect();
    if !outcomes.is_empty() {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        insta::with_settings!({
            snapshot_path => file.parent().unwrap(),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!(name, outcomes.join("\n")) });
    }
    Ok(())
}
