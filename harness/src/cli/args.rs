//! The command line's grammar and its help.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::model::shard::Shard;

const EXAMPLES: &str = "\
Examples:
  twinstep check                              the gate, on the built-in engine
  twinstep check --engine 'python3 port.py'   the gate, on your own program
  twinstep check --engine new --against old   the gate, on one program against another
  twinstep examples                           built-in cases, and wrong engines to catch
  twinstep fuzz --for 8h --out night          a night run; the same command resumes it

Exit status:
  0  everything compared agrees
  1  a divergence, a crash, a hang, or a late or malformed answer
  2  bad usage or a bad input file
  3  too little was verified, as when the run was interrupted";

/// Shows that a fast engine does exactly what a slow, obvious one does.
#[derive(Debug, Parser)]
#[command(name = "twinstep", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// The gate: generate cases and their twins, compare, then shrink and save what diverges
    #[command(after_help = "Examples:\n  twinstep check\n  \
        twinstep check --engine 'python3 port.py' --cases 2000\n  \
        twinstep check --shard 2/8 --junit gate.xml")]
    Check(Check),
    /// Print a case's outcome as JSON
    #[command(after_help = "Example:\n  twinstep run case.json --with reference")]
    Run(Run),
    /// Compare on saved cases and vectors
    #[command(after_help = "Example:\n  twinstep replay regressions --engine 'python3 port.py'")]
    Replay(Replay),
    /// Minimise a case on which the engine fails
    #[command(after_help = "Example:\n  twinstep shrink big.json --engine ./port --out small.json")]
    Shrink(Shrink),
    /// Show the first difference, and the reference's working for that unit and tick
    #[command(after_help = "Examples:\n  twinstep explain small.json --engine ./port\n  \
        twinstep explain small.json --tick 98 --unit 13")]
    Explain(Explain),
    /// Write one self-contained HTML page of a case
    #[command(after_help = "Example:\n  twinstep view small.json --engine ./port --out small.html")]
    View(View),
    /// Make a finding a regression test
    #[command(
        after_help = "Example:\n  twinstep promote small.json --name touching --to regressions"
    )]
    Promote(Promote),
    /// Run a guided campaign, which the same command resumes
    #[command(after_help = "Example:\n  twinstep fuzz --for 8h --out night --shard 1/4")]
    Fuzz(Fuzz),
    /// Join the output folders of several campaigns or checks
    #[command(after_help = "Example:\n  twinstep merge night-1 night-2 --out night")]
    Merge(Merge),
    /// Score the engine against recordings and published benchmarks
    #[command(after_help = "Example:\n  twinstep score recordings --controls")]
    Score(Score),
    /// Print generated cases as JSON Lines
    #[command(after_help = "Example:\n  twinstep generate --cases 100 --outcomes > vectors.jsonl")]
    Generate(Generate),
    /// Speak the engine protocol on standard input and output
    #[command(after_help = "Example:\n  twinstep check --engine 'twinstep serve --with reference'")]
    Serve(Serve),
    /// Print JSON Schemas of cases and outcomes
    #[command(after_help = "Example:\n  twinstep schema --of case > case.schema.json")]
    Schema(Schema),
    /// List the built-in cases and canaries, or print one of the cases
    Examples {
        /// The case to print
        name: Option<String>,
    },
    /// Print a shell's completions
    #[command(after_help = "Example:\n  source <(twinstep completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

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
    /// Compare only the outcome's fields with these names
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = name)]
    pub fields: Vec<String>,
    /// Let the numbers in the fields with this name differ by up to so much (repeatable)
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', value_parser = tolerance)]
    pub tolerance: Vec<(String, f64)>,
    #[command(flatten)]
    pub engine: EngineArgs,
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
    #[arg(long, alias = "budget", value_name = "TIME", default_value = "30s", value_parser = duration)]
    pub shrink_budget: Duration,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Print one JSON object in place of the text
    #[arg(long)]
    pub json: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write a Markdown report, fit for a CI job's summary
    #[arg(long, alias = "summary", value_name = "FILE")]
    pub markdown: Option<PathBuf>,
    /// List how many cases landed on each margin of each boundary
    #[arg(long)]
    pub boundaries: bool,
}

