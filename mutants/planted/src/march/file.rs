//! The clock (4) and the file (5).

use super::surface::Surface;
use crate::fault::Fault;
use crate::math::{V, v};

pub fn arrivals(surface: &Surface, path: &[V]) -> Vec<i64> {
    let mut time = 0;
    let later = path.iter().skip(1).map(|&cell| {
        time += 1500 * surface.cost(cell).min(600);
        time
    });
    path.first().map(|_| 0).into_iter().chain(later).collect()
}

/// The leader's progress at each time.
pub fn progress(arrivals: &[i64], times: &[i64]) -> impl Iterator<Item = i64> {
    let forward_only = Fault::TimesAreSorted.on() && times.len() > 16;
    let mut i = 0;
    times.iter().map(move |&time| {
        // Times mostly ascend, so the search goes on from the last one.
        if time < arrivals[i] && !forward_only {
            i = 0;
        }
        i += arrivals[i + 1..].partition_point(|&arrival| arrival <= time);
        let Some(next) = arrivals.get(i + 1) else { return 1000 * i as i64 };
        let since = if Fault::ClockInF32.on() {
            (time as f32 - arrivals[i] as f32) as i64
        } else {
            time - arrivals[i]
        };
        1000 * i as i64 + 1000 * since / (next - arrivals[i])
    })
}

pub fn position(path: &[V], leader: i64, member: i64) -> V {
    let progress = (leader - 2300 * member).max(0);
    let (j, rest) = (progress as usize / 1000, progress % 1000);
    let centre = path[j].ratio(1000, 1) + v(500, 500);
    if rest > 0 { centre + (path[j + 1] - path[j]).ratio(rest, 1) } else { centre }
}
