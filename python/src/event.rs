//! Events, read from rows of integers. A world sends one row and a batch many, in the order of the
//! keywords in `_world.py` and `_batch.py`.

use twinstep_engine::lanes::{Building, Error, Mover, Side, Tunnel, UnitSpec, Vec2, World};

use crate::error::Refusal;

/// By their numbers in `twinstep.MOVERS`.
const MOVERS: [Mover; 4] = [Mover::Walker, Mover::Jumper, Mover::Hoverer, Mover::Flyer];
/// Stands for no id.
pub const NONE: i64 = -1;

/// The values of a row that have not been read yet.
pub struct Row<'a>(pub &'a [i64]);

impl Row<'_> {
    fn next(&mut self, field: &'static str) -> Result<i64, Refusal> {
        self.0.split_off_first().copied().ok_or_else(|| Refusal::new(field, "is missing"))
    }

    /// A number from 0 to `count - 1`.
    pub fn index(&mut self, field: &'static str, count: u64) -> Result<usize, Refusal> {
        let value = self.next(field)?;
        let problem = || format!("is {value}, but must be from 0 to {}", count - 1);
        let is_within = u64::try_from(value).is_ok_and(|value| value < count);
        is_within.then_some(value as usize).ok_or_else(|| Refusal::new(field, problem()))
    }

    pub fn id(&mut self, field: &'static str) -> Result<u32, Refusal> {
        Ok(self.index(field, 1 << u32::BITS)? as u32)
    }

    /// The engine knows the field's own limits, which are all narrower.
    pub fn int(&mut self, field: &'static str) -> Result<i32, Refusal> {
        let value = self.next(field)?;
        let problem = || format!("is {value}, which is far outside its limits");
        value.try_into().map_err(|_| Refusal::new(field, problem()))
    }

    pub fn flag(&mut self, field: &'static str) -> Result<bool, Refusal> {
        Ok(self.index(field, 2)? == 1)
    }

    pub fn point(&mut self, field: &'static str) -> Result<Vec2, Refusal> {
        Ok(Vec2::new(self.int(field)?, self.int(field)?))
    }

    pub fn side(&mut self) -> Result<Side, Refusal> {
        Ok(if self.flag("side")? { Side::One } else { Side::Zero })
    }

    pub fn mover(&mut self) -> Result<Mover, Refusal> {
        Ok(MOVERS[self.index("mover", MOVERS.len() as u64)?])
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
    fn targets(&mut self) -> Result<Vec<u32>, Refusal> {
        self.0.iter().filter(|&&id| id != NONE).map(|&id| Row(&[id]).id("targets")).collect()
    }
}

pub enum Action {
    Unit(UnitSpec, Vec<u32>),
    Building(Building),
    Remove,
    Targets(Vec<u32>),
    Buff { percent: i32, ticks: i32 },
    Charge(bool),
    Knockback { origin: Vec2, distance: i32 },
}

pub struct Event {
    pub id: u32,
    pub action: Action,
}

impl Event {
    pub fn read(name: &str, mut row: Row<'_>) -> Result<Self, Refusal> {
        let id = row.id("id")?;
        let action = match name {
            "unit" => Action::Unit(row.unit()?, row.targets()?),
            "building" => Action::Building(row.building()?),
            "remove" => Action::Remove,
            "targets" => Action::Targets(row.targets()?),
            "buff" => Action::Buff { percent: row.int("percent")?, ticks: row.int("ticks")? },
            "charge" => Action::Charge(row.flag("charged")?),
            "knockback" => {
                Action::Knockback { origin: row.point("origin")?, distance: row.int("distance")? }
            }
            _ => return Err(Refusal::new("event", format!("`{name}` is unknown"))),
        };
        Ok(Self { id, action })
    }

    /// Refuses a field that is outside its limits. `empty` has no bodies, and is left so.
    pub fn check(&self, empty: &mut World) -> Result<(), Error> {
        match &self.action {
            Action::Unit(unit, _) => unit.check(empty.board(), empty.rules().frame),
            Action::Building(building) => building.check(empty.board(), empty.rules().frame),
            _ => self.apply(empty),
        }
    }

    pub fn apply(&self, world: &mut World) -> Result<(), Error> {
        let id = self.id;
        match self.action {
            Action::Unit(unit, ref targets) => {
                world.add_unit(id, unit)?;
                world.set_targets(id, targets);
            }
            Action::Building(building) => world.add_building(id, building)?,
            Action::Remove => _ = world.remove(id),
            Action::Targets(ref targets) => world.set_targets(id, targets),
            Action::Buff { percent, ticks } => world.buff(id, percent, ticks)?,
            Action::Charge(is_charged) => world.set_charged(id, is_charged),
            Action::Knockback { origin, distance } => world.knock_back(id, origin, distance)?,
        }
        Ok(())
    }
}
