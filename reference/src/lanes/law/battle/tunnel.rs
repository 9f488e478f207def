//! Section 4.8: tunnelling. A unit tunnels from the tick in which it appears, so it has no offset.

use super::turn::Turn;
use crate::lanes::battle::Tunnel;
use crate::lanes::boundaries::*;
use crate::lanes::law::numbers::{ZERO, len, sub};
use crate::lanes::law::route;
use crate::lanes::{Mover, rules};
use crate::report::{le, min, note};

impl Turn<'_> {
    pub fn tunnel(&mut self) {
        let Tunnel { to, speed } = self.unit.card.tunnel.expect("the unit has a tunnel");
        // The path is empty only in the first tick, because the unit surfaces when it runs out.
        if self.unit.path.is_empty() {
            note!(self.observer, TUNNEL_PLANNED, from = self.pos(), target = to);
            let request = self.request(Mover::Tunneller, to, 0);
            let answer = route::run(&request, self.observer);
            note!(self.given.request = Some(request));
            self.unit.path = answer.nodes;
            if self.unit.path.is_empty() {
                note!(self.observer, TUNNEL_SHORT);
                self.unit.path.extend(answer.goal);
            }
        }
        let mut left = speed;
        while let Some(centre) = self.next_centre().filter(|_| left > 0) {
            let piece = min(self.observer, &TUNNEL_PIECE, left, 250);
            self.step(centre, piece, ZERO);
            left -= piece;
            let distance = len(sub(centre, self.pos()));
            if le(self.observer, &TUNNEL_NODE, distance, speed + 1) {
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
