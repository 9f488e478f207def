//! Data as one word that is much quicker to write and read than JSON. It has no names in it, so
//! only the same build can read it, and it is never stored.
//!
//! Only the command line has a use for it. Without that feature nothing packs.
#![cfg_attr(not(feature = "cli"), allow(unused_variables))]

#[cfg(feature = "cli")]
use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The word for `data`, if that reads back as an equal value. It does not where a field is left
/// out or flattened, say.
pub fn pack<T: Serialize + DeserializeOwned + PartialEq>(data: &T) -> Option<String> {
    #[cfg(feature = "cli")]
    if let Ok(bytes) = postcard::to_extend(data, Vec::with_capacity(1_024))
        && super::panic::catch(|| read::<T>(&bytes).as_ref() == Some(data)).unwrap_or(false)
    {
        return Some(BASE64.encode(bytes));
    }
    None
}

/// The `T` that `word` holds, if it holds one.
pub fn unpack<T: DeserializeOwned>(word: &str) -> Option<T> {
    #[cfg(feature = "cli")]
    if let Ok(bytes) = BASE64.decode(word) {
        return read(&bytes);
    }
    None
}

#[cfg(feature = "cli")]
fn read<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().and_then(|(data, rest)| rest.is_empty().then_some(data))
}
