//! The native part of the Python package. The files in `twinstep/` give it its keywords and types.

#![forbid(unsafe_code)]

mod arrays;
mod batch;
mod call;
mod episode;
mod error;
mod event;
mod guest;
mod harness;
mod member;
mod table;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::guest::Link;
    #[pymodule_export]
    use crate::harness::{call, kinds, main, outcome};
    #[pymodule_export]
    use crate::world::{World, towers};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
