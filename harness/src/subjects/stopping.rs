//! Telling a crash from the end of the whole job, where a scheduler signals the engine first.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use crate::base::job::Progress;
use crate::base::lock::Mutex;

/// How much later than its engine this process may be told to stop.
const LAG: Duration = Duration::from_millis(2_500);
/// An engine that keeps ending in one way is waited on only once in this time.
const REST: Duration = Duration::from_secs(60);

/// When the wait began for each way of ending. All jobs share it, since they are signalled together.
static WAITS: Mutex<BTreeMap<String, Instant>> = Mutex::new(BTreeMap::new());

/// Waits until the job is interrupted, or would have been if that were the cause of `ending`.
pub fn wait_for_interruption(ending: String, progress: &dyn Progress) {
    let mut waits = WAITS.lock();
    waits.retain(|_, began| began.elapsed() < REST);
    let began = *waits.entry(ending).or_insert_with(Instant::now);
    drop(waits);
    while began.elapsed() < LAG && !progress.interrupted() {
        thread::sleep(Duration::from_millis(10));
    }
}