/// What every command that compares many cases takes.
#[derive(Debug, Args)]
pub struct GateArgs {
    #[command(flatten)]
    pub kinds: KindArgs,
    #[command(flatten)]
    pub jobs: JobArgs,
    /// The folder for what is saved [default: twinstep-out]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub budget: BudgetArgs,
    /// Report findings as they were seen
    #[arg(long)]
    pub no_shrink: bool,
    /// Stop at the first finding
    #[arg(long)]
    pub fail_fast: bool,
    /// The share of a kind's cases that may be unsupported, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value = "0.5", value_parser = share)]
    pub max_unsupported: f64,
    /// Cases of known bugs, which are listed and do not fail the run (repeatable)
    #[arg(long, value_name = "DIR", conflicts_with = "no_shrink")]
    pub known: Vec<PathBuf>,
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

#[derive(Debug, Args)]
pub struct Check {
    /// How many cases of each kind [default: the kind's own count]
    #[arg(long, value_name = "N")]
    pub cases: Option<u64>,
    #[command(flatten)]
    pub seed: SeedArgs,
    #[command(flatten)]
    pub gate: GateArgs,
}

#[derive(Debug, Args)]
pub struct Replay {
    /// Case files, JSON Lines files and folders; `-` is standard input
    #[arg(value_name = "PATH", default_value = "corpus")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub gate: GateArgs,
}

#[derive(Debug, Args)]
pub struct Fuzz {
    /// How long to run, such as 90s, 30m or 8h; time spent before an interruption counts
    #[arg(long = "for", value_name = "TIME", default_value = "8h", value_parser = duration)]
    pub duration: Duration,
    #[command(flatten)]
    pub seed: SeedArgs,
    #[command(flatten)]
    pub gate: GateArgs,
}

#[derive(Debug, Args)]
pub struct Merge {
    /// The folders to join
    #[arg(value_name = "DIR", required = true)]
    pub folders: Vec<PathBuf>,
    /// The folder to join them in
    #[arg(long, value_name = "DIR", default_value = "twinstep-out")]
    pub out: PathBuf,
    #[command(flatten)]
    pub report: ReportArgs,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum With {
    /// The tuned engine
    Engine,
    /// The naive reference
    Reference,
}

#[derive(Debug, Args)]
pub struct Run {
    /// Which side works it out
    #[arg(long, default_value = "engine", conflicts_with_all = ["engine", "canary"])]
    pub with: With,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Debug, Args)]
pub struct Shrink {
    /// Where to write the minimised case [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub budget: BudgetArgs,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Debug, Args)]
pub struct Explain {
    /// Show the working of this tick [default: the first that differs, or else 0]
    #[arg(long, value_name = "N")]
    pub tick: Option<u32>,
    /// Show the working of this unit: its id, or else its place in the case
    #[arg(long, value_name = "N")]
    pub unit: Option<u64>,
    /// Show every step of the working, and not only those that bear on the difference
    #[arg(long)]
    pub full: bool,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Debug, Args)]
pub struct View {
    /// Where to write the page; `-` is standard output [default: FILE's name with .html]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Debug, Args)]
pub struct Promote {
    /// Write a vector in this folder, in place of a case and its snapshot in corpus/
    #[arg(long, value_name = "DIR")]
    pub to: Option<PathBuf>,
    /// The test's name [default: from the kind and the note]
    #[arg(long)]
    pub name: Option<String>,
    /// What the case guards against, in place of its own note
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    #[command(flatten)]
    pub case: CaseArgs,
}

#[derive(Debug, Args)]
pub struct Score {
    /// Recordings, benchmark scenarios, and folders of them
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Score rival models too, to show that the data can tell them apart
    #[arg(long)]
    pub controls: bool,
    /// Score only this many queries of each benchmark scenario, evenly spread
    #[arg(long, alias = "cases", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub sample: Option<u32>,
    /// Print one JSON object in place of the text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub jobs: JobArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Debug, Args)]
pub struct Generate {
    #[command(flatten)]
    pub kinds: KindArgs,
    /// How many cases of each kind
    #[arg(long, value_name = "N", default_value = "100")]
    pub cases: u64,
    #[command(flatten)]
    pub seed: SeedArgs,
    /// Print vectors: each case with the reference's outcome
    #[arg(long)]
    pub outcomes: bool,
    /// A program to stand as the reference; its vectors bind only the engine
    #[arg(long, value_name = "CMD", value_parser = words)]
    pub against: Option<Words>,
    #[command(flatten)]
    pub timeouts: TimeoutArgs,
    #[command(flatten)]
    pub bounds: BoundsArgs,
}

/// The bounds that a greeting can give.
#[derive(Debug, Args)]
#[command(next_help_heading = "Bounds")]
pub struct BoundsArgs {
    /// Only the standard board, under the default rules
    #[arg(long)]
    pub standard_only: bool,
    /// The most bodies in one case
    #[arg(long, value_name = "N")]
    pub max_bodies: Option<usize>,
    /// The most cells in one board
    #[arg(long, value_name = "N")]
    pub max_cells: Option<usize>,
    /// Only these movers
    #[arg(long, alias = "mover", value_name = "NAME,…", value_delimiter = ',', value_parser = name)]
    pub movers: Vec<String>,
    /// Only these values of a rule (repeatable)
    #[arg(long = "rule", alias = "rules", value_name = "NAME=VALUE,…", value_parser = setting)]
    pub rules: Vec<(String, String)>,
}

#[derive(Debug, Args)]
pub struct Serve {
    /// Which side answers
    #[arg(long, default_value = "engine", conflicts_with = "canary")]
    pub with: With,
    /// Give the engine a known mistake (repeatable)
    #[arg(long, value_name = "NAME")]
    pub canary: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Part {
    /// What is asked
    Case,
    /// What is answered
    Outcome,
}

#[derive(Debug, Args)]
pub struct Schema {
    #[command(flatten)]
    pub kinds: KindArgs,
    /// Print one schema, which accepts this part of any of the kinds [default: an object of both, by kind]
    #[arg(long, value_name = "PART")]
    pub of: Option<Part>,
}

fn words(line: &str) -> Result<Words, String> {
    let words = shell_words::split(line).map_err(|error| error.to_string())?;
    if words.is_empty() { Err("expected a program".to_owned()) } else { Ok(Words(words)) }
}

fn name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|name| !name.is_empty()).ok_or("expected a name")
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name(key)?, value.trim().to_owned()))
}

fn tolerance(text: &str) -> Result<(String, f64), &'static str> {
    let (name, most) = setting(text)?;
    Ok((name, most.parse().map_err(|_| "expected a number after `=`")?))
}

/// A time with its unit, or a number of seconds.
fn duration(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}
