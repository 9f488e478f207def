//! A summary, a score or a case, for each of its readers.

mod finding;
pub mod html;
#[cfg(feature = "cli")]
mod inspection;
#[cfg(feature = "cli")]
pub mod junit;
mod life;
#[cfg(feature = "cli")]
pub mod markdown;
mod particulars;
#[cfg(feature = "cli")]
pub mod score;
#[cfg(feature = "cli")]
pub mod style;
mod summary;
#[cfg(feature = "cli")]
pub mod table;
#[cfg(feature = "cli")]
pub mod text;
#[cfg(feature = "cli")]
pub mod view;
