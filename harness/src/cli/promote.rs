//! `promote`: from a finding to a regression test.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::args::Promote;
use super::console::{self, Console};
use crate::base::error::{Error, Status};
use crate::base::text::printable;
use crate::base::write::{fingerprint, write_atomically};
use crate::model::store::entry::Entry;
use crate::runs::gate::Gate;

const CORPUS: &str = "corpus";
const MAX_NAME_BYTES: usize = 60;

pub fn promote(gate: Gate, args: Promote, console: &Console) -> Result<Status, Error> {
    let gate = args.case.apply(gate)?;
    let mut entry = gate.pick(&args.case.file)?;
    entry.note = args.note.or(entry.note);
    let name = name_of(&entry, args.name.as_deref());
    // A snapshot is always of the built-in law.
    let is_of_program = gate.against.is_some() || entry.author.is_some();
    let (file, then) = match args.to.as_deref().or(is_of_program.then_some(Path::new(CORPUS))) {
        Some(folder) => {
            let is_made = entry.author.is_some() && gate.against.is_none();
            let vector = if is_made { entry } else { gate.vector_maker()?.vector(entry)? };
            (
                save(folder, &name, "jsonl", &vector.to_lines())?,
                "`replay` on its folder now runs it",
            )
        }
        None => {
            let file = save(Path::new(CORPUS), &name, "json", &entry.bare().to_text())?;
            // In insta's format, so that the new test passes without a review step.
            let snapshot = format!("---\nsource: tests/corpus.rs\n---\n{}\n", entry.snapshot());
            write_atomically(&file.with_extension("snap"), &snapshot)?;
            (file, "`cargo test` now runs it")
        }
    };
    console.clear();
    if args.case.json {
        console::print_json(&json!({ "file": file.to_string_lossy() }))?;
    } else {
        console::print(printable(&format!("wrote {}; {then}", file.display())))?;
    }
    Ok(Status::Agreed)
}

/// Letters, digits and hyphens only, whatever the note holds.
fn name_of(entry: &Entry, chosen: Option<&str>) -> String {
    let kind = entry.case.kind_name();
    let from_note = || format!("{kind} {}", entry.note.as_deref().unwrap_or_default());
    let slug = slug::slugify(chosen.map_or_else(from_note, str::to_owned));
    let mut length = 0;
    let fits = |word: &&str| {
        length += word.len() + 1;
        length <= MAX_NAME_BYTES
    };
    let name = slug.split('-').dedup().take_while(fits).join("-");
    if name.is_empty() { slug::slugify(kind) } else { name }
}

/// Never replaces another test: a name that is taken gets a suffix.
fn save(folder: &Path, name: &str, extension: &str, text: &str) -> Result<PathBuf, Error> {
    let mut path = folder.join(format!("{name}.{extension}"));
    if std::fs::read(&path).is_ok_and(|present| present != text.as_bytes()) {
        path.set_file_name(format!("{name}-{}.{extension}", fingerprint(text)));
    }
    write_atomically(&path, text).map(|()| path)
}
