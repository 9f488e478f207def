//! The march law: a squad's cheapest route over a region, its clock, and where its file stands.
//!
//! A [`Region`] says what covers each cell, and a [`CostMap`] prices it. A [`Router`] then finds
//! any number of [`March`]es over that map. Every answer is exactly that of `docs/laws/march.md`, whose
//! sections the modules cite, and none depends on what the router did before.
//!
//! ```
//! use twinstep_engine::march::{Cell, CostMap, Costs, Region, Router, Surface};
//!
//! let region = Region::parse(&[".^.", "~~."], &[], &[])?;
//! let map = CostMap::new(&region, &Costs::default(), Surface::Squad);
//! let march = Router::default().march(&map, Cell::new(0, 0), Cell::new(2, 1))?;
//!
//! assert_eq!(march.cost(), Some(370_000_000));
//! assert_eq!(march.arrivals_us(), [0, 900_000, 1_050_000, 1_200_000]);
//! let file: Vec<_> = march.file_at(450_000).take(2).collect();
//! assert_eq!(file, [[1000, 500], [500, 500]]);
//! # Ok::<(), twinstep_engine::march::Error>(())
//! ```

mod error;
mod file;
mod queue;
mod region;
mod router;
mod step;
mod surface;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use file::March;
pub use region::{Cell, Region, Terrain, Tile};
pub use router::Router;
pub use surface::{CostMap, Costs, Surface};
