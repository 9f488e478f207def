//! `promote`: from a finding to a regression test.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::args::Promote;
use super::console::{self, Console};
use crate::base::digest::{Digest, fingerprint};
use crate::base::error::{Error, Status};
use crate::base::text::{one_line, printable};
use crate::base::write::{place_for, refuse_unless_ours, write_atomically};
use crate::kind::game::GameTwin;
use crate::runs::gate::Gate;
use crate::store::entry::Entry;
use crate::subjects::engine::Wording;

const CORPUS: &str = "corpus";
const MAX_NAME_BYTES: usize = 60;

pub fn promote(gate: Gate, args: Promote, console: &Console) -> Result<Status, Error> {
    let gate = args.case.apply(gate)?;
    let mut entry = gate.pick(&args.case.file)?;
    // A game's own twins need no outcome, and a reference in this process is always at hand.
    let is_whole = entry.case.is_game()
        && entry.author.is_none()
        && match entry.case.script().twin {
            None | Some(GameTwin::Reference) => {
                gate.against.is_none()
                    && entry.found_on.as_ref().is_none_or(|it| it.reference().is_none())
            }
            Some(_) => true,
        };
    if !is_whole {
        refuse_another_reference(&gate, &entry)?;
    }
    entry.note = args.note.or(entry.note);
    let name = name_of(&entry, args.name.as_deref());
    // A snapshot is always of the built-in law.
    let is_of_program = gate.against.is_some() || entry.author.is_some();
    let (file, then) = match args.to.as_deref().or(is_of_program.then_some(Path::new(CORPUS))) {
        folder if is_whole => {
            let file =
                save(folder.unwrap_or(Path::new(CORPUS)), &name, "json", &entry.bare().to_text())?;
            (file, "`replay` on its folder now runs it")
        }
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
            refuse_unless_ours(&file.with_extension("snap"), "source: tests/corpus.rs")?;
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

/// With another reference's outcome, the test could pass on the very engine that failed the case.
fn refuse_another_reference(gate: &Gate, entry: &Entry) -> Result<(), Error> {
    // A vector has its reference's outcome with it.
    let is_kept = entry.author.is_some() && gate.against.is_none();
    let Some(found_on) = entry.found_on.as_ref().filter(|_| !is_kept) else {
        return Ok(());
    };
    let is_given = |then: &String| {
        gate.against.iter().any(|it| {
            [Wording::Stored, Wording::Whole].iter().any(|&how| it.command_line(how) == *then)
        })
    };
    let (made_by, remedy) = match found_on.reference() {
        _ if entry.author.is_some() => {
            ("the outcome that is stored with it".to_owned(), "leave out --against")
        }
        Some(then) if !is_given(&then) => (
            format!("the reference `{}`", one_line(&then, 200)),
            "give that same command as --against",
        ),
        None if gate.against.is_some() => {
            ("the built-in reference".to_owned(), "leave out --against")
        }
        _ => return Ok(()),
    };
    Err(Error::Usage(format!(
        "this case failed against {made_by}, and only that one's outcome makes it a test of the bug; {remedy}. \
         To choose another reference, take `$found_on` out of the file"
    )))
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
    let suffixes =
        [String::new(), format!("-{}", fingerprint(text)), format!("-{}", Digest::of(text))];
    let paths = suffixes.map(|suffix| folder.join(format!("{name}{suffix}.{extension}")));
    let (path, _) = place_for(text, paths)
        .ok_or_else(|| Error::Usage(format!("the name `{name}` is taken")))?;
    write_atomically(&path, text).map(|()| path)
}
