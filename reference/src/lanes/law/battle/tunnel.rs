//! Section 4.8: tunnelling. A unit tunnels from its first tick, so its offset is still zero.

use super::turn::Turn;
use crate::lanes::Mover;
use crate::lanes::battle::Tunnel;
use crate::lanes::law::numbers::{ZERO, len, sub};
use crate::lanes::law::route;

impl Turn<'_> {
    pub fn tunnel(&mut self) {
        let Tunnel { to, speed } = self.unit.card.tunnel.expect("the unit has a tunnel");
        // It surfaces as soon as its path is empty, so only its first tick begins with none.
        if self.unit.path.is_empty() {
            note!(self.observer, TUNNEL_PLANNED, from = self.pos(), target = to);
            let answer = route::run(&self.request(Mover::Tunneller, to, 0), self.observer);
            note!(self.observer, if answer.nodes.is_empty(), TUNNEL_SHORT);
            self.unit.path =
                if answer.nodes.is_empty() { Vec::from_iter(answer.goal) } else { answer.nodes };
        }
        let mut left = speed;
        while let Some(centre) = self.next_centre().filter(|_| left > 0) {
            edge!(self.observer, TUNNEL_PIECE, left, 250);
            self.step(centre, left.min(250), ZERO);
            left -= 250;
            let distance = len(sub(centre, self.pos()));
            edge!(self.observer, TUNNEL_NODE, distance, speed + 1);
            if distance <= speed + 1 {
                note!(self.observer, TUNNEL_NODE, centre, distance);
                self.unit.path.pop();
            }
        }
        if self.unit.path.is_empty() {
            note!(self.observer, SURFACES, to);
            self.body().pos = to;
            self.unit.card.tunnel = None;
        }
    }
}
