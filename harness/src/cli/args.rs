//! The commands, with their own arguments and their help.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::flags::{
    BaselineArgs, BudgetArgs, CaseArgs, EngineArgs, ExcuseArgs, FolderArgs, FormArgs, GateArgs,
    JobArgs, KindArgs, ReportArgs, SeedArgs, TermsArgs, TimeoutArgs, Words, duration, share, words,
};
use crate::kind::scope::Scope;

const EXAMPLES: &str = "\
Examples:
  twinstep check                              the gate, on the built-in engine
  twinstep check --engine 'python3 port.py'   the gate, on your own program
  twinstep check --engine new --against old   the gate, on one program against another
  twinstep audit match.jsonl                  a log of your own engine, tick by tick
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
        twinstep check --shard 2/8 --junit gate.xml\n  \
        twinstep check --exhaust NAME --shard 2/8 --out part-2")]
    Check(Check),
    /// Print a case's outcome as JSON
    #[command(after_help = "Example:\n  twinstep run case.json --with reference")]
    Run(Run),
    /// Compare on saved cases and vectors
    #[command(after_help = "Example:\n  twinstep replay regressions --engine 'python3 port.py'")]
    Replay(Replay),
    /// Check every tick of an engine's logs against the law
    #[command(after_help = "Examples:\n  twinstep audit match.jsonl\n  \
        twinstep audit logs --at-least 0.998 --junit audit.xml")]
    Audit(Audit),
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
    /// List the finite domains, of which `check --exhaust` compares every case
    Domains,
    /// Print a shell's completions
    #[command(after_help = "Example:\n  source <(twinstep completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Drive a `check` or a `fuzz` on a cluster, for `twinstep-cluster`
    #[command(hide = true)]
    Drive(Drive),
    /// Run one engine for such a driver
    #[command(hide = true)]
    Work { scratch: PathBuf },
}

#[derive(Debug, Args)]
pub struct Drive {
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub wait: Duration,
    #[arg(last = true)]
    pub args: Vec<String>,
}

#[derive(Debug, Args)]
pub struct Check {
    /// How many cases of each kind [default: the kind's own count]
    #[arg(long, value_name = "N")]
    pub cases: Option<u64>,
    /// Compare every case of this finite domain, in place of a sample; `domains` lists them
    #[arg(long, value_name = "NAME", conflicts_with_all = ["seed", "max_unsupported"])]
    pub exhaust: Option<String>,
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
pub struct Audit {
    /// Logs, plain or gzipped, and folders of them; `-` is standard input
    #[arg(value_name = "TRACE", required = true)]
    pub paths: Vec<PathBuf>,
    /// The share of the judged unit-ticks that must be exact, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value = "1", value_parser = share)]
    pub at_least: f64,
    /// Leave unjudged the unit-ticks that the log labels with this situation (repeatable)
    #[arg(long, value_name = "NAME")]
    pub except: Vec<String>,
    /// Count each finding's misses by this field of the log (repeatable) [default: a unit's fields that hold text]
    #[arg(long, value_name = "FIELD")]
    pub by: Vec<String>,
    #[command(flatten)]
    pub folder: FolderArgs,
    #[command(flatten)]
    pub excuses: ExcuseArgs,
    #[command(flatten)]
    pub jobs: JobArgs,
    #[command(flatten)]
    pub terms: TermsArgs,
    #[command(flatten)]
    pub reports: FormArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Debug, Args)]
pub struct Fuzz {
    /// How long to run, such as 90s, 30m or 8h; time spent before an interruption counts
    #[arg(long = "for", value_name = "TIME", default_value = "8h", value_parser = duration)]
    pub duration: Duration,
    /// End sooner, after this many cases of each kind
    #[arg(long, value_name = "N")]
    pub cases: Option<u64>,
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
    /// Print a log of the ticks, which `audit` reads, in place of the outcome
    #[arg(long)]
    pub trace: bool,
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
    pub baseline: BaselineArgs,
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
    /// The first tick on the page [default: 0, or later if the first difference needs it]
    #[arg(long, value_name = "TICK")]
    pub from: Option<u32>,
    /// The line of a log at which the page starts, where a file joins several
    #[arg(long, value_name = "N", conflicts_with = "from")]
    pub line: Option<usize>,
    /// How many ticks the page holds [default: all, up to 32 MB of changes]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub ticks: Option<u32>,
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
    #[arg(long,  value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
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
    #[arg(skip)]
    pub scope: Scope,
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
