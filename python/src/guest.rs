//! A Python function as an engine. `_serve.py` speaks the protocol for it, on a Python thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use twinstep_harness::{Guest, Stop};

/// An object with a `name`, and a `start(link)` that returns a function to stop the thread.
struct Function {
    name: String,
    server: Py<PyAny>,
}

pub fn guest(server: Bound<'_, PyAny>) -> PyResult<Arc<dyn Guest>> {
    Ok(Arc::new(Function { name: server.getattr("name")?.extract()?, server: server.unbind() }))
}

impl Guest for Function {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn start(&self, link: twinstep_harness::Link) -> Stop {
        // Where Python cannot start the thread, or is shutting down, the link is dropped, and the
        // harness reports an engine that ended before its greeting.
        let link = Link(Mutex::new(Some(link)));
        let stop = Python::try_attach(|py| self.server.call_method1(py, "start", (link,)).ok());
        Box::new(move || {
            let place = Python::try_attach(|py| stop??.call0(py).ok()?.extract(py).ok());
            place.flatten().unwrap_or_default()
        })
    }
}

#[pyclass(frozen, module = "twinstep._native")]
pub struct Link(Mutex<Option<twinstep_harness::Link>>);

impl Link {
    fn open(&self) -> MutexGuard<'_, Option<twinstep_harness::Link>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Link {
    fn read(&self, py: Python<'_>) -> Option<String> {
        py.detach(|| self.open().as_ref()?.read())
    }

    fn write(&self, py: Python<'_>, lines: &str) {
        py.detach(|| self.open().iter().for_each(|link| link.write(lines)));
    }

    /// Ends the conversation: as a crash if there is a `report`.
    fn close(&self, report: Option<String>) {
        if let Some((link, report)) = self.open().take().zip(report) {
            link.fail(report);
        }
    }
}
