//! The default shrinker on problems whose least case is known. `docs/evidence/shrinking.md` has the table.

mod problem;
mod problems;
mod scale;
mod shapes;
mod table;
mod types;
