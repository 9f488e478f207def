//! A world, and if it records, the events that made it, as the script of a `battle`.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::{Value, json};
use twinstep_engine::lanes::{Error, Mover, UnitSpec, Vec2, World};

use crate::error::Refusal;
use crate::event::{Action, Event, TakesEvents};

/// Limits of a case. A script stops growing past them, so an endless episode has a bounded cost.
const MAX_EVENTS: usize = 100_000;
const MAX_BYTES: usize = 64 << 20;

pub struct Episode {
    pub world: World,
    pub script: Option<Box<Script>>,
}

#[derive(Clone, Default)]
pub struct Script {
    /// An event to a line.
    pub text: String,
    events: usize,
    /// What each unit was last told. Training loops say it again in every tick, and would soon
    /// fill a case with events that change nothing.
    targets: HashMap<u32, Vec<u32>>,
    charged: HashMap<u32, bool>,
}

impl Episode {
    pub fn new(world: World, records: bool) -> Self {
        Self { world, script: records.then(Box::default) }
    }

    /// The text of a case with these fields and the script. Only its size has been checked.
    pub fn case(&self, fields: &str) -> Result<String, Refusal> {
        let unrecorded = "is off: start from a World(record=True) to keep an episode";
        let script = self.script.as_ref().ok_or_else(|| Refusal::new("record", unrecorded))?;
        let case = format!("{{{fields}, \"script\": [{}\n]}}\n", script.text);
        if script.events > MAX_EVENTS {
            Err(Refusal::new("script", format!("has over {MAX_EVENTS} events")))
        } else if case.len() > MAX_BYTES {
            Err(Refusal::new("script", format!("takes over {} MiB", MAX_BYTES >> 20)))
        } else {
            Ok(case)
        }
    }
}

impl TakesEvents for Episode {
    fn take(&mut self, event: &Event<'_>) -> Result<(), Error> {
        let Self { world, script } = self;
        let Some(script) = script else { return world.take(event) };
        let was_there = world.contains(event.id);
        world.take(event)?;
        if was_there || world.contains(event.id) {
            script.note(world.ticks(), event);
        }
        Ok(())
    }
}

impl Clone for Episode {
    fn clone(&self) -> Self {
        Self { world: self.world.clone(), script: self.script.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
        self.script.clone_from(&source.script);
    }
}

impl Script {
    pub fn from_text(text: String) -> Self {
        Self { events: text.matches('\n').count(), text, ..Self::default() }
    }

    fn note(&mut self, tick: u64, event: &Event<'_>) {
        if self.events > MAX_EVENTS || self.text.len() > MAX_BYTES || !self.is_news(event) {
            return;
        }
        let (name, fields) = name_and_fields(&event.action);
        let (text, comma) = (&mut self.text, if self.events == 0 { "" } else { "," });
        _ = write!(text, "{comma}\n{{\"tick\":{tick},\"event\":\"{name}\",\"id\":{}", event.id);
        for (field, value) in fields.as_object().into_iter().flatten() {
            _ = write!(text, ",\"{field}\":{value}");
        }
        text.push('}');
        self.events += 1;
    }

    /// Whether the event says more than the unit was last told, which it then becomes.
    fn is_news(&mut self, &Event { id, ref action }: &Event<'_>) -> bool {
        match *action {
            Action::Targets(targets) if self.targets.get(&id).is_some_and(|it| it == targets) => {
                return false;
            }
            Action::Targets(targets) | Action::Unit(_, targets) => {
                self.targets.insert(id, targets.to_vec());
            }
            Action::Charge(on) => return self.charged.insert(id, on) != Some(on),
            Action::Remove => _ = (self.targets.remove(&id), self.charged.remove(&id)),
            _ => {}
        }
        true
    }
}

fn point(Vec2 { x, y }: Vec2) -> [i32; 2] {
    [x, y]
}

fn name_and_fields(action: &Action<'_>) -> (&'static str, Value) {
    match *action {
        Action::Unit(unit, targets) => ("unit", unit_fields(unit, targets)),
        Action::Building(it) => (
            "building",
            json!({"side": it.side as u8, "pos": point(it.pos), "radius": it.radius, "mass": it.mass}),
        ),
        Action::Remove => ("remove", json!({})),
        Action::Targets(targets) => ("targets", json!({"targets": targets})),
        Action::Buff { percent, ticks } => ("buff", json!({"percent": percent, "ticks": ticks})),
        Action::Charge(on) => ("charge", json!({"on": on})),
        Action::Knockback { origin, distance } => {
            ("knockback", json!({"from": point(origin), "distance": distance}))
        }
    }
}

fn unit_fields(unit: UnitSpec, targets: &[u32]) -> Value {
    let mover = match unit.mover {
        Mover::Walker => "walker",
        Mover::Jumper => "jumper",
        Mover::Hoverer => "hoverer",
        Mover::Flyer => "flyer",
    };
    json!({
        "side": unit.side as u8, "pos": point(unit.pos), "radius": unit.radius, "mass": unit.mass,
        "speed": unit.speed, "range": unit.range, "continuous": unit.continuous, "mover": mover,
        "jump_speed": unit.jump_speed, "stop_ms": unit.stop_ms, "wait_ms": unit.wait_ms,
        "deploy_ms": unit.deploy_ms, "targets": targets,
        "tunnel": unit.tunnel.map(|it| json!({"to": point(it.to), "speed": it.speed})),
    })
}
