//! The groups of flags that commands are made of, and how their values are read.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::evidence::shard::Shard;
use crate::report::text::Counts;

#[derive(Debug, Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// A program to test in place of the built-in engine; split like a shell line, but not run by one
    #[arg(long, value_name = "CMD", value_parser = words, conflicts_with = "canary")]
    pub engine: Option<Words>,
    /// Give the built-in engine a known mistake (repeatable); `examples` lists them
    #[arg(long, value_name = "NAME")]
    pub canary: Vec<String>,
    #[command(flatten)]
    pub timeouts: TimeoutArgs,
}

#[derive(Debug, Args)]
pub struct TimeoutArgs {
    /// How long an engine may take for a case or a batch, on top of 200 times what the reference takes
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    pub timeout: Duration,
    /// How long a program may take to greet
    #[arg(long, value_name = "TIME", default_value = "120s", value_parser = duration)]
    pub start_timeout: Duration,
}

/// The engine, what it is compared with, and how.
#[derive(Debug, Args)]
#[command(next_help_heading = "Comparison")]
pub struct SidesArgs {
    /// A program to stand as the reference; split like --engine
    #[arg(long, value_name = "CMD", value_parser = words)]
    pub against: Option<Words>,
    #[command(flatten)]
    pub terms: TermsArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

/// How much is compared.
#[derive(Debug, Args)]
#[command(next_help_heading = "Comparison")]
pub struct TermsArgs {
    /// Compare only the outcome's fields with these names
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = name)]
    pub fields: Vec<String>,
    /// Let the numbers in the fields with this name differ by up to so much (repeatable)
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', value_parser = tolerance)]
    pub tolerance: Vec<(String, f64)>,
}

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct Words(pub Vec<String>);

#[derive(Debug, Args)]
pub struct KindArgs {
    /// Only this kind (repeatable)
    #[arg(long = "kind", value_name = "KIND")]
    pub names: Vec<String>,
}

#[derive(Debug, Args)]
pub struct JobArgs {
    /// How many engines run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Debug, Args)]
pub struct BudgetArgs {
    /// How long one finding may be shrunk
    #[arg(long,  value_name = "TIME", default_value = "30s", value_parser = duration)]
    pub shrink_budget: Duration,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Reports")]
pub struct FormArgs {
    /// Print one JSON object in place of the text
    #[arg(long)]
    pub json: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write a Markdown report, fit for a CI job's summary
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    #[command(flatten)]
    pub forms: FormArgs,
    /// List how many cases fired each rule of the law
    #[arg(long)]
    pub rule_counts: bool,
    /// List how many cases landed on each margin of each boundary
    #[arg(long)]
    pub boundaries: bool,
    /// List how many cases had each size, and each of the kind's labels
    #[arg(long)]
    pub statistics: bool,
}

/// Where a run keeps its record, and under what name.
#[derive(Debug, Args)]
pub struct FolderArgs {
    /// The folder for what is saved [default: twinstep-out]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// What the record calls the engine's build, such as a commit
    #[arg(long, value_name = "LABEL")]
    pub build: Option<String>,
}

#[derive(Debug, Args)]
pub struct BaselineArgs {
    /// The engine as it was when its bugs were accepted; a failure that it has too is excused
    #[arg(long, value_name = "CMD", value_parser = words)]
    pub baseline: Option<Words>,
}

/// What a run may put up with.
#[derive(Debug, Args)]
#[command(next_help_heading = "Excuses")]
pub struct ExcuseArgs {
    #[command(flatten)]
    pub baseline: BaselineArgs,
    /// An earlier run's output folder; its very answers to its very cases are excused (repeatable)
    #[arg(long, value_name = "DIR")]
    pub known: Vec<PathBuf>,
    /// The share of a kind's cases that the engine may decline, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = share)]
    pub max_unsupported: f64,
}

/// What every command that compares many cases takes.
#[derive(Debug, Args)]
pub struct GateArgs {
    #[command(flatten)]
    pub kinds: KindArgs,
    #[command(flatten)]
    pub jobs: JobArgs,
    #[command(flatten)]
    pub folder: FolderArgs,
    #[command(flatten)]
    pub budget: BudgetArgs,
    /// Report findings as they were seen
    #[arg(long)]
    pub no_shrink: bool,
    /// Stop at the first finding
    #[arg(long)]
    pub fail_fast: bool,
    #[command(flatten)]
    pub excuses: ExcuseArgs,
    #[command(flatten)]
    pub sides: SidesArgs,
    #[command(flatten)]
    pub report: ReportArgs,
}

#[derive(Debug, Args)]
pub struct SeedArgs {
    /// The seed [default: 1, but fresh for a new campaign]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Only every Nth case, from the Ith on
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
}

/// What every command about one case takes.
#[derive(Debug, Args)]
pub struct CaseArgs {
    /// A case, a vector, a libFuzzer crash file or `example:NAME`; `-` is standard input
    pub file: PathBuf,
    /// The fuzz target that wrote a crash file, where its folder does not say
    #[arg(long, value_name = "KIND")]
    pub kind: Option<String>,
    /// Print one JSON object in place of the text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub sides: SidesArgs,
}

impl From<FormArgs> for ReportArgs {
    fn from(forms: FormArgs) -> Self {
        Self { forms, rule_counts: false, boundaries: false, statistics: false }
    }
}

impl ReportArgs {
    pub fn counts(&self) -> Counts {
        Counts { rules: self.rule_counts, boundaries: self.boundaries, statistics: self.statistics }
    }
}

pub fn words(line: &str) -> Result<Words, String> {
    let words = split(line, cfg!(windows)).map_err(|error| error.to_string())?;
    if words.is_empty() { Err("expected a program".to_owned()) } else { Ok(Words(words)) }
}

/// Splits as a POSIX shell does, except that on Windows a backslash is part of a path.
fn split(line: &str, keeps_backslashes: bool) -> Result<Vec<String>, shell_words::ParseError> {
    // No argument can hold a NUL, so it can stand in for one.
    let line = if keeps_backslashes { line.replace('\\', "\0") } else { line.to_owned() };
    Ok(shell_words::split(&line)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

pub fn name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|name| !name.is_empty()).ok_or("expected a name")
}

pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name(key)?, value.trim().to_owned()))
}

fn tolerance(text: &str) -> Result<(String, f64), &'static str> {
    let (name, most) = setting(text)?;
    Ok((name, most.parse().map_err(|_| "expected a number after `=`")?))
}

/// A time with its unit, or a number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    }
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let line = r#"C:\bin\port.exe "\\host\my files\" 'a\b'"#;
        assert_eq!(split(line, true).unwrap(), [r"C:\bin\port.exe", r"\\host\my files\", r"a\b"]);
        assert_eq!(split(r"my\ port 'a\b'", false).unwrap(), ["my port", r"a\b"]);
    }
}
