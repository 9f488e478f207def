//! A finding's life in words, and the bisection that finds where it began.

use std::fmt;
use std::time::{Duration, UNIX_EPOCH};

use itertools::Itertools;

use crate::evidence::finding::Finding;
use crate::evidence::life::{Life, MendedFinding, Moment};
use crate::evidence::recurrence::Recurrence;

/// Builds, and then replays. To `git bisect run`, 125 means that a commit cannot be tested.
const STEP: &str = r#"eval "$0" || exit 125; "$@"; s=$?; exit $((s < 2 ? s : 125))"#;

/// A time in milliseconds since 1970 as RFC 3339 writes it, if it can.
pub fn rfc_3339(ms: u64) -> Option<String> {
    const YEAR_9999_MS: u64 = 253_402_300_799_000;
    let moment = (1..YEAR_9999_MS).contains(&ms).then(|| UNIX_EPOCH + Duration::from_millis(ms))?;
    Some(humantime::format_rfc3339_seconds(moment).to_string())
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let day = rfc_3339(self.at).map_or("an unknown day".to_owned(), |it| it[..10].to_owned());
        match &self.build {
            Some(build) => write!(f, "{build} ({day})"),
            None => f.write_str(&day),
        }
    }
}

/// Its events, in the order in which they happened.
impl fmt::Display for Life {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let events = [
            ("first seen", Some(&self.first_seen)),
            ("mended", self.mended.as_ref()),
            ("last passed", self.last_passed.as_ref()),
            ("returned", self.returned.as_ref()),
        ];
        let events = events.into_iter().filter_map(|(what, moment)| Some((what, moment?)));
        f.write_str(
            &events
                .sorted_by_key(|it| it.1.at)
                .map(|(what, moment)| format!("{what} on {moment}"))
                .join(", "),
        )
    }
}

impl fmt::Display for MendedFinding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, in {} {}: {}", self.life.name, self.kind, self.field, self.life)
    }
}

impl Finding {
    /// The command that finds the commit to blame, where builds are labelled with commits.
    ///
    /// The bug may be older than its first sighting. So the good end is tried first, and Git stops if it fails.
    pub(crate) fn bisection(&self) -> Option<String> {
        let (life, replay) = self
            .life
            .as_ref()
            .zip(self.replay.as_ref())
            .filter(|_| self.recurrence != Recurrence::Flaky)?;
        let ends = [life.returned.as_ref().unwrap_or(&life.first_seen), life.last_passed.as_ref()?];
        let [bad, good] = ends.map(|it| {
            it.build.as_deref().filter(|it| !it.starts_with('-')).map(shell_words::quote)
        });
        let (bad, good) = bad.zip(good).filter(|(bad, good)| bad != good)?;
        Some(format!(
            r#"git bisect start {bad} {good} -- && git checkout -q {good} -- && git bisect run sh -c '{STEP}' "${{BUILD:?}}" {replay}"#
        ))
    }
}
