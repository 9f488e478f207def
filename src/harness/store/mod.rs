//! Cases on disk: finding them, reading them as people save them, and writing them safely.

pub mod entry;
pub mod history;
#[cfg(test)]
pub mod kill;
pub mod read;
pub mod text;
pub mod write;
