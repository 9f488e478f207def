//! The broad phase for a large crowd: a uniform grid.
//!
//! Bodies are sorted by cell, so those in a row of cells are one contiguous *run* of each array.
//! The cells are sized to the crowd, so the cost never depends on the board. Large bodies have a
//! grid of their own (a *tier*), so that one of them does not widen every query.

use std::ops::Range;

use super::body::{Body, Layer};
use super::broad_phase::{Query, quantise};

/// The vector width. A vector filter may read this far past its run, and write past its count.
pub(super) const LANES: usize = 8;
const MAX_SMALL_RADIUS: i32 = 1024;
/// Log2 of the least width of a cell, in quantised units. A cell is twice as high as wide.
const MIN_CELL_SHIFT: u32 = 6;

/// Quantised bodies sorted by cell, one array for each field, with [`LANES`] entries of padding.
#[derive(Default)]
pub(super) struct Columns {
    pub x: Vec<u16>,
    pub y: Vec<u16>,
    pub radius: Vec<u16>,
    pub index: Vec<u16>,
}

impl Columns {
    fn resize(&mut self, len: usize) {
        self.x.resize(len + LANES, 0);
        self.y.resize(len + LANES, 0);
        self.radius.resize(len + LANES, 0);
        self.index.resize(len + LANES, 0);
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, index: usize, body: &Body) {
        self.x[slot] = quantise(body.start.x);
        self.y[slot] = quantise(body.start.y);
        self.radius[slot] = quantise(body.radius);
        self.index[slot] = index as u16;
    }
}

/// Writes the candidates in `run`, except `own_index`, to the front of `out`. Returns their count.
pub(super) fn filter_run(
    columns: &Columns,
    run: Range<usize>,
    query: Query,
    own_index: u16,
    out: &mut [u16],
) -> usize {
    let mut count = 0;
    for slot in run {
        out[count] = columns.index[slot];
        count += usize::from(
            query.matches(columns.x[slot], columns.y[slot], columns.radius[slot])
                & (out[count] != own_index),
        );
    }
    count
}

/// Cuts one axis of the bodies' bounding box into cells.
#[derive(Clone, Copy, Default)]
struct Axis {
    low: i32,
    span: i32,
    shift: u32,
}

impl Axis {
    fn cells(self) -> usize {
        (self.span >> self.shift) as usize + 1
    }

    fn cell(self, coordinate: i32) -> usize {
        ((coordinate - self.low).max(0).min(self.span) >> self.shift) as usize
    }
}

/// The grid of the small bodies, or that of the large ones.
#[derive(Default)]
struct Tier {
    columns: Columns,
    len: usize,
    max_radius: i32,
    x: Axis,
    y: Axis,
    /// Where each cell's run begins, and then the end of the last.
    starts: Vec<u16>,
}

impl Tier {
    fn rebuild(&mut self, bodies: &[Body], belongs: impl Fn(&Body) -> bool) {
        let members = || {
            bodies
                .iter()
                .enumerate()
                .filter(|(_, body)| body.layer != Layer::Intangible && belongs(body))
        };
        self.columns.resize(bodies.len());
        self.starts.clear();
        self.len = 0;
        for (index, body) in members() {
            self.columns.set(self.len, index, body);
            self.len += 1;
        }
        if self.len == 0 {
            return;
        }
        self.fit_cells();
        let (x, y) = (self.x, self.y);
        let cell = |body: &Body| {
            y.cell(quantise(body.start.y).into()) * x.cells()
                + x.cell(quantise(body.start.x).into())
        };
        // A counting sort: each cell's entry becomes the end of its run, and is counted back down.
        self.starts.reserve(2 * bodies.len() + 1);
        self.starts.resize(x.cells() * y.cells() + 1, 0);
        members().for_each(|(_, body)| self.starts[cell(body)] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (index, body) in members() {
            let start = &mut self.starts[cell(body)];
            *start -= 1;
            self.columns.set(usize::from(*start), index, body);
        }
    }

    /// Chooses the smallest cell size that gives at most two cells for each body.
    fn fit_cells(&mut self) {
        let bounds = |column: &[u16]| {
            let (low, high) = column[..self.len]
                .iter()
                .fold((u16::MAX, 0), |(low, high), &v| (low.min(v), high.max(v)));
            (i32::from(low), i32::from(high))
        };
        let axis = |(low, high), shift| Axis { low, span: high - low, shift };
        self.max_radius = bounds(&self.columns.radius).1;
        self.x = axis(bounds(&self.columns.x), MIN_CELL_SHIFT);
        self.y = axis(bounds(&self.columns.y), MIN_CELL_SHIFT + 1);
        while self.x.cells() * self.y.cells() > 2 * self.len {
            self.x.shift += 1;
            self.y.shift += 1;
        }
    }

    /// Visits the runs that can hold a candidate.
    #[inline(always)]
    fn for_each_run(&self, query: Query, mut visit: impl FnMut(Range<usize>)) {
        let range = i32::from(query.range) + self.max_radius;
        let (x, y) = (i32::from(query.x), i32::from(query.y));
        let (first, end) = (self.x.cell(x - range), self.x.cell(x + range) + 1);
        for row in self.y.cell(y - range)..self.y.cell(y + range) + 1 {
            let starts = &self.starts[row * self.x.cells()..];
            visit(starts[first].into()..starts[end].into());
        }
    }
}

#[derive(Default)]
pub(super) struct Grid {
    small: Tier,
    large: Tier,
}

impl Grid {
    pub fn rebuild(&mut self, bodies: &[Body]) {
        self.small.rebuild(bodies, |body| body.radius <= MAX_SMALL_RADIUS);
        self.large.rebuild(bodies, |body| body.radius > MAX_SMALL_RADIUS);
    }

    /// Writes the candidates to `out`, and returns how many there are.
    #[inline(always)]
    pub fn gather(
        &self,
        query: Query,
        out: &mut [u16],
        filter_run: impl Fn(&Columns, Range<usize>, &mut [u16]) -> usize,
    ) -> usize {
        let mut count = 0;
        for tier in [&self.small, &self.large] {
            if tier.len > 0 {
                tier.for_each_run(query, |run| {
                    count += filter_run(&tier.columns, run, &mut out[count..])
                });
            }
        }
        count
    }
}
