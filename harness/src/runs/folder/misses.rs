//! An audit's misses as a table for a spreadsheet.

use std::path::Path;

use itertools::Itertools;

use crate::base::error::Error;
use crate::base::write::{refuse_unless_ours, remove, write_atomically};
use crate::evidence::audit::ListedMiss;
use crate::store::{MISSES, PAGES, name_of};

const COLUMNS: [&str; 8] =
    ["log", "line", "tick", "unit", "cause", "differs", "known as", "picture"];

/// Replaces the list in `folder`, or removes it if there are no `misses`.
pub fn write(folder: &Path, misses: &[ListedMiss]) -> Result<(), Error> {
    let path = folder.join(MISSES);
    let is_ours = refuse_unless_ours(&path, &COLUMNS.join(","));
    if misses.is_empty() {
        return if path.exists() && is_ours.is_ok() { remove(&path) } else { Ok(()) };
    }
    let names = misses.iter().flat_map(|it| it.fields.keys()).unique().sorted().collect_vec();
    let named =
        |name: &str| if COLUMNS.contains(&name) { format!("unit.{name}") } else { name.to_owned() };
    let head =
        COLUMNS.map(str::to_owned).into_iter().chain(names.iter().map(|it| named(it))).collect();
    let row = |it: &ListedMiss| {
        let own = [
            it.log.to_string(),
            it.line.to_string(),
            it.tick.to_string(),
            it.id.to_string(),
            it.cause.to_owned(),
            it.summary.clone(),
            it.known_as.iter().join(""),
            it.page.iter().map(|page| format!("{PAGES}/{}{}", name_of(page), it.anchor())).join(""),
        ];
        own.into_iter()
            .chain(names.iter().map(|name| it.fields.get(*name).iter().join("")))
            .collect_vec()
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    for row in [head].into_iter().chain(misses.iter().map(row)) {
        table.write_record(row.into_iter().map(inert)).expect("the rows have one length");
    }
    is_ours
        .and_then(|()| write_atomically(&path, table.into_inner().expect("memory takes any write")))
}

/// A cell that no spreadsheet takes for a formula.
fn inert(cell: String) -> String {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell }
}
