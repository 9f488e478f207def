//! Refusals, as the exceptions of `twinstep/_errors.py`.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::PyOSError;
use twinstep_engine::lanes::Error;
use twinstep_harness::Status;

pyo3::import_exception!(twinstep._errors, InputError);
pyo3::import_exception!(twinstep._errors, Unverified);

/// An argument that is refused, with the name that Python knows it by.
pub struct Refusal {
    field: &'static str,
    message: String,
}

impl Refusal {
    /// `problem` follows the field's name in the message.
    pub fn new(field: &'static str, problem: impl Display) -> Self {
        Self { field, message: format!("{field} {problem}") }
    }

    pub fn in_row(self, row: usize) -> Self {
        Self { message: format!("row {row}: {}", self.message), ..self }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let field = match error {
            Error::OutOfRange { field: "tunnel.to", .. } => "tunnel_to",
            Error::OutOfRange { field: "tunnel.speed", .. } => "tunnel_speed",
            Error::OutOfRange { field: "from", .. } => "origin",
            Error::OutOfRange { field, .. } if field.contains("board") => "board",
            Error::OutOfRange { field, .. } => field,
            Error::DuplicateId(_) => "id",
            Error::NoThreads(_) => "threads",
            _ => "board",
        };
        match error {
            Error::OutOfRange { value, min, max, .. } if field != "board" => {
                Self::new(field, format!("is {value}, but must be from {min} to {max}"))
            }
            error => Self { field, message: error.to_string() },
        }
    }
}

impl From<Refusal> for PyErr {
    fn from(Refusal { field, message }: Refusal) -> Self {
        InputError::new_err((message, field))
    }
}

pub fn of_harness(error: twinstep_harness::Error) -> PyErr {
    match error {
        twinstep_harness::Error::Io { .. } => PyOSError::new_err(error.to_string()),
        _ if error.status() == Status::Unverified => Unverified::new_err(error.to_string()),
        _ => InputError::new_err(error.to_string()),
    }
}
