//! The commands that print what is built in: schemas, examples, domains and completions.

use std::path::Path;

use serde_json::{Map, Value};

use super::args::{Part, Schema};
use super::console;
use super::schema;
use crate::base::error::{Error, Status};
use crate::base::text::counted;
use crate::kind::registry::Registry;
use crate::report::style::BOLD;
use crate::report::table::table;
use crate::runs::gate::Gate;
use crate::store::entry::Entry;

pub fn schema(registry: &Registry, args: &Schema) -> Result<Status, Error> {
    let kinds = registry.select(&args.kinds.names)?;
    let printed = match args.of {
        Some(Part::Case) => schema::any_of(&kinds, schema::of_case),
        Some(Part::Outcome) => schema::any_of(&kinds, schema::of_outcome),
        None => {
            let both = kinds.iter().filter_map(|kind| {
                let (case, outcome) = (schema::of_case(kind)?, schema::of_outcome(kind)?);
                Some((
                    kind.name.to_owned(),
                    serde_json::json!({ "case": case, "outcome": outcome }),
                ))
            });
            Some(both.collect::<Map<_, _>>()).filter(|both| !both.is_empty()).map(Value::Object)
        }
    };
    let printed = printed.ok_or(Error::Usage("these kinds have no schemas".to_owned()))?;
    console::print_json(&printed).map(|()| Status::Agreed)
}

pub fn examples(registry: &Registry, name: Option<&str>) -> Result<Status, Error> {
    if let Some(name) = name {
        for entry in
            registry.read(Path::new(&format!("example:{}", name.trim_start_matches("example:"))))
        {
            console::print(entry?.to_text().trim_end())?;
        }
        return Ok(Status::Agreed);
    }
    let case_row = |(name, text): (&str, &str)| {
        let entry = Entry::parse(registry, text).map_err(|invalid| Error::input(name, invalid))?;
        Ok(vec![
            format!("example:{name}"),
            entry.case.kind_name().to_owned(),
            entry.note.unwrap_or_default(),
        ])
    };
    let cases = registry.examples().into_iter().map(case_row).collect::<Result<Vec<_>, Error>>()?;
    let canaries =
        registry.canaries().into_iter().map(|(name, mistake)| vec![name.into(), mistake.into()]);
    console::print(format_args!(
        "{BOLD}Cases{BOLD:#}, for any command that takes a FILE:\n{}\n\n\
         {BOLD}Canaries{BOLD:#}, wrong engines for `check --canary NAME` to catch:\n{}",
        table(cases, usize::MAX),
        table(canaries, usize::MAX),
    ))
    .map(|()| Status::Agreed)
}

pub fn domains(registry: &Registry) -> Result<Status, Error> {
    let domains = registry.domains();
    if domains.is_empty() {
        return Err(Error::Usage("these kinds have no finite domains".to_owned()));
    }
    for (kind, domain) in domains {
        let (name, cases) = (domain.name(), counted(domain.count(), "case"));
        console::print(format_args!(
            "{BOLD}{name}{BOLD:#}: {cases} of {}\n  {}",
            kind.name,
            domain.description()
        ))?;
    }
    Ok(Status::Agreed)
}

pub fn completions(gate: &Gate, shell: clap_complete::Shell) -> Result<Status, Error> {
    let program = Path::new(gate.program.as_deref().unwrap_or("twinstep"));
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::bounds::command(&gate.registry), name, &mut script);
    console::print(String::from_utf8_lossy(&script)).map(|()| Status::Agreed)
}
