//! What covers each cell of a map (section 2). A region that exists is within the limits.

use super::Error;

/// A cell of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Its column, from 0.
    pub col: u16,
    /// Its row, from 0.
    pub row: u16,
}

impl Cell {
    /// The cell in that column and row.
    pub const fn new(col: u16, row: u16) -> Self {
        Self { col, row }
    }

    pub(super) fn check(self, name: &'static str, cols: usize, rows: usize) -> Result<(), Error> {
        let on_map = usize::from(self.col) < cols && usize::from(self.row) < rows;
        if on_map { Ok(()) } else { Err(Error::OffMap { name, cell: self, cols, rows }) }
    }
}

/// The ground of a cell, with its letter in a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// `.`
    #[default]
    Plain,
    /// `f`
    Forest,
    /// `h`
    Hills,
    /// `m`: mountain country.
    Mountain,
    /// `^`: mountain country.
    Peaks,
    /// `l`: water.
    Lake,
    /// `~`: water.
    Ocean,
}

impl Terrain {
    /// Every terrain, in the order declared.
    pub const ALL: [Self; 7] = {
        use Terrain::*;
        [Plain, Forest, Hills, Mountain, Peaks, Lake, Ocean]
    };
}

/// All that covers one cell. The default is bare plain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    /// Its ground.
    pub terrain: Terrain,
    /// Its river's width, or 0 for no river.
    pub river_width: u8,
    /// Whether it has a road.
    pub road: bool,
}

// A tile is stored as a one-byte code, so that pricing a cell is one look-up.
const RIVER_SHIFT: u8 = 3;
const ROAD_SHIFT: u8 = 7;

impl Tile {
    /// The widest river.
    pub const MAX_RIVER_WIDTH: u8 = 9;

    fn code(self) -> u8 {
        self.terrain as u8 | self.river_width << RIVER_SHIFT | u8::from(self.road) << ROAD_SHIFT
    }

    pub(super) fn from_code(code: u8) -> Self {
        Self {
            terrain: Terrain::ALL[usize::from(code % (1 << RIVER_SHIFT))],
            river_width: (code % (1 << ROAD_SHIFT)) >> RIVER_SHIFT,
            road: code >> ROAD_SHIFT == 1,
        }
    }
}

/// A rectangle of [`Tile`]s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    cols: usize,
    rows: usize,
    codes: Vec<u8>,
}

impl Region {
    /// The most columns, and the most rows.
    pub const MAX_SIDE: usize = 1024;

    /// A region of bare plain.
    ///
    /// # Errors
    /// If a side is 0 or above [`Self::MAX_SIDE`].
    pub fn new(cols: usize, rows: usize) -> Result<Self, Error> {
        if ![cols, rows].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(Error::Size { cols, rows });
        }
        Ok(Self { cols, rows, codes: vec![Tile::default().code(); cols * rows] })
    }

    /// Reads a region from three layers of letters, each with row 0 first.
    ///
    /// `map` has the letters of [`Terrain`]. `rivers` has `.` or a width from `1` to `9`, and
    /// `roads` has `.` or `=`; either may be empty, for none.
    ///
    /// # Errors
    /// If the size is refused by [`Self::new`], or a layer has another shape or an unknown letter.
    pub fn parse<Row: AsRef<str>>(
        map: &[Row],
        rivers: &[Row],
        roads: &[Row],
    ) -> Result<Self, Error> {
        let cols = map.first().map_or(0, |row| row.as_ref().len());
        let mut region = Self::new(cols, map.len())?;
        for (layer, lines) in [(&TERRAINS, map), (&RIVERS, rivers), (&ROADS, roads)] {
            if !lines.is_empty() && lines.len() != region.rows {
                return Err(region.wrong_shape(layer));
            }
            for (row, line) in lines.iter().enumerate() {
                region.parse_row(layer, row, line.as_ref())?;
            }
        }
        Ok(region)
    }

    /// Replaces what covers one cell.
    ///
    /// # Errors
    /// If the cell is off the map, or the river is wider than [`Tile::MAX_RIVER_WIDTH`].
    pub fn set(&mut self, cell: Cell, tile: Tile) -> Result<(), Error> {
        cell.check("cell", self.cols, self.rows)?;
        if tile.river_width > Tile::MAX_RIVER_WIDTH {
            return Err(Error::RiverWidth(tile.river_width));
        }
        self.codes[usize::from(cell.row) * self.cols + usize::from(cell.col)] = tile.code();
        Ok(())
    }

    /// How many columns it has.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Each cell's code for [`Tile::from_code`], row by row.
    pub(super) fn codes(&self) -> &[u8] {
        &self.codes
    }

    fn parse_row(&mut self, layer: &Layer, row: usize, line: &str) -> Result<(), Error> {
        let mut seen = 0;
        for (code, letter) in self.codes[row * self.cols..].iter_mut().zip(line.bytes()) {
            let bits = layer.bits[usize::from(letter)];
            *code |= bits;
            seen |= bits;
        }
        // No layer's letters set every bit between them.
        if seen != Layer::UNKNOWN && line.len() == self.cols {
            return Ok(());
        }
        Err(match line.chars().find(|&letter| !layer.letters.contains(letter)) {
            Some(letter) => Error::Letter { layer: layer.name, row, letter, known: layer.letters },
            None => self.wrong_shape(layer),
        })
    }

    fn wrong_shape(&self, layer: &Layer) -> Error {
        Error::Shape { layer: layer.name, cols: self.cols, rows: self.rows }
    }
}

/// The alphabet of one layer, and the bits that each letter adds to a tile's code.
struct Layer {
    name: &'static str,
    letters: &'static str,
    bits: [u8; 256],
}

static TERRAINS: Layer = Layer::new("map", ".fhm^l~", 0);
static RIVERS: Layer = Layer::new("rivers", ".123456789", RIVER_SHIFT);
static ROADS: Layer = Layer::new("roads", ".=", ROAD_SHIFT);

impl Layer {
    const UNKNOWN: u8 = u8::MAX;

    const fn new(name: &'static str, letters: &'static str, shift: u8) -> Self {
        let mut bits = [Self::UNKNOWN; 256];
        let mut place = letters.len();
        while let Some(previous) = place.checked_sub(1) {
            place = previous;
            bits[letters.as_bytes()[place] as usize] = (place as u8) << shift;
        }
        Self { name, letters, bits }
    }
}
