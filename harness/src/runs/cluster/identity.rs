//! Telling whether two machines run the same Twinstep and the same engine.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::runs::gate::Gate;
use crate::subjects::engine::Wording;

/// The digest of each thing that decides an answer, under the words that name it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity(BTreeMap<String, Digest>);

const OWN_PROGRAM: &str = "Twinstep's program";

impl Identity {
    pub fn with(mut self, what: &str, text: &str) -> Self {
        self.0.insert(what.to_owned(), Digest::of(text));
        self
    }

    /// What is not the same in both.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let all = self.0.keys().merge(other.0.keys()).dedup();
        all.filter(|&what| self.0.get(what) != other.0.get(what)).cloned().collect()
    }

    /// What a driver has here, and `agent` has otherwise. The two may be of different platforms.
    pub fn missing_from(&self, agent: &Self) -> Vec<String> {
        let binds = |what: &String| {
            self.0.contains_key(what)
                && (agent.0.contains_key(what) || !what.starts_with(OWN_PROGRAM))
        };
        self.differences(agent).into_iter().filter(binds).collect()
    }
}

/// The files that make up Twinstep and the sides of a gate.
pub struct Files {
    watched: Vec<Watched>,
    /// Whether a command names no file but for a program on the `PATH`, as `npm start` does.
    pub is_vague: bool,
}

struct Watched {
    what: String,
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    digest: Digest,
}

impl Files {
    /// `own` holds Twinstep's code. A program that is only found on the `PATH` counts `with_path`.
    pub fn of(gate: &Gate, own: &Path, with_path: bool) -> Self {
        let mut files = vec![(format!("{OWN_PROGRAM} for {ARCH} {OS}"), own.to_owned())];
        let mut is_vague = false;
        for side in [&gate.engine]
            .into_iter()
            .chain(&gate.against)
            .chain(&gate.baseline)
            .filter(|it| it.is_users_program())
        {
            let command = side.command_line(Wording::Whole);
            let words = shell_words::split(&command).unwrap_or_default();
            let program =
                words.first().filter(|it| with_path && Path::new(it).components().count() == 1);
            files.extend(
                program.and_then(|it| Some((format!("the program {it}"), which::which(it).ok()?))),
            );
            let named = named_files(&words);
            is_vague |= named.is_empty() && words.len() > 1;
            files.extend(named.into_iter().map(|it| (format!("the file {}", it.display()), it)));
        }
        let watched = |(what, path): (_, PathBuf)| Watched {
            what,
            stamp: stamp(&path),
            digest: digest(&path).unwrap_or_default(),
            path,
        };
        Self { watched: files.into_iter().unique().map(watched).collect(), is_vague }
    }

    pub fn identity(&self) -> Identity {
        let identity =
            Identity(self.watched.iter().map(|it| (it.what.clone(), it.digest)).collect());
        identity.with("Twinstep's version", env!("CARGO_PKG_VERSION"))
    }

    /// Those that are not as they were at first. An engine that is started again would read them.
    pub fn changes(&mut self) -> Vec<String> {
        let changed = self.watched.iter_mut().filter_map(|it| {
            let before = std::mem::replace(&mut it.stamp, stamp(&it.path));
            (before != it.stamp && digest(&it.path).ok() != Some(it.digest))
                .then(|| it.what.clone())
        });
        changed.collect()
    }
}

/// The files that a command names: by a word, a flag's value or a word of a script, from here or from
/// a folder that it names, or as a module of Python.
fn named_files(words: &[String]) -> Vec<PathBuf> {
    let is_separator = |it: char| it.is_whitespace() || "=:;,&|<()'\"@".contains(it);
    let names = words.iter().flat_map(|word| word.split(is_separator).chain([word.as_str()]));
    let names = names.filter(|it| !it.is_empty()).dedup().collect_vec();
    let modules = names
        .iter()
        .tuple_windows()
        .filter(|(flag, _)| **flag == "-m")
        .map(|(_, it)| it.replace('.', "/"));
    let modules = modules.flat_map(|it| [format!("{it}.py"), format!("{it}/__main__.py")]);
    let files = names.iter().map(|it| it.to_string()).chain(modules).collect_vec();
    let folders = [""].into_iter().chain(names.iter().copied().filter(|it| Path::new(it).is_dir()));
    let paths =
        folders.cartesian_product(&files).map(|(folder, file)| Path::new(folder).join(file));
    paths.filter(|it| it.is_file()).collect()
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let about = file.metadata().ok()?;
    Some((about.len(), about.modified().ok()?))
}

fn digest(file: &Path) -> io::Result<Digest> {
    let (mut file, mut digest) = (BufReader::new(File::open(file)?), Digest::default());
    let mut piece = Vec::new();
    while !file.fill_buf()?.is_empty() {
        piece.clear();
        io::Read::read_to_end(&mut io::Read::take(&mut file, 1 << 20), &mut piece)?;
        digest = digest.and(&piece);
    }
    Ok(digest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_however_the_command_names_it() {
        let folder = tempfile::tempdir().unwrap();
        let (place, file) = (folder.path().display(), folder.path().join("port.py"));
        std::fs::write(&file, "").unwrap();
        let scripts = [
            format!("run --script={place}/port.py"),
            format!("cd {place} && python port.py"),
            format!("cd {place}; python -m port"),
        ];
        for script in scripts {
            assert!(named_files(&["sh".into(), "-c".into(), script]).contains(&file));
        }
        assert!(named_files(&["cd".into(), place.to_string(), "port".into()]).is_empty());
    }
}
