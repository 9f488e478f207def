//! Refusing a kind, or a case of its generator, on which a pass or a saved finding would not be true.

use twinstep_observe::limits::Invalid;

use crate::base::error::Error;
use crate::base::panic::catch;
use crate::base::text::one_line;
use crate::kind::case::Case;
use crate::kind::definition::AnyKind;
use crate::kind::origin::Origin;
use crate::kind::scope::Scope;
use crate::kind::trace::MAX_MARGINS;

/// How many of a kind's cases are tried before the run. The rest are tried if they fail.
const SAMPLE: u64 = 32;

/// Refuses a kind whose rules cannot be counted apart.
pub fn declarations(kind: &AnyKind) -> Result<(), Error> {
    let crowded = kind.boundaries.listed.iter().find(|it| it.margins.len() > MAX_MARGINS);
    let crowded =
        crowded.map(|it| format!("`{}` has too many margins: at most {MAX_MARGINS}", it.name));
    let problem = kind.rules.problem("rules").or_else(|| kind.boundaries.problem("boundaries"));
    problem
        .or(crowded)
        .map_or(Ok(()), |why| Err(Error::input(format_args!("the kind `{}`", kind.name), why)))
}

/// Refuses a kind whose first cases cannot be saved. Frames go through JSON only to be compared with a
/// program's, so they are tried only `with_frames`.
pub fn types(kind: &AnyKind, seed: u64, scope: &Scope, with_frames: bool) -> Result<(), Error> {
    for index in 0..SAMPLE {
        let (case, origin) = (kind.seeded(seed, index, scope)?, Origin::seeded(seed, index));
        generated(&case, || origin.clone())?;
        let refuse = |what: &str, invalid: Invalid| {
            Error::input(
                place(&case, &origin),
                format!("{what} does not read back from JSON: {invalid}"),
            )
        };
        case.data().reads_back().map_err(|invalid| refuse("the case", invalid))?;
        // A panic here is a finding, which the run will make.
        if with_frames && let Ok(Some(frame)) = catch(|| case.outcome().next()) {
            frame.data().reads_back().map_err(|invalid| refuse("its outcome", invalid))?;
            if !kind.framed && frame.to_value().get("unsupported").is_some() {
                let why = "with this field a program declines a case; rename it";
                return Err(refuse("its outcome", Invalid::new("unsupported", why)));
            }
        }
    }
    Ok(())
}

/// A warning if a program's generator gives two cases for one seed, so that no run can be repeated.
pub fn generator(kind: &AnyKind, seed: u64, scope: &Scope) -> Result<Option<String>, Error> {
    let case = || kind.seeded(seed, SAMPLE, scope).map(|case| case.to_json());
    let warning = || {
        format!(
            "the reference gave two different `{}` cases for one seed, so this run cannot be repeated",
            kind.name
        )
    };
    Ok((kind.is_foreign && case()? != case()?).then(warning))
}

/// Refuses a generated case that is not valid. Saved, it could not be read again.
pub fn generated(case: &Case, origin: impl FnOnce() -> Origin) -> Result<(), Error> {
    case.validate().map_err(|invalid| {
        let text = one_line(&case.to_json(), 600);
        let problem = format!(
            "it is generated, but `validate` refuses it ({invalid}); mend one of the two: {text}"
        );
        Error::input(place(case, &origin()), problem)
    })
}

fn place(case: &Case, origin: &Origin) -> String {
    format!("{}, {origin}", case.kind_name())
}
