//! Serves the engine protocol from the reference, or with the feature `engine` from the engine.
//!
//! It is `twinstep serve` without the harness, so that it is quick to build again and again.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

const GREETING: &str = r#"{"protocol": 1, "name": "subject", "kinds": ["route", "contact", "battle", "reloaded-battle", "march", "skirmish-route", "skirmish"]}"#;

fn main() -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{GREETING}")?;
    let mut law = Law::default();
    for line in io::stdin().lines() {
        let mut case: Map<String, Value> = serde_json::from_str(&line?)?;
        let kind = case.remove("kind").unwrap_or_default();
        case.remove("format");
        writeln!(out, "{}", law.answer(kind.as_str().unwrap_or_default(), case.into()))?;
    }
    Ok(())
}

fn read<T: DeserializeOwned>(case: Value) -> T {
    serde_json::from_value(case).expect("the harness sends valid cases")
}

fn json(outcome: impl Serialize) -> String {
    serde_json::to_string(&outcome).expect("an outcome is plain data")
}

fn frames(frames: impl IntoIterator<Item = impl Serialize>) -> String {
    format!(r#"{{"frames":{}}}"#, json(Vec::from_iter(frames)))
}

#[cfg(not(feature = "engine"))]
#[derive(Default)]
struct Law {}

#[cfg(not(feature = "engine"))]
impl Law {
    fn answer(&mut self, kind: &str, case: Value) -> String {
        use twinstep_reference::{lanes, march, skirmish};
        match kind {
            "route" => json(lanes::route::run(&read(case), &mut ())),
            "contact" => json(lanes::contact::run(&read(case), &mut ())),
            "battle" | "reloaded-battle" => frames(lanes::battle::run(&read(case), &mut ())),
            "march" => json(march::run(&read(case), &mut ())),
            "skirmish-route" => json(skirmish::route(&read(case), &mut ())),
            "skirmish" => frames(skirmish::fight(&read(case), &mut ())),
            _ => unreachable!("the greeting lists no kind {kind}"),
        }
    }
}

#[cfg(feature = "engine")]
#[path = "../../src/laws/lanes/adapter/mod.rs"]
#[allow(dead_code, reason = "frame pairs are not measured")]
mod lanes;
#[cfg(feature = "engine")]
#[path = "../../src/laws/march/adapter.rs"]
mod march;
#[cfg(feature = "engine")]
#[path = "../../src/laws/skirmish/adapter.rs"]
mod skirmish;

#[cfg(feature = "engine")]
#[derive(Default)]
struct Law {
    lanes: lanes::Scratch,
    march: march::Scratch,
    skirmish: skirmish::Scratch,
}

#[cfg(feature = "engine")]
impl Law {
    fn answer(&mut self, kind: &str, case: Value) -> String {
        match kind {
            "route" => json(lanes::route(&mut self.lanes, &read(case))),
            "contact" => json(lanes::contact(&mut self.lanes, &read(case))),
            "battle" | "reloaded-battle" => frames(lanes::battle(&mut self.lanes, &read(case))),
            "march" => json(march::march(&mut self.march, &read(case))),
            "skirmish-route" => json(skirmish::route(&mut self.skirmish, &read(case))),
            "skirmish" => frames(skirmish::fight(&mut self.skirmish, &read(case))),
            _ => unreachable!("the greeting lists no kind {kind}"),
        }
    }
}
