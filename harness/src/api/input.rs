//! For a [`Scorer`](crate::score::Scorer) or a [recording](crate::Kind::recorded): reading JSON as
//! the harness does, with refusals that name the file and the field.

use std::path::Path;

use twinstep_observe::limits::Invalid;

use crate::base::error::Error;
use crate::base::json::{fields, with_excerpt};
use crate::kind::law::Kind;
use crate::kind::registry::Registry;
use crate::store::entry::{self, FORMAT};
use crate::store::read::has_extension;

pub use crate::base::json::{Fields, parse, parse_data};
pub use crate::base::text::one_line;

/// The fields of the object in `text`, if `wanted` is one of them. It is an error for a `.json` file
/// not to hold an object.
pub fn fields_with<'a>(
    wanted: &str,
    path: &Path,
    text: &'a str,
) -> Result<Option<Fields<'a>>, Error> {
    match fields(text) {
        Ok(fields) => Ok(fields.iter().any(|(name, _)| name == wanted).then_some(fields)),
        Err(error) if has_extension(path, &["json"]) => {
            let place = format!("{}:{}:{}", path.display(), error.line(), error.column());
            Err(Error::input(place, one_line(&with_excerpt(&error, text), 400)))
        }
        Err(_) => Ok(None),
    }
}

/// Takes `format` out of the fields, and refuses one that this version cannot read.
pub fn check_format(fields: &mut Fields) -> Result<(), Invalid> {
    entry::check_format(fields, FORMAT).map(drop)
}

/// Reads and validates a case of the kind `K`.
pub fn parse_case<K: Kind>(text: &str) -> Result<K::Case, Invalid> {
    let (case, _) = entry::parse_case(&Registry::of::<K>(), text)?;
    Ok(case.get::<K>().expect("no other kind was offered").clone())
}
