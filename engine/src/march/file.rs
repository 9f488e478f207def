//! A march's timing (section 4), and where its squad stands in single file (section 5).

use super::Cell;

const US_PER_COST: u64 = 1500;
const CLOCK_COST_CAP: u16 = 600;
/// Progress is counted in thousandths of a point of the path, and positions in those of a cell.
const SCALE: u64 = 1000;
const FOLLOWING_GAP: u64 = 2300;

/// A squad's route and its timing, or the lack of a route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct March {
    start: Cell,
    cost: Option<u64>,
    path: Vec<Cell>,
    arrivals_us: Vec<u64>,
}

impl March {
    pub(super) fn without_route(start: Cell) -> Self {
        Self { start, cost: None, path: Vec::new(), arrivals_us: Vec::new() }
    }

    /// The march that enters these cells, each given with its cost.
    pub(super) fn along(
        start: Cell,
        entered: impl Iterator<Item = (Cell, u16)>,
        cost: u64,
    ) -> Self {
        let timed = entered.scan(0, |time_us, (cell, cost)| {
            *time_us += US_PER_COST * u64::from(cost.min(CLOCK_COST_CAP));
            Some((cell, *time_us))
        });
        let (path, arrivals_us) = std::iter::once((start, 0)).chain(timed).unzip();
        Self { start, cost: Some(cost), path, arrivals_us }
    }

    /// The sum of the steps' costs, or `None` with no route.
    pub fn cost(&self) -> Option<u64> {
        self.cost
    }

    /// The cells from the start to the goal, with both; empty with no route.
    pub fn path(&self) -> &[Cell] {
        &self.path
    }

    /// When the leader reaches each cell of the path.
    pub fn arrivals_us(&self) -> &[u64] {
        &self.arrivals_us
    }

    /// Where each member stands, as `[x, y]` in thousandths of a cell, leader first.
    ///
    /// The file is endless: take as many members as the squad has.
    pub fn file_at(&self, time_us: u64) -> impl Iterator<Item = [u32; 2]> {
        let leader = self.leader_progress(time_us);
        std::iter::successors(Some(leader), |ahead| Some(ahead.saturating_sub(FOLLOWING_GAP)))
            .map(|progress| self.position(progress))
    }

    fn leader_progress(&self, time_us: u64) -> u64 {
        let reached = self.arrivals_us.partition_point(|&arrival| arrival <= time_us);
        let point = reached.saturating_sub(1);
        let rest = match self.arrivals_us[point..] {
            [left, next, ..] => SCALE * (time_us - left) / (next - left),
            _ => 0,
        };
        SCALE * point as u64 + rest
    }

    fn position(&self, progress: u64) -> [u32; 2] {
        let (point, rest) = ((progress / SCALE) as usize, progress % SCALE);
        let here = self.path.get(point).unwrap_or(&self.start);
        let next = self.path.get(point + 1).unwrap_or(here);
        [(here.col, next.col), (here.row, next.row)].map(|(here, next)| {
            (u64::from(here) * (SCALE - rest) + u64::from(next) * rest + SCALE / 2) as u32
        })
    }
}
