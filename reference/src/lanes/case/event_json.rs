//! Reads an event.
//!
//! Serde's tagged enums buffer their input, and lose the path of a bad field in doing so. So an
//! event is read as one flat object that may have any event's fields, and sorted out afterwards.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::battle::{Action, Event, Tunnel, Unit};
use super::json::given;
use crate::lanes::{Building, Mover, Point};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Name {
    Unit,
    Building,
    Remove,
    Targets,
    Buff,
    Charge,
    Knockback,
}

impl Name {
    /// The event's fields beside `tick`, `event` and `id`.
    fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Unit => &[
                "side",
                "pos",
                "radius",
                "mass",
                "speed",
                "range",
                "continuous",
                "mover",
                "jump_speed",
                "stop_ms",
                "wait_ms",
                "deploy_ms",
                "targets",
                "tunnel",
            ],
            Self::Building => &["side", "pos", "radius", "mass"],
            Self::Remove => &[],
            Self::Targets => &["targets"],
            Self::Buff => &["percent", "ticks"],
            Self::Charge => &["on"],
            Self::Knockback => &["from", "distance"],
        }
    }
}

macro_rules! event_json {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "an event, as an object")]
        struct EventJson {
            tick: i64,
            event: Name,
            id: i64,
            $(#[serde(default, deserialize_with = "given")] $field: Option<$type>,)*
        }

        impl EventJson {
            fn given_fields(&self) -> impl Iterator<Item = &'static str> {
                [$(self.$field.is_some().then_some(stringify!($field))),*].into_iter().flatten()
            }
        }
    };
}

event_json! {
    side: i64,
    pos: Point,
    radius: i64,
    mass: i64,
    speed: i64,
    range: i64,
    continuous: bool,
    mover: Mover,
    jump_speed: i64,
    stop_ms: i64,
    wait_ms: i64,
    deploy_ms: i64,
    targets: Vec<i64>,
    tunnel: Option<Tunnel>,
    percent: i64,
    ticks: i64,
    on: bool,
    from: Point,
    distance: i64,
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = EventJson::deserialize(deserializer)?;
        let allowed = json.event.fields();
        if let Some(stray) = json.given_fields().find(|field| !allowed.contains(field)) {
            let allowed = [&["tick", "event", "id"], allowed].concat().join("`, `");
            let problem = format!("unknown field `{stray}`: this event has only `{allowed}`");
            return Err(D::Error::custom(problem));
        }
        let (tick, id) = (json.tick, json.id);
        Ok(Self { tick, id, action: json.action().map_err(D::Error::missing_field)? })
    }
}

/// The name of a required field that was left out.
type Missing = &'static str;

impl EventJson {
    fn action(self) -> Result<Action, Missing> {
        Ok(match self.event {
            Name::Unit => Action::Unit(self.unit()?),
            Name::Building => Action::Building(self.building()?),
            Name::Remove => Action::Remove,
            Name::Targets => Action::Targets { targets: self.targets.ok_or("targets")? },
            Name::Buff => Action::Buff {
                percent: self.percent.ok_or("percent")?,
                ticks: self.ticks.ok_or("ticks")?,
            },
            Name::Charge => Action::Charge { on: self.on.ok_or("on")? },
            Name::Knockback => Action::Knockback {
                from: self.from.ok_or("from")?,
                distance: self.distance.ok_or("distance")?,
            },
        })
    }

    fn building(&self) -> Result<Building, Missing> {
        Ok(Building {
            side: self.side.ok_or("side")?,
            pos: self.pos.ok_or("pos")?,
            radius: self.radius.ok_or("radius")?,
            mass: self.mass.unwrap_or(0),
        })
    }

    fn unit(self) -> Result<Unit, Missing> {
        let Building { side, pos, radius, mass } = self.building()?;
        let usual = Unit::new(side, pos, radius, self.speed.ok_or("speed")?);
        Ok(Unit {
            mass,
            range: self.range.unwrap_or(usual.range),
            continuous: self.continuous.unwrap_or(usual.continuous),
            mover: self.mover.unwrap_or(usual.mover),
            jump_speed: self.jump_speed.unwrap_or(usual.jump_speed),
            stop_ms: self.stop_ms.unwrap_or(usual.stop_ms),
            wait_ms: self.wait_ms.unwrap_or(usual.wait_ms),
            deploy_ms: self.deploy_ms.unwrap_or(usual.deploy_ms),
            targets: self.targets.unwrap_or_default(),
            tunnel: self.tunnel.unwrap_or(usual.tunnel),
            ..usual
        })
    }
}
