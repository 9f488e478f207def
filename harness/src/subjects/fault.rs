//! How a subject fails to answer.

/// How a program broke the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Crash,
    Hang,
    /// It answered, but after its time-out.
    Slow,
    Malformed,
}
