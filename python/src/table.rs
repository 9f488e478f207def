//! The events of one call to a batch: a grid of them, over which each argument is broadcast.

use std::ops::Range;

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::error::Refusal;
use crate::event::Row;

/// Where one part of an argument lies among a table's values.
struct Column {
    /// Its own are every `parts`th of these.
    span: Range<usize>,
    parts: usize,
    strides: [usize; 2],
}

impl Column {
    #[inline(always)]
    fn index(&self, line: usize, place: usize) -> usize {
        self.span.start + line * self.strides[0] + place * self.strides[1]
    }
}

/// Events that follow each other in a line of the grid, and are for one world.
pub struct Run {
    pub world: usize,
    pub line: usize,
    pub places: Range<usize>,
}

pub struct Table {
    shape: [usize; 2],
    /// A copy, so that no value can change after it has been checked.
    values: Vec<i64>,
    worlds: Column,
    /// The parts of an event, its id first.
    columns: Vec<Column>,
}

/// As in NumPy, a negative index counts from the end.
pub fn world_index(field: &'static str, world: i64, worlds: usize) -> Result<usize, Refusal> {
    let count = worlds as i64;
    if (-count..count).contains(&world) {
        return Ok((if world < 0 { world + count } else { world }) as usize);
    }
    Err(Refusal::new(field, format!("has {world}, which is out of bounds for {worlds} worlds")))
}

impl Table {
    /// The first argument is the worlds, and the second the ids. Each has three axes: the grid's
    /// two, along which a length of 1 is broadcast, and its parts, such as an x and a y.
    pub fn new(py: Python<'_>, shape: [usize; 2], arguments: &[PyBuffer<i64>]) -> PyResult<Self> {
        let mut values = vec![0; arguments.iter().map(|it| it.item_count()).sum()];
        let (mut columns, mut start) = (Vec::new(), 0);
        for argument in arguments {
            let [lines, places, parts] = argument.shape().try_into()?;
            let end = start + argument.item_count();
            argument.copy_to_slice(py, &mut values[start..end])?;
            let stride = |len, stride| if len == 1 { 0 } else { stride };
            let strides = [stride(lines, places * parts), stride(places, parts)];
            columns.extend((0..parts).map(|it| Column { span: start + it..end, parts, strides }));
            start = end;
        }
        Ok(Self { shape, values, worlds: columns.remove(0), columns })
    }

    /// Every event, in the order of the call.
    pub fn runs(&self, worlds: usize) -> Result<Vec<Run>, Refusal> {
        let [lines, width] = self.shape;
        let mut runs = Vec::with_capacity(lines);
        for line in 0..lines {
            let mut start = 0;
            while start < width {
                let world = self.values[self.worlds.index(line, start)];
                let mut varying = if self.worlds.strides[1] == 0 { 0..0 } else { start..width };
                let differs = |&place: &usize| self.values[self.worlds.index(line, place)] != world;
                let end = varying.find(differs).unwrap_or(width);
                let world = world_index("worlds", world, worlds)?;
                runs.push(Run { world, line, places: start..end });
                start = end;
            }
        }
        Ok(runs)
    }

    #[inline(always)]
    pub fn id(&self, line: usize, place: usize) -> i64 {
        self.values[self.columns[0].index(line, place)]
    }

    #[inline(always)]
    pub fn row(&self, line: usize, place: usize) -> Row<impl Iterator<Item = i64>> {
        Row(self.columns.iter().map(move |column| self.values[column.index(line, place)]))
    }

    /// The event's number in the flattened grid.
    pub fn number(&self, line: usize, place: usize) -> usize {
        line * self.shape[1] + place
    }

    /// The least value of each column, and the greatest.
    pub fn extremes(&self) -> [Vec<i64>; 2] {
        let of_column = |column: &Column| {
            let values = self.values[column.span.clone()].iter().step_by(column.parts);
            values.fold([i64::MAX, i64::MIN], |[least, most], &it| [least.min(it), most.max(it)])
        };
        let both: Vec<_> = self.columns.iter().map(of_column).collect();
        [0, 1].map(|end| both.iter().map(|it| it[end]).collect())
    }
}
