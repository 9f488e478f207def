//! Keeping secrets out of reports. A secret is a value whose name says so, in the environment, in
//! a program's command or in a log.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{LazyLock, PoisonError, RwLock};

use itertools::Itertools;
use serde_json::Value;

pub const MASK: &str = "***";
/// Anything shorter would be found in harmless text.
const SHORTEST: usize = 6;

/// A name is a secret's if one of its parts is one of `PARTS`, or ends in one of `ENDINGS`.
const PARTS: [&str; 7] = ["KEY", "KEYS", "AUTH", "PASS", "PWD", "PAT", "COOKIE"];
const ENDINGS: [&str; 13] = [
    "TOKEN",
    "SECRET",
    "SECRETS",
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "CREDENTIAL",
    "CREDENTIALS",
    "AUTHORIZATION",
    "APIKEY",
    "ACCESSKEY",
    "SECRETKEY",
    "PRIVATEKEY",
];
/// The last part of a name that only says where a secret is.
const PLACES: [&str; 4] = ["FILE", "PATH", "DIR", "SOCK"];

/// Every spelling of every secret that this process has met.
static KNOWN: LazyLock<RwLock<Secrets>> = LazyLock::new(|| {
    let mut secrets = Secrets::default();
    secrets.add_environment();
    secrets.into()
});

/// `text` with `***` for each secret. It is for what is shown, and never for what is compared.
pub fn mask(text: &str) -> Cow<'_, str> {
    KNOWN.read().unwrap_or_else(PoisonError::into_inner).mask(text)
}

/// Masks the strings of `value`, and the names of its fields.
pub fn mask_value(value: &mut Value) {
    match value {
        Value::String(text) => *text = mask(text).into_owned(),
        Value::Array(entries) => entries.iter_mut().for_each(mask_value),
        Value::Object(fields) => {
            fields.values_mut().for_each(mask_value);
            if fields.keys().any(|name| mask(name) != *name) {
                let named = std::mem::take(fields).into_iter();
                *fields = named.map(|(name, field)| (mask(&name).into_owned(), field)).collect();
            }
        }
        _ => {}
    }
}

/// Has the secrets in a command masked from now on.
pub fn note_command(words: impl IntoIterator<Item: AsRef<str>>) {
    let words = words.into_iter().map(|word| word.as_ref().to_owned()).collect_vec();
    KNOWN.write().unwrap_or_else(PoisonError::into_inner).add_command(&words);
}

/// Whether the field `name`, with this JSON, is a secret. A game has many a harmless `key`, so its name
/// must leave no doubt.
pub fn is_plainly_secret(name: &str, json: &str) -> bool {
    let letters = name.to_ascii_uppercase().replace(|it: char| !it.is_ascii_alphabetic(), "");
    json.trim_matches('"').len() >= SHORTEST && ENDINGS.iter().any(|it| letters.ends_with(it))
}

/// Reads the environment again, which a host such as Python may have changed.
pub fn note_environment() {
    KNOWN.write().unwrap_or_else(PoisonError::into_inner).add_environment();
}

#[derive(Default)]
struct Secrets(BTreeSet<String>);

impl Secrets {
    fn add_environment(&mut self) {
        for (name, value) in std::env::vars_os() {
            self.add_named(&name.to_string_lossy(), &value.to_string_lossy());
        }
    }

    fn add_command(&mut self, words: &[String]) {
        for (at, word) in words.iter().enumerate() {
            let flag = words[..at].last().filter(|it| it.starts_with('-') && !it.contains('='));
            self.add_named(flag.filter(|_| !word.starts_with("--")).map_or("", |it| it), word);
            // A word can be a whole command, as after `sh -c`.
            if let Some(inner) = shell_words::split(word).ok().filter(|it| it.len() > 1) {
                self.add_command(&inner);
            }
            // `--token=X`, `--env=TOKEN=X`, and the header `Authorization: X`.
            let values = word.match_indices(['=', ':']).map(|(at, _)| word.split_at(at));
            for (before, value) in values {
                let name = before.rsplit(['=', ':', '/', ' ', '?', '&']).next();
                self.add_named(name.unwrap_or_default(), &value[1..]);
            }
        }
    }

