//! The engine protocol. Cases are trusted to be within the format's limits.

use std::io::{self, BufRead, Write};

use serde::Deserialize;
use serde::de::Error;
use serde_json::{from_str, json};

use crate::json::Out;
use crate::{lanes, march, skirmish};

const KINDS: [&str; 7] =
    ["route", "contact", "battle", "reloaded-battle", "march", "skirmish-route", "skirmish"];

/// All that is kept from one case to the next.
#[derive(Default)]
struct Engine {
    lanes: lanes::Planner,
    march: march::Marcher,
    skirmish: skirmish::Router,
}

#[derive(Deserialize)]
struct Head {
    kind: String,
}

impl Engine {
    fn answer(&mut self, line: &str, out: &mut Out) -> serde_json::Result<()> {
        match from_str::<Head>(line)?.kind.as_str() {
            "route" => lanes::route(&mut self.lanes, from_str(line)?, out),
            "contact" => lanes::contact(from_str(line)?, out),
            "battle" | "reloaded-battle" => lanes::battle(&mut self.lanes, from_str(line)?, out),
            "march" => self.march.answer(from_str(line)?, out),
            "skirmish-route" => skirmish::route(&mut self.skirmish, from_str(line)?, out),
            "skirmish" => skirmish::fight(&mut self.skirmish, from_str(line)?, out),
            other => return Err(Error::unknown_variant(other, &KINDS)),
        }
        Ok(())
    }
}

pub fn serve() -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{}", json!({"protocol": 1, "name": "planted", "kinds": KINDS}))?;
    stdout.flush()?;
    let (mut engine, mut out) = (Engine::default(), Out::default());
    for line in io::stdin().lock().lines() {
        let line = line?;
        if line.trim().is_empty() {
            continue;
        }
        out.0.clear();
        if let Err(error) = engine.answer(&line, &mut out) {
            out.raw(&json!({"unsupported": error.to_string()}).to_string());
        }
        stdout.write_all(&out.raw("\n").0)?;
        stdout.flush()?;
    }
    Ok(())
}
