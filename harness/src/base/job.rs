//! Long work: telling how it goes, and spreading it over threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::error::Error;

/// Hears how long work is going, and can ask it to stop. `()` does neither.
pub trait Progress: Send + Sync {
    /// A stage begins, of `total` cases where that is known.
    fn begin(&self, _stage: &str, _total: Option<u64>) {}
    /// So many more cases are done.
    fn advance(&self, _cases: u64) {}
    /// What is going on just now; each call replaces the last.
    fn doing(&self, _activity: &str) {}
    /// Where a campaign stands; each call replaces the last.
    fn standing(&self, _standing: &str) {}
    /// Something that should stay in the log.
    fn announce(&self, _news: &str) {}
    /// Whether to wind up as soon as nothing would be lost by it.
    fn interrupted(&self) -> bool {
        false
    }
}

impl Progress for () {}

/// What ends a wait early: an interruption, or a deadline.
#[derive(Clone)]
pub struct Watch {
    pub(crate) progress: Arc<dyn Progress>,
    pub(crate) deadline: Option<Instant>,
    /// A time-out to use in place of a program's own, where a hang is expected and will be checked.
    pub(crate) haste: Option<Duration>,
}

impl Default for Watch {
    fn default() -> Self {
        Self { progress: Arc::new(()), deadline: None, haste: None }
    }
}

impl Watch {
    /// The same watch, ending at `deadline` if that is sooner.
    pub(crate) fn until(&self, deadline: Instant) -> Self {
        let deadline = Some(self.deadline.map_or(deadline, |ours| ours.min(deadline)));
        Self { deadline, ..self.clone() }
    }

    /// Whether to stop waiting.
    pub fn is_over(&self) -> bool {
        self.progress.interrupted() || is_past(self.deadline)
    }

    /// [`Error::Interrupted`] if it [is over](Self::is_over).
    pub fn go_on(&self) -> Result<(), Error> {
        if self.is_over() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

pub(crate) fn is_past(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| Instant::now() >= moment)
}

/// Runs `work` on each of `states`, on a thread of its own where there are several.
pub(crate) fn on_threads<S: Send, T: Send>(
    states: &mut [S],
    work: impl Fn(&mut S) -> T + Sync,
) -> Vec<T> {
    if let [only] = states {
        return vec![work(only)];
    }
    thread::scope(|scope| {
        let threads: Vec<_> = states.iter_mut().map(|state| scope.spawn(|| work(state))).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .map(|result| result.unwrap_or_else(|cause| std::panic::resume_unwind(cause)))
            .collect()
    })
}

/// The results of `work` on `0..count`, in order. Each job has a state of its own from `start`.
pub(crate) fn in_parallel<S, T: Send>(
    jobs: usize,
    count: usize,
    start: impl Fn() -> Result<S, Error> + Sync,
    work: impl Fn(&mut S, usize) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let next = AtomicUsize::new(0);
    let shares = on_threads(&mut vec![(); jobs.min(count)], |()| {
        let mut state = start()?;
        std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&index| index < count)
            .map(|index| Ok((index, work(&mut state, index)?)))
            .collect::<Result<Vec<_>, Error>>()
    });
    let mut results: Vec<_> =
        itertools::Itertools::flatten_ok(shares.into_iter()).collect::<Result<_, _>>()?;
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// The moment `wait` from now. A wait too long for the clock is as good as a century.
pub(crate) fn after(wait: Duration) -> Instant {
    Instant::now() + wait.min(Duration::from_secs(100 * 365 * 24 * 3_600))
}
