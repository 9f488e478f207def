//! The board: a grid of terrain that is within its limits by construction, and cheap to clone.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::lanes::limits::BOARD_CELLS;
use crate::lanes::{CELL_SIZE, Cell, Point};
use crate::limits::{Invalid, at_most};

const MAX_ROWS: usize = *BOARD_CELLS.end() as usize;

static STANDARD: LazyLock<Board> = LazyLock::new(|| {
    let rows: Vec<&str> = include_str!("standard-board.txt").lines().collect();
    Board::from_rows(&rows).expect("the standard board is valid")
});

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// `.`
    Plain,
    /// `=`
    Road,
    /// `~`
    Water,
}

impl Terrain {
    /// The character that stands for it in a board's rows.
    pub fn symbol(self) -> char {
        match self {
            Self::Plain => '.',
            Self::Road => '=',
            Self::Water => '~',
        }
    }

    fn from_symbol(symbol: char) -> Option<Self> {
        [Self::Plain, Self::Road, Self::Water].into_iter().find(|it| it.symbol() == symbol)
    }
}

/// A grid of cells. The default is the standard board.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    cols: i64,
    rows: i64,
    cells: Arc<Vec<Terrain>>,
}

impl Board {
    /// The client's board of 36 × 64 cells.
    pub fn standard() -> Self {
        STANDARD.clone()
    }

    /// A board with the given terrain in each cell.
    pub fn from_fn(
        cols: i64,
        rows: i64,
        terrain: impl FnMut(Cell) -> Terrain,
    ) -> Result<Self, Invalid> {
        check_size(cols, rows)?;
        Ok(Self { cols, rows, cells: Arc::new(cells(cols, rows).map(terrain).collect()) })
    }

    /// A board from equally long strings, row 0 first: `.` plain, `=` road, `~` water.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, Invalid> {
        let cols = rows.first().map_or(0, |row| row.as_ref().chars().count());
        check_size(cols as i64, rows.len() as i64)?;
        let mut cells = Vec::new();
        for (row, text) in rows.iter().map(AsRef::as_ref).enumerate() {
            let refuse = |problem| Invalid::new("board", format_args!("row {row} {problem}"));
            let length = text.chars().count();
            if length != cols {
                return Err(refuse(format!(
                    "has {length} cells and row 0 has {cols}, but rows must be equally long"
                )));
            }
            for (col, symbol) in text.chars().enumerate() {
                cells.push(Terrain::from_symbol(symbol).ok_or_else(|| {
                    refuse(format!("has {symbol:?} in column {col}, but a cell is '.', '=' or '~'"))
                })?);
            }
        }
        Ok(Self { cols: cols as i64, rows: rows.len() as i64, cells: Arc::new(cells) })
    }

    /// The strings that [`from_rows`](Self::from_rows) reads.
    pub fn to_rows(&self) -> Vec<String> {
        let rows = self.cells.chunks(self.cols as usize);
        rows.map(|row| row.iter().map(|terrain| terrain.symbol()).collect()).collect()
    }

    /// Whether this has the standard board's terrain.
    pub fn is_standard(&self) -> bool {
        *self == *STANDARD
    }

    /// The number of columns.
    pub fn cols(&self) -> i64 {
        self.cols
    }

    /// The number of rows.
    pub fn rows(&self) -> i64 {
        self.rows
    }

    /// `W`, in units.
    pub fn width(&self) -> i64 {
        CELL_SIZE * self.cols
    }

    /// `H`, in units.
    pub fn height(&self) -> i64 {
        CELL_SIZE * self.rows
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        cells(self.cols, self.rows)
    }

    /// Whether the cell is on the board.
    pub fn has_cell(&self, [col, row]: Cell) -> bool {
        (0..self.cols).contains(&col) && (0..self.rows).contains(&row)
    }

    /// Whether the point is on the board.
    pub fn has_point(&self, [x, y]: Point) -> bool {
        (0..self.width()).contains(&x) && (0..self.height()).contains(&y)
    }

    /// The terrain of a cell, or `None` off the board.
    pub fn terrain(&self, cell @ [col, row]: Cell) -> Option<Terrain> {
        self.has_cell(cell).then(|| self.cells[(row * self.cols + col) as usize])
    }

    /// Whether the cell is on the board and is water.
    pub fn is_water(&self, cell: Cell) -> bool {
        self.terrain(cell) == Some(Terrain::Water)
    }
}

fn cells(cols: i64, rows: i64) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| [col, row]))
}

fn check_size(cols: i64, rows: i64) -> Result<(), Invalid> {
    if BOARD_CELLS.contains(&cols) && BOARD_CELLS.contains(&rows) {
        return Ok(());
    }
    let problem = format!("has {cols} columns and {rows} rows, but each must be {BOARD_CELLS:?}");
    Err(Invalid::new("board", problem))
}

impl Default for Board {
    fn default() -> Self {
        Self::standard()
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_standard() { f.write_str("standard") } else { self.to_rows().fmt(f) }
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_standard() {
            serializer.serialize_str("standard")
        } else {
            self.to_rows().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BoardVisitor)
    }
}

struct BoardVisitor;

impl<'de> Visitor<'de> for BoardVisitor {
    type Value = Board;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("\"standard\" or a list of equally long strings of '.', '=' and '~'")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Board, E> {
        match name {
            "standard" => Ok(Board::standard()),
            _ => Err(E::invalid_value(Unexpected::Str(name), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, rows: A) -> Result<Board, A::Error> {
        let rows: Vec<String> = at_most::<MAX_ROWS, _, _>(SeqAccessDeserializer::new(rows))?;
        Board::from_rows(&rows).map_err(|invalid| A::Error::custom(invalid.problem))
    }
}

impl JsonSchema for Board {
    fn schema_name() -> Cow<'static, str> {
        "Board".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "\"standard\", or equally long rows, row 0 first: . plain, = road, ~ water.",
            "oneOf": [
                { "const": "standard" },
                {
                    "type": "array",
                    "minItems": 1,
                    "maxItems": MAX_ROWS,
                    "items": { "type": "string", "pattern": "^[.=~]+$", "maxLength": MAX_ROWS },
                },
            ],
        })
    }
}
