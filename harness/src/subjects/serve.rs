//! The other end of the protocol: standing as an engine.

use std::io::{Read, Write};
use std::path::Path;

use serde_json::json;

use super::Answer;
use super::engine::Engine;
use super::fault::Side;
use super::game::serve::server;
use crate::base::documents::Documents;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::kind::registry::Registry;
use crate::store::entry::parse_case;
use crate::store::outcome::write_outcome;

/// Greets, and answers each line of `input` until it closes. A panic is left to end the process,
/// which is how the protocol reports one.
pub fn serve(
    registry: &Registry,
    engine: &Engine,
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
) -> Result<(), Error> {
    let closed = |cause| Error::io(Path::new("standard output"))(cause);
    if let Some(kind) = registry.only_simulation() {
        let own =
            if engine.is_own() { &kind.simulation().engine } else { &kind.simulation().reference };
        let own = own
            .as_ref()
            .ok_or_else(|| Error::Usage(format!("`{}` has no reference", kind.name)))?;
        let (greeting, mut answer) = server(kind, own);
        let mut say =
            |line: String| writeln!(output, "{line}").and_then(|()| output.flush()).map_err(closed);
        say(greeting)?;
        return Documents::lines("standard input", input)
            .try_for_each(|line| say(answer(&line?.text)));
    }
    let mut subject = engine.start(Side::Engine, &[], &Watch::default())?;
    let greeting = subject.greeting.line(&registry.kind_names());
    writeln!(output, "{greeting}").and_then(|()| output.flush()).map_err(closed)?;
    // The outcome of a kind with a schema is its JSON. Any other could lose the very part that is wrong.
    let lossy = registry.kinds.iter().filter(|kind| (kind.schemas)().is_none());
    let lossy = Vec::from_iter(lossy.map(|kind| kind.name));
    for document in Documents::lines("standard input", input) {
        let declined = |why: String| json!({ "unsupported": why });
        match parse_case(registry, &document?.text) {
            Err(invalid) => write!(output, "{}", declined(invalid.to_string())),
            Ok((case, _)) => match subject.answer(&case, &mut ())? {
                Answer::Frames(frames) | Answer::Late(frames, _) => {
                    let is_lossy = lossy.contains(&case.kind_name());
                    let frames = frames.inspect(|frame| {
                        if is_lossy && let Err(invalid) = frame.data().reads_back() {
                            panic!("its outcome does not read back from JSON: {invalid}");
                        }
                    });
                    write_outcome(output, case.kind(), frames, "")
                }
                Answer::Unsupported(why) => write!(output, "{}", declined(why)),
                Answer::Failed(fault) => {
                    write!(output, "{}", declined(fault.describe("the engine")))
                }
            },
        }
        .and_then(|()| writeln!(output))
        .and_then(|()| output.flush())
        .map_err(closed)?;
    }
    Ok(())
}
