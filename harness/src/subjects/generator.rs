//! A reference that generates: asking it for cases, and the kinds that it brings.

use std::sync::Arc;

use serde_json::{Value, json};

use super::child::{Child, GRACE, Heard};
use super::fault::Side;
use super::process::Timeouts;
use super::program::{Launcher, Program, hung, with_stderr};
use super::protocol::{FLUSH, Greeting};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::json::{self, TOO_DEEP, exact};
use crate::base::lock::Mutex;
use crate::base::text::one_line;
use crate::kind::definition::AnyKind;
use crate::kind::foreign::Generate;
use crate::kind::registry::Registry;
use crate::store::entry::parse_case;

/// It has a process of its own, so that generating leaves no state in one that answers cases.
pub struct Generator {
    program: Program,
    /// The child, and whether it waits for a flush.
    running: Mutex<Option<(Child, bool)>>,
}

impl Generator {
    pub fn new(launcher: Launcher, timeouts: Timeouts, watch: &Watch) -> Self {
        let program = Program { launcher, timeouts, side: Side::Reference, watch: watch.clone() };
        Self { program, running: None.into() }
    }

    /// The kinds of `greeting`. One that `registry` has keeps its law, if that can read the program's case.
    pub fn kinds(self, greeting: &Greeting, registry: &Registry) -> Result<Vec<AnyKind>, Error> {
        let this = Arc::new(self);
        let kind = |name: &String| {
            if let Ok(kind) = registry.kind(name)
                && !this.has_its_own(name, registry)?
            {
                return Ok(kind.clone());
            }
            let (generator, kind) = (this.clone(), name.clone());
            let generate: Generate = Box::new(move |seed, size| generator.case(&kind, seed, size));
            let refuse =
                |why| Error::Unverified(format!("the reference's greeting is refused: {why}"));
            AnyKind::foreign(name, Some(generate)).map_err(refuse)
        };
        itertools::Itertools::unique(greeting.listed_kinds().iter()).map(kind).collect()
    }

    /// Whether the program means something else by the name of a built-in kind.
    fn has_its_own(&self, kind: &str, registry: &Registry) -> Result<bool, Error> {
        let line = self.ask(kind, 0, 50)?;
        Ok(read_case(kind, &line).is_ok() && parse_case(registry, &line).is_err())
    }

    fn case(&self, kind: &str, seed: u32, size: u8) -> Result<Value, Error> {
        let line = self.ask(kind, seed, size)?;
        let refuse = |why| format!("{why}, in the line {}", one_line(&line, 200));
        read_case(kind, &line).map_err(|why| match why.as_str() {
            TOO_DEEP => {
                Error::input(format_args!("the case for {}", request(kind, seed, size)), why)
            }
            _ => failed(kind, seed, size, &refuse(why)),
        })
    }

    fn ask(&self, kind: &str, seed: u32, size: u8) -> Result<String, Error> {
        let Program { timeouts, watch, .. } = &self.program;
        let mut running = self.running.lock();
        let launch = || self.program.launch().map(|(child, it)| (child, it.batch.is_some()));
        let (mut child, is_batched) = running.take().map_or_else(launch, Ok)?;
        child.write(request(kind, seed, size));
        if is_batched {
            child.write(FLUSH.to_owned());
        }
        let fault = match child.listen(timeouts.case, watch) {
            Heard::Line(line) => {
                *running = Some((child, is_batched));
                return Ok(line);
            }
            Heard::Interrupted => return Err(Error::Interrupted),
            Heard::Overlong => return Err(failed(kind, seed, size, "its line is too long")),
            Heard::Silence => hung(child, timeouts.case),
            Heard::Ended => self.program.crashed(child)?.into(),
        };
        Err(failed(kind, seed, size, &with_stderr(fault.describe("it"), &fault.stderr)))
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        if let Some((child, _)) = &mut *self.running.lock() {
            child.close_input();
            child.wait_for_exit(GRACE, &self.program.watch);
        }
    }
}

fn request(kind: &str, seed: u32, size: u8) -> String {
    json!({ "generate": { "kind": kind, "seed": seed, "size": size } }).to_string()
}

fn failed(kind: &str, seed: u32, size: u8, why: &str) -> Error {
    Error::Unverified(format!(
        "the reference gave no case for {}: {why}",
        request(kind, seed, size)
    ))
}

/// The fields of the case on `line`, less its `kind`.
fn read_case(kind: &str, line: &str) -> Result<Value, String> {
    let line = exact::from_program(line);
    json::fields(&line).map_err(|error| json::without_position(&error))?;
    let mut case = exact::parse(&line).map_err(|invalid| invalid.to_string())?;
    match case.as_object_mut().and_then(|fields| fields.shift_remove("kind")) {
        Some(name) if name == kind => Ok(case),
        _ => Err(format!("kind: expected `{kind}`")),
    }
}
