//! The events of one call to a batch: a grid of them, over which each argument is broadcast.

use std::ops::Range;

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::error::Refusal;
use crate::event::Row;

/// An argument. It has three axes: the grid's two, each of which may have a length of 1 and is then
/// broadcast, and its parts, such as an x and a y.
pub struct Argument {
    /// A copy, so that no other thread can change a value after it has been checked.
    values: Vec<i64>,
    shape: [usize; 3],
}

impl Argument {
    pub fn new(py: Python<'_>, array: &PyBuffer<i64>) -> PyResult<Self> {
        Ok(Self { values: array.to_vec(py)?, shape: array.shape().try_into()? })
    }

    fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        let [lines, places, parts] = self.shape;
        let stride = |len, stride| if len == 1 { 0 } else { stride };
        let strides = [stride(lines, places * parts), stride(places, parts)];
        (0..parts).map(move |part| Column { values: &self.values[part..], strides, parts })
    }
}

/// One part of an argument.
struct Column<'a> {
    values: &'a [i64],
    strides: [usize; 2],
    parts: usize,
}

impl Column<'_> {
    #[inline(always)]
    fn at(&self, line: usize, place: usize) -> i64 {
        self.values[line * self.strides[0] + place * self.strides[1]]
    }

    fn least_and_most(&self) -> [i64; 2] {
        let values = self.values.iter().step_by(self.parts);
        values.fold([i64::MAX, i64::MIN], |[least, most], &it| [least.min(it), most.max(it)])
    }
}

/// Events that follow each other in a line of the grid, and are for one world.
pub struct Run {
    pub world: usize,
    pub line: usize,
    pub places: Range<usize>,
}

pub struct Table<'a> {
    shape: [usize; 2],
    worlds: Column<'a>,
    /// The values of an event, its id first.
    columns: Vec<Column<'a>>,
}

/// As in NumPy, a negative index counts from the end.
pub fn world_index(field: &'static str, world: i64, worlds: usize) -> Result<usize, Refusal> {
    let count = worlds as i64;
    if (-count..count).contains(&world) {
        return Ok((if world < 0 { world + count } else { world }) as usize);
    }
    Err(Refusal::new(field, format!("has {world}, which is out of bounds for {worlds} worlds")))
}

impl<'a> Table<'a> {
    /// The first argument is the worlds, and the second the ids. The grid is not empty.
    pub fn new(shape: [usize; 2], arguments: &'a [Argument]) -> Self {
        let mut columns: Vec<_> = arguments.iter().flat_map(Argument::columns).collect();
        Self { shape, worlds: columns.remove(0), columns }
    }

    /// Every event, in the order of the call.
    pub fn runs(&self, worlds: usize) -> Result<Vec<Run>, Refusal> {
        let [lines, width] = self.shape;
        let mut runs = Vec::with_capacity(lines);
        for line in 0..lines {
            let mut start = 0;
            while start < width {
                let world = self.worlds.at(line, start);
                let varying = if self.worlds.strides[1] == 0 { 0..0 } else { start..width };
                let differs = |&place: &usize| self.worlds.at(line, place) != world;
                let end = { varying }.find(differs).unwrap_or(width);
                let world = world_index("worlds", world, worlds)?;
                runs.push(Run { world, line, places: start..end });
                start = end;
            }
        }
        Ok(runs)
    }

    #[inline(always)]
    pub fn id(&self, line: usize, place: usize) -> i64 {
        self.columns[0].at(line, place)
    }

    #[inline(always)]
    pub fn row(&self, line: usize, place: usize) -> Row<impl Iterator<Item = i64>> {
        Row(self.columns.iter().map(move |column| column.at(line, place)))
    }

    /// The event's number in the flattened grid.
    pub fn number(&self, line: usize, place: usize) -> usize {
        line * self.shape[1] + place
    }

    /// The least value of each column, and the greatest.
    pub fn extremes(&self) -> [Vec<i64>; 2] {
        let both: Vec<_> = self.columns.iter().map(Column::least_and_most).collect();
        [0, 1].map(|end| both.iter().map(|it| it[end]).collect())
    }
}