    fn add_named(&mut self, name: &str, value: &str) {
        if is_secrets(name) {
            let value = value.trim_start();
            let bare = ["Bearer ", "Basic "].iter().find_map(|it| value.strip_prefix(it));
            bare.unwrap_or(value).lines().for_each(|line| self.add(line.trim()));
        }
        for url in value.split("://").skip(1).filter_map(|it| it.split_whitespace().next()) {
            let user = url.split('/').next().and_then(|it| it.rsplit_once('@'));
            if let Some((_, password)) = user.and_then(|(user, _)| user.split_once(':')) {
                self.add(password);
            }
            let fields = url.split(['?', '&']).skip(1).filter_map(|it| it.split_once('='));
            fields.filter(|(name, _)| is_secrets(name)).for_each(|(_, value)| self.add(value));
        }
    }

    /// Adds it as it is, and as JSON's writers spell it.
    fn add(&mut self, secret: &str) {
        if secret.len() < SHORTEST {
            return;
        }
        let quoted = Value::from(secret).to_string();
        let json = &quoted[1..quoted.len() - 1];
        let ascii = json.encode_utf16().map(|unit| match u8::try_from(unit) {
            Ok(byte @ ..0x80) => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        });
        self.0.extend([secret.into(), json.into(), json.replace('/', "\\/"), ascii.collect()]);
    }

    /// Secrets that overlap share one mask, so that no part of either is left.
    fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let present = self.0.iter().filter(|secret| text.contains(*secret));
        let found = present.flat_map(|secret| text.match_indices(secret)).sorted();
        if found.len() == 0 {
            return text.into();
        }
        let (mut masked, mut done) = (String::new(), 0);
        for (at, secret) in found {
            if at >= done {
                masked.extend([&text[done..at], MASK]);
            }
            done = done.max(at + secret.len());
        }
        (masked + &text[done..]).into()
    }
}

fn is_secrets(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let parts = || name.split(|letter: char| !letter.is_ascii_alphabetic());
    let tells = |part| PARTS.contains(&part) || ENDINGS.iter().any(|it| part.ends_with(it));
    name != "PWD"
        && parts().any(tells)
        && !parts().next_back().is_some_and(|it| PLACES.contains(&it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_a_secret() {
        for name in ["API_TOKEN", "PGPASSWORD", "MYSQL_PWD", "aws_secret_access_key", "--apiKey"] {
            assert!(is_secrets(name), "{name}");
        }
        for name in ["TOKENIZERS_PARALLELISM", "PWD", "OLDPWD", "SSH_AUTH_SOCK", "MONKEY", "PATH"] {
            assert!(!is_secrets(name), "{name}");
        }
    }

    #[test]
    fn a_value_is_masked_in_each_spelling_and_line() {
        let mut secrets = Secrets::default();
        secrets.add_named("KEY", "first \"é/\"\n  second line\nend");
        secrets.add_named("TOKEN", "line and more");
        secrets.add_named("DATABASE", "postgres://me:p@ssword@host/db?sslkey=x&token=t0ken1&n=1");
        for (text, masked) in [
            (r#"first "é/" first \"é/\" first \"é\/\" first \"\u00e9/\""#, "*** *** *** ***"),
            ("a second line and more, the end", "a ***, the end"),
            ("postgres://me:p@ssword@host t0ken1", "postgres://me:***@host ***"),
        ] {
            assert_eq!(secrets.mask(text), masked);
        }
    }

    #[test]
    fn a_command_gives_its_secrets_away() {
        let command = "env API_KEY=secret1 port --token=secret2 --password secret3 --seed 1234567 \
            --auth --verbose --key-file key.pem -H 'Authorization: Bearer secret4' \
            https://me:secret5@host sh -c 'port --token secret6 --fast'";
        let mut secrets = Secrets::default();
        secrets.add_command(&shell_words::split(command).unwrap());
        let masked =
            (1..=6).fold(command.to_owned(), |it, n| it.replace(&format!("secret{n}"), MASK));
        assert_eq!(secrets.mask(command), masked);
    }
}
