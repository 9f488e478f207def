//! A stateful law with ties: a priority queue, which may give any of its cheapest jobs.

use serde::{Deserialize, Serialize};

/// What is done to a queue. A job is known by the place of its `Push` among the operations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    /// Adds a job of this cost.
    Push(u8),
    /// Takes out a cheapest job.
    Pop,
}

/// The job that each `Pop` gives, by a search of a list.
pub fn obvious(operations: &[Operation]) -> Vec<usize> {
    let (mut waiting, mut popped) = (Vec::new(), Vec::new());
    for (job, operation) in operations.iter().enumerate() {
        if let Operation::Push(cost) = operation {
            waiting.push((cost, job));
        } else if let Some(at) = (0..waiting.len()).min_by_key(|&at| waiting[at]) {
            popped.push(waiting.remove(at).1);
        }
    }
    popped
}

/// A bucket for each cost. The bug: a cheaper job does not bring the cursor back once it has moved.
pub fn fast(operations: &[Operation]) -> Vec<usize> {
    let (mut buckets, mut cursor, mut popped) = (vec![Vec::new(); 256], 0, Vec::new());
    for (job, &operation) in operations.iter().enumerate() {
        if let Operation::Push(cost) = operation {
            buckets[usize::from(cost)].push(job);
            if cfg!(feature = "mended") {
                cursor = cursor.min(cost.into());
            }
        } else if let Some(at) = (cursor..256).chain(0..cursor).find(|&at| !buckets[at].is_empty())
        {
            popped.extend(buckets[at].pop());
            cursor = at;
        }
    }
    popped
}
