//! Aligned columns for a terminal.

use comfy_table::{CellAlignment, Table, presets};

/// Rows as aligned columns. Those from `numbers_from` on are set to the right.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>, numbers_from: usize) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    table
        .column_iter_mut()
        .skip(numbers_from)
        .for_each(|c| c.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}
