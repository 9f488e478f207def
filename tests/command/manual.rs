//! The manual is true: its commands parse, its cases are accepted, and its links lead somewhere.
//!
//! A `console` block is a transcript. A shell runs its commands in order in a fresh folder, and
//! each line shown after one must start a line of its output; `…` stands for the rest.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::bench::{Bench, project};

fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|found| found.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { pages_in(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|e| e == "md")).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    let pages = pages_in(&project().join("docs")).into_iter().chain([project().join("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The arguments of a line that calls the binary, up to any comment or redirection.
fn arguments(line: &str) -> Option<&str> {
    let line = line.trim_start_matches("$ ");
    let rest = line.strip_prefix("twinstep ").or(line.strip_prefix("cargo run --release -- "))?;
    [" #", " >", " |"].into_iter().try_fold(rest, |rest, end| rest.split(end).next())
}

#[test]
fn every_command_shown_parses() {
    let (bench, pages) = (Bench::new(), pages());
    let lines =
        pages.iter().flat_map(|(_, page)| blocks(page, "sh").chain(blocks(page, "console")));
    let commands = lines.flat_map(str::lines).filter_map(arguments).collect_vec();
    assert!(commands.len() > 20);
    for command in commands {
        bench.run(&format!("{} --help", command.trim_end_matches('\\'))).exits(0);
    }
}

/// Runs the transcripts that need Python, or the others, and gives how many lines it checked.
fn check_transcripts(with_python: bool) -> usize {
    let (mut lines_checked, mut stale) = (0, Vec::new());
    for (path, page) in pages() {
        let bench = Bench::new();
        bench.copy_in(&project().join("examples/python"), "examples/python");
        bench.write("examples/bisect.sh", fs::read(project().join("examples/bisect.sh")).unwrap());
        if with_python && path.ends_with("README.md") {
            // A reader comes to the walk-through with what the first screen left in the folder.
            let lines = blocks(&page, "sh").flat_map(str::lines);
            for command in lines.filter(|line| line.starts_with("twinstep ")) {
                let ran = bench.shell(command);
                assert!(ran.status <= 1, "{path:?}: {command}\n{}", ran.stderr);
            }
        }
        let wanted =
            blocks(&page, "console").filter(|block| block.contains("python") == with_python);
        let mut output = String::new();
        for line in wanted.flat_map(str::lines) {
            if let Some(command) = line.strip_prefix("$ ") {
                let ran = bench.shell(command);
                assert!(ran.status <= 1, "{path:?}: {line}\n{}", ran.stderr);
                output = ran.stdout;
            } else {
                let shown = line.split('…').next().unwrap().trim();
                if !output.lines().any(|said| said.trim().starts_with(shown)) {
                    stale.push(format!("{path:?}: `{shown}` is not in:\n{output}"));
                }
                lines_checked += 1;
            }
        }
    }
    assert!(stale.is_empty(), "{}", stale.join("\n"));
    lines_checked
}

#[test]
fn every_transcript_is_what_the_commands_print() {
    assert!(check_transcripts(false) > 10);
}

#[test]
#[ignore = "it needs git, and python3 with NumPy; `.ci/run` runs it"]
fn the_walk_through_is_what_the_commands_print() {
    assert!(check_transcripts(true) > 10);
}

#[test]
fn every_case_shown_agrees() {
    let (bench, pages) = (Bench::new(), pages());
    let shown = pages.iter().flat_map(|(_, page)| blocks(page, "json"));
    let cases =
        shown.filter(|block| block.starts_with("{\"kind\"") && !block.contains('…')).collect_vec();
    assert!(cases.len() >= 6);
    for case in cases {
        bench.run_on("replay -", case).exits(0);
    }
}

#[test]
fn every_rust_example_is_compiled() {
    let unindented = |text: &str| text.lines().map(str::trim).join("\n");
    let (compiled, pages) = (unindented(include_str!("manual_examples.rs")), pages());
    let shown = pages.iter().flat_map(|(_, page)| blocks(page, "rust")).collect_vec();
    assert!(shown.len() >= 8);
    for block in shown {
        assert!(compiled.contains(&unindented(block)), "{block}");
    }
}

/// What GitHub calls a heading in a link.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_within_the_project_leads_to_a_file_and_a_heading() {
    let changelog = project().join("CHANGELOG.md");
    let changelog = (changelog.clone(), fs::read_to_string(changelog).unwrap());
    for (path, page) in pages().into_iter().chain([changelog]) {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| {
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                headings.any(|line| anchor(line.trim_start_matches('#')) == wanted)
            };
            assert!(target.exists(), "{path:?}: {link}");
            let is_sound = wanted.is_empty() || fs::read_to_string(target).is_ok_and(has_heading);
            assert!(is_sound, "{path:?}: {link}");
        }
    }
}

/// A package has no `docs/`, so a link from its README would be dead.
#[test]
fn each_crate_ships_its_own_readme_without_links() {
    for folder in [".", "engine", "harness", "observe", "reference"].map(|it| project().join(it)) {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        let field = |name| manifest.lines().find_map(|it| it.strip_prefix(name)?.split('"').nth(1));
        let readme = fs::read_to_string(folder.join(field("readme = ").unwrap())).unwrap();
        assert!(readme.starts_with(&format!("# {}\n", field("name = ").unwrap())), "{folder:?}");
        assert!(!readme.contains("]("), "{folder:?}");
    }
}
