//! The other end of a simulation's protocol.

use serde_json::json;

use super::line;
use crate::kind::definition::AnyKind;
use crate::kind::game::kind::Own;
use crate::kind::game::simulation::Refusal;
use crate::subjects::protocol::VERSION;

/// The greeting, and what answers each line. A panic is left to end the process.
pub fn server<'a>(kind: &'a AnyKind, own: &Own) -> (String, impl FnMut(&str) -> String + use<'a>) {
    let mut greeting = json!(own.abilities());
    (greeting["protocol"], greeting["name"]) = (VERSION.into(), kind.name.into());
    greeting["simulates"] = true.into();
    let mut answer = (own.start)();
    let answer = move |text: &str| {
        let request =
            line::parse_request(kind, text).map_err(|invalid| Refusal::from(invalid.to_string()));
        match request.and_then(|it| Ok((it.asks_for(), answer(it)?))) {
            Ok((part, answer)) => match answer.data().reads_back() {
                Ok(()) => line::of_answer(part, &answer),
                Err(invalid) => {
                    panic!("its {} does not read back from JSON: {invalid}", part.name())
                }
            },
            Err(why) => json!({ "unsupported": why.to_string() }).to_string(),
        }
    };
    (greeting.to_string(), answer)
}
