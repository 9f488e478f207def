//! Stepping many independent worlds across threads.

use std::sync::{Mutex, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::World;
use crate::lanes::error::{Error, THREADS, check};
use crate::lanes::scratch::Scratch;

/// Threads take this many batches each, on average, so that they finish at about the same time.
const BATCHES_PER_THREAD: usize = 16;

/// Threads that step many worlds, each with a [`Scratch`] of its own.
///
/// They last from call to call, so a call may be as short as one tick.
///
/// ```
/// use twinstep_engine::lanes::{Board, Rules, Workers, World};
///
/// let mut worlds = vec![World::new(Board::standard(), Rules::default()); 100];
/// Workers::new(2)?.step(&mut worlds, 10);
/// assert!(worlds.iter().all(|world| world.ticks() == 10));
/// # Ok::<(), twinstep_engine::lanes::Error>(())
/// ```
#[derive(Debug)]
pub struct Workers {
    pool: ThreadPool,
    scratches: Vec<Mutex<Scratch>>,
}

impl Workers {
    /// Starts the threads. They end when this is dropped.
    ///
    /// # Errors
    /// Unless `threads` is 1 to 1024, and the system can start that many.
    pub fn new(threads: usize) -> Result<Self, Error> {
        check("threads", threads, THREADS)?;
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Error::NoThreads(error.to_string()))?;
        Ok(Self { pool, scratches: (0..threads).map(|_| Mutex::default()).collect() })
    }

    /// Steps every world by `ticks`. The results are those of stepping each world alone.
    pub fn step(&mut self, worlds: &mut [World], ticks: u32) {
        if ticks == 0 {
            return;
        }
        self.for_each_batch(worlds, |_, batch, scratch| {
            scratch.step_together(&mut *batch);
            // The worlds are now warm, and the processor predicts a world's tick from its last.
            for world in batch {
                (1..ticks).for_each(|_| world.step(scratch));
            }
        });
    }

    /// Calls `work` on every item, with its index and a scratch. Use it to apply events or to read
    /// state on the same threads that step.
    pub fn for_each<T: Send>(
        &mut self,
        items: &mut [T],
        work: impl Fn(usize, &mut T, &mut Scratch) + Sync,
    ) {
        self.for_each_batch(items, |first, batch, scratch| {
            (first..).zip(batch).for_each(|(index, item)| work(index, item, scratch));
        });
    }

    /// Cuts the items into runs, and calls `work` on each with the index of its first item and a
    /// scratch. Use it to call [`Scratch::step_together`] between work of your own.
    pub fn for_each_batch<T: Send>(
        &mut self,
        items: &mut [T],
        work: impl Fn(usize, &mut [T], &mut Scratch) + Sync,
    ) {
        let batch_len = (items.len() / (self.scratches.len() * BATCHES_PER_THREAD)).max(1);
        let batches = Mutex::new(items.chunks_mut(batch_len).zip((0..).step_by(batch_len)));
        let next_batch = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.pool.broadcast(|thread| {
            let mut scratch = self.scratches[thread.index()].lock().expect("no step has panicked");
            while let Some((batch, first)) = next_batch() {
                work(first, batch, &mut scratch);
            }
        });
    }
}
