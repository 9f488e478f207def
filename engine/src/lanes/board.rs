//! The terrain: immutable, and shared by every world on it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use super::error::{BOARD_SIDE, Error, check};
use super::geometry::{CELL, Cell, Vec2};
use super::rules::FrameRule;

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    /// `.`
    Plain,
    /// `=`
    Road,
    /// `~`
    Water,
}

/// A grid of terrain. Clones share their cells.
#[derive(Clone, Debug)]
pub struct Board {
    /// Equal ids mean equal terrain, so caches need not compare cells.
    id: u64,
    cols: u16,
    rows: u16,
    cells: Arc<[Terrain]>,
}

impl Board {
    /// The 36 × 64 board with a river and two bridges. Its towers are ordinary buildings, which
    /// the caller adds.
    pub fn standard() -> Self {
        static STANDARD: LazyLock<Board> = LazyLock::new(|| {
            let rows: Vec<_> = include_str!("standard-board.txt").lines().collect();
            Board::from_rows(&rows).expect("the standard board is well formed")
        });
        STANDARD.clone()
    }

    /// A board from rows of `.` (plain), `=` (road) and `~` (water), row 0 first.
    ///
    /// # Errors
    /// Unless there are 1 to 1024 equally long rows of 1 to 1024 such letters.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, Error> {
        check("the number of board rows", rows.len(), BOARD_SIDE)?;
        let cols = rows[0].as_ref().chars().count();
        check("the number of board columns", cols, BOARD_SIDE)?;
        let mut cells = Vec::with_capacity(cols * rows.len());
        for (row, text) in rows.iter().enumerate() {
            for letter in text.as_ref().chars() {
                cells.push(match letter {
                    '.' => Terrain::Plain,
                    '=' => Terrain::Road,
                    '~' => Terrain::Water,
                    _ => return Err(Error::UnknownTerrain { row, letter }),
                });
            }
            check("the length of a board row", text.as_ref().len(), cols as i32..=cols as i32)?;
        }
        Self::from_cells(cols, &cells)
    }

    /// A board from its cells, row after row, `cols` to a row.
    ///
    /// # Errors
    /// Unless the cells fill 1 to 1024 rows of 1 to 1024 columns.
    pub fn from_cells(cols: usize, cells: &[Terrain]) -> Result<Self, Error> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        check("the number of board columns", cols, BOARD_SIDE)?;
        check("the number of board rows", cells.len() / cols, BOARD_SIDE)?;
        check("the number of cells after the last full row", cells.len() % cols, 0..=0)?;
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            cols: cols as u16,
            rows: (cells.len() / cols) as u16,
            cells: cells.into(),
        })
    }

    /// The number of columns.
    pub fn cols(&self) -> u16 {
        self.cols
    }

    /// The number of rows.
    pub fn rows(&self) -> u16 {
        self.rows
    }

    /// The terrain of a cell, or `None` off the board.
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        (cell.col < self.cols && cell.row < self.rows).then(|| self.cells[self.index(cell)])
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn cells(&self) -> &[Terrain] {
        &self.cells
    }

    pub(super) fn index(&self, cell: Cell) -> usize {
        usize::from(cell.row) * usize::from(self.cols) + usize::from(cell.col)
    }

    /// The width and the height, in units.
    pub(super) fn size(&self) -> Vec2 {
        Vec2::new(i32::from(self.cols) * CELL, i32::from(self.rows) * CELL)
    }

    /// Refuses a point that is off the board. Under the seat rule the far edges are on it too, as
    /// side 1 can walk to them.
    pub(super) fn check_point(
        &self,
        field: &'static str,
        point: Vec2,
        frame: FrameRule,
    ) -> Result<(), Error> {
        let far_edge = i32::from(frame == FrameRule::Seat);
        check(field, point.x, 0..=self.size().x - 1 + far_edge)?;
        check(field, point.y, 0..=self.size().y - 1 + far_edge)
    }

    /// Refuses a node that is off the board.
    pub(super) fn check_node(&self, node: Cell) -> Result<(), Error> {
        check("a node's column", node.col, 0..=i32::from(self.cols) - 1)?;
        check("a node's row", node.row, 0..=i32::from(self.rows) - 1)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id || (self.cols == other.cols && self.cells == other.cells)
    }
}

impl Eq for Board {}

#[cfg(feature = "serde")]
impl serde::Serialize for Board {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let letter = |terrain: &Terrain| match terrain {
            Terrain::Plain => '.',
            Terrain::Road => '=',
            Terrain::Water => '~',
        };
        let rows = self.cells.chunks(self.cols.into());
        serializer.collect_seq(rows.map(|row| row.iter().map(letter).collect::<String>()))
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Board {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::<String>::deserialize(deserializer)?;
        let board = Self::from_rows(&rows).map_err(serde::de::Error::custom)?;
        // Restored worlds then share terrain and remembered routes with all the others.
        let standard = Self::standard();
        Ok(if board == standard { standard } else { board })
    }
}
