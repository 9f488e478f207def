//! What a driver and its agents say to each other. Both are of one version, so none of it is a format.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::identity::Identity;
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::lock::Mutex;
use crate::evidence::finding::Finding;
use crate::evidence::run::RunRecord;
use crate::evidence::saved::SavedCases;
use crate::evidence::variety::Variety;
use crate::runs::campaign::pool::News;
use crate::runs::stage::Toll;
use crate::triage::memory::{Count, Memory};

/// Standard input, which the relay has made a socket. Standard output stays free for whatever prints.
pub struct Link(Mutex<File>);

impl Link {
    /// Gives the link and the lines that come over it. `at_end` hears when the relay has gone.
    pub fn open(at_end: fn()) -> Result<(Self, Receiver<String>), Error> {
        #[cfg(unix)]
        let socket = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
        #[cfg(windows)]
        let socket = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
        let socket = socket.map_err(Error::io("standard input".as_ref()))?;
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(io::stdin()).lines().map_while(Result::ok);
            let _ = lines.try_for_each(|line| sender.send(line));
            at_end();
        });
        Ok((Self(Mutex::new(socket.into())), lines))
    }

    /// If the relay has gone, the lines from it end too, and that is how it is noticed.
    pub fn send(&self, line: String) {
        let _ = self.0.lock().write_all((line + "\n").as_bytes());
    }
}

/// A file, with its path from the output folder.
#[derive(Clone, Serialize, Deserialize)]
pub struct Parcel {
    pub path: String,
    base64: String,
}

impl Parcel {
    pub fn of(path: String, file: &Path) -> Result<Self, Error> {
        Ok(Self { path, base64: BASE64_STANDARD.encode(fs::read(file).map_err(Error::io(file))?) })
    }

    pub fn bytes(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(&self.base64).unwrap_or_default()
    }
}

/// An agent's first order.
#[derive(Serialize, Deserialize)]
pub struct Job {
    /// The command line of the `check` or the `fuzz`.
    pub args: Vec<String>,
    pub record: RunRecord,
    /// Where among the `parcels` each `--known` is.
    pub known: Vec<String>,
    pub parcels: Vec<Parcel>,
    /// What the driver calls each folder of parcels.
    pub folders: Vec<(String, String)>,
}

/// The answer to a [`Job`].
#[derive(Serialize, Deserialize)]
pub struct Opening {
    pub identity: Identity,
    /// Whether that may well leave out the engine's own code.
    pub is_vague: bool,
    pub record: RunRecord,
    pub stages: Vec<Outline>,
}

/// A stage, as far as a driver knows it.
#[derive(Serialize, Deserialize)]
pub struct Outline {
    pub name: String,
    pub kind: String,
    pub count: u64,
    /// How many cases a side takes at a time.
    pub batch: u64,
    pub is_of_games: bool,
}

/// Each further order.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub task: Task,
    /// Those that the agent does not have yet.
    pub parcels: Vec<Parcel>,
    pub memory: Option<Memory>,
    pub context: Context,
}

/// What a run on one machine would know for itself.
#[derive(Default, Serialize, Deserialize)]
pub struct Context {
    /// When to stop waiting for the engine.
    pub time_left: Option<Duration>,
    pub is_hopeless: bool,
    /// How many cases of the kind have been compared.
    pub compared: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Compare(Slice),
    /// End the engine, and then itself.
    Finish,
    /// Triage the failures that are held. This and the rest take a turn.
    SortOut,
    RunKnown,
    Retest {
        saved: SavedCases,
        time: Duration,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Slice {
    pub stage: usize,
    pub numbers: Range<u64>,
    /// When to begin no more blocks, and when no more cases.
    pub close_in: Duration,
    pub call_off_in: Option<Duration>,
    pub variety: Variety,
    /// The files of a campaign's pool, unless they are those of the last slice of this stage.
    pub pool: Option<Vec<String>>,
}

/// All that came of one order.
#[derive(Default, Serialize, Deserialize)]
pub struct Reply {
    pub opening: Option<Box<Opening>>,
    /// How the agent differs from what it was when it opened.
    pub changes: Vec<String>,
    pub error: Option<Stop>,
    /// What is to be added to the record.
    pub record: RunRecord,
    pub counts: Vec<Count>,
    pub answers: Vec<(Option<usize>, Vec<Digest>)>,
    pub untriaged: Vec<Finding>,
    pub parcels: Vec<Parcel>,
    pub announcements: Vec<String>,
    /// As it is after a turn.
    pub memory: Option<Memory>,
    pub compared: Compared,
}

/// What came of a [`Slice`].
#[derive(Default, Serialize, Deserialize)]
pub struct Compared {
    /// How many of its first cases are done, and how long they took.
    pub done: u64,
    pub time: Duration,
    pub toll: Toll,
    /// The indices of those that failed.
    pub failed: Vec<u64>,
    /// Whether some of the failures wait for a turn.
    pub is_held: bool,
    /// For the census: each case's digest, and whether it was idle.
    pub sampled: Vec<(Option<Digest>, bool)>,
    pub news: Vec<News>,
    /// The files of the pool that reach nothing of their own.
    pub needless: Vec<String>,
    pub pairs: u64,
}

/// An [`Error`] on its way.
#[derive(Clone, Serialize, Deserialize)]
pub enum Stop {
    Interrupted,
    Unverified(String),
    BadInput(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::Interrupted,
            Error::Unverified(why) => Self::Unverified(why),
            other => Self::BadInput(other.to_string()),
        }
    }
}

impl Stop {
    pub fn error(self) -> Error {
        match self {
            Self::Interrupted => Error::Interrupted,
            Self::Unverified(why) => Error::Unverified(why),
            Self::BadInput(why) => Error::Usage(why),
        }
    }
}
