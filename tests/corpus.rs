//! Each file of `corpus/` is a test: both crates must agree on it, and a case that has no stored
//! outcome must still have the outcome of its snapshot.

use std::path::Path;
use std::process::ExitCode;

use twinstep::laws::registry;

fn main() -> ExitCode {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    twinstep_harness::test_corpus_with(registry(), corpus, |file, outcomes| {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        insta::with_settings!({
            snapshot_path => file.parent().unwrap(),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!(name, outcomes) });
    })
}
