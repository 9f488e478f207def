//! An empty folder in which to run the binary.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub const TWINSTEP: &str = env!("CARGO_BIN_EXE_twinstep");
pub const ROUTE: &str =
    r#"{"kind": "route", "start": [3499, 8500], "target": [3500, 11500], "reach": 1700}"#;

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Bench(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with the arguments of a shell line, and itself on the search path.
    pub fn command(&self, line: &str) -> Command {
        self.program(TWINSTEP, shell_words::split(line).unwrap())
    }

    pub fn shell(&self, line: &str) -> Ran {
        Ran::of(&mut self.program("sh", ["-c", line]), "")
    }

    fn program(&self, program: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = [Path::new(TWINSTEP).parent().unwrap().to_owned()];
        let path = std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&path)));
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.0).env("PATH", path.unwrap());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.run_on(line, "")
    }

    pub fn run_on(&self, line: &str, input: &str) -> Ran {
        Ran::of(&mut self.command(line), input)
    }

    /// The name and the result of each test in a JUnit file, which must be well formed.
    pub fn junit(&self, name: &str) -> Vec<String> {
        let text = self.read(name);
        let document = roxmltree::Document::parse(&text).unwrap();
        for node in document.descendants() {
            // Those that Twinstep writes, of what the schema of Jenkins's xUnit plugin allows.
            let names = match node.tag_name().name() {
                "testsuites" => "name tests failures errors",
                "testsuite" => "name tests skipped errors failures time",
                "testcase" => "name classname time",
                _ => continue,
            };
            assert_eq!(Vec::from_iter(node.attributes().map(|it| it.name())).join(" "), names);
        }
        let tests = document.descendants().filter(|node| node.has_tag_name("testcase"));
        let result = |test: roxmltree::Node| {
            let mut tags = test.children().map(|child| child.tag_name().name());
            let result = tags.find(|tag| ["failure", "error", "skipped"].contains(tag));
            format!("{} {}", test.attribute("name").unwrap(), result.unwrap_or("passed"))
        };
        tests.map(result).collect()
    }

    pub fn copy_in(&self, from: &Path, name: &str) {
        for found in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
            if found.file_type().is_file() {
                let inner = Path::new(name).join(found.path().strip_prefix(from).unwrap());
                self.write(inner.to_str().unwrap(), fs::read(found.path()).unwrap());
            }
        }
    }
}

impl Ran {
    fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Self::when_done(child)
    }

    pub fn when_done(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = format!("{}\n{}", self.stdout, self.stderr);
        assert!(said.contains(text), "`{text}` is not in:\n{said}");
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The one finding of a run with `--json`.
    #[track_caller]
    pub fn finding(self) -> Value {
        let findings = self.exits(1).json()["findings"].take();
        assert_eq!(findings.as_array().unwrap().len(), 1, "{findings:#}");
        findings[0].clone()
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
