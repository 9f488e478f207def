//! Events, read from rows of integers. A world sends one row and a batch many, in the order of the
//! keywords in `_world.py` and `_batch.py`.

use twinstep_engine::lanes::{Building, Error, Mover, Side, Tunnel, UnitSpec, Vec2, World};

use crate::error::Refusal;

/// By their numbers in `twinstep.MOVERS`.
const MOVERS: [Mover; 4] = [Mover::Walker, Mover::Jumper, Mover::Hoverer, Mover::Flyer];
/// Stands for no id.
pub const NONE: i64 = -1;

/// The values of a row that have not been read yet.
pub struct Row<I>(pub I);

/// A number from 0 to `count - 1`.
#[inline(always)]
fn index(field: &'static str, value: i64, count: u64) -> Result<u32, Refusal> {
    #[cold]
    fn refuse(field: &'static str, value: i64, count: u64) -> Refusal {
        Refusal::new(field, format!("is {value}, but must be from 0 to {}", count - 1))
    }
    if value.cast_unsigned() < count { Ok(value as u32) } else { Err(refuse(field, value, count)) }
}

#[inline(always)]
pub fn unsigned(field: &'static str, value: i64) -> Result<u32, Refusal> {
    index(field, value, 1 << u32::BITS)
}

impl<I: Iterator<Item = i64>> Row<I> {
    #[inline(always)]
    fn next(&mut self, field: &'static str) -> Result<i64, Refusal> {
        self.0.next().ok_or_else(|| Refusal::new(field, "is missing"))
    }

    /// The engine knows the field's own limits, which are all narrower.
    #[inline(always)]
    pub fn int(&mut self, field: &'static str) -> Result<i32, Refusal> {
        let value = self.next(field)?;
        let problem = move || format!("is {value}, which is far outside its limits");
        value.try_into().map_err(|_| Refusal::new(field, problem()))
    }

    #[inline(always)]
    pub fn flag(&mut self, field: &'static str) -> Result<bool, Refusal> {
        Ok(index(field, self.next(field)?, 2)? == 1)
    }

    #[inline(always)]
    pub fn point(&mut self, field: &'static str) -> Result<Vec2, Refusal> {
        Ok(Vec2::new(self.int(field)?, self.int(field)?))
    }

    pub fn side(&mut self) -> Result<Side, Refusal> {
        Ok(if self.flag("side")? { Side::One } else { Side::Zero })
    }

    pub fn mover(&mut self) -> Result<Mover, Refusal> {
        Ok(MOVERS[index("mover", self.next("mover")?, MOVERS.len() as u64)? as usize])
    }

    fn unit(&mut self) -> Result<UnitSpec, Refusal> {
        Ok(UnitSpec {
            side: self.side()?,
            pos: self.point("pos")?,
            radius: self.int("radius")?,
            speed: self.int("speed")?,
            mass: self.int("mass")?,
            range: self.int("range")?,
            continuous: self.flag("continuous")?,
            mover: self.mover()?,
            jump_speed: self.int("jump_speed")?,
            stop_ms: self.int("stop_ms")?,
            wait_ms: self.int("wait_ms")?,
            deploy_ms: self.int("deploy_ms")?,
            tunnel: self.tunnel()?,
        })
    }

    fn tunnel(&mut self) -> Result<Option<Tunnel>, Refusal> {
        let (to, speed) = (self.point("tunnel_to")?, self.int("tunnel_speed")?);
        Ok((speed != 0).then_some(Tunnel { to, speed }))
    }

    fn building(&mut self) -> Result<Building, Refusal> {
        let (side, pos) = (self.side()?, self.point("pos")?);
        Ok(Building { side, pos, radius: self.int("radius")?, mass: self.int("mass")? })
    }

    /// The rest of the row, less its padding.
    #[inline(always)]
    fn targets(self, list: &mut Vec<u32>) -> Result<&[u32], Refusal> {
        list.clear();
        for id in self.0.filter(|&id| id != NONE) {
            list.push(unsigned("targets", id)?);
        }
        Ok(list)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unit,
    Building,
    Remove,
    Targets,
    Buff,
    Charge,
    Knockback,
}

impl Kind {
    pub fn named(name: &str) -> Result<Self, Refusal> {
        Ok(match name {
            "unit" => Self::Unit,
            "building" => Self::Building,
            "remove" => Self::Remove,
            "targets" => Self::Targets,
            "buff" => Self::Buff,
            "charge" => Self::Charge,
            "knockback" => Self::Knockback,
            _ => return Err(Refusal::new("event", format!("`{name}` is unknown"))),
        })
    }

    pub fn spawns(self) -> bool {
        matches!(self, Self::Unit | Self::Building)
    }
}

pub enum Action<'a> {
    Unit(UnitSpec, &'a [u32]),
    Building(Building),
    Remove,
    Targets(&'a [u32]),
    Buff { percent: i32, ticks: i32 },
    Charge(bool),
    Knockback { origin: Vec2, distance: i32 },
}

pub struct Event<'a> {
    pub id: u32,
    pub action: Action<'a>,
}

impl<'a> Event<'a> {
    /// Its targets are kept in `list`, so that many events need one allocation.
    #[inline(always)]
    pub fn read(
        kind: Kind,
        mut row: Row<impl Iterator<Item = i64>>,
        list: &'a mut Vec<u32>,
    ) -> Result<Self, Refusal> {
        let id = unsigned("id", row.next("id")?)?;
        let action = match kind {
            Kind::Unit => Action::Unit(row.unit()?, row.targets(list)?),
            Kind::Building => Action::Building(row.building()?),
            Kind::Remove => Action::Remove,
            Kind::Targets => Action::Targets(row.targets(list)?),
            Kind::Buff => Action::Buff { percent: row.int("percent")?, ticks: row.int("ticks")? },
            Kind::Charge => Action::Charge(row.flag("charged")?),
            Kind::Knockback => {
                Action::Knockback { origin: row.point("origin")?, distance: row.int("distance")? }
            }
        };
        Ok(Self { id, action })
    }

    /// Refuses a field that is outside its limits. `empty` has no bodies, and is left so.
    pub fn check(&self, empty: &mut World) -> Result<(), Error> {
        match &self.action {
            Action::Unit(unit, _) => unit.check(empty.board(), empty.rules().frame),
            Action::Building(building) => building.check(empty.board(), empty.rules().frame),
            _ => empty.take(self),
        }
    }
}

pub trait TakesEvents {
    /// Applies the event, or refuses it and changes nothing.
    fn take(&mut self, event: &Event<'_>) -> Result<(), Error>;
}

impl TakesEvents for World {
    #[inline(always)]
    fn take(&mut self, &Event { id, ref action }: &Event<'_>) -> Result<(), Error> {
        match *action {
            Action::Unit(unit, targets) => {
                self.add_unit(id, unit)?;
                self.set_targets(id, targets);
            }
            Action::Building(building) => self.add_building(id, building)?,
            Action::Remove => _ = self.remove(id),
            Action::Targets(targets) => self.set_targets(id, targets),
            Action::Buff { percent, ticks } => self.buff(id, percent, ticks)?,
            Action::Charge(is_charged) => self.set_charged(id, is_charged),
            Action::Knockback { origin, distance } => self.knock_back(id, origin, distance)?,
        }
        Ok(())
    }
}
