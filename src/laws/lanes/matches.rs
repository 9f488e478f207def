//! The engine's `World` as a simulation, so that it is held to its own twins as any game would be.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use twinstep_engine::lanes::{Board, Scratch, World};
use twinstep_reference::lanes::battle::{self, Action, Event, Tunnel, Unit};
use twinstep_reference::lanes::{Building, FrameRule, Rules};

use super::adapter;
use super::generate::cards::DECK;
use super::kinds::twin::of_battle_frame;
use crate::scene::Shape;
use crate::{Draw, Mirror, Refusal, Simulation, Unstructured};

/// The width and the height of the standard board.
const SIZE: [u16; 2] = [18_000, 32_000];

thread_local! {
    /// As in a trainer, it has seen other games and other futures of this one.
    static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch::new());
}

/// A battle on the standard board. With `SEAT` it has `frame: "seat"`, and so a mirror twin.
pub struct Match<const SEAT: bool>(World);

/// An event of a [`Match`], which comes with the id that it is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "they are a battle's events")]
pub enum Order {
    Unit {
        card: u8,
        side: bool,
        pos: [u16; 2],
        deploy_ms: u16,
        tunnel: Option<[u16; 2]>,
        target: u8,
    },
    Building {
        side: bool,
        pos: [u16; 2],
        radius: u16,
    },
    Remove,
    Target(u8),
    Buff {
        percent: i16,
        ticks: u8,
    },
    Charge(bool),
    Knockback {
        from: [u16; 2],
        distance: u16,
    },
}

impl Order {
    fn action(self) -> Result<Action, Refusal> {
        let point = |at: [u16; 2]| match (0..2).all(|axis| (1..SIZE[axis]).contains(&at[axis])) {
            true => Ok(at.map(i64::from)),
            false => Err("a point is not within the board"),
        };
        Ok(match self {
            Self::Unit { card, side, pos, deploy_ms, tunnel, target } => Action::Unit(Unit {
                deploy_ms: deploy_ms.into(),
                targets: vec![target.into()],
                tunnel: tunnel.map(point).transpose()?.map(|to| Tunnel { to, speed: 650 }),
                ..DECK
                    .get(usize::from(card))
                    .ok_or("there is no such card")?
                    .at(side.into(), point(pos)?)
            }),
            Self::Building { side, pos, radius } => {
                Action::Building(Building::new(side.into(), point(pos)?, radius.into()))
            }
            Self::Remove => Action::Remove,
            Self::Target(target) => Action::Targets { targets: vec![target.into()] },
            Self::Buff { percent, ticks } => {
                Action::Buff { percent: percent.into(), ticks: ticks.into() }
            }
            Self::Charge(on) => Action::Charge { on },
            Self::Knockback { from, distance } => {
                Action::Knockback { from: point(from)?, distance: distance.into() }
            }
        })
    }

    fn turned(mut self) -> Self {
        let turn = |at: &mut [u16; 2]| *at = [0, 1].map(|axis| SIZE[axis] - at[axis]);
        if let Self::Unit { side, pos: at, .. } | Self::Building { side, pos: at, .. } = &mut self {
            *side ^= true;
            turn(at);
        }
        if let Self::Unit { tunnel: Some(at), .. } | Self::Knockback { from: at, .. } = &mut self {
            turn(at);
        }
        self
    }
}

impl<const SEAT: bool> Simulation for Match<SEAT> {
    type Setup = ();
    type Input = (u8, Order);
    type State = battle::Frame;

    const MIRROR: Option<Mirror<Self>> = match SEAT {
        false => None,
        true => Some(Mirror {
            setup: |()| (),
            inputs: |orders| orders.iter().map(|&(id, order)| (id, order.turned())).collect(),
            state: |units| of_battle_frame(&battle::Case::default(), units),
        }),
    };

    fn generate(_: &mut Unstructured) {}

    fn start((): &()) -> Result<Self, Refusal> {
        let rules = Rules {
            frame: if SEAT { FrameRule::Seat } else { Rules::default().frame },
            ..Rules::default()
        };
        Ok(Self(World::new(Board::standard(), adapter::rules(rules))))
    }

    fn suggest(&self, u: &mut Unstructured) -> Vec<(u8, Order)> {
        // Near a bridge, so that units meet and some jump the river.
        let near = |u: &mut Unstructured| [u.int(1_000..=8_000), u.int(12_500..=19_500)];
        let (id, other, side) = (u.int(0..=11_u8), u.int(0..=11), u.chance(1, 2));
        let order = match (self.0.contains(id.into()), u.int(0..=15)) {
            (false, 0..=2) => Order::Building { side, pos: near(u), radius: u.int(300..=1_200) },
            (false, _) => Order::Unit {
                card: u.int(0..=DECK.len() as u8 - 1),
                side,
                pos: near(u),
                deploy_ms: u.pick(&[0, 0, 200]),
                tunnel: u.chance(1, 10).then(|| near(u)),
                target: other,
            },
            (true, 0) => Order::Remove,
            (true, 1..=3) => Order::Target(other),
            (true, 4 | 5) => {
                Order::Buff { percent: u.pick(&[130, -30, -100]), ticks: u.int(1..=30) }
            }
            (true, 6) => Order::Charge(side),
            (true, 7) => Order::Knockback { from: near(u), distance: u.int(1..=2_000) },
            (true, _) => return Vec::new(),
        };
        vec![(id, order)]
    }

    fn step(&mut self, orders: &[(u8, Order)]) -> Result<(), Refusal> {
        for &(id, order) in orders {
            adapter::apply(&mut self.0, &Event::new(0, id.into(), order.action()?))?;
        }
        SCRATCH.with_borrow_mut(|scratch| self.0.step(scratch));
        Ok(())
    }

    fn state(&self) -> battle::Frame {
        self.0.units().map(adapter::unit_state).collect()
    }

    fn save(&self) -> Option<Vec<u8>> {
        Some(serde_json::to_vec(&self.0).expect("a world can be saved"))
    }

    fn load(&mut self, saved: &[u8]) -> Result<(), Refusal> {
        // A rollback reuses the live world's memory.
        self.0.clone_from(&serde_json::from_slice(saved)?);
        Ok(())
    }

    fn draw(units: &battle::Frame) -> Vec<Shape> {
        super::show::draw::battle(&battle::Case::default(), units)
    }
}
